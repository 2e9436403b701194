//! One run of a game, while it is being played.

use super::subject::Connection;
use super::trace::{Calls, Frame, Trace};
use crate::checklist::events::track::{GLANCE, Track};
use crate::checklist::see::eyes::Eyes;
use crate::checklist::see::sight::Sight;
use crate::checklist::see::steadying;
use crate::lab::{Canvas, Keys, Random, Rect};
use crate::student::Stop;
use crate::student::child::wire::{Reply, Request};
use glam::Vec2;
use std::time::Duration;

/// No frame is shorter than this, in seconds.
pub const SHORTEST_DT: f32 = 0.001;

pub struct Run {
    pub trace: Trace,
    /// The latest picture.
    pub picture: Canvas,
    /// The dt with which [`pass`](Self::pass) lets time go by or, if it is uneven, the largest.
    pub dt: f32,
    pub unevenness: Option<Random>,
    /// Which methods an ordinary frame calls.
    pub calls: Calls,
    /// The game, or why it has stopped answering.
    connection: Result<Connection, Stop>,
    eyes: Eyes,
}

impl Run {
    /// Makes a new game, and draws it once. `trace` is empty.
    pub fn new(connection: Result<Connection, Stop>, trace: Trace) -> Self {
        let (setup, dt) = (trace.track.setup.clone(), trace.rules.max_dt);
        let eyes = Eyes::new(&setup, 0.0);
        let mut run = Self {
            trace,
            picture: Canvas::default(),
            dt,
            unevenness: None,
            calls: Calls::All,
            connection,
            eyes,
        };
        run.exchange(&[Request::New(setup), Request::Draw]);
        // A game that breaks down before its first picture has shown nothing.
        if run.track().sights.is_empty() {
            run.trace.track.add(Sight::default());
        }
        run
    }

    pub fn track(&self) -> &Track {
        &self.trace.track
    }

    pub fn now(&self) -> Sight {
        self.track().now()
    }

    /// Where the ball is, and its velocity.
    pub fn ball(&self) -> Option<(Rect, Vec2)> {
        self.now().ball.zip(self.track().velocity_before(self.track().last()))
    }

    /// For how many seconds the ball has been at rest, or out of sight.
    pub fn rest(&self) -> f32 {
        self.track().rest_before(self.track().last())
    }

    /// Whether the game has ended or broken down.
    pub fn is_over(&self) -> bool {
        self.track().ended
    }

    /// Forgets which shapes were taken for the ball and the paddle, because a new screen may come.
    pub fn look_afresh(&mut self) {
        self.eyes = Eyes::new(&self.track().setup, self.now().time);
    }

    pub fn perform(&mut self, frames: &[Frame]) {
        if !self.is_over() {
            self.trace.script.extend(frames);
            self.exchange(
                &frames.iter().flat_map(|frame| frame.requests(self.trace.rules)).collect::<Vec<_>>(),
            );
        }
    }

    /// A whole frame. Its work leaves no limiter anything to wait for, which keeps a run quick.
    pub fn frame(&self, dt: f32, keys: Keys) -> Frame {
        let work = Duration::from_secs_f32(dt.max((self.trace.rules.frame_ms + 1.0) / 1e3));
        // The mouse stays where it was left.
        let keys = match self.trace.script.last() {
            Some(last) if keys.mouse() == Vec2::ZERO => keys.pointing_at(last.keys.mouse()),
            _ => keys,
        };
        Frame { calls: self.calls, work, stall: Duration::ZERO, keys, dt }
    }

    /// Lets time go by with `keys` held. A key that was not held already is newly pressed.
    pub fn pass(&mut self, seconds: f32, keys: Keys) {
        let held = self.trace.script.last().map_or(Keys::NONE, |frame| frame.keys);
        let mut now = keys.iter().filter(|&key| !held.is_down(key)).fold(keys, Keys::pressing);
        let (mut frames, mut left) = (Vec::new(), seconds);
        while left > SHORTEST_DT / 10.0 {
            let dt = match &mut self.unevenness {
                // Squared, so that long frames are the more common.
                Some(random) => self.dt * (1.0 - random.between(0.0, 0.95).powi(2)),
                None => self.dt,
            };
            let dt = if left < dt - SHORTEST_DT / 10.0 { left.max(SHORTEST_DT) } else { dt };
            frames.push(self.frame(dt, now));
            (now, left) = (keys, left - dt);
        }
        self.perform(&frames);
    }

    /// Lets at least this many seconds go by, with no key down and no frame cut short.
    pub fn wait(&mut self, seconds: f32) {
        self.pass((seconds / self.dt).ceil() * self.dt, Keys::NONE);
    }

    /// Calls `is_done` until it says yes, the game is over or the seconds are up, and returns its last answer.
    /// It may play frames of its own. Where it plays none, a moment goes by before it is asked again.
    pub fn play_until(&mut self, seconds: f32, mut is_done: impl FnMut(&mut Run) -> bool) -> bool {
        let deadline = self.now().time + seconds;
        loop {
            let frames = self.trace.script.len();
            if is_done(self) {
                return true;
            } else if self.is_over() || self.now().time >= deadline {
                return false;
            } else if self.trace.script.len() == frames {
                self.wait(GLANCE);
            }
        }
    }

    /// The trace, or why there can be no verdict on this run. A fault of the game's is part of the trace.
    pub fn finish(mut self) -> Result<Trace, Stop> {
        steadying::steady(&mut self.trace.track.sights);
        match self.connection {
            Ok(connection) => connection.close(),
            Err(Stop::Fault(fault)) => self.trace.breakdown = Some(fault),
            Err(stop) => return Err(stop),
        }
        Ok(self.trace)
    }

    fn exchange(&mut self, requests: &[Request]) {
        let Self { connection, trace: Trace { track, timings, .. }, eyes, picture, .. } = self;
        if let Ok(game) = connection {
            let (mut asked, mut dt, mut is_steered) = (requests.iter(), 0.0, false);
            let ending = game.exchange(requests, &mut |reply| match (asked.next(), reply) {
                (_, Reply::Ended) => track.ended = true,
                (Some(Request::ProcessInput(keys)), _) => is_steered = keys.iter().next().is_some(),
                (Some(Request::Update(given)), _) => dt = *given,
                (_, Reply::Timed(timing)) => timings.push(timing),
                (_, Reply::Picture { canvas, running }) if !track.ended => {
                    track.add(Sight { is_steered, ..eyes.see(&canvas, std::mem::take(&mut dt)) });
                    (track.ended, *picture) = (!running, canvas);
                }
                _ => {}
            });
            if let Err(stop) = ending {
                *connection = Err(stop);
            }
        }
        track.ended |= connection.is_err();
    }
}
