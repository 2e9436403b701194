//! The lab after step 5: move the ball.

use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use std::time::Duration;

pub struct Game {
    setup: Setup,
    paddle: Rect,
    ball: Rect,
    running: bool,
    previous: Duration,
    direction: f32,
    velocity: glam::Vec2,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(),
            paddle: setup.paddle,
            ball: setup.ball,
            running: true,
            previous: Duration::ZERO,
            direction: 0.0,
            velocity: setup.ball_velocity,
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        while clock.now() < self.previous + Duration::from_millis(16) {}
        let now = clock.now();
        let dt = (now - self.previous).as_secs_f32();
        self.previous = now;
        dt.min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) {
            self.running = false;
        }
        self.direction = 0.0;
        if keys.is_down(Key::W) || keys.is_down(Key::Up) {
            self.direction -= 1.0;
        }
        if keys.is_down(Key::S) || keys.is_down(Key::Down) {
            self.direction += 1.0;
        }
    }

    fn update(&mut self, dt: f32) {
        let (court, wall) = (self.setup.court, self.setup.wall_thickness);
        self.paddle.pos.y += self.direction * self.setup.paddle_speed * dt;
        self.paddle.pos.y = self.paddle.pos.y.clamp(wall, court.y - wall - self.paddle.size.y);

        self.ball.pos += self.velocity * dt;
    }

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
