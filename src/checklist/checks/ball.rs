//! The ball in flight and against the walls.

use super::serve::{Approach, Target, arrival, closest, flight, pair, require_no_leap};
use super::{ROUNDING, SINKING, rally, startup};
use crate::checklist::{Finding, Runner, Scenario, Trace, Verdict};
use crate::lab::{Role, Setup};
use glam::Vec2;
use std::sync::Arc;

/// A ball may gain this share of its speed in a quarter of a second, as an extra.
const SPEED_UP: f32 = 0.06;
/// The shares of its speed that a ball may keep after a bounce. Speeding up is a common extra.
const SLOWEST_BOUNCE: f32 = 0.9;
const FASTEST_BOUNCE: f32 = 1.6;
/// A ball that turns further from a wall than this, in pixels, has bounced off thin air.
const FURTHEST_TURN: f32 = 25.0;
/// A ball is clear of a surface once it is this many pixels away, and still gaining as many.
const CLEAR: f32 = 5.0;

pub fn moves(runner: &mut Runner) -> Verdict {
    let trials = [
        ([300.0, -235.0], 12, 0.016),
        ([-420.0, 180.0], 7, 0.033),
        ([260.0, 340.0], 30, 0.003),
        ([-150.0, -310.0], 25, 0.005),
    ];
    for (velocity, frames, dt) in trials {
        let ball_velocity = Vec2::from(velocity);
        let story =
            format!("Ran {frames} frames at dt {dt}, with a ball velocity of {} px/s.", pair(ball_velocity));
        let trace = runner.run(
            Scenario::new(story, Setup { ball_velocity, ..Setup::default() }).draw().frames(frames, dt, None),
        )?;
        let path = trace.path(Role::Ball)?;
        let (moved, expected) = (path[frames].pos - path[0].pos, ball_velocity * dt * frames as f32);
        let (forwards, distance) = (moved * expected.signum(), expected.abs());
        let far_enough = forwards.cmpge(distance * 0.99 - ROUNDING).all();
        if !(far_enough && forwards.cmple(distance * (1.0 + SPEED_UP) + ROUNDING).all()) {
            let saw = format!("It moved by {}.", pair(moved));
            let failure = trace.failure(frames, format!("The ball moves by {}.", pair(expected)), saw);
            return Err(failure.marking(path[0].moved(expected)).into());
        }
    }
    Ok(())
}

pub fn wall_bounce(runner: &mut Runner) -> Verdict {
    const DT: f32 = 0.016;
    let second_court = if startup::follows_setup(runner)? { startup::other_setup } else { Setup::default };
    let near = Target::walls(240.0).map(|wall| (wall, 35.0, 26));
    let far = Target::walls_of(second_court, -150.0).map(|wall| (wall, 131.0, 41));
    for (wall, gap, frames) in near.into_iter().chain(far) {
        let scenario =
            wall.serve(runner, Approach { gap, speed: 400.0 }, &format!("at the {}, at dt {DT}", wall.name));
        let trace = runner.run(scenario.frames(frames, DT, None))?;
        let path = flight(&trace)?;
        require_no_leap(&trace, &path, &wall)?;
        let turn = closest(&path, &wall);
        let expected = trace.setup.ball_velocity.reflect(wall.normal);
        let after = (path[frames].pos - path[frames - 10].pos) / (10.0 * DT);
        // The ball may speed up on a bounce, but neither component may do anything else.
        let ratio = after / expected;
        let saw = match wall.gap(path[turn]) {
            gap if gap < -SINKING => format!("It went {:.0} px into the wall and beyond.", -gap),
            gap if gap > FURTHEST_TURN => format!("It came no nearer to the wall than {gap:.0} px."),
            _ if ratio.cmpge(Vec2::splat(SLOWEST_BOUNCE)).all()
                && ratio.cmple(Vec2::splat(FASTEST_BOUNCE)).all() =>
            {
                continue;
            }
            _ => format!("It went on at about ({:.0}, {:.0}) px/s.", after.x, after.y),
        };
        let failure = trace.failure(
            arrival(&path, &wall) + 4,
            format!("It bounces and leaves at {} px/s.", pair(expected)),
            saw,
        );
        return Err(failure.marking(wall.touching.moved(expected * 4.0 * DT)).into());
    }
    Ok(())
}

/// Long frames that end deep in each surface, followed by short ones.
fn deep_hits(runner: &mut Runner) -> Verdict<Vec<(Target, Arc<Trace>)>> {
    let walls = Target::walls(120.0).map(|wall| (wall, 700.0));
    let mut hits = Vec::new();
    for (target, speed) in walls.into_iter().chain([(Target::paddle(12.0), 400.0)]) {
        // A game that lets the ball sink in before it bounces needs the second long frame.
        for (long, frames) in [(1, "1 frame"), (2, "2 frames")] {
            let story = format!("at the {}, for {frames} at dt 0.033 and then 40 at 0.006", target.name);
            let scenario =
                target.serve(runner, Approach { gap: 2.0, speed }, &story).frames(long, 0.033, None);
            hits.push((target, runner.run(scenario.frames(40, 0.006, None))?));
        }
    }
    Ok(hits)
}

pub fn never_stuck(runner: &mut Runner) -> Verdict {
    let mut unproven = None;
    for (target, trace) in deep_hits(runner)? {
        let path = flight(&trace)?;
        let (before, end) = (target.gap(path[trace.last() - 15]), target.gap(path[trace.last()]));
        if end > CLEAR && end > before + CLEAR {
            continue;
        }
        if end < -SINKING || end < before - 10.0 || trace.ended.is_some() {
            unproven = unproven.or(Some(target.name));
            continue;
        }
        let expected = format!("The ball gets clear of the {}.", target.name);
        let side = if end < 0.0 { "inside" } else { "from" };
        let saw = format!("After 40 short frames it was still {:.1} px {side} it.", end.abs());
        let clear = target.touching.moved(trace.setup.ball_velocity.reflect(target.normal) * 0.04);
        return Err(trace.failure(8, expected, saw).marking(clear).into());
    }
    unproven
        .map_or(Ok(()), |name| Err(Finding::Blocked(format!("The ball must bounce off the {name} first."))))
}

pub fn no_overlap(runner: &mut Runner) -> Verdict {
    let mut hits = deep_hits(runner)?;
    let corner = Target::corner();
    let scenario =
        corner.serve(runner, Approach { gap: 5.0, speed: 400.0 }, "into the top right corner, at dt 0.033");
    hits.push((corner, runner.run(scenario.frames(4, 0.033, None))?));

    for (target, trace) in hits {
        let path = flight(&trace)?;
        let solids = ["top wall", "bottom wall", "right wall"].into_iter().zip(trace.setup.walls());
        for (name, solid) in solids.chain([("paddle", trace.setup.paddle)]) {
            if let Some(frame) = path.iter().position(|ball| ball.overlaps(&solid.grown(-ROUNDING))) {
                let ball = path[frame];
                let shared = (ball.pos + ball.size).min(solid.pos + solid.size) - ball.pos.max(solid.pos);
                let saw = format!("In frame {frame} it was drawn {:.1} px inside.", shared.min_element());
                let failure =
                    trace.failure(frame, format!("The ball is never drawn inside the {name}."), saw);
                return Err(failure.marking(target.touching).into());
            }
        }
    }
    rally::require_a_return(runner)
}
