//! The files of a project that are not code: what a game may include, or read while it runs.

use super::mentions::Mentions;
use super::names::{self, CanvasName};
use super::tree::{Content, Entry};
use crate::support::files::MIB;
use std::time::SystemTime;

/// Past these limits the largest files are left out. They are more often a video than the game's data.
const MAX_BYTES: u64 = 256 * MIB;
const MAX_FILES: usize = 2000;
/// The window refuses a larger one too.
const LARGEST_ASSET: u64 = 64 * MIB;

#[derive(Clone)]
pub struct DataFile {
    /// Its path within the project.
    pub name: String,
    pub entry: Entry,
    pub size: u64,
    modified: Option<SystemTime>,
    /// Whether the game has to start again when it changes. A high score that the game saves does not count.
    is_watched: bool,
}

#[derive(Clone, Default)]
pub struct Data(pub Vec<DataFile>);

impl Data {
    pub fn around(game: &Entry, entries: &[Entry], mentions: &Mentions) -> Self {
        let project = game.project();
        let mut files = Vec::new();
        for entry in entries.iter().filter(|entry| !matches!(entry.content, Content::Unreadable(_))) {
            let Some(path) = entry.path.strip_prefix(project.unwrap_or(game.folder())) else { continue };
            let name = path.join("/");
            let name = CanvasName::parse(&name).map_or(name.as_str(), |canvas| canvas.original);
            if name.is_empty() || !names::is_usable(name) || entry.is_rust() && !mentions.includes(name) {
                continue;
            }
            let is_asset = name.starts_with("assets/")
                && ["png", "wav", "ogg"].iter().any(|kind| entry.has_extension(kind));
            files.push(DataFile::new(name.to_owned(), entry, is_asset || mentions.includes(name)));

            // Without a project, what lay beside the game has to be beside it again, in `src/`.
            let included =
                [name.to_owned(), names::as_written(name)].into_iter().find(|name| mentions.includes(name));
            if let (None, Some(name)) = (project, included) {
                files.push(DataFile::new(format!("src/{name}"), entry, true));
            }
        }
        // Of several uploads of one file, the latest counts.
        files.sort_by(|a, b| a.name.cmp(&b.name));
        files.dedup_by(|later, kept| {
            if later.name == kept.name && names::replaces(later.entry.name(), kept.entry.name()) {
                std::mem::swap(later, kept);
            }
            later.name == kept.name
        });

        files.sort_by_key(|file| (!file.is_watched, file.size));
        files.truncate(MAX_FILES);
        let mut bytes: u64 = 0;
        files.retain(|file| {
            bytes = bytes.saturating_add(file.size);
            bytes <= MAX_BYTES
        });
        Self(files)
    }

    /// A file from `assets/`, by the name that a game gives it.
    pub fn asset(&self, name: &str) -> Option<Vec<u8>> {
        let path = format!("assets/{}", name.trim_start_matches("./"));
        let file = self.0.iter().find(|file| file.name == path && file.size <= LARGEST_ASSET)?;
        file.entry.bytes(file.size).ok()
    }

    fn watched(&self) -> impl Iterator<Item = (&str, u64, Option<SystemTime>)> {
        self.0
            .iter()
            .filter(|file| file.is_watched)
            .map(|file| (file.name.as_str(), file.size, file.modified))
    }
}

impl DataFile {
    fn new(name: String, entry: &Entry, is_watched: bool) -> Self {
        let (size, modified) = match &entry.content {
            Content::Disk(path) => {
                path.metadata().map_or((0, None), |file| (file.len(), file.modified().ok()))
            }
            Content::Zipped { size, .. } => (*size, None),
            _ => (0, None),
        };
        Self { name, entry: entry.clone(), size, modified, is_watched }
    }
}

impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        self.watched().eq(other.watched())
    }
}

impl std::fmt::Debug for Data {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_list().entries(self.0.iter().map(|file| &file.name)).finish()
    }
}
