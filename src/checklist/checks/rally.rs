//! The ball at the paddle's end of the court: hits, misses and losing.

use super::serve::{Approach, NEAR_ITS_START, Target, arrival, closest, flight, require_no_leap};
use super::{ROUNDING, startup};
use crate::checklist::{Finding, Runner, Scenario, Trace, Verdict};
use crate::lab::{Key, Rect, Role, Setup};
use glam::Vec2;
use std::sync::Arc;

/// How far past the left edge the ball may get before the game has to end.
const LATEST_LOSS: f32 = 100.0;

/// How far the ball travels after it should have met the paddle.
const FOLLOW_THROUGH: f32 = 90.0;
/// A ball has come back once it is this far from its nearest point. Less could be a shiver.
const COME_BACK: f32 = 10.0;
/// A step to the right of more than this is no bounce but a new serve.
const NEW_SERVE: f32 = 200.0;
/// How far in front of the paddle a ball may turn: two of its longest steps, and a little more.
const EARLIEST_TURN: f32 = 30.0;

/// A ball that is sent towards the paddle.
struct AtPaddle {
    /// Pixels below the paddle's middle.
    offset: f32,
    gap: f32,
    speed: f32,
    dt: f32,
}

fn send(runner: &mut Runner, AtPaddle { offset, gap, speed, dt }: AtPaddle) -> Verdict<(Target, Arc<Trace>)> {
    let target = Target::paddle(offset);
    let side = if offset < 0.0 { "above" } else { "below" };
    let story = format!("towards a point {} px {side} the paddle's middle, at dt {dt}", offset.abs());
    let scenario = target.serve(runner, Approach { gap, speed }, &story);
    Ok((target, runner.run(scenario.frames(((gap + FOLLOW_THROUGH) / speed / dt) as usize, dt, None))?))
}

/// The frame in which the ball turned back. A fresh serve from the centre is no return.
fn turn(path: &[Rect], target: &Target) -> Option<usize> {
    let frame = closest(path, target);
    let gain = target.gap(*path.last()?) - target.gap(path[frame]);
    let jumped = path.windows(2).any(|pair| pair[1].left() - pair[0].left() > NEW_SERVE);
    (gain > COME_BACK && !jumped).then_some(frame)
}

fn is_returned((target, trace): (Target, Arc<Trace>)) -> Verdict {
    let path = flight(&trace)?;
    let behind = trace.setup.paddle.left() - target.touching.size.x - ROUNDING;
    require_no_leap(&trace, &path, &target)?;
    let saw = match turn(&path, &target).map(|frame| path[frame].left()) {
        Some(x) if x > target.touching.left() + EARLIEST_TURN => {
            format!("It turned back early, at x = {x:.1}.")
        }
        Some(x) if x < behind => format!("It turned back behind the paddle, at x = {x:.1}."),
        Some(_) => return Ok(()),
        None => format!("It went from x = {:.1} to {:.1}.", path[0].left(), path[trace.last()].left()),
    };
    let expected = format!("The ball touches the paddle at x = {} and comes back.", target.touching.left());
    Err(trace.failure(arrival(&path, &target) + 1, expected, saw).marking(target.touching).into())
}

fn easy_hit(runner: &mut Runner) -> Verdict<(Target, Arc<Trace>)> {
    send(runner, AtPaddle { offset: 10.0, gap: 20.0, speed: 300.0, dt: 0.008 })
}

/// A paddle that returns nothing has not let a miss go by.
pub fn require_a_return(runner: &mut Runner) -> Verdict {
    let blocked = || Finding::Blocked("The paddle must return a ball first: see `paddle-bounce`.".to_owned());
    easy_hit(runner).and_then(is_returned).map_err(|finding| match finding {
        Finding::Error(_) => finding,
        _ => blocked(),
    })
}

pub fn paddle_bounce(runner: &mut Runner) -> Verdict {
    is_returned(easy_hit(runner)?)?;
    // At the largest dt the ball moves 13 px a frame. The gaps spread where those steps land.
    for (offset, gap) in
        [(-36.0, 14.0), (36.0, 16.5), (-15.0, 19.0), (22.0, 21.5), (0.0, 24.0), (-28.0, 26.0)]
    {
        is_returned(send(runner, AtPaddle { offset, gap, speed: 400.0, dt: 0.033 })?)?;
    }
    is_returned(send(runner, AtPaddle { offset: 30.0, gap: 22.0, speed: 300.0, dt: 0.016 })?)?;

    if startup::follows_setup(runner)? {
        let target = Target::paddle_of(startup::other_setup, 42.0);
        let scenario =
            target.serve(runner, Approach { gap: 20.0, speed: 300.0 }, "at the paddle's lower half");
        is_returned((target, runner.run(scenario.frames(24, 0.016, None))?))?;
        keeps_a_rally(runner)?;
    }

    let target = Target::paddle(150.0);
    let scenario = target.serve(
        runner,
        Approach { gap: 120.0, speed: 300.0 },
        "and held S for 0.3 s, to put the paddle in its way",
    );
    match runner.run(scenario.frames(10, 0.03, Some(Key::S)).frames(14, 0.03, None)) {
        Ok(trace) if trace.path(Role::Paddle).is_ok_and(|path| level_with(&path[10..], &target)) => {
            is_returned((target, trace))
        }
        Err(error @ Finding::Error(_)) => Err(error),
        // The paddle did not get there, which is a fault of another group.
        _ => Ok(()),
    }
}

