//! `pong grade`: from a class's submissions to grades and feedback.
//!
//! Start with `class.rs`, which sorts the files into students, then read [`Grader`] below.

mod canvas;
mod class;
mod diagram;
pub mod gradescope;
pub mod handout;
mod output;
mod pages;
mod roster;
mod sheet;
mod written;

pub use canvas::Import;
pub use class::{Class, Student, discover};
pub use output::Output;
pub use roster::Roster;

use crate::checklist::{self, CheckResult, Report, Rubric, Standing, Status};
use crate::student::Toolchain;
use crate::student::sandbox::Sandbox;
use crate::student::submission::Lookalike;
use crate::support::{interrupt, text};
use anyhow::{Result, bail};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use written::WrittenScores;

/// The folder for the students' own pages, within the results folder.
const PAGES: &str = "students";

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
    /// Why a person should look at the game, or nothing.
    pub doubts: String,
    pub flag: Option<&'static str>,
    /// The file that was taken for their game.
    pub game: Option<String>,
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

pub struct Published {
    pub import: Option<Import>,
    /// Where earlier work is kept that would otherwise have been lost.
    pub kept: Vec<PathBuf>,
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
        let mut namesakes: HashMap<&str, usize> = HashMap::new();
        for student in students {
            *namesakes.entry(&student.name).or_default() += 1;
        }
        let blanks =
            students.iter().map(|student| blank(student, namesakes[student.name.as_str()], &mut taken));
        // The bridge hands out one at a time, so nobody queues behind a submission that hangs.
        let graded = blanks
            .enumerate()
            .par_bridge()
            .map(|(index, blank)| Ok((index, self.grade(blank).inspect(|_| done())?)));
        let mut graded: Vec<(usize, Graded)> = graded.collect::<Result<_>>()?;
        graded.sort_by_key(|(index, _)| *index);
        Ok(graded.into_iter().map(|(_, graded)| graded).collect())
    }

    /// Adds the files about the whole class, and moves everything into place.
    pub fn publish(&self, class: &[Graded], roster: Option<&Roster>) -> Result<Published> {
        let had_a_score = sheet::students_with_a_score(&self.output.path("grades.csv"));
        let blanked: Vec<&Graded> = class
            .iter()
            .filter(|graded| graded.score.is_none() && had_a_score.contains(&sheet::as_text(&graded.label)))
            .collect();
        if let Some(graded) = blanked.iter().find(|graded| graded.standing == Standing::GraderError) {
            bail!(
                "the grader failed on {}, who already has a score, so the earlier results stay as they are. \
                 Mend the cause, or choose another --out. It was: {}",
                graded.label,
                graded.note
            );
        }

        let mut written = WrittenScores::read(self.output);
        let import = roster.map(|roster| Import::new(roster, class, &mut written)).transpose()?;
        if let Some(import) = &import {
            self.output.stage("canvas.csv", &import.csv)?;
        }
        self.output.stage("grades.csv", &sheet::grades(class, self.rubric)?)?;
        self.output.stage("index.html", &pages::class(class, self.rubric, import.as_ref())?)?;
        interrupt::check()?;
        written.save(self.output)?;
        Ok(Published { kept: self.output.publish(!blanked.is_empty())?, import })
    }

    fn grade(&self, mut graded: Graded) -> Result<Graded> {
        let found = graded.student.source();
        let report = match &found {
            Ok(source) => checklist::check(self.toolchain, source, self.sandbox, self.rubric),
            Err(cause) => Report::without_a_game(cause, self.rubric),
        };
        interrupt::check()?;
        let source = found.ok();
        let unbuilt = report.failed_to_build().then(|| "it does not build".to_owned());
        graded.note = report.reason.clone().or(unbuilt).unwrap_or_default();
        graded.doubts = report.doubts();
        (graded.standing, graded.score) = (report.standing, report.score);
        (graded.game, graded.source_hash) = (report.game.clone(), report.source_hash.clone());
        if let Some(source) = &source {
            graded.flag = Lookalike::of(source).map(Lookalike::words);
            let bare = |result: &CheckResult| CheckResult {
                message: String::new(),
                failure: None,
                claim: String::new(),
                ..*result
            };
            graded.checks = report.checks.iter().map(bare).collect();
        }
        graded.note = text::one_line(&text::shortened(&graded.note, 600));
        self.output.stage(&graded.page, &pages::student(&graded, source.as_ref(), &report, self.rubric)?)?;
        Ok(graded)
    }
}

/// A student's entry before grading, with a page name that is safe and not yet `taken`.
fn blank(student: &Student, namesakes: usize, taken: &mut HashSet<String>) -> Graded {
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
        page: format!("{PAGES}/{name}.html"),
        standing: Standing::NotGraded,
        score: None,
        note: String::new(),
        doubts: String::new(),
        flag: None,
        game: None,
        source_hash: None,
        checks: Vec::new(),
    }
}
