//! The date of a clone's last commit.
//!
//! A repository's configuration and hooks can name programs for git to run. So git is never started in a
//! student's repository: it gets an empty one of ours, and is lent the student's objects to read.

use crate::student::submission::tree::{self, Content};
use crate::support::files::{self, MIB};
use crate::support::moment::Moment;
use std::io::read_to_string;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const TIMEOUT: Duration = Duration::from_secs(10);

/// The clone is the folder itself, or the only one directly in it.
pub fn last_in(folder: &Path) -> Option<Moment> {
    let repository = repository_of(folder).or_else(|| {
        let inside = tree::list_top(folder).ok()?;
        let mut clones = inside.iter().filter_map(|entry| match &entry.content {
            Content::Folder(Some(inner)) => repository_of(inner),
            _ => None,
        });
        clones.next().filter(|_| clones.next().is_none())
    })?;
    date_of(&head(&repository)?, &std::path::absolute(repository.join("objects")).ok()?)
}

fn repository_of(folder: &Path) -> Option<PathBuf> {
    Some(folder.join(".git")).filter(|path| path.is_dir() && !path.is_symlink())
}

/// The hash of the commit that is checked out.
fn head(repository: &Path) -> Option<String> {
    let read = |name: &str| {
        let path = Some(repository.join(name)).filter(|path| path.is_file() && !name.contains(".."))?;
        Some(files::read_text(&path, 16 * MIB).ok()?.trim().to_owned())
    };
    let mut hash = read("HEAD")?;
    if let Some(branch) = hash.strip_prefix("ref: ").filter(|branch| branch.starts_with("refs/")) {
        let packed = || {
            read("packed-refs")?.lines().find_map(|line| Some(line.strip_suffix(branch)?.trim().to_owned()))
        };
        hash = read(branch).or_else(packed)?;
    }
    (hash.len() == 40 && hash.chars().all(|digit| digit.is_ascii_hexdigit())).then_some(hash)
}

fn date_of(commit: &str, objects: &Path) -> Option<Moment> {
    let empty = tempfile::tempdir().ok()?;
    files::write_new(empty.path(), [("HEAD", "ref: refs/heads/main\n"), ("refs/heads/.keep", "")]).ok()?;
    let mut git = Command::new("git");
    git.args(["rev-list", "--no-walk", "--format=%ci", commit]).current_dir(empty.path());
    git.env("GIT_DIR", empty.path()).env("GIT_OBJECT_DIRECTORY", objects);
    let mut git = git.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let start = Instant::now();
    while git.try_wait().ok()?.is_none() {
        if start.elapsed() > TIMEOUT {
            _ = git.kill();
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Moment::read(read_to_string(git.stdout?).ok()?.lines().last()?)
}
