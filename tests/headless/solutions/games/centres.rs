use crate::lab::*;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

static TICKS: AtomicU64 = AtomicU64::new(0);

pub struct Game {
    s: Setup,
    py: f32,
    dir: i32,
    bx: f32,
    by: f32,
    vx: f32,
    vy: f32,
    over: bool,
}

impl Game {
    pub fn new(s: &Setup) -> Self {
        let (ball, v) = (s.ball.center(), s.ball_velocity);
        Game { s: s.clone(), py: s.paddle.center().y, dir: 0, bx: ball.x, by: ball.y, vx: v.x, vy: v.y, over: false }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        let ticks = || clock.now().as_millis() as u64;
        while ticks() - TICKS.load(Relaxed) < 16 {}
        let now = ticks();
        let dt = (now - TICKS.swap(now, Relaxed)) as f32 / 1000.0;
        if dt > 0.033 { 0.033 } else { dt }
    }

    fn process_input(&mut self, keys: &Keys) {
        self.over |= keys.is_down(Key::Escape);
        self.dir = keys.is_down(Key::S) as i32 - keys.is_down(Key::W) as i32;
    }

    fn update(&mut self, dt: f32) {
        let (r, half, t) = (self.s.ball.size.x / 2.0, self.s.paddle.size / 2.0, self.s.wall_thickness);
        self.py = (self.py + self.dir as f32 * self.s.paddle_speed * dt).max(half.y).min(self.s.court.y - half.y);
        self.bx += self.vx * dt;
        self.by += self.vy * dt;
        if self.by <= t + r && self.vy < 0.0 || self.by >= self.s.court.y - t - r && self.vy > 0.0 {
            self.vy = -self.vy;
        }
        let at_paddle = (self.bx - self.s.paddle.center().x).abs() <= half.x + r && (self.by - self.py).abs() <= half.y;
        if self.bx >= self.s.court.x - t - r && self.vx > 0.0 || at_paddle && self.vx < 0.0 {
            self.vx = -self.vx;
        }
        self.over |= self.bx < 0.0;
    }

    fn draw(&self, canvas: &mut Canvas) {
        let (w, h, t) = (self.s.court.x, self.s.court.y, self.s.wall_thickness);
        canvas.wall(Rect::xywh(w - t, t, t, h - 2.0 * t), Color::RED);
        canvas.wall(Rect::xywh(0.0, 0.0, w, t), Color::RED);
        canvas.wall(Rect::xywh(0.0, h - t, w, t), Color::RED);
        if !self.over {
            canvas.ball(Rect::from_center(Vec2::new(self.bx, self.by), self.s.ball.size), Color::YELLOW);
        }
        canvas.paddle(Rect::from_center(self.s.paddle.center().with_y(self.py), self.s.paddle.size), Color::GREEN);
    }

    fn is_running(&self) -> bool {
        !self.over
    }
}
