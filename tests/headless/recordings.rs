//! Recording, verifying and looking through games.

use crate::common::{Desk, MODEL, edit};
use crate::simulator::Simulator;
use crate::solutions::{TOOLCHAIN, sandbox};
use pong_lab::app::replay::{Playback, RecordedFrame, Recording};
use pong_lab::app::{Session, SessionOptions, Viewer};
use pong_lab::arcade::level::{BUILT_IN, Listing};
use pong_lab::engine::Screen;
use pong_lab::engine::settings::Settings;
use pong_lab::engine::timeline::Timeline;
use pong_lab::lab::{Key, Keys};
use pong_lab::student::LiveBuild;
use pong_lab::student::submission::Source;
use std::path::Path;

/// Plays with a mixture of keys and a pause, and returns the recording's text.
fn record(desk: &Desk, level: &str, live_build: Option<LiveBuild>, frames: usize) -> String {
    let listing = Listing::find(Path::new(level)).unwrap();
    let options = SessionOptions {
        record: Some(desk.path("game.rec")),
        live_build,
        ..SessionOptions::new(listing.clone())
    };
    let mut simulator =
        Simulator::new(Session::start(options, listing.load().unwrap(), Settings::default()).unwrap(), 47);
    for frame in 0..frames {
        simulator.frame(Keys::NONE.holding([Key::W, Key::Right, Key::S, Key::Down, Key::A][frame / 13 % 5]));
        if frame == 5 {
            simulator.tap(&[Key::P, Key::S, Key::P]);
        }
    }
    simulator.screen.leave().unwrap();
    desk.read("game.rec")
}

#[test]
fn every_level_replays_exactly() {
    for (level, _) in BUILT_IN {
        let desk = Desk::new();
        assert!(record(&desk, level, None, 900).lines().count() > 100);
        desk.pong(&["replay", "game.rec", "--verify"]).expect(0, &["replays exactly"]);
    }
}

/// These files are never remade: a later release has to play what an earlier one recorded.
#[test]
fn recordings_of_format_1_still_replay_exactly() {
    for name in ["lab", "classic", "bricks"] {
        let path = format!("{}/tests/recordings/{name}.rec", crate::common::REPO);
        Desk::new().pong(&["replay", &path, "--verify"]).expect(0, &["replays exactly: 420 frames"]);
    }
}

#[test]
fn verify_names_the_first_frame_that_differs_and_a_cut_file_plays_up_to_the_cut() {
    let desk = Desk::new();
    let text = record(&desk, "lab", None, 100);
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let with_line =
        |index: usize, line: &str| [&lines[..index], &[line], &lines[index + 1..]].concat().concat();
    let verify = |text: &[u8]| {
        desk.write("other.rec", text);
        desk.pong(&["replay", "other.rec", "--verify"])
    };
    verify(with_line(41, &lines[41].replacen("0.02", "0.01", 1)).as_bytes())
        .expect(1, &["first differs at frame 40"]);
    verify(&text.as_bytes()[..lines[..52].concat().len() + 9]).expect(0, &["cut short", "50 frames"]);
    verify(with_line(9, "NaN - 00000000\n").as_bytes()).expect(2, &["other.rec:10: dt must be"]);
    verify(with_line(0, "pong-lab recording 3\n").as_bytes()).expect(2, &["other.rec:1: ", "version `3`"]);
    verify(&text.as_bytes()[..60]).expect(2, &["other.rec:2: ", "cut off"]);
    verify(b"").expect(2, &["not a recording"]);
    for saved in crate::user_files::as_people_save_it(&text) {
        verify(&saved).expect(0, &["replays exactly"]);
    }
}

#[test]
fn a_students_recording_replays_on_their_game_and_notices_a_change() {
    let desk = Desk::new();
    let game = desk.write("game.rs", MODEL);
    record(
        &desk,
        "lab",
        Some(LiveBuild::open(Source::load(&game).unwrap(), &game, TOOLCHAIN.clone(), sandbox()).unwrap()),
        12,
    );
    // Only where it can be confined is the game that a recording names built without being asked for.
    let named = if cfg!(target_os = "linux") { &[][..] } else { &["--game", "game.rs"] };
    let same = desk
        .pong(&[&["replay", "game.rec", "--verify"], named].concat())
        .expect(0, &["game.rs", "replays exactly"]);
    assert!(!same.out.contains("differs"));
    desk.write("changed.rs", edit(MODEL, "self.ball_velocity * dt", "self.ball_velocity * dt * 2.0"));
    desk.pong(&["replay", "game.rec", "--verify", "--game", "changed.rs"])
        .expect(1, &["changed.rs, whose source differs", "frame 1:"]);
}

#[test]
fn playback_can_go_back_further_than_it_remembers() {
    let recording = || Recording::parse("r", include_str!("../recordings/bricks.rec")).unwrap();
    let (frames, mut playback) = (recording().frames, Playback::new(recording()).unwrap());
    for index in [frames.len(), frames.len() - 1, 150, 149, 300, 1] {
        let snapshot = playback.up_to(index).unwrap().last().unwrap();
        assert_eq!(RecordedFrame::new(snapshot.dt, snapshot.keys, &snapshot.picture), frames[index - 1]);
    }
}

#[test]
fn the_viewer_pauses_steps_jumps_and_slows() {
    let desk = Desk::new();
    let recording = Recording::parse("r", &record(&desk, "lab", None, 98)).unwrap();
    let court = recording.config.level.court();
    let mut viewer = Simulator::new(
        Viewer::new(Box::new(Playback::new(recording).unwrap()), court, "caption").unwrap(),
        60,
    );
    viewer.tap(&[Key::Space, Key::Home, Key::Right, Key::Right, Key::Right, Key::Left]).run(0.5);
    viewer.shows("frame 2/100 dt 0.0213 paused speed 1/1 keys: W").tap(&[Key::Num5]).shows("frame 50/100");
    viewer.tap(&[Key::Down, Key::Down, Key::Space]).run(2.0);
    assert!(viewer.text().contains("frame 73/") || viewer.text().contains("frame 74/"), "{}", viewer.text());
    viewer.run(3.0).shows("frame 100/100").shows("paused");
}
