//! What the window can show: the menu, a level, the timing lab, the viewer.

use super::window::AssetFolder;
use super::{Controls, KeyLabels, ui};
use crate::lab::{Canvas, Clock, Key, Keys, Rect};
use anyhow::Result;
use glam::Vec2;

/// A screen takes the same four steps as a game does, in the same order, in every frame.
pub trait Screen {
    /// Waits until the next frame is due, then returns how many seconds that frame should cover.
    fn delta_time(&mut self, clock: &Clock) -> f32;

    /// Remembers what the player asks for. Nothing changes yet.
    fn process_input(&mut self, input: Input);

    /// Makes every change, whether to the screen, the settings or a file, and says where to go next.
    fn update(&mut self, dt: f32, controls: &mut Controls) -> Result<Next>;

    /// Describes the picture.
    fn draw(&self, canvas: &mut Canvas);

    /// Describes what lies over the picture, at [`ui::SCREEN`] size whatever the picture's is.
    fn draw_overlay(&self, _canvas: &mut Canvas) {}

    /// The size of the picture that `draw` describes.
    fn size(&self) -> Vec2 {
        ui::SCREEN
    }

    /// Where the images and sounds are that the picture names.
    fn assets(&self) -> Option<&AssetFolder> {
        None
    }

    /// Runs once after the last frame, also when the window was closed.
    fn leave(&mut self) -> Result<()> {
        Ok(())
    }
}

pub enum Next {
    Stay,
    /// Runs another screen, and comes back here when that one closes.
    Open(Box<dyn Screen>),
    Close,
}

impl Next {
    pub fn close_if(closed: bool) -> Self {
        if closed { Next::Close } else { Next::Stay }
    }
}

/// What the player did in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Input {
    /// The keys as a game should see them, with the user's steering keys in place of the usual ones.
    pub keys: Keys,
    /// The keys as they are. Menus use these, so that no choice of steering keys can lock anyone out.
    pub unbound_keys: Keys,
    pub labels: KeyLabels,
    /// How far the mouse has moved since the last frame.
    pub mouse_step: Vec2,
    pub lost_focus: bool,
}

impl Input {
    /// The index of the row that the mouse has just moved onto, or clicked. A mouse at rest leaves the choice to the keys.
    pub fn row_pointed_at(&self, mut rows: impl Iterator<Item = Rect>) -> Option<usize> {
        // A mouse on its way to the right is heading for the chosen row's details, and only crosses the others.
        let is_passing = 4.0 * self.mouse_step.x > self.mouse_step.y.abs();
        let is_active = self.mouse_step != Vec2::ZERO && !is_passing || self.clicked().is_some();
        rows.position(|row| is_active && row.contains(self.unbound_keys.mouse()))
    }

    pub fn clicked(&self) -> Option<Vec2> {
        self.unbound_keys.was_pressed(Key::MouseLeft).then(|| self.unbound_keys.mouse())
    }

    pub fn clicked_in(&self, area: Rect) -> bool {
        self.clicked().is_some_and(|point| area.contains(point))
    }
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
