//! Playing one game over and over, each time from a fresh start.

use super::run::Run;
use super::subject::Subject;
use super::trace::{Calls, Trace};
use super::way_in::WayIn;
use crate::checklist::events::track::{SHORTEST_STEP, Track};
use crate::checklist::rules::LabRules;
use crate::lab::Setup;
use crate::student::Stop;
use crate::student::child::wire::Method;
use std::sync::Arc;
use std::time::Duration;

/// The CPU time after which one call counts as a hang. A game that has hung gets less, so that one which always
/// hangs is still reported soon.
const TIMEOUT: Duration = Duration::from_secs(3);
const TIMEOUT_AFTER_A_HANG: Duration = Duration::from_millis(200);

/// What a run gave, unless the game was too slow or the grader had trouble.
pub type Played<T> = Result<T, Stop>;

pub struct Player {
    pub subject: Subject,
    pub rules: LabRules,
    pub way_in: WayIn,
    /// The game's step: see [`Track::step`].
    pub step: f32,
    /// What each velocity is multiplied by before the game gets it. It is 1 unless the ball leaves out dt.
    pub velocity_scale: f32,
    /// The run that was played last.
    pub latest: Option<Arc<Trace>>,
    has_hung: bool,
    /// Whether `delta_time` has panicked or hung in a run that was about something else.
    clock_is_broken: bool,
}

impl Player {
    pub fn new(subject: Subject, rules: LabRules) -> Self {
        Self {
            subject,
            rules,
            way_in: WayIn::default(),
            step: SHORTEST_STEP,
            velocity_scale: 1.0,
            latest: None,
            has_hung: false,
            clock_is_broken: false,
        }
    }

    /// Starts a game, gets into play, and does what `script` says. Returns the trace and the script's result.
    pub fn play<T>(
        &mut self,
        story: &str,
        setup: &Setup,
        mut script: impl FnMut(&mut Run) -> T,
    ) -> Played<(Arc<Trace>, T)> {
        loop {
            let mut run = self.start(&format!("{}{story}", self.way_in.story()), setup);
            run.calls = if self.clock_is_broken { Calls::AllButTheClock } else { Calls::All };
            self.way_in.take(&mut run);
            let seen = script(&mut run);
            let trace = self.finish(run)?;
            // A `delta_time` that breaks down costs the clock's checks, and no others.
            if self.clock_is_broken || !trace.broke_in(Method::DeltaTime) {
                return Ok((trace, seen));
            }
            self.clock_is_broken = true;
        }
    }

    /// A new game that has been drawn once, and is not in play yet.
    pub fn start(&self, story: &str, setup: &Setup) -> Run {
        let setup = Setup { ball_velocity: setup.ball_velocity * self.velocity_scale, ..*setup };
        let trace = Trace {
            story: story.to_owned(),
            rules: self.rules,
            script: Vec::new(),
            track: Track::new(setup, self.step),
            timings: Vec::new(),
            breakdown: None,
        };
        Run::new(self.subject.connect(self.timeout(), false), trace)
    }

    pub fn finish(&mut self, run: Run) -> Played<Arc<Trace>> {
        let trace = Arc::new(run.finish()?);
        self.has_hung |= trace.breakdown.as_ref().is_some_and(|fault| fault.overran);
        self.latest = Some(trace.clone());
        Ok(trace)
    }

    pub fn timeout(&self) -> Duration {
        if self.has_hung { TIMEOUT_AFTER_A_HANG } else { TIMEOUT }
    }
}
