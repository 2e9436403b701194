//! One run of a game, while it is being played.

use super::subject::{Connection, Subject};
use super::trace::Trace;
use crate::checklist::see::{Eyes, Sight};
use crate::checklist::{Finding, LabRules, Verdict};
use crate::engine::pacing::LAB_FRAME;
use crate::lab::{Canvas, Keys, Random, Rect, Setup};
use crate::student::Stop;
use crate::student::child::wire::{Reply, Request};
use glam::Vec2;
use std::time::Duration;

/// No frame is shorter than this, in seconds.
pub const SHORTEST_DT: f32 = 0.001;

/// Which of the game's methods a frame calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Calls {
    All,
    /// For a game whose other methods break down, when its clock is being judged.
    ClockOnly,
    /// `process_input` and `draw`.
    InputOnly,
    /// For a game whose `delta_time` breaks down. Time still passes, because a countdown may read the clock.
    AllButTheClock,
}

/// What goes into one frame. `update` gets this `dt` whatever `delta_time` says, so a wrong clock costs nothing there.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub calls: Calls,
    /// How long the frame before it is made to take.
    pub work: Duration,
    /// How long the game is held up inside `delta_time`.
    pub stall: Duration,
    pub keys: Keys,
    pub dt: f32,
}

impl Frame {
    pub fn requests(&self, rules: LabRules) -> Vec<Request> {
        let is_the_labs = rules.frame_ms == LabRules::default().frame_ms;
        let budget = if is_the_labs { LAB_FRAME } else { Duration::from_secs_f32(rules.frame_ms / 1e3) };
        let clock = Request::DeltaTime { work: self.work, budget, stall: self.stall };
        let (input, update) = (Request::ProcessInput(self.keys), Request::Update(self.dt));
        match self.calls {
            Calls::All => vec![clock, input, update, Request::DrawOrEnd],
            Calls::ClockOnly => vec![clock],
            Calls::InputOnly => vec![input, Request::DrawOrEnd],
            Calls::AllButTheClock => vec![Request::Wait(self.work), input, update, Request::DrawOrEnd],
        }
    }
}

pub struct Run {
    pub trace: Trace,
    /// The latest picture.
    pub picture: Canvas,
    /// The dt with which [`pass`](Self::pass) lets time go by or, if it is uneven, the largest.
    pub dt: f32,
    pub unevenness: Option<Random>,
    pub skips_the_clock: bool,
    /// `None` once the game has broken down.
    connection: Option<Connection>,
    /// Our own trouble.
    error: Option<anyhow::Error>,
    eyes: Eyes,
}

impl Run {
    pub fn new(subject: &Subject, timeout: Duration, rules: LabRules, story: &str, setup: Setup) -> Self {
        let mut run = Self {
            eyes: Eyes::new(&setup, 0.0),
            trace: Trace::new(story, setup.clone(), rules),
            picture: Canvas::default(),
            dt: rules.max_dt,
            unevenness: None,
            skips_the_clock: false,
            connection: None,
            error: None,
        };
        match subject.connect(timeout, false) {
            Ok(connection) => run.connection = Some(connection),
            Err(stop) => run.stop(stop),
        }
        run.exchange(&[Request::New(setup), Request::Draw]);
        run
    }

    /// Plays the frames that get into play. A key among them may bring a new screen, which is looked at afresh.
    pub fn open(&mut self, frames: &[Frame]) {
        for screen in frames.chunk_by(|_, next| !presses_a_key(next)) {
            if presses_a_key(&screen[0]) {
                self.eyes = Eyes::new(&self.trace.setup, self.now().time);
            }
            self.perform(screen);
        }
        self.trace.start = self.trace.last();
    }

    pub fn perform(&mut self, frames: &[Frame]) {
        if self.is_over() {
            return;
        }
        let mut requests = Vec::new();
        for &(mut frame) in frames {
            if self.skips_the_clock && frame.calls == Calls::All {
                frame.calls = Calls::AllButTheClock;
            }
            requests.extend(frame.requests(self.trace.rules));
            self.trace.script.push(frame);
        }
        self.exchange(&requests);
    }

    /// A whole frame. Its work leaves no limiter anything to wait for, which keeps a run quick.
    pub fn frame(&self, dt: f32, keys: Keys) -> Frame {
        let work = Duration::from_secs_f32(dt.max((self.trace.rules.frame_ms + 1.0) / 1e3));
        // The mouse stays where it was left.
        let keys = match self.trace.script.last() {
            Some(last) if keys.mouse() == Vec2::ZERO => keys.pointing_at(last.keys.mouse()),
            _ => keys,
        };
        Frame { calls: Calls::All, work, stall: Duration::ZERO, keys, dt }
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

    /// Presses keys and lets go, in frames so short that nothing gets far.
    pub fn tap(&self, keys: Keys) -> [Frame; 2] {
        let press = self.frame(SHORTEST_DT, keys.iter().fold(keys, Keys::pressing));
        [press, Frame { keys: Keys::NONE.pointing_at(press.keys.mouse()), ..press }]
    }

    /// Whether it has ended or broken down.
    pub fn is_over(&self) -> bool {
        self.connection.is_none() || self.trace.ended
    }

    pub fn now(&self) -> Sight {
        self.trace.sights.last().copied().unwrap_or_default()
    }

    /// Where the ball is, and its velocity.
    pub fn ball(&self) -> Option<(Rect, Vec2)> {
        self.now().ball.zip(self.trace.velocity_before(self.trace.last(), Trace::GLANCE))
    }

    pub fn finish(mut self) -> Verdict<Trace> {
        if let Some(connection) = self.connection {
            connection.close();
        }
        self.trace.steady();
        match self.error {
            Some(cause) => Err(Finding::Error(cause.into())),
            None => Ok(self.trace),
        }
    }

    fn exchange(&mut self, requests: &[Request]) {
        let Self { connection: Some(connection), trace, eyes, picture, .. } = self else { return };
        let (mut asked, mut dt) = (requests.iter(), 0.0);
        let ending = connection.exchange(requests, &mut |reply| match (asked.next(), reply) {
            (_, Reply::Ended) => trace.ended = true,
            (Some(Request::Update(given)), _) => dt = *given,
            (_, Reply::Timed(timing)) => trace.timings.push(timing),
            (_, Reply::Picture { canvas, running }) if !trace.ended => {
                trace.add(eyes.see(&canvas, std::mem::take(&mut dt)));
                (trace.ended, *picture) = (!running, canvas);
            }
            _ => {}
        });
        if let Err(stop) = ending {
            self.stop(stop);
        }
    }

    fn stop(&mut self, stop: Stop) {
        self.connection = None;
        match stop {
            Stop::Fault(fault) => self.trace.breakdown = Some(fault),
            Stop::Error(error) => self.error = Some(error),
        }
    }
}

pub fn presses_a_key(frame: &Frame) -> bool {
    frame.keys.iter().any(|key| frame.keys.was_pressed(key))
}
