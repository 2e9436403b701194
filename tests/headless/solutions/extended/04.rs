//! Extras: two balls from the start (either one leaving ends the game), a hit counter, pausing with P.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::{Vec2, vec2};
use std::time::Duration;

struct Ball {
    body: Rect,
    velocity: Vec2,
}

impl Ball {
    /// Returns whether the paddle hit it.
    fn advance(&mut self, dt: f32, setup: &Setup, paddle: &Rect) -> bool {
        let old_left = self.body.left();
        self.body.pos += self.velocity * dt;
        let t = setup.wall_thickness;
        let limit = setup.court - self.body.size - t;
        if self.body.pos.y <= t && self.velocity.y < 0.0 || self.body.pos.y >= limit.y && self.velocity.y > 0.0 {
            self.velocity.y *= -1.0;
        }
        if self.body.pos.x >= limit.x && self.velocity.x > 0.0 {
            self.velocity.x *= -1.0;
        }
        self.body.pos = self.body.pos.clamp(vec2(f32::MIN, t), limit);
        let hit = self.velocity.x < 0.0 && old_left >= paddle.center().x && self.body.overlaps(paddle);
        if hit {
            self.body.pos.x = paddle.right();
            self.velocity.x *= -1.0;
        }
        hit
    }
}

pub struct Game {
    setup: Setup,
    balls: [Ball; 2],
    paddle: Rect,
    steer: f32,
    hits: u32,
    paused: bool,
    alive: bool,
    tick: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let first = Ball { body: setup.ball, velocity: setup.ball_velocity };
        // Slower, so that the two do not reach the paddle together.
        let second = Ball { body: setup.ball, velocity: setup.ball_velocity * vec2(0.7, -0.7) };
        Self {
            setup: setup.clone(), balls: [first, second], paddle: setup.paddle,
            steer: 0.0, hits: 0, paused: false, alive: true, tick: Duration::ZERO,
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        let due = self.tick + Duration::from_millis(16);
        if clock.now() < due {
            clock.sleep_until(due);
        }
        let now = clock.now();
        let seconds = (now - self.tick).as_secs_f32();
        self.tick = now;
        if seconds > 0.033 { 0.033 } else { seconds }
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) { self.alive = false; }
        if keys.was_pressed(Key::P) { self.paused = !self.paused; }
        self.steer = 0.0;
        if keys.is_down(Key::W) || keys.is_down(Key::Up) { self.steer -= 1.0; }
        if keys.is_down(Key::S) || keys.is_down(Key::Down) { self.steer += 1.0; }
    }

    fn update(&mut self, dt: f32) {
        if self.paused { return; }
        let y = self.paddle.top() + self.steer * self.setup.paddle_speed * dt;
        self.paddle.pos.y = y.clamp(0.0, self.setup.court.y - self.paddle.size.y);
        for ball in &mut self.balls {
            self.hits += u32::from(ball.advance(dt, &self.setup, &self.paddle));
            if ball.body.right() < 0.0 { self.alive = false; }
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::BLUE);
        for wall in self.setup.walls() { canvas.wall(wall, Color::WHITE); }
        canvas.paddle(self.paddle, Color::WHITE);
        for ball in &self.balls { canvas.ball(ball.body, Color::WHITE); }
        canvas.text(&format!("Hits {}   P pauses", self.hits), vec2(80.0, 30.0), 22.0, Color::WHITE);
        if self.paused {
            canvas.text("PAUSED", self.setup.court / 2.0 - Vec2::splat(60.0), 40.0, Color::YELLOW);
        }
    }

    fn is_running(&self) -> bool { self.alive }
}
