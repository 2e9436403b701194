//! What stands between a game and raylib: it paints a `Canvas`, plays its sounds and reads the keys.
//!
//! `pong` and every student's program have these same files, so both show the same picture. They use
//! nothing of this project but `lab`. Start with `paint.rs`.

mod assets;
pub mod decode;
mod fonts;
mod format;
mod gamepad;
mod keyboard;
mod mouse;
mod opening;
mod paint;
pub mod pixels;
mod speaker;

pub use assets::enter_game_folder;
pub use gamepad::Gamepads;
pub use keyboard::Keyboard;
pub use mouse::Mouse;
pub use opening::{open, try_to_open};
pub use paint::{Layer, Painter};
pub use speaker::Speaker;

/// Runs `work` with standard error closed to the C libraries that it calls, which complain at length.
fn quietly<T>(work: impl FnOnce() -> T) -> T {
    let _silence = gag::Gag::stderr();
    work()
}
