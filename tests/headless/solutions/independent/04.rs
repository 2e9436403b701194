//! Your Pong. ASSIGNMENT.md explains each step, and `pong check` tells you how far you are.

use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use std::time::Duration;

const FRAME_MS: u64 = 16;
const MAX_DT: f32 = 0.033;

pub struct Game {
    setup: Setup,
    paddle: Rect,
    ball: Rect,
    running: bool,
    last_time: Duration,
    paddle_dir: i32, // -1 = up, 0 = still, 1 = down
    vel_x: f32,
    vel_y: f32,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(),
            paddle: setup.paddle,
            ball: setup.ball,
            running: true,
            last_time: Duration::from_millis(0),
            paddle_dir: 0,
            vel_x: setup.ball_velocity.x,
            vel_y: setup.ball_velocity.y,
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.last_time + Duration::from_millis(FRAME_MS));

        let now = clock.now();
        let mut dt = (now - self.last_time).as_secs_f32();
        self.last_time = now;

        if dt > MAX_DT {
            dt = MAX_DT;
        }
        // println!("dt = {}", dt);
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
        let min_y = self.setup.wall_thickness;
        let max_y = self.setup.court.y - self.setup.wall_thickness;
        let max_x = self.setup.court.x - self.setup.wall_thickness;
        let ball_w = self.ball.size.x;
        let ball_h = self.ball.size.y;

        // move the paddle, keep it between the walls
        self.paddle.pos.y += self.paddle_dir as f32 * self.setup.paddle_speed * dt;
        if self.paddle.top() < min_y {
            self.paddle.pos.y = min_y;
        } else if self.paddle.bottom() > max_y {
            self.paddle.pos.y = max_y - self.paddle.size.y;
        }

        // move the ball
        self.ball.pos.x += self.vel_x * dt;
        self.ball.pos.y += self.vel_y * dt;

        // top wall
        if self.ball.top() <= min_y && self.vel_y < 0.0 {
            self.ball.pos.y = min_y;
            self.vel_y = -self.vel_y;
        }
        // bottom wall
        if self.ball.bottom() >= max_y && self.vel_y > 0.0 {
            self.ball.pos.y = max_y - ball_h;
            self.vel_y = -self.vel_y;
        }
        // right wall
        if self.ball.right() >= max_x && self.vel_x > 0.0 {
            self.ball.pos.x = max_x - ball_w;
            self.vel_x = -self.vel_x;
        }

        // paddle: only when going left, so it can't bounce twice
        if self.vel_x < 0.0 && self.ball.overlaps(&self.paddle) {
            // too late if the middle of the ball was already behind the paddle
            let old_x = self.ball.pos.x - self.vel_x * dt;
            if old_x + ball_w / 2.0 >= self.paddle.left() {
                self.ball.pos.x = self.paddle.right();
                self.vel_x = -self.vel_x;
            }
        }

        // ball went off the left side, game over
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
