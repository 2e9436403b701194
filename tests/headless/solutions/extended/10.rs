//! Extras: a column of breakable bricks, clearing them wins, three lives, Enter before each serve.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

/// The shortest move that takes `a` out of `b`, if they overlap.
fn separation(a: &Rect, b: &Rect) -> Option<Vec2> {
    if !a.overlaps(b) { return None; }
    [
        Vec2::new(b.right() - a.left(), 0.0),
        Vec2::new(b.left() - a.right(), 0.0),
        Vec2::new(0.0, b.bottom() - a.top()),
        Vec2::new(0.0, b.top() - a.bottom()),
    ].into_iter().min_by(|p, q| p.length().total_cmp(&q.length()))
}

pub struct Game {
    setup: Setup,
    paddle: Rect,
    ball: Rect,
    velocity: Vec2,
    bricks: Vec<Rect>,
    lives: u8,
    waiting: bool,
    direction: f32,
    running: bool,
    mark: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let pitch = (setup.court.y - 2.0 * setup.wall_thickness) / 8.0;
        let bricks = (0..8)
            .map(|row| Rect::xywh(setup.court.x * 0.78, setup.wall_thickness + pitch * row as f32 + 4.0, 24.0, pitch - 8.0))
            .filter(|brick| !brick.overlaps(&setup.ball))
            .collect();
        Self {
            setup: setup.clone(), paddle: setup.paddle, ball: setup.ball, velocity: setup.ball_velocity,
            bricks, lives: 3, waiting: true, direction: 0.0, running: true, mark: Duration::ZERO,
        }
    }

    fn finished(&self) -> bool { self.lives == 0 || self.bricks.is_empty() }

    fn deflect(&mut self, push: Vec2) {
        self.ball.pos += push;
        if push.x != 0.0 { self.velocity.x = self.velocity.x.copysign(push.x); }
        if push.y != 0.0 { self.velocity.y = self.velocity.y.copysign(push.y); }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        let spent = clock.now() - self.mark;
        if spent < Duration::from_millis(16) { clock.sleep_until(self.mark + Duration::from_millis(16)); }
        let now = clock.now();
        let dt = (now - self.mark).as_micros() as f32 / 1e6;
        self.mark = now;
        dt.min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.was_pressed(Key::Escape) { self.running = false; }
        if keys.was_pressed(Key::Enter) {
            if self.finished() {
                *self = Self { mark: self.mark, running: self.running, ..Self::new(&self.setup) };
            } else {
                self.waiting = false;
            }
        }
        self.direction = f32::from(keys.is_down(Key::S) || keys.is_down(Key::Down));
        self.direction -= f32::from(keys.is_down(Key::W) || keys.is_down(Key::Up));
    }

    fn update(&mut self, dt: f32) {
        if self.finished() { return; }
        let (wall, court) = (self.setup.wall_thickness, self.setup.court);
        self.paddle.pos.y += self.direction * self.setup.paddle_speed * dt;
        self.paddle.pos.y = self.paddle.pos.y.clamp(wall, court.y - wall - self.paddle.size.y);
        if self.waiting { return; }
        let ahead = self.ball.left() >= self.paddle.right() - 1.0;
        self.ball.pos += self.velocity * dt;
        if let Some((i, push)) = self.bricks.iter().enumerate().find_map(|(i, b)| Some((i, separation(&self.ball, b)?))) {
            self.bricks.remove(i);
            self.deflect(push);
        }
        let inside = self.ball.pos.clamp(Vec2::new(-1e6, wall), court - wall - self.ball.size);
        self.deflect(inside - self.ball.pos);
        if ahead && self.ball.overlaps(&self.paddle) {
            self.deflect(Vec2::X * (self.paddle.right() - self.ball.left()));
        }
        if self.ball.right() < 0.0 {
            self.lives -= 1;
            self.waiting = true;
            self.ball = self.setup.ball;
            self.velocity = self.setup.ball_velocity;
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(16, 16, 32));
        for wall in self.setup.walls() { canvas.wall(wall, Color::GRAY); }
        for brick in &self.bricks {
            canvas.rect(*brick, Color::rgb(230, (brick.top() / self.setup.court.y * 255.0) as u8, 80));
        }
        canvas.paddle(self.paddle, Color::WHITE);
        canvas.ball(self.ball, Color::WHITE);
        let status = match (self.lives, self.bricks.len()) {
            (0, _) => "Game over. Enter plays again".to_string(),
            (_, 0) => "Cleared! Enter plays again".to_string(),
            (n, _) if self.waiting => format!("{n} lives. Enter serves"),
            (n, _) => format!("{n} lives"),
        };
        canvas.text(&status, Vec2::new(70.0, 35.0), 26.0, Color::YELLOW);
    }

    fn is_running(&self) -> bool { self.running }
}