/// A paddle from wall to wall cannot be missed, whatever angle the game returns the ball at.
fn keeps_a_rally(runner: &mut Runner) -> Verdict {
    let lab = Setup::default();
    let (paddle, ball) =
        (Rect::xywh(10.0, 15.0, 15.0, 738.0), Rect::new(lab.ball.pos.with_x(50.0), lab.ball.size));
    let setup =
        Setup { court: lab.court.with_x(240.0), paddle, ball, ball_velocity: Vec2::new(-300.0, 10.0), ..lab };
    let story = "Played a short rally on a court 240 px wide, with a paddle that reaches from wall to wall.";
    let trace = runner.run(Scenario::new(story, setup).draw().frames(50, 0.033, None))?;
    match flight(&trace)?.iter().position(|ball| ball.right() < 0.0).or(trace.ended) {
        Some(frame)
            if trace.snapshots[frame.saturating_sub(1)]
                .first(Role::Ball)
                .is_some_and(|ball| ball.left() < paddle.left()) =>
        {
            Err(trace
                .failure(
                    frame,
                    "The ball is returned every time.",
                    format!("By frame {frame} it had gone through."),
                )
                .into())
        }
        _ => Ok(()),
    }
}

fn level_with(paddles: &[Rect], target: &Target) -> bool {
    paddles.iter().all(|paddle| (paddle.center().y - target.touching.center().y).abs() < 20.0)
}

pub fn paddle_edge(runner: &mut Runner) -> Verdict {
    // The ball's centre is past the paddle's end, and only 4 px of it touch.
    [-53.5, 53.5].into_iter().try_for_each(|offset| {
        is_returned(send(runner, AtPaddle { offset, gap: 20.0, speed: 300.0, dt: 0.008 })?)
    })
}

pub fn paddle_miss(runner: &mut Runner) -> Verdict {
    for offset in [-80.0, 80.0, -220.0, 220.0] {
        let (target, trace) = send(runner, AtPaddle { offset, gap: 20.0, speed: 300.0, dt: 0.016 })?;
        let path = flight(&trace)?;
        // A turn at the very edge of the screen is a fourth wall, and `loss` deals with that.
        if let Some(frame) = turn(&path, &target).filter(|&frame| path[frame].left() > 6.0) {
            let expected = format!("The ball misses the paddle by {} px and goes by.", offset.abs() - 57.5);
            let failure = trace.failure(
                frame + 3,
                expected,
                format!("It turned back at x = {:.1}.", path[frame].left()),
            );
            return Err(failure.marking(path[frame].moved(trace.setup.ball_velocity * 3.0 * 0.016)).into());
        }
    }
    require_a_return(runner)
}

pub fn no_late_save(runner: &mut Runner) -> Verdict {
    let lab = Setup::default();
    let (paddle, ball) =
        (lab.paddle.moved(Vec2::X * 150.0), Rect::new(lab.ball.pos.with_x(135.0), lab.ball.size));
    let setup = Setup { paddle, ball, ball_velocity: Vec2::new(-300.0, 40.0), ..lab };
    let story = "Put the paddle at x = 160 and the ball level with it, 10 px behind, moving left.";
    let trace = runner.run(Scenario::new(story, setup).draw().frames(10, 0.016, None))?;
    let path = flight(&trace)?;
    if path[0].pos.distance(ball.pos) > NEAR_ITS_START {
        return Err(Finding::Blocked("The ball must start where Setup puts it: see `starts`.".to_owned()));
    }
    if let Some(frame) = (1..path.len()).find(|&frame| path[frame].left() > path[frame - 1].left() + ROUNDING)
    {
        let saw = format!(
            "In frame {frame} it went from x = {:.1} to {:.1}.",
            path[frame - 1].left(),
            path[frame].left()
        );
        let onwards = ball.moved(trace.setup.ball_velocity * 0.016 * frame as f32);
        return Err(trace.failure(frame, "The ball keeps going left.", saw).marking(onwards).into());
    }
    require_a_return(runner)
}

pub fn loss(runner: &mut Runner) -> Verdict {
    let scenario = Target::paddle(-200.0).serve(
        runner,
        Approach { gap: 20.0, speed: 300.0 },
        "past the paddle and out on the left",
    );
    let trace = runner.run(scenario.frames(28, 0.008, None).frames(13, 0.033, None))?;
    let path = flight(&trace)?;
    let Some(end) = trace.ended else {
        let frame = path.iter().position(|ball| ball.right() < -LATEST_LOSS).unwrap_or(trace.last());
        let saw = format!("It was still running with the ball at x = {:.1}.", path[frame].left());
        return Err(trace.failure(frame, "The game ends once the ball has left.", saw).into());
    };
    // The last frame may show anything, so judge by the one before it and the step that followed.
    if path[end.saturating_sub(1)].left() - 300.0 * trace.snapshots[end].dt > ROUNDING {
        return Err(too_soon(&trace, end, path[end.saturating_sub(1)]));
    }

    let mut rallies = vec![easy_hit(runner)?];
    for wall in Target::walls(240.0) {
        let scenario = wall.serve(
            runner,
            Approach { gap: 35.0, speed: 400.0 },
            &format!("at the {}, at dt 0.016", wall.name),
        );
        rallies.push((wall, runner.run(scenario.frames(26, 0.016, None))?));
    }
    for (target, trace) in rallies {
        let Some(end) = trace.ended else { continue };
        let ball = trace.path(Role::Ball)?[end.saturating_sub(1)];
        // A ball that went through the paddle is rightly lost.
        if target.normal != Vec2::X || ball.left() > 5.0 {
            return Err(too_soon(&trace, end, ball));
        }
    }
    Ok(())
}

fn too_soon(trace: &Arc<Trace>, frame: usize, ball: Rect) -> Finding {
    let saw = format!("It ended in frame {frame}, with the ball last seen at x = {:.1}.", ball.left());
    trace.failure(frame, "The game runs until the ball reaches the left edge, x = 0.", saw).into()
}
