//! The checks. Each reads as a short story: set the court, run frames, say what should be seen.
//!
//! They state invariants over short scenarios and never compare with the model answer, so that every
//! reasonable reading of the lab passes. `docs/checklist.md` gives the tolerances and their reasons.

mod ball;
mod clock;
mod paddle;
mod rally;
mod serve;
mod startup;
mod tidiness;

use super::runner::Runner;
use super::trace::Verdict;
use crate::student::submission::Source;
use crate::support::text;
use anyhow::{Context, Result};

/// How far off a position may be, in pixels. A game may round what it draws.
const ROUNDING: f32 = 1.05;

/// How far past a surface a bounce may come and still count. Sinking in costs only `no-overlap`.
const SINKING: f32 = 46.0;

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

/// What a picture of a check's failure should show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Focus {
    Court,
    Paddle,
    Ball,
    Nothing,
}

#[derive(Debug)]
pub struct Check {
    pub id: &'static str,
    pub group: Group,
    pub focus: Focus,
    /// The step of `docs/lab.md` that makes it pass, counted from 1. A note has none.
    pub step: Option<usize>,
    pub claim: &'static str,
    pub hint: &'static str,
    /// If this check fails along with one of these, it is reported as blocked by that one.
    pub needs: &'static [&'static str],
    pub(super) test: Test,
}

