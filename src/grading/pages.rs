//! The class's page and each student's. The templates in `assets/pages` escape every value.

use super::diagram::Diagram;
use super::{Graded, Import};
use crate::checklist::{Check, Report, Rubric, Standing, Status, VERSION};
use crate::student::submission::Source;
use crate::support::text;
use anyhow::Result;
use askama::Template;

const BINS: usize = 10;

#[derive(Template)]
#[template(path = "student.html")]
struct StudentPage<'a> {
    graded: &'a Graded,
    report: Option<&'a Report>,
    /// Each file's name and lines.
    files: Vec<(String, Vec<String>)>,
    rubric_hash: String,
}

/// Nothing on this page comes from anyone else's submission.
pub fn student(graded: &Graded, source: Option<&Source>, report: &Report, rubric: &Rubric) -> Result<String> {
    let lines = |text: &str| text::printable(text).lines().map(String::from).collect();
    let files = source
        .iter()
        .flat_map(|source| source.files.iter().map(|(name, text)| (source.shown_name(name), lines(text))));
    let report = Some(report).filter(|report| report.score.is_some());
    Ok(StudentPage { graded, report, files: files.collect(), rubric_hash: rubric.hash() }.render()?)
}

#[derive(Template)]
#[template(path = "class.html")]
struct ClassPage<'a> {
    class: &'a [Graded],
    rubric: &'a Rubric,
    import: Option<&'a Import>,
    /// From the lowest.
    scores: Vec<f64>,
    spread: Vec<Bar>,
    trouble: Vec<Trouble>,
}

struct Bar {
    label: String,
    count: usize,
    percent: usize,
}

struct Trouble {
    check: &'static Check,
    is_note: bool,
    failed: usize,
    blocked: usize,
}

impl ClassPage<'_> {
    fn mean(&self) -> f64 {
        self.scores.iter().sum::<f64>() / self.scores.len() as f64
    }

    fn median(&self) -> f64 {
        (self.scores[(self.scores.len() - 1) / 2] + self.scores[self.scores.len() / 2]) / 2.0
    }

    fn percent(&self, count: &usize) -> usize {
        100 * count / self.scores.len().max(1)
    }
}

pub fn class(class: &[Graded], rubric: &Rubric, import: Option<&Import>) -> Result<String> {
    let mut scores: Vec<f64> = class.iter().filter_map(|graded| graded.score).collect();
    scores.sort_by(f64::total_cmp);

    // Full marks have a bar of their own.
    let mut counts = [0; BINS + 1];
    scores.iter().for_each(|score| {
        counts[((score * BINS as f64 / rubric.max_score() + 1e-9) as usize).min(BINS)] += 1
    });
    let tallest = counts.into_iter().max().unwrap_or(0).max(1);
    let spread = counts.into_iter().enumerate().map(|(bin, count)| Bar {
        label: if bin == BINS { "100".to_owned() } else { format!("{}+", bin * 100 / BINS) },
        count,
        percent: 100 * count / tallest,
    });

    let trouble = rubric.checks.iter().enumerate().map(|(index, &(check, points))| {
        let with = |status| {
            class
                .iter()
                .filter(|graded| graded.score.is_some() && graded.checks[index].status == status)
                .count()
        };
        Trouble {
            check,
            is_note: points == 0.0,
            failed: with(Status::Failed),
            blocked: with(Status::Blocked),
        }
    });
    let mut trouble: Vec<Trouble> = trouble.filter(|trouble| trouble.failed > 0).collect();
    trouble.sort_by_key(|trouble| (trouble.is_note, std::cmp::Reverse((trouble.failed, trouble.blocked))));
    Ok(ClassPage { class, rubric, import, scores, spread: spread.collect(), trouble }.render()?)
}
