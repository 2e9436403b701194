//! Extras: a 120 Hz fixed step with interpolation, paddle inertia, a round ball with a glow, a title.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

const STEP: f32 = 1.0 / 120.0;
/// Seconds from rest to full speed, and back.
const RAMP: f32 = 0.12;

#[derive(Clone, Copy)]
struct World { paddle: Rect, paddle_v: f32, ball: Rect, ball_v: Vec2 }

impl World {
    fn stepped(mut self, rules: &Setup, axis: f32) -> World {
        let [top, bottom, right] = rules.walls();
        let most = rules.paddle_speed / RAMP * STEP;
        self.paddle_v += (axis * rules.paddle_speed - self.paddle_v).clamp(-most, most);
        let wanted = self.paddle.pos.y + self.paddle_v * STEP;
        self.paddle.pos.y = wanted.clamp(top.bottom(), bottom.top() - self.paddle.size.y);
        if self.paddle.pos.y != wanted { self.paddle_v = 0.0; }

        self.ball.pos += self.ball_v * STEP;
        if self.ball.overlaps(&self.paddle) && self.ball_v.x < 0.0 && self.ball.center().x > self.paddle.center().x {
            self.ball.pos.x = self.paddle.right();
            self.ball_v.x = -self.ball_v.x;
        }
        if self.ball.top() < top.bottom() {
            (self.ball.pos.y, self.ball_v.y) = (top.bottom(), self.ball_v.y.abs());
        }
        if self.ball.bottom() > bottom.top() {
            (self.ball.pos.y, self.ball_v.y) = (bottom.top() - self.ball.size.y, -self.ball_v.y.abs());
        }
        if self.ball.right() > right.left() {
            (self.ball.pos.x, self.ball_v.x) = (right.left() - self.ball.size.x, -self.ball_v.x.abs());
        }
        self
    }
}

pub struct Game {
    rules: Setup,
    previous: World,
    current: World,
    accumulator: f32,
    axis: f32,
    started: bool,
    done: bool,
    stamp: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let world = World { paddle: setup.paddle, paddle_v: 0.0, ball: setup.ball, ball_v: setup.ball_velocity };
        Self {
            rules: setup.clone(), previous: world, current: world, accumulator: 0.0,
            axis: 0.0, started: false, done: false, stamp: Duration::ZERO,
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.stamp + clock.frame_budget());
        let dt = clock.now() - self.stamp;
        self.stamp += dt;
        dt.min(Duration::from_millis(33)).as_secs_f32()
    }

    fn process_input(&mut self, keys: &Keys) {
        self.done |= keys.is_down(Key::Escape);
        self.started |= Key::ALL.iter().any(|&key| keys.was_pressed(key));
        self.axis = match (keys.is_down(Key::W) || keys.is_down(Key::Up), keys.is_down(Key::S) || keys.is_down(Key::Down)) {
            (true, false) => -1.0,
            (false, true) => 1.0,
            _ => 0.0,
        };
    }

    fn update(&mut self, dt: f32) {
        if !self.started { return; }
        self.accumulator += dt;
        while self.accumulator >= STEP {
            self.accumulator -= STEP;
            self.previous = self.current;
            self.current = self.current.stepped(&self.rules, self.axis);
        }
        self.done |= self.current.ball.right() < 0.0;
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::BLACK);
        if !self.started {
            canvas.text("SMOOTH PONG", self.rules.court * 0.25, 64.0, Color::CYAN);
            canvas.text("press any key", self.rules.court * Vec2::new(0.25, 0.5), 24.0, Color::GRAY);
            return;
        }
        let blend = |a: Rect, b: Rect| Rect::new(a.pos.lerp(b.pos, self.accumulator / STEP), b.size);
        for wall in self.rules.walls() { canvas.wall(wall, Color::GRAY); }
        canvas.paddle(blend(self.previous.paddle, self.current.paddle), Color::CYAN);
        let ball = blend(self.previous.ball, self.current.ball);
        for (scale, opacity) in [(1.2, 0.1), (0.8, 0.25), (0.5, 1.0)] {
            canvas.circle(ball.center(), ball.size.x * scale, Color::WHITE.faded(opacity));
        }
    }

    fn is_running(&self) -> bool { !self.done }
}
