//! Longer play: seeded rallies with uneven dt.

use super::losing::lose;
use super::meeting::{self, LONGEST_REST, Meeting, Surface};
use super::run::SHORTEST_DT;
use super::shot::LONGEST_STEP;
use super::{Film, Frame, Player, Run, Steering, Trace, other_court};
use crate::checklist::see::FIXED_STEP;
use crate::checklist::{Failure, Finding, Verdict};
use crate::lab::{Keys, Random, Rect, Setup};
use glam::Vec2;
use std::sync::Arc;

/// The seconds that the ball may take to come back to the paddle.
const LONGEST_RETURN: f32 = 20.0;

/// Keeps the ball in play for some hits, aiming each at another part of the paddle.
pub fn keep_up(run: &mut Run, steering: Steering, hits: usize, random: &mut Random) {
    for _ in 0..hits {
        let offset = random.between(-0.3, 0.3) * run.trace.setup.paddle.size.y;
        // A steep ball goes a long way up or down while it crosses the paddle, so it is met nearer to the middle.
        let slope = run.ball().map_or(0.0, |(_, velocity)| (velocity.y / velocity.x).abs());
        if !meet_the_ball(run, steering, |y| y - offset / slope.max(1.0).powi(2)) {
            return;
        }
        let usual_dt = run.dt;
        let speed = run.ball().map_or(0.0, |(_, velocity)| velocity.x.abs());
        // In a longer frame, a game with a fixed step could take two at once.
        run.dt = usual_dt.min(LONGEST_STEP / speed).clamp(SHORTEST_DT, FIXED_STEP);
        run.pass(0.25 + (2.0 * meeting::SINKING / speed).min(1.0), Keys::NONE);
        run.dt = usual_dt;
        if Surface::Paddle.gap(&run.trace.setup, &run.now()).is_none_or(|gap| gap < 0.0) {
            return;
        }
    }
}

/// Plays until the ball is about to reach the paddle, steering to `aim` of where it will. Says whether it came.
pub fn meet_the_ball(run: &mut Run, steering: Steering, aim: impl Fn(f32) -> f32) -> bool {
    const MARGIN: f32 = 0.12;
    let deadline = run.now().time + LONGEST_RETURN;
    let field = Rect::new(Vec2::ZERO, run.trace.setup.court).grown(2.0 * meeting::SINKING);
    while !run.is_over() && run.now().time < deadline && run.trace.stillness() < 2.0 * LONGEST_REST {
        match run.arrival() {
            _ if run.now().ball.is_some_and(|ball| !field.contains(ball.center())) => return false,
            Some((_, seconds)) if seconds < 1.5 * MARGIN => return true,
            Some((y, seconds)) if steering.nudge(run, aim(y), (seconds - MARGIN).min(1.0)) => {}
            Some((_, seconds)) => run.pass((seconds - MARGIN).min(0.4), Keys::NONE),
            None if run.trace.last() == run.trace.start => run.wait(Trace::GLANCE),
            None => run.wait(0.25),
        }
    }
    false
}

/// The seeded rallies. Several checks judge them, each for its own kind of fault.
pub fn rallies(player: &mut Player) -> Verdict<Vec<Arc<Trace>>> {
    let second_court = if player.habits.draws_other_courts { other_court() } else { Setup::default() };
    let mut traces = Vec::new();
    for (seed, mut setup, hits) in [(1, Setup::default(), 2), (2, second_court, 3)] {
        if player.habits.own_serve.is_none() {
            let mut random = Random::new(seed);
            setup.ball_velocity =
                Vec2::new(-400.0, random.between(250.0, 450.0) * if seed == 1 { 1.0 } else { -1.0 });
        }
        let (steering, max_dt) = (player.habits.steering, player.rules.max_dt);
        let story = format!(
            "Played rally {seed}, on a court of {} x {}, with an uneven dt of up to {max_dt}.",
            setup.court.x, setup.court.y
        );
        traces.push(player.play(&story, setup, |run| {
            run.unevenness = Some(Random::new(seed));
            keep_up(run, steering, hits, &mut Random::new(seed));
        })?);
    }
    Ok(traces)
}

