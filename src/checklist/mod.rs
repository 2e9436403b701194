//! The lab's checklist: it plays a game as a person would, and a [`Report`] comes out.
//!
//! `see/` finds the ball and the paddle in a picture, `play/` arranges things, and `checks/` judges them.
//! Start with [`Checker::report`] below, then read one check, such as `paddle_miss` in `checks/hits.rs`.

mod checks;
mod finding;
mod play;
mod report;
pub mod rubric;
mod rules;
mod see;
mod terminal;

pub use checks::{CHECKS, Check, Group, STEPS};
pub use finding::{Doubt, Failure, FaultFrame};
pub use play::{Film, Subject};
pub use report::{CheckResult, Report, Standing, Status, VERSION};
pub use rubric::Rubric;
pub use rules::LabRules;
pub use see::{Eyes, Sight};
pub use terminal::Terminal;

use crate::student::sandbox::Sandbox;
use crate::student::submission::Source;
use crate::student::{ProcessPool, Program, Purpose, Toolchain};
use anyhow::Result;
use checks::Test;
use finding::{Finding, Verdict, blocked, holds};
use play::Player;
use std::sync::Arc;

/// One game under the checklist.
pub struct Checker<'a> {
    source: Option<&'a Source>,
    /// The game, or why there is none to run.
    subject: Result<Subject, Failure>,
    /// `None` until a check needs it.
    player: Option<Player>,
    warnings: Vec<String>,
    build_errors: Vec<String>,
}

impl<'a> Checker<'a> {
    /// Builds the game. A game that does not build still gets a report; an error here is ours.
    pub fn build(toolchain: &Toolchain, source: &'a Source, sandbox: Sandbox) -> Result<Self> {
        Ok(match Program::build(toolchain, source, sandbox, Purpose::Check)? {
            Ok(program) => Self {
                source: Some(source),
                warnings: program.warnings.clone(),
                ..Self::of(Subject::Student(Arc::new(ProcessPool::of(Arc::new(program))?)))
            },
            Err(failure) => {
                let empty = source.files.values().all(|text| text.trim().is_empty());
                let saw = if empty { format!("{} is empty.", source.shown) } else { failure.to_string() };
                let hint = "Fix the first error first: it often causes the others.";
                let subject =
                    Err(Failure::new(format!("Built {}.", source.shown), "It compiles.", saw).hinting(hint));
                Self {
                    source: Some(source),
                    subject,
                    player: None,
                    warnings: Vec::new(),
                    build_errors: failure.errors,
                }
            }
        })
    }

    pub fn of(subject: Subject) -> Self {
        Self {
            source: None,
            subject: Ok(subject),
            player: None,
            warnings: Vec::new(),
            build_errors: Vec::new(),
        }
    }

    pub fn report(&mut self, rubric: &Rubric) -> Report {
        let mut results: Vec<CheckResult> = Vec::new();
        for &(check, points) in &rubric.checks {
            let has_failed = |earlier: &&CheckResult| {
                check.needs.contains(&earlier.id) && earlier.status == Status::Failed
            };
            let verdict =
                match (self.run(check, rubric.lab, results.is_empty()), results.iter().find(has_failed)) {
                    (Err(Finding::Error(error)), _) => return Report::error(&error, rubric, self.source),
                    (Err(Finding::Failed(_)), Some(needed)) => {
                        blocked(format!("`{}` has to pass first.", needed.id))
                    }
                    (Err(Finding::Failed(failure)), None) => Err(self.filmed(*failure).into()),
                    (verdict, _) => verdict,
                };
            results.push(CheckResult::new(check, points, verdict, rubric.lab));
        }
        let mut report = Report::new(results, rubric, self.source);
        let left_out = self.source.and_then(|source| source.data.left_out.clone());
        if let Some(cause) = left_out.filter(|_| !report.holds()) {
            return Report::error(&cause.into(), rubric, self.source);
        }
        report.compiler = [&self.build_errors[..], &self.warnings].concat().join("\n\n");
        report.build_errors = self.build_errors.clone();
        if report.failed_to_build() {
            report.doubt(Doubt::DidNotBuild);
        }
        if self.player.as_ref().is_some_and(|player| !player.habits.opening.ball_flies) && !report.holds() {
            report.doubt(Doubt::NeverInPlay);
        }
        report
    }

    /// The program that was built, whose folder holds the game's images.
    pub fn program(&self) -> Option<Arc<Program>> {
        if let Ok(Subject::Student(pool)) = &self.subject { Some(pool.program.clone()) } else { None }
    }

    /// What was done in the last run, and its film, for showing a check that passed.
    pub fn latest_run(&self) -> Option<(String, Film)> {
        let player = self.player.as_ref()?;
        let trace = player.latest.as_ref()?;
        Some((trace.story.clone(), player.film(trace, trace.last(), 1)?))
    }

    /// The game as a person would show it off: its opening, a rally and the loss.
    pub fn showing(&mut self) -> Option<Film> {
        play::rally::showing(self.player.as_mut()?)
    }

    fn run(&mut self, check: &Check, rules: LabRules, first: bool) -> Verdict {
        match (&check.test, &self.subject, self.source) {
            (Test::Files(test), _, Some(source)) => test(source),
            (Test::Behaviour(test), Ok(subject), _) => match &mut self.player {
                Some(player) => test(player),
                none => test(none.insert(Player::new(subject.clone(), rules)?)),
            },
            // Whichever check comes first carries the compiler's messages, also under `--only`.
            (_, Err(failure), _) if first => Err(failure.clone().into()),
            _ => blocked("There has to be a game that builds first."),
        }
    }

    fn filmed(&self, failure: Failure) -> Failure {
        let film = self.player.as_ref().zip(failure.fault_frame.as_ref());
        let film = film.and_then(|(player, fault)| player.film(&fault.trace, fault.frame, 1));
        Failure { film: film.map(Arc::new), ..failure }
    }
}
