//! Extras: a difficulty menu with a quit entry, an automatic serve from the paddle, a ball that squashes, a freeze with a flash on a hit, slow motion at the end.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

const CHOICES: [(&str, u32); 4] = [("Easy: 4 lives", 4), ("Normal: 2 lives", 2), ("Hard: 1 life", 1), ("Quit", 0)];

pub struct Game {
    setup: Setup,
    menu: Option<usize>,
    paddle: Rect,
    ball: Rect,
    velocity: Vec2,
    lives: u32,
    hold: f32,
    stop: f32,
    squash: Vec2,
    outro: f32,
    direction: f32,
    running: bool,
    last: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(), menu: Some(1), paddle: setup.paddle, ball: setup.ball, velocity: Vec2::ZERO,
            lives: 0, hold: 0.0, stop: 0.0, squash: Vec2::ZERO, outro: 0.0, direction: 0.0, running: true, last: Duration::ZERO,
        }
    }

    fn rest_on_paddle(&mut self) {
        self.ball.pos = Vec2::new(self.paddle.right(), self.paddle.center().y - self.ball.size.y / 2.0);
        self.velocity = Vec2::from_angle(if self.lives % 2 == 0 { -0.5 } else { 0.5 }) * self.setup.ball_velocity.length();
    }

    fn collide(&mut self, was: Rect) {
        let near = self.setup.wall_thickness;
        let far = self.setup.court - near - self.ball.size;
        let (p, v) = (&mut self.ball.pos, &mut self.velocity);
        let old = *v;
        if p.y < near { p.y = 2.0 * near - p.y; v.y = v.y.abs(); }
        if p.y > far.y { p.y = 2.0 * far.y - p.y; v.y = -v.y.abs(); }
        if p.x > far.x { p.x = 2.0 * far.x - p.x; v.x = -v.x.abs(); }
        if was.left() >= self.paddle.right() && self.ball.overlaps(&self.paddle) {
            self.ball.pos.x = 2.0 * self.paddle.right() - self.ball.pos.x;
            self.velocity.x = self.velocity.x.abs();
            self.stop = 0.15;
        }
        if old.x != self.velocity.x { self.squash = Vec2::new(-0.35, 0.35); }
        if old.y != self.velocity.y { self.squash = Vec2::new(0.35, -0.35); }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.last + Duration::from_millis(16));
        let now = clock.now();
        let dt = (now - self.last).as_secs_f32();
        self.last = now;
        0.033_f32.min(dt)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.was_pressed(Key::Escape) { self.running = false; }
        self.direction = f32::from(keys.is_down(Key::S) | keys.is_down(Key::Down)) - f32::from(keys.is_down(Key::W) | keys.is_down(Key::Up));
        let Some(row) = &mut self.menu else { return };
        if keys.was_pressed(Key::W) || keys.was_pressed(Key::Up) { *row = (*row + 3) % 4; }
        if keys.was_pressed(Key::S) || keys.was_pressed(Key::Down) { *row = (*row + 1) % 4; }
        if keys.was_pressed(Key::Enter) || keys.was_pressed(Key::Space) {
            self.lives = CHOICES[*row].1;
            self.running &= self.lives > 0;
            (self.menu, self.hold, self.outro, self.paddle) = (None, 1.0, 0.0, self.setup.paddle);
            self.rest_on_paddle();
        }
    }

    fn update(&mut self, mut dt: f32) {
        if self.menu.is_some() { return; }
        if self.lives == 0 {
            self.outro += dt;
            if self.outro > 2.5 { self.menu = Some(1); }
            dt *= 0.2;
        }
        if self.stop > 0.0 {
            self.stop -= dt;
            return;
        }
        self.squash *= (-14.0 * dt).exp();
        let wall = self.setup.wall_thickness;
        self.paddle.pos.y += self.direction * self.setup.paddle_speed * dt;
        self.paddle.pos.y = self.paddle.pos.y.clamp(wall, self.setup.court.y - wall - self.paddle.size.y);
        if self.hold > 0.0 {
            self.hold -= dt;
            return self.rest_on_paddle();
        }
        let was = self.ball;
        self.ball.pos += self.velocity * dt;
        self.collide(was);
        if self.lives > 0 && self.ball.right() < 0.0 {
            self.lives -= 1;
            if self.lives > 0 {
                self.hold = 1.0;
                self.rest_on_paddle();
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(if self.stop > 0.0 { Color::rgb(70, 80, 110) } else { Color::rgb(20, 28, 50) });
        for wall in self.setup.walls() { canvas.wall(wall, Color::WHITE); }
        if let Some(row) = self.menu {
            for (i, (label, _)) in CHOICES.iter().enumerate() {
                let button = Rect::from_center(self.setup.court * Vec2::new(0.5, 0.3 + 0.13 * i as f32), Vec2::new(320.0, 50.0));
                canvas.rect(button, if i == row { Color::ORANGE } else { Color::GRAY });
                canvas.text(label, button.pos + 12.0, 26.0, Color::BLACK);
            }
            return;
        }
        canvas.paddle(self.paddle, Color::ORANGE);
        canvas.ball(Rect::from_center(self.ball.center(), self.ball.size * (self.squash + 1.0)), Color::WHITE);
        let label = if self.lives == 0 { "Game over".into() } else { format!("Lives: {}", self.lives) };
        canvas.text(&label, Vec2::new(self.setup.court.x * 0.42, 40.0), 28.0 + 12.0 * self.outro, Color::WHITE);
    }

    fn is_running(&self) -> bool { self.running }
}
