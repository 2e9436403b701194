//! Frame timing: who sets the pace, how to wait, and what each frame cost.

pub mod graph;
mod limiter;
mod log;
mod pacer;
mod stats;

pub use limiter::{FrameTimer, Limiter, Stopwatch, Wait};
pub use log::FrameLog;
pub use pacer::{Observed, Pace, Pacer};
pub use stats::{FrameStats, FrameTimes};

/// The lab's cap on dt, in seconds.
pub const LAB_MAX_DT: f32 = 0.033;

/// A cap on dt that slows nothing down to 4 frames a second.
pub const LOOSE_MAX_DT: f32 = 0.25;
