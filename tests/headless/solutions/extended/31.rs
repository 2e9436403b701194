//! Extras: the ball rides on the paddle until Space serves it, five lives, and a trail.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::collections::VecDeque;
use std::time::Duration;

pub struct Game {
    setup: Setup,
    paddle: Rect,
    ball: Rect,
    /// None while the ball is held.
    flight: Option<Vec2>,
    trail: VecDeque<Rect>,
    balls_left: i32,
    steer: i32,
    frame_start: Duration,
    quit: bool,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let mut game = Self { setup: setup.clone(), paddle: setup.paddle, ball: setup.ball, flight: None,
            trail: VecDeque::new(), balls_left: 5, steer: 0, frame_start: Duration::ZERO, quit: false };
        game.hold();
        game
    }

    fn hold(&mut self) {
        self.ball.pos = Vec2::new(self.paddle.right() + 2.0, self.paddle.center().y - self.ball.size.y / 2.0);
    }

    fn fly(&mut self, mut v: Vec2, dt: f32) -> Vec2 {
        let [top, bottom, right] = self.setup.walls();
        self.ball.pos += v * dt;
        if self.ball.top() < top.bottom() { v.y = v.y.abs(); self.ball.pos.y = top.bottom(); }
        if self.ball.bottom() > bottom.top() { v.y = -v.y.abs(); self.ball.pos.y = bottom.top() - self.ball.size.y; }
        if self.ball.right() > right.left() { v.x = -v.x.abs(); self.ball.pos.x = right.left() - self.ball.size.x; }
        let level = self.ball.bottom() > self.paddle.top() && self.ball.top() < self.paddle.bottom();
        let touching = self.ball.left() < self.paddle.right() && self.ball.center().x > self.paddle.left();
        if level && touching && v.x < 0.0 {
            v.x = -v.x;
            self.ball.pos.x = self.paddle.right();
        }
        v
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        let due = self.frame_start + Duration::from_millis(16);
        clock.sleep_until(due);
        let now = clock.now();
        let seconds = (now - self.frame_start).as_secs_f32();
        self.frame_start = now;
        if seconds > 0.033 { 0.033 } else { seconds }
    }

    fn process_input(&mut self, keys: &Keys) {
        self.quit |= keys.is_down(Key::Escape);
        let any = |a, b| i32::from(keys.is_down(a) || keys.is_down(b));
        self.steer = any(Key::S, Key::Down) - any(Key::W, Key::Up);
        if self.flight.is_none() && keys.was_pressed(Key::Space) {
            let v = self.setup.ball_velocity;
            self.flight = Some(Vec2::new(v.x.abs(), v.y));
        }
    }

    fn update(&mut self, dt: f32) {
        let margin = self.setup.wall_thickness;
        let y = self.paddle.pos.y + self.steer as f32 * self.setup.paddle_speed * dt;
        self.paddle.pos.y = y.clamp(margin, self.setup.court.y - margin - self.paddle.size.y);
        let Some(v) = self.flight else { return self.hold() };
        self.trail.push_front(self.ball);
        self.trail.truncate(12);
        self.flight = Some(self.fly(v, dt));
        if self.ball.right() < 0.0 {
            self.balls_left -= 1;
            self.flight = None;
            self.trail.clear();
            self.hold();
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(24, 20, 37));
        for (age, ghost) in self.trail.iter().enumerate() {
            canvas.rect(*ghost, Color::CYAN.faded(0.6 - age as f32 * 0.05));
        }
        for wall in self.setup.walls() { canvas.wall(wall, Color::GRAY); }
        canvas.paddle(self.paddle, Color::WHITE);
        canvas.ball(self.ball, Color::CYAN);
        canvas.text(&"*".repeat(self.balls_left as usize), Vec2::new(60.0, 40.0), 32.0, Color::RED);
        if self.flight.is_none() {
            canvas.text("SPACE to launch", self.setup.court * 0.4, 28.0, Color::WHITE);
        }
    }

    fn is_running(&self) -> bool { !self.quit && self.balls_left > 0 }
}
