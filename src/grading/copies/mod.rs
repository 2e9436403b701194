//! Noticing submissions that match after renaming, reformatting and reordering. It never changes a score.
//!
//! Two games are compared by the statements that are their own: not the starter's, and not most of the class's.

mod statements;

use super::{Graded, Service};
use crate::student::starter;
use crate::student::submission::{GAME, MODEL_ANSWER};
use std::collections::{BTreeMap, HashMap, HashSet};

/// The share of the smaller game's own code that the other must have too. docs/performance.md has the evidence.
const ALIKE: f32 = 0.8;
/// With fewer tokens in common than this, a match says nothing.
const LEAST_SHARED: usize = 120;
/// Fewer students than this are never "most of the class".
const LEAST_CROWD: usize = 4;
const THE_MODEL: &str = "the model answer";

pub type Code = BTreeMap<String, String>;

pub struct Resemblance {
    /// Their place in the class, or `None` for the model answer.
    pub other: Option<usize>,
    pub label: String,
    pub share: f32,
}

/// The statements of one game that the starter does not have, and the number of tokens in each.
pub struct Work(HashMap<String, usize>);

impl Work {
    pub fn of<'a>(files: impl IntoIterator<Item = &'a str>) -> Self {
        let all = files.into_iter().flat_map(statements::of);
        let mut own: HashMap<String, usize> =
            all.map(|statement| (statement.form, statement.tokens)).collect();
        statements::of(starter::GAME).iter().for_each(|given| _ = own.remove(&given.form));
        Self(own)
    }

    fn of_code(code: &Code) -> Self {
        Self::of(code.values().map(String::as_str))
    }
}

/// The share of the smaller game that the other has too, and whether that is enough for a flag.
pub fn likeness(first: &Work, second: &Work) -> (f32, bool) {
    let shared: usize =
        first.0.iter().filter(|(form, _)| second.0.contains_key(*form)).map(|(_, tokens)| tokens).sum();
    let smaller = first.0.values().sum::<usize>().min(second.0.values().sum());
    let share = shared as f32 / smaller.max(1) as f32;
    (share, share >= ALIKE && shared >= LEAST_SHARED)
}

pub fn flag(class: &mut [Graded]) {
    let mut works: Vec<Work> =
        class.iter().map(|graded| Work::of_code(&graded.record.examined.code)).collect();
    let mut model = Work::of([MODEL_ANSWER]);
    let is_the_model: Vec<bool> = works.iter().map(|work| work.0 == model.0).collect();
    let common = common_to_most(&works);
    for work in works.iter_mut().chain([&mut model]) {
        work.0.retain(|form, _| !common.contains(form));
    }

    let like_the_model: Vec<(f32, bool)> = works
        .iter()
        .zip(is_the_model)
        .map(|(work, is_it)| if is_it { (1.0, true) } else { likeness(work, &model) })
        .collect();
    for first in 0..class.len() {
        if let (share, true) = like_the_model[first] {
            class[first].resembles.push(Resemblance { other: None, label: THE_MODEL.to_owned(), share });
        }
        for second in first + 1..class.len() {
            // Two who both have the public answer need not know each other.
            let is_explained = like_the_model[first].1 && like_the_model[second].1
                || are_partners(&class[first], &class[second]);
            if let ((share, true), false) = (likeness(&works[first], &works[second]), is_explained) {
                for (one, other) in [(first, second), (second, first)] {
                    let label = class[other].record.label.clone();
                    class[one].resembles.push(Resemblance { other: Some(other), label, share });
                }
            }
        }
        class[first].resembles.sort_by(|a, b| b.share.total_cmp(&a.share));
    }
}

fn common_to_most(works: &[Work]) -> HashSet<String> {
    let mut uses: HashMap<&String, usize> = HashMap::new();
    for form in works.iter().flat_map(|work| work.0.keys()) {
        *uses.entry(form).or_default() += 1;
    }
    let with_work = works.iter().filter(|work| !work.0.is_empty()).count();
    let common = uses.into_iter().filter(|&(_, uses)| uses >= LEAST_CROWD && 2 * uses > with_work);
    common.map(|(form, _)| form.clone()).collect()
}

fn are_partners(first: &Graded, second: &Graded) -> bool {
    let (first, second) = (&first.record.student, &second.record.student);
    first.service == Some(Service::Gradescope) && first.upload == second.upload
}

pub fn model_answer() -> Code {
    [(GAME.to_owned(), MODEL_ANSWER.to_owned())].into()
}

/// The lines of one game, and for each whether it has a statement that is in `other` and not in the starter.
pub fn marked_lines(code: &Code, other: &Code) -> Vec<(String, bool)> {
    let theirs = Work::of_code(other);
    let mut all = Vec::new();
    for (name, text) in code {
        let mut lines: Vec<(String, bool)> = text.lines().map(|line| (line.to_owned(), false)).collect();
        for statement in
            statements::of(text).iter().filter(|statement| theirs.0.contains_key(&statement.form))
        {
            lines[statement.lines[0]..=statement.lines[1]].iter_mut().for_each(|line| line.1 = true);
        }
        all.extend((code.len() > 1).then(|| (format!("// {name}"), false)));
        all.extend(lines);
    }
    all
}
