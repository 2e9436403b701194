//! Extras: the ball rides on the paddle until Space serves it, five lives, and a comet trail.
use crate::lab::*;
use std::collections::VecDeque;
use std::time::Duration;

pub struct Game {
    setup: Setup,
    bat: Rect,
    ball: Rect,
    speed: Vec2,
    held: bool,
    input: i32,
    balls_left: i32,
    trail: VecDeque<Rect>,
    frame_start: Duration,
    quit: bool,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let mut game = Self {
            setup: setup.clone(), bat: setup.paddle, ball: setup.ball, speed: Vec2::ZERO, held: true,
            input: 0, balls_left: 5, trail: VecDeque::new(), frame_start: Duration::ZERO, quit: false,
        };
        game.carry();
        game
    }

    fn carry(&mut self) {
        self.ball.pos = Vec2::new(self.bat.right() + 4.0, self.bat.center().y - self.ball.size.y / 2.0);
    }

    fn walls(&mut self) {
        let t = self.setup.wall_thickness;
        let max = self.setup.court - t - self.ball.size;
        if self.ball.pos.y < t {
            self.ball.pos.y = t;
            self.speed.y *= -1.0;
        } else if self.ball.pos.y > max.y {
            self.ball.pos.y = max.y;
            self.speed.y *= -1.0;
        }
        if self.ball.pos.x > max.x {
            self.ball.pos.x = max.x;
            self.speed.x *= -1.0;
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        while clock.now() - self.frame_start < Duration::from_millis(16) {}
        let now = clock.now();
        let seconds = (now - self.frame_start).as_secs_f32();
        self.frame_start = now;
        if seconds > 0.033 { 0.033 } else { seconds }
    }

    fn process_input(&mut self, keys: &Keys) {
        self.quit |= keys.was_pressed(Key::Escape);
        let up = keys.is_down(Key::W) || keys.is_down(Key::Up);
        let down = keys.is_down(Key::S) || keys.is_down(Key::Down);
        self.input = down as i32 - up as i32;
        if self.held && keys.was_pressed(Key::Space) {
            self.held = false;
            self.speed = Vec2::new(self.setup.ball_velocity.x.abs(), self.setup.ball_velocity.y);
        }
    }

    fn update(&mut self, dt: f32) {
        self.bat.pos.y += self.input as f32 * self.setup.paddle_speed * dt;
        self.bat.pos.y = self.bat.pos.y.max(0.0).min(self.setup.court.y - self.bat.size.y);
        if self.held {
            self.carry();
            return;
        }
        self.trail.push_back(self.ball);
        if self.trail.len() > 12 {
            self.trail.pop_front();
        }
        let was_in_front = self.ball.center().x > self.bat.center().x;
        self.ball.pos += self.speed * dt;
        self.walls();
        if was_in_front && self.ball.overlaps(&self.bat) {
            self.ball.pos.x = self.bat.right();
            self.speed.x = self.speed.x.abs();
        }
        if self.ball.right() < 0.0 {
            self.balls_left -= 1;
            self.quit |= self.balls_left == 0;
            self.held = true;
            self.trail.clear();
            self.carry();
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::BLACK);
        for (i, ghost) in self.trail.iter().enumerate() {
            canvas.ball(*ghost, Color::CYAN.faded(i as f32 / 16.0));
        }
        self.setup.walls().into_iter().for_each(|w| canvas.wall(w, Color::GRAY));
        canvas.paddle(self.bat, Color::WHITE);
        canvas.ball(self.ball, Color::CYAN);
        canvas.text(&format!("Balls: {}", self.balls_left), Vec2::new(80.0, 40.0), 24.0, Color::WHITE);
        if self.held {
            canvas.text("SPACE to serve", self.setup.court * 0.4, 32.0, Color::YELLOW);
        }
    }

    fn is_running(&self) -> bool {
        !self.quit
    }
}
