//! The ball in flight and against the walls.

use super::{ROUNDING, WALLS_STEP, require_a_flight, require_no_leap};
use crate::checklist::play::flight::{self, Comparison};
use crate::checklist::play::meeting::{Ending, Meeting, NEAR, Surface, WINDOW};
use crate::checklist::play::shot::{Landing, Shot};
use crate::checklist::play::{Player, Trace, pair, rally};
use crate::checklist::see::Sight;
use crate::checklist::{Doubt, Failure, Finding, Verdict, blocked, holds};
use glam::Vec2;
use std::sync::Arc;

/// The shares of its speed that a ball may keep after a bounce. Speeding up is a common extra.
const SLOWEST_BOUNCE: f32 = 0.8;
const FASTEST_BOUNCE: f32 = 1.65;

pub fn moves(player: &mut Player) -> Verdict {
    if player.habits.opening.ends_at_once {
        return blocked("The game has to keep running first.");
    }
    if player.habits.is_tamed {
        return is_far_too_fast(&flight::first(player)?);
    }
    match keeps_a_steady_pace(player) {
        Err(Finding::Failed(failure)) => {
            Err(thrown_at_a_wall(&flight::first(player)?).unwrap_or(*failure).into())
        }
        verdict => verdict,
    }
}

fn keeps_a_steady_pace(player: &mut Player) -> Verdict {
    if !player.habits.opening.ball_flies {
        return never_flies(&flight::first(player)?);
    }
    let comparisons = flight::comparisons(player)?;
    if comparisons.is_empty() {
        flight::first(player)?.require_no_breakdown()?;
        return never_flies(&flight::first(player)?);
    }
    if let Some(comparison) = comparisons.iter().find(|comparison| !comparison.agrees()) {
        return depends_on_dt(comparison);
    }
    moves_on_both_axes(player, &comparisons)?;
    is_as_fast_up_as_down(player)
}

fn is_far_too_fast(trace: &Arc<Trace>) -> Verdict {
    let (Some((from, first)), Some((to, last))) = (trace.balls().next(), trace.balls().next_back()) else {
        return blocked("No ball can be seen.");
    };
    let seconds = trace.sights[to].time - trace.sights[from].time;
    let way = trace.setup.ball_velocity * seconds;
    let expected = format!("In {seconds:.2} s it moves by {}.", pair(way));
    let failure =
        trace.failure(to, expected, format!("It moved by {}.", pair(last.center() - first.center())));
    let hint = "That is far too fast. Velocity is in pixels a second, so multiply it by the dt that `update` is given.";
    Err(failure.marking(first.moved(way)).hinting(hint).into())
}

/// The failure of a ball that is put against a wall as soon as it moves, if it is.
fn thrown_at_a_wall(trace: &Arc<Trace>) -> Option<Failure> {
    let start = trace.setup.ball;
    for (frame, sight) in trace.sights.iter().enumerate().take(trace.start + 3) {
        let Some(ball) = sight.ball else { continue };
        for wall in Surface::WALLS {
            let along_the_wall = (ball.center() - start.center()).dot(wall.normal().perp());
            if wall.gap(&trace.setup, sight)?.abs() < ROUNDING && along_the_wall.abs() < NEAR {
                let expected = format!("The ball flies on from {}.", pair(start.pos));
                let saw =
                    format!("In frame {frame} it was against the {}, at {}.", wall.name(), pair(ball.pos));
                let hint = "It is put back against a wall that it has not reached. Is the test for that wall the wrong way round?";
                let failure = trace.failure(frame, expected, saw).marking(start).hinting(hint);
                return Some(Failure { step: Some(WALLS_STEP), ..failure });
            }
        }
    }
    None
}

fn never_flies(trace: &Arc<Trace>) -> Verdict {
    trace.require_no_breakdown()?;
    let expected = "The ball moves by its velocity times dt.";
    trace.require_a_place()?;
    let (Some((_, first)), Some((frame, last))) = (trace.balls().next(), trace.balls().next_back()) else {
        return blocked("No ball can be seen.");
    };
    if first.center().distance(last.center()) > 2.0 * NEAR {
        let saw = format!("By frame {frame} it had gone from {} to {}.", pair(first.pos), pair(last.pos));
        return Err(trace.failure(frame, expected, saw).doubting(Doubt::NoEvidence).into());
    }
    let saw = format!(
        "It stayed near {}. It did not fly after a wait, Space, Enter, a click or a key that the screen names.",
        pair(last.pos)
    );
    let seconds = trace.sights[frame].time - trace.sights[trace.start].time;
    let failure =
        trace.failure(frame, expected, saw).marking(first.moved(trace.setup.ball_velocity * seconds));
    let hint = "Give the ball a velocity, such as `setup.ball_velocity`, and add velocity times dt to its place in `update`.";
    Err(failure.hinting(hint).into())
}

