//! The `pong` program: its command line, the menu, playing a level, and the replay viewer.
//!
//! Start with `cli/mod.rs` for the commands, or with `session/mod.rs` for a game in the window.

mod autopilot;
pub mod cli;
pub mod launch;
mod menu;
pub mod replay;
mod session;
mod settings_page;
mod times_chart;
mod viewer;

pub use autopilot::Autopilot;
pub use menu::Menu;
pub use session::{Session, SessionOptions};
pub use settings_page::SettingsPage;
pub use viewer::Viewer;
