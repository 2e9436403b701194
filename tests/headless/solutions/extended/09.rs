//! Extras: the paddle recoils and squashes on a hit, the pieces shake while the walls stay still, a line trail, a ball that shatters at the end.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::{Vec2, vec2};
use std::f32::consts::TAU;
use std::time::Duration;

enum Phase { Playing, Shattered { age: f32, at: Vec2 }, Finished }

pub struct Game {
    setup: Setup,
    phase: Phase,
    paddle: Rect,
    ball: Rect,
    velocity: Vec2,
    motion: f32,
    since_paddle: f32,
    since_bounce: f32,
    path: Vec<Vec2>,
    last_frame: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        Self {
            setup: setup.clone(), phase: Phase::Playing, paddle: setup.paddle, ball: setup.ball,
            velocity: setup.ball_velocity, motion: 0.0, since_paddle: 9.0, since_bounce: 9.0,
            path: Vec::new(), last_frame: Duration::ZERO,
        }
    }

    fn play(&mut self, dt: f32) {
        let [top, bottom, right] = self.setup.walls();
        let y = self.paddle.pos.y + self.motion * self.setup.paddle_speed * dt;
        self.paddle.pos.y = y.clamp(top.bottom(), bottom.top() - self.paddle.size.y);
        let (start, heading) = (self.ball, self.velocity);
        self.ball.pos += self.velocity * dt;
        if self.ball.top() < top.bottom() {
            self.ball.pos.y = top.bottom();
            self.velocity.y = heading.y.abs();
        } else if self.ball.bottom() > bottom.top() {
            self.ball.pos.y = bottom.top() - self.ball.size.y;
            self.velocity.y = -heading.y.abs();
        }
        if self.ball.right() > right.left() {
            self.ball.pos.x = right.left() - self.ball.size.x;
            self.velocity.x = -heading.x.abs();
        } else if start.center().x >= self.paddle.right() && self.ball.overlaps(&self.paddle) {
            self.ball.pos.x = self.paddle.right();
            self.velocity.x = heading.x.abs();
            self.since_paddle = 0.0;
        }
        if heading != self.velocity { self.since_bounce = 0.0; }
        self.path.push(self.ball.center());
        if self.path.len() > 20 { self.path.remove(0); }
        if self.ball.right() < 0.0 {
            self.phase = Phase::Shattered { age: 0.0, at: self.ball.center() };
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.last_frame + clock.frame_budget());
        let now = clock.now();
        let real = (now - self.last_frame).as_secs_f32();
        self.last_frame = now;
        real.min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.was_pressed(Key::Escape) { self.phase = Phase::Finished; }
        let held = |pair: [Key; 2]| f32::from(pair.into_iter().any(|key| keys.is_down(key)));
        self.motion = held([Key::S, Key::Down]) - held([Key::W, Key::Up]);
    }

    fn update(&mut self, dt: f32) {
        self.since_paddle += dt;
        self.since_bounce += dt;
        match &mut self.phase {
            Phase::Playing => self.play(dt),
            Phase::Shattered { age, .. } if *age < 1.5 => *age += dt,
            _ => self.phase = Phase::Finished,
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(240, 230, 210));
        for wall in self.setup.walls() { canvas.wall(wall, Color::rgb(70, 50, 40)); }
        let t = self.since_bounce;
        let shake = vec2((t * 90.0).sin(), (t * 70.0).sin()) * 4.0 * (1.0 - t / 0.2).max(0.0);
        let kick = (1.0 - self.since_paddle / 0.25).max(0.0);
        let size = self.paddle.size * vec2(1.0 - 0.35 * kick, 1.0 + 0.15 * kick);
        canvas.paddle(Rect::from_center(self.paddle.center() + shake - Vec2::X * 7.0 * kick, size), Color::rgb(30, 90, 160));
        if let Phase::Shattered { age, at } = self.phase {
            for i in 0..24 {
                let way = Vec2::from_angle(i as f32 / 24.0 * TAU) * (200.0 + 70.0 * (i % 3) as f32);
                let shard = at + way * age + Vec2::Y * 150.0 * age * age;
                canvas.rect(Rect::from_center(shard, self.setup.ball.size * 0.6), Color::RED);
            }
            return;
        }
        for (i, pair) in self.path.windows(2).enumerate() {
            canvas.line(pair[0], pair[1], 1.0 + i as f32 * 0.4, Color::ORANGE.faded(0.5));
        }
        canvas.ball(self.ball.moved(shake), Color::RED);
    }

    fn is_running(&self) -> bool { !matches!(self.phase, Phase::Finished) }
}
