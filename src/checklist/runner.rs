//! Runs scenarios on the game under test, each on a fresh game in a fresh process.

use super::scenario::Scenario;
use super::trace::{Failure, Finding, Trace, Verdict};
use crate::engine::timeline::Snapshot;
use crate::lab::{Canvas, Clock, Role, Shape};
use crate::student::child::driver::{Constructor, Driver};
use crate::student::child::wire::{Method, Reply, Request};
use crate::student::{GameProcess, Program, Stop};
use std::sync::Arc;
use std::time::Duration;

/// The CPU time for one scenario. The lab's own game needs a few thousandths of it.
const PATIENCE: Duration = Duration::from_secs(1);
/// A game that has hung this often gets less, so that one which always hangs is still reported soon.
const HANGS_FORGIVEN: usize = 3;
const WORN_PATIENCE: Duration = Duration::from_millis(200);
/// How many shapes of each kind a snapshot keeps, so that a busy picture cannot fill our memory.
const KEPT_SHAPES: usize = 48;

/// The game under test.
#[derive(Clone)]
pub enum Subject {
    Student(Arc<Program>),
    /// A game of our own, such as the arcade, which needs no process around it.
    Trusted(Constructor),
}

impl Subject {
    /// Returns what the game printed, and whether it answered every request.
    fn perform(
        &self,
        requests: &[Request],
        patience: Duration,
        take: &mut dyn FnMut(Reply),
    ) -> (String, Result<(), Stop>) {
        match self {
            Subject::Student(program) => match GameProcess::start(program, patience, 0) {
                Ok(mut process) => {
                    let ending = process.exchange(requests, take);
                    (process.finish(), ending)
                }
                Err(error) => (String::new(), Err(error.into())),
            },
            Subject::Trusted(new) => {
                let mut driver = Driver::new(*new, Clock::simulated(Duration::ZERO));
                requests.iter().for_each(|request| take(driver.answer(request)));
                (String::new(), Ok(()))
            }
        }
    }
}

pub struct Runner {
    pub subject: Subject,
    /// Several checks look at the same scenarios.
    done: Vec<(Vec<Request>, Verdict<Arc<Trace>>)>,
    /// The trace that was asked for last.
    pub latest: Option<Arc<Trace>>,
    hangs: usize,
    /// Whether `delta_time` has panicked or hung in a scenario that was about something else.
    clock_is_broken: bool,
}

impl Runner {
    pub fn new(subject: Subject) -> Self {
        Self { subject, done: Vec::new(), latest: None, hangs: 0, clock_is_broken: false }
    }

    pub fn run(&mut self, scenario: Scenario) -> Verdict<Arc<Trace>> {
        let known = self.done.iter().position(|(requests, _)| *requests == scenario.requests);
        let index = known.unwrap_or_else(|| {
            let entry = (scenario.requests.clone(), self.perform_fairly(scenario));
            self.done.push(entry);
            self.done.len() - 1
        });
        let trace = self.done[index].1.clone()?;
        self.latest = Some(trace.clone());
        Ok(trace)
    }

    /// A `delta_time` that breaks down costs the clock's checks, and no others.
    fn perform_fairly(&mut self, scenario: Scenario) -> Verdict<Arc<Trace>> {
        if scenario.times_frames {
            return self.perform(scenario);
        }
        if !self.clock_is_broken {
            match self.perform(scenario.clone()) {
                Err(finding) if finding.broke_in(Method::DeltaTime) => self.clock_is_broken = true,
                verdict => return verdict,
            }
        }
        self.perform(scenario.without_the_clock())
    }

    fn perform(&mut self, scenario: Scenario) -> Verdict<Arc<Trace>> {
        let Scenario { story, setup, requests, mut run_up, .. } = scenario;
        let mut trace = Trace {
            story,
            setup,
            snapshots: Vec::new(),
            ended: None,
            timings: Vec::new(),
            output: String::new(),
        };
        let (mut asked, mut next) = (requests.iter(), Snapshot::default());
        let patience = if self.hangs < HANGS_FORGIVEN { PATIENCE } else { WORN_PATIENCE };
        let (output, ending) =
            self.subject.perform(&requests, patience, &mut |reply| match (asked.next(), reply) {
                (Some(Request::ProcessInput(keys)), _) => next.keys = *keys,
                (Some(Request::Update(dt)), _) => next.dt = *dt,
                (_, Reply::Timed(timing)) => trace.timings.push(timing),
                (_, Reply::Picture { .. }) if run_up > 0 => run_up -= 1,
                (_, Reply::Picture { canvas, running }) => {
                    trace.ended = trace.ended.or((!running).then_some(trace.snapshots.len()));
                    trace.snapshots.push(Snapshot { picture: thinned(canvas), ..std::mem::take(&mut next) });
                }
                _ => {}
            });
        let trace = Arc::new(Trace { output, ..trace });
        match ending {
            Ok(()) => Ok(trace),
            Err(Stop::Error(error)) => Err(Finding::Error(format!("{error:#}"))),
            Err(Stop::Fault(fault)) => {
                self.hangs += usize::from(fault.overran);
                let failure = trace.failure(
                    trace.last(),
                    format!("`{}` returns.", fault.method.name()),
                    fault.to_string(),
                );
                let hint = "That line is the panic's or, where that is not known, the method's. `pong play --game` names the exact line of a panic or a hang.".to_owned();
                Err(Failure { hint, breakdown: Some(fault), ..failure }.into())
            }
        }
    }
}

/// The picture without what no check looks at.
fn thinned(mut canvas: Canvas) -> Canvas {
    let mut seen = [0; 3];
    canvas.shapes.retain(|shape| match shape {
        Shape::Box { role: Role::Decoration, .. } => false,
        Shape::Box { role, .. } => {
            seen[*role as usize] += 1;
            seen[*role as usize] <= KEPT_SHAPES
        }
        _ => false,
    });
    canvas.shapes.shrink_to_fit();
    canvas
}
