//! Finding the game in what a student handed in.
//!
//! Only `game.rs`, the `.rs` files under `game/` beside it, and the README are ever taken: never a
//! manifest, a build script or a copy of `lab`.

pub mod tree;

use crate::support::files::{self, MIB};
use crate::support::text;
use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;
use tree::{Content, Entry};

pub const GAME: &str = "game.rs";
/// The limits on a game's source, all files together.
const MAX_BYTES: u64 = MIB;
const MAX_FILES: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// `game.rs`, and its submodules under names such as `game/ball.rs`.
    pub files: BTreeMap<String, String>,
    pub readme: Option<String>,
    /// What the student calls `game.rs`, for messages.
    pub shown: String,
}

impl Source {
    /// Reads a single file, a project's `src/game.rs`, or else the one game in a folder or a zip.
    pub fn load(path: &Path) -> Result<Self> {
        let usual = path.join("src").join(GAME);
        if usual.symlink_metadata().is_ok_and(|file| file.is_file()) && !path.join("src").is_symlink() {
            return Self::load_file(usual.strip_prefix(".").unwrap_or(&usual));
        }
        Self::search(path)
    }

    /// Like [`load`](Self::load), but `src/game.rs` is not preferred to a second game.
    pub fn search(path: &Path) -> Result<Self> {
        let metadata = path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        let entries = match Entry::on_disk(path) {
            _ if metadata.is_dir() => tree::list_folder(path, tree::MAX_DEPTH)?,
            file if file.has_extension("zip") => vec![file],
            _ => return Self::load_file(path),
        };
        let found = tree::with_zips_opened(entries).and_then(|entries| Self::find(&entries));
        let source = found.with_context(|| format!("in {}", path.display()))?;
        let shown = path.strip_prefix(".").unwrap_or(path).join(&source.shown).display().to_string();
        Ok(Self { shown, ..source })
    }

    fn load_file(path: &Path) -> Result<Self> {
        let folder = std::path::absolute(path)?.with_file_name("");
        let modules = folder.join("game");
        let listed = if modules.is_dir() && !modules.is_symlink() {
            tree::list_folder(&modules, tree::MAX_DEPTH)?
        } else {
            Vec::new()
        };
        let project = if folder.ends_with("src") { folder.parent().unwrap_or(&folder) } else { &folder };
        let readme = tree::list_folder(project, 1).unwrap_or_default().into_iter().find(is_readme);
        let game = Entry::on_disk(path);
        Self::read(&game, listed.iter().map(|entry| (entry.shown(), entry)), readme.as_ref())
    }

    /// Picks the game out of one student's files. It refuses to choose between two.
    pub fn find(entries: &[Entry]) -> Result<Self> {
        let rust: Vec<&Entry> = entries.iter().filter(|entry| entry.has_extension("rs")).collect();
        let is_game =
            |entry: &Entry| is_named_game(entry.name()) || entry.path.len() == 1 && defines_game(entry);
        let mut games: Vec<&Entry> = rust.iter().copied().filter(|entry| is_game(entry)).collect();
        if games.is_empty() && rust.len() == 1 && rust[0].path.len() == 1 {
            games = rust.clone();
        }
        ensure!(games.len() <= MAX_FILES, "there are {} files called {GAME}", games.len());
        let mut found: Vec<Source> = Vec::new();
        for &game in
            games.iter().filter(|inner| !games.iter().any(|outer| module_name(outer, inner).is_some()))
        {
            let folder = &game.path[..game.path.len() - 1];
            // Uploaded one by one, submodules lose their folder and land beside the game.
            let loose = |entry: &Entry| {
                let beside = folder.is_empty() && entry.path.len() == 1 && entry.path != game.path;
                (beside && !is_game(entry)).then(|| without_copy_number(entry.name()).into_owned())
            };
            let modules =
                rust.iter().filter_map(|&entry| Some((module_name(game, entry).or(loose(entry))?, entry)));
            let above =
                |entry: &&Entry| is_readme(entry) && folder.starts_with(&entry.path[..entry.path.len() - 1]);
            let readme = entries.iter().filter(above).max_by_key(|entry| entry.path.len());
            let source = Self::read(game, modules, readme)?;
            if let Some(other) = found.iter().find(|other| other.files != source.files) {
                bail!(two_games(&other.shown, &source.shown));
            }
            found.push(source);
        }
        found.into_iter().next().with_context(|| no_game(entries))
    }

