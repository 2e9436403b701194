//! Lending a confined game the files of its own project, and nothing else.
//!
//! Landlock cannot allow a folder and leave out the `.git` inside it, where a written hook would later
//! run with the user's rights. So the game runs in a stand-in folder that has a link to each of the
//! project's files, and what it creates there is brought over when it ends.

use super::sandbox::Reach;
use super::submission::tree::{self, Content};
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

pub struct LentProject {
    project: PathBuf,
    stand_in: PathBuf,
    /// The project's own files that the game may change.
    writable: BTreeSet<PathBuf>,
}

impl LentProject {
    /// `stand_in` is an empty folder. Hidden files, `target` and links are left out, and source code can only be read.
    pub fn lend(project: &Path, stand_in: PathBuf, reach: &mut Reach) -> Result<Self> {
        let project = project.canonicalize()?;
        let mut writable = BTreeSet::new();
        for entry in tree::list_folder(&project)? {
            match &entry.content {
                Content::Folder(Some(folder)) => {
                    fs::create_dir(stand_in.join(folder.strip_prefix(&project)?))?
                }
                Content::Disk(file) => {
                    #[cfg(unix)]
                    std::os::unix::fs::symlink(file, stand_in.join(file.strip_prefix(&project)?))?;
                    if entry.is_rust() {
                        reach.readable.push(file.clone());
                    } else {
                        writable.insert(file.clone());
                    }
                }
                _ => {}
            }
        }
        reach.writable.extend(writable.iter().cloned());
        Ok(Self { project, stand_in, writable })
    }

    /// Brings over a file that the game created, or saved by renaming a new one over its link.
    fn keep(&self, created: &Path) -> Result<()> {
        let target = self.project.join(created.strip_prefix(&self.stand_in)?);
        let folder = target.parent().context("it is in no folder")?;
        // A link in the project must not lead the copy out of it.
        let nearest = folder.ancestors().find(|folder| folder.symlink_metadata().is_ok());
        let is_direct = nearest.is_some_and(|folder| folder.canonicalize().is_ok_and(|real| real == folder));
        let is_free = target.symlink_metadata().is_err() || self.writable.contains(&target);
        anyhow::ensure!(is_direct && is_free, "{} is in the way", target.display());
        fs::create_dir_all(folder)?;
        crate::support::files::write_whole(&target, fs::read(created)?)
    }
}

impl Drop for LentProject {
    fn drop(&mut self) {
        for entry in tree::list_folder(&self.stand_in).unwrap_or_default() {
            if let (Content::Disk(created), false) = (&entry.content, entry.is_rust())
                && let Err(error) = self.keep(created)
            {
                let complaint = format!("pong: the game's file {} was not kept: {error:#}", entry.shown());
                _ = writeln!(std::io::stderr(), "{}", crate::support::text::one_line(&complaint));
            }
        }
    }
}
