//! Extras never cost a point, and never hide a fault.

use crate::common::manual::files_under;
use crate::solutions::extras::{EXTRAS, Extra, combination, names, on_top};
use crate::solutions::{check, complaints, faulty, solution};
use pong_lab::checklist::Status;
use rayon::prelude::*;

/// What is wrong with the report on a right game, if anything is.
fn misjudged(name: &str, game: &str) -> Option<String> {
    let report = check(game);
    let has_a_false_note =
        report.checks.iter().any(|result| result.status == Status::Failed && result.id != "readme");
    (report.score != Some(100.0) || report.needs_look || has_a_false_note)
        .then(|| format!("{name}:\n{}", complaints(&report)))
}

#[track_caller]
fn all_get_full_marks(combinations: Vec<Vec<&Extra>>) {
    let judge = |extras: &Vec<&Extra>| misjudged(&names(extras), &on_top(&solution(&[]), extras));
    let wrong: String = combinations.par_iter().filter_map(judge).collect();
    assert!(wrong.is_empty(), "\n{wrong}");
}

fn one_of_hundreds(seed: u64) -> Vec<&'static Extra> {
    combination(seed, 3 + seed as usize % 12)
}

/// Each faulty solution fails its own check with each of the combinations that `extras_for` gives for its number and name.
#[track_caller]
fn no_fault_is_hidden(extras_for: impl Fn(u64, &str) -> Vec<Vec<&'static Extra>> + Sync) -> usize {
    let faults = faulty::all();
    let cases = faults.iter().zip(0..).filter(|((id, ..), _)| !["warnings", "readme"].contains(id));
    let mut cases: Vec<_> = cases
        .flat_map(|(fault, number)| {
            extras_for(number, fault.1).into_iter().map(move |extras| (fault, extras))
        })
        .collect();
    let is_mended = |name: &str, extras: &[&Extra]| {
        extras.iter().any(|extra| extra.mends.iter().any(|mended| mended == name))
    };
    cases.retain(|((_, name, _), extras)| !is_mended(name, extras));
    let wrong = cases.par_iter().filter_map(|((id, name, game), extras)| {
        let report = check(&on_top(game, extras));
        let named = report.get(id).unwrap();
        let elsewhere = report
            .checks
            .iter()
            .any(|other| other.status == Status::Failed && !other.is_note() && other.group != named.group);
        // Behind a title, a game that ends at once never shows its court.
        let elsewhere = elsewhere && *name != "it ends at once";
        let is_misjudged = named.status != Status::Failed || elsewhere || report.failed_to_build();
        is_misjudged.then(|| format!("{id}, {name}, with {}:\n{}", names(extras), complaints(&report)))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "\n{wrong}");
    cases.len()
}

#[test]
fn each_extra_keeps_full_marks() {
    all_get_full_marks(EXTRAS.iter().map(|extra| vec![extra]).collect());
}

#[test]
fn seeded_combinations_keep_full_marks() {
    /// In these, sparks, spare lives or a long shake make the ball hard to follow.
    const HARD: [u64; 7] = [102, 106, 107, 149, 213, 310, 367];
    all_get_full_marks((0..20).map(|seed| combination(seed, 12)).chain(HARD.map(one_of_hundreds)).collect());
}

#[test]
fn extended_games_in_other_styles_get_full_marks() {
    let files = files_under("tests/headless/solutions/extended", "rs");
    assert!(!files.is_empty());
    let wrong: String =
        files.par_iter().filter_map(|(path, game)| misjudged(&path.display().to_string(), game)).collect();
    assert!(wrong.is_empty(), "\n{wrong}");
}

#[test]
fn each_fault_shows_through_a_seeded_combination() {
    no_fault_is_hidden(|number, _| vec![combination(number, 3)]);
}

#[test]
fn each_fault_shows_through_the_extras_that_hide_it_best() {
    let pairs: Vec<&str> =
        include_str!("solutions/hard_pairs.txt").lines().filter(|line| !line.starts_with('#')).collect();
    let tried = no_fault_is_hidden(|_, fault| {
        let is_listed = |extra: &&Extra| pairs.contains(&format!("{fault}, with {}", extra.name).as_str());
        EXTRAS.iter().filter(is_listed).map(|extra| vec![extra]).collect()
    });
    assert_eq!(tried, pairs.len(), "a line names no fault or no extra");
}

#[test]
#[ignore = "it takes some minutes. scripts/measure-checklist runs it"]
fn hundreds_of_combinations_keep_full_marks() {
    all_get_full_marks((100..400).map(one_of_hundreds).collect());
}

#[test]
#[ignore = "it takes half an hour. scripts/measure-checklist runs it"]
fn each_fault_shows_through_each_extra() {
    let tried = no_fault_is_hidden(|_, _| EXTRAS.iter().map(|extra| vec![extra]).collect());
    println!("{tried} pairs of a fault and an extra are judged as the fault alone is");
}
