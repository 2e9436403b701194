//! Starting and stopping.

use super::ROUNDING;
use crate::checklist::play::survey::{Survey, survey};
use crate::checklist::play::{Calls, Frame, Player, Trace, pair};
use crate::checklist::see::Sight;
use crate::checklist::{Doubt, Verdict};
use crate::lab::{Key, Keys, Rect, Setup};
use glam::Vec2;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// How far from its place a piece may be once the game is in play.
const NEAR_ITS_PLACE: f32 = 2.0;
/// How large the pieces may be drawn, against their size in `Setup`. A sprite has a margin, and a ball may pulse.
const PADDLE_SCALE: RangeInclusive<f32> = 0.8..=1.7;
const BALL_SCALE: RangeInclusive<f32> = 0.65..=2.2;
/// The scale may differ by this share between two courts. More, and the size does not come from `Setup`.
const SAME_SCALE: f32 = 0.15;

const UNSEEN: &str = "Later shapes cover earlier ones, and `clear` covers everything. Check the order in `draw`, and that \
                      each colour differs from the background.";

pub fn starts(player: &mut Player) -> Verdict {
    let lab = survey(player, "Looked at a new game on the lab's court.", Setup::default())?;
    let surveys: Vec<&Survey> = [&lab].into_iter().chain(&player.habits.other_court).collect();
    for survey in &surveys {
        shows_everything(survey)?;
    }
    let traces: Vec<&Arc<Trace>> = surveys.iter().map(|survey| &survey.trace).collect();
    has_its_size(&traces, "paddle", PADDLE_SCALE, |sight| sight.paddle, |setup| setup.paddle)?;
    has_its_size(&traces, "ball", BALL_SCALE, |sight| sight.ball, |setup| setup.ball)?;
    for trace in &traces {
        paddle_is_in_place(trace)?;
    }
    ball_is_in_place(&traces, player.habits.own_serve.is_some())
}

fn shows_everything(survey: &Survey) -> Verdict {
    let Survey { trace, missing_wall, paddle_shows, ball_shows } = survey;
    let (paddle, ball) = (trace.paddles().next(), trace.balls().next());
    if paddle.is_none() || ball.is_none() {
        trace.require_no_breakdown()?;
    }
    // A ball whose place turns into NaN has `ball-moves` to answer to.
    let ball_shows = *ball_shows || trace.sights.iter().any(|sight| sight.has_lost_its_place);
    let pieces =
        [("paddle", paddle, *paddle_shows, trace.setup.paddle), ("ball", ball, ball_shows, trace.setup.ball)];
    for (name, seen, shows, expected) in pieces {
        let saw = match seen {
            _ if shows => continue,
            Some(_) => format!("The {name} is covered, or has the colour of the background."),
            None => format!("Nothing like the {name} was drawn."),
        };
        let failure = trace.failure(trace.start, format!("A {name} {}.", describe(expected)), saw);
        return Err(failure.marking(expected).hinting(UNSEEN).doubting(Doubt::NotSeen).into());
    }
    let Some(surface) = missing_wall else { return Ok(()) };
    let wall = trace.setup.walls()[*surface as usize];
    let expected = format!("A {} {}.", surface.name(), describe(wall));
    let failure = trace.failure(trace.start, expected, "No edge of a wall could be seen there.");
    let hint =
        "`setup.walls()` gives all three. Is each drawn, in a colour that shows, with nothing over it?";
    Err(failure.marking(wall).hinting(hint).doubting(Doubt::NotSeen).into())
}

fn has_its_size(
    traces: &[&Arc<Trace>],
    name: &str,
    allowed: RangeInclusive<f32>,
    as_drawn: fn(&Sight) -> Option<Rect>,
    as_given: fn(&Setup) -> Rect,
) -> Verdict {
    let mut first_scale = None;
    for trace in traces {
        let seen =
            (trace.start..=trace.last()).filter_map(|frame| Some((frame, as_drawn(&trace.sights[frame])?)));
        let given = as_given(&trace.setup);
        // It may swell and shrink, so it is taken at its nearest to that size.
        let error = |(_, drawn): &(usize, Rect)| drawn.size.distance(given.size);
        let Some((frame, drawn)) = seen.min_by(|a, b| error(a).total_cmp(&error(b))) else { continue };
        let scale = drawn.size / given.size;
        let change = scale / *first_scale.get_or_insert(scale) - 1.0;
        let is_near = allowed.contains(&scale.x) && allowed.contains(&scale.y);
        if !is_near
            || change.abs().max_element() > SAME_SCALE && !drawn.size.abs_diff_eq(given.size, ROUNDING)
        {
            let failure = trace.failure(
                frame,
                format!("A {name} {}.", describe(given)),
                format!("It was {}.", describe(drawn)),
            );
            return Err(failure.marking(given).into());
        }
    }
    Ok(())
}

