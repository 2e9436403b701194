//! The pages of the manual, and the listings in them.

use super::REPO;
use std::fs;
use std::path::{Path, PathBuf};

pub fn files_under(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let paths = walkdir::WalkDir::new(Path::new(REPO).join(folder))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| path.extension().is_some_and(|end| end == extension))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

pub fn pages() -> Vec<(PathBuf, String)> {
    [files_under("docs", "md"), files_under("README.md", "md")].concat()
}

/// The fenced blocks whose opening line is "```" and `kind`.
pub fn blocks<'a>(page: &'a str, kind: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(kind)?.strip_prefix('\n')).collect()
}
