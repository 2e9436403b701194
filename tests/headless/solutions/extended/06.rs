//! Extras: a short freeze on a hit, mirrored overshoot, shake of the whole picture, a little speed with each return.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Random, Rect, Setup, Sound};
use glam::Vec2;
use std::time::Duration;

pub struct Game {
    cfg: Setup,
    pad: Rect,
    ball: Rect,
    v: Vec2,
    dir: f32,
    freeze: f32,
    trauma: f32,
    camera: Vec2,
    rng: Random,
    noise: Option<Sound>,
    on: bool,
    t0: Duration,
}

/// Folds whatever went `depth` past a surface back to the other side of it.
fn mirror(position: &mut f32, speed: &mut f32, depth: f32, outward: f32) -> bool {
    if depth > 0.0 {
        *position += 2.0 * depth * outward;
        *speed = speed.abs() * outward;
    }
    depth > 0.0
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Game {
            cfg: setup.clone(), pad: setup.paddle, ball: setup.ball, v: setup.ball_velocity,
            dir: 0.0, freeze: 0.0, trauma: 0.0, camera: Vec2::ZERO, rng: Random::new(77),
            noise: None, on: true, t0: Duration::ZERO,
        }
    }

    fn impact(&mut self, sound: Sound, freeze: f32, trauma: f32) {
        self.noise = Some(sound);
        self.freeze = freeze;
        self.trauma = trauma;
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        let mut t1 = clock.now();
        while t1 < self.t0 + Duration::from_millis(16) { t1 = clock.now(); }
        let dt = (t1 - self.t0).as_secs_f32();
        self.t0 = t1;
        dt.min(0.033)
    }

    fn process_input(&mut self, k: &Keys) {
        self.on &= !k.is_down(Key::Escape);
        self.dir = [(Key::W, -1.0), (Key::Up, -1.0), (Key::S, 1.0), (Key::Down, 1.0)]
            .iter().filter(|(key, _)| k.is_down(*key)).map(|(_, d)| d).sum::<f32>().clamp(-1.0, 1.0);
    }

    fn update(&mut self, dt: f32) {
        self.noise = None;
        self.trauma = (self.trauma - 4.0 * dt).max(0.0);
        self.camera = Vec2::new(self.rng.between(-8.0, 8.0), self.rng.between(-8.0, 8.0)) * self.trauma;
        let [top, bottom, right] = self.cfg.walls();
        self.pad.pos.y = (self.pad.pos.y + self.dir * self.cfg.paddle_speed * dt).clamp(top.bottom(), bottom.top() - self.pad.size.y);
        if self.freeze > 0.0 {
            self.freeze -= dt;
            return;
        }
        let from = self.ball;
        self.ball.pos += self.v * dt;
        let b = self.ball;
        let walled = mirror(&mut self.ball.pos.y, &mut self.v.y, top.bottom() - b.top(), 1.0)
            | mirror(&mut self.ball.pos.y, &mut self.v.y, b.bottom() - bottom.top(), -1.0)
            | mirror(&mut self.ball.pos.x, &mut self.v.x, b.right() - right.left(), -1.0);
        if walled { self.impact(Sound::Wall, 0.04, 0.5); }
        let facing = from.left() >= self.pad.right() && self.ball.top() < self.pad.bottom() && self.ball.bottom() > self.pad.top();
        if facing && mirror(&mut self.ball.pos.x, &mut self.v.x, self.pad.right() - b.left(), 1.0) {
            self.v = (self.v * 1.04).clamp_length_max(self.cfg.ball_velocity.length() * 2.0);
            self.impact(Sound::Paddle, 0.1, 1.0);
        }
        self.on &= self.ball.right() >= 0.0;
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(25, 25, 25));
        for wall in self.cfg.walls() { canvas.wall(wall.moved(self.camera), Color::rgb(200, 60, 60)); }
        canvas.paddle(self.pad.moved(self.camera), Color::WHITE);
        canvas.ball(self.ball.moved(self.camera), if self.freeze > 0.0 { Color::YELLOW } else { Color::WHITE });
        if let Some(sound) = self.noise { canvas.sound(sound); }
    }

    fn is_running(&self) -> bool { self.on }
}
