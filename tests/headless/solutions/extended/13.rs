//! Extras: three round balls from the start (play ends with the last one), dotted trails, a READY/GO countdown, confetti after the end.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Rect, Setup};
use glam::Vec2;
use rand::random_range;
use std::time::Duration;

const COLORS: [Color; 3] = [Color::YELLOW, Color::CYAN, Color::MAGENTA];
const READY: f32 = 1.5;

struct Orb { rect: Rect, vel: Vec2, color: Color, dots: Vec<(Vec2, f32)> }

impl Orb {
    fn fly(&mut self, dt: f32, walls: [Rect; 3], paddle: Rect) {
        self.dots.push((self.rect.center(), 0.2));
        self.dots.retain_mut(|(_, life)| { *life -= dt; *life > 0.0 });
        let past = self.rect.center().x < paddle.right();
        self.rect.pos += self.vel * dt;
        let depths = [
            (Vec2::Y, walls[0].bottom() - self.rect.top()),
            (-Vec2::Y, self.rect.bottom() - walls[1].top()),
            (-Vec2::X, self.rect.right() - walls[2].left()),
            (Vec2::X, if !past && self.rect.overlaps(&paddle) { paddle.right() - self.rect.left() } else { 0.0 }),
        ];
        for (normal, depth) in depths.into_iter().filter(|(_, depth)| *depth > 0.0) {
            self.rect.pos += normal * depth;
            self.vel -= 2.0 * self.vel.dot(normal).min(0.0) * normal;
        }
    }
}

pub struct Game {
    setup: Setup,
    paddle: Rect,
    orbs: Vec<Orb>,
    confetti: Vec<(Vec2, f32)>,
    age: f32,
    survived: f32,
    paddle_velocity: f32,
    leave: bool,
    last: Duration,
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let orbs = [(0.0, 1.0), (0.35, 0.8), (1.1, 0.65)].into_iter().zip(COLORS)
            .map(|((turn, pace), color)| Orb {
                rect: setup.ball, vel: Vec2::from_angle(turn).rotate(setup.ball_velocity) * pace, color, dots: vec![],
            })
            .collect();
        Self {
            setup: setup.clone(), paddle: setup.paddle, orbs, confetti: vec![], age: 0.0, survived: 0.0,
            paddle_velocity: 0.0, leave: false, last: Duration::ZERO,
        }
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.last + Duration::from_secs_f64(0.016));
        let taken = clock.now() - self.last;
        self.last += taken;
        taken.as_secs_f32().min(0.033)
    }

    fn process_input(&mut self, keys: &Keys) {
        self.leave = self.leave || keys.was_pressed(Key::Escape);
        self.paddle_velocity = 0.0;
        if keys.is_down(Key::W) || keys.is_down(Key::Up) { self.paddle_velocity -= self.setup.paddle_speed; }
        if keys.is_down(Key::S) || keys.is_down(Key::Down) { self.paddle_velocity += self.setup.paddle_speed; }
    }

    fn update(&mut self, dt: f32) {
        self.age += dt;
        let court = self.setup.court;
        if self.orbs.is_empty() {
            if self.confetti.len() < 60 {
                self.confetti.push((Vec2::new(random_range(0.0..court.x), 0.0), random_range(120.0..320.0)));
            }
            for (flake, fall) in &mut self.confetti { flake.y = (flake.y + *fall * dt) % court.y; }
            return;
        }
        let walls = self.setup.walls();
        let y = self.paddle.pos.y + self.paddle_velocity * dt;
        self.paddle.pos.y = y.clamp(walls[0].bottom(), walls[1].top() - self.paddle.size.y);
        if self.age < READY { return; }
        self.survived += dt;
        for orb in &mut self.orbs { orb.fly(dt, walls, self.paddle); }
        self.orbs.retain(|orb| orb.rect.right() >= 0.0);
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(35, 30, 45));
        for wall in self.setup.walls() { canvas.wall(wall, Color::WHITE); }
        canvas.paddle(self.paddle, Color::WHITE);
        for orb in self.orbs.iter().rev() {
            let radius = orb.rect.size.x / 2.0;
            for (dot, life) in &orb.dots { canvas.circle(*dot, radius * life * 5.0, orb.color.faded(0.3)); }
            canvas.circle(orb.rect.center(), radius, orb.color);
        }
        for (i, (flake, _)) in self.confetti.iter().enumerate() { canvas.circle(*flake, 6.0, COLORS[i % 3]); }
        let spot = self.setup.court * Vec2::new(0.35, 0.25);
        if self.orbs.is_empty() {
            canvas.text(&format!("You lasted {:.1} s", self.survived), spot, 36.0, Color::WHITE);
        } else if self.age < READY + 0.5 {
            canvas.text(if self.age < READY { "READY" } else { "GO!" }, spot, 80.0, Color::WHITE);
        }
    }

    fn is_running(&self) -> bool { !self.leave }
}
