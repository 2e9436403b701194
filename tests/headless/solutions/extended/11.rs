//! Extras: survive sixty seconds to win, a shrinking time bar, a 60 Hz fixed step without interpolation, a banner before the window closes.
use crate::lab::{self, Canvas, Clock, Color, Key, Keys, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

const HZ: u32 = 60;
const TICK: f32 = 1.0 / HZ as f32;
const ROUND: u32 = 60 * HZ;
const BANNER: u32 = 3 * HZ;

pub struct Game {
    setup: Setup,
    paddle_y: f32,
    x: f32,
    y: f32,
    vx: f32,
    vy: f32,
    stick: f32,
    lag: f32,
    ticks: u32,
    result: Option<(&'static str, u32)>,
    stop: bool,
    before: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(), paddle_y: setup.paddle.pos.y, x: setup.ball.pos.x, y: setup.ball.pos.y,
            vx: setup.ball_velocity.x, vy: setup.ball_velocity.y, stick: 0.0, lag: 0.0, ticks: 0,
            result: None, stop: false, before: Duration::ZERO,
        }
    }

    fn paddle(&self) -> Rect { Rect::new(self.setup.paddle.pos.with_y(self.paddle_y), self.setup.paddle.size) }

    fn ball(&self) -> Rect { Rect::new(Vec2::new(self.x, self.y), self.setup.ball.size) }

    fn tick(&mut self) {
        if let Some((_, shown)) = &mut self.result {
            *shown += 1;
            self.stop |= *shown >= BANNER;
            return;
        }
        self.ticks += 1;
        let wall = self.setup.wall_thickness;
        let room = self.setup.court - wall;
        self.paddle_y = (self.paddle_y + self.stick * self.setup.paddle_speed * TICK).clamp(wall, room.y - self.setup.paddle.size.y);
        let old_x = self.x;
        self.x += self.vx * TICK;
        self.y += self.vy * TICK;
        let far = room - self.setup.ball.size;
        if self.y < wall { self.y = wall; self.vy = self.vy.abs(); }
        if self.y > far.y { self.y = far.y; self.vy = -self.vy.abs(); }
        if self.x > far.x { self.x = far.x; self.vx = -self.vx.abs(); }
        let paddle = self.paddle();
        if old_x > paddle.center().x && self.ball().overlaps(&paddle) {
            self.x = paddle.right();
            self.vx = self.vx.abs();
        }
        if self.ball().right() < 0.0 {
            self.result = Some(("YOU LOSE", 0));
        } else if self.ticks == ROUND {
            self.result = Some(("YOU SURVIVED", 0));
        }
    }
}

impl lab::Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        loop {
            let now = clock.now();
            let gone = now - self.before;
            if gone.as_millis() >= 16 {
                self.before = now;
                return gone.as_secs_f32().min(0.033);
            }
        }
    }

    fn process_input(&mut self, keys: &Keys) {
        self.stop |= keys.is_down(Key::Escape);
        self.stick = 0.0;
        if keys.is_down(Key::Up) || keys.is_down(Key::W) { self.stick -= 1.0 }
        if keys.is_down(Key::Down) || keys.is_down(Key::S) { self.stick += 1.0 }
    }

    fn update(&mut self, dt: f32) {
        self.lag += dt;
        while self.lag >= TICK {
            self.tick();
            self.lag -= TICK;
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        let court = self.setup.court;
        canvas.clear(Color::rgb(0, 30, 0));
        let share = 1.0 - self.ticks as f32 / ROUND as f32;
        canvas.rect(Rect::xywh(court.x * 0.2, self.setup.wall_thickness + 12.0, court.x * 0.6 * share, 10.0), Color::ORANGE);
        canvas.text(&format!("{:.1}", share * 60.0), Vec2::new(court.x * 0.47, 60.0), 24.0, Color::ORANGE);
        for wall in self.setup.walls() { canvas.wall(wall, Color::GREEN); }
        canvas.paddle(self.paddle(), Color::GREEN);
        canvas.ball(self.ball(), Color::GREEN);
        if let Some((text, shown)) = self.result {
            let drop = (shown as f32 / 40.0).min(1.0);
            canvas.text(text, Vec2::new((court.x - Canvas::text_width(text, 70.0)) / 2.0, court.y * 0.45 * drop), 70.0, Color::WHITE);
        }
    }

    fn is_running(&self) -> bool { !self.stop }
}
