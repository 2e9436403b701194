//! My Pong. Extras: countdown, random serve, round ball, pause (P) and a game-over screen.

use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Random, Rect, Setup};
use glam::Vec2;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

const FRAME_TIME: Duration = Duration::from_millis(16);
const MAX_DT: f32 = 0.033;
const COUNTDOWN_SECONDS: f32 = 3.0;
const GAME_OVER_SECONDS: f32 = 5.0;

/// The numbers are how many seconds are left in that state.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Countdown(f32),
    Playing,
    GameOver(f32),
}

pub struct Game {
    setup: Setup,
    paddle: Rect,
    ball: Rect,
    running: bool,
    last_frame: Duration,
    direction: f32, // -1 is up, 1 is down
    velocity: Vec2,
    state: State,
    paused: bool,
    score: u32,
    random: Random,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        // Seed from the time, or the serves would be the same in every run.
        let seed = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos() as u64;
        Self {
            setup: setup.clone(),
            paddle: setup.paddle,
            ball: setup.ball,
            running: true,
            last_frame: Duration::ZERO,
            direction: 0.0,
            // Step 5 says it has to start like this, so only the later serves are random.
            velocity: setup.ball_velocity,
            state: State::Countdown(COUNTDOWN_SECONDS),
            paused: false,
            score: 0,
            random: Random::new(seed),
        }
    }

    /// A new round: same ball speed, random angle.
    fn restart(&mut self) {
        let mut angle = self.random.between(20.0, 50.0).to_radians();
        if self.random.between(0.0, 1.0) < 0.5 {
            angle = -angle;
        }
        self.velocity = Vec2::new(angle.cos(), angle.sin()) * self.setup.ball_velocity.length();
        self.ball = self.setup.ball;
        self.paddle = self.setup.paddle;
        self.score = 0;
        self.state = State::Countdown(COUNTDOWN_SECONDS);
    }

    fn move_paddle(&mut self, dt: f32) {
        let min_y = self.setup.wall_thickness;
        let max_y = self.setup.court.y - self.setup.wall_thickness - self.paddle.size.y;
        self.paddle.pos.y += self.direction * self.setup.paddle_speed * dt;
        self.paddle.pos.y = self.paddle.pos.y.clamp(min_y, max_y);
    }

    fn move_ball(&mut self, dt: f32) {
        let before = self.ball;
        self.ball.pos += self.velocity * dt;

        let [top, bottom, right] = self.setup.walls();
        if self.ball.top() < top.bottom() {
            self.ball.pos.y = top.bottom();
            self.velocity.y = self.velocity.y.abs();
        }
        if self.ball.bottom() > bottom.top() {
            self.ball.pos.y = bottom.top() - self.ball.size.y;
            self.velocity.y = -self.velocity.y.abs();
        }
        if self.ball.right() > right.left() {
            self.ball.pos.x = right.left() - self.ball.size.x;
            self.velocity.x = -self.velocity.x.abs();
        }

        // Only a ball going left bounces, so it can't get stuck. One that was already past is too late.
        let was_in_front = before.center().x >= self.paddle.left();
        if self.velocity.x < 0.0 && was_in_front && self.ball.overlaps(&self.paddle) {
            self.ball.pos.x = self.paddle.right();
            self.velocity.x = -self.velocity.x;
            self.score += 1;
        }

        if self.ball.right() < 0.0 {
            self.state = State::GameOver(GAME_OVER_SECONDS);
        }
    }

    /// `height` is a fraction of the court: 0 is the top and 1 the bottom.
    fn centered_text(&self, canvas: &mut Canvas, text: &str, height: f32, size: f32, color: Color) {
        let x = (self.setup.court.x - Canvas::text_width(text, size)) / 2.0;
        canvas.text(text, Vec2::new(x, self.setup.court.y * height), size, color);
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.last_frame + FRAME_TIME);
        let now = clock.now();
        let dt = now.saturating_sub(self.last_frame).as_secs_f32();
        self.last_frame = now;
        dt.min(MAX_DT)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) {
            self.running = false;
        }

        if let State::GameOver(_) = self.state {
            if keys.was_pressed(Key::R) {
                self.restart();
            }
        } else if keys.was_pressed(Key::P) {
            self.paused = !self.paused;
        }

        self.direction = 0.0;
        if keys.is_down(Key::W) || keys.is_down(Key::Up) {
            self.direction -= 1.0;
        }
        if keys.is_down(Key::S) || keys.is_down(Key::Down) {
            self.direction += 1.0;
        }
    }

    fn update(&mut self, dt: f32) {
        if self.paused {
            return;
        }
        match self.state {
            State::Countdown(left) => {
                self.move_paddle(dt);
                self.state = if left > dt { State::Countdown(left - dt) } else { State::Playing };
            }
            State::Playing => {
                self.move_paddle(dt);
                self.move_ball(dt);
            }
            // Step 8: the game ends, unless the player asks for another round in time.
            State::GameOver(left) => {
                if left > dt {
                    self.state = State::GameOver(left - dt);
                } else {
                    self.running = false;
                }
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::BLUE);
        for wall in self.setup.walls() {
            canvas.wall(wall, Color::WHITE);
        }
        canvas.paddle(self.paddle, Color::WHITE);
        canvas.circle(self.ball.center(), self.ball.size.x / 2.0, Color::YELLOW);
        self.centered_text(canvas, &format!("Score: {}", self.score), 0.05, 30.0, Color::WHITE);

        let screen = Rect::new(Vec2::ZERO, self.setup.court);
        if self.paused {
            canvas.rect(screen, Color::BLACK.faded(0.5));
            self.centered_text(canvas, "PAUSED", 0.3, 80.0, Color::WHITE);
            self.centered_text(canvas, "Press P to continue", 0.6, 28.0, Color::WHITE);
            return;
        }
        match self.state {
            State::Countdown(left) => {
                self.centered_text(canvas, &format!("{}", left.ceil()), 0.25, 120.0, Color::YELLOW);
                self.centered_text(canvas, "W/S to move, P to pause", 0.65, 28.0, Color::WHITE);
            }
            State::Playing => {}
            State::GameOver(left) => {
                canvas.rect(screen, Color::BLACK.faded(0.7));
                self.centered_text(canvas, "GAME OVER", 0.3, 90.0, Color::RED);
                self.centered_text(canvas, &format!("Final score: {}", self.score), 0.48, 40.0, Color::WHITE);
                let hint = format!("Press R to play again ({})", left.ceil());
                self.centered_text(canvas, &hint, 0.6, 28.0, Color::YELLOW);
            }
        }
    }

    fn is_running(&self) -> bool {
        self.running
    }
}
