//! A ball that gets inside a wall or the paddle: is it drawn there, and does it get out?

use super::{ROUNDING, WALLS_STEP, ball, hits, require_a_flight};
use crate::checklist::play::meeting::{self, CLEAR, Ending, Meeting, Surface, TOUCHING};
use crate::checklist::play::shot::{self, Shot};
use crate::checklist::play::{Player, rally};
use crate::checklist::{Failure, Verdict, blocked};
use crate::lab::{Keys, Setup};
use glam::Vec2;

const SHORT_DT: f32 = 0.006;
const LONGER_DT: f32 = 0.009;
/// In pixels.
const SHORT_STEP: f32 = 5.0;

/// Long frames that end deep in a surface, followed by short ones.
fn deep_hits(player: &mut Player, at: Surface) -> Verdict<Vec<Meeting>> {
    let aim = match at {
        Surface::Paddle => Shot { offset: 12.0, speed: 400.0, ..Shot::AT_PADDLE },
        wall => Shot { speed: 700.0, ..Shot::at_wall(wall, 230.0) },
    };
    // A serve that hardly slants towards the surface has to start closer, or its step ends outside.
    let closing = player.habits.own_serve.map_or(aim.speed, |serve| serve.dot(at.normal()).abs());
    let gap = if closing * player.rules.max_dt < SHORT_STEP { 0.2 } else { 2.0 };
    // Its short steps have to be long enough for a shiver to show.
    let dt = if closing * SHORT_DT < meeting::SHIVER { LONGER_DT } else { SHORT_DT };
    let mut meetings: Vec<Meeting> = Vec::new();
    // A game that lets the ball sink in before it bounces needs more long frames.
    for long_frames in 1..=3 {
        meetings.extend(Shot { gap, long_frames, dt, ..aim }.take(player)?.meeting);
        if !meetings
            .last()
            .is_some_and(|meeting| meeting.ending == Ending::Bounced && meeting.gap < -ROUNDING)
        {
            break;
        }
    }
    Ok(meetings)
}

/// The shots at a surface whose frames are all alike.
fn steady_hits(player: &mut Player, at: Surface) -> Verdict<Vec<Meeting>> {
    let landings = match at {
        Surface::Paddle => vec![hits::SLOW_HIT.take(player)?],
        wall => ball::shots_at(player, wall)?,
    };
    Ok(landings.into_iter().filter_map(|landing| landing.meeting).collect())
}

pub fn never_stuck(player: &mut Player) -> Verdict {
    require_a_flight(player)?;
    let (mut judged, mut cleared) = (Vec::new(), Vec::new());
    for surface in Surface::ALL {
        let meetings = deep_hits(player, surface)?;
        if meetings.iter().any(|meeting| meeting.ending == Ending::Bounced) {
            cleared.push(surface);
        }
        // A wall that goes wrong even at a steady dt has been paid for.
        if surface != Surface::Paddle && ball::fails_to_bounce(player, surface)? {
            continue;
        }
        judged.push(surface);
        let steady_hits = steady_hits(player, surface)?;
        // Nothing else could hold a ball that deep, so what looks like an obstacle then is its own trail.
        let is_deep = |meeting: &Meeting| meeting.ending == Ending::Shivered && meeting.gap < -CLEAR;
        for meeting in meetings.iter().filter(|meeting| !meeting.is_disturbed() || is_deep(meeting)) {
            gets_clear(meeting, surface == Surface::Paddle)?;
        }
        let is_left_inside = |meeting: &Meeting| meeting.ending == Ending::Bounced && meeting.gap < -TOUCHING;
        if meetings.iter().chain(&steady_hits).any(is_left_inside) {
            gets_out_from_inside(player, surface)?;
        }
    }
    rally::judge(player, &judged, |meeting| gets_clear(meeting, true))?;
    if cleared.iter().all(|&surface| surface == Surface::Paddle) {
        return blocked("The ball must bounce off a wall first.");
    }
    if !cleared.contains(&Surface::Paddle) {
        hits::require_a_hit_to_count(player)?;
    }
    Ok(())
}

