//! The window, its keys and its speaker. This folder is the only code that names raylib.
//!
//! The frame loop knows only the [`Window`] trait, so the tests can run it on a simulated one.

#[cfg(feature = "window")]
mod desktop;
#[cfg(feature = "window")]
mod fonts;
#[cfg(feature = "window")]
mod gamepad;
#[cfg(feature = "window")]
mod keyboard;
#[cfg(feature = "window")]
mod paint;
#[cfg(feature = "window")]
mod speaker;

use crate::lab::{Canvas, Keys, Sound};
use anyhow::Result;
use glam::Vec2;

/// What one poll of the window found.
#[derive(Clone, Copy, Debug)]
pub struct Polled {
    pub keyboard: Keys,
    pub gamepads: Keys,
    pub focused: bool,
    pub close_button: bool,
}

pub trait Window {
    fn poll(&mut self) -> Polled;

    /// Paints `picture` and then `overlay`, each scaled from its own size to fit the window.
    fn paint(&mut self, picture: (&Canvas, Vec2), overlay: (&Canvas, Vec2)) -> Result<()>;

    /// Shows what was painted. Under VSync, this is where the wait for a refresh happens.
    fn swap(&mut self);

    /// `volume` is from 0 to 1.
    fn play(&mut self, sound: Sound, volume: f32);

    /// The refresh rate that the window's monitor claims. It is rounded, and can be 0.
    fn claimed_hz(&self) -> u32;

    fn set_vsync(&mut self, on: bool);

    fn set_fullscreen(&mut self, on: bool);
}

#[cfg(feature = "window")]
pub fn open(size: Vec2, vsync: bool) -> Result<Box<dyn Window>> {
    Ok(Box::new(desktop::RaylibWindow::open(size, vsync)?))
}

#[cfg(not(feature = "window"))]
pub fn open(_size: Vec2, _vsync: bool) -> Result<Box<dyn Window>> {
    anyhow::bail!(
        "this pong was built without a window (--no-default-features). It checks and grades: see `pong --help`"
    )
}
