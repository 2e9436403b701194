//! A student's process as a [`Playable`], so that the frame loop cannot tell it from our own games.

use super::child::wire::{Reply, Request};
use super::{GameProcess, Program, Stop};
use crate::lab::{Canvas, Clock, Keys, Playable, Setup};
use anyhow::Result;
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::time::Duration;

/// How long one call may take before the game counts as hung.
const TIMEOUT: Duration = Duration::from_millis(1500);

pub struct Remote {
    /// The process, or why it stopped.
    process: RefCell<Result<GameProcess, String>>,
    running: Cell<bool>,
}

impl Remote {
    pub fn start(program: &Arc<Program>, setup: &Setup, seed: u64) -> Result<Self> {
        let remote = Self {
            process: RefCell::new(Ok(GameProcess::start(program, TIMEOUT, seed)?)),
            running: Cell::new(true),
        };
        remote.call(Request::New(setup.clone()), Duration::ZERO);
        Ok(remote)
    }

    /// The panic, hang or crash that stopped the game.
    pub fn fault(&self) -> Option<String> {
        self.process.borrow().as_ref().err().cloned()
    }

    /// Turns the game's clock back to the end of its last frame.
    pub fn resume(&self) {
        self.call(Request::Resume, Duration::ZERO);
    }

    fn call(&self, request: Request, extra_time: Duration) -> Option<Reply> {
        let mut state = self.process.borrow_mut();
        let process = state.as_mut().ok()?;
        let mut reply = None;
        process.restart_timeout(TIMEOUT + extra_time);
        if let Err(stop) = process.exchange(&[request], &mut |answer| reply = Some(answer)) {
            let cause = match stop {
                Stop::Fault(fault) => fault.to_string(),
                Stop::TooSlow => "it is too slow".to_owned(),
                Stop::Error(error) => format!("{error:#}"),
            };
            *state = Err(cause);
            self.running.set(false);
        }
        reply
    }
}

impl Playable for Remote {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        let budget = clock.frame_budget();
        match self.call(Request::DeltaTime { work: Duration::ZERO, budget, stall: Duration::ZERO }, budget) {
            Some(Reply::Timed(timing)) => timing.dt,
            _ => 0.0,
        }
    }

    fn process_input(&mut self, keys: &Keys) {
        self.call(Request::ProcessInput(*keys), Duration::ZERO);
    }

    fn update(&mut self, dt: f32) {
        self.call(Request::Update(dt), Duration::ZERO);
    }

    fn draw(&self, canvas: &mut Canvas) {
        if let Some(Reply::Picture { canvas: drawn, running }) = self.call(Request::Draw, Duration::ZERO) {
            *canvas = drawn;
            self.running.set(running);
        }
    }

    fn is_running(&self) -> bool {
        self.running.get()
    }
}
