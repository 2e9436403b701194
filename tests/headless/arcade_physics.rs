//! Nothing passes through anything, sticks or escapes, and the frame rate changes nothing.

use crate::arcade::{built_in, picture, rules};
use glam::{DVec2, Vec2};
use pong_lab::arcade::sweep::{Body, sweep};
use pong_lab::arcade::{Arcade, ArcadeOptions, BallState, Control, MovingWallRules, Rules};
use pong_lab::lab::{Key, Keys, Playable, Random, Rect, Shape};
use rayon::prelude::*;

/// A closed court, split by a wall 1 px thick, with a block and a roaming paddle in the left half.
const CLOSED: &str = "game = 'arcade'
serve.countdown = 0
court = { width = 640, height = 240, wall_thickness = 1 }
walls = [{ x = 320, width = 1, height = 240 }, { x = 200, y = 60, width = 30, height = 30 }]
paddles = [{ x = 40, width = 2, height = 80, speed = 900, moves = 'both' }]
balls = [{ x = 100, size = 12, velocity = [300, -235] }]";

/// The same with a wall that sweeps through the paddle's half, and every power-up.
fn restless() -> Rules {
    let moving = "{ x = 270, y = 100, width = 2, height = 80, travel = [-260, 50], speed = 700 }, { x = 320,";
    let power_ups = "power_ups = { kinds = ['wider', 'sticky', 'multiball', 'slower'], every = 1, speed = 2000, seconds = 2 }";
    rules(&format!("{}\n{power_ups}", CLOSED.replace("{ x = 320,", moving)))
}

fn heading(random: &mut Random) -> Vec2 {
    Vec2::from_angle(random.between(0.0, std::f32::consts::TAU))
}

#[test]
fn the_sweep_agrees_with_tiny_steps() {
    const STEPS: u32 = 4000;
    let (mut random, mut hits) = (Random::new(1), 0);
    for _ in 0..3000 {
        let mut body = || {
            Body::from(Rect::new(
                heading(&mut random) * 60.0,
                Vec2::new(random.between(1.0, 50.0), random.between(1.0, 50.0)),
            ))
        };
        let (moving, solid) = (body(), body());
        let motion = (heading(&mut random) * random.between(0.0, 300.0)).as_dvec2();
        if moving.overlaps(solid) {
            continue;
        }
        let stepped = (0..=STEPS)
            .map(|step| f64::from(step) / f64::from(STEPS))
            .find(|&at| moving.moved(motion * at).overlaps(solid));
        match (sweep(moving, motion, solid), stepped) {
            (Some(hit), Some(at)) => {
                let touching = moving.moved(motion * hit.fraction);
                assert!((at - hit.fraction).abs() <= 1.01 / f64::from(STEPS));
                assert!(touching.moved(hit.normal * -0.001).overlaps(solid) && !touching.overlaps(solid));
                hits += 1;
            }
            (swept, stepped) => assert_eq!((swept, stepped), (None, None)),
        }
    }
    assert!(hits > 200);
}

/// `SHOTS=1000000` makes this the full run.
#[test]
fn no_shot_passes_through_sticks_or_escapes() {
    let shots: u64 = std::env::var("SHOTS").map_or(20_000, |shots| shots.parse().unwrap());
    let (court, moving_wall) = (rules(CLOSED), restless().moving_walls[0]);
    let keys = [Key::W, Key::A, Key::S, Key::D];
    // In this one, the ball is boxed into a corner by the paddle and the moving wall.
    const CORNERED: u64 = 907_479;
    (0..shots).into_par_iter().chain([CORNERED]).for_each(|seed| {
        let (mut rules, mut random) = (court.clone(), Random::new(seed));
        let speed = random.between(100.0, 20_000.0);
        rules.balls[0].velocity = heading(&mut random) * speed;
        rules.balls[0].rect.pos = Vec2::new(random.between(45.0, 185.0), random.between(1.0, 227.0));
        rules.paddles[0].speed = random.between(100.0, 5000.0);
        // Every other shot has a moving wall as well.
        if seed % 2 == 1 {
            rules.moving_walls.push(MovingWallRules { speed: random.between(100.0, 5000.0), ..moving_wall });
        }
        let mut game = Arcade::new(&rules, ArcadeOptions::default());
        let mut wall_before = Body::from(moving_wall.rect);
        let (mut still_ticks, mut before) = (0, (game.world.balls[0].body, game.world.paddles[0].body));
        for tick in 0..200 {
            if tick % 50 == 0 {
                let mut key = || keys[random.next_u64() as usize % 4];
                game.process_input(&Keys::NONE.holding(key()).holding(key()));
            }
            game.update(if tick == 0 { 0.0005 } else { 0.001 });
            let (ball, paddle) = (game.world.balls[0].body, game.world.paddles[0].body);
            assert!(
                ball.min.min_element() > 0.999 && ball.max.cmplt(DVec2::new(320.001, 239.001)).all(),
                "seed {seed} escaped"
            );
            assert!(
                !ball.overlaps(paddle)
                    && game
                        .world
                        .solids
                        .all
                        .iter()
                        .all(|solid| !ball.overlaps(solid.body) && !paddle.overlaps(solid.body)),
                "seed {seed}"
            );
            assert!(!went_through(before, (ball, paddle)), "seed {seed} went through the paddle");
            for wall in game.world.moving_walls.iter().map(|wall| wall.body) {
                assert!(is_all_apart(&game), "seed {seed}");
                assert!(
                    !went_through((before.0, wall_before), (ball, wall)),
                    "seed {seed} went through the moving wall"
                );
                wall_before = wall;
            }
            assert!((game.world.balls[0].velocity.length() / f64::from(speed) - 1.0).abs() < 1e-5);
            still_ticks = if ball == before.0 { still_ticks + 1 } else { 0 };
            assert!(still_ticks < 3, "seed {seed} stuck");
            before = (ball, paddle);
        }
    });
}