fn depends_on_dt(comparison: &Comparison) -> Verdict {
    let Comparison { seconds, with_long_frames, with_short_frames, trace, from, to } = comparison;
    let is_whole = trace.balls().skip(1).all(|(_, ball)| ball.pos.fract() == Vec2::ZERO);
    let hint = if with_short_frames.length() > 1.7 * with_long_frames.length() {
        "It goes further when there are more frames. Multiply by the dt that `update` is given, on both axes."
    } else if is_whole {
        "Its place is always a whole number, so a little is lost or gained in every frame. Keep the fractions."
    } else {
        "Each frame's step is the velocity times the dt that `update` is given, once, on both axes."
    };
    let expected = format!(
        "In {seconds:.2} s it moves by {}, as it does at dt {}.",
        pair(*with_long_frames),
        trace.rules.max_dt
    );
    let failure = trace.failure(*to, expected, format!("It moved by {}.", pair(*with_short_frames)));
    let place = trace.sights[*from].ball.unwrap_or_default().moved(*with_long_frames);
    Err(failure.marking(place).hinting(hint).into())
}

/// A level serve is allowed, if the ball takes a slant from the paddle.
fn moves_on_both_axes(player: &mut Player, comparisons: &[Comparison]) -> Verdict {
    for (axis, name, wall) in [(Vec2::X, "x", Surface::Right), (Vec2::Y, "y", Surface::Top)] {
        if comparisons.iter().any(|comparison| comparison.with_long_frames.dot(axis) != 0.0) {
            continue;
        }
        let trace = Shot::at_wall(wall, OFFSETS[0]).take(player)?.trace;
        let places: Vec<f32> = trace.balls().map(|(_, ball)| ball.center().dot(axis)).collect();
        if places.iter().all(|place| (place - places[0]).abs() < NEAR) {
            let trace = flight::first(player)?;
            let failure = trace.failure(
                trace.last(),
                "The ball moves on both axes.",
                format!("Its {name} never changed."),
            );
            return Err(failure.hinting("Add the whole of velocity times dt: both x and y.").into());
        }
    }
    Ok(())
}

/// Under a fixed step, whole pixels lose the same at any dt. But they always lose in the same direction.
fn is_as_fast_up_as_down(player: &mut Player) -> Verdict {
    /// Slower than this, in pixels a second, rounded drawing could look the same.
    const FAST_ENOUGH: f32 = 100.0;
    const LOPSIDED: f32 = 1.09;
    let mut changes = Vec::new();
    for wall in [Surface::Top, Surface::Bottom] {
        let Some(meeting) = Shot::at_wall(wall, OFFSETS[0]).take(player)?.meeting else { return Ok(()) };
        let Some((before, after)) = meeting.velocities(WINDOW) else {
            return Ok(());
        };
        if meeting.ending != Ending::Bounced
            || meeting.is_disturbed_on_the_way()
            || before.y.abs() < FAST_ENOUGH
        {
            return Ok(());
        }
        changes.push(((after.y / after.x / before.y * before.x).abs(), meeting));
    }
    let [(off_the_top, meeting), (off_the_bottom, _)] = &changes[..] else { return Ok(()) };
    if *off_the_top < 1.0 / LOPSIDED && *off_the_bottom > LOPSIDED {
        let saw = format!("It went up {:.0}% faster than down.", (off_the_bottom - 1.0) * 100.0);
        let failure =
            meeting.trace.failure(meeting.trace.last(), "The ball is as fast one way as the other.", saw);
        return Err(failure
            .hinting("Whole pixels lose a little in every step, always the same way. Keep the fractions.")
            .into());
    }
    Ok(())
}

/// Where along a wall the ball is aimed. The later ones are for when something stands in the way.
pub const OFFSETS: [f32; 5] = [240.0, -150.0, -270.0, 60.0, 170.0];

pub fn slow_shot(wall: Surface, offset: f32) -> Shot {
    Shot { on_other_court: true, gap: 21.0, dt: 0.004, ..Shot::at_wall(wall, offset) }
}

