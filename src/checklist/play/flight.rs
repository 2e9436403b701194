//! The ball in open court: how it is served, and whether it keeps the same pace at any dt.

use super::meeting::Surface;
use super::{Player, Trace, pair};
use crate::checklist::Verdict;
use crate::lab::{Keys, Setup};
use glam::Vec2;
use std::sync::Arc;

/// The velocities that `Setup` asks for. The first is the lab's.
const SERVES: [Vec2; 2] = [Vec2::new(300.0, -235.0), Vec2::new(-420.0, 180.0)];
/// A flight is measured between these seconds. The wait lets a countdown or a fixed step finish.
pub const FROM: f32 = 0.1;
const UNTIL: f32 = 0.55;
const SHORT_DT: f32 = 0.003;
/// A ball has taken its velocity from `Setup` if it is within this share of it.
const NEAR_ENOUGH: f32 = 0.12;

/// The same flight with long frames and with short ones, and how far the ball went in each.
pub struct Comparison {
    pub seconds: f32,
    pub with_long_frames: Vec2,
    pub with_short_frames: Vec2,
    /// The run with short frames, and the frames between which it was measured.
    pub trace: Arc<Trace>,
    pub from: usize,
    pub to: usize,
}

impl Comparison {
    /// A ball may speed up a little in every frame, be drawn a pixel off, and lag by a fixed step.
    pub fn agrees(&self) -> bool {
        let long = self.with_long_frames.abs();
        let allowed = long * 0.04 + long / self.seconds / 30.0 + 2.0;
        (self.with_short_frames - self.with_long_frames).abs().cmple(allowed).all()
    }
}

pub fn fly(player: &mut Player, ball_velocity: Vec2, dt: f32) -> Verdict<Arc<Trace>> {
    let setup = Setup { ball_velocity, ..Setup::default() };
    let given = pair(player.tamed(setup.clone()).ball_velocity);
    let story = format!("Let the ball fly at dt {dt}, with a velocity of {given} px/s in Setup.");
    player.play(&story, setup, |run| {
        run.dt = dt;
        run.pass(FROM, Keys::NONE);
        run.pass(UNTIL - FROM, Keys::NONE);
    })
}

/// The ball's flight on the lab's court.
pub fn first(player: &mut Player) -> Verdict<Arc<Trace>> {
    fly(player, SERVES[0], player.rules.max_dt)
}

/// The velocity that the game serves with, unless it is the one that `Setup` asks for.
pub fn own_serve(player: &mut Player) -> Verdict<Option<Vec2>> {
    let mut seen = Vec::new();
    for asked in SERVES {
        let trace = fly(player, asked, player.rules.max_dt)?;
        let (from, to) = open_stretch(&trace).unwrap_or((trace.start, trace.start + 2));
        seen.push(trace.velocity(from, to).unwrap_or(asked));
    }
    let obeys =
        seen.iter().zip(SERVES).all(|(seen, asked)| seen.distance(asked) < NEAR_ENOUGH * asked.length());
    Ok((!obeys).then_some(seen[0]))
}

/// How many times as fast the ball is in the second half of its first flight as in the first.
pub fn speed_up(player: &mut Player) -> Verdict<f32> {
    let trace = first(player)?;
    let speeds = open_stretch(&trace).and_then(|(from, to)| {
        let middle = from.midpoint(to);
        trace.velocity(from, middle).zip(trace.velocity(middle, to))
    });
    Ok(speeds.map_or(1.0, |(early, late)| late.length() / early.length().max(1.0)))
}

pub fn comparisons(player: &mut Player) -> Verdict<Vec<Comparison>> {
    let mut comparisons = Vec::new();
    for asked in SERVES {
        let (long, short) = (fly(player, asked, player.rules.max_dt)?, fly(player, asked, SHORT_DT)?);
        comparisons.extend(compare(&long, short));
    }
    Ok(comparisons)
}

fn compare(long: &Trace, short: Arc<Trace>) -> Option<Comparison> {
    let (long_from, long_to) = open_stretch(long)?;
    let seconds = long.sights[long_to].time - long.sights[long_from].time;
    let with_long_frames = long.velocity(long_from, long_to)? * seconds;
    // A ball that moves by the frame may be lost before its time is up.
    let seen_by = |seconds: f32| {
        let frame = short.frame_at(seconds).unwrap_or(short.last());
        short.balls().rev().find(|&(seen, _)| seen <= frame)
    };
    let ((from, first), (to, last)) = (seen_by(FROM)?, seen_by(FROM + seconds)?);
    let with_short_frames = last.center() - first.center();
    Some(Comparison { seconds, with_long_frames, with_short_frames, trace: short, from, to })
}

/// The frames between which the ball flew straight, clear of the walls and the paddle.
fn open_stretch(trace: &Trace) -> Option<(usize, usize)> {
    const SHORTEST: f32 = 0.12;
    let from = trace.frame_at(FROM)?;
    let heading = trace.velocity_before(from, Trace::GLANCE)?;
    let is_open = |frame: &usize| {
        let Some(velocity) = trace.velocity_before(*frame, Trace::GLANCE) else { return true };
        let has_room = |surface: Surface| {
            let reach = -velocity.dot(surface.normal()) * Trace::GLANCE;
            surface.gap(&trace.setup, &trace.sights[*frame]).is_none_or(|gap| reach <= 0.0 || gap > reach)
        };
        // A serve may gather speed.
        let expected = heading.normalize_or_zero() * heading.length().max(velocity.length());
        let is_straight = velocity.distance(expected) < 0.35 * expected.length() + 30.0;
        is_straight && Surface::ALL.into_iter().all(has_room)
    };
    let open: Vec<usize> = (from..=trace.last()).take_while(is_open).collect();
    // The ball may have been turned just before that showed.
    let margin = if open.last() == Some(&trace.last()) { 0 } else { 2 };
    let to = open.into_iter().rev().skip(margin).find(|&frame| trace.sights[frame].ball.is_some())?;
    (trace.sights[to].time - trace.sights[from].time > SHORTEST).then_some((from, to))
}
