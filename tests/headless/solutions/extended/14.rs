//! Extras: two round bumpers and a sliding block, paddle inertia, sprites, a score with floating numbers.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::{Vec2, vec2};
use std::time::Duration;

const BUMPER: f32 = 28.0;

pub struct Game {
    setup: Setup,
    paddle: Rect,
    glide: f32,
    target: f32,
    ball: Rect,
    velocity: Vec2,
    time: f32,
    score: u32,
    popups: Vec<(Vec2, f32)>,
    playing: bool,
    stamp: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(), paddle: setup.paddle, glide: 0.0, target: 0.0, ball: setup.ball,
            velocity: setup.ball_velocity, time: 0.0, score: 0, popups: Vec::new(), playing: true, stamp: Duration::ZERO,
        }
    }

    fn bumpers(&self) -> [Vec2; 2] { [vec2(0.62, 0.25), vec2(0.62, 0.75)].map(|p| p * self.setup.court) }

    fn block(&self) -> Rect {
        Rect::from_center(self.setup.court * vec2(0.82, 0.5 + 0.25 * self.time.sin()), vec2(20.0, 80.0))
    }

    fn hit_obstacles(&mut self, before: Rect) {
        for bumper in self.bumpers() {
            let away = self.ball.center() - bumper;
            let depth = BUMPER + self.ball.size.x / 2.0 - away.length();
            let normal = away.normalize_or(Vec2::X);
            if depth > 0.0 && self.velocity.dot(normal) < 0.0 {
                self.ball.pos += normal * depth;
                let speed = self.velocity.length();
                let mut way = self.velocity.reflect(normal) / speed;
                // Keeps the ball from going straight up and down for ever.
                way.x = way.x.abs().max(0.4).copysign(way.x);
                self.velocity = way.normalize() * speed;
                self.score += 10;
                self.popups.push((bumper, self.time));
            }
        }
        let block = self.block();
        if !self.ball.overlaps(&block) { return; }
        if before.right() <= block.left() {
            (self.ball.pos.x, self.velocity.x) = (block.left() - self.ball.size.x, -self.velocity.x.abs());
        } else if before.left() >= block.right() {
            (self.ball.pos.x, self.velocity.x) = (block.right(), self.velocity.x.abs());
        } else if before.center().y < block.center().y {
            (self.ball.pos.y, self.velocity.y) = (block.top() - self.ball.size.y, -self.velocity.y.abs());
        } else {
            (self.ball.pos.y, self.velocity.y) = (block.bottom(), self.velocity.y.abs());
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.stamp + Duration::from_millis(16));
        let (old, new) = (self.stamp, clock.now());
        self.stamp = new;
        (new - old).as_secs_f32().min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) { self.playing = false; }
        let up = keys.is_down(Key::W) || keys.is_down(Key::Up);
        let down = keys.is_down(Key::S) || keys.is_down(Key::Down);
        self.target = self.setup.paddle_speed * (f32::from(down) - f32::from(up));
    }

    fn update(&mut self, dt: f32) {
        self.time += dt;
        let [top, bottom, right] = self.setup.walls();
        self.glide += (self.target - self.glide) * (1.0 - (-22.0 * dt).exp());
        if (self.target - self.glide).abs() < 5.0 { self.glide = self.target; }
        self.paddle.pos.y = (self.paddle.pos.y + self.glide * dt).clamp(top.bottom(), bottom.top() - self.paddle.size.y);
        let before = self.ball;
        self.ball.pos += self.velocity * dt;
        self.hit_obstacles(before);
        let (ball, v) = (&mut self.ball, &mut self.velocity);
        if ball.top() < top.bottom() { (ball.pos.y, v.y) = (top.bottom(), v.y.abs()); }
        if ball.bottom() > bottom.top() { (ball.pos.y, v.y) = (bottom.top() - ball.size.y, -v.y.abs()); }
        if ball.right() > right.left() { (ball.pos.x, v.x) = (right.left() - ball.size.x, -v.x.abs()); }
        if before.left() > self.paddle.center().x && ball.overlaps(&self.paddle) {
            (ball.pos.x, v.x) = (self.paddle.right(), v.x.abs());
        }
        if ball.right() < 0.0 { self.playing = false; }
        self.popups.retain(|(_, born)| self.time - born < 0.8);
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(40, 15, 30));
        for wall in self.setup.walls() { canvas.rect(wall, Color::rgb(200, 170, 90)); }
        for bumper in self.bumpers() {
            canvas.circle(bumper, BUMPER, Color::RED);
            canvas.circle(bumper, BUMPER * 0.3, Color::WHITE);
        }
        canvas.rect(self.block(), Color::ORANGE);
        canvas.image("paddle.png", self.paddle, 0.0, Color::CYAN);
        canvas.image("ball.png", self.ball, self.time * 6.0, Color::WHITE);
        for (at, born) in &self.popups {
            canvas.text("+10", *at - vec2(15.0, 50.0 + 60.0 * (self.time - born)), 20.0, Color::YELLOW);
        }
        canvas.text(&format!("{:06}", self.score), vec2(80.0, 30.0), 28.0, Color::YELLOW);
    }

    fn is_running(&self) -> bool { self.playing }
}