fn paddle_is_in_place(trace: &Arc<Trace>) -> Verdict {
    let given = trace.setup.paddle;
    match trace.paddles().next() {
        Some((frame, drawn)) if !drawn.center().abs_diff_eq(given.center(), NEAR_ITS_PLACE) => {
            let saw = format!("It was {}.", describe(drawn));
            Err(trace.failure(frame, format!("A paddle {}.", describe(given)), saw).marking(given).into())
        }
        _ => Ok(()),
    }
}

/// A game may serve from a place of its own, such as the paddle or a random height. What fails is a ball that is
/// meant to be where `Setup` says: one that is off by half its size, or is nailed to one spot. The
/// middle of the court is such a spot, unless the game also chooses the velocity, which makes it a serve.
fn ball_is_in_place(traces: &[&Arc<Trace>], has_own_serve: bool) -> Verdict {
    let lab = Setup::default();
    let is_at = |trace: &Trace, place: Vec2| {
        starting_places(trace).iter().any(|start| start.abs_diff_eq(place, NEAR_ITS_PLACE))
    };
    let is_a_slip = |trace: &Trace| {
        let Setup { ball, court, .. } = trace.setup;
        let ways = [-0.5, 0.0, 0.5];
        let mut nudges = ways.into_iter().flat_map(|x| ways.map(|y| Vec2::new(x, y) * ball.size));
        let mut places = vec![ball.center(), lab.ball.center(), Vec2::ZERO];
        if !has_own_serve {
            places.push(court / 2.0);
        }
        nudges.any(|nudge| places.iter().any(|place| is_at(trace, place + nudge)))
    };
    let misplaced = traces.iter().find(|trace| !is_at(trace, trace.setup.ball.center()));
    let Some(trace) = misplaced.filter(|_| traces.iter().all(|trace| is_a_slip(trace))) else {
        return Ok(());
    };
    let Some((frame, drawn)) = trace.balls().next() else { return Ok(()) };
    let expected = format!("A ball {}.", describe(trace.setup.ball));
    Err(trace
        .failure(frame, expected, format!("It was {}.", describe(drawn)))
        .marking(trace.setup.ball)
        .into())
}

/// Where the ball's middle may have started. One that was hidden until the serve may have flown a little already.
fn starting_places(trace: &Trace) -> Vec<Vec2> {
    const MOST_MS: usize = 70;
    let Some((frame, ball)) = trace.balls().next() else { return Vec::new() };
    let was_hidden = frame > 0 && trace.sights[frame - 1].ball.is_none();
    let velocity = trace.velocity(frame, frame + 6).filter(|_| was_hidden).unwrap_or_default();
    (0..MOST_MS).map(|ms| ball.center() - velocity * ms as f32 / 1e3).collect()
}

fn describe(rect: Rect) -> String {
    format!("{:.0} x {:.0} with its top left at {}", rect.size.x, rect.size.y, pair(rect.pos))
}

pub fn quits(player: &mut Player) -> Verdict {
    /// Escape may lead to a title or ask again, and each screen may take this many seconds to go.
    const WAITS: [f32; 3] = [0.6, 0.6, 1.5];
    let escape = Keys::NONE.holding(Key::Escape);
    let story = "Ran a new game with no key down, then pressed Escape, up to three times.";
    let setup = player.habits.hushed(Setup::default());
    let (mut trace, mut ran_until_then) = player.watch(story, setup.clone(), |run| {
        run.wait(run.dt);
        let is_running = !run.is_over();
        for wait in WAITS {
            run.pass(2.0 * run.dt, escape);
            run.wait(wait);
        }
        is_running
    })?;
    if !ran_until_then {
        // An `update` that breaks down or ends the game at once is a fault of another group.
        let mut run = player.start(story, setup);
        run.perform(&[Frame { calls: Calls::InputOnly, ..run.frame(0.0, Keys::NONE) }]);
        ran_until_then = !run.is_over();
        run.perform(&[Frame { calls: Calls::InputOnly, ..run.frame(0.0, escape.pressing(Key::Escape)) }]);
        trace = player.finish(run)?;
    }
    trace.require_no_breakdown()?;
    if !ran_until_then {
        let failure =
            trace.failure(trace.last(), "The game runs until Escape.", "`is_running` was false before that.");
        return Err(failure
            .hinting("What does `is_running` answer in a new game, and what changes that?")
            .into());
    }
    if !trace.ended {
        return Err(trace.failure(trace.start + 3, "`is_running` becomes false.", "It stayed true.").into());
    }
    Ok(())
}
