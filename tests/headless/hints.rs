//! A failure's words lead to its cause, and fit on a screen.

use crate::common::Desk;
use crate::solutions::{HIT, KEEP_PADDLE, LIMIT, MOVE_BALL, PUSH_OUT, after_step, check, solution};
use rayon::prelude::*;

#[test]
fn the_first_message_names_the_cause_and_the_earliest_step_that_is_wrong() {
    let measures_first = format!("self.previous = now; {}", LIMIT.replace("self.previous", "now"));
    #[rustfmt::skip]
    let slips = [
        (solution(&[("as_secs_f32()", "as_millis() as f32")]), 3, "as_millis"),
        (solution(&[("as_secs_f32()", "as_secs() as f32")]), 3, "not `as_secs`"),
        (solution(&[("dt.min(0.033)", "dt.max(0.033)")]), 3, "`max` keeps the larger"),
        (solution(&[(LIMIT, ""), ("self.previous = now;", &measures_first)]), 2, "Count from when the last frame started"),
        (solution(&[("+= self.direction *", "-= self.direction *")]), 4, "y grows"),
        (solution(&[("is_down(Key::W) || keys.is_down(Key::Up)", "was_pressed(Key::W)")]), 4, "was_pressed"),
        (solution(&[("self.direction * self.setup", "self.direction / self.setup")]), 4, "creeps"),
        (solution(&[(KEEP_PADDLE, &KEEP_PADDLE.replace("self.paddle.pos.y = ", ""))]), 4, "Hint: Start with the compiler's warning"),
        (solution(&[("self.velocity * dt", "self.velocity")]), 5, "too fast"),
        (solution(&[("self.ball.pos += ", "self.ball.pos -= "), (HIT, &format!("self.velocity.x < 0.0 && {HIT}"))]), 5, "Setup says (300, -235); your ball flew at (-300, 235)"),
        (solution(&[("self.ball.pos.y < low", "self.ball.pos.y > low")]), 6, "wrong way round"),
        (solution(&[("self.velocity * dt", "self.setup.ball_velocity * dt")]), 6, "not by `setup.ball_velocity`"),
        (solution(&[("self.ball.pos.y = low;", "")]), 6, "Put it back against what it hit"),
        (solution(&[(PUSH_OUT, "")]), 7, "Put it back against what it hit"),
        (solution(&[("in self.setup.walls()", "in Setup::default().walls()")]), 1, "Take every place and size from Setup"),
    ];
    slips.par_iter().for_each(|(game, step, cause)| {
        let report = check(game);
        let first = report.first_to_fix().expect(cause);
        assert!(
            first.step() == Some(*step) && first.message.contains(cause),
            "{cause}: {:?} {}",
            first.step(),
            first.message
        );
    });
}

#[test]
fn a_ball_that_is_moved_twice_gets_a_note_with_both_velocities() {
    let report = check(&solution(&[(MOVE_BALL, &MOVE_BALL.repeat(2))]));
    assert!(report.notes[0].starts_with("Setup says (300, -235); your ball flew at (600, -470)."));
}

#[test]
fn a_plain_check_fits_on_one_screen_and_all_shows_everything() {
    let desk = Desk::new();
    let many_errors = solution(&[(MOVE_BALL, "one(); two(); three(); four(); five(); six();")]);
    for (game, first, hidden) in
        [(after_step(0), "next is step 1", "paddle-miss"), (many_errors, "`one`", "`six`")]
    {
        desk.write("game.rs", game);
        let plain = desk.pong(&["check"]).expect(1, &[first, " of 100"]).out;
        assert!(plain.lines().count() < 24 && !plain.contains(hidden), "{plain}");
        desk.pong(&["check", "--all"]).expect(1, &[first, hidden]);
    }
}
