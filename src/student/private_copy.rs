//! A copy of a project's data files, in which a game may do as it likes.

use super::sandbox::Sandbox;
use super::submission::{Data, DataFile};
use crate::support::files;
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Every copied file gets this date, so one with any other has been written to.
fn untouched() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_600_000_000)
}

/// Makes `folder` hold the data and nothing else. Only what differs is written, as this precedes every scenario.
pub fn restore(folder: &Path, data: &Data, sandbox: Sandbox) -> Result<()> {
    let mut missing: BTreeMap<PathBuf, &DataFile> =
        data.0.iter().map(|file| (folder.join(&file.name), file)).collect();
    for found in
        walkdir::WalkDir::new(folder).follow_root_links(false).contents_first(true).into_iter().flatten()
    {
        let is_intact = |file: &DataFile| {
            let is_the_same =
                |now: fs::Metadata| now.len() == file.size && now.modified().ok() == Some(untouched());
            found.file_type().is_file() && found.path().symlink_metadata().is_ok_and(is_the_same)
                || found.file_type().is_dir() && file.entry.is_folder()
        };
        if missing.get(found.path()).copied().is_some_and(is_intact) {
            missing.remove(found.path());
        } else if found.file_type().is_dir() {
            // A folder that still has files in it stays. So does the top one, where a process may be waiting.
            if found.depth() > 0 {
                _ = fs::remove_dir(found.path());
            }
        } else {
            _ = fs::remove_file(found.path());
        }
    }
    make_folder(folder, sandbox).context("cannot make a folder for the game")?;
    for (path, file) in missing {
        match copy(file, &path, sandbox) {
            Err(error) if files::is_full(&error) => {
                return Err(error).context("cannot copy the game's files");
            }
            // A damaged file, or a name that this system does not allow, is missing for the game as well.
            _ => {}
        }
    }
    Ok(())
}

fn copy(file: &DataFile, path: &Path, sandbox: Sandbox) -> io::Result<()> {
    if file.entry.is_folder() {
        return make_folder(path, sandbox);
    }
    make_folder(&path.with_file_name(""), sandbox)?;
    let bytes = file.entry.bytes(file.size).map_err(io::Error::other)?;
    let mut copy = File::create_new(path)?;
    copy.write_all(&bytes)?;
    copy.set_modified(untouched())?;
    sandbox.hand_over(path)
}

fn make_folder(path: &Path, sandbox: Sandbox) -> io::Result<()> {
    let new: Vec<&Path> = path.ancestors().take_while(|folder| !folder.exists()).collect();
    fs::create_dir_all(path)?;
    new.into_iter().try_for_each(|folder| sandbox.hand_over(folder))
}
