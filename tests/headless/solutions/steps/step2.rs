//! The lab after step 2: limit the frame rate.

use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use std::time::Duration;

pub struct Game {
    setup: Setup,
    paddle: Rect,
    ball: Rect,
    running: bool,
    previous: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(),
            paddle: setup.paddle,
            ball: setup.ball,
            running: true,
            previous: Duration::ZERO,
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        while clock.now() < self.previous + Duration::from_millis(16) {}
        self.previous = clock.now();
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
