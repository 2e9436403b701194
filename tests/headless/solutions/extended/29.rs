//! Extras: a title screen, three lives and a game-over screen.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup, Vec2};
use std::time::Duration;

#[derive(PartialEq)]
enum Screen { Title, Playing, Over, Closed }

pub struct Game {
    setup: Setup,
    screen: Screen,
    paddle: Rect,
    ball: Rect,
    vel: Vec2,
    dir: f32,
    lives: u32,
    last: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self { setup: setup.clone(), screen: Screen::Title, paddle: setup.paddle, ball: setup.ball,
            vel: setup.ball_velocity, dir: 0.0, lives: 3, last: Duration::ZERO }
    }

    fn banner(&self, canvas: &mut Canvas, text: &str, y: f32, size: f32) {
        let x = (self.setup.court.x - Canvas::text_width(text, size)) / 2.0;
        canvas.text(text, Vec2::new(x, y), size, Color::YELLOW);
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.last + Duration::from_millis(16));
        let now = clock.now();
        let dt = (now - self.last).as_secs_f32();
        self.last = now;
        dt.min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.was_pressed(Key::Escape) {
            self.screen = Screen::Closed;
        } else if keys.was_pressed(Key::Enter) && self.screen != Screen::Playing {
            self.lives = 3;
            self.screen = Screen::Playing;
        }
        self.dir = 0.0;
        if keys.is_down(Key::W) || keys.is_down(Key::Up) { self.dir -= 1.0; }
        if keys.is_down(Key::S) || keys.is_down(Key::Down) { self.dir += 1.0; }
    }

    fn update(&mut self, dt: f32) {
        if self.screen != Screen::Playing { return; }
        let [top, bottom, right] = self.setup.walls();
        self.paddle.pos.y += self.dir * self.setup.paddle_speed * dt;
        self.paddle.pos.y = self.paddle.pos.y.clamp(top.bottom(), bottom.top() - self.paddle.size.y);
        self.ball.pos += self.vel * dt;
        if self.ball.top() < top.bottom() {
            self.ball.pos.y = top.bottom();
            self.vel.y = self.vel.y.abs();
        }
        if self.ball.bottom() > bottom.top() {
            self.ball.pos.y = bottom.top() - self.ball.size.y; self.vel.y = -self.vel.y.abs();
        }
        if self.ball.right() > right.left() {
            self.ball.pos.x = right.left() - self.ball.size.x;
            self.vel.x = -self.vel.x.abs();
        }
        if self.vel.x < 0.0 && self.ball.overlaps(&self.paddle) && self.ball.center().x > self.paddle.left() {
            self.ball.pos.x = self.paddle.right();
            self.vel.x = -self.vel.x;
        }
        if self.ball.right() < 0.0 {
            self.lives -= 1;
            self.ball = self.setup.ball;
            self.vel = self.setup.ball_velocity;
            if self.lives == 0 { self.screen = Screen::Over; }
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(10, 10, 60));
        match self.screen {
            Screen::Title => {
                self.banner(canvas, "PONG!", 200.0, 120.0);
                self.banner(canvas, "hit enter", 400.0, 30.0);
            }
            Screen::Over => {
                self.banner(canvas, "GAME OVER", 200.0, 90.0);
                self.banner(canvas, "enter = again, esc = quit", 400.0, 30.0);
            }
            _ => {
                for wall in self.setup.walls() { canvas.wall(wall, Color::WHITE); }
                canvas.paddle(self.paddle, Color::WHITE);
                canvas.ball(self.ball, Color::WHITE);
                self.banner(canvas, &format!("Lives: {}", self.lives), 30.0, 24.0);
            }
        }
    }

    fn is_running(&self) -> bool { self.screen != Screen::Closed }
}
