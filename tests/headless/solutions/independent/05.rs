//! Your Pong. ASSIGNMENT.md explains each step, and `pong check` tells you how far you are.

use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

const FRAME_TIME: Duration = Duration::from_millis(16);
const MAX_DT: f32 = 0.033;

#[derive(Clone, Copy)]
enum Direction {
    Up,
    Down,
    Still,
}

impl Direction {
    // y points down, so up is negative
    fn sign(self) -> f32 {
        match self {
            Direction::Up => -1.0,
            Direction::Down => 1.0,
            Direction::Still => 0.0,
        }
    }
}

#[derive(Clone, Copy)]
enum Wall {
    Top,
    Bottom,
    Right,
}

impl Wall {
    // same order as Setup::walls()
    const ALL: [Wall; 3] = [Wall::Top, Wall::Bottom, Wall::Right];
}

pub struct Game {
    setup: Setup,
    paddle: Rect,
    ball: Rect,
    running: bool,
    frame_start: Duration,
    direction: Direction,
    velocity: Vec2,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(),
            paddle: setup.paddle,
            ball: setup.ball,
            running: true,
            frame_start: Duration::ZERO,
            direction: Direction::Still,
            velocity: setup.ball_velocity,
        }
    }

    fn move_paddle(&mut self, dt: f32) {
        let y = self.paddle.pos.y + self.direction.sign() * self.setup.paddle_speed * dt;
        let min_y = self.setup.wall_thickness;
        let max_y = self.setup.court.y - self.setup.wall_thickness - self.paddle.size.y;
        self.paddle.pos.y = y.clamp(min_y, max_y);
    }

    fn bounce_off_walls(&mut self) {
        // abs() instead of flipping the sign, so the ball always heads away from the wall
        for (side, wall) in Wall::ALL.into_iter().zip(self.setup.walls()) {
            match side {
                Wall::Top if self.ball.top() < wall.bottom() => {
                    self.ball.pos.y = wall.bottom();
                    self.velocity.y = self.velocity.y.abs();
                }
                Wall::Bottom if self.ball.bottom() > wall.top() => {
                    self.ball.pos.y = wall.top() - self.ball.size.y;
                    self.velocity.y = -self.velocity.y.abs();
                }
                Wall::Right if self.ball.right() > wall.left() => {
                    self.ball.pos.x = wall.left() - self.ball.size.x;
                    self.velocity.x = -self.velocity.x.abs();
                }
                _ => {}
            }
        }
    }

    fn bounce_off_paddle(&mut self, old_ball: Rect) {
        let moving_left = self.velocity.x < 0.0;
        // too late to save it if its middle had already passed the paddle's front
        let was_in_front = old_ball.center().x >= self.paddle.right();

        if moving_left && was_in_front && self.ball.overlaps(&self.paddle) {
            self.ball.pos.x = self.paddle.right();
            self.velocity.x = -self.velocity.x;
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        // returns straight away if the frame is already late
        clock.sleep_until(self.frame_start + FRAME_TIME);

        let now = clock.now();
        let dt = now.saturating_sub(self.frame_start).as_secs_f32();
        self.frame_start = now;
        dt.min(MAX_DT)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) {
            self.running = false;
        }

        let up = [Key::W, Key::Up].iter().any(|&key| keys.is_down(key));
        let down = [Key::S, Key::Down].iter().any(|&key| keys.is_down(key));
        self.direction = match (up, down) {
            (true, false) => Direction::Up,
            (false, true) => Direction::Down,
            _ => Direction::Still,
        };
    }

    fn update(&mut self, dt: f32) {
        self.move_paddle(dt);

        let old_ball = self.ball;
        self.ball.pos += self.velocity * dt;

        self.bounce_off_walls();
        self.bounce_off_paddle(old_ball);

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
