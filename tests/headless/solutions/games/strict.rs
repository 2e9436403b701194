//! A game that does nothing but insist on the contract of `Playable`.

use crate::lab::{Canvas, Clock, Color, Keys, Playable, Setup, Sound, Vec2};
use std::cell::Cell;
use std::time::Duration;

pub struct Game {
    last_call: Cell<&'static str>,
    frame_start: Duration,
    frames: u32,
}

impl Game {
    pub fn new(_setup: &Setup) -> Self {
        Self { last_call: Cell::new("update"), frame_start: Duration::ZERO, frames: 0 }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        assert_eq!(self.last_call.replace("delta_time"), "draw");
        let elapsed = clock.now() - self.frame_start;
        self.frame_start += elapsed;
        assert!(elapsed < Duration::from_secs(1), "the pause was counted");
        elapsed.as_secs_f32()
    }

    fn process_input(&mut self, _keys: &Keys) {
        assert_eq!(self.last_call.replace("process_input"), "delta_time");
    }

    fn update(&mut self, _dt: f32) {
        assert_eq!(self.last_call.replace("update"), "process_input");
        self.frames += 1;
    }

    fn draw(&self, canvas: &mut Canvas) {
        assert_eq!(self.last_call.replace("draw"), "update");
        canvas.text(&format!("frames: {}", self.frames), Vec2::ZERO, 30.0, Color::WHITE);
        canvas.sound(Sound::Wall);
    }

    fn is_running(&self) -> bool {
        true
    }
}
