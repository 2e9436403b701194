//! The lab after step 8: lose. This is the reference solution.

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

        let (low, high) = (wall, court - wall - self.ball.size);
        if self.ball.pos.y < low {
            self.ball.pos.y = low;
            self.velocity.y *= -1.0;
        }
        if self.ball.pos.y > high.y {
            self.ball.pos.y = high.y;
            self.velocity.y *= -1.0;
        }
        if self.ball.pos.x > high.x {
            self.ball.pos.x = high.x;
            self.velocity.x *= -1.0;
        }

        if self.ball.overlaps(&self.paddle) {
            self.ball.pos.x = self.paddle.right();
            self.velocity.x = -self.velocity.x;
        }

        if self.ball.right() < 0.0 {
            self.running = false;
        }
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
