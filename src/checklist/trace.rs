//! What a game did in a scenario, and what a check can conclude from that.

use crate::engine::timeline::Snapshot;
use crate::lab::{Rect, Role, Setup};
use crate::student::Fault;
use crate::student::child::wire::{Method, Timing};
use serde::Serialize;
use std::sync::Arc;

#[derive(Debug)]
pub struct Trace {
    pub story: String,
    pub setup: Setup,
    pub snapshots: Vec<Snapshot>,
    /// The first snapshot at which `is_running` was false.
    pub ended: Option<usize>,
    pub timings: Vec<Timing>,
    /// The end of what the game printed.
    pub output: String,
}

/// `Ok` is a pass.
pub type Verdict<T = ()> = Result<T, Finding>;

#[derive(Clone, Debug)]
pub enum Finding {
    Failed(Box<Failure>),
    /// Why there is no evidence either way.
    Blocked(String),
    /// The grader's trouble, never the student's.
    Error(String),
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Failure {
    pub did: String,
    pub expected: String,
    pub saw: String,
    pub hint: String,
    /// The end of what the game printed.
    #[serde(skip)]
    pub printed: String,
    /// The panic, hang or crash, if that is what went wrong.
    #[serde(skip)]
    pub breakdown: Option<Fault>,
    #[serde(skip)]
    pub fault_frame: Option<FaultFrame>,
}

/// The moment of a fault, for `--show` and for the picture in a report.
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

impl Finding {
    /// Whether the game panicked, hung or crashed in this method.
    pub fn broke_in(&self, method: Method) -> bool {
        let Finding::Failed(failure) = self else { return false };
        failure.breakdown.as_ref().is_some_and(|fault| fault.method == method)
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
}

impl Trace {
    pub fn last(&self) -> usize {
        self.snapshots.len().saturating_sub(1)
    }

    pub fn failure(
        self: &Arc<Self>,
        frame: usize,
        expected: impl Into<String>,
        saw: impl Into<String>,
    ) -> Failure {
        let fault_frame = (!self.snapshots.is_empty()).then(|| FaultFrame {
            trace: self.clone(),
            frame: frame.min(self.last()),
            expected: None,
        });
        Failure { fault_frame, printed: self.output.clone(), ..Failure::new(&self.story, expected, saw) }
    }

    /// Where the first paddle or ball was in each snapshot. Once the game is over it need not be drawn.
    pub fn path(self: &Arc<Self>, role: Role) -> Verdict<Vec<Rect>> {
        let name = if role == Role::Ball { "ball" } else { "paddle" };
        let mut path: Vec<Rect> = Vec::new();
        for (frame, snapshot) in self.snapshots.iter().enumerate() {
            let over = self.ended.is_some_and(|end| frame >= end);
            let saw = match (snapshot.first(role), path.last()) {
                (Some(rect), _) if rect.pos.is_finite() && rect.size.is_finite() => {
                    path.push(rect);
                    continue;
                }
                (None, Some(&last)) if over => {
                    path.push(last);
                    continue;
                }
                (None, None) => {
                    return Err(Finding::Blocked(format!("No {name} is drawn with `canvas.{name}`.")));
                }
                (None, _) => format!("In frame {frame} no {name} was drawn."),
                (Some(rect), _) => {
                    format!("In frame {frame} the {name} was at {}: not a finite number.", rect.pos)
                }
            };
            let hint = "NaN and infinity come from dividing by zero, or from normalising a zero vector.";
            let failure = self.failure(frame, format!("The {name} has a position in every frame."), saw);
            return Err(Failure { hint: hint.to_owned(), ..failure }.into());
        }
        Ok(path)
    }
}
