//! The cap and VSync policy, with the lab's game in front of a simulated monitor.

use pong_lab::checklist::lab_setup;
use pong_lab::engine::pacing::{Observed, Pace, Pacer};
use pong_lab::game::Game;
use pong_lab::lab::{Clock, Playable, Random};
use std::time::Duration;

struct Rig {
    game: Game,
    pacer: Pacer,
    clock: Clock,
    random: Random,
    work_ms: f32,
}

impl Rig {
    fn new(vsync: bool, cap: u32) -> Self {
        let pacer = Pacer::new(Pace { vsync, cap }, 0);
        let clock = Clock::simulated(pacer.frame_budget());
        Self { game: Game::new(&lab_setup()), pacer, clock, random: Random::new(1), work_ms: 1.0 }
    }

    /// When each frame is shown, in seconds. With `hz` 0 the driver ignores VSync.
    fn run(&mut self, hz: f64, seconds: u64) -> Vec<f64> {
        let (mut shown, end) = (Vec::new(), self.clock.now() + Duration::from_secs(seconds));
        while self.clock.now() < end {
            self.game.delta_time(&self.clock);
            self.clock.sleep(
                Duration::from_secs_f32(self.work_ms * self.random.between(0.9, 1.1) / 1e3)
                    + self.pacer.nudge(),
            );
            if hz > 0.0 {
                self.clock
                    .sleep_until(Duration::from_secs_f64((self.clock.now().as_secs_f64() * hz).ceil() / hz));
            }
            self.clock.sleep(Duration::from_secs_f32(self.random.between(0.0, 1e-4)));
            self.pacer.frame_shown(self.clock.now());
            self.clock.set_frame_budget(self.pacer.frame_budget());
            shown.push(self.clock.now().as_secs_f64());
        }
        shown
    }

    fn settled_rate(&mut self, hz: f64) -> f64 {
        self.run(hz, 1);
        let shown = self.run(hz, 20);
        (shown.len() - 1) as f64 / (shown[shown.len() - 1] - shown[0])
    }
}

#[track_caller]
fn assert_near(rate: f64, expected: f64) {
    assert!((rate / expected - 1.0).abs() < 0.001, "{rate} is not {expected}");
}

#[test]
fn a_monitor_within_one_percent_of_the_cap_sets_the_pace_and_misses_no_refresh() {
    for (cap, hz) in [
        (60, 59.4),
        (60, 59.94),
        (60, 60.0),
        (60, 60.5),
        (60, 60.6),
        (144, 143.9),
        (144, 145.0),
        (0, 60.0),
        (0, 144.0),
        (120, 60.0),
    ] {
        let mut rig = Rig::new(true, cap);
        let shown = rig.run(hz, 30);
        assert!(
            shown.windows(2).all(|pair| (pair[1] - pair[0]) * hz < 1.5),
            "a refresh was missed at {hz} Hz"
        );
        assert!(
            matches!(rig.pacer.observed(), Observed::SetsPace { hz: seen } if (seen - hz).abs() < 0.5),
            "{hz} Hz"
        );
    }
}

#[test]
fn the_cap_holds_on_a_faster_monitor_and_where_vsync_is_ignored() {
    for (cap, hz) in
        [(60, 62.0), (60, 75.0), (60, 120.0), (60, 144.0), (30, 60.0), (15, 60.0), (60, 0.0), (240, 0.0)]
    {
        assert_near(Rig::new(true, cap).settled_rate(hz), cap.into());
    }
}

#[test]
fn an_ignoring_driver_is_noticed_within_a_second_on_a_quick_or_a_slow_machine() {
    for work_ms in [0.2, 1.0, 4.0, 7.0] {
        let mut rig = Rig { work_ms, ..Rig::new(true, 0) };
        rig.run(0.0, 1);
        assert_eq!(rig.pacer.observed(), Observed::Ignored { own_fps: 60 }, "{work_ms} ms of work");
        assert_near(rig.settled_rate(0.0), 60.0);
    }
}

#[test]
fn the_cap_takes_over_when_the_driver_stops_waiting() {
    let mut rig = Rig::new(true, 60);
    rig.run(60.0, 2);
    assert_near(rig.settled_rate(0.0), 60.0);
}

#[test]
fn without_vsync_the_cap_is_exact_and_no_cap_is_no_limit() {
    for cap in [30, 60, 144, 240] {
        assert_near(Rig::new(false, cap).settled_rate(0.0), cap.into());
    }
    assert!(Rig::new(false, 0).settled_rate(0.0) > 800.0);
}
