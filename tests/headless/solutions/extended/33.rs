//! Extras: another ball joins on every second return (three at most), a score, and a results screen.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup, Vec2};
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(16);
const MAX_DT: f32 = 0.033;

struct Ball { body: Rect, velocity: Vec2 }

impl Ball {
    fn from(setup: &Setup) -> Ball { Ball { body: setup.ball, velocity: setup.ball_velocity } }

    fn bounce_walls(&mut self, [top, bottom, right]: [Rect; 3]) {
        if self.body.top() < top.bottom() {
            self.body.pos.y = top.bottom();
            self.velocity.y = self.velocity.y.abs();
        } else if self.body.bottom() > bottom.top() {
            self.body.pos.y = bottom.top() - self.body.size.y;
            self.velocity.y = -self.velocity.y.abs();
        }
        if self.body.right() > right.left() {
            self.body.pos.x = right.left() - self.body.size.x;
            self.velocity.x = -self.velocity.x.abs();
        }
    }

    fn bounce_paddle(&mut self, paddle: &Rect) -> bool {
        let hit = self.body.overlaps(paddle) && self.body.center().x > paddle.left();
        if hit {
            self.body.pos.x = paddle.right();
            self.velocity.x = self.velocity.x.abs();
        }
        hit
    }
}

pub struct Game {
    setup: Setup,
    paddle: Rect,
    balls: Vec<Ball>,
    direction: f32,
    score: u32,
    previous: Duration,
    running: bool,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self { setup: setup.clone(), paddle: setup.paddle, balls: vec![Ball::from(setup)],
            direction: 0.0, score: 0, previous: Duration::ZERO, running: true }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.previous + FRAME);
        let now = clock.now();
        let elapsed = now.saturating_sub(self.previous);
        self.previous = now;
        elapsed.as_secs_f32().min(MAX_DT)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.was_pressed(Key::Escape) { self.running = false; }
        let up = [Key::W, Key::Up].iter().any(|k| keys.is_down(*k));
        let down = [Key::S, Key::Down].iter().any(|k| keys.is_down(*k));
        self.direction = f32::from(down) - f32::from(up);
    }

    fn update(&mut self, dt: f32) {
        if self.balls.is_empty() { return; }
        self.paddle.pos.y += self.direction * self.setup.paddle_speed * dt;
        self.paddle.pos.y = self.paddle.pos.y.clamp(0.0, self.setup.court.y - self.paddle.size.y);
        let mut bonus = false;
        for ball in &mut self.balls {
            ball.body.pos += ball.velocity * dt;
            ball.bounce_walls(self.setup.walls());
            if ball.bounce_paddle(&self.paddle) {
                self.score += 1;
                bonus |= self.score % 2 == 0;
            }
        }
        if bonus && self.balls.len() < 3 { self.balls.push(Ball::from(&self.setup)); }
        self.balls.retain(|ball| ball.body.right() >= 0.0);
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::BLUE);
        for wall in self.setup.walls() { canvas.wall(wall, Color::WHITE); }
        canvas.paddle(self.paddle, Color::WHITE);
        for ball in &self.balls { canvas.ball(ball.body, Color::WHITE); }
        if self.balls.is_empty() {
            canvas.text(&format!("You scored {}", self.score), self.setup.court * 0.35, 48.0, Color::YELLOW);
        } else {
            canvas.text(&self.score.to_string(), Vec2::new(self.setup.court.x / 2.0, 30.0), 48.0, Color::WHITE);
        }
    }

    fn is_running(&self) -> bool { self.running }
}
