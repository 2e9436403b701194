//! Aiming the ball at a wall or at the paddle.

use super::{SINKING, startup};
use crate::checklist::{Failure, Finding, Runner, Scenario, Trace, Verdict};
use crate::engine::pacing::LAB_MAX_DT;
use crate::lab::{Rect, Role, Setup};
use glam::Vec2;
use std::sync::Arc;

/// How the ball comes at a target.
#[derive(Clone, Copy)]
pub struct Approach {
    /// Pixels from the target at the start.
    pub gap: f32,
    /// Pixels a second, straight towards it.
    pub speed: f32,
}

/// A ball that is drawn within this many pixels of where `Setup` puts it is taken to start there.
pub const NEAR_ITS_START: f32 = 30.0;

/// A place where the ball meets something.
#[derive(Clone, Copy)]
pub struct Target {
    pub name: &'static str,
    /// The ball at the moment it touches.
    pub touching: Rect,
    /// Points from the surface into the court.
    pub normal: Vec2,
    court: fn() -> Setup,
}

impl Target {
    /// A spot on the top, bottom and right walls, `offset` px from the middle of each.
    pub fn walls(offset: f32) -> [Target; 3] {
        Self::walls_of(Setup::default, offset)
    }

    pub fn walls_of(court: fn() -> Setup, offset: f32) -> [Target; 3] {
        let Setup { ball, court: size, wall_thickness, .. } = court();
        let (ball, reach) =
            (Rect::from_center(size / 2.0, ball.size), size / 2.0 - wall_thickness - ball.size / 2.0);
        [("top wall", Vec2::Y), ("bottom wall", Vec2::NEG_Y), ("right wall", Vec2::NEG_X)].map(
            |(name, normal)| Target {
                name,
                touching: ball.moved(normal.perp() * offset - normal * reach),
                normal,
                court,
            },
        )
    }

    /// A spot in line with the paddle's face, `offset` px below its middle.
    pub fn paddle(offset: f32) -> Target {
        Self::paddle_of(Setup::default, offset)
    }

    pub fn paddle_of(court: fn() -> Setup, offset: f32) -> Target {
        let Setup { ball, paddle, .. } = court();
        let touching =
            Rect::new(Vec2::new(paddle.right(), paddle.center().y + offset - ball.size.y / 2.0), ball.size);
        Target { name: "paddle", touching, normal: Vec2::X, court }
    }

    /// The top right corner, where the ball meets two walls at once.
    pub fn corner() -> Target {
        let [top, _, right] = Target::walls(0.0);
        Target {
            touching: Rect::new(top.touching.pos.with_x(right.touching.left()), top.touching.size),
            ..top
        }
    }

    /// The gap between `ball` and the surface. It is negative once the ball is inside.
    pub fn gap(&self, ball: Rect) -> f32 {
        (ball.center() - self.touching.center()).dot(self.normal)
    }

    /// Starts a scenario with the ball `gap` px from the target and closing at `speed`. Its first
    /// snapshot is that moment.
    pub fn serve(
        &self,
        runner: &mut Runner,
        Approach { gap, speed }: Approach,
        rest_of_story: &str,
    ) -> Scenario {
        let lab = (self.court)();
        // Every serve is on a line from the centre. A game that ignores `Setup` and starts there has
        // lost `starts` already; after a run-up it can still earn the ball's points.
        let run_up = (self.gap(lab.ball) - gap) / speed;
        let ball_velocity = (self.touching.pos - lab.ball.pos) * speed / self.gap(lab.ball);
        let ball = lab.ball.moved(ball_velocity * run_up);
        let (pos, velocity) = (pair(ball.pos), pair(ball_velocity));
        let court = if lab == Setup::default() {
            String::new()
        } else {
            format!(" Setup had other sizes, and a court of {} x {}.", lab.court.x, lab.court.y)
        };
        let story = format!("Sent the ball from {pos} at {velocity} px/s {rest_of_story}.{court}");
        if places_the_ball(runner) {
            return Scenario::new(story, Setup { ball, ball_velocity, ..lab }).draw();
        }
        let frames = (run_up / LAB_MAX_DT).ceil();
        let scenario = Scenario::new(story, Setup { ball_velocity, ..lab });
        scenario.draw().frames(frames as usize, run_up / frames, None).starting_here()
    }
}

fn places_the_ball(runner: &mut Runner) -> bool {
    let placed = |trace: Arc<Trace>| {
        Some(trace.snapshots[0].first(Role::Ball)?.pos.distance(trace.setup.ball.pos) < NEAR_ITS_START)
    };
    runner.run(startup::other_court()).ok().and_then(placed).unwrap_or(true)
}

/// The ball's path, provided that it moves: one that stands still proves nothing about bouncing.
pub fn flight(trace: &Arc<Trace>) -> Verdict<Vec<Rect>> {
    let path = trace.path(Role::Ball)?;
    if path.iter().all(|ball| *ball == path[0]) {
        return Err(Finding::Blocked("The ball does not move, so there is nothing to judge yet.".to_owned()));
    }
    Ok(path)
}

/// Fails if the ball leaps in one frame. Putting it back against the target is no leap.
pub fn require_no_leap(trace: &Arc<Trace>, path: &[Rect], target: &Target) -> Verdict {
    let step = |frame: usize| path[frame].pos - path[frame - 1].pos;
    let usual = step(1).length().max(step(trace.last()).length());
    let allowed = 4.0 * usual + target.normal.abs() * SINKING;
    let Some(frame) = (1..path.len()).find(|&frame| step(frame).abs().cmpgt(allowed).any()) else {
        return Ok(());
    };
    let saw =
        format!("In frame {frame} it leapt from {} to {}.", pair(path[frame - 1].pos), pair(path[frame].pos));
    let failure =
        trace.failure(frame, format!("The ball leaves the {} from where it hit.", target.name), saw);
    let hint =
        "Look at the line that puts the ball back: which coordinate does it set, and to what?".to_owned();
    Err(Failure { hint, ..failure.marking(target.touching) }.into())
}

/// The frame in which the ball came nearest to the target, or went deepest into it.
pub fn closest(path: &[Rect], target: &Target) -> usize {
    (0..path.len()).min_by(|&a, &b| target.gap(path[a]).total_cmp(&target.gap(path[b]))).unwrap_or(0)
}

/// The first frame in which the ball should have touched the target.
pub fn arrival(path: &[Rect], target: &Target) -> usize {
    path.iter().position(|&ball| target.gap(ball) < 0.0).unwrap_or_else(|| closest(path, target))
}

pub fn pair(value: Vec2) -> String {
    format!("({:.1}, {:.1})", value.x + 0.0, value.y + 0.0)
}
