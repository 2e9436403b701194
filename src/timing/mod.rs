//! Frame timing: who sets the pace, how to wait, and what each frame cost.

pub mod graph;
mod limiter;
mod log;
mod pacer;
mod stats;

pub use limiter::{Limiter, Stopwatch, Wait};
pub use log::FrameLog;
pub use pacer::{Observed, Pace, Pacer};
pub use stats::{FrameStats, FrameTimes};

/// The lab's cap on dt, in seconds.
pub const LAB_MAX_DT: f32 = 0.033;
