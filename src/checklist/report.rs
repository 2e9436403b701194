//! The one record of a verdict, from which the text, the JSON and the pages are all made.

use super::{Check, Doubt, Failure, FaultFrame, Finding, LabRules, Rubric, STEPS, Verdict, rubric};
use crate::student::NoScore;
use crate::student::submission::Source;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    /// Something that it needs failed.
    Blocked,
    /// The grader's fault, never the student's.
    Error,
}

impl Status {
    pub fn word(self) -> &'static str {
        ["passed", "failed", "blocked", "error"][self as usize]
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct CheckResult {
    pub id: &'static str,
    pub group: &'static str,
    pub status: Status,
    /// `None` when there is no grade.
    pub points: Option<f64>,
    pub max_points: f64,
    pub message: String,
    #[serde(flatten)]
    pub failure: Option<Failure>,
    /// What it checks, in the course's own numbers and keys.
    #[serde(skip)]
    pub claim: String,
    #[serde(skip)]
    pub check: &'static Check,
}

impl CheckResult {
    pub fn new(check: &'static Check, max_points: f64, verdict: Verdict, rules: LabRules) -> Self {
        let claim = rules.reword(check.claim);
        let (status, points, message, failure) = match verdict {
            Ok(()) => (Status::Passed, Some(max_points), format!("{claim}."), None),
            Err(Finding::Blocked(reason)) => (Status::Blocked, Some(0.0), reason, None),
            Err(Finding::Error(cause)) => (Status::Error, None, format!("{cause:#}"), None),
            Err(Finding::Failed(mut failure)) => {
                if failure.hint.is_empty() {
                    failure.hint = rules.reword(check.hint);
                }
                let Failure { did, expected, saw, hint, .. } = &*failure;
                let message = format!("{did}\nExpected: {expected}\nSaw: {saw}\nHint: {hint}");
                (Status::Failed, Some(0.0), message, Some(*failure))
            }
        };
        Self {
            id: check.id,
            group: check.group.title(),
            status,
            points,
            max_points,
            message,
            failure,
            claim,
            check,
        }
    }

    pub fn is_note(&self) -> bool {
        self.max_points == 0.0
    }

    pub fn passed(&self) -> bool {
        self.status == Status::Passed
    }

    /// The step of the lab that makes it pass.
    pub fn step(&self) -> Option<usize> {
        self.failure
            .as_ref()
            .and_then(|failure| failure.step)
            .filter(|_| self.check.step.is_some())
            .or(self.check.step)
    }

    fn doubt(&self) -> Option<Doubt> {
        match self.status {
            _ if self.is_note() => None,
            Status::Blocked => Some(Doubt::NoEvidence),
            _ => self.failure.as_ref()?.doubt,
        }
    }

    pub fn fault_frame(&self) -> Option<&FaultFrame> {
        self.failure.as_ref()?.fault_frame.as_ref()
    }

    /// Whether explaining `other` has explained this too, as when one panic fails several checks.
    pub fn repeats(&self, other: &CheckResult) -> bool {
        let breakdown = |result: &CheckResult| result.failure.as_ref()?.breakdown.clone();
        self.id == other.id || breakdown(self).is_some() && breakdown(self) == breakdown(other)
    }

    /// "5/5", "-/5" after an error, or "note".
    pub fn marks(&self) -> String {
        match self.points {
            _ if self.is_note() => "note".to_owned(),
            Some(points) => format!("{points}/{}", self.max_points),
            None => format!("-/{}", self.max_points),
        }
    }
}

/// What became of a submission, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Standing {
    #[serde(rename = "graded")]
    Graded,
    /// There was no game, or more than one, or it was past a limit. A person has to look.
    #[default]
    #[serde(rename = "not graded")]
    NotGraded,
    #[serde(rename = "grader error")]
    GraderError,
}

impl Standing {
    pub fn words(self) -> &'static str {
        ["graded", "not graded", "grader error"][self as usize]
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    #[serde(rename = "status")]
    pub standing: Standing,
    /// Why it was not graded.
    pub reason: Option<String>,
    /// The file that was taken for the game.
    pub game: Option<String>,
    /// `None` unless it was graded. That is no grade, and certainly not a zero.
    pub score: Option<f64>,
    pub max_score: f64,
    /// Whether a person should look at the game before trusting the score, and why.
    pub needs_look: bool,
    pub look_reasons: BTreeSet<Doubt>,
    pub checks: Vec<CheckResult>,
    /// The compiler's errors, or its warnings.
    pub compiler: String,
    /// The errors one by one.
    #[serde(skip)]
    pub build_errors: Vec<String>,
    /// Advice on each file name in the code that works only on Windows or a Mac. It costs no points.
    pub file_names: Vec<String>,
    pub version: &'static str,
    pub rubric_hash: String,
    pub source_hash: Option<String>,
}

