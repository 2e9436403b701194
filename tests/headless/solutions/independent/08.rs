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
    up_pressed: bool,
    down_pressed: bool,
    ball_vel: Vec2,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(),
            paddle: setup.paddle,
            ball: setup.ball,
            running: true,
            last_time: Duration::ZERO,
            up_pressed: false,
            down_pressed: false,
            ball_vel: setup.ball_velocity,
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        // wait for the next frame, kind of like requestAnimationFrame
        clock.sleep_until(self.last_time + Duration::from_millis(16));

        let now = clock.now();
        let dt = (now - self.last_time).as_secs_f32();
        self.last_time = now;
        // println!("dt: {}", dt);
        dt.min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) {
            self.running = false;
        }
        self.up_pressed = keys.is_down(Key::W);
        self.down_pressed = keys.is_down(Key::S);
    }

    fn update(&mut self, dt: f32) {
        let [top_wall, bottom_wall, right_wall] = self.setup.walls();

        // move paddle
        if self.up_pressed {
            self.paddle.pos.y -= self.setup.paddle_speed * dt;
        }
        if self.down_pressed {
            self.paddle.pos.y += self.setup.paddle_speed * dt;
        }
        if self.paddle.top() < top_wall.bottom() {
            self.paddle.pos.y = top_wall.bottom();
        }
        if self.paddle.bottom() > bottom_wall.top() {
            self.paddle.pos.y = bottom_wall.top() - self.paddle.size.y;
        }

        // move ball
        self.ball.pos.x += self.ball_vel.x * dt;
        self.ball.pos.y += self.ball_vel.y * dt;

        // walls
        if self.ball.top() < top_wall.bottom() {
            self.ball.pos.y = top_wall.bottom();
            self.ball_vel.y = self.ball_vel.y.abs();
        }
        if self.ball.bottom() > bottom_wall.top() {
            self.ball.pos.y = bottom_wall.top() - self.ball.size.y;
            self.ball_vel.y = -self.ball_vel.y.abs();
        }
        if self.ball.right() > right_wall.left() {
            self.ball.pos.x = right_wall.left() - self.ball.size.x;
            self.ball_vel.x = -self.ball_vel.x.abs();
        }

        // paddle, only if the ball is going left and isn't behind it already
        let is_behind = self.ball.center().x < self.paddle.left();
        if self.ball.overlaps(&self.paddle) && self.ball_vel.x < 0.0 && !is_behind {
            self.ball.pos.x = self.paddle.right();
            self.ball_vel.x = -self.ball_vel.x;
        }

        // game over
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