/// The shots at one wall, until two have got there undisturbed. The second is slow, and on another court.
pub fn shots_at(player: &mut Player, wall: Surface) -> Verdict<Vec<Landing>> {
    let (mut landings, mut undisturbed) = (Vec::new(), 0);
    for (index, offset) in OFFSETS.into_iter().enumerate() {
        let shot = if index % 2 == 1 { slow_shot(wall, offset) } else { Shot::at_wall(wall, offset) };
        let landing = shot.take(player)?;
        let is_clean = match &landing.meeting {
            Some(meeting) => !meeting.is_disturbed_on_the_way(),
            None => {
                landing.trace.ball_has_moved() && !landing.trace.sights.iter().any(|sight| sight.has_obstacle)
            }
        };
        landings.push(landing);
        undisturbed += usize::from(is_clean);
        if undisturbed == 2 {
            break;
        }
    }
    Ok(landings)
}

/// How well a shot speaks for a wall.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Evidence {
    None,
    /// The wall is out of the ball's reach, or play stops there, which is for `loss` to judge.
    NotNeeded,
    Bounced,
}

pub fn wall_bounce(player: &mut Player) -> Verdict {
    require_a_flight(player)?;
    let mut evidence = Vec::new();
    for wall in Surface::WALLS {
        evidence.push(bounces_off(player, wall)?);
    }
    let has_opponent = player.habits.has_opponent;
    rally::judge(player, &Surface::WALLS, |meeting| match meeting.ending {
        Ending::WentThrough if has_opponent && meeting.surface == Surface::Right => Ok(()),
        Ending::WentThrough | Ending::BrokeDown => turns_back(meeting),
        _ => Ok(()),
    })?;
    if let Some(index) = evidence.iter().position(|&evidence| evidence == Evidence::None) {
        return blocked(format!("The ball could not be got to the {}.", Surface::WALLS[index].name()));
    }
    if !evidence[..2].contains(&Evidence::Bounced) {
        return blocked("The ball could not be got to the top wall or the bottom one.");
    }
    Ok(())
}

/// Whether `wall-bounce` has already charged for this wall.
pub fn fails_to_bounce(player: &mut Player, wall: Surface) -> Verdict<bool> {
    match bounces_off(player, wall) {
        Err(Finding::Failed(_)) => Ok(true),
        verdict => holds(verdict).map(|_| false),
    }
}

fn bounces_off(player: &mut Player, wall: Surface) -> Verdict<Evidence> {
    // A ball that does not keep its pace has paid for that, so only its directions are judged.
    let keeps_its_pace = holds(moves(player))?;
    // A serve that gathers speed is still doing so at the first wall.
    let fastest = FASTEST_BOUNCE * flight::speed_up(player)?.max(1.0);
    let (mut evidence, mut suspicions) = (Evidence::None, Vec::new());
    for landing in shots_at(player, wall)? {
        let (verdict, is_disturbed) = match &landing.meeting {
            Some(meeting) if player.habits.has_opponent && is_a_point_won(meeting) => {
                (Ok(Evidence::NotNeeded), false)
            }
            Some(meeting) if meeting.ending == Ending::Bounced && meeting.leaps_afterwards() => {
                (Ok(Evidence::NotNeeded), false)
            }
            Some(meeting) if meeting.ending == Ending::Bounced => {
                (leaves_the_right_way(meeting, keeps_its_pace, fastest), meeting.is_disturbed())
            }
            Some(meeting) if matches!(meeting.ending, Ending::Stopped | Ending::ServedAgain) => {
                (Ok(Evidence::NotNeeded), false)
            }
            Some(meeting) => {
                let shown =
                    if meeting.ending == Ending::Shivered { Evidence::Bounced } else { Evidence::None };
                (turns_back(meeting).map(|()| shown), meeting.is_disturbed())
            }
            None => (never_arrives(&landing.trace, wall), false),
        };
        match verdict {
            Ok(shown) if shown > evidence => evidence = shown,
            Ok(_) => {}
            Err(Finding::Failed(failure)) if is_disturbed => {
                suspicions.push(failure);
                if evidence == Evidence::None {
                    evidence = Evidence::NotNeeded;
                }
            }
            Err(finding) => return Err(finding),
        }
    }
    // Something was in the way every time, but that it should go wrong every time is no accident.
    if suspicions.len() == OFFSETS.len() {
        return Err(suspicions.remove(0).doubting(Doubt::NoEvidence).into());
    }
    Ok(evidence)
}

/// Whether the ball got past the right end and was served again, as it is against an opponent.
fn is_a_point_won(meeting: &Meeting) -> bool {
    let Trace { setup, sights, .. } = &*meeting.trace;
    let is_back =
        sights.last().and_then(|sight| Surface::Right.gap(setup, sight)).is_none_or(|gap| gap > 0.0);
    meeting.surface == Surface::Right
        && matches!(meeting.ending, Ending::Leapt | Ending::ServedAgain | Ending::WentThrough)
        && is_back
}

