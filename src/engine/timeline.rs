//! A run of frames that can be looked through: a recording, or a check's scenario.

use crate::lab::{Canvas, Keys, Rect, Role};
use anyhow::Result;

/// One frame: what went in, and the picture that came out. Snapshot 0 is the picture before any frame.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub dt: f32,
    pub keys: Keys,
    pub picture: Canvas,
}

impl Snapshot {
    pub fn first(&self, role: Role) -> Option<Rect> {
        self.picture.boxes(role).next()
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
