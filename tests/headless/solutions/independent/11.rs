//! Your Pong. ASSIGNMENT.md explains each step, and `pong check` tells you how far you are.

use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

const FRAME_TIME: Duration = Duration::from_millis(16);
const MAX_DT: f32 = 0.033;

struct Paddle {
    rect: Rect,
    speed: f32,
    // -1 is up, 1 is down, 0 is standing still
    direction: f32,
}

impl Paddle {
    fn update(&mut self, dt: f32, court_height: f32) {
        let y = self.rect.pos.y + self.direction * self.speed * dt;
        self.rect.pos.y = y.clamp(0.0, court_height - self.rect.size.y);
    }
}

struct Ball {
    rect: Rect,
    velocity: Vec2,
}

impl Ball {
    fn update(&mut self, dt: f32) {
        self.rect.pos += self.velocity * dt;
    }

    fn bounce_off_walls(&mut self, walls: [Rect; 3]) {
        let [top, bottom, right] = walls;

        // abs() so that the ball always goes away from the wall
        if self.rect.top() < top.bottom() {
            self.rect.pos.y = top.bottom();
            self.velocity.y = self.velocity.y.abs();
        }
        if self.rect.bottom() > bottom.top() {
            self.rect.pos.y = bottom.top() - self.rect.size.y;
            self.velocity.y = -self.velocity.y.abs();
        }
        if self.rect.right() > right.left() {
            self.rect.pos.x = right.left() - self.rect.size.x;
            self.velocity.x = -self.velocity.x.abs();
        }
    }

    fn bounce_off_paddle(&mut self, paddle: &Paddle) {
        let going_left = self.velocity.x < 0.0;
        // too late once the middle of the ball is past the back of the paddle
        let behind = self.rect.center().x < paddle.rect.left();

        if going_left && !behind && self.rect.overlaps(&paddle.rect) {
            self.rect.pos.x = paddle.rect.right();
            self.velocity.x = -self.velocity.x;
        }
    }

    fn is_out(&self) -> bool {
        self.rect.right() < 0.0
    }
}

pub struct Game {
    setup: Setup,
    paddle: Paddle,
    ball: Ball,
    running: bool,
    last_frame: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(),
            paddle: Paddle {
                rect: setup.paddle,
                speed: setup.paddle_speed,
                direction: 0.0,
            },
            ball: Ball {
                rect: setup.ball,
                velocity: setup.ball_velocity,
            },
            running: true,
            last_frame: Duration::ZERO,
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.last_frame + FRAME_TIME);

        let now = clock.now();
        let dt = (now - self.last_frame).as_secs_f32();
        self.last_frame = now;
        dt.min(MAX_DT)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) {
            self.running = false;
        }

        self.paddle.direction = 0.0;
        if keys.is_down(Key::W) {
            self.paddle.direction -= 1.0;
        }
        if keys.is_down(Key::S) {
            self.paddle.direction += 1.0;
        }
    }

    fn update(&mut self, dt: f32) {
        self.paddle.update(dt, self.setup.court.y);
        self.ball.update(dt);

        self.ball.bounce_off_walls(self.setup.walls());
        self.ball.bounce_off_paddle(&self.paddle);

        if self.ball.is_out() {
            self.running = false;
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::BLUE);
        for wall in self.setup.walls() {
            canvas.wall(wall, Color::WHITE);
        }
        canvas.paddle(self.paddle.rect, Color::WHITE);
        canvas.ball(self.ball.rect, Color::WHITE);
    }

    fn is_running(&self) -> bool {
        self.running
    }
}
