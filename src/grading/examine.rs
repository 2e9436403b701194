//! Running one student's game, unless the very same thing has been run before.

use super::pages::{self, Clips};
use super::records::{self, Checked, Entrant, Examined, Record};
use super::{Grader, Student, Submission};
use crate::checklist::{Checker, Report, Standing, Terminal, VERSION};
use crate::student::submission::{Lookalike, Source};
use crate::support::{files, interrupt, text};
use anyhow::Result;
use std::sync::LazyLock;

/// Another build of pong may judge differently, whatever its version says.
static THIS_BUILD: LazyLock<String> = LazyLock::new(|| {
    let program = std::env::current_exe().and_then(std::fs::metadata);
    format!("{VERSION} {:?}", program.map(|program| (program.len(), program.modified().ok())).ok())
});

/// Where a student's verdict came from in this run.
#[derive(Clone, Copy, PartialEq)]
pub enum Freshness {
    Run,
    Reused,
    /// Their work was not given this time, or only in a version that later work has replaced.
    Kept,
}

impl Grader<'_> {
    /// Brings the record up to date, and stages its findings.
    pub(super) fn examine(&self, entrant: Entrant, game_cell: &str) -> Result<(Record, Freshness)> {
        let Entrant { mut record, submission } = entrant;
        let earlier_findings = records::findings(&record, self.output);
        let mut renewed = (None, Freshness::Kept);
        if let Some(submission) = submission {
            let found = submission.source();
            let given = (self.origin.to_owned(), found.as_ref().ok().map(Source::hash));
            let is_outdated = record.origin != self.origin
                && record.replaced.contains(&given)
                && record.game_cell == game_cell;
            if self.fresh || !is_outdated {
                let key = found.as_ref().map(|source| self.key(source)).unwrap_or_default();
                let is_known = !key.is_empty() && key == record.examined.key && earlier_findings.is_some();
                self.note_arrival(&mut record, &submission, given.1);
                record.game_cell = game_cell.to_owned();
                renewed = if is_known && !self.fresh {
                    (None, Freshness::Reused)
                } else {
                    (Some(self.run(&mut record, &found, key)?), Freshness::Run)
                };
            }
        }
        let (findings, freshness) = renewed;
        self.output.stage(&record.findings_file(), findings.or(earlier_findings).unwrap_or_default())?;
        Ok((record, freshness))
    }

    fn note_arrival(&self, record: &mut Record, submission: &Submission, source_hash: Option<String>) {
        if !record.origin.is_empty()
            && record.origin != self.origin
            && record.examined.source_hash != source_hash
        {
            record.replaced.push((record.origin.clone(), record.examined.source_hash.clone()));
        }
        let (new, old) = (submission.student.clone(), record.student.clone());
        let section = new.section.clone().or(old.section.clone());
        // Work that is handed in outside the service still goes back through it.
        record.student = match (new.service, old.service) {
            (None, Some(_)) => Student {
                section,
                handed_in: new.handed_in,
                by_commit: new.by_commit,
                marked_late: false,
                ..old
            },
            _ => Student { section, ..new },
        };
        record.origin = self.origin.to_owned();
    }

    /// A hash of all that a verdict depends on.
    fn key(&self, source: &Source) -> String {
        let surroundings = format!(
            "{} {} {:?} {}",
            *THIS_BUILD,
            self.toolchain.compiler.version,
            self.sandbox,
            self.rubric.hash()
        );
        let mut parts = vec![
            surroundings,
            source.hash(),
            format!("{:?}", (&source.shown, &source.readme, &source.siblings)),
        ];
        for file in &source.data.0 {
            parts.push(files::sha256([
                file.name.as_bytes(),
                &file.entry.bytes(file.size).unwrap_or_default(),
            ]));
        }
        files::sha256(parts)
    }

    /// Returns the findings.
    fn run(&self, record: &mut Record, found: &Result<Source>, key: String) -> Result<String> {
        let source = found.as_ref().ok();
        let (report, showing) =
            match found.as_ref().map(|source| Checker::build(self.toolchain, source, self.sandbox)) {
                Ok(Ok(mut checker)) => (checker.report(self.rubric), checker.showing()),
                Ok(Err(error)) => (Report::error(&error, self.rubric, source), None),
                Err(cause) => (Report::without_a_game(cause, self.rubric), None),
            };
        interrupt::check()?;
        let clips = Clips::new(&report, showing.as_ref(), source);
        let unbuilt = report.failed_to_build().then(|| "it does not build".to_owned());
        let checks =
            report.checks.iter().map(|result| Checked { status: result.status, points: result.points });
        let terminal = Terminal { report: &report, arguments: "", about_the_rubric: "", columns: 96 };
        record.examined = Examined {
            key: if report.standing == Standing::Graded { key } else { String::new() },
            version: VERSION.to_owned(),
            rubric_hash: report.rubric_hash.clone(),
            standing: report.standing,
            score: report.score,
            note: text::one_line(&text::shortened(
                &report.reason.clone().or(unbuilt).unwrap_or_default(),
                600,
            )),
            doubts: if report.score.is_some() { report.doubts() } else { String::new() },
            lookalike: source.and_then(Lookalike::of).map(|lookalike| lookalike.words().to_owned()),
            game: report.game.clone(),
            source_hash: report.source_hash.clone(),
            checks: checks.filter(|_| source.is_some()).collect(),
            code: source.map(|source| source.files.clone()).unwrap_or_default(),
            preview: clips.preview.clone(),
            text: report
                .score
                .map(|_| anstream::adapter::strip_str(&terminal.full()).to_string())
                .unwrap_or_default(),
        };
        pages::findings(&report, source, &clips)
    }
}
