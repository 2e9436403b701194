//! The frame limit and the measuring of dt, for every screen but `game.rs`, which has its own.

use crate::lab::Clock;
use std::time::Duration;

/// A frame that is no later than this is made up for by the next. More would be a burst.
const MAX_CATCH_UP: Duration = Duration::from_millis(4);

/// Three ways to wait for the next frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wait {
    /// Sleep, then spin briefly, to a deadline that moves on by exactly one budget a frame.
    #[default]
    Deadline,
    /// The lab's way: spin until a whole number of milliseconds has passed. It takes a whole
    /// core, and runs fast because 16.67 ms becomes 16.
    Spin,
    /// Sleep for the rest of the budget. It is cheap, and runs slow because late wake-ups add up.
    Sleep,
}

#[derive(Clone, Debug, Default)]
pub struct Limiter {
    pub wait: Wait,
    previous: Duration,
}

impl Limiter {
    pub fn frame_limit(&mut self, clock: &Clock) {
        let budget = clock.frame_budget();
        self.previous = match self.wait {
            Wait::Deadline => {
                let due = self.previous + budget;
                clock.sleep_until(due);
                if clock.now() > due + MAX_CATCH_UP { clock.now() } else { due }
            }
            Wait::Spin => {
                let due = self.previous + Duration::from_millis(budget.as_millis() as u64);
                while clock.now() < due {}
                clock.now()
            }
            Wait::Sleep => {
                clock.sleep((self.previous + budget).saturating_sub(clock.now()));
                clock.now()
            }
        };
    }
}

/// Measures the time from one frame to the next.
#[derive(Clone, Debug, Default)]
pub struct Stopwatch {
    previous: Option<Duration>,
}

impl Stopwatch {
    /// The seconds since the last lap. The first lap is one frame budget.
    pub fn lap(&mut self, clock: &Clock) -> f32 {
        let now = clock.now();
        self.previous.replace(now).map_or(clock.frame_budget(), |previous| now - previous).as_secs_f32()
    }
}

/// The frame limit and the stopwatch together, which is all that most screens need.
#[derive(Clone, Debug, Default)]
pub struct FrameTimer {
    limiter: Limiter,
    stopwatch: Stopwatch,
}

impl FrameTimer {
    /// Waits for the next frame, and returns the seconds since the last, but at most `max_dt`.
    pub fn delta_time(&mut self, clock: &Clock, max_dt: f32) -> f32 {
        self.limiter.frame_limit(clock);
        self.stopwatch.lap(clock).min(max_dt)
    }
}
