//! The checks. Each reads as a short story: arrange something, then say what should be seen.
//!
//! They judge what really happened against the game's own behaviour, and never compare with the model answer,
//! so that every reasonable reading of the lab passes. `docs/checklist.md` gives the tolerances and their reasons.

mod ball;
mod clock;
mod hits;
mod loss;
mod paddle;
mod sinking;
mod startup;
mod tidiness;

use super::play::meeting::{Ending, Meeting};
use super::play::{Player, pair};
use super::{Verdict, blocked};
use crate::student::submission::Source;
use crate::support::text;
use anyhow::{Context, Result};

/// How far off a position may be, in pixels. A game may round what it draws.
const ROUNDING: f32 = 1.05;
/// The step of the lab that deals with the walls.
const WALLS_STEP: usize = 6;

/// A ball that stands still proves nothing about bouncing.
fn require_a_flight(player: &Player) -> Verdict {
    if player.habits.opening.ball_flies {
        Ok(())
    } else {
        blocked("The ball does not move, so there is nothing to judge yet.")
    }
}

fn require_no_leap(meeting: &Meeting) -> Verdict {
    if meeting.ending != Ending::Leapt {
        return Ok(());
    }
    let (from, to) = (meeting.ball(meeting.nearest).pos, meeting.ball(meeting.last).pos);
    let saw = format!("In frame {} it leapt from {} to {}.", meeting.last, pair(from), pair(to));
    let expected = format!("The ball leaves the {} from where it hit.", meeting.surface.name());
    let hint = "Look at the line that puts the ball back: which coordinate does it set, and to what?";
    Err(meeting.trace.failure(meeting.last, expected, saw).marking(meeting.touching()).hinting(hint).into())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    StartUp,
    DeltaTime,
    Paddle,
    Ball,
    Notes,
}

impl Group {
    pub fn title(self) -> &'static str {
        match self {
            Group::StartUp => "Start-up",
            Group::DeltaTime => "Delta time",
            Group::Paddle => "Paddle",
            Group::Ball => "Ball",
            Group::Notes => "Notes",
        }
    }
}

#[derive(Debug)]
pub struct Check {
    pub id: &'static str,
    pub group: Group,
    /// The step of `docs/lab.md` that makes it pass, counted from 1. A note has none.
    pub step: Option<usize>,
    pub claim: &'static str,
    /// For a failure that has no hint of its own.
    pub hint: &'static str,
    /// If this check fails along with one of these, it is reported as blocked by that one.
    pub needs: &'static [&'static str],
    pub(super) test: Test,
}

#[derive(Debug)]
pub(super) enum Test {
    Behaviour(fn(&mut Player) -> Verdict),
    Files(fn(&Source) -> Verdict),
}

impl Check {
    /// Whether it needs a game that builds, or only the files.
    pub fn runs_the_game(&self) -> bool {
        matches!(self.test, Test::Behaviour(_))
    }

    pub fn find(id: &str) -> Result<&'static Check> {
        let ids = CHECKS.each_ref().map(|check| check.id);
        let found = CHECKS.iter().find(|check| check.id.eq_ignore_ascii_case(&id.replace('_', "-")));
        found.with_context(|| format!("there is no check called `{id}`. {}", text::offer(id, &ids)))
    }
}

/// The titles of the lab's steps.
pub const STEPS: [&str; 8] = [
    "start and stop",
    "limit the frame rate",
    "measure delta time, and cap it",
    "move the paddle",
    "move the ball",
    "bounce off the walls",
    "bounce off the paddle",
    "lose",
];

