//! The paddle and its keys.

use super::ROUNDING;
use crate::checklist::play::{Calls, Frame, Player, Steering, Trace, other_court};
use crate::checklist::{Failure, Verdict, blocked, holds};
use crate::lab::{Key, Keys, Rect, Setup};
use glam::Vec2;
use std::sync::Arc;

/// A paddle that goes no further than this many pixels is at rest. It may hover, or be drawn rounded.
const AT_REST: f32 = 2.5;
/// The share by which its speed may be off, and the share that it may keep once it should have stopped.
/// A paddle that eases in and out never quite gets there.
const SPEED_SLACK: f32 = 0.045;
const LAST_OF_THE_SLIDE: f32 = 0.08;

/// Each way that the paddle goes. One that goes nowhere cannot be judged.
fn ways(player: &mut Player) -> Verdict<Vec<(f32, Keys)>> {
    let mut ways = player.habits.steering.ways();
    if ways.is_empty() {
        // One that is at the end in an instant is no use for steering, but it does move.
        for keys in [player.rules.up, player.rules.down].map(|key| Keys::NONE.holding(key)) {
            let trace = Steering::trial(player, keys)?;
            let pixels = trace.paddle_travel(Steering::PRESSED, Steering::RELEASED).unwrap_or_default();
            ways.extend((pixels.abs() > trace.setup.court.y / 4.0).then_some((pixels.signum(), keys)));
        }
    }
    if ways.is_empty() {
        blocked("The paddle does not move, so there is nothing to judge yet.")
    } else {
        Ok(ways)
    }
}

fn movement(pixels: f32) -> String {
    match pixels {
        ..-0.05 => format!("moved up {:.1} px", -pixels),
        0.05.. => format!("moved down {pixels:.1} px"),
        _ => "did not move".to_owned(),
    }
}

/// How far down the paddle went between two moments of play.
fn travel(trace: &Arc<Trace>, from: f32, to: f32) -> Verdict<f32> {
    trace.require_no_breakdown()?;
    match trace.paddle_travel(from, to) {
        Some(pixels) => Ok(pixels),
        None if trace.ended => blocked("The game has to keep running first."),
        None => blocked("No paddle can be seen."),
    }
}

/// A failure at a moment of play, which marks where the paddle should be: `by` pixels on from an earlier moment.
fn failure(trace: &Arc<Trace>, [from, to]: [f32; 2], by: f32, expected: String) -> Verdict<Failure> {
    let saw = format!("From {from:.2} s to {to:.2} s it {}.", movement(travel(trace, from, to)?));
    let [from, to] = [from, to].map(|seconds| trace.frame_at(seconds).unwrap_or_default());
    let place = trace.sights[from].paddle.unwrap_or(trace.setup.paddle).moved(Vec2::Y * by);
    Ok(trace.failure(to, expected, saw).marking(place))
}

pub fn keys(player: &mut Player) -> Verdict {
    steers(player, player.rules.up, -1.0)?;
    steers(player, player.rules.down, 1.0)
}

pub fn arrow_keys(player: &mut Player) -> Verdict {
    steers(player, Key::Up, -1.0)?;
    steers(player, Key::Down, 1.0)
}

