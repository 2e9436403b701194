//! What was done in one run of a game, and what was seen.

use super::run::Frame;
use crate::checklist::see::Sight;
use crate::checklist::{Failure, FaultFrame, LabRules, Verdict};
use crate::lab::{Rect, Setup};
use crate::student::Fault;
use crate::student::child::wire::{Method, Timing};
use glam::Vec2;
use std::sync::Arc;

/// It keeps no pictures. Playing its script again gives them, when they are wanted.
#[derive(Debug)]
pub struct Trace {
    /// What was done, in the words that a failure reports.
    pub story: String,
    pub setup: Setup,
    pub rules: LabRules,
    pub script: Vec<Frame>,
    /// Sight 0 is before any frame, and sight 1 follows the script's first.
    pub sights: Vec<Sight>,
    /// The sight at which play starts, after any title or countdown.
    pub start: usize,
    pub timings: Vec<Timing>,
    /// Whether `is_running` turned false, in the frame after the last sight.
    pub ended: bool,
    pub breakdown: Option<Fault>,
}

impl Trace {
    /// The seconds over which a velocity is taken for steering by. A game with a fixed step moves in some frames only.
    pub const GLANCE: f32 = 0.06;

    pub fn new(story: &str, setup: Setup, rules: LabRules) -> Self {
        let (script, sights, timings) = Default::default();
        Self {
            story: story.to_owned(),
            setup,
            rules,
            script,
            sights,
            start: 0,
            timings,
            ended: false,
            breakdown: None,
        }
    }

    pub fn add(&mut self, sight: Sight) {
        const ELSEWHERE: f32 = 40.0;
        // When the ball first moves, it shows whether what was taken for it was scenery.
        if let (Some(ball), true) = (sight.ball, sight.ball_is_known) {
            for earlier in self.sights.iter_mut().rev().take_while(|earlier| !earlier.ball_is_known) {
                earlier.ball =
                    earlier.ball.filter(|guess| guess.center().distance(ball.center()) < ELSEWHERE);
            }
        }
        self.sights.push(sight);
    }

    pub fn last(&self) -> usize {
        self.sights.len().saturating_sub(1)
    }

    /// The first frame that comes at least this many seconds into play.
    pub fn frame_at(&self, seconds: f32) -> Option<usize> {
        let time = self.sights.get(self.start)?.time + seconds - 1e-4;
        (self.start..self.sights.len()).find(|&frame| self.sights[frame].time >= time)
    }

    /// Each frame of play in which the ball could be seen, and where it was.
    pub fn balls(&self) -> impl DoubleEndedIterator<Item = (usize, Rect)> {
        (self.start..self.sights.len()).filter_map(|frame| Some((frame, self.sights[frame].ball?)))
    }

    /// The same for the paddle.
    pub fn paddles(&self) -> impl DoubleEndedIterator<Item = (usize, Rect)> {
        (self.start..self.sights.len()).filter_map(|frame| Some((frame, self.sights[frame].paddle?)))
    }

    /// The ball's mean velocity from one frame to a later one.
    pub fn velocity(&self, from: usize, to: usize) -> Option<Vec2> {
        let (from, to) = (self.sights.get(from)?, self.sights.get(to)?);
        (to.time > from.time).then_some((to.ball?.center() - from.ball?.center()) / (to.time - from.time))
    }

    /// The same, leaving out any time for which it stood still for longer than a fixed step explains.
    pub fn velocity_in_flight(&self, from: usize, to: usize) -> Option<Vec2> {
        const SHORTEST_STOP: f32 = 0.035;
        let sights = &self.sights[from..=to];
        let rests =
            sights.chunk_by(Sight::has_the_ball_as_in).map(|rest| rest[rest.len() - 1].time - rest[0].time);
        let stopped: f32 = rests.filter(|&seconds| seconds > SHORTEST_STOP).sum();
        let seconds = self.sights[to].time - self.sights[from].time;
        let share_in_flight = 1.0 - stopped / seconds;
        self.velocity(from, to).map(|velocity| velocity / share_in_flight.max(0.1))
    }

    /// Its mean velocity over about this many seconds before a frame, or over as many as there were.
    pub fn velocity_before(&self, frame: usize, seconds: f32) -> Option<Vec2> {
        let time = self.sights.get(frame)?.time - seconds;
        let mut earlier = (self.start..frame).rev().filter(|&earlier| self.sights[earlier].ball.is_some());
        let from =
            earlier.find(|&earlier| self.sights[earlier].time <= time).or(Some(self.balls().next()?.0))?;
        self.velocity(from, frame)
    }

    /// For how many seconds the ball has been at rest or out of sight.
    pub fn stillness(&self) -> f32 {
        let Some(now) = self.sights.last() else { return 0.0 };
        let is_as_now = |sight: &&Sight| sight.has_the_ball_as_in(now);
        let earliest = self.sights[self.start..].iter().rev().take_while(is_as_now).last();
        earliest.map_or(0.0, |earliest| now.time - earliest.time)
    }

    pub fn broke_in(&self, method: Method) -> bool {
        self.breakdown.as_ref().is_some_and(|fault| fault.method == method)
    }

    pub fn ball_has_moved(&self) -> bool {
        self.sights.last().is_some_and(|sight| sight.ball_is_known)
    }

    pub fn ball_is_nowhere(&self) -> bool {
        self.sights.last().is_some_and(|sight| sight.ball.is_none() && sight.has_lost_its_place)
    }

    /// Fails if something was drawn at NaN or at infinity.
    pub fn require_a_place(self: &Arc<Self>) -> Verdict {
        let Some(frame) = self.sights.iter().position(|sight| sight.has_lost_its_place) else {
            return Ok(());
        };
        let saw = format!("In frame {frame} its place was not a number: NaN or infinite.");
        let hint = "NaN and infinity come from dividing by zero, or from normalising a zero vector.";
        Err(self.failure(frame, "The ball has a place in every frame.", saw).hinting(hint).into())
    }

    /// Fails if the game panicked, hung or crashed.
    pub fn require_no_breakdown(self: &Arc<Self>) -> Verdict {
        let Some(fault) = &self.breakdown else { return Ok(()) };
        let failure =
            self.failure(self.last(), format!("`{}` returns.", fault.method.name()), fault.to_string());
        let hint = "Start at the line that is named. If it is only the method's first, run `pong play`, which names the \
                    exact line of a panic or a hang. To end the game, make `is_running` return false: do not call `exit`.";
        Err(Failure { breakdown: Some(fault.clone()), ..failure.hinting(hint) }.into())
    }

    pub fn failure(
        self: &Arc<Self>,
        frame: usize,
        expected: impl Into<String>,
        saw: impl Into<String>,
    ) -> Failure {
        let fault_frame = FaultFrame { trace: self.clone(), frame: frame.min(self.last()), expected: None };
        Failure { fault_frame: Some(fault_frame), ..Failure::new(&self.story, expected, saw) }
    }
}

/// A point or a velocity, for a message.
pub fn pair(value: Vec2) -> String {
    // Adding zero turns -0.0 into 0.0.
    let rounded = (value * 10.0).round() / 10.0 + 0.0;
    format!("({:.1}, {:.1})", rounded.x, rounded.y)
}
