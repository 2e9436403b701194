//! The timing lab's scenes. Each is a small [`Playable`] with one lesson.
//!
//! The frame limit is applied around them, in `screen.rs`, so that it can be switched.

mod cap;
mod fixed_step;
mod race;
mod screen;
mod stall;
mod steered_box;
mod tunnel;

pub use screen::TimingLab;

use crate::engine::pacing::{Pace, Stopwatch};
use crate::lab::{Clock, Playable, Rect};
use crate::support::text;
use anyhow::{Context, Result};

/// The part of the screen that is a scene's to draw on.
pub const STAGE: Rect = Rect::xywh(16.0, 104.0, 992.0, 360.0);

pub static LESSONS: [Lesson; 6] =
    [race::LESSON, steered_box::LESSON, cap::LESSON, stall::LESSON, tunnel::LESSON, fixed_step::LESSON];

pub struct Lesson {
    pub name: &'static str,
    pub formula: &'static str,
    pub try_this: &'static str,
    pub keys: &'static str,
    /// The cap that the scene starts with, if it needs one of its own.
    pub cap: Option<u32>,
    pub start: fn() -> Box<dyn Scene>,
}

/// The place of a scene in [`LESSONS`].
pub fn find(name: &str) -> Result<usize> {
    let names = LESSONS.each_ref().map(|lesson| lesson.name);
    let found = names.iter().position(|known| known.eq_ignore_ascii_case(name));
    found.with_context(|| format!("there is no scene called `{name}`. {}", text::offer(name, &names)))
}

/// What the window has been asked for, and the frames a second that it measures.
#[derive(Clone, Copy)]
pub struct Readings {
    pub pace: Pace,
    pub rate: f32,
}

pub trait Scene: Playable {
    /// Runs once a frame, before `process_input`.
    fn observe(&mut self, _readings: Readings) {}
}

/// Measures and clamps dt, and remembers the real time so that a scene can time itself.
#[derive(Clone, Default)]
struct SceneClock {
    stopwatch: Stopwatch,
    raw: f32,
}

impl SceneClock {
    fn delta_time(&mut self, clock: &Clock, max_dt: f32) -> f32 {
        self.raw = self.stopwatch.lap(clock);
        self.raw.min(max_dt)
    }
}

fn cap_name(cap: u32) -> String {
    if cap == 0 { "off".to_owned() } else { cap.to_string() }
}
