//! What the window can show. A screen is a [`Playable`] that also knows it is in a window.

mod controls;
mod session;

pub use controls::Controls;
pub use session::{Ending, Session};

use crate::lab::{Canvas, Playable};
use anyhow::Result;
use glam::Vec2;

pub trait Screen: Playable {
    /// The size of the picture that `draw` describes.
    fn size(&self) -> Vec2 {
        crate::ui::SCREEN
    }

    /// Reads or changes what all screens share. It runs just before `process_input`.
    fn use_controls(&mut self, _controls: &mut Controls) {}

    /// Sees what `draw` has just described.
    fn frame_drawn(&mut self, _picture: &Canvas) -> Result<()> {
        Ok(())
    }

    /// Draws over the picture, at [`ui::SCREEN`](crate::ui::SCREEN) size whatever the court's is.
    fn draw_overlay(&self, _canvas: &mut Canvas) {}
}
