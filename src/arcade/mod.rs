//! The lab grown up: a second [`Playable`], which plays whatever a level describes.
//!
//! Start with `Arcade::tick` below, then `world.rs` and `sweep.rs`. `level/` reads the level files.
//! It does not use `game.rs`, because students edit that.

mod computer;
mod effects;
pub mod level;
mod picture;
mod referee;
mod rules;
pub mod scores;
mod solids;
pub mod sweep;
mod world;

pub use referee::{Ending, Referee};
pub use rules::*;
use world::TICK;
pub use world::{BallState, World};

use crate::engine::pacing::{FrameTimer, LAB_MAX_DT};
use crate::lab::{Canvas, Clock, Key, Keys, Playable};
use computer::Computer;
use effects::Effects;
use glam::DVec2;
use serde::{Deserialize, Serialize};

/// Left, right, up and down.
const WASD: [Key; 4] = [Key::A, Key::D, Key::W, Key::S];
const ARROWS: [Key; 4] = [Key::Left, Key::Right, Key::Up, Key::Down];

/// What one game adds to its level.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct ArcadeOptions {
    pub seed: u64,
    /// Overrides the level's strength for every computer player.
    pub strength: Option<Strength>,
    pub reduced_motion: bool,
}

pub struct Arcade {
    pub rules: Rules,
    pub world: World,
    pub referee: Referee,
    options: ArcadeOptions,
    /// For each paddle, the computer that steers it.
    computers: Vec<Option<Computer>>,
    effects: Effects,
    timer: FrameTimer,
    /// The sum of every dt, and the ticks that have been run to cover it.
    seconds: f64,
    ticks: u64,
    quit: bool,
}

impl Arcade {
    pub fn new(rules: &Rules, options: ArcadeOptions) -> Self {
        let mut world = World::new(rules);
        let computers = rules.paddles.iter().zip(1..).map(|(paddle, number)| {
            let strength = options.strength.unwrap_or(paddle.strength);
            let seed = options.seed.rotate_left(32).wrapping_add(number);
            (paddle.control == Control::Computer).then(|| Computer::new(strength, seed))
        });
        Self {
            rules: rules.clone(),
            referee: Referee::new(rules, &mut world, options.seed),
            options,
            computers: computers.collect(),
            effects: Effects::new(&world),
            world,
            timer: FrameTimer::default(),
            seconds: 0.0,
            ticks: 0,
            quit: false,
        }
    }

    pub fn ending(&self) -> Option<Ending> {
        self.referee.ending(&self.rules)
    }

    /// The keys that a flawless player would hold, for `--autoplay`.
    pub fn best_keys(&self) -> Keys {
        let mut keys = Keys::NONE;
        for paddle in &self.world.paddles {
            let Some(set) = key_sets(paddle.rules.control).first() else { continue };
            let DVec2 { x, y } = computer::ideal_steering(
                paddle,
                &self.world.balls,
                self.rules.field.into(),
                self.referee.hits,
            );
            let wanted = set.iter().zip([x < 0.0, x > 0.0, y < 0.0, y > 0.0]).filter(|(_, wanted)| *wanted);
            keys = wanted.fold(keys, |keys, (&key, _)| keys.holding(key));
        }
        keys
    }

    fn tick(&mut self) {
        let Self { rules, world, referee, effects, .. } = self;
        for (paddle, computer) in world.paddles.iter_mut().zip(&mut self.computers) {
            if let Some(computer) = computer {
                paddle.steering = computer.steer(paddle, &world.balls, rules.field.into());
            }
        }
        referee.before_tick(rules, world);
        world.tick(&mut |event, ball| {
            referee.on(rules, event, ball);
            effects.on(event, ball);
        });
        if let Some(edge) = referee.after_tick(rules, world) {
            effects.on_goal(edge);
        }
        effects.tick(world);
        self.ticks += 1;
    }

    /// How far the world is ahead of the clock: less than one tick.
    fn ticks_ahead(&self) -> f64 {
        (self.ticks as f64 - self.seconds / TICK).max(0.0)
    }
}

impl Playable for Arcade {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        self.timer.delta_time(clock, LAB_MAX_DT)
    }

    fn process_input(&mut self, keys: &Keys) {
        self.quit |= keys.is_down(Key::Escape);
        for paddle in self.world.paddles.iter_mut().filter(|paddle| paddle.rules.control != Control::Computer)
        {
            let sets = key_sets(paddle.rules.control);
            let [left, right, up, down] =
                [0, 1, 2, 3].map(|way| f64::from(sets.iter().any(|set| keys.is_down(set[way]))));
            paddle.steering = DVec2::new(right - left, down - up);
        }
    }

    fn update(&mut self, dt: f32) {
        self.effects.sounds.fill(false);
        self.seconds += f64::from(dt);
        while (self.ticks as f64) * TICK < self.seconds && self.ending().is_none() {
            self.tick();
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        picture::draw(self, canvas);
    }

    fn is_running(&self) -> bool {
        !self.quit && self.ending().is_none()
    }
}

fn key_sets(control: Control) -> &'static [[Key; 4]] {
    match control {
        Control::Player => &[WASD, ARROWS],
        Control::Wasd => &[WASD],
        Control::Arrows => &[ARROWS],
        Control::Computer => &[],
    }
}
