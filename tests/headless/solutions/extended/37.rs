//! Extras: a computer opponent before the right wall, a scoreboard, and a match that ends at five misses.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup, Vec2};
use std::time::Duration;

pub struct Game {
    setup: Setup,
    me: Rect,
    cpu: Rect,
    ball: Rect,
    vel: Vec2,
    my_dir: f32,
    my_points: u32,
    cpu_points: u32,
    wait: f32,
    t0: Duration,
    exit: bool,
}

fn keep_inside(paddle: &mut Rect, setup: &Setup) {
    let t = setup.wall_thickness;
    if paddle.top() < t { paddle.pos.y = t; }
    if paddle.bottom() > setup.court.y - t { paddle.pos.y = setup.court.y - t - paddle.size.y; }
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let mut cpu = setup.paddle;
        cpu.pos.x = setup.court.x - setup.wall_thickness - 45.0;
        Self { setup: setup.clone(), me: setup.paddle, cpu, ball: setup.ball, vel: setup.ball_velocity,
            my_dir: 0.0, my_points: 0, cpu_points: 0, wait: 0.0, t0: Duration::ZERO, exit: false }
    }

    fn think(&mut self, dt: f32) {
        let target = if self.vel.x > 0.0 { self.ball.center().y } else { self.setup.court.y / 2.0 };
        let most = self.setup.paddle_speed * 0.35 * dt;
        self.cpu.pos.y += (target - self.cpu.center().y).clamp(-most, most);
        keep_inside(&mut self.cpu, &self.setup);
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.t0 + Duration::from_millis(16));
        let t1 = clock.now();
        let dt = t1.as_secs_f64() - self.t0.as_secs_f64();
        self.t0 = t1;
        dt.min(0.033) as f32
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) { self.exit = true; }
        let up = keys.is_down(Key::W) | keys.is_down(Key::Up);
        let down = keys.is_down(Key::S) | keys.is_down(Key::Down);
        self.my_dir = (down as i8 - up as i8) as f32;
    }

    fn update(&mut self, dt: f32) {
        self.me.pos.y += self.my_dir * self.setup.paddle_speed * dt;
        keep_inside(&mut self.me, &self.setup);
        self.think(dt);
        if self.wait > 0.0 { self.wait -= dt; return; }
        let before = self.ball;
        self.ball.pos += self.vel * dt;
        let walls = self.setup.walls();
        if self.ball.top() < walls[0].bottom() { self.ball.pos.y = walls[0].bottom(); self.vel.y = self.vel.y.abs(); }
        if self.ball.bottom() > walls[1].top() { self.ball.pos.y = walls[1].top() - self.ball.size.y; self.vel.y = -self.vel.y.abs(); }
        if self.ball.right() > walls[2].left() {
            self.ball.pos.x = walls[2].left() - self.ball.size.x;
            self.vel.x = -self.vel.x.abs();
            self.my_points += 1;
        }
        if self.vel.x > 0.0 && before.right() <= self.cpu.left() && self.ball.overlaps(&self.cpu) {
            self.ball.pos.x = self.cpu.left() - self.ball.size.x;
            self.vel.x = -self.vel.x;
        }
        if self.ball.overlaps(&self.me) && self.ball.center().x > self.me.left() {
            self.ball.pos.x = self.me.right();
            self.vel.x = self.vel.x.abs();
        }
        if self.ball.right() < 0.0 {
            self.cpu_points += 1;
            self.ball = self.setup.ball;
            self.vel = self.setup.ball_velocity;
            self.wait = 1.0;
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::BLACK);
        let score = format!("YOU {} : {} CPU", self.my_points, self.cpu_points);
        canvas.text(&score, Vec2::new(self.setup.court.x / 2.0 - 140.0, 40.0), 40.0, Color::GRAY);
        for wall in self.setup.walls() { canvas.wall(wall, Color::WHITE); }
        canvas.paddle(self.cpu, Color::WHITE);
        canvas.paddle(self.me, Color::WHITE);
        canvas.ball(self.ball, Color::WHITE);
    }

    fn is_running(&self) -> bool { !self.exit && self.cpu_points < 5 }
}
