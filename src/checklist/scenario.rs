//! A scenario: how the court is set, and which calls the game then gets.

use crate::lab::{Key, Keys, Rect, Setup, Vec2};
use crate::student::wire::Request;
use std::time::Duration;

/// What `Clock::frame_budget` says under the checklist: 60 frames a second.
const BUDGET: Duration = Duration::from_nanos(16_666_667);

/// The lab's court. It is not read from `levels/lab.toml`, because editing that must not change a grade.
pub fn lab_setup() -> Setup {
    Setup {
        court: Vec2::new(1024.0, 768.0),
        wall_thickness: 15.0,
        paddle: Rect::xywh(10.0, 334.0, 15.0, 100.0),
        paddle_speed: 500.0,
        ball: Rect::xywh(504.5, 376.5, 15.0, 15.0),
        ball_velocity: Vec2::new(300.0, -235.0),
    }
}

#[derive(Clone, Debug)]
pub struct Scenario {
    /// What is done, in the words that a failure reports.
    pub story: String,
    pub setup: Setup,
    pub requests: Vec<Request>,
    held: Option<Key>,
}

impl Scenario {
    pub fn new(story: impl Into<String>, setup: Setup) -> Self {
        Self { story: story.into(), requests: vec![Request::New(setup.clone())], setup, held: None }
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
        self.requests
            .push(Request::DeltaTime { work: Duration::from_secs_f32(work_ms / 1e3), budget: BUDGET });
        self
    }

    /// Whole frames. They bring their own dt, so a broken clock costs nothing here.
    pub fn frames(self, count: usize, dt: f32, key: Option<Key>) -> Self {
        (0..count).fold(self, |scenario, _| scenario.input(key).update(dt).draw())
    }
}
