//! What the window can show. A screen is a [`Playable`] that also knows it is in a window.

use super::Controls;
use crate::lab::{Canvas, Key, Keys, Playable};
use anyhow::Result;
use glam::Vec2;

pub trait Screen: Playable {
    /// The size of the picture that `draw` describes.
    fn size(&self) -> Vec2 {
        crate::engine::ui::SCREEN
    }

    /// Whether a window that opens on this screen needs the sound card.
    fn has_sound(&self) -> bool {
        false
    }

    /// Reads or changes what all screens share. It runs just before `process_input`.
    fn use_controls(&mut self, _controls: &mut Controls) {}

    /// Sees what `draw` has just described.
    fn frame_drawn(&mut self, _picture: &Canvas) -> Result<()> {
        Ok(())
    }

    /// Draws over the picture, at [`ui::SCREEN`](crate::engine::ui::SCREEN) size whatever the court's is.
    fn draw_overlay(&self, _canvas: &mut Canvas) {}
}

/// The step that a press of the arrows or WASD asks for in a list: (right, down), each -1, 0 or 1.
pub fn arrow_presses(keys: Keys) -> (isize, isize) {
    let pressed = |arrow, letter| isize::from(keys.was_pressed(arrow) || keys.was_pressed(letter));
    (
        pressed(Key::Right, Key::D) - pressed(Key::Left, Key::A),
        pressed(Key::Down, Key::S) - pressed(Key::Up, Key::W),
    )
}

/// `index` moved by `step`, wrapping around a list of `length`.
pub fn cycle(index: usize, step: isize, length: usize) -> usize {
    (index as isize + step).rem_euclid(length as isize) as usize
}
