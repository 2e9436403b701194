//! Extras: a random serve from the middle, sparks and screen shake.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup, Vec2};
use std::time::Duration;

struct Spark { at: Vec2, v: Vec2, life: f32 }

pub struct Game {
    s: Setup,
    p: Rect,
    b: Rect,
    v: Vec2,
    input: f32,
    sparks: Vec<Spark>,
    trauma: f32,
    camera: Vec2,
    prev: Duration,
    on: bool,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let tilt: f32 = rand::random_range(0.35..0.8);
        let angle = if rand::random() { tilt } else { -tilt };
        Self {
            s: setup.clone(),
            p: setup.paddle,
            b: Rect::from_center(setup.court / 2.0, setup.ball.size),
            v: Vec2::from_angle(angle) * setup.ball_velocity.length(),
            input: 0.0, sparks: vec![], trauma: 0.0, camera: Vec2::ZERO, prev: Duration::ZERO, on: true,
        }
    }

    fn boom(&mut self) {
        self.trauma = 0.25;
        for _ in 0..14 {
            let v = Vec2::from_angle(rand::random_range(0.0..6.28)) * rand::random_range(60.0..300.0f32);
            self.sparks.push(Spark { at: self.b.center(), v, life: 0.5 });
        }
    }

    fn effects(&mut self, dt: f32) {
        self.sparks.retain_mut(|s| {
            s.v.y += 500.0 * dt;
            s.at += s.v * dt;
            s.life -= dt;
            s.life > 0.0
        });
        self.trauma = (self.trauma - dt).max(0.0);
        self.camera = Vec2::new(rand::random_range(-1.0..1.0), rand::random_range(-1.0..1.0)) * self.trauma * 28.0;
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        let mut now = clock.now();
        while now < self.prev + Duration::from_millis(16) { now = clock.now(); }
        let dt = now - self.prev;
        self.prev = now;
        dt.as_secs_f32().min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) { self.on = false; }
        self.input = if keys.is_down(Key::W) || keys.is_down(Key::Up) { -1.0 }
            else if keys.is_down(Key::S) || keys.is_down(Key::Down) { 1.0 }
            else { 0.0 };
    }

    fn update(&mut self, dt: f32) {
        let w = self.s.wall_thickness;
        self.p.pos.y = (self.p.pos.y + self.input * self.s.paddle_speed * dt).clamp(w, self.s.court.y - w - self.p.size.y);
        self.b.pos += self.v * dt;
        let max = self.s.court - self.b.size - w;
        if self.b.pos.y < w || self.b.pos.y > max.y {
            self.b.pos.y = self.b.pos.y.clamp(w, max.y);
            self.v.y *= -1.0;
            self.boom();
        }
        if self.b.pos.x > max.x {
            self.b.pos.x = max.x;
            self.v.x *= -1.0;
            self.boom();
        }
        if self.b.overlaps(&self.p) && self.v.x < 0.0 && self.b.center().x >= self.p.left() {
            self.b.pos.x = self.p.right();
            self.v.x = self.v.x.abs();
            self.boom();
        }
        if self.b.right() < 0.0 { self.on = false; }
        self.effects(dt);
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::BLACK);
        for wall in self.s.walls() { canvas.wall(wall.moved(self.camera), Color::MAGENTA); }
        canvas.paddle(self.p.moved(self.camera), Color::WHITE);
        canvas.ball(self.b.moved(self.camera), Color::WHITE);
        for s in &self.sparks {
            canvas.rect(Rect::from_center(s.at + self.camera, Vec2::splat(4.0)), Color::ORANGE.faded(s.life * 2.0));
        }
    }

    fn is_running(&self) -> bool { self.on }
}
