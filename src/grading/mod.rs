//! `pong grade`: from a class's submissions to grades and feedback.
//!
//! Start with `class.rs`, which sorts the files into students, then read [`Grader`] below.

mod canvas_name;
mod class;
mod diagram;
pub mod gradescope;
mod lookalike;
mod output;
mod pages;
mod roster;
mod sheet;

pub use canvas_name::CanvasName;
pub use class::{Student, discover};
pub use output::Output;
pub use roster::{Import, Roster};

use crate::checklist::{CheckResult, Checker, Report, Rubric, Status};
use crate::student::Toolchain;
use crate::student::sandbox::Sandbox;
use crate::support::{interrupt, text};
use anyhow::Result;
use rayon::prelude::*;
use std::collections::HashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Graded,
    /// There was no game, or more than one, or it was past a limit. The instructor has to look.
    NotGraded,
    GraderError,
}

impl Standing {
    pub fn words(self) -> &'static str {
        ["graded", "not graded", "grader error"][self as usize]
    }
}

/// What is kept of a submission once its page is written. It is small, so a class of any size fits.
pub struct Graded {
    pub student: Student,
    /// Their name, with their Canvas ID if a classmate has the same one.
    pub label: String,
    /// Their page, within the results folder.
    pub page: String,
    pub standing: Standing,
    pub score: Option<f64>,
    /// Why there is no score, or that the game did not build.
    pub note: String,
    pub flag: Option<&'static str>,
    pub source_hash: Option<String>,
    /// In the rubric's order, or empty if nothing was run.
    pub checks: Vec<CheckResult>,
}

impl Graded {
    fn has_failures(&self) -> bool {
        self.checks.iter().any(|result| result.status == Status::Failed)
    }

    /// The scored checks that failed.
    fn failed(&self) -> Vec<&'static str> {
        let failed = self.checks.iter().filter(|result| result.status == Status::Failed && !result.is_note());
        failed.map(|result| result.id).collect()
    }

    fn remarks(&self) -> String {
        let note = Some(self.note.as_str()).filter(|note| !note.is_empty());
        [self.student.late.then_some("late"), self.flag, note]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("; ")
    }
}

pub struct Grader<'a> {
    pub toolchain: &'a Toolchain,
    pub sandbox: Sandbox,
    pub rubric: &'a Rubric,
    pub output: &'a Output,
}

impl Grader<'_> {
    /// Grades on every core, and stages each student's page. `done` is called after each.
    pub fn grade_all(&self, students: &[Student], done: &(dyn Fn() + Sync)) -> Result<Vec<Graded>> {
        let mut taken = HashSet::new();
        let blanks = students.iter().map(|student| blank(student, students, &mut taken));
        // The bridge hands out one at a time, so nobody queues behind a submission that hangs.
        let graded = blanks
            .enumerate()
            .par_bridge()
            .map(|(index, blank)| Ok((index, self.grade(blank).inspect(|_| done())?)));
        let mut graded: Vec<(usize, Graded)> = graded.collect::<Result<_>>()?;
        graded.sort_by_key(|(index, _)| *index);
        Ok(graded.into_iter().map(|(_, graded)| graded).collect())
    }

    /// Stages the files about the whole class.
    pub fn summarise(&self, class: &[Graded], roster: Option<&Roster>) -> Result<Option<Import>> {
        let import = roster.map(|roster| roster.import(class)).transpose()?;
        if let Some(import) = &import {
            self.output.stage("canvas.csv", &import.csv)?;
        }
        self.output.stage("grades.csv", &sheet::grades(class, self.rubric)?)?;
        self.output.stage("index.html", &pages::class(class, self.rubric, import.as_ref())?)?;
        Ok(import)
    }

    fn grade(&self, mut graded: Graded) -> Result<Graded> {
        let source = graded.student.source().inspect_err(|reason| graded.note = format!("{reason:#}")).ok();
        let report =
            source.as_ref().map(|source| match Checker::build(self.toolchain, source, self.sandbox) {
                Ok(mut checker) => checker.report(self.rubric),
                Err(error) => Report::error(&error, self.rubric, Some(source)),
            });
        interrupt::check()?;
        if let Some((source, report)) = source.as_ref().zip(report.as_ref()) {
            let unbuilt = report.failed_to_build.then_some("it does not build");
            graded.note = report.grader_error().or(unbuilt).unwrap_or_default().to_owned();
            graded.standing = if report.score.is_some() { Standing::Graded } else { Standing::GraderError };
            (graded.score, graded.source_hash) = (report.score, report.source_hash.clone());
            graded.flag = lookalike::flag(source);
            let bare =
                |result: &CheckResult| CheckResult { message: String::new(), failure: None, ..*result };
            graded.checks = report.checks.iter().map(bare).collect();
        }
        graded.note = text::one_line(&text::shortened(&graded.note, 600));
        self.output
            .stage(&graded.page, &pages::student(&graded, source.as_ref(), report.as_ref(), self.rubric)?)?;
        Ok(graded)
    }
}

/// A student's entry before grading, with a page name that is safe and not yet `taken`.
fn blank(student: &Student, class: &[Student], taken: &mut HashSet<String>) -> Graded {
    let namesakes = class.iter().filter(|other| other.name == student.name).count();
    let label = match &student.canvas_id {
        Some(id) if namesakes > 1 || student.name.is_empty() => {
            format!("{} ({id})", student.name).trim().to_owned()
        }
        _ => student.name.clone(),
    };
    let words = label
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty());
    let stem: String = words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(50).collect();
    // Windows keeps some names of three and four letters, such as `aux` and `com1`, for devices.
    let device = ["", "con", "prn", "aux", "nul", "com", "lpt"]
        .contains(&stem.trim_end_matches(|c: char| c.is_ascii_digit()));
    let stem = if device { format!("student-{stem}") } else { stem };
    let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
    let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
    Graded {
        student: student.clone(),
        label: text::one_line(&label),
        page: format!("students/{name}.html"),
        standing: Standing::NotGraded,
        score: None,
        note: String::new(),
        flag: None,
        source_hash: None,
        checks: Vec::new(),
    }
}
