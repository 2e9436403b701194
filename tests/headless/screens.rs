//! The session, the menu and the settings page, on the simulated clock.

use crate::common::{Desk, LAB_LEVEL, MODEL, edit};
use crate::simulator::Simulator;
use crate::solutions::TOOLCHAIN;
use pong_lab::app::{Choice, Menu, Session, SessionOptions, SettingsPage};
use pong_lab::arcade::Strength;
use pong_lab::arcade::level::Listing;
use pong_lab::arcade::scores::Scores;
use pong_lab::engine::settings::{Settings, SettingsFile};
use pong_lab::lab::{Key, Playable, Role};
use pong_lab::student::LiveBuild;
use pong_lab::student::submission::Source;
use std::path::Path;

fn session(
    level: impl AsRef<Path>,
    settings: Settings,
    amend: impl FnOnce(&mut SessionOptions),
) -> Simulator<Session> {
    let listing = Listing::find(level.as_ref()).unwrap();
    let mut options = SessionOptions::new(listing.clone());
    amend(&mut options);
    Simulator::new(Session::start(options, listing.load().unwrap(), settings).unwrap(), 60)
}

fn ball_x(simulator: &Simulator<Session>) -> f32 {
    simulator.picture.boxes(Role::Ball).next().unwrap().left()
}

#[test]
fn the_player_gets_ready_can_pause_and_is_told_how_long_the_rally_lasted() {
    let mut game = session("lab", Settings::default(), |_| {});
    assert_eq!(ball_x(game.run(1.4).shows("W/S or Up/Down")), 504.5);
    let paused_at = ball_x(game.run(1.0).tap(&[Key::P]));
    assert_eq!(ball_x(game.run(30.0).shows("Paused")), paused_at);
    assert!((ball_x(game.tap(&[Key::P])) - paused_at - 5.0).abs() < 0.1);
    assert!(!game.run(5.0).screen.is_running());
    assert_eq!(game.screen.conclude().unwrap(), ["The rally lasted 5.0 s."]);
}

#[test]
fn autoplay_keeps_the_lab_going_and_game_speed_scales_it() {
    assert!(
        session("lab", Settings::default(), |options| options.autoplay = true).run(60.0).screen.is_running()
    );
    let mut settings = Settings::default();
    settings.game_speed = 0.5;
    assert!(
        (ball_x(session("lab", settings, |options| options.autoplay = true).run(1.0)) - 654.5).abs() < 3.0
    );
}

#[test]
fn a_result_screen_offers_a_retry_and_the_best_score_is_kept() {
    let desk = Desk::new();
    let text = "game = 'arcade'\nend.no_bricks = true\nballs = [{ size = 10, velocity = [500, 0] }]\n\
                bricks = [{ x = 800, width = 20, height = 200, rows = ['2'] }]";
    let scores = Scores(desk.path("scores.toml"));
    let mut game = session(desk.write("one.toml", text), Settings::default(), |options| {
        (options.result_screen, options.scores) = (true, Some(scores.clone()));
    });
    game.run(10.0).shows("You scored 10").shows("new best score");
    game.tap(&[Key::Enter]).shows("Get ready").run(10.0).shows("Your best is 10");
    assert_eq!(scores.best("one", 1.0), Some(10));
    assert!(!game.tap(&[Key::Escape]).screen.is_running());
}

#[test]
fn saving_a_level_reloads_it_and_a_bad_edit_keeps_the_last_good_one() {
    let desk = Desk::new();
    let mut game =
        session(desk.write("mine.toml", LAB_LEVEL), Settings::default(), |options| options.autoplay = true);
    desk.write("mine.toml", edit(LAB_LEVEL, "speed = 500", "sped = 500"));
    game.await_text("mine.toml:18:");
    let before = ball_x(game.shows("`sped`"));
    assert_ne!(ball_x(game.run(0.1)), before);

    desk.write("mine.toml", edit(LAB_LEVEL, "height = 100", "height = 300"));
    crate::common::eventually("the paddle grows", || {
        game.run(0.01).picture.boxes(Role::Paddle).find(|paddle| paddle.size.y == 300.0)
    });
    assert!(!game.text().contains("sped"));
}

#[test]
fn a_students_errors_panics_and_hangs_are_shown_with_their_line_until_a_save_mends_them() {
    let desk = Desk::new();
    let path = desk.write("game.rs", "pub struct Game;\n\nfn (");
    let live_build = LiveBuild::open(Source::load(&path).unwrap(), &path, TOOLCHAIN.clone()).unwrap();
    let mut game = session("lab", Settings::default(), |options| {
        (options.live_build, options.autoplay) = (Some(live_build), true)
    });
    game.await_text("game.rs:3:");

    let old = "self.move_ball(dt);";
    let line = MODEL[..MODEL.find(old).unwrap()].lines().count();
    desk.write("game.rs", edit(MODEL, old, "[0][dt as usize + 1];"));
    game.await_text("panicked");
    game.shows(&format!("game.rs:{line}:"));
    desk.write("game.rs", edit(MODEL, old, "loop {}"));
    game.await_text("returned,");
    if cfg!(target_os = "linux") {
        game.shows(&format!("game.rs:{line}:"));
    }
    desk.write("game.rs", MODEL);
    crate::common::eventually("it plays", || game.run(0.01).picture.boxes(Role::Ball).next());
    assert!(game.screen.is_running() && game.text().is_empty());
}

#[test]
fn the_menu_starts_on_the_lab_and_chooses_an_opponent() {
    let mut menu = Simulator::new(Menu::new(None), 60);
    assert!(
        matches!(menu.tap(&[Key::Enter]).screen.take_choice(), Some(Choice::Play { listing, .. }) if listing.id == "lab")
    );
    let choice = menu.tap(&[Key::Down, Key::S, Key::Right, Key::Enter]).screen.take_choice();
    assert!(
        matches!(choice, Some(Choice::Play { listing, strength: Some(Strength::Hard), .. }) if listing.id == "classic")
    );
}

#[test]
fn saving_a_setting_keeps_comments_and_never_stores_a_flag() {
    let desk = Desk::new();
    let file = SettingsFile(desk.write("pong.toml", "# mine\r\nVolume = 70  # not too loud\r\n"));
    // As after `--fps 30 --no-vsync`.
    let mut page = Simulator::new(SettingsPage::new(file), 30);
    page.tap(&[Key::Down, Key::Down, Key::Left]).shows("Saved in");
    assert_eq!(desk.read("pong.toml"), "# mine\r\nVolume = 60  # not too loud\r\n");

    page.tap(&[Key::Down; 4])
        .tap(&[Key::Enter, Key::P])
        .shows("already has a job")
        .tap(&[Key::Enter, Key::S]);
    let (_, saved) = SettingsFile::open(Some(&desk.path("pong.toml"))).unwrap();
    assert_eq!((&saved.bindings[..2], saved.fps, saved.vsync), (&[Key::S, Key::W][..], 60, true));
}
