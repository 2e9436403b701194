//! Extras: a computer opponent before the right wall, a match that ends at the seventh miss, random serves and a dashed net.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

pub struct Game {
    cfg: Setup,
    me: Rect,
    cpu: Rect,
    ball: Rect,
    vx: f32,
    vy: f32,
    up: bool,
    down: bool,
    wait: f32,
    my_points: u8,
    cpu_points: u8,
    t0: Duration,
    running: bool,
}

impl Game {
    pub fn new(cfg: &Setup) -> Self {
        let mut cpu = cfg.paddle;
        cpu.pos.x = cfg.court.x - cfg.wall_thickness - 40.0 - cpu.size.x;
        let mut g = Self {
            cfg: cfg.clone(), me: cfg.paddle, cpu, ball: cfg.ball, vx: 0.0, vy: 0.0, up: false, down: false,
            wait: 0.0, my_points: 0, cpu_points: 0, t0: Duration::ZERO, running: true,
        };
        g.serve();
        g
    }

    fn serve(&mut self) {
        let angle: f32 = rand::random_range(0.3..0.7) * if rand::random() { 1.0 } else { -1.0 };
        let speed = self.cfg.ball_velocity.length();
        self.ball = self.cfg.ball;
        self.vx = -speed * angle.cos();
        self.vy = speed * angle.sin();
        self.wait = 1.0;
    }
}

fn slide(bat: &mut Rect, by: f32, cfg: &Setup) {
    bat.pos.y = (bat.pos.y + by).clamp(cfg.wall_thickness, cfg.court.y - cfg.wall_thickness - bat.size.y);
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        let mut t1 = clock.now();
        while t1 < self.t0 + Duration::from_millis(16) {
            t1 = clock.now();
        }
        let dt = (t1 - self.t0).as_secs_f32();
        self.t0 = t1;
        f32::min(dt, 0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        self.up = keys.is_down(Key::W) || keys.is_down(Key::Up);
        self.down = keys.is_down(Key::S) || keys.is_down(Key::Down);
        if keys.is_down(Key::Escape) { self.running = false; }
    }

    fn update(&mut self, dt: f32) {
        let reach = self.cfg.paddle_speed * dt;
        if self.up { slide(&mut self.me, -reach, &self.cfg); }
        if self.down { slide(&mut self.me, reach, &self.cfg); }
        if self.wait > 0.0 {
            self.wait -= dt;
            return;
        }
        let gap = self.ball.center().y - self.cpu.center().y;
        slide(&mut self.cpu, gap.clamp(-reach * 0.3, reach * 0.3), &self.cfg);

        let old = self.ball;
        self.ball.pos.x += self.vx * dt;
        self.ball.pos.y += self.vy * dt;
        let w = self.cfg.wall_thickness;
        if self.ball.top() < w { self.ball.pos.y = w; self.vy = self.vy.abs(); }
        if self.ball.bottom() > self.cfg.court.y - w {
            self.ball.pos.y = self.cfg.court.y - w - self.ball.size.y;
            self.vy = -self.vy.abs();
        }
        if self.ball.right() > self.cfg.court.x - w {
            self.ball.pos.x = self.cfg.court.x - w - self.ball.size.x;
            self.vx = -self.vx.abs();
            self.my_points = self.my_points.saturating_add(1);
        }
        if self.vx > 0.0 && old.left() < self.cpu.left() && self.ball.overlaps(&self.cpu) {
            self.ball.pos.x = self.cpu.left() - self.ball.size.x;
            self.vx = -self.vx;
        }
        if self.vx < 0.0 && old.right() > self.me.right() && self.ball.overlaps(&self.me) {
            self.ball.pos.x = self.me.right();
            self.vx = -self.vx;
        }
        if self.ball.right() < 0.0 {
            self.cpu_points += 1;
            if self.cpu_points == 7 { self.running = false; } else { self.serve(); }
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::BLACK);
        let mid = self.cfg.court.x / 2.0;
        for y in (25..self.cfg.court.y as i32 - 25).step_by(30) {
            canvas.rect(Rect::xywh(mid - 7.5, y as f32, 15.0, 15.0), Color::GRAY);
        }
        canvas.text(&format!("{}   {}", self.my_points, self.cpu_points), Vec2::new(mid - 85.0, 40.0), 64.0, Color::WHITE);
        for wall in self.cfg.walls() { canvas.wall(wall, Color::WHITE); }
        canvas.paddle(self.cpu, Color::WHITE);
        canvas.paddle(self.me, Color::WHITE);
        canvas.ball(self.ball, Color::WHITE);
    }

    fn is_running(&self) -> bool { self.running }
}
