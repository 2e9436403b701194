//! A ball that leaves out dt is lost before anything else can be judged. It pays for that in `ball-moves`, and is
//! given only a frame's worth of each velocity.

use super::{Player, flight, opening};
use crate::checklist::Verdict;
use crate::lab::Setup;
use glam::Vec2;

const FRAME: f32 = 0.016;
/// A ball has left out dt if it goes at least this many times as fast as `Setup` says.
const FAR_TOO_FAST: f32 = 10.0;

/// Tames the ball, if it needs that and if that helps.
pub fn learn(player: &mut Player) -> Verdict {
    if !is_gone_in_a_flash(player)? {
        return Ok(());
    }
    let untamed = std::mem::take(&mut player.habits);
    player.habits.is_tamed = true;
    player.habits.opening = opening::find(player)?;
    let trace = flight::first(player)?;
    let speed = trace.velocity_before(trace.last(), flight::FROM).unwrap_or_default().length();
    if is_gone_in_a_flash(player)? || speed < FAR_TOO_FAST * trace.setup.ball_velocity.length() {
        player.habits = untamed;
    }
    Ok(())
}

fn is_gone_in_a_flash(player: &mut Player) -> Verdict<bool> {
    const LONG_STEP: f32 = 190.0;
    if !player.habits.opening.ball_flies {
        return Ok(player.habits.opening.ends_at_once);
    }
    let trace = flight::first(player)?;
    let places: Vec<Vec2> = trace.balls().map(|(_, ball)| ball.center()).collect();
    let long_steps = places.windows(2).filter(|pair| pair[0].distance(pair[1]) > LONG_STEP);
    // A single long step may be a serve.
    Ok(trace.ended || long_steps.count() > 1)
}

impl Player {
    /// What the game is really given, when a check asks for this.
    pub fn tamed(&self, setup: Setup) -> Setup {
        if self.habits.is_tamed {
            Setup { ball_velocity: setup.ball_velocity * FRAME, ..setup }
        } else {
            setup
        }
    }
}
