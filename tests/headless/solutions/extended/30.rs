//! Extras: a menu, a 3-2-1 countdown, and pausing with P (which counts down again).
use crate::lab::*;
use std::time::Duration;

const ITEMS: [&str; 3] = ["Start", "Theme", "Exit"];

#[derive(Clone, Copy)]
enum Mode { Menu(usize), Count(f32), Rally, Paused }

pub struct Game {
    cfg: Setup,
    mode: Mode,
    dark: bool,
    bat: Rect,
    ball: Rect,
    v: Vec2,
    up: bool,
    down: bool,
    alive: bool,
    tick: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Game { cfg: setup.clone(), mode: Mode::Menu(0), dark: true, bat: setup.paddle, ball: setup.ball,
            v: setup.ball_velocity, up: false, down: false, alive: true, tick: Duration::ZERO }
    }

    fn rally(&mut self, dt: f32) {
        let t = self.cfg.wall_thickness;
        let step = self.cfg.paddle_speed * dt;
        if self.up { self.bat.pos.y -= step; }
        if self.down { self.bat.pos.y += step; }
        self.bat.pos.y = self.bat.pos.y.max(t).min(self.cfg.court.y - t - self.bat.size.y);
        let was_in_front = self.ball.left() >= self.bat.right();
        self.ball.pos.x += self.v.x * dt;
        self.ball.pos.y += self.v.y * dt;
        let far = self.cfg.court - t - self.ball.size;
        if self.ball.pos.y < t { self.ball.pos.y = t; self.v.y = self.v.y.abs(); }
        if self.ball.pos.y > far.y { self.ball.pos.y = far.y; self.v.y = -self.v.y.abs(); }
        if self.ball.pos.x > far.x { self.ball.pos.x = far.x; self.v.x = -self.v.x.abs(); }
        if self.ball.overlaps(&self.bat) {
            if was_in_front {
                self.ball.pos.x = self.bat.right();
                self.v.x = self.v.x.abs();
            } else {
                // A ball that meets the bat's end glances off it, if there is room.
                let above = self.ball.center().y < self.bat.center().y;
                let y = if above { self.bat.top() - self.ball.size.y } else { self.bat.bottom() };
                if y >= t && y <= far.y { self.ball.pos.y = y; } else { self.ball.pos.x = self.bat.left() - self.ball.size.x; }
                self.v.y = if above { -self.v.y.abs() } else { self.v.y.abs() };
            }
        }
        if self.ball.right() < 0.0 { self.alive = false; }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        while clock.now() - self.tick < Duration::from_millis(16) {}
        let before = std::mem::replace(&mut self.tick, clock.now());
        f32::min((self.tick - before).as_secs_f32(), 0.033)
    }

    fn process_input(&mut self, k: &Keys) {
        self.up = k.is_down(Key::W) || k.is_down(Key::Up);
        self.down = k.is_down(Key::S) || k.is_down(Key::Down);
        if k.is_down(Key::Escape) { self.alive = false; }
        match self.mode {
            Mode::Menu(i) if k.was_pressed(Key::Down) => self.mode = Mode::Menu((i + 1) % 3),
            Mode::Menu(i) if k.was_pressed(Key::Up) => self.mode = Mode::Menu((i + 2) % 3),
            Mode::Menu(i) if k.was_pressed(Key::Enter) => match i {
                0 => self.mode = Mode::Count(3.0),
                1 => self.dark = !self.dark,
                _ => self.alive = false,
            },
            Mode::Rally if k.was_pressed(Key::P) => self.mode = Mode::Paused,
            Mode::Paused if k.was_pressed(Key::P) => self.mode = Mode::Count(3.0),
            _ => {}
        }
    }

    fn update(&mut self, dt: f32) {
        match self.mode {
            Mode::Count(left) => self.mode = if left > dt { Mode::Count(left - dt) } else { Mode::Rally },
            Mode::Rally => self.rally(dt),
            _ => {}
        }
    }

    fn draw(&self, c: &mut Canvas) {
        let (paper, ink) = if self.dark { (Color::BLACK, Color::GREEN) } else { (Color::WHITE, Color::BLACK) };
        let mid = self.cfg.court / 2.0;
        c.clear(paper);
        if let Mode::Menu(chosen) = self.mode {
            for (i, item) in ITEMS.iter().enumerate() {
                let at = mid + Vec2::new(-60.0, 60.0 * i as f32 - 80.0);
                c.text(item, at, 40.0, ink);
                if i == chosen { c.rect(Rect::xywh(at.x - 35.0, at.y + 12.0, 15.0, 15.0), ink); }
            }
            return;
        }
        self.cfg.walls().into_iter().for_each(|w| c.wall(w, ink));
        c.paddle(self.bat, ink);
        c.ball(self.ball, ink);
        match self.mode {
            Mode::Count(left) => c.text(&format!("{}", left.ceil()), mid - Vec2::new(26.0, 180.0), 100.0, ink),
            Mode::Paused => c.text("PAUSED", mid - 90.0, 56.0, ink),
            _ => {}
        }
    }

    fn is_running(&self) -> bool { self.alive }
}
