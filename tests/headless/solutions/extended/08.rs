//! Extras: a multiball power-up (play ends with the last ball), a wide-paddle power-up, a game-over message while things keep moving.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Random, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

#[derive(Clone, Copy)]
enum Gift { Split, Wide }

pub struct Game {
    setup: Setup,
    paddle: Rect,
    balls: Vec<(Rect, Vec2)>,
    gifts: Vec<(Rect, Gift)>,
    next_gift: f32,
    gifts_made: u32,
    wide_for: f32,
    dice: Random,
    push: f32,
    open: bool,
    then: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(), paddle: setup.paddle, balls: vec![(setup.ball, setup.ball_velocity)],
            gifts: Vec::new(), next_gift: 1.5, gifts_made: 0, wide_for: 0.0, dice: Random::new(2027),
            push: 0.0, open: true, then: Duration::ZERO,
        }
    }

    fn drift_gifts(&mut self, dt: f32) {
        self.next_gift -= dt;
        if self.next_gift <= 0.0 {
            self.next_gift = 3.0;
            let at = self.setup.court * Vec2::new(0.6, self.dice.between(0.25, 0.75));
            let kind = if self.gifts_made % 2 == 0 { Gift::Split } else { Gift::Wide };
            self.gifts_made += 1;
            self.gifts.push((Rect::from_center(at, Vec2::splat(24.0)), kind));
        }
        for (mut place, kind) in std::mem::take(&mut self.gifts) {
            place.pos.x -= 220.0 * dt;
            if place.overlaps(&self.paddle) {
                match (kind, self.balls.first().copied()) {
                    (Gift::Split, Some((ball, v))) if self.balls.len() < 4 => {
                        self.balls.push((ball, Vec2::new(v.x * 0.85, -v.y)));
                    }
                    (Gift::Wide, _) => self.wide_for = 5.0,
                    _ => {}
                }
            } else if place.right() > 0.0 {
                self.gifts.push((place, kind));
            }
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.then + Duration::from_millis(16));
        let now = clock.now();
        let dt = now.as_secs_f64() - self.then.as_secs_f64();
        self.then = now;
        dt.min(0.033) as f32
    }

    fn process_input(&mut self, keys: &Keys) {
        self.open = self.open && !keys.is_down(Key::Escape);
        let up = keys.is_down(Key::Up) | keys.is_down(Key::W);
        let down = keys.is_down(Key::Down) | keys.is_down(Key::S);
        self.push = (down as i32 - up as i32) as f32;
    }

    fn update(&mut self, dt: f32) {
        let [ceiling, floor, back] = self.setup.walls();
        self.wide_for -= dt;
        let stretch = if self.wide_for > 0.0 { 1.4 } else { 1.0 };
        let height = (self.setup.paddle.size.y * stretch).min(floor.top() - ceiling.bottom());
        self.paddle.pos.y += (self.paddle.size.y - height) / 2.0 + self.push * self.setup.paddle_speed * dt;
        self.paddle.size.y = height;
        self.paddle.pos.y = self.paddle.pos.y.min(floor.top() - height).max(ceiling.bottom());
        for (ball, v) in &mut self.balls {
            let reachable = ball.left() > self.paddle.center().x;
            ball.pos += *v * dt;
            if ball.top() < ceiling.bottom() { ball.pos.y = ceiling.bottom(); v.y = v.y.abs(); }
            if ball.bottom() > floor.top() { ball.pos.y = floor.top() - ball.size.y; v.y = -v.y.abs(); }
            if ball.right() > back.left() { ball.pos.x = back.left() - ball.size.x; v.x = -v.x.abs(); }
            if reachable && ball.overlaps(&self.paddle) { ball.pos.x = self.paddle.right(); v.x = v.x.abs(); }
        }
        self.balls.retain(|(ball, _)| ball.right() > 0.0);
        self.drift_gifts(dt);
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(0, 40, 60));
        for wall in self.setup.walls() { canvas.wall(wall, Color::WHITE); }
        for (place, kind) in &self.gifts {
            let (color, letter) = match kind { Gift::Split => (Color::ORANGE, "2"), Gift::Wide => (Color::GREEN, "W") };
            canvas.rect(*place, color);
            canvas.text(letter, place.pos + Vec2::new(6.0, 2.0), 20.0, Color::BLACK);
        }
        canvas.paddle(self.paddle, Color::WHITE);
        for (ball, _) in &self.balls { canvas.ball(*ball, Color::WHITE); }
        if self.balls.is_empty() {
            canvas.text("Out of balls! Esc quits", self.setup.court * 0.3, 36.0, Color::RED);
        }
    }

    fn is_running(&self) -> bool { self.open }
}
