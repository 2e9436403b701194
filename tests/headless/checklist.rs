//! Can the checklist be trusted? `statuses.rs` has its verdict on each test game, and this file has the rest.

use crate::common::edit;
use crate::solutions::{self, after_step, awkward, check, complaints, solution};
use pong_lab::checklist::{CHECKS, Check, Doubt, Rubric, STEPS, Status};
use pong_lab::support::toml_file::TomlFile;
use rayon::prelude::*;

#[test]
fn the_starter_earns_only_what_it_was_given() {
    let report = check(&after_step(0));
    let passed: Vec<&str> =
        report.checks.iter().filter(|result| result.passed()).map(|result| result.id).collect();
    assert_eq!(passed, ["starts", "warnings"]);
}

#[test]
fn the_solution_to_each_step_passes_that_far_and_no_further() {
    (1..=STEPS.len()).into_par_iter().for_each(|step| {
        let report = check(&after_step(step));
        for result in report.checks.iter().filter(|result| result.check.step.is_some()) {
            let due = result.check.step <= Some(step);
            assert_eq!(result.passed(), due, "step {step}, {}: {}", result.id, result.message);
        }
    });
}

#[test]
fn a_key_that_quits_an_unfinished_game_is_no_way_into_play() {
    let score = "canvas.text(\"Score: 0\", glam::Vec2::splat(40.0), 30.0, Color::WHITE);";
    let help = "canvas.text(\"X to quit\", glam::Vec2::splat(40.0), 30.0, Color::WHITE);";
    for (step, key, text) in [(1, "Space", ""), (4, "Enter", score), (3, "X", help)] {
        let game =
            edit(&after_step(step), "Key::Escape)", &format!("Key::Escape) || keys.is_down(Key::{key})"));
        let game = edit(&game, "canvas.clear(Color::BLUE);", &format!("canvas.clear(Color::BLUE); {text}"));
        let statuses =
            |game: &str| -> Vec<Status> { check(game).checks.iter().map(|result| result.status).collect() };
        assert_eq!(statuses(&game), statuses(&after_step(step)), "step {step}, where {key} quits");
    }
}

#[test]
fn the_assignment_lists_each_check_under_its_step() {
    let steps: Vec<&str> = include_str!("../../docs/lab.md").split("## Step ").skip(1).collect();
    assert_eq!(steps.len(), STEPS.len());
    for Check { id, step, .. } in &CHECKS {
        let Some(step) = step else { continue };
        assert!(steps[step - 1].starts_with(&format!("{step}: {}", STEPS[step - 1])));
        assert!(steps[step - 1].split("**Passes:**").nth(1).unwrap().contains(&format!("`{id}`")), "{id}");
    }
}

#[test]
fn a_failure_gives_numbers_and_the_frame() {
    let report = check(&solution(&[("self.setup.paddle_speed", "500.0")]));
    let result = report.first_to_fix().unwrap();
    let failure = result.failure.as_ref().unwrap();
    assert_eq!(result.id, "paddle-speed");
    // 0.3 s at the 320 px/s that was asked for, and at the 500 that it used.
    assert!(failure.expected.contains("96.0") && failure.saw.contains("150.0"), "{failure:?}");
    let expected_top = result.fault_frame().unwrap().expected.unwrap().top();
    assert_eq!(expected_top.round(), 334.0 - 150.0 - 96.0);
}

#[test]
fn printing_changes_nothing() {
    let fault = ("0.033)", "0.05)");
    let noisy =
        format!("print!(\"{{dt}}\"); dbg!(&self.setup, &self.setup, &self.setup); {}", solutions::MOVE_BALL);
    let checks = |edits| serde_json::to_value(check(&solution(edits)).checks).unwrap();
    assert_eq!(checks(&[fault]), checks(&[fault, (solutions::MOVE_BALL, &noisy)]));
}

#[cfg(target_os = "linux")]
#[test]
fn the_verdict_is_the_same_every_time_on_a_busy_machine() {
    let game = solution(&[(
        solutions::MOVE_BALL,
        "let noise = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 1)
             ^ std::time::SystemTime::now().duration_since(std::time::UNIX_EPOCH).unwrap().as_nanos() as u64;
         self.ball.pos += self.velocity * dt * (noise % 100) as f32;",
    )]);
    let reports: Vec<String> = std::thread::scope(|scope| {
        let runs: Vec<_> =
            (0..12).map(|_| scope.spawn(|| serde_json::to_string(&check(&game)).unwrap())).collect();
        runs.into_iter().map(|run| run.join().unwrap()).collect()
    });
    assert!(reports.iter().all(|report| *report == reports[0]));
    let report: serde_json::Value = serde_json::from_str(&reports[0]).unwrap();
    let ball_moves = report["checks"].as_array().unwrap().iter().find(|check| check["id"] == "ball-moves");
    assert_eq!(ball_moves.unwrap()["status"], "failed");
}

#[test]
fn scenarios_are_made_of_whole_frames() {
    let counts_on_the_order = solution(&[
        ("    running: bool,", "running: bool, timed: bool,"),
        ("running: true,", "running: true, timed: false,"),
        ("self.previous = now;", "self.previous = now; self.timed = true;"),
        (solutions::MOVE_BALL, "if std::mem::take(&mut self.timed) { self.ball.pos += self.velocity * dt; }"),
    ]);
    assert_eq!(complaints(&check(&counts_on_the_order)), "");
}

