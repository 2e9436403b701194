//! Sorting what an instructor has into one submission for each student. Nothing is dropped: whatever
//! is not understood becomes a submission with no game, and is listed as that.

use super::Output;
use crate::student::submission::tree::{self, Content, Entry};
use crate::student::submission::{self, CanvasName, Source};
use crate::support::files;
use anyhow::{Context, Result, ensure};
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::path::{Path, PathBuf};

pub struct Class {
    pub students: Vec<Student>,
    /// What lay among the submissions and is not one: results, the roster, the rubric, a README.
    pub passed_over: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Student {
    pub name: String,
    pub canvas_id: Option<String>,
    pub late: bool,
    /// Their files. A folder on disk is listed only when it is needed.
    entries: Vec<Entry>,
}

/// The students in a folder or a zip. The results folder `out` may lie among them, and so may `inputs`.
pub fn discover(path: &Path, out: &Path, inputs: &[&Path]) -> Result<Class> {
    let out = files::resolved(out)?;
    let class = files::resolved(path)?;
    let apart = class != out && !class.starts_with(out.join(super::PAGES));
    ensure!(apart, "--out would put the results among the submissions. Choose another folder");
    let inputs: Vec<PathBuf> = inputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut passed_over = Vec::new();
    let entries = if path.is_dir() {
        top_of_folder(&class, &out, &inputs, &mut passed_over)?
    } else {
        whole_zip(path)?
    };
    let at_top = |name| entries.iter().any(|entry| entry.path[0] == name);
    let one_project = at_top("Cargo.toml") && at_top("src");
    ensure!(!one_project, "{} is one project, not a class. Use `pong check` for it", path.display());

    // Canvas numbers every file differently. Names such as lab_1_2026_kim.rs only look like its own.
    let mut uses: HashMap<String, usize> = HashMap::new();
    for entry in entries.iter().filter(|entry| entry.path.len() == 1 && could_hold_a_game(entry)) {
        if let Some(prefix) = canvas_prefix(entry.name()) {
            *uses.entry(prefix.to_owned()).or_default() += 1;
        }
    }
    let is_from_canvas =
        |top: &str| canvas_prefix(top).and_then(|prefix| uses.get(prefix)).is_none_or(|&uses| uses < 2);

    let mut students: BTreeMap<(String, String, Option<String>), Student> = BTreeMap::new();
    for entry in entries {
        if entry.path.len() == 1 && submission::is_readme(&entry) && CanvasName::parse(entry.name()).is_none()
        {
            passed_over.push(entry.shown());
            continue;
        }
        let (owner, path) = owner_of(&entry, is_from_canvas(&entry.path[0]));
        let late = owner.late;
        let student = students
            .entry((owner.name.to_lowercase(), owner.name.clone(), owner.canvas_id.clone()))
            .or_insert(owner);
        student.late |= late;
        student.entries.push(Entry { path, ..entry });
    }
    ensure!(!students.is_empty(), "there are no submissions in {}", path.display());
    Ok(Class { students: students.into_values().collect(), passed_over })
}

/// `lee_11_900_` from `lee_11_900_game.rs`.
fn canvas_prefix(name: &str) -> Option<&str> {
    name.strip_suffix(CanvasName::parse(name)?.original)
}

fn could_hold_a_game(entry: &Entry) -> bool {
    entry.is_rust() || entry.has_extension("zip") && !Output::is_archive(entry.name())
}

/// Whose an entry is, and its path within their submission.
fn owner_of(entry: &Entry, from_canvas: bool) -> (Student, Vec<String>) {
    let (top, rest) = (&entry.path[0], &entry.path[1..]);
    let is_folder = entry.is_folder() || !rest.is_empty();
    let named = |name: &str| Student { name: name.to_owned(), ..Student::default() };
    if let Some(CanvasName { student, id, late, .. }) = CanvasName::parse(top).filter(|_| from_canvas) {
        // The name stays, because it tells which upload is the latest.
        return (Student { canvas_id: id.map(str::to_owned), late, ..named(student) }, entry.path.clone());
    }
    match top.rsplit_once('.') {
        _ if is_folder => (named(top), rest.to_vec()),
        Some((stem, _)) if entry.has_extension("md") => (named(stem), vec!["README.md".to_owned()]),
        Some((stem, _)) => (named(stem.trim_end_matches(".tar").trim_end_matches(".rs")), entry.path.clone()),
        None => (named(top), entry.path.clone()),
    }
}

fn top_of_folder(
    class: &Path,
    out: &Path,
    inputs: &[PathBuf],
    passed_over: &mut Vec<String>,
) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in tree::list_top(class)? {
        match &entry.content {
            Content::Disk(file) if inputs.contains(file) => passed_over.push(entry.shown()),
            Content::Folder(Some(folder)) if holds_only_results(folder, out) => {
                passed_over.push(entry.shown())
            }
            _ => entries.push(entry),
        }
    }
    // Unpacking Canvas's download often makes a folder within a folder.
    if let [Entry { content: Content::Folder(Some(only)), .. }] = &entries[..]
        && tree::list_top(only)?.iter().any(|entry| CanvasName::parse(entry.name()).is_some())
    {
        return top_of_folder(only, out, inputs, passed_over);
    }
    for entry in &entries {
        let holds_out = matches!(&entry.content, Content::Folder(Some(folder)) if out.starts_with(folder));
        ensure!(!holds_out, "--out is inside the submission `{}`. Choose another folder", entry.shown());
    }
    Ok(entries)
}

/// Whether a folder is for this run's results or an earlier one's, and has nobody's work in it.
fn holds_only_results(folder: &Path, out: &Path) -> bool {
    let holds_out = out.starts_with(folder);
    let has_results = Output::is_results(folder) || holds_out && Output::is_results(out);
    if !holds_out && !has_results {
        return false;
    }
    let Ok(inside) = tree::list_folder(folder) else { return false };
    if has_results { !inside.iter().any(could_hold_a_game) } else { inside.iter().all(Entry::is_folder) }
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
                Content::Folder(Some(folder)) => {
                    let within =
                        |inner: Entry| Entry { path: [&entry.path[..], &inner.path].concat(), ..inner };
                    entries.extend(tree::list_folder(folder)?.into_iter().map(within));
                }
                _ if entry.path.is_empty() => {}
                _ => entries.push(entry.clone()),
            }
        }
        Source::find(entries)
    }
}
