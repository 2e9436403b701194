//! Your Pong. ASSIGNMENT.md explains each step, and `pong check` tells you how far you are.

use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

pub struct Game {
    setup: Setup,
    paddle: Rect,
    ball: Rect,
    running: bool,
    last_time: Duration,
    dir: f32,
    vel: Vec2,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(),
            paddle: setup.paddle,
            ball: setup.ball,
            running: true,
            last_time: Duration::from_millis(0),
            dir: 0.0,
            vel: setup.ball_velocity,
        }
    }
}

// Remove the underscore from a parameter's name when you start to use it.
impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.last_time + Duration::from_millis(16));
        let now = clock.now();
        let mut dt = (now - self.last_time).as_secs_f32();
        self.last_time = now;
        if dt > 0.033 {
            dt = 0.033;
        }
        return dt;
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) {
            self.running = false;
        }
        self.dir = 0.0;
        if keys.is_down(Key::W) {
            self.dir = -1.0;
        }
        if keys.is_down(Key::S) {
            self.dir = 1.0;
        }
    }

    fn update(&mut self, dt: f32) {
        // paddle
        self.paddle.pos.y += self.dir * self.setup.paddle_speed * dt;
        if self.paddle.top() < 0.0 {
            self.paddle.pos.y = 0.0;
        }
        if self.paddle.bottom() > self.setup.court.y {
            self.paddle.pos.y = self.setup.court.y - self.paddle.size.y;
        }

        // ball
        self.ball.pos.x += self.vel.x * dt;
        self.ball.pos.y += self.vel.y * dt;

        // walls
        let t = self.setup.wall_thickness;
        if self.ball.top() < t {
            self.ball.pos.y = t;
            self.vel.y = -self.vel.y;
        }
        if self.ball.bottom() > self.setup.court.y - t {
            self.ball.pos.y = self.setup.court.y - t - self.ball.size.y;
            self.vel.y = -self.vel.y;
        }
        if self.ball.right() > self.setup.court.x - t {
            self.ball.pos.x = self.setup.court.x - t - self.ball.size.x;
            self.vel.x = -self.vel.x;
        }

        // hit paddle
        if self.ball.overlaps(&self.paddle) && self.vel.x < 0.0 {
            self.vel.x = -self.vel.x;
        }

        // lose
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
