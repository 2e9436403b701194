//! The lab's checklist: it plays a game through short scenarios, and a [`Report`] comes out.
//!
//! Start with [`Checker::report`] below, then read one check, such as `moves` in `checks/ball.rs`.

mod checks;
mod report;
pub mod rubric;
mod runner;
mod scenario;
mod terminal;
mod trace;

pub use checks::{CHECKS, Check, Focus, Group, STEPS};
pub use report::{CheckResult, Report, Standing, Status, VERSION};
pub use rubric::Rubric;
pub use runner::Subject;
pub use terminal::Terminal;
pub use trace::{Failure, FaultFrame, Trace};

use crate::student::sandbox::Sandbox;
use crate::student::submission::Source;
use crate::student::{Program, Purpose, Toolchain};
use anyhow::Result;
use checks::Test;
use runner::Runner;
use scenario::Scenario;
use std::sync::Arc;
use trace::{Finding, Verdict};

/// One game under the checklist.
pub struct Checker<'a> {
    source: Option<&'a Source>,
    /// The game, or why there is none to run.
    runner: Result<Runner, Failure>,
    warnings: Vec<String>,
    build_errors: Vec<String>,
}

/// Builds the game and runs the checks.
pub fn check(toolchain: &Toolchain, source: &Source, sandbox: Sandbox, rubric: &Rubric) -> Report {
    match Checker::build(toolchain, source, sandbox) {
        Ok(mut checker) => checker.report(rubric),
        Err(error) => Report::error(&error, rubric, Some(source)),
    }
}

impl<'a> Checker<'a> {
    /// Builds the game. A game that does not build still gets a report; an error here is ours.
    pub fn build(toolchain: &Toolchain, source: &'a Source, sandbox: Sandbox) -> Result<Self> {
        Ok(match Program::build(toolchain, source, sandbox, Purpose::Check)? {
            Ok(program) => Self {
                source: Some(source),
                warnings: program.warnings.clone(),
                ..Self::of(Subject::Student(Arc::new(program)))
            },
            Err(failure) => {
                let empty = source.files.values().all(|text| text.trim().is_empty());
                let saw = if empty { format!("{} is empty.", source.shown) } else { failure.to_string() };
                let hint = "Fix the first error first: it often causes the others.".to_owned();
                let runner = Err(Failure {
                    hint,
                    ..Failure::new(format!("Built {}.", source.shown), "It compiles.", saw)
                });
                Self { source: Some(source), runner, warnings: Vec::new(), build_errors: failure.errors }
            }
        })
    }

    pub fn of(subject: Subject) -> Self {
        Self {
            source: None,
            runner: Ok(Runner::new(subject)),
            warnings: Vec::new(),
            build_errors: Vec::new(),
        }
    }

    pub fn report(&mut self, rubric: &Rubric) -> Report {
        let mut results: Vec<CheckResult> = Vec::new();
        for &(check, points) in &rubric.checks {
            let unmet = results.iter().find(|earlier| check.needs.contains(&earlier.id) && !earlier.passed());
            let verdict = match (self.run(check, results.is_empty()), unmet) {
                (Err(Finding::Failed(_)), Some(needed)) => {
                    Err(Finding::Blocked(format!("`{}` has to pass first.", needed.id)))
                }
                (verdict, _) => verdict,
            };
            results.push(CheckResult::new(check, points, verdict));
        }
        let compiler = [&self.build_errors[..], &self.warnings].concat().join("\n\n");
        Report {
            compiler,
            build_errors: self.build_errors.clone(),
            ..Report::new(results, rubric, self.source)
        }
    }

    /// The scenario that ran last, for showing a check that passed.
    pub fn latest_trace(&self) -> Option<Arc<Trace>> {
        self.runner.as_ref().ok()?.latest.clone()
    }

    fn run(&mut self, check: &Check, first: bool) -> Verdict {
        match (&check.test, &mut self.runner, self.source) {
            (Test::Files(test), _, Some(source)) => test(source),
            (Test::Behaviour(test), Ok(runner), _) => test(runner),
            // Whichever check comes first carries the compiler's messages, also under `--only`.
            (_, Err(failure), _) if first => Err(failure.clone().into()),
            _ => Err(Finding::Blocked("There has to be a game that builds first.".to_owned())),
        }
    }
}
