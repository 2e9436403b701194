//! What makes a hit feel good. None of it changes the game: take it all away, and the same keys give the
//! same score. Effects age by ticks, so they too look the same at any frame rate.

use super::palette::Palette;
use super::rules::{BallShape, Edge};
use super::world::{Ball, BallState, Event, TICK, World};
use crate::engine::ui;
use crate::lab::{Canvas, Color, Rect, Sound};
use glam::Vec2;

const TRAIL_LENGTH: usize = 10;
const TICKS_BETWEEN_TRAIL_MARKS: u64 = 14;
const SPARK_SECONDS: f32 = 0.3;
const FLASH_SECONDS: f32 = 0.18;
const GOAL_SECONDS: f32 = 0.6;
/// How long a shake lasts, and its pixels after a hit and after a goal.
const SHAKE_SECONDS: f32 = 0.2;
const HIT_SHAKE: f32 = 4.0;
const GOAL_SHAKE: f32 = 10.0;
/// How long a return stops the game. Stops that come closer together than this many ticks would be a stutter.
const STOP_SECONDS: f32 = 0.045;
const TICKS_BETWEEN_STOPS: u64 = 600;
/// The pitch climbs these semitones, a step for each return: a scale on which no two notes clash.
const SCALE: [f32; 11] = [0.0, 2.0, 4.0, 7.0, 9.0, 12.0, 14.0, 16.0, 19.0, 21.0, 24.0];

/// In the order in which F2 adds them.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Effect {
    None,
    Trail,
    Flash,
    Particles,
    Shake,
    Stop,
    Pitch,
}

impl Effect {
    pub const ALL: [Effect; 7] = [
        Effect::None,
        Effect::Trail,
        Effect::Flash,
        Effect::Particles,
        Effect::Shake,
        Effect::Stop,
        Effect::Pitch,
    ];
    pub const LAST: Effect = Effect::Pitch;

    /// What it adds to those before it.
    pub fn words(self) -> &'static str {
        match self {
            Effect::None => "No effects. Press F2 to add them one by one",
            Effect::Trail => "+ trail: the ball's last few places",
            Effect::Flash => "+ flash: the paddle lights up on a hit",
            Effect::Particles => "+ particles: sparks fly from each bounce",
            Effect::Shake => "+ shake: the picture moves by a few pixels",
            Effect::Stop => "+ hit stop: dt is 0 for 45 ms after a return",
            Effect::Pitch => "+ pitch: each return sounds higher. That is all",
        }
    }
}

#[derive(Clone, Copy)]
struct Spark {
    tick: u64,
    at: Vec2,
    /// Which way the ball left.
    heading: Vec2,
}

pub struct Effects {
    /// The last of those that are on.
    pub up_to: Effect,
    tick: u64,
    /// For each ball, its latest places, the newest first.
    trails: Vec<[Option<Vec2>; TRAIL_LENGTH]>,
    sparks: [Option<Spark>; 24],
    /// When each paddle last returned a ball.
    returns: Vec<Option<u64>>,
    goal: Option<(u64, Edge)>,
    /// When the picture was last knocked, and by how many pixels.
    knock: (u64, f32),
    last_stop: Option<u64>,
    stop_seconds_left: f32,
    /// Which of `Sound::ALL` this frame starts.
    pub sounds: [bool; Sound::ALL.len()],
}

