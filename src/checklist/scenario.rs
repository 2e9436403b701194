//! A scenario: how the court is set, and which calls the game then gets.

use crate::engine::pacing::LAB_FRAME;
use crate::lab::{Key, Keys, Setup};
use crate::student::child::wire::Request;
use std::time::Duration;

/// A frame with this much work gives no limiter anything to wait for, which keeps a scenario quick.
const FULL_FRAME: Duration = Duration::from_millis(17);

#[derive(Clone, Debug)]
pub struct Scenario {
    /// What is done, in the words that a failure reports.
    pub story: String,
    pub setup: Setup,
    pub requests: Vec<Request>,
    /// Whether what `delta_time` does is being judged.
    pub times_frames: bool,
    /// How many pictures at the start belong to a run-up, and are not looked at.
    pub run_up: usize,
    held: Option<Key>,
}

impl Scenario {
    pub fn new(story: impl Into<String>, setup: Setup) -> Self {
        let requests = vec![Request::New(setup.clone())];
        Self { story: story.into(), requests, setup, times_frames: false, run_up: 0, held: None }
    }

    pub fn draw(mut self) -> Self {
        self.requests.push(Request::Draw);
        self
    }

    pub fn input(mut self, key: Option<Key>) -> Self {
        let keys = match key {
            None => Keys::NONE,
            Some(key) if self.held == Some(key) => Keys::NONE.holding(key),
            Some(key) => Keys::NONE.pressing(key),
        };
        self.held = key;
        self.requests.push(Request::ProcessInput(keys));
        self
    }

    pub fn update(mut self, dt: f32) -> Self {
        self.requests.push(Request::Update(dt));
        self
    }

    /// Calls `delta_time` after a frame whose work took `work_ms`.
    pub fn delta_time(mut self, work_ms: f32) -> Self {
        self.times_frames = true;
        self.requests
            .push(Request::DeltaTime { work: Duration::from_secs_f32(work_ms / 1e3), budget: LAB_FRAME });
        self
    }

    /// The three calls of a frame that follow `delta_time`.
    pub fn rest_of_frame(self, dt: f32, key: Option<Key>) -> Self {
        self.input(key).update(dt).draw()
    }

    /// Whole frames. `update` gets this `dt` whatever `delta_time` says, so a wrong clock costs nothing here.
    pub fn frames(mut self, count: usize, dt: f32, key: Option<Key>) -> Self {
        for _ in 0..count {
            self.requests.push(Request::DeltaTime { work: FULL_FRAME, budget: LAB_FRAME });
            self = self.rest_of_frame(dt, key);
        }
        self
    }

    /// Forgets every picture so far but the latest, which becomes snapshot 0.
    pub fn starting_here(mut self) -> Self {
        self.run_up = self.requests.iter().filter(|request| **request == Request::Draw).count() - 1;
        self
    }

    /// The same scenario, for a game that does not get through `delta_time`.
    pub fn without_the_clock(mut self) -> Self {
        self.requests.retain(|request| !matches!(request, Request::DeltaTime { .. }));
        self
    }
}
