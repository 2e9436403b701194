//! Trails, sparks, flashes and sounds. They age by ticks, so they too look the same at any frame rate.

use super::rules::Edge;
use super::world::{Ball, BallState, Event, TICK, World};
use crate::engine::ui;
use crate::lab::{Canvas, Color, Rect, Sound};
use glam::Vec2;

const TRAIL_LENGTH: usize = 10;
const TICKS_BETWEEN_TRAIL_MARKS: u64 = 14;
const SPARK_SECONDS: f32 = 0.3;
const FLASH_SECONDS: f32 = 0.18;
const GOAL_SECONDS: f32 = 0.6;

#[derive(Clone, Copy)]
struct Spark {
    tick: u64,
    at: Vec2,
    /// Which way the ball left.
    heading: Vec2,
}

pub struct Effects {
    tick: u64,
    /// For each ball, its latest places, the newest first.
    trails: Vec<[Option<Vec2>; TRAIL_LENGTH]>,
    sparks: [Option<Spark>; 24],
    /// When each paddle last returned a ball.
    returns: Vec<Option<u64>>,
    goal: Option<(u64, Edge)>,
    /// Which of `Sound::ALL` this frame starts.
    pub sounds: [bool; Sound::ALL.len()],
}

impl Effects {
    pub fn new(world: &World) -> Self {
        let (trails, returns) =
            (vec![[None; TRAIL_LENGTH]; world.balls.len()], vec![None; world.paddles.len()]);
        Self { tick: 0, trails, sparks: [None; _], returns, goal: None, sounds: [false; _] }
    }

    pub fn tick(&mut self, world: &World) {
        self.tick += 1;
        if self.tick.is_multiple_of(TICKS_BETWEEN_TRAIL_MARKS) {
            for (trail, ball) in self.trails.iter_mut().zip(&world.balls) {
                trail.rotate_right(1);
                trail[0] = (ball.state == BallState::Flying).then(|| ball.body.center().as_vec2());
            }
        }
    }

    pub fn on(&mut self, event: Event, ball: &Ball) {
        let sound = match event {
            Event::Returned { paddle } => {
                self.returns[paddle] = Some(self.tick);
                Sound::Paddle
            }
            Event::Brick { broke: true } => Sound::Paddle,
            Event::Brick { broke: false } | Event::Wall => Sound::Wall,
        };
        self.sounds[sound as usize] = true;
        self.sparks.rotate_right(1);
        let (at, heading) = (ball.body.center().as_vec2(), ball.velocity.as_vec2().normalize_or_zero());
        self.sparks[0] = Some(Spark { tick: self.tick, at, heading });
    }

    pub fn on_goal(&mut self, edge: Edge) {
        self.goal = Some((self.tick, edge));
        self.sounds[Sound::Score as usize] = true;
    }

    /// Falls from 1 at `tick` to 0 after `seconds`.
    fn freshness(&self, tick: u64, seconds: f32) -> f32 {
        (1.0 - (self.tick - tick) as f32 * TICK as f32 / seconds).max(0.0)
    }

    pub fn draw(&self, canvas: &mut Canvas, world: &World, court: Vec2) {
        let mut glow = |rect, color: Color, opacity: f32| {
            if opacity > 0.0 {
                canvas.rect(rect, color.faded(opacity));
            }
        };
        if let Some((tick, edge)) = self.goal {
            glow(edge.strip(court, 14.0), ui::CORAL, self.freshness(tick, GOAL_SECONDS) * 0.8);
        }
        for (trail, ball) in self.trails.iter().zip(&world.balls) {
            for (age, at) in trail.iter().enumerate().filter_map(|(age, at)| Some((age, (*at)?))) {
                let strength = 1.0 - age as f32 / TRAIL_LENGTH as f32;
                glow(Rect::from_center(at, ball.body.size().as_vec2() * strength), ui::SKY, strength * 0.45);
            }
        }
        for (paddle, tick) in world.paddles.iter().zip(&self.returns) {
            let fresh = tick.map_or(0.0, |tick| self.freshness(tick, FLASH_SECONDS));
            glow(paddle.body.rect().grown(9.0 * fresh), ui::INK, fresh * 0.5);
        }
        for spark in self.sparks.iter().flatten() {
            let fresh = self.freshness(spark.tick, SPARK_SECONDS);
            for fan in [-1.6, -0.7, 0.0, 0.7, 1.6] {
                let away = (spark.heading + spark.heading.perp() * fan).normalize_or_zero() * 46.0;
                glow(
                    Rect::from_center(spark.at + away * (1.0 - fresh * fresh), Vec2::splat(5.0)),
                    ui::AMBER,
                    fresh,
                );
            }
        }
    }
}