fn never_arrives(trace: &Arc<Trace>, wall: Surface) -> Verdict<Evidence> {
    trace.require_no_breakdown()?;
    let gaps =
        trace.balls().filter_map(|(frame, _)| Some((frame, wall.gap(&trace.setup, &trace.sights[frame])?)));
    // A ball that was put inside an obstacle may never move.
    let nearest = gaps.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| trace.ball_has_moved());
    let Some((frame, gap)) = nearest else { return Ok(Evidence::None) };
    if trace.balls().next().is_some_and(|(first, _)| first == frame) || frame + 3 > trace.last() {
        return Ok(if trace.stillness() == 0.0 && !trace.ended {
            Evidence::NotNeeded
        } else {
            Evidence::None
        });
    }
    // Behind an opponent, the point may be won at any line.
    let Sight { ball, opponent, .. } = trace.sights[frame];
    let got_to_an_opponent =
        ball.zip(opponent).is_some_and(|(ball, opponent)| ball.right() > opponent.left());
    if gap < NEAR || wall == Surface::Right && got_to_an_opponent || trace.may_have_been_turned(frame, wall) {
        return Ok(Evidence::NotNeeded);
    }
    let saw = format!("It came no nearer than {gap:.0} px.");
    let failure =
        trace.failure(frame + 3, format!("The ball bounces where it touches the {}.", wall.name()), saw);
    Err(failure
        .hinting("Which edge of the ball do you compare with the wall, and where is that wall in Setup?")
        .into())
}

/// Fails if the ball did anything but turn back.
fn turns_back(meeting: &Meeting) -> Verdict {
    let (trace, name) = (&meeting.trace, meeting.surface.name());
    require_no_leap(meeting)?;
    let (saw, hint) = match meeting.ending {
        Ending::BrokeDown => return trace.require_no_breakdown().and(trace.require_a_place()),
        Ending::WentThrough => (
            "It went into the wall and beyond.",
            "Is there a test for this wall, does it use Setup's sizes, and does it reverse the part of the velocity that points into it?",
        ),
        Ending::Clung if meeting.gap < -meeting.ball(meeting.nearest).size.min_element() / 2.0 => (
            "It slid along inside the wall.",
            "Where do you put the ball back? `pos` is its top left corner, so against the bottom or right wall its own size counts.",
        ),
        Ending::Clung => (
            "It slid along the wall.",
            "The ball is put back against the wall, but still heads into it. Which part of the velocity do you reverse?",
        ),
        _ => return Ok(()),
    };
    let failure = trace.failure(
        meeting.last.min(meeting.contact() + 12),
        format!("The ball bounces off the {name}."),
        saw,
    );
    Err(failure.marking(meeting.touching()).hinting(hint).into())
}

/// The ball may speed up on a bounce, but neither component may do anything else.
fn leaves_the_right_way(meeting: &Meeting, keeps_its_pace: bool, fastest: f32) -> Verdict<Evidence> {
    // With little open court around it, there is only time to tell its directions.
    let has_room = !meeting.is_disturbed_on_the_way();
    let seconds = if has_room { WINDOW } else { Trace::GLANCE };
    // A ball that was held still just before, by a stop on another hit, came from no direction.
    let velocities = meeting.velocities(seconds).filter(|(before, _)| before.length() > 1.0);
    let Some((before, after)) = velocities else { return Ok(Evidence::None) };
    let noise = 2.0 * ROUNDING / seconds;
    let expected = before.reflect(meeting.surface.normal());
    let (forwards, speed) = (after * expected.signum(), expected.abs());
    let (least, most) = match keeps_its_pace && has_room {
        true => (speed * SLOWEST_BOUNCE - noise, speed * fastest + noise),
        false => (Vec2::splat(-noise), Vec2::INFINITY),
    };
    if forwards.cmpge(least).all() && forwards.cmple(most).all() {
        return Ok(Evidence::Bounced);
    }
    let hint = if forwards.min_element() < -noise {
        "It went back the way it came. A wall reverses only the part of the velocity that points into it."
    } else {
        "It left at another speed. A bounce changes the sign of one component, and not its size."
    };
    let (frame, trace) = (meeting.last + 4, &meeting.trace);
    let seconds = trace.sights[frame.min(trace.last())].time - trace.sights[meeting.nearest].time;
    let expected_words =
        format!("It bounces off the {} and leaves at {} px/s.", meeting.surface.name(), pair(expected));
    let failure =
        trace.failure(frame, expected_words, format!("It went on at about {} px/s.", pair(after.round())));
    Err(failure.marking(meeting.touching().moved(expected * seconds)).hinting(hint).into())
}
