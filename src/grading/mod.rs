//! `pong grade`: from a class's submissions to grades and feedback.
//!
//! Start with [`Grader`] below. `collect/` sorts the files into students, `examine.rs` runs one game,
//! `mark.rs` adds up a score, and `pages/`, `sheet.rs`, `gradebook/` and `feedback.rs` write the results.

mod adjustments;
mod collect;
mod copies;
mod examine;
mod feedback;
mod gradebook;
mod graded;
pub mod gradescope;
pub mod handout;
mod mark;
mod old_results;
mod output;
mod pages;
mod records;
mod sheet;
mod table;

pub use collect::{Class, Service, Student, Submission, discover};
pub use copies::{Work, likeness};
pub use examine::Freshness;
pub use gradebook::{Import, Roster};
pub use graded::Graded;
pub use output::Output;
pub use sheet::require_own_columns;

use crate::checklist::{Rubric, Standing};
use crate::student::Toolchain;
use crate::student::sandbox::Sandbox;
use crate::support::interrupt;
use adjustments::Adjustments;
use anyhow::{Result, bail};
use gradebook::{Matches, WrittenScores};
use graded::Current;
use rayon::prelude::*;
use records::{Enrolment, Entrant, Record};
use std::path::PathBuf;

/// The folder for the students' own pages, within the results folder.
const PAGES: &str = "students";

pub struct Grader<'a> {
    pub toolchain: &'a Toolchain,
    pub sandbox: Sandbox,
    pub rubric: &'a Rubric,
    pub roster: Option<&'a Roster>,
    pub output: &'a Output,
    /// The folder or zip that is being graded.
    pub origin: &'a str,
    /// Whether to run every game again, and keep no earlier student.
    pub fresh: bool,
}

pub struct Published {
    pub class: Vec<Graded>,
    pub import: Option<Import>,
    /// What the instructor should know about the run as a whole.
    pub remarks: Vec<String>,
    /// Rows of `adjustments.csv` that could not be used.
    pub orphans: Vec<String>,
    /// Where earlier work is kept that would otherwise have been lost.
    pub kept: Vec<PathBuf>,
}

impl Grader<'_> {
    /// Grades on every core, and calls `done` after each submission. Nothing is in place before the end.
    pub fn grade(&self, submissions: Vec<Submission>, done: &(dyn Fn() + Sync)) -> Result<Published> {
        let Enrolment { mut entrants, dropped } =
            records::enrol(submissions, self.origin, records::read(self.output), self.fresh);
        let labels: Vec<String> = entrants.iter().map(|entrant| entrant.record.label.clone()).collect();
        let labels: Vec<&str> = labels.iter().map(String::as_str).collect();
        let read_adjustments =
            || Adjustments::read(&self.output.path(adjustments::FILE), self.rubric, &labels);

        let adjustments = read_adjustments()?;
        self.settle(&mut entrants, &adjustments)?;
        let current = self.examine_all(entrants, &adjustments, done)?;

        // The instructor may have gone on marking meanwhile.
        let adjustments = read_adjustments()?;
        let students: Vec<&Student> = current.iter().map(|current| &current.record.student).collect();
        let matches = self.roster.map(|roster| Matches::new(roster, &students));
        let mut class = Vec::new();
        for (index, current) in current.into_iter().enumerate() {
            let person = matches.as_ref().and_then(|matches| matches.each[index].clone().ok());
            class.push(Graded::new(current, adjustments.of(index), person, self.rubric)?);
        }
        copies::flag(&mut class);
        let loses_a_score = self.loses_a_score(&class)?;

        let mut written = WrittenScores::read(self.output);
        let import = self
            .roster
            .zip(matches)
            .map(|(roster, matches)| Import::new(roster, &class, &matches, &mut written))
            .transpose()?;
        let mut remarks = self.stage(&class, import.as_ref())?;
        if !dropped.is_empty() {
            remarks.push(format!("No longer in the class: {}.", dropped.join(", ")));
        }
        interrupt::check()?;
        adjustments.complete(self.rubric, &labels)?;
        written.save(self.output)?;
        Ok(Published {
            kept: self.output.publish(loses_a_score)?,
            class,
            import,
            remarks,
            orphans: adjustments.orphans,
        })
    }

    /// Finds which work counts and when it came. Whatever can refuse the run does so here, before the long part.
    fn settle(&self, entrants: &mut [Entrant], adjustments: &Adjustments) -> Result<()> {
        entrants.par_iter_mut().enumerate().try_for_each(|(index, entrant)| {
            let Some(submission) = &mut entrant.submission else { return Ok(()) };
            submission
                .settle(adjustments.of(index).file())
                .map_err(|cause| adjustments.error_in_game(index, cause))?;
            if self.rubric.deadline.is_some() {
                submission.date_by_commit();
            }
            mark::days_late(&submission.student, self.rubric).map(drop)
        })
    }

    fn examine_all(
        &self,
        entrants: Vec<Entrant>,
        adjustments: &Adjustments,
        done: &(dyn Fn() + Sync),
    ) -> Result<Vec<Current>> {
        // The bridge hands out one at a time, so nobody queues behind a submission that hangs.
        let examined = entrants.into_iter().enumerate().par_bridge().map(|(index, entrant)| {
            let (game, is_given) = (adjustments.of(index).game, entrant.submission.is_some());
            let Record { examined, game_cell, .. } = &entrant.record;
            let chose_another_file = *game_cell != game;
            let last_seen = (!examined.version.is_empty()).then(|| examined.source_hash.clone());
            let (record, freshness) = self.examine(entrant, &game)?;
            is_given.then(done);
            Ok((index, Current { record, freshness, last_seen, chose_another_file }))
        });
        let mut examined: Vec<(usize, Current)> = examined.collect::<Result<_>>()?;
        examined.sort_by_key(|(index, _)| *index);
        Ok(examined.into_iter().map(|(_, current)| current).collect())
    }

    /// Whether someone who had a score has none now. If that is the grader's fault, the run is refused.
    fn loses_a_score(&self, class: &[Graded]) -> Result<bool> {
        let had_a_score = sheet::students_with_a_score(&self.output.path("grades.csv"));
        let has_lost = |graded: &&Graded| {
            graded.mark.checklist.is_none() && had_a_score.contains(&table::as_text(&graded.record.label))
        };
        if let Some(graded) =
            class.iter().filter(has_lost).find(|graded| graded.standing() == Standing::GraderError)
        {
            bail!(
                "the grader failed on {}, who already has a score, so the earlier results stay as they are. \
                 Mend the cause, or choose another --out. It was: {}",
                graded.record.label,
                graded.note()
            );
        }
        Ok(class.iter().any(|graded| has_lost(&graded)))
    }

    /// Returns any remarks.
    fn stage(&self, class: &[Graded], import: Option<&Import>) -> Result<Vec<String>> {
        class.par_iter().try_for_each(|graded| {
            let findings = self.output.read_staged(&graded.record.findings_file())?;
            self.output.stage(&graded.record.page(), pages::student(graded, &findings, self.rubric)?)?;
            graded.record.stage(self.output)
        })?;
        if let Some(import) = import {
            self.output.stage(import.file, &import.csv)?;
        }
        self.output.stage("grades.csv", sheet::grades(class, self.rubric)?)?;
        self.output.stage("index.html", pages::class(class, self.rubric, import)?)?;
        feedback::stage(class, self.rubric, self.output)
    }
}