fn steers(player: &mut Player, key: Key, sign: f32) -> Verdict {
    let (name, way) = (key.name(), if sign < 0.0 { "up" } else { "down" });
    let trace = Steering::trial(player, Keys::NONE.holding(key))?;
    let idle = [0.0, Steering::PRESSED];
    let held = [Steering::PRESSED + 0.1, Steering::RELEASED];
    let stopped = [Steering::RELEASED + Steering::INERTIA, Steering::DONE];

    if travel(&trace, idle[0], idle[1])?.abs() > AT_REST {
        let failure = failure(&trace, idle, 0.0, "The paddle stays still until a key is held.".to_owned())?;
        return Err(failure.hinting("What is the direction while no key is held?").into());
    }
    let moved = travel(&trace, held[0], held[1])? * sign;
    if moved < ROUNDING || Steering::dies_away(&trace) {
        let at_the_press = travel(&trace, Steering::PRESSED, held[0])? * sign;
        let has_hit_the_end = at_the_press > trace.setup.court.y / 4.0;
        let hint = if has_hit_the_end {
            // It goes the right way, and far too fast. That is for `paddle-speed` to say.
            return Ok(());
        } else if moved < -ROUNDING || at_the_press < -ROUNDING {
            "It goes the other way. y grows downwards, so up is negative."
        } else if moved > 0.0 && !Steering::dies_away(&trace) {
            "It only creeps. Each frame's step is the direction times the speed times dt."
        } else if at_the_press > 0.0 {
            "It moves only in the frame of the press. That is `was_pressed`; `is_down` stays true while a key is held."
        } else {
            "Does `process_input` store a direction for this key, and does `update` use it?"
        };
        let expected = format!("The paddle moves {way} while {name} is held.");
        let by = sign * trace.setup.paddle_speed * (held[1] - held[0]);
        return Err(failure(&trace, held, by, expected)?.hinting(hint).into());
    }
    let slid = travel(&trace, stopped[0], stopped[1])?.abs();
    if slid > AT_REST + LAST_OF_THE_SLIDE * moved || has_run_to_the_end(&trace, sign) {
        let expected = format!("The paddle stops within {} s when {name} is let go.", Steering::INERTIA);
        let hint = "The direction is still what it was. What sets it back to zero when no key is held?";
        // If the end of the court has stopped it by then, the slide shows only earlier.
        let shown = if slid > AT_REST { stopped } else { [Steering::RELEASED, Steering::DONE] };
        return Err(failure(&trace, shown, 0.0, expected)?.hinting(hint).into());
    }
    Ok(())
}

/// Whether it went on after the key was let go until the end of the court stopped it, without slowing down.
fn has_run_to_the_end(trace: &Trace, sign: f32) -> bool {
    let travel =
        |from: f32, seconds: f32| trace.paddle_travel(from, from + seconds).unwrap_or_default() * sign;
    let (held, let_go) = (travel(Steering::RELEASED - 0.1, 0.1), travel(Steering::RELEASED + 0.1, 0.1));
    held > ROUNDING && let_go > 0.75 * held
}

pub fn speed(player: &mut Player) -> Verdict {
    /// Neither speed is the lab's, and with the short dt a step is less than a pixel.
    const TRIALS: [(f32, f32); 2] = [(320.0, f32::INFINITY), (180.0, 0.004)];
    const MEASURED: [f32; 2] = [Steering::INERTIA, 2.0 * Steering::INERTIA];
    // A key that moves the paddle in `process_input` has paid for that, if the other can be judged instead.
    let mut in_update = Vec::new();
    for (sign, keys) in ways(player)? {
        if holds(waits_for_update(player, keys))? {
            in_update.push((sign, keys));
        }
    }
    for (sign, keys) in if in_update.is_empty() { ways(player)? } else { in_update } {
        for (paddle_speed, dt) in TRIALS {
            let dt = dt.min(player.rules.max_dt);
            let story = format!(
                "With a speed of {paddle_speed} px/s in Setup, {} at dt {dt}.",
                Steering::in_words(keys)
            );
            let setup = player.habits.hushed(Setup { paddle_speed, ..Setup::default() });
            let trace = player.play(&story, setup, |run| {
                run.dt = dt;
                run.pass(MEASURED[0], keys);
                run.pass(MEASURED[1] - MEASURED[0], keys);
            })?;
            let (moved, expected) =
                (travel(&trace, MEASURED[0], MEASURED[1])?.abs(), paddle_speed * Steering::INERTIA);
            if (moved - expected).abs() <= ROUNDING + expected * SPEED_SLACK + unevenness(&trace, MEASURED[0])
            {
                continue;
            }
            if travel(&trace, 0.0, MEASURED[0])?.abs() > 2.5 * expected {
                let expected_words =
                    format!("The paddle moves at most {expected:.1} px in {} s.", MEASURED[0]);
                let hint = "That is far too fast. Speed is in pixels a second, so multiply it by the dt that `update` is given.";
                return Err(failure(&trace, [0.0, MEASURED[0]], sign * expected, expected_words)?
                    .hinting(hint)
                    .into());
            }
            let as_if = |speed: f32| (moved / (speed * Steering::INERTIA) - 1.0).abs() < SPEED_SLACK;
            let hint = if as_if(Setup::default().paddle_speed) {
                "That is the speed on the lab's court. Take it from `setup.paddle_speed`, for both directions."
            } else if trace.paddles().all(|(_, paddle)| paddle.top().fract() == 0.0)
                && dt < player.rules.max_dt
            {
                "Its place is always a whole number, so a little is lost or gained in every frame. Keep the fractions."
            } else {
                "Speed is in pixels a second, so each frame's step is the speed times the dt that `update` is given."
            };
            let expected_words = format!("The paddle moves {expected:.1} px in {} s.", Steering::INERTIA);
            return Err(failure(&trace, MEASURED, sign * expected, expected_words)?.hinting(hint).into());
        }
    }
    Ok(())
}

