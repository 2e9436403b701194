//! Extras never cost a point, and never hide a fault.

use crate::solutions::extras::{EXTRAS, Extra, combination, names, on_top};
use crate::solutions::{check, complaints, faulty, solution};
use pong_lab::checklist::{Report, Status};
use rayon::prelude::*;

/// Among sparks, a ball that is drawn in strips or shaken can seem to be a few pixels inside a wall.
const KNOWN_FALSE_NOTES: usize = 4;

fn has_a_false_note(report: &Report) -> bool {
    report.checks.iter().any(|result| result.status == Status::Failed && result.id != "readme")
}

#[track_caller]
fn all_get_full_marks(combinations: Vec<Vec<&Extra>>) {
    let wrong = combinations.par_iter().filter_map(|extras| {
        let report = check(&on_top(&solution(&[]), extras));
        (report.score != Some(100.0) || report.needs_look || has_a_false_note(&report))
            .then(|| format!("{}:\n{}", names(extras), complaints(&report)))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "\n{wrong}");
}

/// Each faulty solution fails its own check with each of the combinations that `extras_for` gives for its number.
#[track_caller]
fn no_fault_is_hidden(extras_for: impl Fn(u64) -> Vec<Vec<&'static Extra>> + Sync) {
    let faults = faulty::all();
    let cases = faults.iter().zip(0..).filter(|((id, ..), _)| !["warnings", "readme"].contains(id));
    let cases: Vec<_> = cases
        .flat_map(|(fault, number)| extras_for(number).into_iter().map(move |extras| (fault, extras)))
        .collect();
    println!("{} cases", cases.len());
    let wrong = cases.par_iter().filter_map(|((id, name, game), extras)| {
        if extras.iter().any(|extra| extra.mends.iter().any(|mended| mended == name)) {
            return None;
        }
        let report = check(&on_top(game, extras));
        let case = format!("{id}, {name}, with {}", names(extras));
        let is_listed = |extra: &&Extra| {
            let pair = format!("{id}, {name}, with {}", extra.name);
            include_str!("solutions/misjudged.txt").lines().any(|line| line == pair)
        };
        let is_known = extras.iter().any(is_listed);
        if is_known && extras.len() > 1 {
            return None;
        }
        let named = report.get(id).unwrap();
        let elsewhere = report
            .checks
            .iter()
            .any(|other| other.status == Status::Failed && !other.is_note() && other.group != named.group);
        // Behind a title, a game that ends at once never shows its court.
        let elsewhere = elsewhere && *name != "it ends at once";
        let is_misjudged = named.status != Status::Failed || elsewhere || report.failed_to_build();
        (is_misjudged != is_known).then(|| {
            format!("{case}{}:\n{}", if is_known { " is right now" } else { "" }, complaints(&report))
        })
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "\n{wrong}");
}

#[test]
fn each_extra_keeps_full_marks() {
    all_get_full_marks(EXTRAS.iter().map(|extra| vec![extra]).collect());
}

#[test]
fn seeded_combinations_keep_full_marks() {
    all_get_full_marks((0..20).map(|seed| combination(seed, 12)).collect());
}

#[test]
fn each_fault_shows_through_a_seeded_combination() {
    no_fault_is_hidden(|number| vec![combination(number, 3)]);
}

#[test]
#[ignore = "it takes some minutes. scripts/measure-checklist runs it"]
fn hundreds_of_combinations_keep_full_marks() {
    let judge = |seed: u64| {
        let extras = combination(seed, 3 + seed as usize % 12);
        let report = check(&on_top(&solution(&[]), &extras));
        assert!(
            report.score == Some(100.0) && !report.needs_look,
            "{}:\n{}",
            names(&extras),
            complaints(&report)
        );
        has_a_false_note(&report)
    };
    let false_notes = (100..400).into_par_iter().filter(|&seed| judge(seed)).count();
    println!("300 combinations keep full marks, {false_notes} of them with a false note");
    assert!(false_notes <= KNOWN_FALSE_NOTES);
}

#[test]
#[ignore = "it takes half an hour. scripts/measure-checklist runs it"]
fn each_fault_shows_through_each_extra() {
    no_fault_is_hidden(|_| EXTRAS.iter().map(|extra| vec![extra]).collect());
}
