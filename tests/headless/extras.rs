//! Extras never cost a point, and never hide a fault.

use crate::common::manual::files_under;
use crate::common::{REPO, edit};
use crate::solutions::extras::{EXTRAS, Extra, combination, names, on_top};
use crate::solutions::{RETURN, check, complaints, faulty, solution};
use pong_lab::checklist::{Report, Status};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// Games with extras that a language model wrote from the handout alone, each in another style.
const EXTENDED: &str = "tests/headless/solutions/extended";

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

fn listed(file: &str) -> Vec<&str> {
    file.lines().filter(|line| !line.starts_with('#')).collect()
}

fn fails(report: &Report, id: &str) -> bool {
    report.get(id).unwrap().status == Status::Failed && !report.failed_to_build()
}

fn is_charged_elsewhere(report: &Report, id: &str) -> bool {
    let group = report.get(id).unwrap().group;
    report
        .checks
        .iter()
        .any(|other| other.status == Status::Failed && !other.is_note() && other.group != group)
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
        // Behind a title, a game that ends at once never shows its court.
        let is_misjudged =
            !fails(&report, id) || is_charged_elsewhere(&report, id) && *name != "it ends at once";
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
fn extended_games_in_other_styles_get_full_marks() {
    let files = files_under(EXTENDED, "rs");
    assert!(!files.is_empty());
    let wrong: String =
        files.par_iter().filter_map(|(path, game)| misjudged(&path.display().to_string(), game)).collect();
    assert!(wrong.is_empty(), "\n{wrong}");
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it is slow. scripts/test --release runs it")]
fn each_fault_shows_in_its_extended_game() {
    let read = |name: &str| fs::read_to_string(Path::new(REPO).join(EXTENDED).join(name)).unwrap();
    let file: BTreeMap<String, Vec<[String; 4]>> = toml::from_str(&read("faults.toml")).unwrap();
    let wrong = file["faults"].par_iter().filter_map(|[game, id, old, new]| {
        let report = check(&edit(&read(game), old, new));
        (!fails(&report, id) || is_charged_elsewhere(&report, id))
            .then(|| format!("{id}, in {game}:\n{}", complaints(&report)))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "\n{wrong}");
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
fn a_fault_that_shows_only_among_obstacles_needs_a_look() {
    let chips = EXTRAS.iter().find(|extra| extra.name == "large chips on each hit").unwrap();
    let game = solution(&[(RETURN, "self.velocity.y = -self.velocity.y;")]);
    let report = check(&on_top(&game, &[chips]));
    assert!(fails(&report, "paddle-bounce") && report.needs_look, "{}", complaints(&report));
}

#[test]
#[ignore = "it takes ten minutes. scripts/measure-checklist runs it"]
fn hundreds_of_combinations_keep_full_marks() {
    all_get_full_marks(
        (100..400)
            .chain(1000..1700)
            .chain(2000..2400)
            .map(|seed| combination(seed, 3 + seed as usize % 12))
            .collect(),
    );
}

#[test]
#[ignore = "it takes half an hour. scripts/measure-checklist runs it"]
fn each_fault_shows_through_each_extra() {
    let tried = no_fault_is_hidden(|_, _| EXTRAS.iter().map(|extra| vec![extra]).collect());
    println!("{tried} pairs of a fault and an extra fail the fault's own check");
}
