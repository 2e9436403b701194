//! Extras never cost a point, and never hide a fault.

use crate::solutions::extras::{EXTRAS, Extra, combination, names, on_top};
use crate::solutions::{RETURN, check, complaints, faulty, solution, statuses, stored};
use pong_lab::checklist::{Check, Group, Status};
use rayon::prelude::*;

/// What is wrong with the report on a right game, if anything is.
fn misjudged(name: &str, game: &str) -> Option<String> {
    let report = check(game);
    let has_a_false_note =
        report.checks.iter().any(|result| result.status == Status::Failed && result.id != "readme");
    let is_wrong = match shortfall(name) {
        Some(known) => statuses(&report) != known,
        None => report.score != Some(100.0) || report.needs_look || has_a_false_note,
    };
    is_wrong.then(|| format!("{name}:\n{}{game}\n", complaints(&report)))
}

#[track_caller]
fn all_get_full_marks(combinations: Vec<Vec<&Extra>>) {
    let judge = |extras: &Vec<&Extra>| misjudged(&names(extras), &on_top(&solution(&[]), extras));
    let wrong: String = combinations.par_iter().filter_map(judge).collect();
    assert!(wrong.is_empty(), "\n{wrong}");
}

fn listed(file: &str) -> Vec<&str> {
    file.lines().filter(|line| !line.starts_with('#')).collect()
}

/// The statuses of a game that is known not to be judged as it should be.
fn shortfall(name: &str) -> Option<&'static str> {
    let mut lines = include_str!("solutions/shortfalls.txt").lines();
    lines.find_map(|line| Some(line.strip_prefix(name)?.strip_prefix(':')?.trim()))
}

/// Those of a game's statuses that are about a scored check, or about the check with this ID.
fn that_count<'a>(statuses: &'a str, id: &str) -> Vec<&'a str> {
    let counts = |other: &str| other == id || Check::find(other).unwrap().group != Group::Notes;
    statuses.split_whitespace().filter(|word| counts(word.split('=').next().unwrap())).collect()
}

/// Each faulty solution is judged as it is alone, with each of the combinations that `extras_for` gives for its
/// number and name. `shortfalls.txt` has the exceptions.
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
        let (pair, game) = (format!("{name}, with {}", names(extras)), on_top(game, extras));
        let report = check(&game);
        let found = statuses(&report);
        (that_count(&found, id) != that_count(shortfall(&pair).unwrap_or(stored(name)), id))
            .then(|| format!("{pair}: {found}\n{}{game}\n", complaints(&report)))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "\n{wrong}");
    cases.len()
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it is slow. scripts/test --release runs it")]
fn seeded_combinations_keep_full_marks() {
    all_get_full_marks((0..20).map(|seed| combination(seed, 12)).collect());
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it is slow. scripts/test --release runs it")]
fn hard_combinations_keep_full_marks() {
    let named = |name: &str| EXTRAS.iter().find(|extra| extra.name == name).unwrap();
    let lines = listed(include_str!("solutions/hard_combinations.txt"));
    all_get_full_marks(lines.iter().map(|line| line.split(" + ").map(named).collect()).collect());
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it is slow. scripts/test --release runs it")]
fn each_fault_shows_through_a_seeded_combination() {
    no_fault_is_hidden(|number, _| vec![combination(number, 3)]);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it is slow. scripts/test --release runs it")]
fn each_fault_shows_through_the_extras_that_hide_it_best() {
    let pairs = listed(include_str!("solutions/hard_pairs.txt"));
    let tried = no_fault_is_hidden(|_, fault| {
        let is_listed = |extra: &&Extra| pairs.contains(&format!("{fault}, with {}", extra.name).as_str());
        EXTRAS.iter().filter(is_listed).map(|extra| vec![extra]).collect()
    });
    assert_eq!(tried, pairs.len(), "a line names no fault or no extra");
}

#[test]
fn large_chips_hide_no_fault() {
    let chips = EXTRAS.iter().find(|extra| extra.name == "large chips on each hit").unwrap();
    let game = solution(&[(RETURN, "self.velocity.y = -self.velocity.y;")]);
    let report = check(&on_top(&game, &[chips]));
    assert_eq!(report.score, Some(95.0), "{}", complaints(&report));
}

#[test]
#[ignore = "it takes some minutes. scripts/measure-checklist runs it"]
fn hundreds_of_combinations_keep_full_marks() {
    all_get_full_marks((100..400).map(|seed| combination(seed, 3 + seed as usize % 12)).collect());
}

#[test]
#[ignore = "it takes a quarter of an hour. scripts/measure-checklist runs it"]
fn each_fault_shows_through_each_extra() {
    let tried = no_fault_is_hidden(|_, _| EXTRAS.iter().map(|extra| vec![extra]).collect());
    println!(
        "{tried} pairs of a fault and an extra are judged as the fault alone, or as shortfalls.txt says"
    );
}
