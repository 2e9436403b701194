//! A run of frames that can be looked through: a recording, or a check's scenario.

use crate::lab::{Canvas, Keys, Rect};
use anyhow::Result;
use std::time::Duration;

/// One frame: what went in, and the picture that came out. Snapshot 0 is the picture before any frame.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub dt: f32,
    pub keys: Keys,
    pub picture: Canvas,
    /// Where the ball is in that picture.
    pub ball: Option<Rect>,
    /// What the game's own clock did. A recording does not have this.
    pub times: Option<FrameTimes>,
}

/// One call of `delta_time`, in milliseconds.
#[derive(Clone, Copy, Debug)]
pub struct FrameTimes {
    /// From the return of the last call to this one.
    pub work: f32,
    pub waited: f32,
    /// What it returned.
    pub dt: f32,
}

impl FrameTimes {
    pub fn of(dt: f32, last_returned: Duration, called: Duration, returned: Duration) -> Self {
        let between = |from: Duration, to: Duration| to.saturating_sub(from).as_secs_f32() * 1e3;
        Self { work: between(last_returned, called), waited: between(called, returned), dt: dt * 1e3 }
    }

    pub fn lasted(&self) -> f32 {
        self.work + self.waited
    }
}

pub trait Timeline {
    /// The number of the last snapshot.
    fn last(&self) -> usize;

    /// Snapshot number `index`, at the end of a few that lead up to it.
    fn up_to(&mut self, index: usize) -> Result<&[Snapshot]>;
}

impl Timeline for Vec<Snapshot> {
    fn last(&self) -> usize {
        self.len().saturating_sub(1)
    }

    fn up_to(&mut self, index: usize) -> Result<&[Snapshot]> {
        Ok(&self[..=index])
    }
}
