//! The lab's Pong at the end of `docs/extending.md`, which explains each addition.

use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

/// The most that one frame may cover, in seconds.
const MAX_DT: f32 = 0.033;
/// A frame that is no later than this is made up for by the next.
const MAX_CATCH_UP: Duration = Duration::from_millis(4);

struct Spark {
    pos: Vec2,
    velocity: Vec2,
    seconds_left: f32,
}

pub struct Game {
    setup: Setup,
    paddle: Rect,
    /// -1 is up, 1 is down and 0 is still.
    paddle_direction: f32,
    ball: Rect,
    ball_velocity: Vec2,
    /// When this frame was meant to start.
    frame_due: Duration,
    /// When this frame really started.
    frame_start: Duration,
    running: bool,
    /// How far the ball has turned, in radians.
    spin: f32,
    just_hit: bool,
    on_title: bool,
    lives: u32,
    score: u32,
    best: u32,
    sparks: Vec<Spark>,
    two_players: bool,
    rival: Rect,
    rival_direction: f32,
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        self.frame_limit(clock);
        let now = clock.now();
        let elapsed = now - self.frame_start;
        self.frame_start = now;
        clamp_dt(elapsed.as_secs_f32())
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.was_pressed(Key::Escape) {
            if self.on_title {
                self.running = false;
            }
            self.on_title = true;
        }
        if self.on_title && (keys.was_pressed(Key::Space) || keys.was_pressed(Key::MouseLeft)) {
            self.two_players = false;
            self.start();
        }
        if self.on_title && keys.was_pressed(Key::Num2) {
            self.two_players = true;
            self.start();
        }
        self.rival_direction = f32::from(keys.is_down(Key::K)) - f32::from(keys.is_down(Key::I));
        // Only a direction is stored. How far to move depends on dt, and that is `update`'s job.
        self.paddle_direction = 0.0;
        if keys.is_down(Key::W) || keys.is_down(Key::Up) {
            self.paddle_direction -= 1.0;
        }
        if keys.is_down(Key::S) || keys.is_down(Key::Down) {
            self.paddle_direction += 1.0;
        }
        if keys.is_down(Key::MouseLeft) {
            // It slows down over the last pixels, or it would shiver around the pointer.
            let gap = keys.mouse().y - self.paddle.center().y;
            self.paddle_direction = (gap / 20.0).clamp(-1.0, 1.0);
        }
    }

    fn update(&mut self, dt: f32) {
        self.just_hit = false;
        if self.on_title {
            return;
        }
        let ball_before = self.ball;
        self.update_paddle(dt);
        self.move_ball(dt);
        // Collisions come last, or the frame would be drawn with the ball still in the wall.
        self.resolve_collisions(ball_before);
        self.update_sparks(dt);
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(12, 16, 34));
        if self.on_title {
            self.centered(canvas, "PONG", 180.0, 160.0);
            self.centered(canvas, "Press Space", 420.0, 32.0);
            self.centered(canvas, "or 2, for two players", 470.0, 32.0);
            self.centered(canvas, &format!("Best: {}", self.best), 580.0, 32.0);
            return;
        }
        let middle = self.setup.court / 2.0;
        canvas.line(middle.with_y(0.0), middle.with_y(self.setup.court.y), 3.0, Color::WHITE.faded(0.15));
        canvas.circle(middle, 110.0, Color::WHITE.faded(0.05));
        for wall in self.setup.walls() {
            canvas.wall(wall, Color::rgb(84, 98, 148));
        }
        for spark in &self.sparks {
            canvas.circle(spark.pos, 7.0 * spark.seconds_left, Color::ORANGE.faded(spark.seconds_left));
        }
        canvas.image("paddle.png", self.paddle, 0.0, Color::CYAN);
        if self.two_players {
            canvas.image("paddle.png", self.rival, 0.0, Color::MAGENTA);
        }
        canvas.circle(self.ball.center(), self.ball.size.x, Color::ORANGE.faded(0.25));
        canvas.image("ball.png", self.ball, self.spin, Color::YELLOW);
        canvas.music("theme.ogg");
        self.centered(canvas, &self.score.to_string(), 30.0, 64.0);
        for life in 0..self.lives {
            canvas.circle(Vec2::new(70.0 + 30.0 * life as f32, 55.0), 9.0, Color::RED);
        }
        if self.just_hit {
            canvas.play("hit.wav");
        }
    }

    fn is_running(&self) -> bool {
        self.running
    }
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(),
            paddle: setup.paddle,
            paddle_direction: 0.0,
            ball: setup.ball,
            ball_velocity: setup.ball_velocity,
            frame_due: Duration::ZERO,
            frame_start: Duration::ZERO,
            running: true,
            spin: 0.0,
            just_hit: false,
            on_title: true,
            lives: 0,
            score: 0,
            sparks: Vec::new(),
            two_players: false,
            rival: setup.paddle.moved(Vec2::X * (setup.court.x - 100.0)),
            rival_direction: 0.0,
            best: std::fs::read_to_string("best.txt").unwrap_or_default().trim().parse().unwrap_or(0),
        }
    }

    /// Waits out the frame's budget: 16.7 ms at the default 60 frames a second.
    fn frame_limit(&mut self, clock: &Clock) {
        // Counting from when the last frame was due keeps small delays from adding up.
        self.frame_due += clock.frame_budget();
        // Making up for a long delay would take a burst of frames, so that time is let go.
        if clock.now() > self.frame_due + MAX_CATCH_UP {
            self.frame_due = clock.now();
        }
        clock.sleep_until(self.frame_due);
    }

    fn start(&mut self) {
        self.on_title = false;
        self.lives = 3;
        self.score = 0;
        self.serve();
    }

    fn serve(&mut self) {
        self.ball = self.setup.ball;
        let direction = Vec2::from_angle(rand::random_range(-0.7..0.7));
        self.ball_velocity = direction * self.setup.ball_velocity.length();
    }

    fn centered(&self, canvas: &mut Canvas, text: &str, y: f32, size: f32) {
        let x = (self.setup.court.x - Canvas::text_width(text, size)) / 2.0;
        canvas.text(text, Vec2::new(x, y), size, Color::WHITE);
    }

    fn score_a_point(&mut self) {
        self.score += 1;
        if self.score > self.best {
            self.best = self.score;
            if let Err(error) = std::fs::write("best.txt", self.best.to_string()) {
                eprintln!("The best score was not saved: {error}");
            }
        }
    }

    fn update_sparks(&mut self, dt: f32) {
        let new_sparks = if self.just_hit { 40 } else { 1 };
        for _ in 0..new_sparks {
            let direction = Vec2::from_angle(rand::random_range(0.0..std::f32::consts::TAU));
            let speed = if self.just_hit { rand::random_range(80.0..420.0) } else { 25.0 };
            let velocity = direction * speed;
            self.sparks.push(Spark { pos: self.ball.center(), velocity, seconds_left: 0.6 });
        }
        for spark in &mut self.sparks {
            spark.pos += spark.velocity * dt;
            spark.seconds_left -= dt;
        }
        self.sparks.retain(|spark| spark.seconds_left > 0.0);
    }

    /// From 0, when all is calm, to 1 just after a hit.
    pub fn excitement(&self) -> f32 {
        let flying = self.sparks.iter().filter(|spark| spark.velocity.length() > 50.0);
        flying.map(|spark| spark.seconds_left / 0.6).fold(0.0, f32::max)
    }

    fn update_paddle(&mut self, dt: f32) {
        let y = self.paddle.pos.y + self.paddle_direction * self.setup.paddle_speed * dt;
        self.paddle.pos.y = self.between_walls(y, self.paddle.size.y);
        let y = self.rival.pos.y + self.rival_direction * self.setup.paddle_speed * dt;
        self.rival.pos.y = self.between_walls(y, self.rival.size.y);
    }

    fn move_ball(&mut self, dt: f32) {
        self.ball.pos += self.ball_velocity * dt;
        self.spin += self.ball_velocity.x / 40.0 * dt;
    }

    fn resolve_collisions(&mut self, ball_before: Rect) {
        let crossed_paddle = self.crossed_paddle(ball_before);
        if self.two_players && self.ball_velocity.x > 0.0 && self.ball.overlaps(&self.rival) {
            self.ball.pos.x = self.rival.left() - self.ball.size.x;
            self.ball_velocity.x = -self.ball_velocity.x;
            self.just_hit = true;
        }
        let [top, bottom, right] = self.setup.walls();

        // Each bounce puts the ball back against what it hit. Left inside, it would bounce
        // again in the next frame, and stick.
        if self.ball.top() < top.bottom() || self.ball.bottom() > bottom.top() {
            self.ball.pos.y = self.between_walls(self.ball.pos.y, self.ball.size.y);
            self.ball_velocity.y = -self.ball_velocity.y;
        }
        if self.ball.right() > right.left() {
            self.ball.pos.x = right.left() - self.ball.size.x;
            self.ball_velocity.x = -self.ball_velocity.x;
        } else if crossed_paddle || self.ball.overlaps(&self.paddle) {
            // Whole boxes are compared. One point of the ball would miss the paddle's ends.
            self.ball.pos.x = self.paddle.right();
            self.ball_velocity.x = self.ball_velocity.x.abs();
            self.just_hit = true;
            self.ball_velocity = (self.ball_velocity * 1.08).clamp_length_max(900.0);
            self.score_a_point();
        }

        if self.ball.right() < 0.0 {
            self.lives -= 1;
            self.on_title = self.lives == 0;
            self.serve();
        }
    }

    /// Whether the ball met the paddle's face on its way here. A fast ball can be in front of
    /// the paddle in one frame and behind it in the next, without ever overlapping it.
    fn crossed_paddle(&self, before: Rect) -> bool {
        let face = self.paddle.right();
        if before.left() < face || self.ball.left() >= face {
            return false;
        }
        let seconds = (face - before.left()) / self.ball_velocity.x;
        let top = self.between_walls(before.top() + self.ball_velocity.y * seconds, before.size.y);
        top < self.paddle.bottom() && top + before.size.y > self.paddle.top()
    }

    /// The nearest `y` at which something `height` tall is clear of the top and bottom walls.
    fn between_walls(&self, y: f32, height: f32) -> f32 {
        let [top, bottom, _] = self.setup.walls();
        y.min(bottom.top() - height).max(top.bottom())
    }
}

/// After a stall or a debugger pause, the game runs slow for one frame instead of jumping.
fn clamp_dt(seconds: f32) -> f32 {
    seconds.min(MAX_DT)
}
