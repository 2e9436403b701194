//! Copies are flagged through their disguises, and independent work is not.

use crate::common::manual::files_under;
use crate::common::{Desk, MODEL};
use crate::grade_command::{column, grade, scores};
use crate::solutions::{after_step, check, complaints};
use pong_lab::grading::{Work, likeness};
use rayon::prelude::*;
use regex_lite::{Captures, Regex};

/// A language model wrote each from the handout alone, given one line on a student's background.
fn independent() -> Vec<String> {
    let mut files = files_under("tests/headless/solutions/independent", "rs");
    files.sort();
    files.into_iter().map(|(_, code)| code).collect()
}

/// Renames every field, local and constant, drops the comments, reverses the methods and puts it all on one line.
fn disguised(code: &str) -> String {
    let mut code = Regex::new("//.*").unwrap().replace_all(code, "").into_owned();
    let declared = Regex::new(r"(?m)(?:let (?:mut )?|const |^    )(\w+)(?::| =)").unwrap();
    let names: Vec<String> = declared.captures_iter(&code).map(|found| found[1].to_owned()).collect();
    for name in names {
        let uses = Regex::new(&format!(r"(self\.|[^.:\w]){name}\b")).unwrap();
        code = uses.replace_all(&code, |found: &Captures| format!("{}my_{name}", &found[1])).into_owned();
    }
    let method = Regex::new(r"(?ms)^    (?:pub )?fn .*?^    }").unwrap();
    let impls = Regex::new(r"(?ms)^impl.*?^}").unwrap();
    let reversed = impls.replace_all(&code, |block: &Captures| {
        let mut methods: Vec<&str> = method.find_iter(&block[0]).map(|found| found.as_str()).collect();
        method.replace_all(&block[0], |_: &Captures| methods.pop().unwrap()).into_owned()
    });
    reversed.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn no_two_independent_solutions_are_flagged_and_each_disguised_one_is() {
    let mut games = independent();
    games.extend([MODEL.to_owned(), after_step(8)]);
    let works: Vec<Work> = games.iter().map(|game| Work::of([game.as_str()])).collect();
    let mut honest = Vec::new();
    for (index, first) in works.iter().enumerate() {
        honest.extend(works[index + 1..].iter().map(|second| likeness(first, second)));
    }
    let copied: Vec<(f32, bool)> = games
        .iter()
        .zip(&works)
        .map(|(game, work)| likeness(work, &Work::of([disguised(game).as_str()])))
        .collect();
    let flags = |pairs: &[(f32, bool)]| pairs.iter().filter(|(_, is_flagged)| *is_flagged).count();
    let closest = honest.iter().map(|(share, _)| *share).fold(0.0, f32::max);
    let farthest = copied.iter().map(|(share, _)| *share).fold(1.0, f32::min);
    println!(
        "{} of {} honest pairs are flagged, and the closest shares {closest:.2}",
        flags(&honest),
        honest.len()
    );
    println!(
        "{} of {} copies are flagged, and the farthest shares {farthest:.2}",
        flags(&copied),
        copied.len()
    );
    assert_eq!((flags(&honest), honest.len(), flags(&copied)), (0, 91, 14));
}

#[test]
fn each_independent_solution_gets_full_marks() {
    let reports: Vec<_> = independent().par_iter().map(|game| check(game)).collect();
    let wrong = reports.iter().enumerate().filter(|(_, report)| report.score != Some(100.0));
    assert_eq!(
        wrong.map(|(index, report)| format!("{}:\n{}", index + 1, complaints(report))).collect::<String>(),
        ""
    );
}

#[test]
fn only_the_instructor_sees_a_flag_and_it_changes_no_score() {
    let (desk, games) = (Desk::new(), independent());
    let reformatted =
        |game: &str| game.replace("    ", "\t").replace("running", "alive").replace("is_alive", "is_running");
    desk.write("class/ana.rs", &games[1]);
    desk.write("class/bartholomew.rs", reformatted(&games[1]));
    desk.write("class/cy.rs", &games[4]);
    desk.write("class/di.rs", reformatted(MODEL));
    desk.write("class/ed.rs", after_step(1));
    desk.write("class/flo.rs", after_step(1));
    grade(&desk, "class", &[]).expect(0, &["ana: resembles bartholomew"]);
    assert_eq!(
        column(&desk, "flag"),
        ["resembles bartholomew", "resembles ana", "", "resembles the model answer", "", ""]
    );
    assert_eq!(scores(&desk)[..4], ["ana=100", "bartholomew=100", "cy=100", "di=100"]);
    assert_eq!(desk.read("out/index.html").matches("class=\"pair\"").count(), 2);
    let page = desk.read("out/students/ana.html");
    assert!(!page.contains("bartholomew") && !page.contains("resembl"));

    // What most of the class has was probably shown to it.
    for name in ["di", "ed", "flo"] {
        desk.write(&format!("class/{name}.rs"), &games[1]);
    }
    grade(&desk, "class", &[]).expect(0, &[]);
    assert_eq!(column(&desk, "flag").concat(), "");
}
