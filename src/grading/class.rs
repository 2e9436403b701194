//! Sorting what an instructor has into one submission for each student. Nothing is dropped: whatever
//! is not understood becomes a submission with no game, and is listed as that.

use super::{CanvasName, Output};
use crate::submission::tree::{self, Content, Entry};
use crate::submission::{self, Source};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

#[derive(Clone, Default)]
pub struct Student {
    pub name: String,
    pub canvas_id: Option<String>,
    pub late: bool,
    /// Their files. An entry with an empty path is their folder, which is listed only when it is needed.
    entries: Vec<Entry>,
}

/// The students in a folder or a zip. `ours` are files, such as the roster, that may lie among them.
pub fn discover(path: &Path, ours: &[&Path]) -> Result<Vec<Student>> {
    let mut entries = if path.is_dir() { top_of_folder(path)? } else { whole_zip(path)? };
    let ours: Vec<_> = ours.iter().filter_map(|path| path.canonicalize().ok()).collect();
    entries.retain(|entry| match &entry.content {
        Content::Disk(path) | Content::Folder(Some(path)) => {
            !Output::is_results(path) && !path.canonicalize().is_ok_and(|path| ours.contains(&path))
        }
        _ => true,
    });
    let at_top = |name| entries.iter().any(|entry| entry.path[0] == name);
    let one_project = at_top("Cargo.toml") && at_top("src");
    ensure!(!one_project, "{} is one project, not a class. Use `pong check` for it", path.display());

    let mut students: BTreeMap<(String, String, Option<String>), Student> = BTreeMap::new();
    for entry in entries.into_iter().filter(|entry| entry.path.len() > 1 || !submission::is_readme(entry)) {
        let (owner, path) = owner_of(&entry);
        let student = students
            .entry((owner.name.to_lowercase(), owner.name.clone(), owner.canvas_id.clone()))
            .or_insert(owner);
        student.entries.push(Entry { path, ..entry });
    }
    ensure!(!students.is_empty(), "there are no submissions in {}", path.display());
    Ok(students.into_values().collect())
}

/// Whose an entry is, and its path within their submission.
fn owner_of(entry: &Entry) -> (Student, Vec<String>) {
    let (top, rest) = (&entry.path[0], &entry.path[1..]);
    let is_folder = entry.is_folder() || !rest.is_empty();
    let named = |name: &str| Student { name: name.to_owned(), ..Student::default() };
    if let Some(CanvasName { student, id, late, original }) = CanvasName::parse(top) {
        // A folder with such a name is one of their zips that the instructor unpacked.
        let path = if is_folder { rest.to_vec() } else { vec![original.to_owned()] };
        return (Student { canvas_id: id.map(str::to_owned), late, ..named(student) }, path);
    }
    match top.rsplit_once('.') {
        _ if is_folder => (named(top), rest.to_vec()),
        Some((stem, _)) if entry.has_extension("md") => (named(stem), vec!["README.md".to_owned()]),
        Some((stem, _)) => (named(stem), entry.path.clone()),
        None => (named(top), entry.path.clone()),
    }
}

fn top_of_folder(path: &Path) -> Result<Vec<Entry>> {
    let entries = tree::list_folder(path, 1)?;
    // Unpacking Canvas's download often makes a folder within a folder.
    if let [Entry { content: Content::Folder(Some(only)), .. }] = &entries[..]
        && let inner = tree::list_folder(only, 1)?
        && inner.iter().any(|entry| CanvasName::parse(entry.name()).is_some())
    {
        return Ok(inner);
    }
    Ok(entries)
}

fn whole_zip(path: &Path) -> Result<Vec<Entry>> {
    let listed = File::open(path).map_err(Into::into).and_then(tree::list_zip);
    let mut entries = listed.with_context(|| format!("cannot read {}", path.display()))?;
    // Zipping the class's folder puts everything inside that folder. One student's project is different.
    let mut inner: Vec<&String> = entries.iter().filter_map(|entry| entry.path.get(1)).collect();
    inner.dedup();
    let project = inner
        .iter()
        .any(|name| ["src", "cargo.toml", submission::GAME].contains(&name.to_lowercase().as_str()));
    let several = inner.len() > 1 || inner.iter().any(|name| CanvasName::parse(name).is_some());
    if several && !project && entries.iter().all(|entry| entry.path[0] == entries[0].path[0]) {
        entries.retain(|entry| entry.path.len() > 1);
        entries.iter_mut().for_each(|entry| _ = entry.path.remove(0));
    }
    Ok(entries)
}

impl Student {
    /// Their game, or the reason that there is not exactly one.
    pub fn source(&self) -> Result<Source> {
        tree::require_modest(&self.entries)?;
        let mut entries = Vec::new();
        for entry in &self.entries {
            match &entry.content {
                Content::Folder(Some(folder)) => entries.extend(tree::list_folder(folder, tree::MAX_DEPTH)?),
                _ if entry.path.is_empty() => {}
                _ => entries.push(entry.clone()),
            }
        }
        // In a project, a zip is a backup or an asset. Anywhere else it may hold the game.
        let in_project = entries.iter().any(|entry| entry.has_extension("rs") && entry.path.len() > 1);
        let (zips, mut entries): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| entry.has_extension("zip") && !in_project);
        ensure!(zips.len() <= 10, "there are {} zip files, and the limit is 10", zips.len());
        let prefixed = zips.len() > 1 || entries.iter().any(|entry| entry.has_extension("rs"));
        for zip in zips {
            let prefix = if prefixed { &zip.path[..] } else { &[] };
            entries.extend(
                zip.unzip()?.into_iter().map(|entry| Entry { path: [prefix, &entry.path].concat(), ..entry }),
            );
        }
        Source::find(&entries)
    }
}
