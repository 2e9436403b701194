//! Extras: a steep random serve from the centre, a fading trail, sparks, a two-second fade to black at the end.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::collections::VecDeque;
use std::time::Duration;

const FADE: f32 = 2.0;

struct Spark { at: Vec2, speed: Vec2, life: f32 }

pub struct Game {
    level: Setup,
    paddle: Rect,
    ball: Rect,
    speed: Vec2,
    input: i8,
    trail: VecDeque<Rect>,
    sparks: Vec<Spark>,
    fading: Option<f32>,
    quit: bool,
    frame_start: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let angle = rand::random_range(55.0_f32..70.0).to_radians();
        let sign = if rand::random_bool(0.5) { 1.0 } else { -1.0 };
        Self {
            level: setup.clone(),
            paddle: setup.paddle,
            ball: Rect::from_center(setup.court / 2.0, setup.ball.size),
            speed: Vec2::from_angle(angle * sign) * setup.ball_velocity.length(),
            input: 0, trail: VecDeque::new(), sparks: vec![], fading: None, quit: false,
            frame_start: Duration::ZERO,
        }
    }

    /// Moves the ball out by `depth` along `normal`, and sends it that way.
    fn bounce(&mut self, normal: Vec2, depth: f32) {
        if depth <= 0.0 { return; }
        self.ball.pos += normal * depth;
        if self.speed.dot(normal) < 0.0 {
            self.speed = self.speed.reflect(normal);
            for _ in 0..16 {
                let way = Vec2::from_angle(rand::random_range(-1.4..1.4)).rotate(normal);
                self.sparks.push(Spark { at: self.ball.center(), speed: way * rand::random_range(60.0..380.0), life: 0.5 });
            }
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.frame_start + clock.frame_budget());
        let began = self.frame_start;
        self.frame_start = clock.now();
        (self.frame_start - began).as_secs_f32().min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        self.quit |= keys.was_pressed(Key::Escape);
        let either = |a, b| i8::from(keys.is_down(a) || keys.is_down(b));
        self.input = either(Key::S, Key::Down) - either(Key::W, Key::Up);
    }

    fn update(&mut self, dt: f32) {
        self.sparks.retain_mut(|s| {
            s.at += s.speed * dt;
            s.life -= dt;
            s.life > 0.0
        });
        let [top, bottom, right] = self.level.walls();
        self.paddle.pos.y += f32::from(self.input) * self.level.paddle_speed * dt;
        self.paddle.pos.y = self.paddle.pos.y.clamp(top.bottom(), bottom.top() - self.paddle.size.y);
        if let Some(t) = &mut self.fading {
            *t += dt;
            self.quit |= *t > FADE;
            self.trail.pop_back();
            return;
        }
        self.trail.push_front(self.ball);
        self.trail.truncate(14);
        let in_front = self.ball.right() > self.paddle.right();
        self.ball.pos += self.speed * dt;
        self.bounce(Vec2::Y, top.bottom() - self.ball.top());
        self.bounce(Vec2::NEG_Y, self.ball.bottom() - bottom.top());
        self.bounce(Vec2::NEG_X, self.ball.right() - right.left());
        if in_front && self.ball.overlaps(&self.paddle) {
            self.bounce(Vec2::X, self.paddle.right() - self.ball.left());
        }
        if self.ball.right() < 0.0 { self.fading = Some(0.0); }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(30, 10, 50));
        for (age, ghost) in self.trail.iter().enumerate().rev() {
            canvas.ball(*ghost, Color::CYAN.faded(0.7 - age as f32 / 20.0));
        }
        for wall in self.level.walls() { canvas.wall(wall, Color::MAGENTA); }
        canvas.paddle(self.paddle, Color::WHITE);
        canvas.ball(self.ball, Color::CYAN);
        for s in &self.sparks {
            canvas.rect(Rect::from_center(s.at, Vec2::splat(5.0)), Color::YELLOW.faded(s.life * 2.0));
        }
        if let Some(t) = self.fading {
            canvas.rect(Rect::new(Vec2::ZERO, self.level.court), Color::BLACK.faded((t / FADE).min(1.0)));
        }
    }

    fn is_running(&self) -> bool { !self.quit }
}
