//! Moving the paddle with whichever keys turn out to work, so that a wrong key is charged only once.

use super::meeting::Surface;
use super::{Player, Run, Trace};
use crate::checklist::Verdict;
use crate::lab::{Key, Keys, Setup};
use glam::Vec2;
use std::sync::Arc;

/// A paddle within this many pixels of its aim is left alone.
const CLOSE_ENOUGH: f32 = 2.0;

/// What to hold to go each way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Steering {
    pub up: Option<Keys>,
    pub down: Option<Keys>,
}

impl Steering {
    /// The seconds that a paddle may take to reach its speed, and to stop.
    pub const INERTIA: f32 = 0.3;
    /// In a trial, the seconds at which the key goes down and comes up, and at which the trial ends.
    pub const PRESSED: f32 = 0.1;
    pub const RELEASED: f32 = 0.45;
    pub const DONE: f32 = 0.9;

    pub fn learn(player: &mut Player) -> Verdict<Self> {
        let (up, down) = (player.rules.up, player.rules.down);
        let held = [up, down, Key::Up, Key::Down].map(|key| Keys::NONE.holding(key));
        // A game that asks `was_pressed` moves only if the key goes down anew in every frame.
        let hammered = [up, down].map(|key| Keys::NONE.pressing(key));
        let mut steering = Self::default();
        for keys in held.into_iter().chain(hammered) {
            if steering.up.is_some() && steering.down.is_some() {
                break;
            }
            let trace = Self::trial(player, keys)?;
            match trace
                .paddle_travel(Self::PRESSED + 0.1, Self::RELEASED)
                .filter(|_| !Self::dies_away(&trace))
            {
                Some(..-1.0) => steering.up = steering.up.or(Some(keys)),
                Some(1.0..) => steering.down = steering.down.or(Some(keys)),
                _ => {}
            }
        }
        Ok(steering)
    }

    /// Waits, holds a key, and lets go.
    pub fn trial(player: &mut Player, keys: Keys) -> Verdict<Arc<Trace>> {
        let (held, after) = (Self::RELEASED - Self::PRESSED, Self::DONE - Self::RELEASED);
        let story =
            format!("Waited {} s, {} for {held:.2} s, and let go.", Self::PRESSED, Self::in_words(keys));
        player.play(&story, player.habits.hushed(Setup::default()), |run| {
            run.dt = run.dt.min(0.016);
            run.pass(Self::PRESSED, Keys::NONE);
            run.pass(held, keys);
            run.pass(after, Keys::NONE);
        })
    }

    /// Whether the paddle of a trial all but stopped with the key still held, long before the end of the court.
    pub fn dies_away(trial: &Trace) -> bool {
        let travel = |from: f32, to: f32| trial.paddle_travel(from, to).unwrap_or_default().abs();
        let (whole, late) =
            (travel(Self::PRESSED, Self::RELEASED), travel(Self::RELEASED - 0.1, Self::RELEASED));
        whole < trial.setup.court.y / 4.0 && late < whole / 8.0
    }

    /// "held W".
    pub fn in_words(keys: Keys) -> String {
        let verb = |key| if keys.was_pressed(key) { "kept tapping" } else { "held" };
        keys.iter().map(|key| format!("{} {}", verb(key), key.name())).collect()
    }

    /// Each way that the paddle can go: -1 for up or 1 for down, and what to hold.
    pub fn ways(&self) -> Vec<(f32, Keys)> {
        [(-1.0, self.up), (1.0, self.down)]
            .into_iter()
            .filter_map(|(sign, keys)| Some((sign, keys?)))
            .collect()
    }

    /// Brings the paddle's middle towards `y`, within that many seconds. Says whether it tried.
    ///
    /// A paddle with inertia makes up at the end what it lost at the start, so one timed press gets near.
    pub fn nudge(&self, run: &mut Run, y: f32, seconds: f32) -> bool {
        let (Some(paddle), setup) = (run.now().paddle, &run.trace.setup) else { return false };
        let margin = setup.wall_thickness + paddle.size.y / 2.0;
        let distance = y.min(setup.court.y - margin).max(margin) - paddle.center().y;
        let keys = if distance < 0.0 { self.up } else { self.down };
        let Some(keys) = keys.filter(|_| distance.abs() > CLOSE_ENOUGH && seconds > Trace::GLANCE) else {
            return false;
        };
        let deadline = run.now().time + seconds;
        run.pass((distance.abs() / setup.paddle_speed).min(seconds), keys);
        while !run.is_over() && run.now().time + Trace::GLANCE < deadline {
            let before = run.now().paddle;
            run.pass(Trace::GLANCE, Keys::NONE);
            if before.zip(run.now().paddle).is_none_or(|(before, now)| (now.top() - before.top()).abs() < 0.5)
            {
                break;
            }
        }
        true
    }
}

impl Trace {
    /// The velocity with which the ball will go on from a frame. Just after the top or the bottom wall, its mean
    /// velocity is a mixture of the way in and the way out.
    pub fn heading(&self, frame: usize) -> Option<Vec2> {
        const LATELY: f32 = 2.0 * Trace::GLANCE;
        let (sight, velocity) = (&self.sights[frame], self.velocity_before(frame, Self::GLANCE)?);
        let earlier = self.sights.partition_point(|earlier| earlier.time < sight.time - LATELY);
        let Some(before) = self.velocity_before(earlier, Self::GLANCE) else { return Some(velocity) };
        let wall = if before.y < 0.0 { Surface::Top } else { Surface::Bottom };
        let is_at_the_wall = wall.gap(&self.setup, sight)? < before.y.abs() * LATELY;
        let has_bounced = is_at_the_wall && velocity.y / before.y < 0.5;
        Some(if has_bounced { velocity.with_y(-before.y) } else { velocity })
    }

    /// How far down the paddle went between two moments of play.
    pub fn paddle_travel(&self, from: f32, to: f32) -> Option<f32> {
        let y_at = |seconds: f32| {
            let frame = self.frame_at(seconds)?;
            self.paddles().rev().find(|&(seen, _)| seen <= frame).map(|(_, paddle)| paddle.center().y)
        };
        Some(y_at(to)? - y_at(from)?)
    }
}

impl Run {
    /// Where the ball's middle will be when it reaches the paddle's face, and in how many seconds.
    pub fn arrival(&self) -> Option<(f32, f32)> {
        let (setup, ball, velocity) =
            (&self.trace.setup, self.now().ball?, self.trace.heading(self.trace.last())?);
        // If the paddle is off the court, the left edge stands in for it.
        let seconds = Surface::Paddle.gap(setup, &self.now())?.min(ball.left()) / -velocity.x;
        if velocity.x > -1.0 || seconds < 0.0 {
            return None;
        }
        // Unfolded, the bounces between the top and bottom walls are one straight line.
        let top = setup.wall_thickness + ball.size.y.min(setup.ball.size.y) / 2.0;
        let height = setup.court.y - 2.0 * top;
        let unfolded = (ball.center().y + velocity.y * seconds - top).rem_euclid(2.0 * height);
        Some((top + height - (unfolded - height).abs(), seconds))
    }
}
