//! Levels, settings, rubrics and scores: as people save them, and as they get them wrong.

use crate::common::{Desk, LAB_LEVEL, edit};
use pong_lab::arcade::level::Listing;
use pong_lab::arcade::scores::{ScoreName, Scores};
use pong_lab::checklist::Rubric;
use pong_lab::engine::settings::{EXAMPLE, Settings, SettingsFile};
use pong_lab::lab::{Key, Keys};
use pong_lab::support::toml_file::TomlFile;
use std::path::Path;

const RALLY: &str = include_str!("../../levels/rally.toml");
const BRICKS: &str = include_str!("../../levels/bricks.toml");

/// The same text as Notepad, PowerShell and a careless typist save it.
pub fn as_people_save_it(text: &str) -> [Vec<u8>; 3] {
    let windows = format!("\u{feff}\r\n{}\r\n\r\n", text.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [windows.into_bytes(), utf16, text.trim_end().as_bytes().to_vec()]
}

#[test]
fn a_bad_level_is_refused_with_its_line_and_cause() {
    let cases = [
        (LAB_LEVEL, "speed = 500", "sped = 500", "Did you mean `speed`?"),
        (LAB_LEVEL, "[paddle]", "[padle]", "Did you mean `paddle`?"),
        (LAB_LEVEL, "name =", "naem =", "Did you mean `name`?"),
        (LAB_LEVEL, "speed = 500", "speed = nan", "but it is NaN"),
        (LAB_LEVEL, "speed = 500", "speed = \"fast\"", "expected a number"),
        (LAB_LEVEL, "speed = 500", "speed = 500,5", "expected"),
        (LAB_LEVEL, "size = 15", "size = -15", "`size` must be from 1"),
        (LAB_LEVEL, "height = 100", "height = 900", "the paddle is taller than"),
        (LAB_LEVEL, "# y = 376.5", "y = 5", "the ball starts in the top wall"),
        (LAB_LEVEL, "# x = 504.5", "x = 12", "in front of the paddle"),
        (LAB_LEVEL, "[300, -235]", "[0, -235]", "never reach the paddle"),
        (LAB_LEVEL, "[300, -235]", "[300, -235, 1]", "two numbers"),
        (LAB_LEVEL, "version = 1", "version = 2", "later pong"),
        (RALLY, "\"left\"", "\"lfet\"", "Did you mean `left`?"),
        (RALLY, "[440, -300]", "[inf, 0]", "but it is inf"),
        (RALLY, "[440, -300]", "[0, 300]", "never reach one"),
        (RALLY, "lives = 3", "no_bricks = true", "no bricks to clear"),
        (RALLY, "[[balls]]", "[[balls]]\ny = 3", "starts in a wall"),
        (BRICKS, "###.#####.###", "###.##é##.###", "'é' in column 7 is not a brick"),
    ];
    let desk = Desk::new();
    for (level, old, new, cause) in cases {
        desk.write("bad.toml", edit(level, old, new));
        let line = level[..level.find(old).unwrap()].matches('\n').count() + 1;
        for command in ["levels", "play"] {
            desk.pong(&[command, "bad.toml"]).expect(2, &[&format!("bad.toml:{line}: "), cause]);
        }
    }
}

#[test]
fn a_level_past_a_limit_is_refused() {
    let desk = Desk::new();
    let balls = "[[balls]]\nsize = 5\nvelocity = [100, 0]\n".repeat(100);
    let bricks = format!("[[bricks]]\nwidth = 1\nheight = 1\nrows = [\"{}\"]", "#".repeat(2001));
    for (extra, cause) in [
        (balls, "the limit is 100"),
        (bricks, "limit of 2000 bricks"),
        ("#".repeat(1 << 20), "limit of 1 MiB"),
    ] {
        desk.write("big.toml", format!("{RALLY}\n{extra}"));
        desk.pong(&["levels", "big.toml"]).expect(2, &["big.toml", cause]);
    }
}

#[test]
fn files_mean_the_same_however_they_were_saved() {
    let desk = Desk::new();
    for level in [LAB_LEVEL, BRICKS] {
        desk.write("level.toml", level);
        let clean = desk.pong(&["levels", "level.toml"]).expect(0, &["ball: "]).out;
        let shouted = level
            .replace("width", "Width")
            .replace("[paddle]", "[PADDLE]")
            .replace("\"arcade", "\"Arcade")
            .into_bytes();
        for saved in as_people_save_it(level).into_iter().chain([shouted]) {
            desk.write("level.toml", saved);
            assert_eq!(desk.pong(&["levels", "level.toml"]).out, clean);
        }
    }
    for saved in as_people_save_it("VSync = false\nfps = 30\ngame_speed = 2\n") {
        let (_, settings) = SettingsFile::open(Some(&desk.write("pong.toml", saved))).unwrap();
        assert_eq!((settings.vsync, settings.fps, settings.game_speed), (false, 30, 2.0));
    }
    for saved in as_people_save_it("Drop = [\"Loss\"]\n[Points]\nREADME = 2.5\ndt_cap = 1\n") {
        assert_eq!(Rubric::load(Some(&desk.write("rubric.toml", saved))).unwrap().max_score(), 88.5);
    }
}

#[test]
fn levels_in_the_current_folder_are_listed_and_copy_never_overwrites() {
    let desk = Desk::new();
    desk.pong(&["copy", "rally", "levels/mine.toml"]).expect(0, &[]);
    desk.write("levels/broken.toml", "game = 3");
    desk.pong(&["levels"]).expect(0, &["classic", "mine", "broken.toml:1"]);
    desk.pong(&["levels", "mine"]).expect(0, &["x 1.07 at every hit"]);
    desk.pong(&["copy", "lab", "levels/mine.toml"]).expect(2, &["already exists"]);
    assert_eq!(desk.read("levels/mine.toml"), RALLY);
    desk.pong(&["play", "clasic"]).expect(2, &["Did you mean `classic`?"]);
}

#[test]
fn bad_settings_and_rubrics_name_their_line() {
    let desk = Desk::new();
    for (text, cause) in [
        ("\nvsinc = true", "Did you mean `vsync`?"),
        ("\nfps = -1", "whole number"),
        ("[keys]\nup = \"S\"", "already steers"),
        ("[keys]\nup = \"P\"", "cannot steer"),
    ] {
        desk.write("pong.toml", text);
        desk.pong(&["play"]).expect(2, &["pong.toml:2: ", cause]);
    }
    desk.pong(&["play", "--config", "nowhere.toml"]).expect(2, &["cannot read nowhere.toml"]);
    for (text, cause) in [
        ("[points]\nwall-bonce = 1", "Did you mean `wall-bounce`?"),
        ("[points]\nloss = -1", "from 0 to"),
        ("\ndrop = [\"x\"]", "no check called `x`"),
    ] {
        desk.write("rubric.toml", text);
        desk.pong(&["check", "--rubric", "rubric.toml"]).expect(2, &["rubric.toml:2: ", cause]);
    }
}

#[test]
fn the_example_settings_are_the_defaults() {
    assert_eq!(Settings::parse(&TomlFile::new("example", EXAMPLE)).unwrap(), Settings::default());
}

#[test]
fn bound_keys_take_the_place_of_the_usual_ones() {
    let settings = Settings::parse(&TomlFile::new("pong.toml", "keys.up = \"i\"")).unwrap();
    assert_eq!(
        settings.translate(Keys::NONE.pressing(Key::I).holding(Key::Q)),
        Keys::NONE.pressing(Key::W).holding(Key::Q)
    );
    assert_eq!(settings.translate(Keys::NONE.pressing(Key::W)), Keys::NONE);
}

pub fn score_name(level: impl AsRef<Path>) -> ScoreName {
    let listing = Listing::find(level.as_ref()).unwrap();
    ScoreName::of(&listing, &listing.load().unwrap())
}

#[test]
fn two_levels_with_one_name_have_a_best_score_each_and_stored_ones_still_count() {
    let desk = Desk::new();
    let scores = Scores(desk.write("scores.toml", "version = 1\n[best]\nrally = 7\nmine = 4\n"));
    let easier = edit(RALLY, "lives = 3", "lives = 99");
    let [rally, copy, impostor, mine, other_mine] = [
        score_name("rally"),
        score_name(desk.write("copy/rally.toml", RALLY.replace('\n', "\r\n"))),
        score_name(desk.write("a/Rally.toml", &easier)),
        score_name(desk.write("a/mine.toml", &easier)),
        score_name(desk.write("b/mine.toml", RALLY)),
    ];
    assert_eq!(scores.submit(&impostor, 1.0, 500, None).unwrap().previous_best, 0);
    assert_eq!(scores.submit(&mine, 1.0, 600, None).unwrap().previous_best, 4);
    let bests = [rally, copy, impostor, mine, other_mine].map(|level| scores.best(&level, 1.0).unwrap());
    assert_eq!(bests, [7, 7, 500, 600, 4]);
}

#[test]
fn latin_1_is_refused_in_a_name_and_harmless_in_a_comment() {
    let desk = Desk::new();
    let latin_1 =
        |text: String| desk.write("level.toml", text.chars().map(|letter| letter as u8).collect::<Vec<_>>());
    latin_1(format!("# café\n{RALLY}"));
    desk.pong(&["levels", "level.toml"]).expect(0, &[]);
    latin_1(edit(RALLY, "\"Rally\"", "\"Café\""));
    let line = RALLY[..RALLY.find("\"Rally\"").unwrap()].lines().count();
    desk.pong(&["levels", "level.toml"]).expect(2, &[&format!("level.toml:{line}: "), "UTF-8"]);
}

#[test]
fn best_scores_only_rise_and_a_damaged_file_is_kept() {
    let desk = Desk::new();
    let scores = Scores(desk.write("scores.toml", "version = 1\n[best]\nrally = 7\n"));
    assert_eq!(
        [5, 9, 8].map(|score| scores.submit(&score_name("Rally"), 1.0, score, None).unwrap().previous_best),
        [7, 7, 9]
    );
    assert_eq!(
        (scores.best(&score_name("rally"), 1.0), scores.best(&score_name("rally"), 0.5)),
        (Some(9), None)
    );

    desk.write("scores.toml", "[best]\nrally = 9\nbri");
    assert_eq!(
        scores.submit(&score_name("rally"), 1.0, 3, None).unwrap().kept_aside,
        Some(desk.path("scores.1.toml"))
    );
    assert_eq!(
        (desk.read("scores.1.toml").as_str(), scores.best(&score_name("rally"), 1.0)),
        ("[best]\nrally = 9\nbri", Some(3))
    );
}

/// The old file is replaced and never written into, so a crash at any moment leaves one or the other.
#[test]
fn saving_a_score_never_touches_the_old_file() {
    let desk = Desk::new();
    let scores = Scores(desk.write("scores.toml", "[best]\nrally = 7\n"));
    std::fs::hard_link(&scores.0, desk.path("old")).unwrap();
    scores.submit(&score_name("rally"), 1.0, 9, None).unwrap();
    assert_eq!(desk.read("old"), "[best]\nrally = 7\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_a_bad_folder_a_closed_pipe_and_no_display_end_plainly() {
    use crate::common::Ran;
    let desk = Desk::new();
    let one_line = |ran: Ran, cause| assert_eq!(ran.expect(2, &[cause]).err.lines().count(), 1);
    let full = std::fs::File::create("/dev/full").unwrap();
    one_line(desk.command(&["levels"]).stdout(full).output().unwrap().into(), "No space left");
    one_line(desk.pong(&["play", "--record", "/dev/full"]), "No space left");
    desk.write("file", "");
    one_line(desk.pong(&["new", "file/project"]), "cannot write file/project");
    one_line(desk.pong(&["play"]), "window");

    for arguments in [&["levels"][..], &["completions", "bash"], &["check"]] {
        let (_, closed) = std::io::pipe().unwrap();
        assert_eq!(
            Ran::from(desk.command(arguments).stdout(closed).output().unwrap()).expect(141, &[]).err,
            ""
        );
    }
}
