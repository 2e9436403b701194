//! Extras: two balls from the start, a blinking READY pause, a paddle that eases, and a ball that squashes on impact.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

#[derive(Clone, Copy)]
struct Mover { rect: Rect, vel: Vec2, squash: f32 }

#[derive(Default)]
struct Timer { last: Duration }

impl Timer {
    fn lap(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.last + Duration::from_millis(16));
        let now = clock.now();
        let lap = now.saturating_sub(self.last);
        self.last = now;
        lap.as_secs_f32()
    }
}

fn bounce(b: &mut Mover, paddle: Rect, setup: &Setup, dt: f32) {
    let behind = b.rect.center().x < paddle.center().x;
    let incoming = b.vel;
    b.rect.pos += b.vel * dt;
    let low = setup.wall_thickness;
    let high = setup.court - low;
    if b.rect.top() < low {
        b.rect.pos.y = low;
        b.vel.y = -b.vel.y;
    }
    if b.rect.bottom() > high.y {
        b.rect.pos.y = high.y - b.rect.size.y;
        b.vel.y = -b.vel.y;
    }
    if b.rect.right() > high.x {
        b.rect.pos.x = high.x - b.rect.size.x;
        b.vel.x = -b.vel.x;
    }
    if !behind && b.rect.overlaps(&paddle) {
        b.rect.pos.x = paddle.right();
        b.vel.x = b.vel.x.abs();
    }
    b.squash = if b.vel != incoming { 1.0 } else { (b.squash - 8.0 * dt).max(0.0) };
}

pub struct Game {
    setup: Setup,
    timer: Timer,
    paddle: Rect,
    target: f32,
    glide: f32,
    balls: Vec<Mover>,
    ready: f32,
    exit: bool,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let a = Mover { rect: setup.ball, vel: setup.ball_velocity, squash: 0.0 };
        let b = Mover { vel: setup.ball_velocity * Vec2::new(0.7, -0.7), ..a };
        Self {
            setup: setup.clone(), timer: Timer::default(), paddle: setup.paddle, target: 0.0, glide: 0.0,
            balls: vec![a, b], ready: 1.5, exit: false,
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        self.timer.lap(clock).min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        let mut sign = 0.0;
        if keys.is_down(Key::W) || keys.is_down(Key::Up) { sign -= 1.0; }
        if keys.is_down(Key::S) || keys.is_down(Key::Down) { sign += 1.0; }
        self.target = sign * self.setup.paddle_speed;
        if keys.is_down(Key::Escape) { self.exit = true; }
    }

    fn update(&mut self, dt: f32) {
        self.glide += (self.target - self.glide) * (1.0 - (-25.0 * dt).exp());
        let span = self.setup.court.y - self.setup.wall_thickness - self.paddle.size.y;
        self.paddle.pos.y = (self.paddle.pos.y + self.glide * dt).clamp(self.setup.wall_thickness, span);
        if self.ready > 0.0 {
            self.ready -= dt;
            return;
        }
        for ball in &mut self.balls {
            bounce(ball, self.paddle, &self.setup, dt);
        }
        self.balls.retain(|b| b.rect.right() >= 0.0);
        self.exit |= self.balls.is_empty();
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(0, 50, 60));
        for wall in self.setup.walls() { canvas.wall(wall, Color::WHITE); }
        canvas.paddle(self.paddle, Color::ORANGE);
        for b in &self.balls {
            let size = b.rect.size * (1.0 - 0.25 * b.squash);
            canvas.ball(Rect::from_center(b.rect.center(), size), Color::WHITE);
        }
        if self.ready > 0.0 && (self.ready * 4.0) as i32 % 2 == 1 {
            canvas.text("READY", self.setup.court * Vec2::new(0.42, 0.25), 60.0, Color::YELLOW);
        }
    }

    fn is_running(&self) -> bool { !self.exit }
}
