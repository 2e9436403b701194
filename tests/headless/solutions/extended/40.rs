//! Extras: a serve aimed with a swinging arrow, spare balls shown as icons, and a game-over panel with R to retry.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup, Vec2};
use std::time::Duration;

enum Phase { Aiming { time: f32 }, Flying { velocity: Vec2 }, Finished }

pub struct Game {
    setup: Setup,
    phase: Phase,
    paddle: Rect,
    ball: Rect,
    spares: u32,
    stick: f32,
    open: bool,
    began: Duration,
}

fn aim(time: f32) -> Vec2 { Vec2::from_angle(0.8 * (time * 2.5).cos()) }

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self { setup: setup.clone(), phase: Phase::Aiming { time: 0.0 }, paddle: setup.paddle, ball: setup.ball,
            spares: 3, stick: 0.0, open: true, began: Duration::ZERO }
    }

    fn flight(&mut self, mut velocity: Vec2, dt: f32) -> Phase {
        self.ball = self.ball.moved(velocity * dt);
        let near = self.setup.wall_thickness;
        let far = self.setup.court - self.ball.size - near;
        let pos = &mut self.ball.pos;
        // The part of the move that went into a wall is mirrored back out.
        if pos.y < near { pos.y = 2.0 * near - pos.y; velocity.y = velocity.y.abs(); }
        if pos.y > far.y { pos.y = 2.0 * far.y - pos.y; velocity.y = -velocity.y.abs(); }
        if pos.x > far.x { pos.x = 2.0 * far.x - pos.x; velocity.x = -velocity.x.abs(); }
        if self.paddle.overlaps(&self.ball) && self.ball.center().x > self.paddle.left() {
            self.ball.pos.x = self.paddle.right();
            velocity.x = velocity.x.abs();
        }
        if self.ball.right() >= 0.0 { return Phase::Flying { velocity }; }
        if self.spares == 0 { return Phase::Finished; }
        self.spares -= 1;
        self.ball = self.setup.ball;
        Phase::Aiming { time: 0.0 }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        let spent = clock.now() - self.began;
        if spent < Duration::from_millis(16) { clock.sleep(Duration::from_millis(16) - spent); }
        let now = clock.now();
        let dt = (now - self.began).as_secs_f32();
        self.began = now;
        dt.min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.was_pressed(Key::Escape) { self.open = false; }
        self.stick = 0.0;
        if keys.is_down(Key::W) || keys.is_down(Key::Up) { self.stick += -1.0; }
        if keys.is_down(Key::S) || keys.is_down(Key::Down) { self.stick += 1.0; }
        match self.phase {
            Phase::Aiming { time } if keys.was_pressed(Key::F) => {
                self.phase = Phase::Flying { velocity: aim(time) * self.setup.ball_velocity.length() };
            }
            Phase::Finished if keys.was_pressed(Key::R) => *self = Game { began: self.began, ..Game::new(&self.setup) },
            _ => {}
        }
    }

    fn update(&mut self, dt: f32) {
        let limit = self.setup.court.y - self.setup.wall_thickness - self.paddle.size.y;
        self.paddle.pos.y = (self.paddle.pos.y + self.stick * self.setup.paddle_speed * dt).clamp(self.setup.wall_thickness, limit);
        self.phase = match self.phase {
            Phase::Aiming { time } => Phase::Aiming { time: time + dt },
            Phase::Flying { velocity } => self.flight(velocity, dt),
            Phase::Finished => Phase::Finished,
        };
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(235, 230, 215));
        for wall in self.setup.walls() { canvas.wall(wall, Color::BLACK); }
        for i in 0..self.spares {
            canvas.ball(Rect::new(Vec2::new(90.0 + 28.0 * i as f32, 40.0), self.ball.size), Color::RED);
        }
        canvas.paddle(self.paddle, Color::BLUE);
        canvas.ball(self.ball, Color::RED);
        let middle = self.setup.court / 2.0;
        match self.phase {
            Phase::Aiming { time } => {
                canvas.line(self.ball.center() + aim(time) * 20.0, self.ball.center() + aim(time) * 80.0, 3.0, Color::GRAY);
                canvas.text("Press F to fire", middle + Vec2::new(-110.0, 120.0), 28.0, Color::BLACK);
            }
            Phase::Finished => {
                canvas.rect(Rect::from_center(middle, Vec2::new(460.0, 140.0)), Color::BLACK);
                canvas.text("Out of balls. R to retry", middle - Vec2::new(190.0, 15.0), 30.0, Color::WHITE);
            }
            Phase::Flying { .. } => {}
        }
    }

    fn is_running(&self) -> bool { self.open }
}
