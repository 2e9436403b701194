//! The lab grown up: a second [`Playable`], which plays whatever a level describes.
//!
//! Start with `Arcade::tick` below, then `world.rs` and `sweep.rs`. `level/` reads the level files.
//! It does not use `game.rs`, because students edit that.

pub mod campaign;
mod computer;
mod effects;
pub mod level;
mod palette;
mod picture;
mod power_ups;
mod referee;
mod rules;
mod scoreboard;
pub mod scores;
mod solids;
pub mod sweep;
mod world;

pub use effects::Effect;
pub use power_ups::PowerUps;
pub use referee::{Ending, Referee};
pub use rules::*;
use world::TICK;
pub use world::{BallState, World};

use crate::engine::pacing::{FrameTimer, LAB_MAX_DT};
use crate::lab::{Canvas, Clock, Key, Keys, Playable, Sound};
use computer::Computer;
use effects::Effects;
use glam::{DVec2, Vec2};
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
    pub power_ups: PowerUps,
    /// For each paddle, the computer that steers it.
    computers: Vec<Option<Computer>>,
    effects: Effects,
    /// Where the mouse was last frame, and whether it has been used since any key was.
    mouse: Option<Vec2>,
    follows_the_mouse: bool,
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
            power_ups: PowerUps::default(),
            mouse: None,
            follows_the_mouse: false,
            computers: computers.collect(),
            effects: Effects::new(&world, if options.reduced_motion { Effect::None } else { Effect::LAST }),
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

    /// Whether a person has reached the level's aim, or beaten the computer.
    pub fn is_won(&self) -> bool {
        let Some(Ending::Winner(team)) = self.ending() else { return false };
        let is_alone = team == 0 && !self.rules.has_two_teams();
        is_alone || self.rules.has_a_person(team) && !self.rules.has_a_person(1 - team)
    }

    /// Turns on each effect up to this one, and the rest off.
    pub fn show_effects_up_to(&mut self, last: Effect) {
        self.effects.up_to = last;
    }

    /// How far to move the whole picture. It is not part of `draw`, so a recording is the same with and without it.
    pub fn shake(&self) -> Vec2 {
        if self.ending().is_none() { self.effects.shake() } else { Vec2::ZERO }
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
        let Self { rules, world, referee, effects, power_ups, .. } = self;
        let mouse = self.mouse.filter(|_| self.follows_the_mouse);
        for (paddle, computer) in world.paddles.iter_mut().zip(&mut self.computers) {
            if let Some(computer) = computer {
                paddle.steering = computer.steer(paddle, &world.balls, rules.field.into());
            } else if let (Control::Mouse, Some(mouse)) = (paddle.rules.control, mouse) {
                // No further than one step is near enough, or it would tremble.
                let (gap, step) =
                    (mouse.as_dvec2() - paddle.body.center(), f64::from(paddle.rules.speed) * TICK);
                paddle.steering =
                    DVec2::select(gap.abs().cmpgt(DVec2::splat(step)), gap.signum(), DVec2::ZERO);
            }
        }
        referee.before_tick(rules, world);
        world.tick(&mut |event, ball| {
            referee.on(rules, event, ball);
            power_ups.on(rules, event, ball);
            effects.on(event, ball);
        });
        if power_ups.tick(rules, world) {
            effects.sounds[Sound::Paddle as usize] = true;
        }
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
        let dt = self.timer.delta_time(clock, LAB_MAX_DT);
        self.effects.after_the_stop(dt)
    }

    fn process_input(&mut self, keys: &Keys) {
        self.quit |= keys.is_down(Key::Escape);
        self.follows_the_mouse |=
            self.mouse.replace(keys.mouse()).is_some_and(|before| before != keys.mouse());
        self.follows_the_mouse &= !WASD.iter().chain(&ARROWS).any(|&key| keys.is_down(key));
        for paddle in self.world.paddles.iter_mut().filter(|paddle| paddle.rules.control != Control::Computer)
        {
            let sets = key_sets(paddle.rules.control);
            let [left, right, up, down] =
                [0, 1, 2, 3].map(|way| f64::from(sets.iter().any(|set| keys.is_down(set[way]))));
            paddle.steering = DVec2::new(right - left, down - up);
            paddle.lets_go = [Key::Space, Key::Enter, Key::MouseLeft].iter().any(|&key| keys.is_down(key));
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
        Control::Player | Control::Mouse => &[WASD, ARROWS],
        Control::Wasd => &[WASD],
        Control::Arrows => &[ARROWS],
        Control::Computer => &[],
    }
}
