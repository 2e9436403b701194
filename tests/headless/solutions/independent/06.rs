//! Your Pong. ASSIGNMENT.md explains each step, and `pong check` tells you how far you are.

use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

pub struct Game {
    setup: Setup,
    paddle: Rect,
    ball: Rect,
    running: bool,
    // Add whatever else the game must remember from one frame to the next.
    last_time: Duration,
    move_input: f32, // like Input.GetAxisRaw, but -1 is up
    velocity: Vec2,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(),
            paddle: setup.paddle,
            ball: setup.ball,
            running: true,
            // Give each new field its first value here.
            last_time: Duration::ZERO,
            move_input: 0.0,
            velocity: setup.ball_velocity,
        }
    }
}

// Remove the underscore from a parameter's name when you start to use it.
impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.last_time + Duration::from_millis(16));

        // Time.deltaTime
        let now = clock.now();
        let mut dt = (now - self.last_time).as_secs_f32();
        self.last_time = now;
        if dt > 0.033 {
            dt = 0.033;
        }
        // println!("dt: {}", dt);
        dt
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) {
            self.running = false;
        }

        self.move_input = 0.0;
        if keys.is_down(Key::W) {
            self.move_input -= 1.0;
        }
        if keys.is_down(Key::S) {
            self.move_input += 1.0;
        }
    }

    fn update(&mut self, dt: f32) {
        let wall = self.setup.wall_thickness;
        let width = self.setup.court.x;
        let height = self.setup.court.y;

        // paddle
        self.paddle.pos.y += self.move_input * self.setup.paddle_speed * dt;
        self.paddle.pos.y = self.paddle.pos.y.clamp(wall, height - wall - self.paddle.size.y);

        // ball
        self.ball.pos += self.velocity * dt;

        // walls
        if self.ball.top() < wall {
            self.ball.pos.y = wall;
            self.velocity.y *= -1.0;
        }
        if self.ball.bottom() > height - wall {
            self.ball.pos.y = height - wall - self.ball.size.y;
            self.velocity.y *= -1.0;
        }
        if self.ball.right() > width - wall {
            self.ball.pos.x = width - wall - self.ball.size.x;
            self.velocity.x *= -1.0;
        }

        // paddle hit, only when going left so it doesnt get stuck
        if self.ball.overlaps(&self.paddle) && self.velocity.x < 0.0 {
            // doesnt count if its already behind
            if self.ball.center().x > self.paddle.left() {
                self.ball.pos.x = self.paddle.right();
                self.velocity.x *= -1.0;
            }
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