fn gets_clear(meeting: &Meeting, may_cling: bool) -> Verdict {
    let is_a_fair_hit = meeting.surface != Surface::Paddle || hits::is_clear_hit(meeting);
    let saw = match meeting.ending {
        Ending::Shivered if is_a_fair_hit => "It turned back and forth inside.",
        Ending::Clung if !may_cling => "It stayed there.",
        _ => return Ok(()),
    };
    let failure =
        meeting.trace.failure(meeting.last.min(meeting.nearest + 12), expectation(meeting.surface), saw);
    Err(sent_to_its_step(failure.marking(meeting.touching()), meeting.surface).into())
}

/// With a fixed step, every step out is as long as the step in, until something changes the ball's speed.
/// Starting it inside shows at once what would happen then.
fn gets_out_from_inside(player: &mut Player, surface: Surface) -> Verdict {
    let depth = if surface == Surface::Paddle { 15.0 } else { 42.0 };
    let lab = Setup::default();
    let touching = shot::touching(&lab, surface, if surface == Surface::Paddle { 0.0 } else { 230.0 });
    let ball_velocity = surface.normal() * -300.0 + surface.normal().perp() * 20.0;
    let setup = Setup { ball: touching.moved(surface.normal() * -depth), ball_velocity, ..lab };
    let story = format!("Started the ball {depth} px inside the {}, at dt {SHORT_DT}.", surface.name());
    let trace = player.play(&story, setup, |run| {
        run.dt = SHORT_DT;
        run.pass(0.25, Keys::NONE);
    })?;
    // A game that draws between its steps may take a moment to catch up with the ball.
    let settled = trace.frame_at(0.04).unwrap_or(trace.start);
    let gaps: Vec<f32> = trace
        .balls()
        .filter(|&(frame, _)| frame >= settled)
        .filter_map(|(frame, _)| surface.gap(&trace.setup, &trace.sights[frame]))
        .collect();
    let steps: Vec<f32> =
        gaps.windows(2).map(|pair| pair[1] - pair[0]).filter(|step| step.abs() > 0.02).collect();
    let turns = steps.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count();
    if turns >= 6 && gaps.iter().all(|gap| (gap + depth).abs() < depth / 1.5) {
        let failure =
            trace.failure(trace.start + 12, expectation(surface), "It turned back and forth inside.");
        return Err(sent_to_its_step(failure.marking(touching), surface).into());
    }
    Ok(())
}

fn expectation(surface: Surface) -> String {
    format!("The ball gets clear of the {}.", surface.name())
}

fn sent_to_its_step(failure: Failure, surface: Surface) -> Failure {
    let hint = format!(
        "A long frame carries the ball deep into the {}. One short frame later it is still inside, and is reversed \
         again. Put it back against what it hit.",
        surface.name()
    );
    Failure { step: (surface != Surface::Paddle).then_some(WALLS_STEP), ..failure.hinting(&hint) }
}

pub fn no_overlap(player: &mut Player) -> Verdict {
    require_a_flight(player)?;
    let mut meetings = Vec::new();
    for surface in Surface::ALL {
        meetings.extend(deep_hits(player, surface)?);
    }
    for surface in Surface::ALL {
        let steady = steady_hits(player, surface)?;
        // Under a fixed step, the distance alone decides how deep the ball gets. From further off, it gets deeper.
        if steady.iter().any(|meeting| (-ROUNDING..-TOUCHING).contains(&meeting.gap)) {
            let slow = if surface == Surface::Paddle {
                hits::SLOW_HIT
            } else {
                ball::slow_shot(surface, ball::OFFSETS[1])
            };
            meetings.extend(Shot { gap: slow.gap + ROUNDING + TOUCHING, ..slow }.take(player)?.meeting);
        }
        meetings.extend(steady);
    }
    meetings.extend(hits_under_a_fixed_step(player)?);
    meetings.iter().try_for_each(stays_outside)?;
    stays_out_of_the_corner(player)?;
    does_not_drag_the_paddle(player)?;
    hits::require_a_hit_to_count(player)
}

