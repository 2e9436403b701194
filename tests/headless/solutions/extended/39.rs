//! Extras: power-ups that drift to the paddle (a longer paddle, double points), two lives, and a blinking respawn.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Random, Rect, Setup, Vec2};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
enum Power { Long, Double }

pub struct Game {
    base: Setup,
    rng: Random,
    pad: Rect,
    puck: Rect,
    vel: Vec2,
    push: f32,
    drop: Option<(Rect, Power)>,
    active: Option<(Power, f32)>,
    next_drop: f32,
    blink: f32,
    points: u32,
    lives: u8,
    seen: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self { base: setup.clone(), rng: Random::new(380), pad: setup.paddle, puck: setup.ball, vel: setup.ball_velocity,
            push: 0.0, drop: None, active: None, next_drop: 3.0, blink: 0.0, points: 0, lives: 2, seen: Duration::ZERO }
    }

    fn has(&self, power: Power) -> bool { self.active.is_some_and(|(p, _)| p == power) }

    fn powers(&mut self, dt: f32) {
        self.next_drop -= dt;
        if self.next_drop < 0.0 {
            self.next_drop = 7.0;
            let at = self.base.court * Vec2::new(0.6, self.rng.between(0.15, 0.85));
            let kind = if self.rng.between(0.0, 1.0) < 0.6 { Power::Long } else { Power::Double };
            self.drop = Some((Rect::from_center(at, Vec2::splat(18.0)), kind));
        }
        self.active = self.active.map(|(p, left)| (p, left - dt)).filter(|(_, left)| *left > 0.0);
        if let Some((gift, kind)) = &mut self.drop {
            gift.pos.x -= 160.0 * dt;
            if gift.overlaps(&self.pad) {
                self.active = Some((*kind, 6.0));
                self.drop = None;
            }
        }
        let height = self.base.paddle.size.y * if self.has(Power::Long) { 1.5 } else { 1.0 };
        self.pad.pos.y -= (height - self.pad.size.y) / 2.0;
        self.pad.size.y = height;
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.seen + Duration::from_millis(16));
        let now = clock.now();
        let passed = now - self.seen;
        self.seen = now;
        passed.min(Duration::from_millis(33)).as_secs_f32()
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) { self.lives = 0; }
        let held = |pair: [Key; 2]| f32::from(pair.into_iter().any(|k| keys.is_down(k)));
        self.push = held([Key::S, Key::Down]) - held([Key::W, Key::Up]);
    }

    fn update(&mut self, dt: f32) {
        self.powers(dt);
        let [roof, ground, side] = self.base.walls();
        self.pad.pos.y += self.push * self.base.paddle_speed * dt;
        self.pad.pos.y = self.pad.pos.y.min(ground.top() - self.pad.size.y).max(roof.bottom());
        if self.blink > 0.0 { self.blink -= dt; return; }
        self.puck.pos += self.vel * dt;
        if self.puck.top() < roof.bottom() { self.puck.pos.y = roof.bottom(); self.vel.y = self.vel.y.abs(); }
        if self.puck.bottom() > ground.top() { self.puck.pos.y = ground.top() - self.puck.size.y; self.vel.y = -self.vel.y.abs(); }
        if self.puck.right() > side.left() { self.puck.pos.x = side.left() - self.puck.size.x; self.vel.x = -self.vel.x.abs(); }
        if self.puck.overlaps(&self.pad) && self.puck.center().x > self.pad.left() {
            self.puck.pos.x = self.pad.right(); self.vel.x = self.vel.x.abs();
            self.points += if self.has(Power::Double) { 2 } else { 1 };
        }
        if self.puck.right() < 0.0 {
            self.lives = self.lives.saturating_sub(1);
            (self.puck, self.vel, self.blink) = (self.base.ball, self.base.ball_velocity, 1.5);
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(40, 10, 50));
        for wall in self.base.walls() { canvas.wall(wall, Color::WHITE); }
        if let Some((gift, kind)) = self.drop {
            canvas.rect(gift, if kind == Power::Long { Color::GREEN } else { Color::YELLOW });
        }
        canvas.paddle(self.pad, Color::WHITE);
        if self.blink <= 0.0 || self.blink % 0.3 < 0.15 { canvas.ball(self.puck, Color::WHITE); }
        canvas.text(&format!("pts {}  lives {}", self.points, self.lives), Vec2::splat(40.0), 24.0, Color::CYAN);
    }

    fn is_running(&self) -> bool { self.lives > 0 }
}
