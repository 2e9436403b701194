//! One game in the window, from its first frame to its last.
//!
//! In each frame the game gets either all four calls of [`Playable`](crate::lab::Playable), in order,
//! or none. While it gets none its clock stands still, so that it has no gap to jump afterwards.

use crate::app::Autopilot;
use crate::app::launch::Running;
use crate::app::replay::{RecordedFrame, Recorder};
use crate::lab::{Audio, Canvas, Clock, Keys};
use anyhow::Result;
use glam::Vec2;
use std::time::Duration;

pub struct Round {
    pub game: Running,
    /// What the game drew last.
    pub picture: Canvas,
    pub autopilot: Option<Autopilot>,
    recorder: Option<Recorder>,
    /// The game's own clock, and what it read at the end of the game's last frame.
    clock: Option<Clock>,
    stopped_at: Duration,
    resting: bool,
}

impl Round {
    pub fn new(game: Running, recorder: Option<Recorder>, autopilot: Option<Autopilot>) -> Self {
        let picture = Canvas { audio: Audio::default(), ..game.picture() };
        Self { game, picture, autopilot, recorder, clock: None, stopped_at: Duration::ZERO, resting: true }
    }

    /// Begins a frame. [`finish_frame`](Self::finish_frame) has to follow.
    pub fn delta_time(&mut self, loop_clock: &Clock, game_speed: f32) -> f32 {
        let clock = self.clock.get_or_insert_with(|| loop_clock.separate());
        clock.set_frame_budget(loop_clock.frame_budget());
        if self.resting {
            self.resting = false;
            clock.turn_back_to(self.stopped_at);
            if let Running::Student(remote) = &self.game {
                remote.resume();
            }
        }
        let dt = self.game.delta_time(clock);
        // A student has to see the dt that their own code worked out.
        if matches!(self.game, Running::Student(_)) { dt } else { dt * game_speed }
    }

    pub fn finish_frame(&mut self, dt: f32, keys: Keys) -> Result<()> {
        self.picture = self.game.finish_frame(dt, keys);
        if let Some(clock) = &self.clock {
            self.stopped_at = clock.now();
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.record(RecordedFrame::new(dt, keys, &self.picture))?;
        }
        if let Running::Arcade(arcade) = &self.game
            && arcade.shake() != Vec2::ZERO
        {
            self.picture.shapes.iter_mut().for_each(|shape| *shape = shape.placed(arcade.shake(), 1.0));
        }
        Ok(())
    }

    /// A frame in which the game does not run. Its picture stays, and it is silent.
    pub fn rest(&mut self) {
        self.resting = true;
        self.picture.audio = Audio::default();
    }

    pub fn close_recording(&mut self) -> Result<()> {
        self.recorder.take().map_or(Ok(()), Recorder::finish)
    }
}
