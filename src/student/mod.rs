//! Building a student's `game.rs` and running it in a process of its own.
//!
//! The child reports shapes and times, and the parent draws the conclusions. So a panic or a hang
//! ends only the child, and a game has no way to award itself marks.

mod compile;
pub mod driver;
mod live_build;
mod process;
mod remote;
pub mod sandbox;
pub mod starter;
pub mod submission;
mod toolchain;
pub mod wire;

pub use compile::{Program, Purpose};
pub use live_build::{Build, LiveBuild};
pub use process::{Fault, GameProcess, Stop};
pub use remote::Remote;
pub use toolchain::Toolchain;
