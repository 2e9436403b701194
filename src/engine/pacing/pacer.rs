//! Who sets the pace: the cap, or VSync?
//!
//! Nothing reports whether a driver honours VSync, or the exact refresh rate, so the pacer measures
//! both. For a few frames it loosens the cap and holds back every other swap by a moment. Frames
//! that wait for a refresh absorb that nudge; frames that wait for nothing pass it on.
//!
//! A cap close to the refresh rate would beat against it and miss a refresh now and then. So where
//! VSync already holds the game to the cap, the frame budget is zero and VSync does all the waiting.

use std::collections::VecDeque;
use std::time::Duration;

/// How many frame intervals a judgement rests on.
const SAMPLES: usize = 20;
const NUDGE: f64 = 0.0015;
/// While measuring, the budget is this share of the cap's, so that VSync gets to show its own rate.
const LOOSENED: f64 = 0.9;
/// A monitor this much faster than the cap still sets the pace: 1%, and room for measuring error.
const TOLERANCE: f64 = 1.0125;
/// Monitors refresh between these rates.
const SLOWEST_HZ: u32 = 24;
const FASTEST_HZ: f64 = 550.0;
/// Some drivers let the first frames of a new window through. Without a cap, look past those.
const SETTLING: Duration = Duration::from_millis(400);

/// What the user asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace {
    pub vsync: bool,
    /// Frames a second; 0 is no cap.
    pub cap: u32,
}

/// What VSync was seen to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Observed {
    Off,
    Measuring,
    SetsPace {
        hz: f64,
    },
    /// The cap, or the work, takes longer than any wait for a refresh.
    NotLimiting,
    /// There is no cap and the driver does not wait, so the game paces itself.
    Ignored {
        own_fps: u32,
    },
}

#[derive(Debug)]
pub struct Pacer {
    pace: Pace,
    /// The rate that the monitor claims, or 0.
    claimed_hz: u32,
    observed: Observed,
    /// When the latest frames were shown, and whether each was nudged.
    shown: VecDeque<(Duration, bool)>,
    first_shown: Option<Duration>,
}

impl Pacer {
    pub fn new(pace: Pace, claimed_hz: u32) -> Self {
        let observed = match pace {
            Pace { vsync: false, .. } => Observed::Off,
            Pace { cap: 1..SLOWEST_HZ, .. } => Observed::NotLimiting,
            Pace { .. } => Observed::Measuring,
        };
        Self { pace, claimed_hz, observed, shown: VecDeque::new(), first_shown: None }
    }

    pub fn pace(&self) -> Pace {
        self.pace
    }

    pub fn observed(&self) -> Observed {
        self.observed
    }

    /// How long the game's limiter should make the next frame.
    pub fn frame_budget(&self) -> Duration {
        Duration::from_secs_f64(match self.observed {
            Observed::Off | Observed::NotLimiting => period(self.pace.cap),
            Observed::Measuring => period(self.pace.cap) * LOOSENED,
            Observed::SetsPace { .. } => 0.0,
            Observed::Ignored { own_fps } => period(own_fps),
        })
    }

    /// How long to hold back the coming swap.
    pub fn nudge(&self) -> Duration {
        let due = self.observed == Observed::Measuring && self.shown.back().is_some_and(|last| !last.1);
        Duration::from_secs_f64(if due { NUDGE } else { 0.0 })
    }

    /// Call this as soon as each swap returns.
    pub fn frame_shown(&mut self, now: Duration) {
        self.shown.push_back((now, !self.nudge().is_zero()));
        let watched = now - *self.first_shown.get_or_insert(now);
        if self.shown.len() <= SAMPLES {
            return;
        }
        match self.observed {
            Observed::Measuring if self.pace.cap > 0 || watched >= SETTLING => self.observed = self.judge(),
            // The window has moved to a faster monitor, or the driver has stopped waiting.
            Observed::SetsPace { hz } if self.measured_hz() > hz * 1.04 => {
                *self = Self::new(self.pace, self.claimed_hz);
            }
            _ => {}
        }
        self.shown.pop_front();
    }

    fn judge(&self) -> Observed {
        let hz = self.measured_hz();
        let nudge_passed_on = (self.median_interval(true) - self.median_interval(false)).abs() > NUDGE / 2.0;
        let waits_for_refresh = hz < FASTEST_HZ && !nudge_passed_on;
        match self.pace.cap {
            0 if waits_for_refresh => Observed::SetsPace { hz },
            0 => Observed::Ignored {
                own_fps: if self.claimed_hz >= SLOWEST_HZ { self.claimed_hz } else { 60 },
            },
            cap if waits_for_refresh && hz <= f64::from(cap) * TOLERANCE => Observed::SetsPace { hz },
            _ => Observed::NotLimiting,
        }
    }

    /// The rate over runs of four frames, in which nudges and jitter cancel out.
    fn measured_hz(&self) -> f64 {
        4.0 / median(self.intervals(4).map(|(seconds, _)| seconds))
    }

    fn median_interval(&self, nudged: bool) -> f64 {
        median(self.intervals(1).filter(|interval| interval.1 == nudged).map(|(seconds, _)| seconds))
    }

    fn intervals(&self, frames: usize) -> impl Iterator<Item = (f64, bool)> {
        let pairs = self.shown.iter().zip(self.shown.iter().skip(frames));
        pairs.map(|(early, late)| ((late.0 - early.0).as_secs_f64(), late.1))
    }
}

fn period(fps: u32) -> f64 {
    if fps == 0 { 0.0 } else { 1.0 / f64::from(fps) }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
