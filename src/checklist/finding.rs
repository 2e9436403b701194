//! What a check can conclude.

use super::play::{Film, Trace};
use crate::lab::Rect;
use crate::student::Fault;
use serde::Serialize;
use std::sync::Arc;

/// `Ok` is a pass.
pub type Verdict<T = ()> = Result<T, Finding>;

#[derive(Clone, Debug)]
pub enum Finding {
    Failed(Box<Failure>),
    /// Why there is no evidence either way.
    Blocked(String),
    /// The grader's trouble or one of its limits. The whole report then has no score.
    Error(Arc<anyhow::Error>),
}

/// Why a person should look at a game before its score is trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
pub enum Doubt {
    NoScore,
    DidNotBuild,
    NeverInPlay,
    NotSeen,
    NoEvidence,
}

impl Doubt {
    pub fn words(self) -> &'static str {
        match self {
            Doubt::NoScore => "it has no score",
            Doubt::DidNotBuild => "it did not build",
            Doubt::NeverInPlay => "it never got into play",
            Doubt::NotSeen => "part of the game could not be seen",
            Doubt::NoEvidence => "it lost points for want of evidence",
        }
    }
}

impl From<Doubt> for &str {
    fn from(doubt: Doubt) -> Self {
        doubt.words()
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Failure {
    pub did: String,
    pub expected: String,
    pub saw: String,
    pub hint: String,
    /// The step of the lab to go back to, where that is not the check's own.
    #[serde(skip)]
    pub step: Option<usize>,
    #[serde(skip)]
    pub doubt: Option<Doubt>,
    /// The panic, hang or crash, if that is what went wrong.
    #[serde(skip)]
    pub breakdown: Option<Fault>,
    #[serde(skip)]
    pub fault_frame: Option<FaultFrame>,
    /// The run up to the fault, for `--show` and for the clip in a report.
    #[serde(skip)]
    pub film: Option<Arc<Film>>,
}

/// The moment of a fault.
#[derive(Clone, Debug)]
pub struct FaultFrame {
    pub trace: Arc<Trace>,
    pub frame: usize,
    /// Where the ball or the paddle should have been.
    pub expected: Option<Rect>,
}

impl From<Failure> for Finding {
    fn from(failure: Failure) -> Self {
        Finding::Failed(Box::new(failure))
    }
}

/// The verdict where there is no evidence either way.
pub fn blocked<T>(reason: impl Into<String>) -> Verdict<T> {
    Err(Finding::Blocked(reason.into()))
}

/// Whether a verdict is a pass. The grader's own trouble is passed on, so that it never decides anything.
pub fn holds<T>(verdict: Verdict<T>) -> Verdict<bool> {
    match verdict {
        Err(error @ Finding::Error(_)) => Err(error),
        other => Ok(other.is_ok()),
    }
}

impl Failure {
    pub fn new(did: impl Into<String>, expected: impl Into<String>, saw: impl Into<String>) -> Self {
        Self { did: did.into(), expected: expected.into(), saw: saw.into(), ..Self::default() }
    }

    /// Marks where the ball or the paddle should have been.
    pub fn marking(mut self, expected: Rect) -> Self {
        self.fault_frame.iter_mut().for_each(|fault_frame| fault_frame.expected = Some(expected));
        self
    }

    /// Gives a hint that fits the symptom, in place of the check's usual one.
    pub fn hinting(self, hint: &str) -> Self {
        Self { hint: hint.to_owned(), ..self }
    }

    pub fn doubting(self, doubt: Doubt) -> Self {
        Self { doubt: Some(doubt), ..self }
    }

    /// The end of what the game had printed by then.
    pub fn printed(&self) -> &str {
        self.film.as_ref().map_or("", |film| &film.printed)
    }
}