pub static CHECKS: [Check; 21] = [
    Check {
        id: "starts",
        group: Group::StartUp,
        step: Some(1),
        claim: "It builds, and draws the court where Setup says",
        hint: "A Rect's `pos` is its top left corner. Take every place and size from Setup, because the checks vary them.",
        needs: &[],
        test: Test::Behaviour(startup::starts),
    },
    Check {
        id: "quits",
        group: Group::StartUp,
        step: Some(1),
        claim: "Escape ends the game",
        hint: "The loop goes on while `is_running` says so. What could change its answer, and does anything change it back?",
        needs: &[],
        test: Test::Behaviour(startup::quits),
    },
    Check {
        id: "frame-limit",
        group: Group::DeltaTime,
        step: Some(2),
        claim: "A quick frame lasts 16 ms, and a slow one does not wait",
        hint: "The wait is what is left of the frame after its work. From which moment do you count the 16 ms?",
        needs: &[],
        test: Test::Behaviour(clock::frame_limit),
    },
    Check {
        id: "delta-time",
        group: Group::DeltaTime,
        step: Some(3),
        claim: "dt is the time that really passed",
        hint: "Read the clock after the wait, and think about what to remember for the next frame. dt is in seconds, and the cap must leave a short frame alone.",
        needs: &[],
        test: Test::Behaviour(clock::delta_time),
    },
    Check {
        id: "dt-cap",
        group: Group::DeltaTime,
        step: Some(3),
        claim: "dt after a stall is 0.033",
        hint: "Compare the value and the unit of your cap with step 3, and check which side of it you keep.",
        needs: &["delta-time"],
        test: Test::Behaviour(clock::dt_cap),
    },
    Check {
        id: "paddle-keys",
        group: Group::Paddle,
        step: Some(4),
        claim: "W is up, S is down, and it stops on release",
        hint: "y grows downwards. What is the direction in each frame while a key is held, and when none is?",
        needs: &[],
        test: Test::Behaviour(paddle::keys),
    },
    Check {
        id: "paddle-speed",
        group: Group::Paddle,
        step: Some(4),
        claim: "The paddle covers speed x dt",
        hint: "Speed is in pixels a second and comes from Setup. Use the dt that `update` is given, and keep fractions of a pixel.",
        needs: &["paddle-keys"],
        test: Test::Behaviour(paddle::speed),
    },
    Check {
        id: "paddle-in-update",
        group: Group::Paddle,
        step: Some(4),
        claim: "process_input moves nothing",
        hint: "Reading input has no dt. What is the least that it must remember for `update`?",
        needs: &["paddle-keys"],
        test: Test::Behaviour(paddle::in_update),
    },
    Check {
        id: "paddle-on-screen",
        group: Group::Paddle,
        step: Some(4),
        claim: "The paddle stays on screen at both ends",
        hint: "The paddle has a height, and `pos` is its top. Do you limit it before it moves, or after?",
        needs: &["paddle-keys"],
        test: Test::Behaviour(paddle::on_screen),
    },
    Check {
        id: "ball-moves",
        group: Group::Ball,
        step: Some(5),
        claim: "The ball covers velocity x dt",
        hint: "Move the ball by its velocity times the dt that `update` is given, on both axes, and keep fractions of a pixel.",
        needs: &[],
        test: Test::Behaviour(ball::moves),
    },
    Check {
        id: "wall-bounce",
        group: Group::Ball,
        step: Some(6),
        claim: "Each wall reverses the right component",
        hint: "For each wall, ask which edge of the ball meets it, and which part of the velocity points into it.",
        needs: &["ball-moves"],
        test: Test::Behaviour(ball::wall_bounce),
    },
    Check {
        id: "never-stuck",
        group: Group::Ball,
        step: Some(7),
        claim: "The ball gets clear of whatever it hits",
        hint: "A long frame carries the ball deep inside. Where is it one short frame later, and what does your code do to it then?",
        needs: &["ball-moves"],
        test: Test::Behaviour(sinking::never_stuck),
    },
    Check {
        id: "paddle-bounce",
        group: Group::Ball,
        step: Some(7),
        claim: "Every clear hit is returned",
        hint: "Does your test use the paddle as it is now, with Setup's sizes? Can one step of the ball jump over the zone that it tests? What is the velocity afterwards?",
        needs: &["ball-moves"],
        test: Test::Behaviour(hits::paddle_bounce),
    },
    Check {
        id: "paddle-miss",
        group: Group::Ball,
        step: Some(7),
        claim: "A clear miss goes by",
        hint: "A hit needs the ball to be level with the paddle too, with both of the paddle's ends taken into account.",
        needs: &["ball-moves"],
        test: Test::Behaviour(hits::paddle_miss),
    },
    Check {
        id: "loss",
        group: Group::Ball,
        step: Some(8),
        claim: "Play ends when the ball leaves on the left",
        hint: "Which edge of the ball do you compare, and with what? Nothing else should end the game.",
        needs: &["ball-moves"],
        test: Test::Behaviour(loss::loss),
    },
    Check {
        id: "no-overlap",
        group: Group::Notes,
        step: None,
        claim: "The ball is never drawn inside a wall or the paddle",
        hint: "Check that collisions come after the move, that they use the edges that you draw, and where the ball is left after one.",
        needs: &["wall-bounce", "paddle-bounce"],
        test: Test::Behaviour(sinking::no_overlap),
    },
    Check {
        id: "paddle-edge",
        group: Group::Notes,
        step: None,
        claim: "A ball that clips the paddle's end is returned",
        hint: "The ball is a box, not a point. Which part of it touches the paddle here?",
        needs: &["paddle-bounce"],
        test: Test::Behaviour(hits::paddle_edge),
    },
    Check {
        id: "no-late-save",
        group: Group::Notes,
        step: None,
        claim: "A ball behind the paddle is not pulled back",
        hint: "Being left of the paddle's face is not the same as touching the paddle.",
        needs: &["ball-moves"],
        test: Test::Behaviour(hits::no_late_save),
    },
    Check {
        id: "arrow-keys",
        group: Group::Notes,
        step: None,
        claim: "Up and Down work as W and S do",
        hint: "Either of two keys can ask for the same direction.",
        needs: &["paddle-keys"],
        test: Test::Behaviour(paddle::arrow_keys),
    },
    Check {
        id: "warnings",
        group: Group::Notes,
        step: None,
        claim: "It builds without warnings",
        hint: "Read the compiler's advice: a warning is often a bug that has not happened yet.",
        needs: &[],
        test: Test::Behaviour(tidiness::warnings),
    },
    Check {
        id: "readme",
        group: Group::Notes,
        step: None,
        claim: "The README gives name, email, section and platform",
        hint: "README.md goes beside Cargo.toml, with a line such as `Section: 2` for each of the four.",
        needs: &[],
        test: Test::Files(tidiness::readme),
    },
];
