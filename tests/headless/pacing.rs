//! The cap and VSync policy, with the lab's game in front of a simulated monitor.

use crate::simulator::Simulator;
use pong_lab::app::{Session, SessionOptions};
use pong_lab::arcade::level::Listing;
use pong_lab::engine::pacing::Observed;
use pong_lab::engine::settings::Settings;
use std::path::Path;
use std::time::Duration;

/// The lab's game, played by the computer on a machine whose frames vary by a tenth.
fn playing(vsync: bool, cap: u32, monitor_hz: f64) -> Simulator<Session> {
    let listing = Listing::find(Path::new("lab")).unwrap();
    let options = SessionOptions { autoplay: true, ..SessionOptions::new(listing.clone()) };
    let session = Session::start(options, listing.load().unwrap(), Settings::default()).unwrap();
    let game = Simulator::with_vsync(session, cap, vsync);
    game.devices.borrow_mut().hz = monitor_hz;
    game.devices.borrow_mut().unevenness = 0.1;
    game
}

/// When each frame of the next `seconds` is shown.
fn swaps(game: &mut Simulator<Session>, seconds: f32) -> Vec<f64> {
    game.devices.borrow_mut().swaps.clear();
    assert!(!game.run(seconds).closed);
    game.devices.borrow().swaps.clone()
}

fn settled_rate(game: &mut Simulator<Session>) -> f64 {
    let shown = swaps(game.run(1.0), 20.0);
    (shown.len() - 1) as f64 / (shown[shown.len() - 1] - shown[0])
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
        let mut game = playing(true, cap, hz);
        let shown = swaps(&mut game, 30.0);
        assert!(
            shown.windows(2).all(|pair| (pair[1] - pair[0]) * hz < 1.5),
            "a refresh was missed at {hz} Hz"
        );
        assert!(
            matches!(game.frame_loop.controls.pacer.observed(), Observed::SetsPace { hz: seen } if (seen - hz).abs() < 0.5),
            "{hz} Hz"
        );
    }
}

#[test]
fn the_cap_holds_on_a_faster_monitor_and_where_vsync_is_ignored() {
    for (cap, hz) in
        [(60, 62.0), (60, 75.0), (60, 120.0), (60, 144.0), (30, 60.0), (15, 60.0), (60, 0.0), (240, 0.0)]
    {
        assert_near(settled_rate(&mut playing(true, cap, hz)), cap.into());
    }
}

#[test]
fn an_ignoring_driver_is_noticed_within_a_second_on_a_quick_or_a_slow_machine() {
    for work_ms in [0.2, 1.0, 4.0, 7.0] {
        let mut game = playing(true, 0, 0.0);
        game.devices.borrow_mut().work = Duration::from_secs_f32(work_ms / 1e3);
        game.run(1.0);
        assert_eq!(
            game.frame_loop.controls.pacer.observed(),
            Observed::Ignored { own_fps: 60 },
            "{work_ms} ms of work"
        );
        assert_near(settled_rate(&mut game), 60.0);
    }
}

#[test]
fn the_cap_takes_over_when_the_driver_stops_waiting() {
    let mut game = playing(true, 60, 60.0);
    game.run(2.0).devices.borrow_mut().hz = 0.0;
    assert_near(settled_rate(&mut game), 60.0);
}

#[test]
fn without_vsync_the_cap_is_exact_and_no_cap_is_no_limit() {
    for cap in [30, 60, 144, 240] {
        assert_near(settled_rate(&mut playing(false, cap, 0.0)), cap.into());
    }
    assert!(settled_rate(&mut playing(false, 0, 0.0)) > 800.0);
}
