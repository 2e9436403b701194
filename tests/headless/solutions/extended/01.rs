//! Extras: a menu with a quit entry, a 3-2-1 countdown, three lives, a game-over screen.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

const ENTRIES: [&str; 2] = ["Play", "Quit"];

#[derive(Clone, Copy, PartialEq)]
enum Screen { Menu(usize), Countdown(f32), Rally, Over, Closed }

pub struct Game {
    setup: Setup,
    screen: Screen,
    paddle: Rect,
    ball: Rect,
    velocity: Vec2,
    direction: f32,
    lives: u32,
    last: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(), screen: Screen::Menu(0), paddle: setup.paddle, ball: setup.ball,
            velocity: setup.ball_velocity, direction: 0.0, lives: 3, last: Duration::ZERO,
        }
    }

    fn count_in(&mut self) {
        self.ball = self.setup.ball;
        self.velocity = self.setup.ball_velocity;
        self.screen = Screen::Countdown(3.0);
    }

    fn rally(&mut self, dt: f32) {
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
        let level = self.ball.bottom() > self.paddle.top() && self.ball.top() < self.paddle.bottom();
        if level && before.left() >= self.paddle.right() && self.ball.left() < self.paddle.right() {
            self.ball.pos.x = self.paddle.right();
            self.velocity.x = self.velocity.x.abs();
        }
        if self.ball.right() < 0.0 {
            self.lives -= 1;
            if self.lives == 0 { self.screen = Screen::Over } else { self.count_in() }
        }
    }

    fn say(&self, canvas: &mut Canvas, text: &str, height: f32, size: f32, color: Color) {
        let x = (self.setup.court.x - Canvas::text_width(text, size)) / 2.0;
        canvas.text(text, Vec2::new(x, self.setup.court.y * height), size, color);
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
        let up = [Key::W, Key::Up];
        let down = [Key::S, Key::Down];
        self.direction = f32::from(down.iter().any(|k| keys.is_down(*k))) - f32::from(up.iter().any(|k| keys.is_down(*k)));
        let confirm = keys.was_pressed(Key::Enter);
        match self.screen {
            Screen::Menu(_) if keys.was_pressed(Key::Escape) => self.screen = Screen::Closed,
            _ if keys.was_pressed(Key::Escape) => self.screen = Screen::Menu(0),
            Screen::Menu(0) if confirm => {
                self.lives = 3;
                self.paddle = self.setup.paddle;
                self.count_in();
            }
            Screen::Menu(_) if confirm => self.screen = Screen::Closed,
            Screen::Menu(i) if up.iter().chain(&down).any(|k| keys.was_pressed(*k)) => self.screen = Screen::Menu(1 - i),
            Screen::Over if confirm => self.screen = Screen::Menu(0),
            _ => {}
        }
    }

    fn update(&mut self, dt: f32) {
        if matches!(self.screen, Screen::Countdown(_) | Screen::Rally) {
            let wall = self.setup.wall_thickness;
            let y = self.paddle.pos.y + self.direction * self.setup.paddle_speed * dt;
            self.paddle.pos.y = y.clamp(wall, self.setup.court.y - wall - self.paddle.size.y);
        }
        match self.screen {
            Screen::Countdown(left) if left > dt => self.screen = Screen::Countdown(left - dt),
            Screen::Countdown(_) => self.screen = Screen::Rally,
            Screen::Rally => self.rally(dt),
            _ => {}
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(10, 20, 40));
        if let Screen::Menu(chosen) = self.screen {
            self.say(canvas, "PONG", 0.2, 110.0, Color::WHITE);
            for (i, entry) in ENTRIES.iter().enumerate() {
                let color = if i == chosen { Color::YELLOW } else { Color::GRAY };
                self.say(canvas, entry, 0.5 + 0.1 * i as f32, 40.0, color);
            }
            let marker = Vec2::new(self.setup.court.x / 2.0 - 90.0, self.setup.court.y * (0.5 + 0.1 * chosen as f32) + 12.0);
            canvas.rect(Rect::new(marker, self.setup.ball.size), Color::YELLOW);
            return;
        }
        for wall in self.setup.walls() { canvas.wall(wall, Color::WHITE) }
        canvas.paddle(self.paddle, Color::WHITE);
        canvas.ball(self.ball, Color::WHITE);
        for i in 0..self.lives { canvas.rect(Rect::xywh(60.0 + 25.0 * i as f32, 40.0, 15.0, 15.0), Color::RED) }
        match self.screen {
            Screen::Countdown(left) => self.say(canvas, &left.ceil().to_string(), 0.25, 96.0, Color::YELLOW),
            Screen::Over => self.say(canvas, "GAME OVER - Enter for the menu", 0.4, 32.0, Color::RED),
            _ => {}
        }
    }

    fn is_running(&self) -> bool { self.screen != Screen::Closed }
}