impl Report {
    pub fn new(checks: Vec<CheckResult>, rubric: &Rubric, source: Option<&Source>) -> Self {
        let points: Option<Vec<f64>> = checks.iter().map(|result| result.points).collect();
        let look_reasons: BTreeSet<Doubt> = match points {
            Some(_) => checks.iter().filter_map(CheckResult::doubt).collect(),
            None => [Doubt::NoScore].into(),
        };
        Self {
            needs_look: !look_reasons.is_empty(),
            look_reasons,
            standing: Standing::Graded,
            reason: None,
            game: source.map(|source| source.shown.clone()),
            score: points.map(|points| rubric::total(points.into_iter())),
            max_score: rubric.max_score(),
            checks,
            compiler: String::new(),
            build_errors: Vec::new(),
            file_names: source.map(Source::spelling_advice).unwrap_or_default(),
            version: VERSION,
            rubric_hash: rubric.hash(),
            source_hash: source.map(Source::hash),
        }
    }

    /// The report when a game could not be built or run to the end: a grader error, unless `error` says otherwise.
    pub fn error(error: &anyhow::Error, rubric: &Rubric, source: Option<&Source>) -> Self {
        Self::without_a_score(error, Standing::GraderError, rubric, source)
    }

    /// The report when no one game could be found and read: not graded, unless `cause` says otherwise.
    pub fn without_a_game(cause: &anyhow::Error, rubric: &Rubric) -> Self {
        Self::without_a_score(cause, Standing::NotGraded, rubric, None)
    }

    fn without_a_score(
        cause: &anyhow::Error,
        usual: Standing,
        rubric: &Rubric,
        source: Option<&Source>,
    ) -> Self {
        let standing = match cause.downcast_ref() {
            Some(NoScore::NotGraded(_)) => Standing::NotGraded,
            Some(NoScore::GraderError(_)) => Standing::GraderError,
            None => usual,
        };
        let status = if standing == Standing::GraderError { Status::Error } else { Status::Blocked };
        let reason = format!("{cause:#}");
        let result = |&(check, points)| CheckResult {
            status,
            points: None,
            ..CheckResult::new(check, points, Err(Finding::Blocked(reason.clone())), rubric.lab)
        };
        let checks = rubric.checks.iter().map(result).collect();
        Self { standing, reason: Some(reason), ..Self::new(checks, rubric, source) }
    }

    /// Gives the cause of whatever evidence is missing.
    pub(super) fn doubt(&mut self, cause: Doubt) {
        self.look_reasons.remove(&Doubt::NoEvidence);
        self.look_reasons.insert(cause);
        self.needs_look = true;
    }

    /// Why it needs a look, in words.
    pub fn doubts(&self) -> String {
        self.look_reasons.iter().map(|doubt| doubt.words()).collect::<Vec<_>>().join(", and ")
    }

    pub fn failed_to_build(&self) -> bool {
        !self.build_errors.is_empty()
    }

    pub fn get(&self, id: &str) -> Option<&CheckResult> {
        self.checks.iter().find(|result| result.id == id)
    }

    /// Whether every scored check passed. A note counts only when nothing else was run.
    pub fn holds(&self) -> bool {
        let is_fine = |result: &CheckResult| result.passed() || result.is_note() && self.max_score > 0.0;
        self.score.is_some() && self.checks.iter().all(is_fine)
    }

    /// The failure to work on first: scored before notes, and in the order of the lab's steps.
    pub fn first_to_fix(&self) -> Option<&CheckResult> {
        let wanting = self.checks.iter().filter(|result| !result.passed() && !self.holds());
        wanting.min_by_key(|result| {
            let note_or_blocked = (result.is_note(), result.status == Status::Blocked);
            (note_or_blocked, result.step().unwrap_or(usize::MAX))
        })
    }

    /// For each of the lab's steps, whether all its checks passed.
    pub fn steps(&self) -> [bool; STEPS.len()] {
        std::array::from_fn(|index| {
            self.checks.iter().all(|result| result.step() != Some(index + 1) || result.passed())
        })
    }
}
