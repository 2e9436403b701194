//! Extras: screen shake, a short freeze on each paddle hit, sparks, and a round ball.
use crate::lab::{Canvas, Clock, Color, Key, Keys, Playable, Random, Rect, Setup};
use glam::{Vec2, vec2};
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(16);
const MAX_DT: f32 = 0.033;

struct Spark { at: Vec2, v: Vec2, life: f32 }

pub struct Game {
    level: Setup,
    player: Rect,
    puck: Rect,
    v: Vec2,
    axis: f32,
    freeze: f32,
    trauma: f32,
    camera: Vec2,
    sparks: Vec<Spark>,
    rng: Random,
    tick: Duration,
    on: bool,
}

impl Game {
    pub fn new(level: &Setup) -> Self {
        Self {
            level: level.clone(), player: level.paddle, puck: level.ball, v: level.ball_velocity, axis: 0.0,
            freeze: 0.0, trauma: 0.0, camera: Vec2::ZERO, sparks: vec![], rng: Random::new(42),
            tick: Duration::ZERO, on: true,
        }
    }

    fn bang(&mut self, strength: f32) {
        self.trauma = self.trauma.max(strength);
        for _ in 0..14 {
            let v = Vec2::from_angle(self.rng.between(0.0, 6.28)) * self.rng.between(60.0, 320.0);
            self.sparks.push(Spark { at: self.puck.center(), v, life: 0.45 });
        }
    }

    fn effects(&mut self, dt: f32) {
        self.trauma = (self.trauma - 3.5 * dt).max(0.0);
        self.camera = vec2(self.rng.between(-7.0, 7.0), self.rng.between(-7.0, 7.0)) * self.trauma;
        self.sparks.retain_mut(|s| {
            s.at += s.v * dt;
            s.life -= dt;
            s.life > 0.0
        });
    }
}

impl Playable for Game {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        clock.sleep_until(self.tick + FRAME);
        let previous = std::mem::replace(&mut self.tick, clock.now());
        (self.tick - previous).as_secs_f32().min(MAX_DT)
    }

    fn process_input(&mut self, keys: &Keys) {
        if keys.is_down(Key::Escape) {
            self.on = false;
        }
        let any = |list: [Key; 2]| f32::from(list.iter().any(|k| keys.is_down(*k)));
        self.axis = any([Key::S, Key::Down]) - any([Key::W, Key::Up]);
    }

    fn update(&mut self, dt: f32) {
        self.effects(dt);
        if self.freeze > 0.0 {
            self.freeze -= dt;
            return;
        }
        let [ceiling, floor, back] = self.level.walls();
        let y = self.player.pos.y + self.axis * self.level.paddle_speed * dt;
        self.player.pos.y = y.clamp(ceiling.bottom(), floor.top() - self.player.size.y);

        let old_right = self.puck.right();
        self.puck.pos += self.v * dt;
        if self.puck.top() < ceiling.bottom() {
            self.puck.pos.y = ceiling.bottom();
            self.v.y = -self.v.y;
            self.bang(0.5);
        }
        if self.puck.bottom() > floor.top() {
            self.puck.pos.y = floor.top() - self.puck.size.y;
            self.v.y = -self.v.y;
            self.bang(0.5);
        }
        if self.puck.right() > back.left() {
            self.puck.pos.x = back.left() - self.puck.size.x;
            self.v.x = -self.v.x;
            self.bang(0.5);
        }
        if self.v.x < 0.0 && old_right > self.player.right() && self.puck.overlaps(&self.player) {
            self.puck.pos.x = self.player.right();
            self.v.x = -self.v.x;
            self.freeze = 0.08;
            self.bang(1.0);
        }
        if self.puck.right() < 0.0 {
            self.on = false;
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(Color::rgb(25, 10, 30));
        for wall in self.level.walls() {
            canvas.wall(wall.moved(self.camera), Color::MAGENTA);
        }
        canvas.paddle(self.player.moved(self.camera), if self.freeze > 0.0 { Color::YELLOW } else { Color::WHITE });
        canvas.circle(self.puck.center() + self.camera, self.puck.size.x / 2.0, Color::WHITE);
        for s in &self.sparks {
            canvas.circle(s.at + self.camera, 1.0 + 8.0 * s.life, Color::ORANGE.faded(s.life * 2.0));
        }
    }

    fn is_running(&self) -> bool {
        self.on
    }
}
