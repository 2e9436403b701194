//! `--frame-log`: a CSV row for each frame.

use super::FrameTimes;
use crate::support::files;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Writing to disk in every frame would add to the cost that is being measured.
const FLUSH_EVERY: Duration = Duration::from_millis(200);

pub struct FrameLog {
    path: PathBuf,
    file: BufWriter<File>,
    unflushed: Duration,
}

impl FrameLog {
    pub fn create(path: &Path) -> Result<Self> {
        let file = files::create_output(path, "frame,raw_ms,dt_ms,wait_ms,update_ms,draw_ms,swap_ms")?;
        Ok(Self { path: path.to_owned(), file: BufWriter::new(file), unflushed: Duration::ZERO })
    }

    pub fn write(&mut self, number: u64, frame: &FrameTimes) -> Result<()> {
        let times = [frame.raw, frame.wait, frame.update, frame.draw, frame.swap];
        let [raw, wait, update, draw, swap] = times.map(|time| time.as_secs_f64() * 1e3);
        let dt = frame.dt * 1e3;
        let row = format!("{number},{raw:.4},{dt:.4},{wait:.4},{update:.4},{draw:.4},{swap:.4}\n");
        self.file.write_all(row.as_bytes()).with_context(|| self.trouble())?;
        self.unflushed += frame.raw;
        if self.unflushed >= FLUSH_EVERY { self.flush() } else { Ok(()) }
    }

    pub fn flush(&mut self) -> Result<()> {
        self.unflushed = Duration::ZERO;
        self.file.flush().with_context(|| self.trouble())
    }

    fn trouble(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}
