//! Playing a recording again: to verify it, or to look through it.

use super::{Frame, Recording};
use crate::app::launch::Running;
use crate::engine::film::{Film, Shot};
use crate::support::interrupt;
use anyhow::Result;

/// How many pictures are remembered. Stepping back further plays the game again from its start.
const REMEMBERED: usize = 240;

/// The number of the first frame, counted from 1, that comes out differently now, and how.
pub fn first_difference(recording: &Recording) -> Result<Option<(usize, String)>> {
    let mut game = recording.recipe.start()?;
    for (recorded, number) in recording.frames.iter().zip(1..) {
        interrupt::check()?;
        let now = Frame::new(recorded.dt, recorded.keys, &game.step(recorded.dt, recorded.keys)).checksum;
        if let Some(fault) = game.fault() {
            return Ok(Some((number, fault)));
        }
        if now != recorded.checksum {
            return Ok(Some((
                number,
                format!("its checksum was {:08x} and is now {now:08x}", recorded.checksum),
            )));
        }
    }
    Ok(None)
}

pub struct Playback {
    recording: Recording,
    game: Running,
    /// The latest shots, and the number of the last of them.
    shots: Vec<Shot>,
    played: usize,
}

impl Playback {
    pub fn new(recording: Recording) -> Result<Self> {
        let (game, shots) = rewound(&recording)?;
        Ok(Self { recording, game, shots, played: 0 })
    }
}

fn rewound(recording: &Recording) -> Result<(Running, Vec<Shot>)> {
    let game = recording.recipe.start()?;
    let first = Shot { picture: game.picture(), ..Shot::default() };
    Ok((game, vec![first]))
}

impl Film for Playback {
    fn last(&self) -> usize {
        self.recording.frames.len()
    }

    fn up_to(&mut self, index: usize) -> Result<&[Shot]> {
        if index + self.shots.len() <= self.played {
            (self.game, self.shots) = rewound(&self.recording)?;
            self.played = 0;
        }
        for &Frame { dt, keys, .. } in self.recording.frames.get(self.played..index).unwrap_or_default() {
            self.shots.push(Shot { dt, keys, picture: self.game.step(dt, keys) });
            self.shots.drain(..self.shots.len().saturating_sub(REMEMBERED));
            self.played += 1;
        }
        Ok(&self.shots[..self.shots.len() - (self.played - index)])
    }
}
