//! My Pong, with a computer opponent, a score, screen shake and a ball that speeds up.
//! Get the ball past the computer and onto the right wall for a point. Miss once and it's over.

use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Random, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

const FRAME_TIME: Duration = Duration::from_millis(16);
const MAX_DT: f32 = 0.033;

// The ball gets 5% faster every time I hit it, up to double speed.
const SPEED_UP: f32 = 1.05;
const MAX_SPEED_UP: f32 = 2.0;

// Compared to my paddle. Any faster and it never misses.
const CPU_SPEED: f32 = 0.4;

// How many pixels of shake wear off each second.
const SHAKE_FADE: f32 = 40.0;

pub struct Game {
    setup: Setup,
    paddle: Rect,
    ball: Rect,
    running: bool,
    last_frame: Duration,
    direction: f32, // -1 is up, 1 is down
    velocity: Vec2,
    cpu: Rect,
    score: u32,
    shake: f32,
    shake_offset: Vec2,
    random: Random,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        // The computer's paddle is a clone of mine, in front of the right wall.
        let mut cpu = setup.paddle;
        cpu.pos.x = setup.court.x - setup.wall_thickness - setup.paddle.right();

        Self {
            setup: setup.clone(),
            paddle: setup.paddle,
            ball: setup.ball,
            running: true,
            last_frame: Duration::ZERO,
            direction: 0.0,
            velocity: setup.ball_velocity,
            cpu,
            score: 0,
            shake: 0.0,
            shake_offset: Vec2::ZERO,
            random: Random::new(42),
        }
    }

    fn keep_between_walls(&self, y: f32) -> f32 {
        let top = self.setup.wall_thickness;
        let bottom = self.setup.court.y - self.setup.wall_thickness - self.paddle.size.y;
        y.clamp(top, bottom)
    }

    fn move_cpu(&mut self, dt: f32) {
        // Chase the ball when it is coming, otherwise glide back to the middle.
        let middle = self.setup.court / 2.0;
        let coming = self.velocity.x > 0.0 && self.ball.center().x > middle.x;
        let target = if coming { self.ball.center().y } else { middle.y };

        let max_step = self.setup.paddle_speed * CPU_SPEED * dt;
        let step = (target - self.cpu.center().y).clamp(-max_step, max_step);
        self.cpu.pos.y = self.keep_between_walls(self.cpu.pos.y + step);
    }

    // Like "if on edge, bounce" in Scratch.
    fn bounce_off_walls(&mut self) {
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
            // The computer missed!
            self.score += 1;
            self.shake = 12.0;
        }
    }

    fn bounce_off_paddles(&mut self) {
        // Only if the ball is heading for the paddle (so it can't get stuck) and not behind it.
        let behind_me = self.ball.center().x < self.paddle.left();
        if self.velocity.x < 0.0 && !behind_me && self.ball.overlaps(&self.paddle) {
            self.ball.pos.x = self.paddle.right();
            self.velocity.x = -self.velocity.x;

            let max_speed = self.setup.ball_velocity.length() * MAX_SPEED_UP;
            self.velocity = (self.velocity * SPEED_UP).clamp_length_max(max_speed);
            self.shake = 6.0;
        }

        let behind_cpu = self.ball.center().x > self.cpu.right();
        if self.velocity.x > 0.0 && !behind_cpu && self.ball.overlaps(&self.cpu) {
            self.ball.pos.x = self.cpu.left() - self.ball.size.x;
            self.velocity.x = -self.velocity.x;
            self.shake = 4.0;
        }
    }

    // draw can't change self, so the random offset gets picked here.
    fn update_shake(&mut self, dt: f32) {
        self.shake = (self.shake - SHAKE_FADE * dt).max(0.0);
        self.shake_offset.x = self.random.between(-self.shake, self.shake);
        self.shake_offset.y = self.random.between(-self.shake, self.shake);
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.last_frame + FRAME_TIME);

        let now = clock.now();
        let dt = (now - self.last_frame).as_secs_f32();
        self.last_frame = now;
        dt.min(MAX_DT)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) {
            self.running = false;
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
        let step = self.direction * self.setup.paddle_speed * dt;
        self.paddle.pos.y = self.keep_between_walls(self.paddle.pos.y + step);
        self.move_cpu(dt);

        self.ball.pos += self.velocity * dt;
        self.bounce_off_walls();
        self.bounce_off_paddles();

        if self.ball.right() < 0.0 {
            println!("Game over! Score: {}", self.score);
            self.running = false;
        }

        self.update_shake(dt);
    }

    fn draw(&self, canvas: &mut Canvas) {
        // Add this to everything to shake the screen.
        let offset = self.shake_offset;

        canvas.clear(Color::BLUE);
        for wall in self.setup.walls() {
            canvas.wall(wall.moved(offset), Color::WHITE);
        }

        let text = format!("Score: {}", self.score);
        let x = (self.setup.court.x - Canvas::text_width(&text, 40.0)) / 2.0;
        let y = self.setup.wall_thickness + 20.0;
        canvas.text(&text, Vec2::new(x, y) + offset, 40.0, Color::YELLOW);

        canvas.paddle(self.paddle.moved(offset), Color::WHITE);
        canvas.paddle(self.cpu.moved(offset), Color::ORANGE);
        canvas.ball(self.ball.moved(offset), Color::WHITE);
    }

    fn is_running(&self) -> bool {
        self.running
    }
}
