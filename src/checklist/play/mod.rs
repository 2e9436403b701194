//! Playing a game as a person would: get into play, learn how it serves, then aim, steer and watch.
//!
//! A game under the checklist is deterministic, so it can be rehearsed. Start with [`Player`] below.

mod aim;
mod film;
pub mod flight;
mod habits;
pub mod losing;
pub mod meeting;
mod opening;
pub mod rally;
mod run;
pub mod shot;
mod steadying;
mod steering;
mod subject;
pub mod survey;
mod taming;
mod trace;

pub use film::Film;
pub use habits::{Habits, other_court};
pub use run::{Calls, Frame, Run};
pub use steering::Steering;
pub use subject::Subject;
pub use trace::{Trace, pair};

use super::see::Painter;
use super::{LabRules, Verdict};
use crate::lab::Setup;
use crate::student::child::wire::Method;
use std::sync::Arc;
use std::time::Duration;

/// The CPU time that a run starts with. The lab's own game needs a few thousandths of it.
const TIMEOUT: Duration = Duration::from_secs(1);
/// A game that has hung this often gets less, so that one which always hangs is still reported soon.
const HANGS_FORGIVEN: usize = 3;
const SHORT_TIMEOUT: Duration = Duration::from_millis(200);

/// Plays one game over and over, each time from a fresh start.
pub struct Player {
    pub subject: Subject,
    pub rules: LabRules,
    pub habits: Habits,
    pub painter: Painter,
    /// The run that was asked for last.
    pub latest: Option<Arc<Trace>>,
    /// Several checks look at the same runs.
    rehearsed: Vec<Arc<Trace>>,
    hangs: usize,
    /// Whether `delta_time` has panicked or hung in a run that was about something else.
    clock_is_broken: bool,
}

impl Player {
    /// Finds the way into the game, and learns its habits.
    pub fn new(subject: Subject, rules: LabRules) -> Verdict<Self> {
        let painter = match &subject {
            Subject::Student(pool) => Painter::new(pool.program.source.data.clone()),
            Subject::Trusted(_) => Painter::default(),
        };
        let mut player = Self {
            subject,
            rules,
            habits: Habits::default(),
            painter,
            latest: None,
            rehearsed: Vec::new(),
            hangs: 0,
            clock_is_broken: false,
        };
        player.habits.opening = opening::find(&mut player)?;
        taming::learn(&mut player)?;
        habits::learn(&mut player)?;
        Ok(player)
    }

    /// Starts a game, gets into play, and does what `script` says. The same story is played only once.
    pub fn play(&mut self, story: &str, setup: Setup, script: impl Fn(&mut Run)) -> Verdict<Arc<Trace>> {
        let story = format!("{}{story}", self.habits.opening.story);
        let setup = self.tamed(setup);
        let known = self.rehearsed.iter().find(|trace| trace.story == story && trace.setup == setup);
        let trace = match known {
            Some(trace) => trace.clone(),
            None => {
                let (trace, ()) = self.watch_as(&story, setup, script)?;
                self.rehearsed.push(trace.clone());
                trace
            }
        };
        self.latest = Some(trace.clone());
        Ok(trace)
    }

    /// Like [`play`](Self::play), for a script that reads the screen and says what it saw.
    pub fn watch<T>(
        &mut self,
        story: &str,
        setup: Setup,
        script: impl FnMut(&mut Run) -> T,
    ) -> Verdict<(Arc<Trace>, T)> {
        self.watch_as(&format!("{}{story}", self.habits.opening.story), self.tamed(setup), script)
    }

    fn watch_as<T>(
        &mut self,
        story: &str,
        setup: Setup,
        mut script: impl FnMut(&mut Run) -> T,
    ) -> Verdict<(Arc<Trace>, T)> {
        loop {
            let mut run = self.start(story, setup.clone());
            run.skips_the_clock = self.clock_is_broken;
            run.open(&self.habits.opening.frames);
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
    pub fn start(&self, story: &str, setup: Setup) -> Run {
        Run::new(&self.subject, self.timeout(), self.rules, story, setup)
    }

    pub fn finish(&mut self, run: Run) -> Verdict<Arc<Trace>> {
        let trace = Arc::new(run.finish()?);
        self.hangs += usize::from(trace.breakdown.as_ref().is_some_and(|fault| fault.overran));
        self.latest = Some(trace.clone());
        Ok(trace)
    }

    fn timeout(&self) -> Duration {
        if self.hangs < HANGS_FORGIVEN { TIMEOUT } else { SHORT_TIMEOUT }
    }
}
