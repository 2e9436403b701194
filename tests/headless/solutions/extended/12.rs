//! Extras: a title with a demo rally behind it, Escape pauses into a Resume/Quit menu, a random-angle serve, ten lives, a starfield.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Random, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

#[derive(PartialEq, Clone, Copy)]
enum Mode { Title, Play, Pause { on_quit: bool }, Exit }

pub struct Game {
    setup: Setup,
    mode: Mode,
    paddle: Rect,
    ball: Rect,
    velocity: Vec2,
    axis: f32,
    lives: usize,
    stars: Vec<(Vec2, f32)>,
    random: Random,
    frame: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let mut random = Random::new(rand::random());
        let stars = (0..70)
            .map(|_| (setup.court * Vec2::new(random.between(0.0, 1.0), random.between(0.0, 1.0)), random.between(1.0, 3.0)))
            .collect();
        Self {
            setup: setup.clone(), mode: Mode::Title, paddle: setup.paddle, ball: setup.ball,
            velocity: setup.ball_velocity, axis: 0.0, lives: 0, stars, random, frame: Duration::ZERO,
        }
    }

    fn serve(&mut self) {
        self.ball = self.setup.ball;
        self.velocity = Vec2::from_angle(self.random.between(-0.8, 0.8)) * self.setup.ball_velocity.length();
    }

    fn simulate(&mut self, axis: f32, dt: f32) {
        let [top, bottom, right] = self.setup.walls();
        let (paddle, ball, v) = (&mut self.paddle, &mut self.ball, &mut self.velocity);
        paddle.pos.y = (paddle.pos.y + axis * self.setup.paddle_speed * dt).clamp(top.bottom(), bottom.top() - paddle.size.y);
        let clear = ball.left() >= paddle.right();
        ball.pos += *v * dt;
        if ball.top() <= top.bottom() { ball.pos.y = top.bottom(); v.y = v.y.abs(); }
        if ball.bottom() >= bottom.top() { ball.pos.y = bottom.top() - ball.size.y; v.y = -v.y.abs(); }
        if ball.right() >= right.left() { ball.pos.x = right.left() - ball.size.x; v.x = -v.x.abs(); }
        if clear && ball.overlaps(paddle) { ball.pos.x = paddle.right(); v.x = v.x.abs(); }
        if ball.right() < 0.0 {
            self.serve();
            self.lives = self.lives.saturating_sub(1);
            if self.lives == 0 { self.mode = Mode::Title; }
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.frame + clock.frame_budget());
        let last = std::mem::replace(&mut self.frame, clock.now());
        (self.frame - last).as_secs_f32().min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        let down = |a, b| keys.is_down(a) || keys.is_down(b);
        self.axis = f32::from(down(Key::S, Key::Down)) - f32::from(down(Key::W, Key::Up));
        let escape = keys.was_pressed(Key::Escape);
        let go = keys.was_pressed(Key::Space) || keys.was_pressed(Key::Enter);
        self.mode = match self.mode {
            Mode::Title | Mode::Pause { .. } if escape => Mode::Exit,
            Mode::Title if go => {
                self.lives = 10;
                self.paddle = self.setup.paddle;
                self.serve();
                Mode::Play
            }
            Mode::Play if escape => Mode::Pause { on_quit: false },
            Mode::Pause { on_quit } if go => if on_quit { Mode::Exit } else { Mode::Play },
            Mode::Pause { .. } if self.axis != 0.0 => Mode::Pause { on_quit: self.axis > 0.0 },
            same => same,
        };
    }

    fn update(&mut self, dt: f32) {
        for (star, depth) in &mut self.stars {
            star.x = (star.x - *depth * 25.0 * dt).rem_euclid(self.setup.court.x);
        }
        match self.mode {
            Mode::Title => self.simulate(((self.ball.center().y - self.paddle.center().y) / 25.0).clamp(-1.0, 1.0), dt),
            Mode::Play => self.simulate(self.axis, dt),
            _ => {}
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(4, 4, 20));
        for (star, depth) in &self.stars { canvas.circle(*star, *depth * 0.7, Color::WHITE.faded(0.5)); }
        for wall in self.setup.walls() { canvas.wall(wall, Color::rgb(90, 90, 200)); }
        canvas.paddle(self.paddle, Color::WHITE);
        canvas.ball(self.ball, Color::YELLOW);
        let lines = match self.mode {
            Mode::Title => ["STAR PONG", "Space to start", "Esc to quit"],
            Mode::Pause { on_quit: false } => ["PAUSED", "> Resume", "  Quit (Esc)"],
            Mode::Pause { on_quit: true } => ["PAUSED", "  Resume", "> Quit (Esc)"],
            _ => return canvas.text(&"*".repeat(self.lives), Vec2::new(60.0, 30.0), 30.0, Color::RED),
        };
        canvas.rect(Rect::new(Vec2::ZERO, self.setup.court), Color::BLACK.faded(0.5));
        for (row, line) in lines.iter().enumerate() {
            canvas.text(line, self.setup.court * 0.33 + Vec2::Y * 70.0 * row as f32, 44.0, Color::WHITE);
        }
    }

    fn is_running(&self) -> bool { self.mode != Mode::Exit }
}
