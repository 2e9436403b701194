//! Extras: paddle inertia, drop shadows, a round ball and a dashed net.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::{Vec2, vec2};
use std::time::Duration;

/// Seconds from rest to full speed.
const RAMP: f32 = 0.12;
const SHADOW: Vec2 = vec2(5.0, 6.0);

pub struct Game {
    level: Setup,
    paddle: Rect,
    paddle_v: f32,
    wish: f32,
    centre: Vec2,
    half: Vec2,
    speed: Vec2,
    stamp: Duration,
    done: bool,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self { level: setup.clone(), paddle: setup.paddle, paddle_v: 0.0, wish: 0.0, centre: setup.ball.center(),
            half: setup.ball.size / 2.0, speed: setup.ball_velocity, stamp: Duration::ZERO, done: false }
    }

    fn slide_paddle(&mut self, dt: f32) {
        let top_speed = self.level.paddle_speed;
        let grip = top_speed / RAMP * dt;
        self.paddle_v += (self.wish * top_speed - self.paddle_v).clamp(-grip, grip);
        let free = self.paddle.pos.y + self.paddle_v * dt;
        let lowest = self.level.court.y - self.level.wall_thickness - self.paddle.size.y;
        self.paddle.pos.y = free.clamp(self.level.wall_thickness, lowest);
        if self.paddle.pos.y != free { self.paddle_v = 0.0; }
    }

    fn roll_ball(&mut self, dt: f32) {
        self.centre += self.speed * dt;
        let low = self.half + self.level.wall_thickness;
        let high = self.level.court - low;
        if self.centre.y < low.y { self.centre.y = low.y; self.speed.y = self.speed.y.abs(); }
        if self.centre.y > high.y { self.centre.y = high.y; self.speed.y = -self.speed.y.abs(); }
        if self.centre.x > high.x { self.centre.x = high.x; self.speed.x = -self.speed.x.abs(); }
        let gap = (self.centre - self.paddle.center()).abs();
        let reach = self.paddle.size / 2.0 + self.half;
        if gap.x < reach.x && gap.y < reach.y && self.centre.x > self.paddle.left() {
            self.centre.x = self.paddle.right() + self.half.x;
            self.speed.x = self.speed.x.abs();
        }
        self.done |= self.centre.x < -self.half.x;
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.stamp + Duration::from_micros(16_000));
        let old = self.stamp;
        self.stamp = clock.now();
        (self.stamp - old).as_secs_f32().clamp(0.0, 0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        self.done |= keys.is_down(Key::Escape);
        self.wish = 0.0;
        for (key, way) in [(Key::W, -1.0), (Key::Up, -1.0), (Key::S, 1.0), (Key::Down, 1.0)] {
            if keys.is_down(key) { self.wish = way; }
        }
    }

    fn update(&mut self, dt: f32) {
        self.slide_paddle(dt);
        self.roll_ball(dt);
    }

    fn draw(&self, canvas: &mut Canvas) {
        let shade = Color::rgb(10, 60, 30);
        canvas.clear(Color::rgb(30, 120, 70));
        let mut y = 20.0;
        while y < self.level.court.y {
            canvas.rect(Rect::xywh(self.level.court.x / 2.0 - 2.0, y, 4.0, 18.0), Color::WHITE.faded(0.5));
            y += 36.0;
        }
        canvas.rect(self.paddle.moved(SHADOW), shade);
        canvas.circle(self.centre + SHADOW, self.half.x, shade);
        for wall in self.level.walls() { canvas.wall(wall, Color::rgb(120, 80, 40)); }
        canvas.paddle(self.paddle, Color::RED);
        canvas.circle(self.centre, self.half.x, Color::rgb(240, 235, 220));
        canvas.circle(self.centre - self.half * 0.3, self.half.x * 0.3, Color::WHITE);
    }

    fn is_running(&self) -> bool { !self.done }
}
