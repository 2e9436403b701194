//! Level files: finding one, reading it, and refusing one that cannot be played.

mod arcade;
mod bricks;
mod lab;
mod meaning;
mod measures;

use crate::lab::Setup;
use crate::support::text;
use crate::support::toml_file::TomlFile;
use anyhow::{Result, bail};
use glam::Vec2;
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// The levels inside the binary, in the menu's order.
pub const BUILT_IN: &[(&str, &str)] = &[
    ("lab", include_str!("../../../levels/lab.toml")),
    ("rally", include_str!("../../../levels/rally.toml")),
    ("classic", include_str!("../../../levels/classic.toml")),
    ("duel", include_str!("../../../levels/duel.toml")),
    ("multiball", include_str!("../../../levels/multiball.toml")),
    ("bricks", include_str!("../../../levels/bricks.toml")),
    ("roam", include_str!("../../../levels/roam.toml")),
];

/// The keys of [`LevelHeading`], which both kinds of level share.
const HEADING: &[&str] = &["game", "name", "description"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct LevelHeading {
    game: Option<GameKey>,
    name: Option<String>,
    description: String,
}

/// What the key `game` may say.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum GameKey {
    Lab,
    Arcade,
}

#[derive(Clone, Debug)]
pub struct Level {
    pub name: String,
    pub description: String,
    pub kind: LevelKind,
    /// Kept so that a recording can carry its level.
    pub file: TomlFile,
}

#[derive(Clone, Debug)]
pub enum LevelKind {
    Lab(Setup),
    Arcade(Box<crate::arcade::Rules>),
}

impl Level {
    pub fn parse(file: TomlFile) -> Result<Self> {
        let heading: LevelHeading = file.parse()?;
        let Some(game) = heading.game else {
            return Err(file
                .error("game", r#"`game` is missing. A level starts with game = "lab" or game = "arcade""#));
        };
        let kind = match game {
            GameKey::Arcade => LevelKind::Arcade(Box::new(arcade::parse(&file)?)),
            GameKey::Lab => LevelKind::Lab(lab::parse(&file)?),
        };
        let name = text::one_line(&heading.name.unwrap_or_else(|| stem(Path::new(&file.name))));
        Ok(Self { name, description: text::one_line(&heading.description), kind, file })
    }

    pub fn court(&self) -> Vec2 {
        match &self.kind {
            LevelKind::Lab(setup) => setup.court,
            LevelKind::Arcade(rules) => rules.court,
        }
    }

    /// The setup for a student's game, which can play no other game of level.
    pub fn lab_setup(&self) -> Result<&Setup> {
        match &self.kind {
            LevelKind::Lab(setup) => Ok(setup),
            LevelKind::Arcade(_) => {
                bail!("{} is an arcade level. --game needs one with game = \"lab\"", self.file.name)
            }
        }
    }

    /// What the level means, a line for each part.
    pub fn describe(&self) -> Vec<String> {
        match &self.kind {
            LevelKind::Lab(setup) => meaning::of_lab(setup),
            LevelKind::Arcade(rules) => meaning::of_arcade(rules),
        }
    }
}

/// A level that can be asked for by name or by path.
#[derive(Clone, Debug)]
pub struct Listing {
    pub id: String,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub enum Origin {
    BuiltIn(&'static str),
    File(PathBuf),
}

impl Listing {
    /// The built-in levels, then the files in `levels/` under the current folder.
    /// A file with a built-in level's name takes its place.
    pub fn all() -> Vec<Listing> {
        let mut listings = Self::built_in();
        let entries = std::fs::read_dir("levels").into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")));
        paths.retain(|path| path.is_file() && !stem(path).starts_with('.'));
        paths.sort();
        for listing in paths.into_iter().map(Self::file) {
            match listings.iter_mut().find(|old| old.id.eq_ignore_ascii_case(&listing.id)) {
                Some(old) => *old = listing,
                None => listings.push(listing),
            }
        }
        listings
    }

    fn built_in() -> Vec<Listing> {
        let listing = |&(id, text): &(&str, _)| Listing { id: id.to_owned(), origin: Origin::BuiltIn(text) };
        BUILT_IN.iter().map(listing).collect()
    }

    pub fn find(name_or_path: &Path) -> Result<Listing> {
        let name = name_or_path.to_string_lossy();
        let all = Self::all();
        if let Some(listing) = all.iter().find(|listing| listing.id.eq_ignore_ascii_case(&name)) {
            return Ok(listing.clone());
        }
        if name_or_path.is_file() || name.contains(['/', '\\', '.']) {
            return Ok(Self::file(name_or_path.to_owned()));
        }
        let ids: Vec<&str> = all.iter().map(|listing| listing.id.as_str()).collect();
        bail!("there is no level called `{name}`. {}", text::offer(&name, &ids))
    }

    /// The court on which a student's game is played.
    pub fn lab() -> Result<Listing> {
        Self::find(Path::new("lab"))
    }

    fn file(path: PathBuf) -> Listing {
        Listing { id: stem(&path), origin: Origin::File(path) }
    }

    pub fn read(&self) -> Result<TomlFile> {
        match &self.origin {
            Origin::BuiltIn(text) => Ok(TomlFile::new(&self.id, *text)),
            Origin::File(path) => {
                let file = TomlFile::read(path)?;
                file.require_readable_text()?;
                Ok(file)
            }
        }
    }

    pub fn load(&self) -> Result<Level> {
        Level::parse(self.read()?)
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
