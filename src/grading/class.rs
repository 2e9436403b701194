//! Sorting what an instructor has into one submission for each student. Nothing is dropped: whatever
//! is not understood becomes a submission with no game, and is listed as that.

use super::{CanvasName, Output, lookalike};
use crate::student::submission::tree::{self, Content, Entry};
use crate::student::submission::{self, Source};
use anyhow::{Context, Result, bail, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};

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
    let ours: Vec<_> = ours.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let entries = if path.is_dir() { top_of_folder(path, &ours)? } else { whole_zip(path)? };
    let at_top = |name| entries.iter().any(|entry| entry.path[0] == name);
    let one_project = at_top("Cargo.toml") && at_top("src");
    ensure!(!one_project, "{} is one project, not a class. Use `pong check` for it", path.display());

    // Canvas numbers every file differently. Names such as lab_1_2026_kim.rs only look like its own.
    let games = entries
        .iter()
        .filter(|entry| entry.path.len() == 1 && (entry.has_extension("rs") || entry.has_extension("zip")));
    let stems =
        games.filter_map(|entry| entry.name().strip_suffix(CanvasName::parse(entry.name())?.original));
    let stems: Vec<String> = stems.map(str::to_owned).collect();
    let is_from_canvas = |top: &str| stems.iter().filter(|stem| top.starts_with(*stem)).count() < 2;

    let mut students: BTreeMap<(String, String, Option<String>), Student> = BTreeMap::new();
    for entry in entries.into_iter().filter(|entry| entry.path.len() > 1 || !submission::is_readme(entry)) {
        let (owner, path) = owner_of(&entry, is_from_canvas(&entry.path[0]));
        let student = students
            .entry((owner.name.to_lowercase(), owner.name.clone(), owner.canvas_id.clone()))
            .or_insert(owner);
        student.entries.push(Entry { path, ..entry });
    }
    ensure!(!students.is_empty(), "there are no submissions in {}", path.display());
    Ok(students.into_values().collect())
}

/// Whose an entry is, and its path within their submission.
fn owner_of(entry: &Entry, from_canvas: bool) -> (Student, Vec<String>) {
    let (top, rest) = (&entry.path[0], &entry.path[1..]);
    let is_folder = entry.is_folder() || !rest.is_empty();
    let named = |name: &str| Student { name: name.to_owned(), ..Student::default() };
    if let Some(CanvasName { student, id, late, original }) = CanvasName::parse(top).filter(|_| from_canvas) {
        // A folder with such a name is one of their zips that the instructor unpacked.
        let path = if is_folder { rest.to_vec() } else { vec![original.to_owned()] };
        return (Student { canvas_id: id.map(str::to_owned), late, ..named(student) }, path);
    }
    match top.rsplit_once('.') {
        _ if is_folder => (named(top), rest.to_vec()),
        Some((stem, _)) if entry.has_extension("md") => (named(stem), vec!["README.md".to_owned()]),
        Some((stem, _)) => (named(stem.trim_end_matches(".tar").trim_end_matches(".rs")), entry.path.clone()),
        None => (named(top), entry.path.clone()),
    }
}

fn top_of_folder(path: &Path, ours: &[PathBuf]) -> Result<Vec<Entry>> {
    let mut entries = tree::list_folder(path, 1)?;
    entries.retain(|entry| match &entry.content {
        Content::Disk(path) | Content::Folder(Some(path)) => {
            !Output::is_results(path) && !path.canonicalize().is_ok_and(|path| ours.contains(&path))
        }
        _ => true,
    });
    // Unpacking Canvas's download often makes a folder within a folder.
    if let [Entry { content: Content::Folder(Some(only)), .. }] = &entries[..]
        && tree::list_folder(only, 1)?.iter().any(|entry| CanvasName::parse(entry.name()).is_some())
    {
        return top_of_folder(only, ours);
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
        let entries = tree::with_zips_opened(entries)?;
        let owners: BTreeSet<_> =
            entries.iter().filter_map(|entry| Some(CanvasName::parse(entry.name())?.student)).collect();
        ensure!(
            owners.len() < 2,
            "this looks like a whole Canvas download. Give its own path to `pong grade`"
        );
        let source = Source::find(&entries)?;

        // An untouched game.rs suggests that their work is in a file beside it.
        if lookalike::flag(&source).is_some() {
            let in_src =
                |entry: &&Entry| entry.path.iter().rev().nth(1).is_some_and(|folder| folder == "src");
            let mut others = entries
                .iter()
                .filter(in_src)
                .filter(|entry| !entry.name().eq_ignore_ascii_case(submission::GAME));
            if let Some(other) =
                others.find(|entry| entry.shown() != source.shown && submission::defines_game(entry))
            {
                bail!(submission::two_games(&source.shown, &other.shown()));
            }
        }
        Ok(source)
    }
}
