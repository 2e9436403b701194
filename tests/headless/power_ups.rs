//! Power-ups, the mouse, colours, and what makes a hit feel good.

use crate::arcade::{picture, rules};
use crate::common::Desk;
use crate::screens::session;
use pong_lab::arcade::{Arcade, ArcadeOptions, BallState};
use pong_lab::engine::settings::Settings;
use pong_lab::lab::{Color, Key, Keys, Playable, Role, Shape, Vec2};

/// The ball goes to and fro across the middle of the paddle, which gets a capsule for its first return.
const LANE: &str = "game = 'arcade'\nserve.countdown = 0\ncourt = { width = 600, height = 400 }\npoints.hit = 1\n\
                    goals = [{ edge = 'left' }]\npaddles = [{ x = 20, width = 10, height = 100, speed = 500 }]\n\
                    balls = [{ x = 100, size = 10, velocity = [-500, 0] }]\n";

fn after_catching(kind: &str, more: &str) -> Arcade {
    let level =
        format!("{LANE}{more}\npower_ups = {{ kinds = ['{kind}'], every = 1, seconds = 1.5, speed = 2000 }}");
    let mut game = Arcade::new(&rules(&level), ArcadeOptions::default());
    game.update(0.2);
    assert!(game.power_ups.falling[0].is_some());
    game.update(0.4);
    assert!(game.power_ups.falling[0].is_none());
    game
}

#[test]
fn a_wider_paddle_grows_as_far_as_there_is_room_and_shrinks_again() {
    let length = |game: &Arcade| game.world.paddles[0].body.size().y.round();
    let mut game = after_catching("wider", "");
    assert_eq!(length(&game), 160.0);
    game.update(1.7);
    assert_eq!(length(&game), 100.0);
    let walls =
        "walls = [{ x = 0, y = 100, width = 50, height = 40 }, { x = 0, y = 255, width = 50, height = 40 }]";
    assert_eq!(length(&after_catching("wider", walls)), 115.0);
}

#[test]
fn slower_takes_speed_off_for_a_while() {
    let mut game = after_catching("slower", "");
    let speed = |game: &Arcade| (game.world.balls[0].step.length() * 1000.0).round();
    assert_eq!(speed(&game), 300.0);
    game.update(1.3);
    assert_eq!(speed(&game), 500.0);
}

#[test]
fn multiball_makes_three_and_a_life_goes_only_with_the_last() {
    let mut game = after_catching("multiball", "");
    let in_play = |game: &Arcade| game.world.balls.iter().filter(|ball| ball.state != BallState::Out).count();
    assert_eq!(in_play(&game), 3);
    game.process_input(&Keys::NONE.holding(Key::W));
    while in_play(&game) > 1 {
        assert_eq!(game.referee.lives_lost[0], 0);
        game.update(0.001);
    }
}

#[test]
fn a_sticky_paddle_carries_the_ball_until_it_is_let_go() {
    let mut game = after_catching("sticky", "");
    game.power_ups.seconds_left[0].fill(0.0);
    game.power_ups.seconds_left[0][pong_lab::arcade::PowerUp::Sticky as usize] = 10.0;
    game.update(1.8);
    game.process_input(&Keys::NONE.holding(Key::S));
    game.update(0.2);
    let ball = game.world.balls[0].body;
    assert_eq!((ball.min.x.round(), ball.center().y.round()), (30.0, 300.0));
    game.process_input(&Keys::NONE.pressing(Key::Space));
    game.update(0.1);
    assert!(game.world.balls[0].body.min.x > 75.0);
}

#[test]
fn a_mouse_paddle_follows_at_its_own_speed_until_a_key_takes_over() {
    let mut game = Arcade::new(
        &rules(&LANE.replace("speed = 500", "speed = 500, control = 'mouse'")),
        ArcadeOptions::default(),
    );
    let mut middle_after = |y: f32, keys: Keys, seconds| {
        game.process_input(&keys.pointing_at(Vec2::new(300.0, y)));
        game.update(seconds);
        game.world.paddles[0].body.center().y as f32
    };
    for (y, keys, seconds, expected) in [
        (90.0, Keys::NONE, 0.2, 200.0),
        (300.0, Keys::NONE, 0.1, 250.0),
        (300.0, Keys::NONE, 0.3, 300.0),
        (300.0, Keys::NONE.holding(Key::Up), 0.1, 250.0),
        (300.0, Keys::NONE, 0.1, 250.0),
    ] {
        assert!((middle_after(y, keys, seconds) - expected).abs() < 1.1, "{expected}");
    }
}

#[test]
fn a_level_has_its_own_colours_and_its_score_lies_over_its_bricks() {
    let level = "game = 'arcade'\ncolors = { background = '#FFFFFF', ball = '102030' }\nserve.countdown = 0\nend.lives = 2\n\
                 goals = [{ edge = 'bottom' }]\nballs = [{ size = 10, shape = 'round', velocity = [0, 100] }]\n\
                 bricks = [{ y = 20, width = 90, height = 90, rows = ['###########'] }]";
    let mut game = Arcade::new(&rules(level), ArcadeOptions::default());
    game.update(0.01);
    let picture = picture(&game);
    assert_eq!(picture.background, Color::WHITE);
    assert!(picture.shapes.iter().any(
        |shape| matches!(shape, Shape::Circle { radius: 5.0, color, .. } if *color == Color::rgb(16, 32, 48))
    ));
    assert!(
        matches!(picture.shapes.last(), Some(Shape::Text { text, color, .. }) if text == "lives 2" && color.r < 50)
    );
}

#[test]
fn f2_adds_the_effects_one_by_one_and_none_changes_the_recording() {
    let desk = Desk::new();
    let level = desk.write("lane.toml", LANE);
    // Which of a shake, a stop and a higher pitch happen in two returns, and the most shapes at once.
    let seen = |presses: usize, reduced_motion: bool| {
        let mut settings = Settings::default();
        settings.reduced_motion = reduced_motion;
        let mut game = session(&level, settings, |options| options.record = Some(desk.path("lane.rec")));
        game.tap(&vec![Key::F2; presses]).tap(&[Key::Space]);
        let (mut signs, mut shapes, mut before) = ([false; 3], 0, None);
        for _ in 0..170 {
            let picture = game.tap(&[Key::Space]).picture();
            let ball = picture.boxes(Role::Ball).next();
            signs[0] |= picture.boxes(Role::Wall).next().unwrap().pos != Vec2::ZERO;
            signs[1] |= std::mem::replace(&mut before, ball) == ball;
            signs[2] |= picture.audio.semitones > 0.0;
            shapes = shapes.max(picture.shapes.len());
        }
        let notice = game.text();
        game.run_to_the_end([]);
        desk.pong(&["replay", "lane.rec", "--verify"]).expect(0, &["replays exactly"]);
        (signs, shapes, notice)
    };
    let steps: Vec<_> = (1..=7).map(|presses| seen(presses, false)).collect();
    assert!(steps[..4].windows(2).all(|pair| pair[0].1 < pair[1].1 && pair[1].0 == [false; 3]));
    assert_eq!([steps[4].0, steps[5].0, steps[6].0], [[true, false, false], [true, true, false], [true; 3]]);
    for ((_, _, notice), name) in
        steps.iter().zip(["No effects", "trail", "flash", "particles", "shake", "hit stop", "pitch"])
    {
        assert!(notice.contains(name), "{notice}");
    }
    assert_eq!(seen(0, false).0, [true; 3]);
    let calm = seen(3, true);
    assert_eq!((calm.0, calm.1), (steps[0].0, steps[0].1));
}
