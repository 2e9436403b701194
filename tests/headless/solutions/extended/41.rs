//! Extras: a ball machine that serves from the right after a second, nine lives, a comet tail and a fade to black.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup, Vec2};
use std::time::Duration;

#[derive(Default)]
pub struct Game {
    setup: Setup,
    racket: Rect,
    ball: Rect,
    vel: Vec2,
    tail: Vec<(Vec2, f32)>,
    loading: f32,
    misses: u32,
    fade: f32,
    way: f32,
    stop: bool,
    then: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let mut game = Game { setup: setup.clone(), racket: setup.paddle, ..Default::default() };
        game.load();
        game
    }

    fn load(&mut self) {
        let height = [0.5, 0.3, 0.7][self.misses as usize % 3];
        self.ball = Rect::from_center(self.setup.court * Vec2::new(0.88, height), self.setup.ball.size);
        self.vel = Vec2::new(-self.setup.ball_velocity.x.abs(), self.setup.ball_velocity.y);
        self.loading = 1.0;
    }

    fn travel(&mut self, dt: f32) {
        self.tail.push((self.ball.center(), 0.3));
        self.ball.pos += dt * self.vel;
        let [north, south, east] = self.setup.walls();
        if self.ball.top() < north.bottom() {
            self.vel.y = self.vel.y.abs();
            self.ball.pos.y = north.bottom();
        }
        if self.ball.bottom() > south.top() {
            self.vel.y = -self.vel.y.abs();
            self.ball.pos.y = south.top() - self.ball.size.y;
        }
        if self.ball.right() > east.left() {
            self.vel.x = -self.vel.x.abs();
            self.ball.pos.x = east.left() - self.ball.size.x;
        }
        if self.ball.overlaps(&self.racket) && self.ball.center().x > self.racket.left() {
            self.vel.x = self.vel.x.abs();
            self.ball.pos.x = self.racket.right();
        }
        if self.ball.right() < 0.0 {
            self.misses += 1;
            if self.misses < 9 { self.load(); }
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        while (clock.now() - self.then).as_millis() < 16 {}
        let now = clock.now();
        let dt = (now - self.then).as_micros() as f32 / 1e6;
        self.then = now;
        dt.min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        self.stop = keys.is_down(Key::Escape);
        self.way = f32::from(keys.is_down(Key::S) || keys.is_down(Key::Down));
        self.way -= f32::from(keys.is_down(Key::W) || keys.is_down(Key::Up));
    }

    fn update(&mut self, dt: f32) {
        self.tail.iter_mut().for_each(|dot| dot.1 -= dt);
        self.tail.retain(|dot| dot.1 > 0.0);
        let rim = self.setup.wall_thickness;
        self.racket.pos.y += self.way * dt * self.setup.paddle_speed;
        self.racket.pos.y = self.racket.pos.y.clamp(rim, self.setup.court.y - rim - self.racket.size.y);
        if self.misses >= 9 {
            self.fade += dt / 2.5;
        } else if self.loading > 0.0 {
            self.loading -= dt;
        } else {
            self.travel(dt);
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(150, 70, 40));
        let radius = self.ball.size.x / 2.0;
        for &(at, life) in &self.tail { canvas.circle(at, radius * life / 0.3, Color::YELLOW.faded(life * 2.0)); }
        for wall in self.setup.walls() { canvas.wall(wall, Color::WHITE); }
        if self.loading > 0.0 { canvas.rect(self.ball.grown(4.0).moved(Vec2::X * (2.0 * radius + 8.0)), Color::GRAY); }
        canvas.paddle(self.racket, Color::WHITE);
        canvas.circle(self.ball.center(), radius, Color::YELLOW);
        canvas.text(&format!("ball {} of 9", (self.misses + 1).min(9)), Vec2::new(70.0, 35.0), 22.0, Color::WHITE);
        canvas.rect(Rect::new(Vec2::ZERO, self.setup.court), Color::BLACK.faded(self.fade.min(1.0)));
    }

    fn is_running(&self) -> bool { !self.stop && self.fade < 1.0 }
}
