//! Extras: a fixed 120 Hz step with interpolation, paddle inertia, drop shadows and a fade to black at the end.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

const STEP: f32 = 1.0 / 120.0;

#[derive(Clone, Copy)]
struct World {
    paddle: Rect,
    paddle_v: f32,
    ball: Rect,
    ball_v: Vec2,
}

impl World {
    fn step(&mut self, s: &Setup, wish: f32) {
        let grip = s.paddle_speed / 0.12 * STEP;
        self.paddle_v += (wish * s.paddle_speed - self.paddle_v).clamp(-grip, grip);
        let free = self.paddle.pos.y + self.paddle_v * STEP;
        self.paddle.pos.y = free.clamp(s.wall_thickness, s.court.y - s.wall_thickness - self.paddle.size.y);
        if free != self.paddle.pos.y {
            self.paddle_v = 0.0;
        }

        self.ball.pos += self.ball_v * STEP;
        let near = s.wall_thickness;
        let far = s.court - self.ball.size - near;
        if self.ball.pos.y < near {
            self.ball.pos.y = 2.0 * near - self.ball.pos.y;
            self.ball_v.y = self.ball_v.y.abs();
        }
        if self.ball.pos.y > far.y {
            self.ball.pos.y = 2.0 * far.y - self.ball.pos.y;
            self.ball_v.y = -self.ball_v.y.abs();
        }
        if self.ball.pos.x > far.x {
            self.ball.pos.x = 2.0 * far.x - self.ball.pos.x;
            self.ball_v.x = -self.ball_v.x.abs();
        }
        if self.ball.overlaps(&self.paddle) && self.ball.left() > self.paddle.left() {
            self.ball.pos.x = self.paddle.right();
            self.ball_v.x = self.ball_v.x.abs();
        }
    }
}

pub struct Game {
    setup: Setup,
    now: World,
    then: World,
    bank: f32,
    wish: f32,
    fade: f32,
    stamp: Duration,
    escaped: bool,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let now = World { paddle: setup.paddle, paddle_v: 0.0, ball: setup.ball, ball_v: setup.ball_velocity };
        Self { setup: setup.clone(), now, then: now, bank: 0.0, wish: 0.0, fade: 0.0, stamp: Duration::ZERO, escaped: false }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.stamp + clock.frame_budget());
        let t = clock.now();
        let elapsed = t - self.stamp;
        self.stamp = t;
        elapsed.min(Duration::from_millis(33)).as_secs_f32()
    }

    fn process_input(&mut self, keys: &Keys) {
        self.escaped |= keys.is_down(Key::Escape);
        self.wish = match (keys.is_down(Key::W) || keys.is_down(Key::Up), keys.is_down(Key::S) || keys.is_down(Key::Down)) {
            (true, false) => -1.0,
            (false, true) => 1.0,
            _ => 0.0,
        };
    }

    fn update(&mut self, dt: f32) {
        if self.now.ball.right() < 0.0 {
            self.fade += dt / 2.0;
            return;
        }
        self.bank += dt;
        while self.bank >= STEP {
            self.bank -= STEP;
            self.then = self.now;
            self.now.step(&self.setup, self.wish);
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        let blend = |a: Rect, b: Rect| Rect::new(a.pos.lerp(b.pos, self.bank / STEP), b.size);
        let paddle = blend(self.then.paddle, self.now.paddle);
        let ball = blend(self.then.ball, self.now.ball);
        canvas.clear(Color::rgb(30, 110, 70));
        for thing in [paddle, ball] {
            canvas.rect(thing.moved(Vec2::splat(6.0)), Color::rgb(15, 60, 35));
        }
        for wall in self.setup.walls() {
            canvas.rect(wall, Color::rgb(120, 80, 40));
        }
        canvas.rect(paddle, Color::RED);
        canvas.rect(ball, Color::WHITE);
        if self.fade > 0.0 {
            canvas.rect(Rect::new(Vec2::ZERO, self.setup.court), Color::BLACK.faded(self.fade.min(1.0)));
        }
    }

    fn is_running(&self) -> bool {
        !self.escaped && self.fade < 1.0
    }
}
