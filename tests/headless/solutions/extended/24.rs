//! Extras: drifting power-ups (a long paddle or a shield life), spinning sprites, and two lives.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Random, Rect, Setup, Vec2};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
enum Gift { Long, Life }

pub struct Game {
    setup: Setup,
    paddle_y: f32,
    centre: Vec2,
    velocity: Vec2,
    movement: f32,
    gifts: Vec<(Gift, Rect)>,
    next_gift: f32,
    long_for: f32,
    life_given: bool,
    lives: i32,
    spin: f32,
    dice: Random,
    ticks: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(), paddle_y: setup.paddle.center().y, centre: setup.ball.center(),
            velocity: setup.ball_velocity, movement: 0.0, gifts: Vec::new(), next_gift: 4.0, long_for: 0.0,
            life_given: false, lives: 2, spin: 0.0, dice: Random::new(2027), ticks: Duration::ZERO,
        }
    }

    fn paddle(&self) -> Rect {
        let stretch = Vec2::new(1.0, if self.long_for > 0.0 { 1.5 } else { 1.0 });
        Rect::from_center(self.setup.paddle.center().with_y(self.paddle_y), self.setup.paddle.size * stretch)
    }

    fn ball(&self) -> Rect {
        Rect::from_center(self.centre, self.setup.ball.size)
    }

    fn update_gifts(&mut self, dt: f32) {
        self.long_for -= dt;
        self.next_gift -= dt;
        if self.next_gift < 0.0 {
            self.next_gift = 6.0;
            let kind = if !self.life_given && self.dice.between(0.0, 1.0) < 0.3 { Gift::Life } else { Gift::Long };
            self.life_given |= kind == Gift::Life;
            let y = self.dice.between(0.2, 0.8) * self.setup.court.y;
            self.gifts.push((kind, Rect::xywh(self.setup.court.x * 0.6, y, 20.0, 20.0)));
        }
        let paddle = self.paddle();
        for (kind, mut rect) in std::mem::take(&mut self.gifts) {
            rect.pos.x -= 170.0 * dt;
            match kind {
                Gift::Long if rect.overlaps(&paddle) => self.long_for = 8.0,
                Gift::Life if rect.overlaps(&paddle) => self.lives += 1,
                _ if rect.right() > 0.0 => self.gifts.push((kind, rect)),
                _ => {}
            }
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.ticks + Duration::from_millis(16));
        let now = clock.now();
        let micros = (now - self.ticks).as_micros().min(33_000);
        self.ticks = now;
        micros as f32 / 1e6
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) { self.lives = -10; }
        self.movement = 0.0;
        if keys.is_down(Key::W) | keys.is_down(Key::Up) { self.movement -= self.setup.paddle_speed; }
        if keys.is_down(Key::S) | keys.is_down(Key::Down) { self.movement += self.setup.paddle_speed; }
    }

    fn update(&mut self, dt: f32) {
        self.update_gifts(dt);
        let (court, wall) = (self.setup.court, self.setup.wall_thickness);
        let edge = wall + self.paddle().size.y / 2.0;
        self.paddle_y = (self.paddle_y + self.movement * dt).max(edge).min(court.y - edge);

        let (paddle, half, from) = (self.paddle(), self.setup.ball.size / 2.0, self.centre);
        self.centre += self.velocity * dt;
        self.spin += 6.0 * dt;
        if self.centre.y < wall + half.y { self.centre.y = wall + half.y; self.velocity.y = self.velocity.y.abs(); }
        if self.centre.y > court.y - wall - half.y { self.centre.y = court.y - wall - half.y; self.velocity.y = -self.velocity.y.abs(); }
        if self.centre.x > court.x - wall - half.x { self.centre.x = court.x - wall - half.x; self.velocity.x = -self.velocity.x.abs(); }
        if from.x > paddle.center().x && self.ball().overlaps(&paddle) {
            self.centre.x = paddle.right() + half.x;
            self.velocity.x = self.velocity.x.abs();
        }
        if self.centre.x < -half.x {
            self.lives -= 1;
            self.centre = self.setup.ball.center();
            self.velocity = self.setup.ball_velocity;
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(18, 18, 28));
        for wall in self.setup.walls() { canvas.wall(wall, Color::rgb(90, 90, 140)); }
        for (kind, rect) in &self.gifts {
            canvas.image("ball.png", *rect, 0.0, if *kind == Gift::Life { Color::RED } else { Color::GREEN });
        }
        for i in 0..self.lives {
            canvas.image("ball.png", Rect::new(Vec2::new(70.0 + 25.0 * i as f32, 45.0), self.setup.ball.size), 0.0, Color::YELLOW);
        }
        canvas.image("paddle.png", self.paddle(), 0.0, Color::CYAN);
        canvas.image("ball.png", self.ball(), self.spin, Color::YELLOW);
    }

    fn is_running(&self) -> bool { self.lives > 0 }
}
