//! Measuring the checklist itself: change one token of a right game, and see whether that is noticed.

use crate::common::MODEL;
use crate::solutions::{after_step, check};
use pong_lab::checklist::Status;
use rayon::prelude::*;
use regex_lite::Regex;
use std::collections::BTreeSet;

/// A pattern for a token, and what a slip of the hand or the mind makes of it.
#[rustfmt::skip]
const SLIPS: [(&str, &str); 28] = [
    (r" \+ ", " - "), (r" - ", " + "), (r" \* ", " / "), (r" / ", " * "), (r" \+= ", " -= "), (r" -= ", " += "), (r" \*= ", " += "),
    (r" < ", " > "), (r" >=? ", " < "), (r" && ", " || "), (r" \|\| ", " && "), (r"= -", "= "),
    (r"\.x\b", ".y"), (r"\.y\b", ".x"), (r"\.left\(", ".right("), (r"\.right\(", ".left("), (r"\.top\(", ".bottom("),
    (r"\.bottom\(", ".top("), (r"\.min\(", ".max("), (r"\.max\(", ".min("), (r"\btrue\b", "false"), (r"\bfalse\b", "true"),
    (r"\b0\.0\b", "1.0"), (r"\b1\.0\b", "2.0"), (r"\bself\.ball\b", "self.paddle"), (r"\bself\.paddle\b", "self.ball"),
    (r"\bis_down\b", "was_pressed"), (r"\bdt\b", "0.016"),
];

/// Each game that differs from this one in one token, with the line as it then reads.
fn slips(name: &str, game: &str) -> Vec<(String, String)> {
    let mut slips = Vec::new();
    for (pattern, slip) in SLIPS {
        for found in Regex::new(pattern).unwrap().find_iter(game) {
            let slipped = format!("{}{slip}{}", &game[..found.start()], &game[found.end()..]);
            let line = slipped.lines().nth(game[..found.start()].matches('\n').count()).unwrap().trim();
            if !line.starts_with("//") {
                slips.push((format!("{name}: {line}"), slipped));
            }
        }
    }
    slips
}

#[test]
#[ignore = "it takes some minutes. scripts/measure-checklist runs it"]
fn each_slip_is_noticed_or_accounted_for() {
    let all = [slips("reference", &after_step(8)), slips("model", MODEL)].concat();
    let reports: Vec<_> = all.par_iter().map(|(line, game)| (line.as_str(), check(game))).collect();
    let built: Vec<_> = reports.iter().filter(|(_, report)| !report.failed_to_build()).collect();
    let full_marks: Vec<_> = built.iter().filter(|(_, report)| report.score == Some(100.0)).collect();
    let unnoticed: BTreeSet<&str> = full_marks
        .iter()
        .filter(|(_, report)| {
            report.checks.iter().all(|result| result.status != Status::Failed || result.id == "readme")
        })
        .map(|(line, _)| *line)
        .collect();
    println!(
        "{} slips build, {} keep 100, {} of them with no note",
        built.len(),
        full_marks.len(),
        unnoticed.len()
    );

    let accounts = include_str!("solutions/unnoticed.txt").lines();
    let accounted: BTreeSet<&str> =
        accounts.filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let differences: Vec<&str> = unnoticed.symmetric_difference(&accounted).copied().collect();
    assert!(built.len() >= 150 && differences.is_empty(), "\n{}", differences.join("\n"));
}
