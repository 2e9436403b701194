//! What runs a game: the frame loop, its pacing, the settings and the window.
//!
//! Start with `frame_loop.rs`. Only `window/` names raylib.

mod controls;
pub mod frame_loop;
mod key_labels;
pub mod pacing;
pub mod screen;
pub mod settings;
pub mod timeline;
pub mod ui;
pub mod window;

pub use controls::Controls;
pub use key_labels::KeyLabels;
pub use screen::{Input, Next, Screen};
