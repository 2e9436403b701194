//! The lab after step 1: start and stop.

use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};

pub struct Game {
    setup: Setup,
    paddle: Rect,
    ball: Rect,
    running: bool,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self { setup: setup.clone(), paddle: setup.paddle, ball: setup.ball, running: true }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, _clock: &Clock) -> f32 {
        0.0
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) {
            self.running = false;
        }
    }

    fn update(&mut self, _dt: f32) {}

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::BLUE);
        for wall in self.setup.walls() {
            canvas.wall(wall, Color::WHITE);
        }
        canvas.paddle(self.paddle, Color::WHITE);
        canvas.ball(self.ball, Color::WHITE);
    }

    fn is_running(&self) -> bool {
        self.running
    }
}
