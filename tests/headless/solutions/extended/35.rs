//! Extras: a fixed 120 Hz step with interpolation, a spinning pictured ball, and pausing with Space.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup, Vec2};
use std::time::Duration;

const STEP: f32 = 1.0 / 120.0;

#[derive(Clone, Copy)]
struct World { paddle: Rect, ball: Rect, vel: Vec2, spin: f32 }

fn advance(mut w: World, setup: &Setup, axis: f32) -> World {
    let [ceiling, floor, back] = setup.walls();
    w.paddle.pos.y += axis * setup.paddle_speed * STEP;
    w.paddle.pos.y = w.paddle.pos.y.clamp(ceiling.bottom(), floor.top() - w.paddle.size.y);
    w.ball.pos += w.vel * STEP;
    w.spin += w.vel.x * STEP / 50.0;
    if w.ball.top() < ceiling.bottom() {
        w.ball.pos.y = ceiling.bottom();
        w.vel.y = w.vel.y.abs();
    }
    if w.ball.bottom() > floor.top() {
        w.ball.pos.y = floor.top() - w.ball.size.y;
        w.vel.y = -w.vel.y.abs();
    }
    if w.ball.right() > back.left() {
        w.ball.pos.x = back.left() - w.ball.size.x;
        w.vel.x = -w.vel.x.abs();
    }
    if w.ball.overlaps(&w.paddle) && w.ball.center().x > w.paddle.left() {
        w.ball.pos.x = w.paddle.right();
        w.vel.x = w.vel.x.abs();
    }
    w
}

pub struct Game {
    setup: Setup,
    old: World,
    new: World,
    bank: f32,
    axis: f32,
    paused: bool,
    escaped: bool,
    mark: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let w = World { paddle: setup.paddle, ball: setup.ball, vel: setup.ball_velocity, spin: 0.0 };
        Self { setup: setup.clone(), old: w, new: w, bank: 0.0, axis: 0.0, paused: false, escaped: false, mark: Duration::ZERO }
    }

    fn blend(&self, from: Rect, to: Rect) -> Rect {
        Rect::new(from.pos.lerp(to.pos, self.bank / STEP), to.size)
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.mark + Duration::from_millis(16));
        let now = clock.now();
        let real = (now - self.mark).as_secs_f32();
        self.mark = now;
        real.min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        self.escaped = keys.is_down(Key::Escape);
        self.paused ^= keys.was_pressed(Key::Space);
        self.axis = match (keys.is_down(Key::W) || keys.is_down(Key::Up), keys.is_down(Key::S) || keys.is_down(Key::Down)) {
            (true, false) => -1.0,
            (false, true) => 1.0,
            _ => 0.0,
        };
    }

    fn update(&mut self, dt: f32) {
        if self.paused { return; }
        self.bank += dt;
        while self.bank >= STEP {
            self.bank -= STEP;
            self.old = self.new;
            self.new = advance(self.new, &self.setup, self.axis);
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(15, 25, 45));
        for wall in self.setup.walls() { canvas.wall(wall, Color::rgb(90, 110, 160)); }
        canvas.image("paddle.png", self.blend(self.old.paddle, self.new.paddle), 0.0, Color::GREEN);
        canvas.image("ball.png", self.blend(self.old.ball, self.new.ball), self.new.spin, Color::ORANGE);
        if self.paused {
            canvas.rect(Rect::new(Vec2::ZERO, self.setup.court), Color::BLACK.faded(0.5));
            canvas.text("paused", self.setup.court * 0.43, 44.0, Color::WHITE);
        }
    }

    fn is_running(&self) -> bool { !self.escaped && self.new.ball.right() >= 0.0 }
}
