//! Starting and stopping.

use super::ROUNDING;
use crate::checklist::{Finding, Runner, Scenario, Trace, Verdict};
use crate::lab::{Key, Rect, Role, Setup, Shape};
use glam::Vec2;
use std::sync::Arc;

/// A court on which nothing is where the lab's is.
pub fn other_setup() -> Setup {
    Setup {
        court: Vec2::new(800.0, 600.0),
        wall_thickness: 24.0,
        paddle: Rect::xywh(90.0, 230.0, 20.0, 140.0),
        ball: Rect::xywh(350.0, 270.0, 12.0, 12.0),
        ..Setup::default()
    }
}

pub fn other_court() -> Scenario {
    Scenario::new("Drew a new game on a court of 800 x 600 with other sizes.", other_setup()).draw()
}

pub fn starts(runner: &mut Runner) -> Verdict {
    draws(runner, Scenario::new("Drew a new game on the lab's court.", Setup::default()).draw())?;
    draws(runner, other_court())
}

/// Whether to try the game on other courts too. One that ignores `Setup` has paid for that in `starts`.
pub fn follows_setup(runner: &mut Runner) -> Verdict<bool> {
    match draws(runner, other_court()) {
        Err(error @ Finding::Error(_)) => Err(error),
        drawn => Ok(drawn.is_ok()),
    }
}

fn draws(runner: &mut Runner, scenario: Scenario) -> Verdict {
    let trace = runner.run(scenario)?;
    for (name, wall) in ["top", "bottom", "right"].into_iter().zip(trace.setup.walls()) {
        has_wall(&trace, name, wall)?;
    }
    has(&trace, "paddle", Role::Paddle, trace.setup.paddle)?;
    has(&trace, "ball", Role::Ball, trace.setup.ball)
}

fn visible(trace: &Trace, wanted: Role) -> impl Iterator<Item = Rect> {
    let picture = &trace.snapshots[0].picture;
    picture.shapes.iter().filter_map(move |shape| match *shape {
        Shape::Box { role, rect, color } if role == wanted && color.a > 0 && color != picture.background => {
            Some(rect)
        }
        _ => None,
    })
}

fn has(trace: &Arc<Trace>, name: &str, role: Role, expected: Rect) -> Verdict {
    let near = |a: Vec2, b: Vec2| a.abs_diff_eq(b, ROUNDING);
    let saw = match trace.snapshots[0].first(role) {
        None => format!("No {name} was drawn."),
        Some(_) if visible(trace, role).next().is_none() => {
            format!("The {name} has the colour of the background.")
        }
        Some(rect) if near(rect.pos, expected.pos) && near(rect.size, expected.size) => return Ok(()),
        Some(rect) => format!("It was {}.", describe(rect)),
    };
    Err(trace.failure(0, format!("A {name} {}.", describe(expected)), saw).marking(expected).into())
}

/// Looks at points on both sides of the wall's face, so any way of meeting at the corners passes.
fn has_wall(trace: &Arc<Trace>, name: &str, wall: Rect) -> Verdict {
    let across = if wall.size.x > wall.size.y { Vec2::Y } else { Vec2::X };
    let inwards = across * (trace.setup.court / 2.0 - wall.center()).signum();
    let covered = |along: f32, past_face: f32| {
        let middle = wall.center() + (Vec2::ONE - across) * wall.size * along;
        let point = middle + inwards * (trace.setup.wall_thickness / 2.0 + past_face);
        visible(trace, Role::Wall).any(|rect| rect.grown(0.01).contains(point))
    };
    let spots = [-0.41, -0.13, 0.41];
    if spots.iter().all(|&along| covered(along, -1.5)) && !spots.iter().all(|&along| covered(along, 1.5)) {
        return Ok(());
    }
    let distance = |rect: &Rect| rect.center().distance(wall.center());
    let saw = match visible(trace, Role::Wall).min_by(|a, b| distance(a).total_cmp(&distance(b))) {
        Some(nearest) => format!("The nearest wall was {}.", describe(nearest)),
        None => "No wall could be seen.".to_owned(),
    };
    Err(trace.failure(0, format!("A {name} wall {}.", describe(wall)), saw).marking(wall).into())
}

fn describe(rect: Rect) -> String {
    format!("{} x {} with its top left at ({:.1}, {:.1})", rect.size.x, rect.size.y, rect.pos.x, rect.pos.y)
}

pub fn quits(runner: &mut Runner) -> Verdict {
    let start =
        || Scenario::new("Ran a new game with no key down, then pressed Escape.", Setup::default()).draw();
    let whole_frames =
        start().frames(1, 0.016, None).frames(2, 0.016, Some(Key::Escape)).frames(1, 0.016, None);
    let trace = match runner.run(whole_frames) {
        Ok(trace) if trace.ended != Some(1) => trace,
        Err(error @ Finding::Error(_)) => return Err(error),
        // An `update` that breaks down or ends the game at once is a fault of another group.
        _ => runner.run(start().input(None).draw().input(Some(Key::Escape)).draw())?,
    };
    match trace.ended {
        Some(2..) => Ok(()),
        Some(frame) => Err(trace
            .failure(frame, "The game runs until Escape.", "`is_running` was false before that.")
            .into()),
        None => {
            Err(trace.failure(2, "`is_running` becomes false.", "It was still true 2 frames later.").into())
        }
    }
}