#[derive(Debug)]
pub(super) enum Test {
    Behaviour(fn(&mut Runner) -> Verdict),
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
        focus: Focus::Court,
        step: Some(1),
        claim: "It builds, and draws the court where Setup says",
        hint: "The checks see only `canvas.wall`, `canvas.paddle` and `canvas.ball`, drawn after `clear`, and judge the first paddle and ball: draw shadows and trails with `canvas.rect`. A Rect's `pos` is its top left corner, and sizes come from Setup.",
        needs: &[],
        test: Test::Behaviour(startup::starts),
    },
    Check {
        id: "quits",
        group: Group::StartUp,
        focus: Focus::Court,
        step: Some(1),
        claim: "Escape ends the game",
        hint: "The loop goes on while `is_running` says so. What could change its answer, and does anything change it back?",
        needs: &[],
        test: Test::Behaviour(startup::quits),
    },
    Check {
        id: "frame-limit",
        group: Group::DeltaTime,
        focus: Focus::Nothing,
        step: Some(2),
        claim: "A quick frame lasts 16 ms, and a slow one does not wait",
        hint: "The wait is what is left of the frame after its work. From which moment do you count the 16 ms?",
        needs: &[],
        test: Test::Behaviour(clock::frame_limit),
    },
    Check {
        id: "delta-time",
        group: Group::DeltaTime,
        focus: Focus::Nothing,
        step: Some(3),
        claim: "dt is the time that really passed",
        hint: "Read the clock after the wait, and think about what to remember for the next frame. dt is in seconds, and the cap must leave a short frame alone.",
        needs: &[],
        test: Test::Behaviour(clock::delta_time),
    },
    Check {
        id: "dt-cap",
        group: Group::DeltaTime,
        focus: Focus::Nothing,
        step: Some(3),
        claim: "dt after a stall is 0.033",
        hint: "Compare the value and the unit of your cap with step 3, and check which side of it you keep.",
        needs: &["delta-time"],
        test: Test::Behaviour(clock::dt_cap),
    },
    Check {
        id: "paddle-keys",
        group: Group::Paddle,
        focus: Focus::Paddle,
        step: Some(4),
        claim: "W is up, S is down, and it stops on release",
        hint: "y grows downwards. What is the direction in each frame while a key is held, and when none is?",
        needs: &[],
        test: Test::Behaviour(paddle::keys),
    },
    Check {
        id: "paddle-speed",
        group: Group::Paddle,
        focus: Focus::Paddle,
        step: Some(4),
        claim: "The paddle covers speed x dt",
        hint: "Speed is in pixels a second and comes from Setup. Use the dt that `update` is given, and keep fractions of a pixel.",
        needs: &["paddle-keys"],
        test: Test::Behaviour(paddle::speed),
    },
    Check {
        id: "paddle-in-update",
        group: Group::Paddle,
        focus: Focus::Paddle,
        step: Some(4),
        claim: "process_input moves nothing",
        hint: "Reading input has no dt. What is the least that it must remember for `update`?",
        needs: &["paddle-keys"],
        test: Test::Behaviour(paddle::in_update),
    },
    Check {
        id: "paddle-on-screen",
        group: Group::Paddle,
        focus: Focus::Paddle,
        step: Some(4),
        claim: "The paddle stays on screen at both ends",
        hint: "The paddle has a height, and `pos` is its top. Do you limit it before it moves, or after?",
        needs: &["paddle-keys"],
        test: Test::Behaviour(paddle::on_screen),
    },
    Check {
        id: "ball-moves",
        group: Group::Ball,
        focus: Focus::Ball,
        step: Some(5),
        claim: "The ball covers velocity x dt",
        hint: "The ball's place and velocity come from Setup. Use the dt that `update` is given on both axes, and keep fractions of a pixel. The first `canvas.ball` is the one judged.",
        needs: &[],
        test: Test::Behaviour(ball::moves),
    },
    Check {
        id: "wall-bounce",
        group: Group::Ball,
        focus: Focus::Ball,
        step: Some(6),
        claim: "Each wall reverses the right component",
        hint: "For each wall, ask which edge of the ball meets it, and which part of the velocity points into it.",
        needs: &["ball-moves"],
        test: Test::Behaviour(ball::wall_bounce),
    },
    Check {
        id: "never-stuck",
        group: Group::Ball,
        focus: Focus::Ball,
        step: Some(7),
        claim: "The ball gets clear of whatever it hits",
        hint: "A long frame carries the ball deep inside. Where is it one short frame later, and what does your code do to it then?",
        needs: &["ball-moves"],
        test: Test::Behaviour(ball::never_stuck),
    },
    Check {
        id: "paddle-bounce",
        group: Group::Ball,
        focus: Focus::Ball,
        step: Some(7),
        claim: "Every clear hit is returned",
        hint: "Does your test use the paddle as it is now, with Setup's sizes? Can one step of the ball jump over the zone that it tests? What is the velocity afterwards?",
        needs: &["ball-moves"],
        test: Test::Behaviour(rally::paddle_bounce),
    },
    Check {
        id: "paddle-miss",
        group: Group::Ball,
        focus: Focus::Ball,
        step: Some(7),
        claim: "A clear miss goes by",
        hint: "A hit needs the ball to be level with the paddle too, with both of the paddle's ends taken into account.",
        needs: &["ball-moves"],
        test: Test::Behaviour(rally::paddle_miss),
    },
    Check {
        id: "loss",
        group: Group::Ball,
        focus: Focus::Ball,
        step: Some(8),
        claim: "The game ends when the ball leaves on the left",
        hint: "Which edge of the ball do you compare, and with what? Nothing else should end the game.",
        needs: &["ball-moves"],
        test: Test::Behaviour(rally::loss),
    },
    Check {
        id: "no-overlap",
        group: Group::Notes,
        focus: Focus::Ball,
        step: None,
        claim: "The ball is never drawn inside a wall or the paddle",
        hint: "Check that collisions come after the move, that they use the edges that you draw, and where the ball is left after one.",
        needs: &["wall-bounce", "paddle-bounce"],
        test: Test::Behaviour(ball::no_overlap),
    },
    Check {
        id: "paddle-edge",
        group: Group::Notes,
        focus: Focus::Ball,
        step: None,
        claim: "A ball that clips the paddle's end is returned",
        hint: "The ball is a box, not a point. Which part of it touches the paddle here?",
        needs: &["paddle-bounce"],
        test: Test::Behaviour(rally::paddle_edge),
    },
    Check {
        id: "no-late-save",
        group: Group::Notes,
        focus: Focus::Ball,
        step: None,
        claim: "A ball behind the paddle is not pulled back",
        hint: "Being left of the paddle's face is not the same as touching the paddle.",
        needs: &["ball-moves"],
        test: Test::Behaviour(rally::no_late_save),
    },
    Check {
        id: "arrow-keys",
        group: Group::Notes,
        focus: Focus::Paddle,
        step: None,
        claim: "Up and Down work as W and S do",
        hint: "Either of two keys can ask for the same direction.",
        needs: &["paddle-keys"],
        test: Test::Behaviour(paddle::arrow_keys),
    },
    Check {
        id: "warnings",
        group: Group::Notes,
        focus: Focus::Nothing,
        step: None,
        claim: "It builds without warnings",
        hint: "Read the compiler's advice: a warning is often a bug that has not happened yet.",
        needs: &[],
        test: Test::Behaviour(tidiness::warnings),
    },
    Check {
        id: "readme",
        group: Group::Notes,
        focus: Focus::Nothing,
        step: None,
        claim: "The README gives name, email, section and platform",
        hint: "README.md goes beside Cargo.toml, with a line such as `Section: 2` for each of the four.",
        needs: &[],
        test: Test::Files(tidiness::readme),
    },
];