#[test]
fn a_report_says_when_a_person_should_look() {
    let games = [
        (solution(&[]), vec![]),
        (solution(&[("0.033)", "0.05)")]), vec![]),
        ("fn (".to_owned(), vec![Doubt::DidNotBuild]),
        (after_step(4), vec![Doubt::NeverInPlay]),
        (after_step(5), vec![Doubt::NoEvidence]),
    ];
    games.par_iter().for_each(|(game, reasons)| {
        let report = check(game);
        assert_eq!(report.needs_look, !reasons.is_empty());
        assert_eq!(&Vec::from_iter(report.look_reasons), reasons);
    });
}

#[test]
fn a_timer_that_is_reset_too_early_keeps_the_points_for_its_cap() {
    let early = format!("let before = self.previous; self.previous = clock.now(); {}", solutions::LIMIT);
    let report = check(&solution(&[(solutions::LIMIT, &early), ("(now - self.previous)", "(now - before)")]));
    assert!(report.get("dt-cap").unwrap().passed() && !report.get("frame-limit").unwrap().passed());
}

#[test]
fn a_rally_finds_a_fault_that_takes_more_than_one_hit() {
    let counts = format!("{} self.spare += 1.0;", solutions::PUSH_OUT);
    let game = awkward::game(&[
        (solutions::PUSH_OUT, &counts),
        (solutions::HIT, &format!("self.spare < 2.0 && {}", solutions::HIT)),
    ]);
    let report = check(&game);
    assert!(
        report.get("paddle-bounce").unwrap().message.starts_with("Kept the ball in play"),
        "{}",
        complaints(&report)
    );
}

#[test]
fn right_games_keep_full_marks_under_another_cap() {
    let rubric = Rubric::default().amended(&TomlFile::new("rubric.toml", "[lab]\nmax_dt = 0.05")).unwrap();
    for game in [include_str!("solutions/extended/02.rs"), &after_step(8)] {
        let report = solutions::check_under(&game.replace("0.033", "0.05"), &rubric);
        assert_eq!(report.score, Some(100.0), "{}", complaints(&report));
    }
}

#[test]
fn a_game_that_breaks_down_before_its_first_picture_fails_starts() {
    let report = check(&solution(&[("canvas.clear(Color::BLUE);", "if true { panic!(\"too soon\"); }")]));
    assert!(
        report.first_to_fix().is_some_and(|first| first.id == "starts" && first.message.contains("too soon"))
    );
}

#[test]
fn no_file_of_the_checklist_uses_one_that_uses_it() {
    let files = crate::common::manual::files_under("src/checklist", "rs");
    let name = |path: &std::path::Path| match path.file_stem().unwrap().to_str().unwrap() {
        "mod" => path.parent().unwrap().file_name().unwrap().to_str().unwrap().to_owned(),
        stem => stem.to_owned(),
    };
    // Every file has a name of its own, so that name in a `use` line is a use of that file.
    let uses = |code: &str| -> Vec<String> {
        let lines = code
            .lines()
            .filter(|line| line.starts_with("use super::") || line.starts_with("use crate::checklist::"));
        lines
            .flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
            .map(String::from)
            .collect()
    };
    let mut left: Vec<(String, Vec<String>)> = files
        .iter()
        .map(|(path, code)| (name(path), uses(code)))
        .filter(|(name, _)| name != "checklist")
        .collect();
    while let Some(index) =
        left.iter().position(|(_, uses)| !left.iter().any(|(name, _)| uses.contains(name)))
    {
        left.remove(index);
    }
    assert!(files.len() > 20 && left.is_empty(), "{left:?}");
}

#[test]
fn no_scenario_sees_the_temporary_files_of_another() {
    let leaves_a_file = r#"std::fs::File::create_new(std::env::temp_dir().join("left")).unwrap(); Self {"#;
    let game = solution(&[("-> Self {\n        Self {", &format!("-> Self {{ {leaves_a_file}"))]);
    assert_eq!(complaints(&check(&game)), "");
}

#[cfg(unix)]
#[test]
fn half_a_reply_is_not_waited_for_without_end() {
    let half_a_reply = "let mut pipe: std::fs::File = unsafe { std::os::fd::FromRawFd::from_raw_fd(4) };
                        std::io::Write::write_all(&mut pipe, &[9, 0, 0, 0, 1]).unwrap();
                        loop {}";
    let report = check(&solution(&[(
        "self.running = false; }\n        self.direction",
        &format!("{half_a_reply} }} self.direction"),
    )]));
    let quits = report.get("quits").unwrap();
    assert!(quits.message.contains("`process_input` never returned"), "{}", quits.message);
}

#[test]
fn no_scenario_sees_the_variables_or_the_random_numbers_of_another() {
    let starting_with = |statements: &str| {
        solution(&[("-> Self {\n        Self {", &format!("-> Self {{ {statements} Self {{"))])
    };
    let counts = "static GAMES: std::sync::Mutex<u8> = std::sync::Mutex::new(0);
                  let mut games = GAMES.lock().unwrap(); *games += 1; assert_eq!(*games, 1);";
    assert_eq!(complaints(&check(&starting_with(counts))), "");

    // This game gets one process for all its scenarios, until it panics.
    let values =
        "(rand::random::<u64>(), std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 1),
                   std::time::UNIX_EPOCH.elapsed().unwrap().as_micros())";
    let report = check(&starting_with(&format!("if true {{ panic!(\"{{:?}}\", {values}); }}")));
    let saw = &report.get("starts").unwrap().failure.as_ref().unwrap().saw;
    let first = saw.split("panicked: ").nth(1).unwrap();
    assert_eq!(complaints(&check(&starting_with(&format!("assert_eq!({values}, {first});")))), "");
}
