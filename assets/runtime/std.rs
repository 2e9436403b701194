//! What a game knows as `std`: the real one, except that time comes from the game's `Clock`.

pub use pong_runtime::child::simulated::{thread, time};
pub use std::*;