/// With a fixed step, a long frame carries the ball no deeper into the paddle. Only a faster ball does.
fn hits_under_a_fixed_step(player: &mut Player) -> Verdict<Vec<Meeting>> {
    let slow_hit = hits::SLOW_HIT.take(player)?.meeting;
    let mut meetings = Vec::new();
    if slow_hit.is_some_and(|meeting| meeting.steps().any(|step| step == 0.0)) {
        for gap in [20.0, 23.0] {
            let meeting = Shot { speed: 700.0, gap, ..hits::SLOW_HIT }.take(player)?.meeting;
            meetings.extend(meeting.filter(|meeting| meeting.ending == Ending::Bounced));
        }
    }
    Ok(meetings)
}

fn stays_outside(meeting: &Meeting) -> Verdict {
    if meeting.gap >= -ROUNDING || meeting.surface == Surface::Paddle && !hits::is_clear_hit(meeting) {
        return Ok(());
    }
    let expected = format!("The ball is never drawn inside the {}.", meeting.surface.name());
    let saw = format!("In frame {} it was drawn {:.1} px inside.", meeting.nearest, -meeting.gap);
    let is_a_point_won = meeting.surface == Surface::Right
        && meeting.trace.sights[meeting.first].opponent.is_some()
        && meeting.ending != Ending::Bounced;
    // A shake that has gone on for long no longer counts as a blur, but it still moves the ball.
    let paddle_x = |frame: usize| meeting.trace.sights[frame].paddle.map_or(0.0, |paddle| paddle.center().x);
    let is_shaken = (paddle_x(meeting.nearest) - paddle_x(meeting.nearest - 1)).abs() > TOUCHING;
    if is_a_point_won || is_shaken {
        return Ok(());
    }
    Err(meeting.trace.failure(meeting.nearest, expected, saw).marking(meeting.touching()).into())
}

/// In a corner the ball meets two walls in one frame.
fn stays_out_of_the_corner(player: &mut Player) -> Verdict {
    let lab = Setup::default();
    let corner = Vec2::new(shot::touching(&lab, Surface::Right, 0.0).left(), lab.wall_thickness);
    let ball_velocity = Vec2::new(400.0, -400.0);
    let mut ball = lab.ball;
    ball.pos = corner - ball_velocity * 2.4 * player.rules.max_dt;
    let story = "Sent the ball into the top right corner.";
    let trace = player.play(story, Setup { ball, ball_velocity, ..lab }, |run| run.wait(0.3))?;
    let walls = [Surface::Top, Surface::Right].into_iter();
    walls.flat_map(|wall| meeting::meetings(&trace, wall)).try_for_each(|meeting| stays_outside(&meeting))
}

/// A push-out that moves the paddle instead of the ball looks like a shake, except that it adds up.
fn does_not_drag_the_paddle(player: &mut Player) -> Verdict {
    const MORE_THAN_A_SHAKE: f32 = 40.0;
    for trace in rally::rallies(player)? {
        let (Some((_, first)), Some((frame, last))) = (trace.paddles().next(), trace.paddles().next_back())
        else {
            continue;
        };
        if last.center().x - first.center().x > MORE_THAN_A_SHAKE {
            let saw = format!(
                "The paddle had been dragged along, from x = {:.0} to {:.0}.",
                first.left(),
                last.left()
            );
            let failure =
                trace.failure(frame, "A hit puts the ball back, and leaves the paddle where it is.", saw);
            return Err(failure.hinting("Which of the two does the line after a hit move?").into());
        }
    }
    Ok(())
}
