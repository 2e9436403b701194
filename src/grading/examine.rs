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
    /// Their work was not given this time.
    Kept,
    /// What was given had already been replaced by later work, which stays.
    Outdated,
}

impl Grader<'_> {
    /// Brings the record up to date, and stages its findings.
    pub(super) fn examine(&self, entrant: Entrant, game_cell: &str) -> Result<(Record, Freshness)> {
        let Entrant { mut record, submission } = entrant;
        let earlier_findings = records::findings(&record, self.output);
        let (findings, freshness) = match submission {
            Some(submission) => {
                self.renew(&mut record, &submission, game_cell, earlier_findings.is_some())?
            }
            None => (None, Freshness::Kept),
        };
        self.output.stage(&record.findings_file(), findings.or(earlier_findings).unwrap_or_default())?;
        Ok((record, freshness))
    }

    /// Returns new findings, if the game was run.
    fn renew(
        &self,
        record: &mut Record,
        submission: &Submission,
        game_cell: &str,
        has_findings: bool,
    ) -> Result<(Option<String>, Freshness)> {
        let found = submission.source();
        let source_hash = found.as_ref().ok().map(Source::hash);
        let times = submission.student.handed_in.zip(record.student.handed_in);
        let came_later =
            times.and_then(|(new, old)| new.minutes_after(old)).is_some_and(|minutes| minutes > 0);
        let was_replaced = record.origin != self.origin
            && source_hash != record.examined.source_hash
            && record.replaced.contains(&source_hash);
        if was_replaced && !came_later && !self.fresh && record.game_cell == game_cell {
            return Ok((None, Freshness::Outdated));
        }
        self.note_arrival(record, submission, source_hash);
        record.game_cell = game_cell.to_owned();
        let key = found.as_ref().map(|source| self.key(source)).unwrap_or_default();
        if !key.is_empty() && key == record.examined.key && has_findings && !self.fresh {
            return Ok((None, Freshness::Reused));
        }
        Ok((Some(self.run(record, &found, key)?), Freshness::Run))
    }

    fn note_arrival(&self, record: &mut Record, submission: &Submission, source_hash: Option<String>) {
        if !record.origin.is_empty()
            && record.origin != self.origin
            && record.examined.source_hash != source_hash
        {
            record.replaced.push(record.examined.source_hash.clone());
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
        for file in &source.data.files {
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
        let range = report.range().map_or(String::new(), |range| format!("{range}. "));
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
                &format!("{range}{}", report.reason.clone().or(unbuilt).unwrap_or_default()),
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
                .at_least
                .map(|_| anstream::adapter::strip_str(&terminal.full()).to_string())
                .unwrap_or_default(),
        };
        pages::findings(&report, source, &clips)
    }
}
