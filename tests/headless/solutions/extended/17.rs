//! Extras: a menu with three entries, a 3-2-1 countdown, three lives and a game-over screen.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
enum Screen { Menu, Help, Count(f32), Play, Over }

const ITEMS: [&str; 3] = ["Play", "How to play", "Quit"];

pub struct Game {
    s: Setup,
    screen: Screen,
    item: usize,
    paddle: Rect,
    ball: Rect,
    vel: Vec2,
    dir: f32,
    lives: u32,
    last: Duration,
    alive: bool,
}

impl Game {
    pub fn new(s: &Setup) -> Self {
        Game {
            s: s.clone(), screen: Screen::Menu, item: 0, paddle: s.paddle, ball: s.ball,
            vel: s.ball_velocity, dir: 0.0, lives: 3, last: Duration::ZERO, alive: true,
        }
    }

    fn serve(&mut self) {
        self.ball = self.s.ball;
        self.vel = self.s.ball_velocity;
        self.screen = Screen::Count(3.0);
    }

    fn fly(&mut self, dt: f32) {
        let before = self.ball;
        self.ball.pos += self.vel * dt;
        let [top, bottom, right] = self.s.walls();
        if self.ball.top() < top.bottom() {
            self.ball.pos.y = top.bottom();
            self.vel.y = self.vel.y.abs();
        }
        if self.ball.bottom() > bottom.top() {
            self.ball.pos.y = bottom.top() - self.ball.size.y;
            self.vel.y = -self.vel.y.abs();
        }
        if self.ball.right() > right.left() {
            self.ball.pos.x = right.left() - self.ball.size.x;
            self.vel.x = -self.vel.x.abs();
        }
        if self.vel.x < 0.0 && self.ball.overlaps(&self.paddle) && before.left() >= self.paddle.left() {
            self.ball.pos.x = self.paddle.right();
            self.vel.x = -self.vel.x;
        }
        if self.ball.right() < 0.0 {
            self.lives -= 1;
            if self.lives == 0 { self.screen = Screen::Over } else { self.serve() }
        }
    }

    fn say(&self, c: &mut Canvas, text: &str, y: f32, size: f32, color: Color) {
        c.text(text, Vec2::new((self.s.court.x - Canvas::text_width(text, size)) / 2.0, y), size, color);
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

    fn process_input(&mut self, k: &Keys) {
        if k.is_down(Key::Escape) { self.alive = false; }
        let enter = k.was_pressed(Key::Enter);
        match self.screen {
            Screen::Menu => {
                if k.was_pressed(Key::Down) || k.was_pressed(Key::S) { self.item = (self.item + 1) % 3; }
                if k.was_pressed(Key::Up) || k.was_pressed(Key::W) { self.item = (self.item + 2) % 3; }
                match (enter, self.item) {
                    (true, 0) => { self.lives = 3; self.serve(); }
                    (true, 1) => self.screen = Screen::Help,
                    (true, _) => self.alive = false,
                    _ => {}
                }
            }
            Screen::Help | Screen::Over if enter => self.screen = Screen::Menu,
            _ => {}
        }
        self.dir = 0.0;
        if k.is_down(Key::W) || k.is_down(Key::Up) { self.dir -= 1.0; }
        if k.is_down(Key::S) || k.is_down(Key::Down) { self.dir += 1.0; }
    }

    fn update(&mut self, dt: f32) {
        match self.screen {
            Screen::Count(t) => self.screen = if t > dt { Screen::Count(t - dt) } else { Screen::Play },
            Screen::Play => {}
            _ => return,
        }
        let low = self.s.court.y - self.s.wall_thickness - self.paddle.size.y;
        self.paddle.pos.y = (self.paddle.pos.y + self.dir * self.s.paddle_speed * dt).clamp(self.s.wall_thickness, low);
        if self.screen == Screen::Play { self.fly(dt); }
    }

    fn draw(&self, c: &mut Canvas) {
        c.clear(Color::rgb(20, 20, 50));
        match self.screen {
            Screen::Menu => {
                self.say(c, "PONG", 100.0, 110.0, Color::WHITE);
                for (i, name) in ITEMS.iter().enumerate() {
                    self.say(c, name, 280.0 + 55.0 * i as f32, 36.0, if i == self.item { Color::YELLOW } else { Color::GRAY });
                }
            }
            Screen::Help => self.say(c, "W and S move. Enter goes back.", 280.0, 28.0, Color::WHITE),
            Screen::Over => self.say(c, "GAME OVER", 260.0, 80.0, Color::RED),
            Screen::Count(_) | Screen::Play => {
                for w in self.s.walls() { c.wall(w, Color::WHITE); }
                c.paddle(self.paddle, Color::GREEN);
                c.ball(self.ball, Color::WHITE);
                for i in 0..self.lives { c.rect(Rect::xywh(60.0 + 24.0 * i as f32, 40.0, 15.0, 15.0), Color::WHITE); }
                if let Screen::Count(t) = self.screen { self.say(c, &t.ceil().to_string(), 140.0, 120.0, Color::YELLOW); }
            }
        }
    }

    fn is_running(&self) -> bool { self.alive }
}
