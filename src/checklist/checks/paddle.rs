//! The paddle and its keys.

use super::{ROUNDING, startup};
use crate::checklist::{Finding, Runner, Scenario, Verdict};
use crate::lab::{Key, Rect, Role, Setup};
use glam::Vec2;

/// The lab's court with a ball so slow that it meets nothing.
fn quiet_court() -> Setup {
    Setup { ball_velocity: Vec2::new(12.0, -8.0), ..Setup::default() }
}

fn never_moves() -> Finding {
    Finding::Blocked("The paddle does not move, so there is nothing to judge yet.".to_owned())
}

fn movement(pixels: f32) -> String {
    match pixels {
        ..-0.05 => format!("moved up {:.1} px", -pixels),
        0.05.. => format!("moved down {pixels:.1} px"),
        _ => "did not move".to_owned(),
    }
}

pub fn keys(runner: &mut Runner) -> Verdict {
    steers(runner, Key::W, -1.0)?;
    steers(runner, Key::S, 1.0)
}

pub fn arrow_keys(runner: &mut Runner) -> Verdict {
    steers(runner, Key::Up, -1.0)?;
    steers(runner, Key::Down, 1.0)
}

fn steers(runner: &mut Runner, key: Key, sign: f32) -> Verdict {
    let (name, way) = (key.name(), if sign < 0.0 { "up" } else { "down" });
    let story = format!("Ran 3 frames with no key, 6 with {name} held and 5 after letting go, at dt 0.016.");
    let scenario = Scenario::new(story, quiet_court()).draw().frames(3, 0.016, None);
    let trace = runner.run(scenario.frames(6, 0.016, Some(key)).frames(5, 0.016, None))?;
    let path = trace.path(Role::Paddle)?;
    let moved = |from: usize, to: usize| path[to].top() - path[from].top();
    let fail = |from: usize, to: usize, expected: String, by: f32| {
        let saw = format!("It {} in frames {} to {to}.", movement(moved(from, to)), from + 1);
        Err(trace.failure(to, expected, saw).marking(path[from].moved(Vec2::Y * by)).into())
    };
    if moved(0, 3).abs() > ROUNDING {
        return fail(0, 3, "The paddle stays still until a key is held.".to_owned(), 0.0);
    }
    // It must still be moving in the later frames, or it only answers to the press.
    if moved(5, 9) * sign < 0.01 {
        return fail(5, 9, format!("The paddle moves {way} while {name} is held."), sign * 32.0);
    }
    if moved(9, 14).abs() > ROUNDING {
        return fail(9, 14, format!("The paddle stops when {name} is let go."), 0.0);
    }
    Ok(())
}

pub fn speed(runner: &mut Runner) -> Verdict {
    let trials = [(Key::S, 500.0, 8, 0.033), (Key::W, 500.0, 30, 0.003), (Key::S, 320.0, 20, 0.0075)];
    for (key, paddle_speed, frames, dt) in trials {
        let story = format!(
            "Held {} for {frames} frames at dt {dt}, with a speed of {paddle_speed} px/s.",
            key.name()
        );
        let scenario = Scenario::new(story, Setup { paddle_speed, ..quiet_court() });
        let trace = runner.run(scenario.draw().frames(frames, dt, Some(key)))?;
        let path = trace.path(Role::Paddle)?;
        let (moved, expected) = (path[frames].top() - path[0].top(), paddle_speed * dt * frames as f32);
        if (moved.abs() - expected).abs() > ROUNDING + expected * 0.02 {
            let saw = format!("It {}.", movement(moved));
            let failure = trace.failure(frames, format!("The paddle moves {expected:.1} px."), saw);
            let sign = if key == Key::W { -1.0 } else { 1.0 };
            return Err(failure.marking(path[0].moved(Vec2::Y * sign * expected)).into());
        }
    }
    Ok(())
}

pub fn in_update(runner: &mut Runner) -> Verdict {
    for key in [Key::W, Key::S] {
        let story = format!(
            "Called `process_input` 3 times with {} held and drew, then called `update`.",
            key.name()
        );
        let scenario = Scenario::new(story, quiet_court()).frames(1, 0.016, None);
        let scenario = (0..3).fold(scenario, |scenario, _| scenario.input(Some(key))).draw();
        let trace = runner.run(scenario.update(0.016).draw())?;
        let path = trace.path(Role::Paddle)?;
        if path[1] != path[0] {
            let saw = format!("It {} without an `update`.", movement(path[1].top() - path[0].top()));
            return Err(trace
                .failure(1, "The paddle stays put until `update`.", saw)
                .marking(path[0])
                .into());
        }
        if path[2] == path[1] {
            return Err(never_moves());
        }
    }
    Ok(())
}

pub fn on_screen(runner: &mut Runner) -> Verdict {
    const HELD: usize = 45;
    let other = Setup { ball_velocity: quiet_court().ball_velocity, ..startup::other_setup() };
    let other = if startup::follows_setup(runner)? { other } else { quiet_court() };
    let courts = [(quiet_court(), 0.033), (other, 0.023)];
    for ((setup, dt), (key, back)) in
        courts.iter().flat_map(|court| [(Key::W, Key::S), (Key::S, Key::W)].map(|keys| (court.clone(), keys)))
    {
        let (held, then, tall, court) = (key.name(), back.name(), setup.paddle.size.y, setup.court.y);
        let story = format!(
            "Held {held} for {HELD} frames at dt {dt}, then {then} for 4. The paddle was {tall} px tall and the court {court}."
        );
        let scenario = Scenario::new(story, setup).draw();
        let trace = runner.run(scenario.frames(HELD, dt, Some(key)).frames(4, dt, Some(back)))?;
        let (path, height) = (trace.path(Role::Paddle)?, trace.setup.court.y);
        let margin = |paddle: Rect| paddle.top().min(height - paddle.bottom());
        let span = |paddle: Rect| format!("y = {:.1} to {:.1}", paddle.top(), paddle.bottom());

        if let Some(frame) = path.iter().position(|&paddle| margin(paddle) < -ROUNDING) {
            let paddle = path[frame];
            let inside =
                Rect::new(paddle.pos.with_y(paddle.top().min(height - paddle.size.y).max(0.0)), paddle.size);
            let saw = format!("In frame {frame} it spanned {}.", span(paddle));
            let failure = trace.failure(frame, format!("The paddle stays between y = 0 and {height}."), saw);
            return Err(failure.marking(inside).into());
        }
        if path[HELD] == path[0] {
            return Err(never_moves());
        }
        // It may stop at the wall, or a whole step short of it.
        if margin(path[HELD]) > 2.0 * trace.setup.wall_thickness + trace.setup.paddle_speed * dt {
            let saw = format!("It got no further than {}.", span(path[HELD]));
            return Err(trace.failure(HELD, "The paddle can reach the end of the court.", saw).into());
        }
        if margin(path[HELD + 4]) <= margin(path[HELD]) {
            let saw = format!("It stayed at {}.", span(path[HELD + 4]));
            return Err(trace.failure(HELD + 4, "The other key brings the paddle back.", saw).into());
        }
    }
    Ok(())
}
