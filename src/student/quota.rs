//! The limit on what one game may write, so that it cannot fill the disk under its classmates.

use super::sandbox::{Job, TICK};
use super::{NoScore, private_copy};
use crate::support::files::MIB;
use std::path::PathBuf;
use std::process::Child;
use std::time::Instant;

const MOST_BYTES: u64 = Job::Game.largest_file();
/// Measuring a large project takes milliseconds, so the pause after it is at least this many times as long.
const PAUSE_FOR_EACH_MEASUREMENT: u32 = 20;

pub struct Quota {
    /// The folders that the game may write in.
    pub folders: Vec<PathBuf>,
    next_measurement: Instant,
}

impl Quota {
    pub fn new(folder: PathBuf) -> Self {
        Self { folders: vec![folder], next_measurement: Instant::now() + TICK }
    }

    /// Fails if the game has written too much. Call it often: it measures only now and then.
    pub fn watch(&mut self, game: &Child) -> Result<(), NoScore> {
        let start = Instant::now();
        if start < self.next_measurement {
            return Ok(());
        }
        let in_folders: u64 = self.folders.iter().map(|folder| private_copy::bytes_written(folder)).sum();
        self.next_measurement = Instant::now() + TICK.max(start.elapsed() * PAUSE_FOR_EACH_MEASUREMENT);
        require_within(in_folders + bytes_in_deleted_files(game))
    }
}

pub fn require_within(bytes_written: u64) -> Result<(), NoScore> {
    if bytes_written <= MOST_BYTES { Ok(()) } else { Err(exceeded()) }
}

pub fn exceeded() -> NoScore {
    NoScore::NotGraded(format!("the game wrote more than the limit of {} MiB of files", MOST_BYTES / MIB))
}

/// A file that has been deleted takes up room for as long as it is open.
#[cfg(target_os = "linux")]
fn bytes_in_deleted_files(game: &Child) -> u64 {
    use std::os::unix::fs::MetadataExt;
    let descriptors = std::fs::read_dir(format!("/proc/{}/fd", game.id())).into_iter().flatten().flatten();
    let open_files = descriptors.filter_map(|descriptor| descriptor.path().metadata().ok());
    open_files.filter(|file| file.nlink() == 0).map(|file| file.len()).sum()
}

#[cfg(not(target_os = "linux"))]
fn bytes_in_deleted_files(_: &Child) -> u64 {
    0
}