impl Effects {
    pub fn new(world: &World, up_to: Effect) -> Self {
        let (trails, returns) =
            (vec![[None; TRAIL_LENGTH]; world.balls.len()], vec![None; world.paddles.len()]);
        Self {
            up_to,
            tick: 0,
            trails,
            sparks: [None; _],
            returns,
            goal: None,
            knock: (0, 0.0),
            last_stop: None,
            stop_seconds_left: 0.0,
            sounds: [false; _],
        }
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
                self.knock = (self.tick, HIT_SHAKE);
                if self.has(Effect::Stop)
                    && self.last_stop.is_none_or(|tick| self.tick - tick >= TICKS_BETWEEN_STOPS)
                {
                    (self.last_stop, self.stop_seconds_left) = (Some(self.tick), STOP_SECONDS);
                }
                Sound::Paddle
            }
            Event::Brick { broke: true } => {
                self.knock = (self.tick, HIT_SHAKE / 2.0);
                Sound::Paddle
            }
            Event::Brick { broke: false } | Event::Wall => Sound::Wall,
        };
        self.sounds[sound as usize] = true;
        self.sparks.rotate_right(1);
        let (at, heading) = (ball.body.center().as_vec2(), ball.velocity.as_vec2().normalize_or_zero());
        self.sparks[0] = Some(Spark { tick: self.tick, at, heading });
    }

    pub fn on_goal(&mut self, edge: Edge) {
        (self.goal, self.knock) = (Some((self.tick, edge)), (self.tick, GOAL_SHAKE));
        self.sounds[Sound::Score as usize] = true;
    }

    fn has(&self, effect: Effect) -> bool {
        effect <= self.up_to
    }

    /// What is left of a frame's dt for the game, once a stop has had its share.
    pub fn after_the_stop(&mut self, dt: f32) -> f32 {
        let stopped = dt.min(self.stop_seconds_left);
        self.stop_seconds_left -= stopped;
        dt - stopped
    }

    /// How far the whole picture is out of place.
    pub fn shake(&self) -> Vec2 {
        let (tick, pixels) = self.knock;
        let seconds = (self.tick - tick) as f32 * TICK as f32;
        let wobble = Vec2::new((seconds * 90.0).cos(), (seconds * 70.0).sin());
        if self.has(Effect::Shake) {
            wobble * pixels * self.freshness(tick, SHAKE_SECONDS)
        } else {
            Vec2::ZERO
        }
    }

    /// In semitones, after this many returns.
    pub fn pitch(&self, hits: u32) -> f32 {
        if self.has(Effect::Pitch) {
            SCALE[(hits as usize).saturating_sub(1).min(SCALE.len() - 1)]
        } else {
            0.0
        }
    }

    /// Falls from 1 at `tick` to 0 after `seconds`.
    fn freshness(&self, tick: u64, seconds: f32) -> f32 {
        (1.0 - (self.tick - tick) as f32 * TICK as f32 / seconds).max(0.0)
    }

    pub fn draw(&self, canvas: &mut Canvas, world: &World, court: Vec2, palette: &Palette) {
        if self.has(Effect::Trail) {
            self.draw_trails(canvas, world, palette);
        }
        if self.has(Effect::Flash) {
            if let Some((tick, edge)) = self.goal {
                glow(canvas, edge.strip(court, 14.0), ui::CORAL, self.freshness(tick, GOAL_SECONDS) * 0.8);
            }
            for (paddle, tick) in world.paddles.iter().zip(&self.returns) {
                let fresh = tick.map_or(0.0, |tick| self.freshness(tick, FLASH_SECONDS));
                glow(canvas, paddle.body.rect().grown(12.0 * fresh), palette.ball, fresh * 0.7);
            }
        }
        for spark in self.sparks.iter().flatten().filter(|_| self.has(Effect::Particles)) {
            let fresh = self.freshness(spark.tick, SPARK_SECONDS);
            for (fan, reach) in
                [(-2.4, 40.0), (-1.1, 66.0), (-0.5, 48.0), (0.1, 80.0), (0.6, 52.0), (1.2, 70.0), (2.2, 38.0)]
            {
                let away = (spark.heading + spark.heading.perp() * fan).normalize_or_zero() * reach;
                let place = spark.at + away * (1.0 - fresh * fresh);
                glow(canvas, Rect::from_center(place, Vec2::splat(6.0)), palette.brick(2), fresh);
            }
        }
    }

    fn draw_trails(&self, canvas: &mut Canvas, world: &World, palette: &Palette) {
        for (trail, ball) in self.trails.iter().zip(&world.balls) {
            for (age, at) in trail.iter().enumerate().filter_map(|(age, at)| Some((age, (*at)?))) {
                let strength = 1.0 - age as f32 / TRAIL_LENGTH as f32;
                let (size, color) =
                    (ball.body.size().as_vec2() * strength, palette.paddle(ball.team).faded(strength * 0.45));
                match ball.shape {
                    BallShape::Square => canvas.rect(Rect::from_center(at, size), color),
                    BallShape::Round => canvas.circle(at, size.x / 2.0, color),
                }
            }
        }
    }
}

fn glow(canvas: &mut Canvas, rect: Rect, color: Color, opacity: f32) {
    if opacity > 0.0 {
        canvas.rect(rect, color.faded(opacity));
    }
}