/// How many pixels the paddle strays from a steady pace after a moment of play. A game with a fixed step may be
/// that far ahead or behind whenever it is measured.
fn unevenness(trace: &Trace, from: f32) -> f32 {
    let first = trace.frame_at(from).unwrap_or_default();
    let path: Vec<(f32, f32)> = trace
        .paddles()
        .filter(|&(frame, _)| frame >= first)
        .map(|(frame, paddle)| (trace.sights[frame].time, paddle.top()))
        .collect();
    let (Some(&(start, start_y)), Some(&(end, end_y))) = (path.first(), path.last()) else { return 0.0 };
    let strays =
        path.iter().map(|&(time, y)| y - start_y - (end_y - start_y) * (time - start) / (end - start));
    let spread = strays.clone().fold(0.0, f32::max) - strays.fold(0.0, f32::min);
    spread.min(trace.setup.paddle_speed / 30.0) * 1.3
}

pub fn in_update(player: &mut Player) -> Verdict {
    ways(player)?.into_iter().try_for_each(|(_, keys)| waits_for_update(player, keys))
}

fn waits_for_update(player: &mut Player, keys: Keys) -> Verdict {
    const CALLS: usize = 3;
    let story = format!(
        "Called `process_input` {CALLS} times with no `update`, and {} meanwhile.",
        Steering::in_words(keys)
    );
    let trace = player.play(&story, player.habits.hushed(Setup::default()), |run| {
        run.wait(Trace::GLANCE);
        let pressed = keys.iter().fold(keys, Keys::pressing);
        let frames =
            [pressed, keys, keys].map(|keys| Frame { calls: Calls::InputOnly, ..run.frame(0.0, keys) });
        run.perform(&frames);
    })?;
    trace.require_no_breakdown()?;
    let paddle_in = |frame: usize| trace.sights[frame].paddle;
    let Some((before, after)) = paddle_in(trace.last().saturating_sub(CALLS)).zip(paddle_in(trace.last()))
    else {
        return blocked("No paddle can be seen.");
    };
    let moved = after.center().y - before.center().y;
    if moved.abs() > 0.05 {
        let saw = format!("It {} without an `update`.", movement(moved));
        return Err(trace
            .failure(trace.last(), "The paddle stays put until `update`.", saw)
            .marking(before)
            .into());
    }
    Ok(())
}

pub fn on_screen(player: &mut Player) -> Verdict {
    let second_court = if player.habits.draws_other_courts { other_court() } else { Setup::default() };
    let max_dt = player.rules.max_dt;
    for (court, dt) in [(Setup::default(), max_dt), (second_court, max_dt * 0.7)] {
        for (sign, keys) in ways(player)? {
            let back = ways(player)?.into_iter().find(|&(other, _)| other != sign).map(|(_, keys)| keys);
            stays_on_screen(player, court.clone(), dt, (sign, keys), back)?;
        }
    }
    Ok(())
}