/// Whether nothing is inside anything else, but for balls in balls and walls in walls.
fn is_all_apart(Arcade { world, .. }: &Arcade) -> bool {
    let movers: Vec<Body> = world
        .paddles
        .iter()
        .map(|paddle| paddle.body)
        .chain(world.moving_walls.iter().map(|wall| wall.body))
        .collect();
    let balls = world.balls.iter().filter(|ball| ball.state != BallState::Out).map(|ball| ball.body);
    let is_clear = |(index, body): (usize, Body)| {
        let others =
            movers.iter().take(index).copied().chain(world.solids.all.iter().map(|solid| solid.body));
        others.into_iter().all(|other| !body.overlaps(other))
    };
    movers.iter().copied().chain(balls).enumerate().all(is_clear)
}

#[test]
fn no_power_up_puts_anything_inside_anything_else() {
    let caught = (0..60).into_par_iter().filter(|&seed| {
        let (mut rules, mut random) = (restless(), Random::new(seed));
        rules.balls[0].velocity = heading(&mut random) * random.between(500.0, 5000.0);
        let mut game = Arcade::new(&rules, ArcadeOptions::default());
        for tick in 0..10_000 {
            if tick % 80 == 0 {
                game.process_input(
                    &Keys::NONE.holding([Key::W, Key::A, Key::S, Key::D][random.next_u64() as usize % 4]),
                );
            }
            game.update(0.001);
            assert!(is_all_apart(&game), "seed {seed}");
        }
        game.world.balls[4].state != BallState::Out
    });
    assert!(caught.count() > 10);
}

/// Whether the ball changed sides in one tick, too far from the paddle's ends to have gone round.
fn went_through(before: (Body, Body), after: (Body, Body)) -> bool {
    let [before, after] = [before, after].map(|(ball, paddle)| ball.center() - paddle.center());
    before.x * after.x < 0.0 && before.y.abs() < 30.0 && after.y.abs() < 30.0
}

#[test]
fn a_whole_flight_agrees_with_tiny_steps() {
    let mut rules = rules(CLOSED);
    rules.paddles.clear();
    let solids: Vec<Body> = rules.walls.iter().map(|&rect| rect.into()).collect();
    let mut random = Random::new(2);
    for _ in 0..12 {
        rules.balls[0].velocity = heading(&mut random) * random.between(500.0, 20_000.0);
        let (mut ball, mut velocity) = (Body::from(rules.balls[0].rect), rules.balls[0].velocity.as_dvec2());
        for _ in 0..200_000 {
            for axis in DVec2::AXES {
                let next = ball.moved(velocity * axis * 2.5e-7);
                if solids.iter().any(|&solid| next.overlaps(solid)) {
                    velocity = velocity.reflect(axis)
                } else {
                    ball = next
                }
            }
        }
        let mut game = Arcade::new(&rules, ArcadeOptions::default());
        game.update(0.0499);
        assert!(game.world.balls[0].body.min.distance(ball.min) < 0.1, "{velocity}");
    }
}

#[test]
fn a_ball_squeezed_against_a_wall_bounces_once_and_gets_away() {
    let mut rules = rules(CLOSED);
    rules.paddles[0].rect = Rect::xywh(40.0, 20.0, 16.0, 80.0);
    (rules.balls[0].rect.pos, rules.balls[0].velocity) = (Vec2::new(46.0, 2.0), Vec2::new(-100.0, 30.0));
    let mut game = Arcade::new(&rules, ArcadeOptions::default());
    game.process_input(&Keys::NONE.holding(Key::W));
    game.update(0.5);
    let ball = game.world.balls[0].body;
    assert!(game.referee.hits == 1 && ball.min.x > 80.0 && ball.min.y >= 1.0, "{ball:?}");
}

fn after_a_minute(rules: &Rules, rate: u32) -> Vec<Rect> {
    let mut game = Arcade::new(rules, ArcadeOptions::default());
    (0..rate * 60).for_each(|_| game.update(1.0 / rate as f32));
    // Half a tick more, so that rounding in the sum of dt cannot put the end on either side of one.
    game.update(0.0005);
    picture(&game)
        .shapes
        .iter()
        .filter_map(|shape| if let Shape::Box { rect, .. } = shape { Some(*rect) } else { None })
        .collect()
}

#[test]
fn balls_opponents_and_effects_are_in_the_same_place_at_any_rate() {
    let mut computers = built_in("classic");
    computers.paddles[0].control = Control::Computer;
    let mut fast = rules(CLOSED);
    fast.balls[0].velocity *= 50.0;
    for rules in [rules(CLOSED), fast, computers, restless()] {
        let reference = after_a_minute(&rules, 60);
        for rate in [31, 47, 144, 240, 500] {
            let boxes = after_a_minute(&rules, rate);
            assert_eq!(boxes.len(), reference.len());
            assert!(
                boxes.iter().zip(&reference).all(|(a, b)| a.pos.distance(b.pos) < 0.2),
                "at {rate} frames a second"
            );
        }
    }
}

#[test]
fn an_update_at_the_limits_allocates_nothing() {
    let mut game = Arcade::new(&rules(&crate::common::fullest_level()), ArcadeOptions::default());
    let counted = allocation_counter::measure(|| (0..120).for_each(|_| game.update(1.0 / 60.0)));
    assert_eq!((counted.count_total, game.world.balls.len(), game.rules.bricks.len()), (0, 104, 2000));
    assert!(game.referee.bricks_left < 2000);
}
