//! Finding the game in what a student handed in. `choose.rs` has the rule.
//!
//! Only `game.rs`, the `.rs` files under `game/` beside it, and the README are ever taken: never a
//! manifest, a build script or a copy of `lab`.

mod choose;
mod lookalike;
mod names;
pub mod tree;

pub use lookalike::Lookalike;
pub use names::CanvasName;

use crate::support::files::{self, MIB};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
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
    /// The folder that holds its `src/`, if it is on disk. A lone file has none.
    pub project: Option<PathBuf>,
}

impl Source {
    /// A game that is known to build.
    pub fn starter() -> Self {
        let files = [(GAME.to_owned(), super::starter::GAME.to_owned())].into();
        Self { files, readme: None, shown: "src/game.rs".to_owned(), project: None }
    }

    /// Reads a single file, or the game in a folder or a zip.
    pub fn load(path: &Path) -> Result<Self> {
        let metadata = path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        if metadata.is_dir() {
            let source =
                Self::find(tree::list_folder(path)?).with_context(|| format!("in {}", path.display()))?;
            let shown = path.strip_prefix(".").unwrap_or(path).join(&source.shown).display().to_string();
            return Ok(Self { shown, ..source });
        }
        match Entry::on_disk(path) {
            zip if zip.has_extension("zip") => Self::find(vec![zip]),
            _ => Self::load_file(path),
        }
    }

    /// Picks the game out of one student's files.
    pub fn find(entries: Vec<Entry>) -> Result<Self> {
        choose::choose(&tree::with_zips_opened(entries)?)
    }

    fn load_file(path: &Path) -> Result<Self> {
        let folder = std::path::absolute(path)?.with_file_name("");
        let modules = folder.join("game");
        let listed =
            if modules.is_dir() && !modules.is_symlink() { tree::list_folder(&modules)? } else { Vec::new() };
        let project = if folder.ends_with("src") { folder.parent().unwrap_or(&folder) } else { &folder };
        let readme = tree::list_top(project).unwrap_or_default().into_iter().find(is_readme);
        let game = Entry::on_disk(path);
        let modules = listed.iter().filter(|entry| entry.is_rust());
        let modules = modules.map(|entry| (names::without_txt(&entry.shown()).to_owned(), entry));
        let source = Self::read(&game, modules.collect(), readme.as_ref())?;
        // Nobody named the folder above, and for ~/src/game.rs it is the user's home. So it has to be a Cargo project.
        let is_project = folder.ends_with("src") && project.join("Cargo.toml").is_file();
        Ok(Self { project: is_project.then(|| project.to_owned()), ..source })
    }

    fn read(game: &Entry, modules: Vec<(String, &Entry)>, readme: Option<&Entry>) -> Result<Self> {
        let named = modules.into_iter().map(|(name, entry)| (format!("game/{name}"), entry));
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
        let project = match (&game.content, game.folder()) {
            (Content::Disk(path), [.., src]) if src.eq_ignore_ascii_case("src") => path.ancestors().nth(2),
            _ => None,
        };
        Ok(Self {
            files,
            readme,
            shown: game.shown(),
            project: project.map(std::path::absolute).transpose()?,
        })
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

pub fn is_readme(entry: &Entry) -> bool {
    let name = names::as_written(entry.name()).to_lowercase();
    name == "readme"
        || name.starts_with("readme") && (entry.has_extension("md") || entry.has_extension("txt"))
}