    fn read<'a>(
        game: &Entry,
        modules: impl Iterator<Item = (String, &'a Entry)>,
        readme: Option<&Entry>,
    ) -> Result<Self> {
        let modules = modules.filter(|(_, entry)| entry.has_extension("rs"));
        let named = modules.map(|(name, entry)| (format!("game/{name}"), entry));
        let (mut files, mut bytes) = (BTreeMap::new(), 0);
        for (name, entry) in [(GAME.to_owned(), game)].into_iter().chain(named) {
            // These names become paths in the build folder, where a drive or a `\` could lead out of it.
            ensure!(!name.contains([':', '\\', '\0']), "{} is not a usable file name", entry.shown());
            let text = entry.text(MAX_BYTES)?.replace("\r\n", "\n");
            bytes += text.len() as u64;
            let earlier = files.insert(name.clone(), text);
            ensure!(
                earlier.is_none_or(|earlier| earlier == files[&name]),
                "there are two different versions of {name}"
            );
            let fits = bytes <= MAX_BYTES && files.len() <= MAX_FILES;
            ensure!(fits, "the game is past the limit of {MAX_FILES} files or {} MiB", MAX_BYTES / MIB);
        }
        let readme = readme.and_then(|entry| entry.text(MAX_BYTES).ok());
        Ok(Self { files, readme, shown: game.shown() })
    }

    /// What the student calls one of [`files`](Self::files).
    pub fn shown_name(&self, name: &str) -> String {
        let folder = self.shown.rfind(['/', '\\']).map_or("", |end| &self.shown[..=end]);
        if name == GAME { self.shown.clone() } else { format!("{folder}{name}") }
    }

    /// The file and line where a method is defined.
    pub fn place_of(&self, method: &str) -> Option<String> {
        let opening = format!("fn {method}(");
        let by_depth = self.files.get_key_value(GAME).into_iter().chain(&self.files);
        by_depth.into_iter().find_map(|(name, text)| {
            let index = text.lines().position(|line| line.contains(&opening))?;
            Some(format!("{}:{}", self.shown_name(name), index + 1))
        })
    }

    pub fn hash(&self) -> String {
        files::sha256(self.files.iter().flat_map(|(name, text)| [name.as_str(), text]))
    }
}

/// `ball.rs` from `ball-1.rs` or `ball (1).rs`, which is what a second upload is renamed to.
fn without_copy_number(name: &str) -> Cow<'_, str> {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:-\d+| ?\(\d+\))+(\.\w+)$").expect("the pattern is valid"));
    NUMBER.replace(name, "$1")
}

fn is_named_game(name: &str) -> bool {
    without_copy_number(name).eq_ignore_ascii_case(GAME)
}

/// Whether a file holds a game, whatever it is called.
pub fn defines_game(entry: &Entry) -> bool {
    entry.has_extension("rs")
        && entry
            .text(MAX_BYTES)
            .is_ok_and(|text| text.contains("Playable for Game") && text.contains("struct Game"))
}

pub fn is_readme(entry: &Entry) -> bool {
    let name = entry.name().to_lowercase();
    name == "readme"
        || name.starts_with("readme") && (entry.has_extension("md") || entry.has_extension("txt"))
}

/// The path of `entry` within the `game/` folder beside `game`, if it is there.
fn module_name(game: &Entry, entry: &Entry) -> Option<String> {
    match entry.path.strip_prefix(&game.path[..game.path.len() - 1])? {
        [folder, rest @ ..] if folder.eq_ignore_ascii_case("game") && !rest.is_empty() => {
            Some(rest.join("/"))
        }
        _ => None,
    }
}

pub fn two_games(first: &str, second: &str) -> String {
    format!("two different games were found: {first} and {second}")
}

fn no_game(entries: &[Entry]) -> String {
    let described = entries.iter().filter(|entry| !entry.is_folder()).map(|entry| match &entry.content {
        Content::Unreadable(cause) => format!("{} ({cause})", entry.shown()),
        _ => entry.shown(),
    });
    let held = described.take(8).collect::<Vec<_>>().join(", ");
    let held = if held.is_empty() {
        "There are no files".to_owned()
    } else {
        format!("The files are: {}", text::shortened(&held, 300))
    };
    format!("no {GAME} was found. {held}")
}
