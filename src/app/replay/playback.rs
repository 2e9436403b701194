//! Playing a recording again: to verify it, or to look through it.

use super::{RecordedFrame, Recording};
use crate::app::launch::Running;
use crate::engine::pacing::LAB_FRAME;
use crate::engine::timeline::{Snapshot, Timeline};
use crate::lab::{Canvas, Clock, Keys, Role};
use crate::support::interrupt;
use anyhow::Result;

/// How many pictures are remembered. Stepping back further plays the game again from its start.
const REMEMBERED: usize = 240;

/// The number of the first frame, counted from 1, that comes out differently now, and how.
pub fn first_difference(recording: &Recording) -> Result<Option<(usize, String)>> {
    let (mut game, _) = rewound(recording)?;
    let clock = Clock::simulated(LAB_FRAME);
    for (recorded, number) in recording.frames.iter().zip(1..) {
        interrupt::check()?;
        let now =
            RecordedFrame::new(recorded.dt, recorded.keys, &game.step(&clock, recorded.dt, recorded.keys))
                .checksum;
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
    clock: Clock,
    /// The latest snapshots, and the number of the last of them.
    snapshots: Vec<Snapshot>,
    played: usize,
}

impl Playback {
    pub fn new(recording: Recording) -> Result<Self> {
        let (game, snapshots) = rewound(&recording)?;
        Ok(Self { recording, game, clock: Clock::simulated(LAB_FRAME), snapshots, played: 0 })
    }
}

fn rewound(recording: &Recording) -> Result<(Running, Vec<Snapshot>)> {
    let game = recording.config.start()?;
    let first = snapshot(0.0, Keys::NONE, game.picture());
    Ok((game, vec![first]))
}

fn snapshot(dt: f32, keys: Keys, picture: Canvas) -> Snapshot {
    let ball = picture.boxes(Role::Ball).next();
    Snapshot { dt, keys, picture, ball, times: None }
}

impl Timeline for Playback {
    fn last(&self) -> usize {
        self.recording.frames.len()
    }

    fn up_to(&mut self, index: usize) -> Result<&[Snapshot]> {
        if index + self.snapshots.len() <= self.played {
            (self.game, self.snapshots) = rewound(&self.recording)?;
            (self.clock, self.played) = (Clock::simulated(LAB_FRAME), 0);
        }
        for &RecordedFrame { dt, keys, .. } in
            self.recording.frames.get(self.played..index).unwrap_or_default()
        {
            self.snapshots.push(snapshot(dt, keys, self.game.step(&self.clock, dt, keys)));
            self.snapshots.drain(..self.snapshots.len().saturating_sub(REMEMBERED));
            self.played += 1;
        }
        Ok(&self.snapshots[..self.snapshots.len() - (self.played - index)])
    }
}
