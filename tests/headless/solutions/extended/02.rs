//! Extras: Space serves from the paddle, five lives, aimed returns, a round ball.
use crate::lab::*;
use std::time::Duration;

pub struct Game {
    s: Setup,
    bat: Rect,
    centre: Vec2,
    vel: Vec2,
    held: bool,
    up: bool,
    down: bool,
    lives: i32,
    prev: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Game {
        let mut game = Game {
            s: setup.clone(), bat: setup.paddle, centre: Vec2::ZERO, vel: Vec2::ZERO,
            held: true, up: false, down: false, lives: 5, prev: Duration::ZERO,
        };
        game.carry();
        game
    }

    fn carry(&mut self) {
        self.centre = Vec2::new(self.bat.right() + self.s.ball.size.x / 2.0 + 2.0, self.bat.center().y);
    }

    fn hitbox(&self) -> Rect {
        Rect::from_center(self.centre, self.s.ball.size)
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        while clock.now() - self.prev < Duration::from_millis(16) {}
        let now = clock.now();
        let elapsed = now - std::mem::replace(&mut self.prev, now);
        f32::min(elapsed.as_secs_f32(), 0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) {
            self.lives = 0;
        }
        self.up = keys.is_down(Key::W) || keys.is_down(Key::Up);
        self.down = keys.is_down(Key::S) || keys.is_down(Key::Down);
        if self.held && keys.was_pressed(Key::Space) {
            self.held = false;
            self.vel = Vec2::new(self.s.ball_velocity.x.abs(), self.s.ball_velocity.y);
        }
    }

    fn update(&mut self, dt: f32) {
        let wall = self.s.wall_thickness;
        if self.up { self.bat.pos.y -= self.s.paddle_speed * dt; }
        if self.down { self.bat.pos.y += self.s.paddle_speed * dt; }
        self.bat.pos.y = self.bat.pos.y.max(wall).min(self.s.court.y - wall - self.bat.size.y);
        if self.held {
            self.carry();
            return;
        }
        let half = self.s.ball.size / 2.0;
        let was_in_front = self.centre.x > self.bat.right();
        self.centre += self.vel * dt;
        if was_in_front && self.vel.x < 0.0 && self.hitbox().overlaps(&self.bat) {
            let offset = (self.centre.y - self.bat.center().y) / (self.bat.size.y / 2.0 + half.y);
            self.vel = Vec2::from_angle(offset * 0.9) * self.vel.length();
            self.centre.x = self.bat.right() + half.x;
        }
        let low = half + wall;
        let high = self.s.court - half - wall;
        if self.centre.y < low.y {
            self.centre.y = low.y;
            self.vel.y = self.vel.y.abs();
        } else if self.centre.y > high.y {
            self.centre.y = high.y;
            self.vel.y = -self.vel.y.abs();
        }
        if self.centre.x > high.x {
            self.centre.x = high.x;
            self.vel.x = -self.vel.x.abs();
        }
        if self.centre.x < -half.x {
            self.lives -= 1;
            self.held = true;
            self.carry();
        }
    }

    fn draw(&self, c: &mut Canvas) {
        c.clear(Color::rgb(20, 70, 40));
        self.s.walls().into_iter().for_each(|w| c.wall(w, Color::WHITE));
        c.paddle(self.bat, Color::ORANGE);
        c.circle(self.centre, self.s.ball.size.x / 2.0, Color::YELLOW);
        for n in 1..self.lives {
            c.circle(Vec2::new(self.s.court.x - 40.0 - 22.0 * n as f32, 50.0), self.s.ball.size.x / 2.0, Color::YELLOW);
        }
        if self.held {
            c.text("SPACE to serve", self.s.court / 2.0 - Vec2::new(120.0, 15.0), 30.0, Color::WHITE);
        }
    }

    fn is_running(&self) -> bool {
        self.lives > 0
    }
}
