//! The rules of `src/game.rs`.

use pong_lab::arcade::level::Level;
use pong_lab::game::Game;
use pong_lab::lab::{Canvas, Clock, Key, Keys, Playable, Rect, Role, Setup};
use pong_lab::support::toml_file::TomlFile;
use proptest::prelude::*;
use std::time::Duration;

/// Runs a frame, and returns the paddle and the ball as drawn.
fn frame(game: &mut Game, dt: f32, key: Option<Key>) -> (Rect, Rect) {
    game.process_input(&key.map_or(Keys::NONE, |key| Keys::NONE.holding(key)));
    game.update(dt);
    let mut canvas = Canvas::default();
    game.draw(&mut canvas);
    canvas.boxes(Role::Paddle).zip(canvas.boxes(Role::Ball)).next().unwrap()
}

fn served(x: f32, y: f32, velocity: [f32; 2]) -> Setup {
    Setup { ball: Rect::xywh(x, y, 15.0, 15.0), ball_velocity: velocity.into(), ..Setup::default() }
}

#[test]
fn the_lab_level_is_the_checklists() {
    let level = Level::parse(TomlFile::new("lab", crate::common::LAB_LEVEL)).unwrap();
    assert_eq!(*level.lab_setup().unwrap(), Setup::default());
}

#[test]
fn a_stall_brings_no_jump_and_no_burst() {
    let (mut game, clock) = (Game::new(&Setup::default()), Clock::simulated(Duration::from_millis(20)));
    game.delta_time(&clock);
    clock.sleep(Duration::from_secs(3));
    assert_eq!(game.delta_time(&clock), 0.033);
    for _ in 0..5 {
        assert!((game.delta_time(&clock) - 0.020).abs() < 1e-4);
    }
}

#[test]
fn a_ball_squeezed_between_the_paddles_end_and_a_wall_bounces_once() {
    let mut game = Game::new(&Setup {
        paddle: Rect::xywh(10.0, 70.0, 15.0, 100.0),
        ..served(26.0, 16.0, [-100.0, 0.0])
    });
    let path: Vec<Rect> = (0..40).map(|_| frame(&mut game, 0.016, Some(Key::W)).1).collect();
    let rightwards: Vec<bool> = path.windows(2).map(|pair| pair[1].left() > pair[0].left()).collect();
    assert!(rightwards.is_sorted() && !rightwards[0] && rightwards[38], "{path:?}");
    assert!(path.iter().all(|ball| ball.top() >= 15.0) && game.is_running());
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn the_paddle_stays_on_screen_and_the_ball_is_never_in_a_wall_or_stuck(
        speed in 50f32..3000.0,
        slope in -3f32..3.0,
        moves in prop::collection::vec((0f32..=0.033, prop::option::of(prop::sample::select(&[Key::W, Key::S][..])), 1..30), 1..80),
    ) {
        let setup = served(500.0, 370.0, [speed, speed * slope]);
        let mut game = Game::new(&setup);
        let mut before = setup.ball;
        for (dt, key) in moves.into_iter().flat_map(|(dt, key, frames)| std::iter::repeat_n((dt, key), frames as usize)) {
            let (paddle, ball) = frame(&mut game, dt, key);
            prop_assert!(paddle.top() >= 15.0 && paddle.bottom() <= 753.0);
            prop_assert!(!setup.walls().iter().chain([&paddle]).any(|solid| solid.overlaps(&ball)), "{ball:?}");
            prop_assert!(ball.top() >= 15.0 && ball.bottom() <= 753.0 && ball.right() <= 1009.0);
            prop_assert_eq!(game.is_running(), ball.right() >= 0.0);
            if !game.is_running() {
                break;
            }
            // A stuck ball shivers against one surface, and so fails to cover its step.
            let bounced = [25.0, 994.0].contains(&ball.left()) && ball.left() != before.left();
            let covered = ((ball.left() - before.left()).abs() - speed * dt).abs() < 0.01;
            prop_assert!(bounced || covered, "{before:?} to {ball:?}");
            before = ball;
        }
    }

    #[test]
    fn a_fast_ball_is_returned_exactly_when_it_meets_the_paddle(speed in 1000f32..100_000.0, x in 30f32..900.0, y in 20f32..730.0) {
        let mut game = Game::new(&served(x, y, [-speed, 0.0]));
        let arrived = (0..40).map(|_| frame(&mut game, 0.033, None).1).find(|ball| ball.left() <= 25.0).unwrap();
        prop_assert_eq!(arrived.left() == 25.0, y + 15.0 > 334.0 && y < 434.0);
    }
}