fn stays_on_screen(
    player: &mut Player,
    court: Setup,
    dt: f32,
    (sign, keys): (f32, Keys),
    back: Option<Keys>,
) -> Verdict {
    /// The paddle starts this many pixels from the end, so that it gets there before the ball gets anywhere.
    const RUN_UP: f32 = 83.0;
    const LONGEST_HOLD: f32 = 3.0;
    let mut setup = player.habits.hushed(court);
    let (height, tall) = (setup.court.y, setup.paddle.size.y);
    if player.habits.places_the_paddle {
        setup.paddle.pos.y = if sign < 0.0 { RUN_UP } else { height - tall - RUN_UP };
    }
    let story = format!(
        "At dt {dt:.3}, {} until the paddle stopped, then the other key. It was {tall} px tall and the court {height}.",
        Steering::in_words(keys)
    );
    // A sprite may be drawn taller than the paddle.
    let margin =
        |paddle: Rect| (height - paddle.size.y.min(tall)) / 2.0 - (paddle.center().y - height / 2.0).abs();
    let (trace, stopped) = player.watch(&story, setup, |run| {
        run.dt = dt;
        let deadline = run.now().time + LONGEST_HOLD;
        while !run.is_over() && run.now().time < deadline {
            let before = run.now().paddle;
            run.pass(5.0 * dt, keys);
            let has_stopped =
                |(before, now): (Rect, Rect)| (now.top() - before.top()) * sign < 0.05 || margin(now) < -tall;
            if before.zip(run.now().paddle).is_some_and(has_stopped) {
                break;
            }
        }
        let stopped = run.trace.last();
        // With inertia, it first has to lose the speed with which it pushed against the end.
        for _ in 0..3 {
            let has_left = run
                .now()
                .paddle
                .zip(run.trace.sights[stopped].paddle)
                .is_some_and(|(now, end)| margin(now) > margin(end) + AT_REST);
            back.iter().filter(|_| !has_left).for_each(|&back| run.pass(Steering::INERTIA / 2.0, back));
        }
        stopped
    })?;
    trace.require_no_breakdown()?;
    let span = |paddle: Rect| format!("y = {:.1} to {:.1}", paddle.top(), paddle.bottom());
    let mut sharp = trace.paddles().filter(|&(frame, _)| !trace.sights[frame].is_blurred);
    if let Some((frame, paddle)) = sharp.find(|&(_, paddle)| margin(paddle) < -ROUNDING) {
        let inside =
            Rect::new(paddle.pos.with_y(paddle.top().min(height - paddle.size.y).max(0.0)), paddle.size);
        let saw = format!("In frame {frame} it spanned {}.", span(paddle));
        let failure = trace.failure(frame, format!("The paddle stays between y = 0 and {height}."), saw);
        return Err(failure.marking(inside).into());
    }
    let (Some((_, end)), Some((last, later))) =
        (trace.paddles().rfind(|&(frame, _)| frame <= stopped), trace.paddles().next_back())
    else {
        return blocked("No paddle can be seen.");
    };
    // It may stop at the wall, or a whole step short of it. One that is still on its way is only slow.
    let is_still_going = trace.sights[stopped].time - trace.sights[trace.start].time >= LONGEST_HOLD;
    if margin(end) > 2.0 * trace.setup.wall_thickness + trace.setup.paddle_speed * dt {
        if trace.ended || is_still_going {
            return blocked("The paddle has to get to the end of the court first.");
        }
        let saw = format!("It got no further than {}.", span(end));
        return Err(trace.failure(stopped, "The paddle can reach the end of the court.", saw).into());
    }
    if back.is_some() && !trace.ended && later.center().abs_diff_eq(end.center(), 0.05) {
        let saw = format!("It stayed at {}.", span(later));
        return Err(trace.failure(last, "The other key brings the paddle back.", saw).into());
    }
    Ok(())
}
