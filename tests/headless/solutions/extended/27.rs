//! Extras: a difficulty menu on 1 to 3 that sets the lives, two round bumpers, a question before quitting, and a line trail.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

const BUMPER: f32 = 32.0;

pub struct Game {
    setup: Setup,
    lives: Option<u32>,
    asking: bool,
    finished: bool,
    paddle: Rect,
    paddle_dir: f32,
    ball: Rect,
    ball_vel: Vec2,
    path: Vec<Vec2>,
    prev_time: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(), lives: None, asking: false, finished: false, paddle: setup.paddle, paddle_dir: 0.0,
            ball: setup.ball, ball_vel: setup.ball_velocity, path: Vec::new(), prev_time: Duration::ZERO,
        }
    }

    fn bumpers(&self) -> [Vec2; 2] {
        [self.setup.court * Vec2::new(0.62, 0.27), self.setup.court * Vec2::new(0.62, 0.73)]
    }

    fn collide(&mut self, old_x: f32) {
        for bumper in self.bumpers() {
            let away = self.ball.center() - bumper;
            let depth = BUMPER + self.ball.size.x / 2.0 - away.length();
            if depth > 0.0 && self.ball_vel.dot(away) < 0.0 {
                let normal = away.normalize_or(Vec2::X);
                self.ball.pos += normal * depth;
                self.ball_vel = self.ball_vel.reflect(normal);
                // A ball that went straight up and down would never come back.
                self.ball_vel.x = self.ball_vel.x.abs().max(120.0).copysign(self.ball_vel.x);
            }
        }
        let [top, bottom, right] = self.setup.walls();
        if self.ball.top() < top.bottom() {
            self.ball_vel.y = self.ball_vel.y.abs();
            self.ball.pos.y = top.bottom();
        }
        if self.ball.bottom() > bottom.top() {
            self.ball_vel.y = -self.ball_vel.y.abs();
            self.ball.pos.y = bottom.top() - self.ball.size.y;
        }
        if self.ball.right() > right.left() {
            self.ball_vel.x = -self.ball_vel.x.abs();
            self.ball.pos.x = right.left() - self.ball.size.x;
        }
        let level = self.ball.bottom() > self.paddle.top() && self.ball.top() < self.paddle.bottom();
        if level && self.ball.left() < self.paddle.right() && old_x >= self.paddle.left() {
            self.ball_vel.x = self.ball_vel.x.abs();
            self.ball.pos.x = self.paddle.right();
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        while (clock.now() - self.prev_time).as_millis() < 16 {}
        let time = clock.now();
        let delta = (time - self.prev_time).as_secs_f32();
        self.prev_time = time;
        delta.min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.was_pressed(Key::Escape) {
            self.finished |= self.asking || self.lives.is_none();
            self.asking = true;
        }
        if keys.was_pressed(Key::N) { self.asking = false; }
        for (key, lives) in [(Key::Num1, 6), (Key::Num2, 3), (Key::Num3, 1)] {
            if self.lives.is_none() && keys.was_pressed(key) { self.lives = Some(lives); }
        }
        self.paddle_dir = 0.0;
        if keys.is_down(Key::W) || keys.is_down(Key::Up) { self.paddle_dir -= 1.0; }
        if keys.is_down(Key::S) || keys.is_down(Key::Down) { self.paddle_dir += 1.0; }
    }

    fn update(&mut self, dt: f32) {
        let (Some(lives), false) = (self.lives, self.asking) else { return };
        let t = self.setup.wall_thickness;
        let y = self.paddle.pos.y + self.paddle_dir * self.setup.paddle_speed * dt;
        self.paddle.pos.y = y.clamp(t, self.setup.court.y - t - self.paddle.size.y);
        let old_x = self.ball.left();
        self.ball.pos += self.ball_vel * dt;
        self.collide(old_x);
        self.path.insert(0, self.ball.center());
        self.path.truncate(20);
        if self.ball.right() < 0.0 {
            self.lives = Some(lives - 1);
            self.finished |= lives == 1;
            self.ball = self.setup.ball;
            self.ball_vel = self.setup.ball_velocity;
            self.path.clear();
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(35, 0, 50));
        let Some(lives) = self.lives else {
            for (i, row) in ["PINBALL PONG", "1 - Easy", "2 - Normal", "3 - Hard"].iter().enumerate() {
                canvas.text(row, Vec2::new(200.0, 150.0 + 70.0 * i as f32), 44.0, Color::WHITE);
            }
            return;
        };
        for pair in self.path.windows(2) { canvas.line(pair[0], pair[1], 5.0, Color::MAGENTA.faded(0.5)); }
        for bumper in self.bumpers() { canvas.circle(bumper, BUMPER, Color::ORANGE); }
        for wall in self.setup.walls() { canvas.wall(wall, Color::CYAN); }
        canvas.paddle(self.paddle, Color::WHITE);
        canvas.ball(self.ball, Color::WHITE);
        canvas.text(&format!("x{lives}"), Vec2::new(70.0, 40.0), 28.0, Color::WHITE);
        if self.asking { canvas.text("Quit? Escape for yes, N for no", Vec2::new(150.0, 200.0), 32.0, Color::YELLOW); }
    }

    fn is_running(&self) -> bool { !self.finished }
}
