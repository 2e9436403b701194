//! Extras: a title screen, breakable bricks, and a GAME OVER banner that drops in before the window closes.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use std::time::Duration;

enum Phase { Title, Rally, Ending(f32), Done }

pub struct Game {
    setup: Setup,
    phase: Phase,
    paddle: Rect,
    ball: Rect,
    motion: Vec2,
    steer: f32,
    bricks: Vec<Rect>,
    last_frame: Duration,
}

/// The shortest shift that takes `a` out of `b`.
fn way_out(a: &Rect, b: &Rect) -> Vec2 {
    let x = if a.center().x < b.center().x { b.left() - a.right() } else { b.right() - a.left() };
    let y = if a.center().y < b.center().y { b.top() - a.bottom() } else { b.bottom() - a.top() };
    if x.abs() < y.abs() { Vec2::new(x, 0.0) } else { Vec2::new(0.0, y) }
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let bricks = (0..8)
            .map(|n| Vec2::new(0.72 + 0.08 * (n / 4) as f32, 0.2 + 0.2 * (n % 4) as f32))
            .map(|place| Rect::from_center(place * setup.court, Vec2::new(26.0, 70.0)))
            .collect();
        Self {
            setup: setup.clone(), phase: Phase::Title, paddle: setup.paddle, ball: setup.ball,
            motion: setup.ball_velocity, steer: 0.0, bricks, last_frame: Duration::ZERO,
        }
    }

    fn rally(&mut self, dt: f32) {
        let [top, bottom, right] = self.setup.walls();
        self.paddle.pos.y += self.steer * self.setup.paddle_speed * dt;
        if self.paddle.top() < top.bottom() { self.paddle.pos.y = top.bottom(); }
        if self.paddle.bottom() > bottom.top() { self.paddle.pos.y = bottom.top() - self.paddle.size.y; }

        let reachable = self.ball.left() > self.paddle.left();
        self.ball.pos += self.motion * dt;
        if let Some(i) = self.bricks.iter().position(|b| b.overlaps(&self.ball)) {
            let shift = way_out(&self.ball, &self.bricks.remove(i));
            self.ball.pos += shift;
            if shift.x != 0.0 { self.motion.x = self.motion.x.copysign(shift.x); } else { self.motion.y = self.motion.y.copysign(shift.y); }
        }
        let depths = [top.bottom() - self.ball.top(), self.ball.bottom() - bottom.top(), self.ball.right() - right.left()];
        for (depth, normal) in depths.into_iter().zip([Vec2::Y, Vec2::NEG_Y, Vec2::NEG_X]) {
            if depth > 0.0 {
                self.ball.pos += normal * depth;
                if self.motion.dot(normal) < 0.0 { self.motion = self.motion.reflect(normal); }
            }
        }
        if reachable && self.ball.overlaps(&self.paddle) {
            self.ball.pos.x = self.paddle.right();
            self.motion.x = self.motion.x.abs();
        }
        if self.ball.right() < 0.0 { self.phase = Phase::Ending(0.0); }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.last_frame + Duration::from_millis(16));
        let this_frame = clock.now();
        let dt = (this_frame - self.last_frame).as_secs_f32().min(0.033);
        self.last_frame = this_frame;
        dt
    }

    fn process_input(&mut self, keys: &Keys) {
        if matches!(self.phase, Phase::Title) && keys.was_pressed(Key::Space) { self.phase = Phase::Rally; }
        if keys.was_pressed(Key::Escape) { self.phase = Phase::Done; }
        self.steer = 0.0;
        for (key, sign) in [(Key::W, -1.0), (Key::Up, -1.0), (Key::S, 1.0), (Key::Down, 1.0)] {
            if keys.is_down(key) { self.steer = sign; }
        }
    }

    fn update(&mut self, dt: f32) {
        match self.phase {
            Phase::Rally => self.rally(dt),
            Phase::Ending(t) if t > 3.0 => self.phase = Phase::Done,
            Phase::Ending(t) => self.phase = Phase::Ending(t + dt),
            _ => {}
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(10, 30, 45));
        for wall in self.setup.walls() { canvas.wall(wall, Color::GRAY); }
        if let Phase::Title = self.phase {
            canvas.text("BRICK PONG", self.setup.court * 0.25, 80.0, Color::ORANGE);
            canvas.text("press space", self.setup.court * Vec2::new(0.35, 0.6), 30.0, Color::WHITE);
            return;
        }
        for brick in &self.bricks { canvas.rect(*brick, Color::ORANGE); }
        canvas.paddle(self.paddle, Color::CYAN);
        canvas.ball(self.ball, Color::WHITE);
        if let Phase::Ending(t) = self.phase {
            let y = -100.0 + t.min(1.0) * self.setup.court.y / 2.0;
            canvas.rect(Rect::xywh(0.0, y, self.setup.court.x, 100.0), Color::RED);
            canvas.text("GAME OVER", Vec2::new(self.setup.court.x / 2.0 - 150.0, y + 18.0), 64.0, Color::WHITE);
        }
    }

    fn is_running(&self) -> bool { !matches!(self.phase, Phase::Done) }
}
