//! Extras: a title over a demo that plays itself, two balls from the start, and a drifting starfield.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Random, Rect, Setup, Vec2};
use std::time::Duration;

pub struct Game {
    setup: Setup,
    demo: bool,
    paddle: Rect,
    balls: Vec<(Rect, Vec2)>,
    stars: Vec<Vec2>,
    control: f32,
    running: bool,
    frame: Duration,
}

fn pair(setup: &Setup) -> Vec<(Rect, Vec2)> {
    vec![(setup.ball, setup.ball_velocity), (setup.ball, setup.ball_velocity * Vec2::new(0.7, -0.7))]
}

fn bounce(ball: &mut Rect, v: &mut Vec2, paddle: Rect, setup: &Setup) {
    let border = setup.wall_thickness;
    let end = setup.court - border - ball.size;
    if ball.pos.y < border { ball.pos.y = border; v.y = v.y.abs(); }
    if ball.pos.y > end.y { ball.pos.y = end.y; v.y = -v.y.abs(); }
    if ball.pos.x > end.x { ball.pos.x = end.x; v.x = -v.x.abs(); }
    if ball.overlaps(&paddle) && ball.center().x > paddle.left() {
        ball.pos.x = paddle.right();
        v.x = v.x.abs();
    }
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let mut dice = Random::new(7);
        let stars = (0..40).map(|_| setup.court * Vec2::new(dice.between(0.0, 1.0), dice.between(0.0, 1.0))).collect();
        Self { setup: setup.clone(), demo: true, paddle: setup.paddle, balls: pair(setup), stars,
            control: 0.0, running: true, frame: Duration::ZERO }
    }

    fn autopilot(&self) -> f32 {
        let nearest = self.balls.iter().min_by(|a, b| a.0.pos.x.total_cmp(&b.0.pos.x));
        nearest.map_or(0.0, |(ball, _)| ((ball.center().y - self.paddle.center().y) / 25.0).clamp(-1.0, 1.0))
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.frame + Duration::from_millis(16));
        let now = clock.now();
        let dt = (now - self.frame).as_secs_f32().min(0.033);
        self.frame = now;
        dt
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.was_pressed(Key::Escape) { self.running = false; }
        if self.demo && keys.was_pressed(Key::Space) {
            self.demo = false;
            self.paddle = self.setup.paddle;
            self.balls = pair(&self.setup);
        }
        let up = keys.is_down(Key::W) || keys.is_down(Key::Up);
        let down = keys.is_down(Key::S) || keys.is_down(Key::Down);
        self.control = if up == down { 0.0 } else if up { -1.0 } else { 1.0 };
    }

    fn update(&mut self, dt: f32) {
        for star in &mut self.stars { star.x = (star.x - 30.0 * dt).rem_euclid(self.setup.court.x); }
        let control = if self.demo { self.autopilot() } else { self.control };
        let border = self.setup.wall_thickness;
        self.paddle.pos.y += control * self.setup.paddle_speed * dt;
        self.paddle.pos.y = self.paddle.pos.y.clamp(border, self.setup.court.y - border - self.paddle.size.y);
        for (ball, v) in &mut self.balls {
            ball.pos += *v * dt;
            bounce(ball, v, self.paddle, &self.setup);
        }
        self.balls.retain(|(ball, _)| ball.right() >= 0.0);
        if self.balls.is_empty() {
            if self.demo { self.balls = pair(&self.setup); } else { self.running = false; }
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(5, 5, 20));
        for star in &self.stars { canvas.circle(*star, 1.5, Color::GRAY); }
        for wall in self.setup.walls() { canvas.wall(wall, Color::CYAN); }
        canvas.paddle(self.paddle, Color::WHITE);
        for (ball, _) in &self.balls { canvas.ball(*ball, Color::WHITE); }
        if self.demo {
            canvas.text("SPACE PONG", self.setup.court * Vec2::new(0.28, 0.2), 84.0, Color::YELLOW);
            canvas.text("press space to play", self.setup.court * Vec2::new(0.35, 0.7), 30.0, Color::WHITE);
        }
    }

    fn is_running(&self) -> bool { self.running }
}
