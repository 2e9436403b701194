//! `pong levels` on a level that can be played, and cannot be meant.

use crate::common::Desk;
use pong_lab::arcade::level::Level;
use pong_lab::support::toml_file::TomlFile;

const COURT: &str = "game = 'arcade'\ngoals = [{ edge = 'left' }]\npaddles = [{ x = 20, width = 10, height = 100, speed = 500 }]\n\
                     balls = [{ x = 700, size = 16, velocity = [300, 200] }]\n";

/// A wall across the court, with a gap of this many pixels.
fn across(gap: u32) -> String {
    format!(
        "walls = [{{ x = 500, y = 0, width = 1, height = 300 }}, {{ x = 500, y = {}, width = 1, height = {} }}]\n",
        300 + gap,
        468 - gap
    )
}

#[test]
fn a_level_that_can_never_end_or_be_won_says_why() {
    let bricks = "bricks = [{ x = 200, width = 20, height = 20, rows = ['##'] }]\n";
    let level_shot = COURT.replace("[300, 200]", "[300, 0]")
        + "walls = [{ x = 500, width = 20, height = 60 }]\nend.lives = 1";
    for (level, expected) in [
        (
            format!("{COURT}{}end.lives = 3", across(15)),
            "it can never end: ball 1 can never reach a goal, so no life is lost",
        ),
        (format!("{COURT}{}end.lives = 3", across(17)), ""),
        (format!("{COURT}{}end = {{ lives = 3, seconds = 60 }}", across(0)), ""),
        (
            format!("{COURT}{}{bricks}end.no_bricks = true", across(0)),
            "it can never end: no ball can reach 2 of its bricks",
        ),
        (
            format!("{COURT}{bricks}end = {{ lives = 3, score = 30 }}"),
            "it can never be won: at most 20 of its 30 points can be scored",
        ),
        (
            format!("{COURT}{}points.hit = 1\nend.score = 5", across(0)),
            "it can never end: at most 0 of its 5 points can be scored",
        ),
        (level_shot, "it can never end: ball 1 can never reach a goal, so no life is lost"),
        (
            format!("{COURT}end.lives = 1\nnext = 'rally'"),
            "it can never be won, so `next` is never reached. Give [end] a `score` or `no_bricks = true`",
        ),
        (
            format!("{COURT}{bricks}end.lives = 1\npower_ups.kinds = ['wider']"),
            "no power-up ever falls, because `every` is more than the number of bricks",
        ),
        (format!("{COURT}end.lives = 1\ncolors.ball = '#0c1022'"), "the ball has the background's colour"),
        (COURT.to_owned(), "it can never end: it has no [end]"),
    ] {
        assert_eq!(
            Level::parse(TomlFile::new("test", &level)).unwrap().warnings().concat(),
            expected,
            "{level}"
        );
    }
}

#[test]
fn the_list_and_the_explanation_both_warn() {
    let desk = Desk::new();
    desk.write("levels/sealed.toml", format!("next = 'Secnd'\n{COURT}{}end.lives = 3", across(0)));
    desk.write("levels/second.toml", format!("{COURT}end.lives = 1"));
    for arguments in [&["levels"][..], &["levels", "sealed"]] {
        desk.pong(arguments).expect(0, &["warning: it can never end", "Did you mean `second`?"]);
    }
}

#[test]
fn a_bad_new_key_names_its_line() {
    for (line, cause) in [
        ("colors.ball = 'red'", "`red` is not a colour"),
        ("walls = [{ width = 9, height = 9, travel = [0, 500] }]", "out of the court"),
        ("walls = [{ width = 9, height = 9, travel = [nan, 0] }]", "out of the court"),
        ("walls = [{ width = 9, height = 9, speed = 5 }]", "needs a `travel`"),
        (
            "walls = [{ x = 700, width = 9, height = 9, travel = [0, 5] }]",
            "a ball at [700, 376] starts in a moving wall",
        ),
        ("power_ups.kinds = ['wide']", "Did you mean `wider`?"),
        ("power_ups = { kinds = ['wider'], every = 0 }", "`every` must be from 1"),
        ("power_ups.every = 1", "needs `kinds`"),
        ("[walls]", "write [[walls]]"),
        ("[[power_ups]]", "write [power_ups]"),
        ("colors.paddles = '#008800'", "in square brackets"),
        ("end = { next = 'rally' }", "move it above"),
    ] {
        let error = Level::parse(TomlFile::new("test", format!("{COURT}{line}"))).unwrap_err().to_string();
        assert!(
            error.contains(cause) && (error.starts_with("test:5:") || error.starts_with("test:4:")),
            "{error}"
        );
    }
}
