//! Games for the checklist to judge. One solution is built from the starter step by step, and nearly
//! all the others are small edits of it.

pub mod correct;
pub mod faulty;

use crate::common::{cache, edit};
use pong_lab::checklist::{Checker, Report, Rubric};
use pong_lab::student::sandbox::Sandbox;
use pong_lab::student::submission::Source;
use pong_lab::student::{Toolchain, starter};
use std::sync::LazyLock;

pub type Edits<'a> = &'a [(&'a str, &'a str)];

const FIELDS: &str = "    // Add whatever else";
const VALUES: &str = "            // Give each new field";

#[rustfmt::skip]
const STEPS: [Edits; 8] = [
    &[
        ("Keys, Playable", "Key, Keys, Playable"),
        ("_keys", "keys"),
        ("// TODO step 1: end the game on Escape.", "if keys.is_down(Key::Escape) { self.running = false; }"),
    ],
    &[
        ("pub struct Game", "use std::time::Duration;\npub struct Game"),
        (FIELDS, "previous: Duration,\n    // Add whatever else"),
        (VALUES, "previous: Duration::ZERO,\n            // Give each new field"),
        ("_clock", "clock"),
        ("// TODO step 2: limit the frame rate.", "while clock.now() < self.previous + Duration::from_millis(16) {}"),
        ("0.0", "self.previous = clock.now();\n0.0"),
    ],
    &[(
        "self.previous = clock.now();\n0.0",
        "let now = clock.now();\nlet dt = (now - self.previous).as_secs_f32();\nself.previous = now;\ndt.min(0.033)",
    )],
    &[
        (FIELDS, "direction: f32,\n    // Add whatever else"),
        (VALUES, "direction: 0.0,\n            // Give each new field"),
        ("_dt", "dt"),
        ("// TODO step 4: remember which way the paddle should go.",
         "self.direction = 0.0;
          if keys.is_down(Key::W) || keys.is_down(Key::Up) { self.direction -= 1.0; }
          if keys.is_down(Key::S) || keys.is_down(Key::Down) { self.direction += 1.0; }"),
        ("// TODO step 4: move the paddle, and keep it on screen.",
         "let (court, wall) = (self.setup.court, self.setup.wall_thickness);
          self.paddle.pos.y += self.direction * self.setup.paddle_speed * dt;
          self.paddle.pos.y = self.paddle.pos.y.clamp(wall, court.y - wall - self.paddle.size.y);"),
    ],
    &[
        (FIELDS, "velocity: glam::Vec2,\n    // Add whatever else"),
        (VALUES, "velocity: setup.ball_velocity,\n            // Give each new field"),
        ("// TODO step 5: move the ball.", "self.ball.pos += self.velocity * dt;"),
    ],
    &[(
        "// TODO step 6: bounce it off the walls.",
        "let (low, high) = (wall, court - wall - self.ball.size);
         if self.ball.pos.y < low { self.ball.pos.y = low; self.velocity.y *= -1.0; }
         if self.ball.pos.y > high.y { self.ball.pos.y = high.y; self.velocity.y *= -1.0; }
         if self.ball.pos.x > high.x { self.ball.pos.x = high.x; self.velocity.x *= -1.0; }",
    )],
    &[(
        "// TODO step 7: bounce it off the paddle.",
        "if self.ball.overlaps(&self.paddle) { self.ball.pos.x = self.paddle.right(); self.velocity.x = -self.velocity.x; }",
    )],
    &[("// TODO step 8: end the game when it leaves on the left.", "if self.ball.right() < 0.0 { self.running = false; }")],
];

/// Pieces of the finished solution that many edits replace.
pub const LIMIT: &str = "while clock.now() < self.previous + Duration::from_millis(16) {}";
pub const MOVE_PADDLE: &str = "self.paddle.pos.y += self.direction * self.setup.paddle_speed * dt;";
pub const KEEP_PADDLE: &str =
    "self.paddle.pos.y = self.paddle.pos.y.clamp(wall, court.y - wall - self.paddle.size.y);";
pub const MOVE_BALL: &str = "self.ball.pos += self.velocity * dt;";
pub const BOUNDS: &str = "(wall, court - wall - self.ball.size)";
pub const HIT: &str = "self.ball.overlaps(&self.paddle)";
pub const PUSH_OUT: &str = "self.ball.pos.x = self.paddle.right();";
pub const RETURN: &str = "self.velocity.x = -self.velocity.x;";
pub const LOST: &str = "self.ball.right() < 0.0";

fn edited(game: &str, edits: Edits) -> String {
    edits.iter().fold(game.to_owned(), |game, (old, new)| edit(&game, old, new))
}

pub fn after_step(step: usize) -> String {
    edited(&starter::GAME.replace("\r\n", "\n"), &STEPS[..step].concat())
}

/// The finished solution, with edits.
pub fn solution(edits: Edits) -> String {
    edited(&after_step(STEPS.len()), edits)
}

pub static TOOLCHAIN: LazyLock<Toolchain> = LazyLock::new(|| Toolchain::prepare(&cache(), &|_| {}).unwrap());

pub fn check(game: &str) -> Report {
    let source = Source::from_text(game);
    Checker::build(&TOOLCHAIN, &source, Sandbox::confined().unwrap_or_default())
        .unwrap()
        .report(&Rubric::default())
}

/// Every check that did not pass, but for the README, with its message.
pub fn complaints(report: &Report) -> String {
    let wanting = report.checks.iter().filter(|result| !result.passed() && result.id != "readme");
    wanting.map(|result| format!("  {} {}: {}\n", result.status.word(), result.id, result.message)).collect()
}
