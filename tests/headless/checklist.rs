//! Can the checklist be trusted? It must pass every right answer, and name every fault.

use crate::common::edit;
use crate::solutions::{self, after_step, check, complaints, correct, faulty, solution};
use pong_lab::checklist::{CHECKS, Check, CheckResult, Doubt, STEPS, Status};
use rayon::prelude::*;

#[test]
fn correct_solutions_get_full_marks() {
    let whole = correct::WHOLLY_DIFFERENT.map(|(name, game)| (name, game.to_owned()));
    let varied = correct::VARIATIONS.iter().map(|(name, edits)| (*name, solution(edits)));
    let games: Vec<_> = varied.chain(whole).collect();
    let marked = games.par_iter().map(|(name, game)| (name, check(game)));
    let wrong = marked.filter(|(_, report)| report.score != Some(100.0));
    let wrong: String = wrong.map(|(name, report)| format!("{name}:\n{}", complaints(&report))).collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn the_model_answer_passes_the_notes_too() {
    assert_eq!(complaints(&check(crate::common::MODEL)), "");
}

#[test]
fn each_fault_fails_its_check_and_is_charged_once() {
    // With these, nothing is left to judge the rest of the group by. The report asks for a person's look.
    const LEAVE_NO_EVIDENCE: [&str; 4] =
        ["the limiter never ends", "only x moves", "its position is NaN", "it ends at once"];
    let faults = faulty::all();
    for check in &CHECKS {
        assert!(faults.iter().any(|(id, ..)| *id == check.id), "no fault covers {}", check.id);
    }
    let misjudged = faults.par_iter().filter_map(|(id, name, game)| {
        let report = check(game);
        let named = report.get(id).unwrap();
        let is_spoilt = |other: &CheckResult| {
            LEAVE_NO_EVIDENCE.contains(name) && other.group == named.group && report.needs_look
        };
        let elsewhere = report
            .checks
            .iter()
            .any(|other| !other.passed() && !other.is_note() && other.id != named.id && !is_spoilt(other));
        let right = named.status == Status::Failed && !elsewhere && !report.failed_to_build();
        (!right).then(|| format!("{id}, {name}:\n{}", complaints(&report)))
    });
    let misjudged: String = misjudged.collect();
    assert!(misjudged.is_empty(), "{misjudged}");
}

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
fn the_hint_follows_the_symptom() {
    let slips = [
        ("as_secs_f32()", "as_millis() as f32"),
        ("as_secs_f32()", "as_secs() as f32"),
        ("dt.min(0.033)", "dt.max(0.033)"),
        ("+= self.direction *", "-= self.direction *"),
        ("is_down(Key::W) || keys.is_down(Key::Up)", "was_pressed(Key::W)"),
        ("self.direction * self.setup", "self.direction / self.setup"),
        ("self.velocity * dt", "self.velocity"),
        ("self.ball.pos.y < low", "self.ball.pos.y > low"),
    ];
    let named =
        ["as_millis", "as_secs", "max", "y grows", "was_pressed", "creeps", "too fast", "wrong way round"];
    let first_hint = |slip: &(&str, &str)| {
        check(&solution(&[*slip])).first_to_fix().unwrap().failure.as_ref().unwrap().hint.clone()
    };
    let hints: Vec<String> = slips.par_iter().map(first_hint).collect();
    for (hint, names) in hints.iter().zip(named) {
        assert!(hint.contains(names), "{hint}");
    }
    assert_eq!(hints.iter().collect::<std::collections::HashSet<_>>().len(), slips.len());

    let step = |slip| check(&solution(&[slip])).get("never-stuck").unwrap().step();
    assert_eq!([step(("self.ball.pos.y = low;", "")), step((solutions::PUSH_OUT, ""))], [Some(6), Some(7)]);
}

#[test]
fn a_report_says_when_a_person_should_look() {
    let games = [
        (solution(&[]), vec![]),
        (solution(&[("0.033)", "0.05)")]), vec![]),
        ("fn (".to_owned(), vec![Doubt::DidNotBuild]),
        (after_step(4), vec![Doubt::NeverInPlay]),
        (solution(&[("self.ball, Color::WHITE", "self.ball, Color::BLUE")]), vec![Doubt::NotSeen]),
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
fn a_fault_that_only_a_rally_finds_is_cut_down_to_a_short_replay() {
    // Every fixed shot at the paddle is level.
    let misses_steep_balls = format!("{} && self.velocity.y.abs() < 200.0", solutions::HIT);
    let report = check(&solution(&[(solutions::HIT, &misses_steep_balls)]));
    let fault = report.get("paddle-bounce").unwrap().fault_frame().unwrap();
    assert!(fault.trace.script.len() <= 20, "{}", fault.trace.story);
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
