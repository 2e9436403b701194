//! My Pong: title screen, three lives, a score, a ball trail and sparks.

use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Random, Rect, Setup, Sound};
use glam::Vec2;
use std::time::Duration;

const FRAME_TIME: Duration = Duration::from_millis(16);
const MAX_DT: f32 = 0.033;
const LIVES: u32 = 3;
const SERVE_DELAY: f32 = 1.0;
const TRAIL_LENGTH: usize = 12;
const SPARK_LIFE: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Title,
    Playing,
    /// Seconds left until the next ball.
    Serving(f32),
}

struct Spark {
    pos: Vec2,
    velocity: Vec2,
    life: f32,
    color: Color,
}

pub struct Game {
    setup: Setup,
    paddle: Rect,
    ball: Rect,
    running: bool,
    last_frame: Duration,
    direction: f32,
    velocity: Vec2,
    state: State,
    lives: u32,
    score: u32,
    trail: Vec<Vec2>,
    sparks: Vec<Spark>,
    sounds: Vec<Sound>,
    random: Random,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(),
            paddle: setup.paddle,
            ball: setup.ball,
            running: true,
            last_frame: Duration::ZERO,
            direction: 0.0,
            velocity: setup.ball_velocity,
            state: State::Title,
            lives: LIVES,
            score: 0,
            trail: Vec::new(),
            sparks: Vec::new(),
            sounds: Vec::new(),
            random: Random::new(42),
        }
    }

    fn move_paddle(&mut self, dt: f32) {
        let [top, bottom, _] = self.setup.walls();
        let y = self.paddle.pos.y + self.direction * self.setup.paddle_speed * dt;
        self.paddle.pos.y = y.clamp(top.bottom(), bottom.top() - self.paddle.size.y);
    }

    fn move_ball(&mut self, dt: f32) {
        self.trail.push(self.ball.center());
        if self.trail.len() > TRAIL_LENGTH {
            self.trail.remove(0);
        }

        let old_left = self.ball.left();
        self.ball.pos += self.velocity * dt;
        self.bounce_off_walls();

        // Only a ball that was still in front of the paddle can be returned.
        let was_in_front = old_left >= self.paddle.center().x;
        if self.velocity.x < 0.0 && was_in_front && self.ball.overlaps(&self.paddle) {
            self.ball.pos.x = self.paddle.right();
            self.velocity.x = -self.velocity.x;
            self.score += 1;
            self.burst(16, Color::YELLOW, Sound::Paddle);
        }

        if self.ball.right() < 0.0 {
            self.lose_life();
        }
    }

    fn bounce_off_walls(&mut self) {
        let [top, bottom, right] = self.setup.walls();
        if self.ball.top() < top.bottom() {
            self.ball.pos.y = top.bottom();
            self.velocity.y = self.velocity.y.abs();
            self.burst(8, Color::CYAN, Sound::Wall);
        }
        if self.ball.bottom() > bottom.top() {
            self.ball.pos.y = bottom.top() - self.ball.size.y;
            self.velocity.y = -self.velocity.y.abs();
            self.burst(8, Color::CYAN, Sound::Wall);
        }
        if self.ball.right() > right.left() {
            self.ball.pos.x = right.left() - self.ball.size.x;
            self.velocity.x = -self.velocity.x.abs();
            self.burst(8, Color::CYAN, Sound::Wall);
        }
    }

    fn lose_life(&mut self) {
        self.burst(40, Color::RED, Sound::Score);
        self.trail.clear();
        self.lives = self.lives.saturating_sub(1);
        if self.lives == 0 {
            println!("Game over! Score: {}", self.score);
            self.running = false;
        } else {
            self.ball = self.setup.ball;
            self.velocity = self.setup.ball_velocity;
            self.state = State::Serving(SERVE_DELAY);
        }
    }

    /// Sparks and a sound where the ball is.
    fn burst(&mut self, count: usize, color: Color, sound: Sound) {
        self.sounds.push(sound);
        for _ in 0..count {
            let angle = self.random.between(0.0, std::f32::consts::TAU);
            let speed = self.random.between(60.0, 300.0);
            self.sparks.push(Spark {
                pos: self.ball.center(),
                velocity: Vec2::from_angle(angle) * speed,
                life: SPARK_LIFE,
                color,
            });
        }
    }

    fn centered_text(&self, canvas: &mut Canvas, text: &str, y: f32, size: f32, color: Color) {
        let x = (self.setup.court.x - Canvas::text_width(text, size)) / 2.0;
        canvas.text(text, Vec2::new(x, y), size, color);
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
        if self.state == State::Title && keys.was_pressed(Key::Space) {
            self.state = State::Playing;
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
        self.sounds.clear();
        for spark in &mut self.sparks {
            spark.pos += spark.velocity * dt;
            spark.life -= dt;
        }
        self.sparks.retain(|spark| spark.life > 0.0);

        match self.state {
            State::Title => {}
            State::Serving(left) => {
                self.move_paddle(dt);
                self.state = if left > dt { State::Serving(left - dt) } else { State::Playing };
            }
            State::Playing => {
                self.move_paddle(dt);
                self.move_ball(dt);
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        let court = self.setup.court;
        canvas.clear(Color::rgb(12, 12, 40));
        for wall in self.setup.walls() {
            canvas.wall(wall, Color::WHITE);
        }

        if self.state == State::Title {
            self.centered_text(canvas, "NEON PONG", court.y * 0.3, 96.0, Color::CYAN);
            self.centered_text(canvas, "Press SPACE to start", court.y * 0.55, 32.0, Color::WHITE);
            self.centered_text(canvas, "W/S to move, ESC to quit", court.y * 0.65, 22.0, Color::GRAY);
            return;
        }

        for (i, &pos) in self.trail.iter().enumerate() {
            let strength = (i + 1) as f32 / TRAIL_LENGTH as f32;
            let ghost = Rect::from_center(pos, self.ball.size * strength);
            canvas.rect(ghost, Color::MAGENTA.faded(strength * 0.5));
        }
        for spark in &self.sparks {
            canvas.circle(spark.pos, 2.5, spark.color.faded(spark.life / SPARK_LIFE));
        }
        canvas.paddle(self.paddle, Color::CYAN);
        canvas.ball(self.ball, Color::WHITE);

        let hud_y = self.setup.wall_thickness + 15.0;
        self.centered_text(canvas, &format!("SCORE {}", self.score), hud_y, 36.0, Color::WHITE);
        for i in 0..self.lives {
            canvas.circle(Vec2::new(70.0 + 28.0 * i as f32, hud_y + 18.0), 9.0, Color::RED);
        }
        if let State::Serving(_) = self.state {
            self.centered_text(canvas, "GET READY", court.y * 0.3, 48.0, Color::YELLOW);
        }

        for &sound in &self.sounds {
            canvas.sound(sound);
        }
    }

    fn is_running(&self) -> bool {
        self.running
    }
}
