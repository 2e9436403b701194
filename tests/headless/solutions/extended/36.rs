//! Extras: a short freeze and flash on a hit, aiming with the paddle, and curtains that close at the end.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup, Sound, Vec2};
use std::time::Duration;

const CURTAIN_SECONDS: f32 = 2.0;

pub struct Game {
    setup: Setup,
    paddle: Rect,
    ball: Rect,
    velocity: Vec2,
    moving: f32,
    freeze: f32,
    ping: bool,
    curtain: Option<f32>,
    running: bool,
    last_frame: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self { setup: setup.clone(), paddle: setup.paddle, ball: setup.ball, velocity: setup.ball_velocity,
            moving: 0.0, freeze: 0.0, ping: false, curtain: None, running: true, last_frame: Duration::ZERO }
    }

    fn collide(&mut self) {
        let edge = self.setup.wall_thickness;
        let corner = self.setup.court - edge;
        if self.ball.top() < edge {
            self.ball.pos.y = edge;
            self.velocity.y = self.velocity.y.abs();
        }
        if self.ball.bottom() > corner.y {
            self.ball.pos.y = corner.y - self.ball.size.y;
            self.velocity.y = -self.velocity.y.abs();
        }
        if self.ball.right() > corner.x {
            self.ball.pos.x = corner.x - self.ball.size.x; self.velocity.x = -self.velocity.x.abs();
        }
        if self.velocity.x < 0.0 && self.ball.overlaps(&self.paddle) && self.ball.center().x > self.paddle.left() {
            let offset = (self.ball.center().y - self.paddle.center().y) / self.paddle.size.y;
            self.velocity = Vec2::from_angle((offset * 1.6).clamp(-0.9, 0.9)) * self.velocity.length();
            self.ball.pos.x = self.paddle.right();
            self.freeze = 0.12;
            self.ping = true;
        }
        if self.ball.right() < 0.0 { self.curtain = Some(0.0); }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        while clock.now() < self.last_frame + Duration::from_millis(16) { std::hint::spin_loop(); }
        let now = clock.now();
        let dt = (now - self.last_frame).as_secs_f32();
        self.last_frame = now;
        dt.min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) { self.running = false; }
        self.moving = 0.0;
        if keys.is_down(Key::Up) || keys.is_down(Key::W) { self.moving = -1.0; }
        if keys.is_down(Key::Down) || keys.is_down(Key::S) { self.moving = 1.0; }
    }

    fn update(&mut self, dt: f32) {
        self.ping = false;
        if let Some(time) = &mut self.curtain {
            *time += dt;
            if *time > CURTAIN_SECONDS { self.running = false; }
            return;
        }
        if self.freeze > 0.0 {
            self.freeze -= dt;
            return;
        }
        let edge = self.setup.wall_thickness;
        self.paddle.pos.y += self.moving * self.setup.paddle_speed * dt;
        self.paddle.pos.y = self.paddle.pos.y.clamp(edge, self.setup.court.y - edge - self.paddle.size.y);
        self.ball.pos += self.velocity * dt;
        self.collide();
    }

    fn draw(&self, canvas: &mut Canvas) {
        let hot = self.freeze > 0.0;
        canvas.clear(if hot { Color::rgb(70, 70, 90) } else { Color::rgb(20, 20, 30) });
        for wall in self.setup.walls() { canvas.wall(wall, Color::WHITE); }
        canvas.paddle(self.paddle, if hot { Color::YELLOW } else { Color::WHITE });
        canvas.ball(self.ball, if hot { Color::RED } else { Color::WHITE });
        if self.ping { canvas.sound(Sound::Paddle); }
        if let Some(time) = self.curtain {
            let court = self.setup.court;
            let width = court.x / 2.0 * (time / 1.2).min(1.0);
            for x in [0.0, court.x - width] { canvas.rect(Rect::xywh(x, 0.0, width, court.y), Color::rgb(130, 0, 20)); }
            if time > 1.2 { canvas.text("FIN", court / 2.0 - 50.0, 70.0, Color::YELLOW); }
        }
    }

    fn is_running(&self) -> bool { self.running }
}
