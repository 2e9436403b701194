//! A report as Gradescope's `results.json`.

use crate::checklist::{CheckResult, Report, Standing};
use serde_json::{Value, json};

pub fn results(report: &Report) -> Value {
    let stamp = json!({
        "game": report.game,
        "version": report.version,
        "rubric_hash": report.rubric_hash,
        "source_hash": report.source_hash,
    });
    let Some(score) = report.score else { return not_graded(report, stamp) };
    let tests: Vec<Value> =
        report.checks.iter().zip(1..).map(|(result, number)| test(result, number)).collect();
    json!({
        "score": score,
        "output": format!("Graded {}.\n\n{}", report.game.as_deref().unwrap_or_default(), report.compiler).trim_end(),
        "output_format": "text",
        "test_output_format": "text",
        "tests": tests,
        "extra_data": stamp,
    })
}

fn test(result: &CheckResult, number: u32) -> Value {
    let note = if result.is_note() { " (note)" } else { "" };
    json!({
        "name": format!("{}: {}{note}", result.id, result.claim),
        "number": format!("{number:02}"),
        "score": result.points.unwrap_or_default(),
        "max_score": result.max_points,
        "status": if result.passed() { "passed" } else { "failed" },
        "output": result.message,
        "visibility": "visible",
    })
}

/// The format has no "not graded", and without any points the message would not be shown.
fn not_graded(report: &Report, stamp: Value) -> Value {
    let reason = report.reason.as_deref().unwrap_or_default();
    let (name, advice) = match report.standing {
        Standing::GraderError => {
            ("grader error", "The grader failed; this is not your score. Tell your instructor.")
        }
        Standing::Undecided => {
            ("undecided", "This is not a score. Make the change that is named below, and submit again.")
        }
        _ if report.game.is_some() => {
            ("past a limit", "This is not a score. Change what is named below, and submit again.")
        }
        _ => ("no one game was found", "This is not a score. Submit again, with one game."),
    };
    let mut output = format!("NOT GRADED. {advice}\n{reason}");
    if let Some(range) = report.range() {
        output += &format!("\nThe score lies {range}.");
        for result in report.checks.iter().filter(|result| result.failure.is_some()) {
            output += &format!("\n\n{} failed: {}", result.id, result.message);
        }
    }
    let test = json!({
        "name": format!("NOT GRADED: {name}"),
        "number": "0",
        "status": "failed",
        "score": 0,
        "max_score": 0,
        "output": output,
        "visibility": "visible",
    });
    json!({"output": output, "output_format": "text", "tests": [test], "extra_data": stamp})
}
