//! Extras: a coin that adds a ball (any ball leaving costs one of two lives), seven returns win, the picture shakes on a miss, a ball that bounces on behind the final message, Space pauses.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

const GOAL: u32 = 7;

#[derive(Clone, Copy)]
struct Mover { area: Rect, step: Vec2 }

pub struct Game {
    setup: Setup,
    paddle: Rect,
    movers: Vec<Mover>,
    coin: Option<Rect>,
    returns: u32,
    misses: u32,
    quake: f32,
    jolt: Vec2,
    paused: bool,
    intent: f32,
    closed: bool,
    clocked: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(), paddle: setup.paddle,
            movers: vec![Mover { area: setup.ball, step: setup.ball_velocity }],
            coin: Some(Rect::from_center(setup.court * Vec2::new(0.7, 0.3), Vec2::splat(44.0))),
            returns: 0, misses: 0, quake: 0.0, jolt: Vec2::ZERO, paused: false, intent: 0.0,
            closed: false, clocked: Duration::ZERO,
        }
    }

    fn ending(&self) -> Option<&str> {
        (self.misses >= 2).then_some("GAME OVER").or((self.returns >= GOAL).then_some("YOU WIN"))
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.clocked + clock.frame_budget());
        let now = clock.now();
        let length = now - self.clocked;
        self.clocked = now;
        length.as_secs_f32().min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        self.closed |= keys.is_down(Key::Escape);
        self.paused ^= keys.was_pressed(Key::Space);
        let count = |set: &[Key]| keys.iter().any(|key| set.contains(&key)) as u8 as f32;
        self.intent = count(&[Key::S, Key::Down]) - count(&[Key::W, Key::Up]);
    }

    fn update(&mut self, dt: f32) {
        if self.paused { return; }
        self.quake = (self.quake - dt).max(0.0);
        self.jolt = Vec2::from_angle(rand::random_range(0.0..std::f32::consts::TAU)) * self.quake * 40.0;
        let over = self.ending().is_some();
        let [top, bottom, right] = self.setup.walls();
        if !over {
            let y = self.paddle.pos.y + self.intent * self.setup.paddle_speed * dt;
            self.paddle.pos.y = y.clamp(top.bottom(), bottom.top() - self.paddle.size.y);
        }
        let mut twin = None;
        for Mover { area, step } in &mut self.movers {
            let outside = area.left() >= self.paddle.right();
            area.pos += *step * dt;
            if area.top() < top.bottom() { area.pos.y = top.bottom(); step.y = step.y.abs(); }
            if area.bottom() > bottom.top() { area.pos.y = bottom.top() - area.size.y; step.y = -step.y.abs(); }
            if area.right() > right.left() { area.pos.x = right.left() - area.size.x; step.x = -step.x.abs(); }
            if over {
                if area.left() < 0.0 { step.x = step.x.abs(); }
                continue;
            }
            if outside && area.overlaps(&self.paddle) {
                area.pos.x = self.paddle.right();
                step.x = step.x.abs();
                self.returns += 1;
            }
            if self.coin.take_if(|coin| coin.overlaps(area)).is_some() {
                twin = Some(Mover { area: *area, step: *step * Vec2::new(0.75, -0.75) });
            }
        }
        self.movers.extend(twin);
        if !over && self.movers.iter().any(|m| m.area.right() < 0.0) {
            self.misses += 1;
            self.quake = 0.4;
            self.movers = vec![Mover { area: self.setup.ball, step: self.setup.ball_velocity }];
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(10, 50, 55));
        for wall in self.setup.walls() { canvas.wall(wall.moved(self.jolt), Color::WHITE); }
        if let Some(coin) = self.coin { canvas.circle(coin.center() + self.jolt, 22.0, Color::YELLOW); }
        canvas.paddle(self.paddle.moved(self.jolt), Color::WHITE);
        for mover in &self.movers { canvas.ball(mover.area.moved(self.jolt), Color::WHITE); }
        let tally = format!("{}/{GOAL}  lives {}  Space pauses", self.returns, 2 - self.misses);
        canvas.text(&tally, Vec2::new(70.0, 32.0) + self.jolt, 22.0, Color::CYAN);
        if let Some(words) = self.ending().or(self.paused.then_some("PAUSED")) {
            canvas.text(words, (self.setup.court - Vec2::new(Canvas::text_width(words, 72.0), 72.0)) / 2.0, 72.0, Color::ORANGE);
        }
    }

    fn is_running(&self) -> bool { !self.closed }
}
