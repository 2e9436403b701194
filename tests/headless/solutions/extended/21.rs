//! Extras: every third return adds a ball, the return angle follows the hit, and P pauses.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

struct Ball {
    body: Rect,
    velocity: Vec2,
    color: Color,
}

impl Ball {
    /// Moves the ball, and says whether the paddle returned it.
    fn advance(&mut self, dt: f32, setup: &Setup, paddle: &Rect) -> bool {
        let start = self.body;
        self.body = self.body.moved(self.velocity * dt);
        let [top, bottom, right] = setup.walls();
        if self.body.top() <= top.bottom() && self.velocity.y < 0.0 {
            self.body.pos.y = top.bottom();
            self.velocity.y = -self.velocity.y;
        }
        if self.body.bottom() >= bottom.top() && self.velocity.y > 0.0 {
            self.body.pos.y = bottom.top() - self.body.size.y;
            self.velocity.y = -self.velocity.y;
        }
        if self.body.right() >= right.left() && self.velocity.x > 0.0 {
            self.body.pos.x = right.left() - self.body.size.x;
            self.velocity.x = -self.velocity.x;
        }
        let hit = self.velocity.x < 0.0 && self.body.overlaps(paddle) && start.center().x >= paddle.center().x;
        if hit {
            let offset = (self.body.center().y - paddle.center().y) / (paddle.size.y / 2.0);
            self.velocity = Vec2::from_angle(offset.clamp(-1.0, 1.0) * 0.9) * self.velocity.length();
            self.body.pos.x = paddle.right();
        }
        hit
    }
}

pub struct Game {
    setup: Setup,
    paddle: Rect,
    balls: Vec<Ball>,
    direction: f32,
    returns: usize,
    paused: bool,
    previous: Duration,
    closed: bool,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let first = Ball { body: setup.ball, velocity: setup.ball_velocity, color: Color::WHITE };
        Self {
            setup: setup.clone(), paddle: setup.paddle, balls: vec![first], direction: 0.0,
            returns: 0, paused: false, previous: Duration::ZERO, closed: false,
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        let due = self.previous + Duration::from_millis(16);
        if clock.now() < due {
            clock.sleep_until(due);
        }
        let now = clock.now();
        let dt = (now - self.previous).as_secs_f32();
        self.previous = now;
        dt.clamp(0.0, 0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        self.closed |= keys.was_pressed(Key::Escape);
        self.paused ^= keys.was_pressed(Key::P);
        self.direction = if keys.is_down(Key::W) || keys.is_down(Key::Up) {
            -1.0
        } else if keys.is_down(Key::S) || keys.is_down(Key::Down) {
            1.0
        } else {
            0.0
        };
    }

    fn update(&mut self, dt: f32) {
        if self.paused {
            return;
        }
        let margin = self.setup.wall_thickness;
        self.paddle.pos.y += self.direction * self.setup.paddle_speed * dt;
        self.paddle.pos.y = self.paddle.pos.y.clamp(margin, self.setup.court.y - margin - self.paddle.size.y);
        for i in 0..self.balls.len() {
            if self.balls[i].advance(dt, &self.setup, &self.paddle) {
                self.returns += 1;
                if self.returns % 3 == 0 && self.balls.len() < 4 {
                    let color = [Color::YELLOW, Color::GREEN, Color::ORANGE][self.returns / 3 % 3];
                    self.balls.push(Ball { body: self.setup.ball, velocity: self.setup.ball_velocity.abs(), color });
                }
            }
        }
        self.balls.retain(|ball| ball.body.right() > 0.0);
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::BLUE);
        for wall in self.setup.walls() {
            canvas.wall(wall, Color::WHITE);
        }
        canvas.paddle(self.paddle, Color::WHITE);
        for ball in &self.balls {
            canvas.ball(ball.body, ball.color);
        }
        canvas.text(&self.returns.to_string(), Vec2::new(self.setup.court.x / 2.0, 40.0), 48.0, Color::WHITE);
        if self.paused {
            canvas.text("PAUSED", self.setup.court / 2.0 - 80.0, 56.0, Color::YELLOW);
        }
    }

    fn is_running(&self) -> bool {
        !self.closed && !self.balls.is_empty()
    }
}
