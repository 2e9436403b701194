//! Extras: a sweeping arrow aims the serve and Enter fires it, the ball speeds up on each return, and R retries after game over.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

#[derive(PartialEq)]
enum Mode { Aiming, Flying, Lost }

struct Round {
    mode: Mode,
    paddle: Rect,
    ball: Rect,
    heading: Vec2,
    pace: f32,
    sweep: f32,
    score: u32,
}

impl Round {
    fn new(s: &Setup) -> Self {
        Round { mode: Mode::Aiming, paddle: s.paddle, ball: s.ball, heading: Vec2::X, pace: s.ball_velocity.length(), sweep: 0.0, score: 0 }
    }

    fn fly(&mut self, s: &Setup, dt: f32) {
        let passed = self.ball.left() < self.paddle.left();
        self.ball.pos += self.heading * self.pace * dt;
        let limit = s.court - s.wall_thickness - self.ball.size;
        let y = self.ball.pos.y.clamp(s.wall_thickness, limit.y);
        if y != self.ball.pos.y {
            self.ball.pos.y = y;
            self.heading.y = -self.heading.y;
        }
        if self.ball.pos.x > limit.x {
            self.ball.pos.x = limit.x;
            self.heading.x = -self.heading.x;
        }
        if !passed && self.heading.x < 0.0 && self.paddle.overlaps(&self.ball) {
            self.ball.pos.x = self.paddle.right();
            self.heading.x = -self.heading.x;
            if self.pace < 700.0 {
                self.pace *= 1.06;
            }
            self.score += 1;
        }
        if self.ball.right() < 0.0 {
            self.mode = Mode::Lost;
        }
    }
}

pub struct Game { setup: Setup, round: Round, push: f32, mark: Duration, open: bool }

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Game { setup: setup.clone(), round: Round::new(setup), push: 0.0, mark: Duration::ZERO, open: true }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        let spent = clock.now() - self.mark;
        if let Some(rest) = Duration::from_millis(16).checked_sub(spent) {
            std::thread::sleep(rest);
        }
        let now = clock.now();
        let dt = (now - self.mark).as_secs_f32();
        self.mark = now;
        dt.min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.was_pressed(Key::Escape) { self.open = false; }
        match self.round.mode {
            Mode::Aiming if keys.was_pressed(Key::Enter) => self.round.mode = Mode::Flying,
            Mode::Lost if keys.was_pressed(Key::R) => self.round = Round::new(&self.setup),
            _ => {}
        }
        let held = |a, b| if keys.is_down(a) || keys.is_down(b) { 1.0 } else { 0.0 };
        self.push = held(Key::S, Key::Down) - held(Key::W, Key::Up);
    }

    fn update(&mut self, dt: f32) {
        let (s, r) = (&self.setup, &mut self.round);
        if r.mode == Mode::Lost { return; }
        r.paddle.pos.y = (r.paddle.pos.y + self.push * s.paddle_speed * dt).clamp(0.0, s.court.y - r.paddle.size.y);
        if r.mode == Mode::Aiming {
            r.sweep += 2.0 * dt;
            r.heading = Vec2::from_angle(0.8 * r.sweep.cos());
        } else {
            r.fly(s, dt);
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        let r = &self.round;
        canvas.clear(Color::rgb(240, 235, 220));
        for wall in self.setup.walls() { canvas.wall(wall, Color::BLACK); }
        canvas.paddle(r.paddle, Color::BLUE);
        canvas.ball(r.ball, Color::RED);
        let caption = match r.mode {
            Mode::Aiming => {
                let tip = r.ball.center() + r.heading * 90.0;
                canvas.line(r.ball.center() + r.heading * 20.0, tip, 3.0, Color::GRAY);
                canvas.circle(tip, 6.0, Color::GRAY);
                "Enter fires".to_string()
            }
            Mode::Flying => format!("Score {}", r.score),
            Mode::Lost => format!("Game over with {}. R to retry", r.score),
        };
        canvas.text(&caption, Vec2::new(120.0, 60.0), 32.0, Color::BLACK);
    }

    fn is_running(&self) -> bool { self.open }
}
