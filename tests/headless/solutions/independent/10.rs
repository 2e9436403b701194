//! Your Pong. ASSIGNMENT.md explains each step, and `pong check` tells you how far you are.

use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

const FRAME_MS: u64 = 16;
const MAX_DT: f32 = 0.033;

pub struct Game {
    setup: Setup,
    paddle: Rect,
    ball: Rect,
    running: bool,
    ticks_count: u64, // when the last frame started, in ms
    paddle_dir: i32,  // -1 up, 1 down
    ball_vel: Vec2,
}

// Like SDL_GetTicks()
fn get_ticks(clock: &Clock) -> u64 {
    clock.now().as_millis() as u64
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(),
            paddle: setup.paddle,
            ball: setup.ball,
            running: true,
            ticks_count: 0,
            paddle_dir: 0,
            ball_vel: setup.ball_velocity,
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(Duration::from_millis(self.ticks_count + FRAME_MS));

        let now = get_ticks(clock);
        let mut dt = (now - self.ticks_count) as f32 / 1000.0;
        self.ticks_count = now;

        if dt > MAX_DT {
            dt = MAX_DT;
        }
        dt
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) {
            self.running = false;
        }

        self.paddle_dir = 0;
        if keys.is_down(Key::W) {
            self.paddle_dir -= 1;
        }
        if keys.is_down(Key::S) {
            self.paddle_dir += 1;
        }
    }

    fn update(&mut self, dt: f32) {
        let [top, bottom, right] = self.setup.walls();

        // Paddle, kept between the walls
        self.paddle.pos.y += self.paddle_dir as f32 * self.setup.paddle_speed * dt;
        if self.paddle.top() < top.bottom() {
            self.paddle.pos.y = top.bottom();
        } else if self.paddle.bottom() > bottom.top() {
            self.paddle.pos.y = bottom.top() - self.paddle.size.y;
        }

        // Ball
        self.ball.pos += self.ball_vel * dt;

        // Walls
        if self.ball.top() <= top.bottom() && self.ball_vel.y < 0.0 {
            self.ball.pos.y = top.bottom();
            self.ball_vel.y *= -1.0;
        } else if self.ball.bottom() >= bottom.top() && self.ball_vel.y > 0.0 {
            self.ball.pos.y = bottom.top() - self.ball.size.y;
            self.ball_vel.y *= -1.0;
        }
        if self.ball.right() >= right.left() && self.ball_vel.x > 0.0 {
            self.ball.pos.x = right.left() - self.ball.size.x;
            self.ball_vel.x *= -1.0;
        }

        // Paddle hit: only when the ball is going left and has not got behind it
        let behind = self.ball.center().x < self.paddle.left();
        if self.ball_vel.x < 0.0 && !behind && self.ball.overlaps(&self.paddle) {
            self.ball.pos.x = self.paddle.right();
            self.ball_vel.x *= -1.0;
        }

        // Game over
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
