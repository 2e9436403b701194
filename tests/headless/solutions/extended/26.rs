//! Extras: a scrolling star field, a serve that starts slowly and speeds up, three lives, and a paddle that explodes at the end.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Random, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

pub struct Game {
    setup: Setup,
    ship: Rect,
    orb: Rect,
    orb_velocity: Vec2,
    throttle: f32,
    thrust: f32,
    stars: Vec<(Vec2, f32)>,
    debris: Vec<(Vec2, Vec2)>,
    hull: u8,
    outro: f32,
    random: Random,
    then: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let mut random = Random::new(7);
        let stars = (0..70)
            .map(|_| (Vec2::new(random.between(0.0, 1.0), random.between(0.0, 1.0)) * setup.court, random.between(1.0, 4.0)))
            .collect();
        Self {
            setup: setup.clone(), ship: setup.paddle, orb: setup.ball, orb_velocity: setup.ball_velocity, throttle: 0.0,
            thrust: 0.0, stars, debris: vec![], hull: 3, outro: 2.5, random, then: Duration::ZERO,
        }
    }

    fn move_ship(&mut self, dt: f32) {
        let lowest = self.setup.court.y - self.setup.wall_thickness - self.ship.size.y;
        self.ship.pos.y += self.thrust * self.setup.paddle_speed * dt;
        self.ship.pos.y = self.ship.pos.y.clamp(self.setup.wall_thickness, lowest);
    }

    fn move_orb(&mut self, dt: f32) {
        self.throttle = (self.throttle + dt / 0.8).min(1.0);
        let ahead = self.orb.left() >= self.ship.left();
        self.orb.pos += self.orb_velocity * self.throttle * dt;
        let walls = self.setup.walls();
        if self.orb.top() < walls[0].bottom() {
            self.orb.pos.y = walls[0].bottom();
            self.orb_velocity.y *= -1.0;
        }
        if self.orb.bottom() > walls[1].top() {
            self.orb.pos.y = walls[1].top() - self.orb.size.y;
            self.orb_velocity.y *= -1.0;
        }
        if self.orb.right() > walls[2].left() {
            self.orb.pos.x = walls[2].left() - self.orb.size.x;
            self.orb_velocity.x *= -1.0;
        }
        if ahead && self.orb.overlaps(&self.ship) {
            self.orb.pos.x = self.ship.right();
            self.orb_velocity.x = self.orb_velocity.x.abs();
        }
        if self.orb.right() < 0.0 {
            self.hull -= 1;
            (self.orb, self.orb_velocity, self.throttle) = (self.setup.ball, self.setup.ball_velocity, 0.0);
            for _ in 0..if self.hull == 0 { 40 } else { 0 } {
                let v = Vec2::from_angle(self.random.between(-1.5, 1.5)) * self.random.between(50.0, 400.0);
                self.debris.push((self.ship.center(), v));
            }
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.then + Duration::from_micros(16_667));
        let now = clock.now();
        let dt = now.as_secs_f64() - self.then.as_secs_f64();
        self.then = now;
        dt.min(0.033) as f32
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) { self.outro = 0.0; }
        self.thrust = f32::from(keys.is_down(Key::S) || keys.is_down(Key::Down)) - f32::from(keys.is_down(Key::W) || keys.is_down(Key::Up));
    }

    fn update(&mut self, dt: f32) {
        for (star, size) in &mut self.stars {
            star.x = (star.x - *size * 30.0 * dt).rem_euclid(self.setup.court.x);
        }
        if self.hull > 0 {
            self.move_ship(dt);
            self.move_orb(dt);
        } else {
            self.outro -= dt;
            self.debris.iter_mut().for_each(|(at, v)| *at += *v * dt);
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(4, 4, 18));
        for (star, size) in &self.stars { canvas.circle(*star, *size * 0.6, Color::WHITE.faded(0.6)); }
        for wall in self.setup.walls() { canvas.wall(wall, Color::rgb(60, 60, 160)); }
        for (at, _) in &self.debris { canvas.rect(Rect::from_center(*at, Vec2::splat(12.0)), Color::GREEN); }
        if self.hull > 0 {
            canvas.paddle(self.ship, Color::GREEN);
            canvas.circle(self.orb.center(), self.orb.size.x, Color::CYAN.faded(0.2));
            canvas.circle(self.orb.center(), self.orb.size.x / 2.0, Color::CYAN);
            canvas.text(&"<3 ".repeat(self.hull as usize), Vec2::new(60.0, 35.0), 24.0, Color::RED);
        }
    }

    fn is_running(&self) -> bool { self.outro > 0.0 }
}
