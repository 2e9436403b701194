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

/// A frame at the lab's 60 a second.
pub const LAB_FRAME: std::time::Duration = std::time::Duration::from_nanos(16_666_667);

/// The lab's cap on dt, in seconds.
pub const LAB_MAX_DT: f32 = 0.033;

/// A cap on dt that slows nothing down to 4 frames a second.
pub const LOOSE_MAX_DT: f32 = 0.25;