/// Judges each undisturbed meeting with these surfaces in the rallies. A failure is cut down to its shortest replay.
pub fn judge(player: &mut Player, surfaces: &[Surface], judge: impl Fn(&Meeting) -> Verdict) -> Verdict {
    for trace in rallies(player)? {
        for meeting in surfaces.iter().flat_map(|&surface| meeting::meetings(&trace, surface)) {
            let is_blurred =
                trace.sights[meeting.first - 1..=meeting.last].iter().any(|sight| sight.is_blurred);
            if let (false, Err(Finding::Failed(failure))) =
                (is_blurred || meeting.is_disturbed(), judge(&meeting))
            {
                return Err(shortest(player, &meeting, &judge)?.unwrap_or(*failure).into());
            }
        }
    }
    Ok(())
}

/// Starts the ball and the paddle where they were shortly before a fault, and plays the same frames from
/// there, going further back until the fault shows again.
fn shortest(
    player: &mut Player,
    fault: &Meeting,
    judge: &impl Fn(&Meeting) -> Verdict,
) -> Verdict<Option<Failure>> {
    let whole = &fault.trace;
    for lead in [2, 4, 8, 16, 32] {
        let Some(from) = fault.first.checked_sub(lead).filter(|&from| from > whole.start) else { break };
        let sight = whole.sights[from];
        let (Some(ball), Some(paddle), Some(ball_velocity)) =
            (sight.ball, sight.paddle, whole.velocity(from, from + 1))
        else {
            continue;
        };
        let ball = Rect::from_center(ball.center(), whole.setup.ball.size);
        let paddle = Rect::from_center(paddle.center(), whole.setup.paddle.size);
        let frames: &[Frame] = &whole.script[from..(fault.last + 1).min(whole.script.len())];
        let story = format!(
            "Played a rally with uneven dt, and cut it down to {} frames that start with the ball at {}, moving at {} px/s.",
            frames.len(),
            super::pair(ball.pos),
            super::pair(ball_velocity)
        );
        let setup = Setup { ball, paddle, ball_velocity, ..whole.setup.clone() };
        let trace = player.play(&story, setup, |run| run.perform(frames))?;
        let again =
            meeting::meetings(&trace, fault.surface).into_iter().find(|again| again.ending == fault.ending);
        if let Some(Err(Finding::Failed(failure))) = again.as_ref().map(judge) {
            return Ok(Some(*failure));
        }
    }
    Ok(None)
}

/// Plays on the lab's own court, from the opening through a rally to the loss.
pub fn showing(player: &mut Player) -> Option<Film> {
    const HITS: usize = 2;
    const DT: f32 = 0.033;
    /// A longer game is filmed at a lower rate.
    const MOST_PICTURES: usize = 1200;
    let habits = player.habits.clone();
    let played = player.watch("Played a game.", Setup::default(), |run| {
        run.dt = run.dt.min(DT);
        if habits.opening.ball_flies {
            keep_up(run, habits.steering, HITS, &mut Random::new(1));
            lose(run, &habits);
        } else {
            // There may still be a paddle to show.
            habits.steering.ways().into_iter().for_each(|(_, keys)| run.pass(0.6, keys));
        }
        run.wait(0.6);
    });
    let (trace, ()) = played.ok()?;
    let stride = trace.sights.len().div_ceil(MOST_PICTURES).max(1);
    let film = player.film(&trace, trace.last(), stride)?;
    // A crowded picture fills the film before its end, and then the opening has gone.
    let sparser =
        2 * stride * (film.first_frame + film.snapshots.len()).div_ceil(film.snapshots.len().max(1));
    if film.first_frame > 0 { player.film(&trace, trace.last(), sparser) } else { Some(film) }
}
