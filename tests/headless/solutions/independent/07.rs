//! Your Pong. ASSIGNMENT.md explains each step, and `pong check` tells you how far you are.

use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

const FRAME_TIME: Duration = Duration::from_millis(16);
const MAX_DT: f32 = 0.033;

/// Unit normals of the top, bottom and right walls, pointing into the court (y is down).
const WALL_NORMALS: [Vec2; 3] = [Vec2::Y, Vec2::NEG_Y, Vec2::NEG_X];

pub struct Game {
    setup: Setup,
    paddle: Rect,
    ball: Rect,
    running: bool,
    frame_start: Duration,
    /// -1 is up, +1 is down, 0 is at rest.
    paddle_dir: f32,
    velocity: Vec2,
}

/// Half the width of a box, measured along the unit vector n.
fn half_extent(rect: Rect, n: Vec2) -> f32 {
    0.5 * rect.size.dot(n.abs())
}

/// Signed distance from the face of `body` with normal n to the ball. Negative means past the face.
fn gap(ball: Rect, body: Rect, n: Vec2) -> f32 {
    (ball.center() - body.center()).dot(n) - half_extent(ball, n) - half_extent(body, n)
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(),
            paddle: setup.paddle,
            ball: setup.ball,
            running: true,
            frame_start: Duration::ZERO,
            paddle_dir: 0.0,
            velocity: setup.ball_velocity,
        }
    }

    /// Elastic collision with the face of `body` with normal n: v' = v - 2 (v . n) n.
    fn bounce(&mut self, body: Rect, n: Vec2) {
        let d = gap(self.ball, body, n);
        if d >= 0.0 {
            return;
        }
        // Put the ball back on the surface.
        self.ball.pos -= d * n;

        // Only reflect if it is moving into the surface, so it cannot flip twice.
        let v_n = self.velocity.dot(n);
        if v_n < 0.0 {
            self.velocity -= 2.0 * v_n * n;
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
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

        // Up and down together cancel.
        self.paddle_dir = 0.0;
        if keys.is_down(Key::W) || keys.is_down(Key::Up) {
            self.paddle_dir -= 1.0;
        }
        if keys.is_down(Key::S) || keys.is_down(Key::Down) {
            self.paddle_dir += 1.0;
        }
    }

    fn update(&mut self, dt: f32) {
        // The paddle stays between the top and bottom walls.
        let y_min = self.setup.wall_thickness;
        let y_max = self.setup.court.y - self.setup.wall_thickness - self.paddle.size.y;
        let y = self.paddle.pos.y + self.paddle_dir * self.setup.paddle_speed * dt;
        self.paddle.pos.y = y.clamp(y_min, y_max);

        // No forces, so an Euler step is exact.
        let before = self.ball;
        self.ball.pos += self.velocity * dt;

        // Each wall is a half-plane, so the ball cannot tunnel through it.
        for (wall, n) in self.setup.walls().into_iter().zip(WALL_NORMALS) {
            self.bounce(wall, n);
        }

        // The paddle is finite: the ball has to touch it, and come from the front.
        let n = Vec2::X;
        let was_in_front = (before.center() - self.paddle.center()).dot(n) > 0.0;
        if was_in_front && self.ball.overlaps(&self.paddle) {
            self.bounce(self.paddle, n);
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
