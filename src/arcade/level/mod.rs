//! Level files: finding one, reading it, and refusing one that cannot be played.

mod arcade;
mod bricks;
mod colors;
mod lab;
mod meaning;
mod measures;
mod playable;
mod reach;

use crate::arcade::Rules;
use crate::lab::Setup;
use crate::support::text;
use crate::support::toml_file::TomlFile;
use anyhow::{Context, Result, bail};
use glam::Vec2;
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// The levels inside the binary, in order.
pub const BUILT_IN: &[(&str, &str)] = &[
    ("lab", include_str!("../../../levels/lab.toml")),
    ("rally", include_str!("../../../levels/rally.toml")),
    ("classic", include_str!("../../../levels/classic.toml")),
    ("duel", include_str!("../../../levels/duel.toml")),
    ("multiball", include_str!("../../../levels/multiball.toml")),
    ("bricks", include_str!("../../../levels/bricks.toml")),
    ("roam", include_str!("../../../levels/roam.toml")),
    ("campaign-1", include_str!("../../../levels/campaign/campaign-1.toml")),
    ("campaign-2", include_str!("../../../levels/campaign/campaign-2.toml")),
    ("campaign-3", include_str!("../../../levels/campaign/campaign-3.toml")),
    ("campaign-4", include_str!("../../../levels/campaign/campaign-4.toml")),
    ("campaign-5", include_str!("../../../levels/campaign/campaign-5.toml")),
    ("campaign-6", include_str!("../../../levels/campaign/campaign-6.toml")),
    ("campaign-7", include_str!("../../../levels/campaign/campaign-7.toml")),
    ("campaign-8", include_str!("../../../levels/campaign/campaign-8.toml")),
    ("campaign-9", include_str!("../../../levels/campaign/campaign-9.toml")),
    ("campaign-10", include_str!("../../../levels/campaign/campaign-10.toml")),
];

/// The keys of [`LevelHeading`], which both kinds of level share.
const HEADING: &[&str] = &["game", "name", "description"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct LevelHeading {
    game: Option<GameKey>,
    name: Option<String>,
    description: String,
    next: Option<String>,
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
    /// The name of the level that a win leads to.
    pub next: Option<String>,
    /// Kept so that a recording can carry its level.
    pub file: TomlFile,
}

#[derive(Clone, Debug)]
pub enum LevelKind {
    Lab(Setup),
    Arcade(Box<Rules>),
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
        Ok(Self { name, description: text::one_line(&heading.description), kind, next: heading.next, file })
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
        let mut lines = match &self.kind {
            LevelKind::Lab(setup) => meaning::of_lab(setup),
            LevelKind::Arcade(rules) => meaning::of_arcade(rules),
        };
        lines.extend(self.next.as_ref().map(|next| format!("next: {}", text::one_line(next))));
        lines
    }

    /// What is probably not meant, although the level can be played.
    pub fn warnings(&self) -> Vec<String> {
        let LevelKind::Arcade(rules) = &self.kind else { return Vec::new() };
        let Rules { end, palette, power_ups, bricks, .. } = &**rules;
        let has_an_aim = end.no_bricks || end.score.is_some() || rules.has_two_teams();
        let is_too_rare =
            !power_ups.kinds.is_empty() && (1..power_ups.every as usize).contains(&bricks.len());
        let slips = [
            (
                self.next.is_some() && !has_an_aim,
                "it can never be won, so `next` is never reached. Give [end] a `score` or `no_bricks = true`",
            ),
            (is_too_rare, "no power-up ever falls, because `every` is more than the number of bricks"),
            (palette.ball == palette.background, "the ball has the background's colour"),
            (palette.paddles.contains(&palette.background), "a paddle has the background's colour"),
        ];
        let slips = slips.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words.to_owned());
        reach::warning(rules).into_iter().chain(slips).collect()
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
        for listing in Self::files_in(Path::new("levels")) {
            match listings.iter_mut().find(|old| old.id.eq_ignore_ascii_case(&listing.id)) {
                Some(old) => *old = listing,
                None => listings.push(listing),
            }
        }
        listings
    }

    fn files_in(folder: &Path) -> Vec<Listing> {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")));
        paths.retain(|path| path.is_file() && !stem(path).starts_with('.'));
        paths.sort();
        paths.into_iter().map(Self::file).collect()
    }

    /// The level that this one names as its `next`: a file beside it, or else one of [`all`](Self::all).
    pub fn next(&self, name: &str) -> Result<Listing> {
        let mut known = match &self.origin {
            Origin::File(path) => Self::files_in(&std::path::absolute(path)?.with_file_name("")),
            Origin::BuiltIn(_) => Vec::new(),
        };
        known.extend(Self::all());
        let name = name.strip_suffix(".toml").unwrap_or(name);
        let found = known.iter().find(|listing| listing.id.to_lowercase() == name).cloned();
        let mut ids: Vec<&str> = known.iter().map(|listing| listing.id.as_str()).collect();
        ids.sort_unstable();
        ids.dedup();
        found.with_context(|| format!("its next level, `{name}`, is not there. {}", text::offer(name, &ids)))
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
