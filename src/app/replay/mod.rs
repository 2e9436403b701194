//! Recordings: a level and `(dt, keys)` for each frame are all it takes to play a game again.

mod format;
mod playback;

pub use format::{RecordedFrame, Recorder, Recording};
pub use playback::{Playback, first_difference};
