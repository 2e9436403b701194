//! Can the checklist be trusted? It must pass every right answer, and name every fault.

use crate::solutions::{self, after_step, check, complaints, correct, faulty, solution};
use pong_lab::checklist::{CHECKS, Check, STEPS, Status};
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
fn each_fault_fails_its_check_and_costs_only_its_group() {
    let faults = faulty::all();
    for check in &CHECKS {
        assert!(faults.iter().any(|(id, ..)| *id == check.id), "no fault covers {}", check.id);
    }
    let misjudged = faults.par_iter().filter_map(|(id, name, game)| {
        let report = check(game);
        let named = report.get(id).unwrap();
        let elsewhere = report
            .checks
            .iter()
            .any(|other| !other.passed() && !other.is_note() && other.group != named.group);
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
    // 20 frames of 0.0075 s, at the 320 px/s that was asked for and at the 500 that it used.
    assert!(failure.expected.contains("48.0") && failure.saw.contains("75.0"), "{failure:?}");
    let fault_frame = result.fault_frame().unwrap();
    assert_eq!((fault_frame.frame, fault_frame.expected.unwrap().top().round()), (20, 334.0 + 48.0));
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
