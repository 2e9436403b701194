//! The arcade's rules and its computer player.

use pong_lab::arcade::level::{self, BUILT_IN, Level};
use pong_lab::arcade::{Arcade, ArcadeOptions, BallState, Control, Ending, Rules, Strength};
use pong_lab::checklist::{Checker, Rubric, Subject};
use pong_lab::lab::{Canvas, Key, Keys, Playable, Setup, Sound};
use pong_lab::support::toml_file::TomlFile;
use rayon::prelude::*;

pub fn rules(text: &str) -> Rules {
    match Level::parse(TomlFile::new("test", text)).unwrap().kind {
        level::LevelKind::Arcade(rules) => *rules,
        level::LevelKind::Lab(_) => panic!("not an arcade level"),
    }
}

pub fn built_in(name: &str) -> Rules {
    rules(BUILT_IN.iter().find(|(id, _)| *id == name).unwrap().1)
}

pub fn picture(game: &Arcade) -> Canvas {
    let mut canvas = Canvas::default();
    game.draw(&mut canvas);
    canvas
}

fn autoplay(game: &mut Arcade) {
    game.process_input(&game.best_keys());
    game.update(1.0 / 60.0);
}

#[test]
fn on_the_labs_setup_the_arcade_passes_the_labs_checks() {
    fn arcade(
        Setup { court, wall_thickness, paddle, paddle_speed, ball, ball_velocity }: &Setup,
    ) -> Box<dyn Playable> {
        let text = format!(
            "game = 'arcade'\nserve.countdown = 0\nend.lives = 1\ngoals = [{{ edge = 'left' }}]\n\
             court = {{ width = {}, height = {}, wall_thickness = {wall_thickness} }}\n\
             paddles = [{{ x = {}, y = {}, width = {}, height = {}, speed = {paddle_speed} }}]\n\
             balls = [{{ x = {}, y = {}, size = {}, velocity = {ball_velocity} }}]",
            court.x,
            court.y,
            paddle.pos.x,
            paddle.pos.y,
            paddle.size.x,
            paddle.size.y,
            ball.pos.x,
            ball.pos.y,
            ball.size.x
        );
        Box::new(Arcade::new(&rules(&text), ArcadeOptions::default()))
    }
    let report = Checker::of(Subject::Trusted(arcade)).report(&Rubric::default());
    assert_eq!(crate::solutions::complaints(&report), "");
}

#[test]
fn each_strength_beats_the_one_below() {
    const GAMES: u64 = 40;
    for pair in Strength::ALL.windows(2) {
        let wins = (0..GAMES).into_par_iter().filter(|&seed| {
            let (mut rules, stronger) = (built_in("classic"), seed as usize % 2);
            for (team, paddle) in rules.paddles.iter_mut().enumerate() {
                (paddle.control, paddle.strength) = (Control::Computer, pair[usize::from(team == stronger)]);
            }
            let mut game = Arcade::new(&rules, ArcadeOptions { seed, ..ArcadeOptions::default() });
            game.update(3600.0);
            assert_eq!(game.referee.scores.into_iter().max(), Some(11));
            game.ending() == Some(Ending::Winner(stronger))
        });
        let wins = wins.count();
        println!("{:?} beats {:?} in {wins} of {GAMES}", pair[1], pair[0]);
        assert!(wins >= 34, "{pair:?}: {wins} of {GAMES}");
    }
}

#[test]
fn classic_speeds_up_at_the_4th_and_12th_hit() {
    let mut rules = built_in("classic");
    rules.paddles[1].control = Control::Arrows;
    rules.paddles[0].control = Control::Wasd;
    let mut game = Arcade::new(&rules, ArcadeOptions::default());
    let (mut speed, mut changes) = (game.world.balls[0].velocity.length(), Vec::new());
    for _ in 0..60 * 40 {
        autoplay(&mut game);
        let now = game.world.balls[0].velocity.length();
        if (now - std::mem::replace(&mut speed, now)).abs() > 1.0 && changes.len() < 2 {
            changes.push(game.referee.hits);
        }
    }
    assert_eq!(changes, [4, 12]);
}

#[test]
fn each_of_eight_segments_returns_the_ball_at_its_own_angle() {
    let slope = |offset: f32| {
        let mut rules = built_in("classic");
        (rules.serve.countdown, rules.serve.random) = (0.0, false);
        rules.balls[0].velocity = glam::Vec2::new(-500.0, 0.0);
        rules.balls[0].rect.pos.y = rules.paddles[0].rect.top() + offset - 8.0;
        let mut game = Arcade::new(&rules, ArcadeOptions::default());
        game.update(0.92);
        let velocity = game.world.balls[0].velocity;
        assert!(velocity.x > 0.0);
        (velocity.y / velocity.x * 100.0).round() as i32
    };
    let slopes: Vec<i32> = (0..16).map(|half| slope(2.0 + half as f32 * 5.5)).collect();
    assert_eq!(slopes, [-120, -120, -80, -80, -45, -45, -12, -12, 12, 12, 45, 45, 80, 80, 120, 120]);
}

#[test]
fn duel_has_keys_for_each_player_and_roam_is_no_faster_on_a_diagonal() {
    let steps = |level, keys: &[Key]| {
        let mut game = Arcade::new(&built_in(level), ArcadeOptions::default());
        game.process_input(&keys.iter().fold(Keys::NONE, |keys, &key| keys.holding(key)));
        game.update(0.1);
        game.world.paddles.iter().map(|paddle| paddle.step * 1000.0).collect::<Vec<_>>()
    };
    assert_eq!(
        steps("duel", &[Key::W, Key::Down]).iter().map(|step| step.y.round()).collect::<Vec<_>>(),
        [-640.0, 640.0]
    );
    let diagonal = steps("roam", &[Key::D, Key::Up])[0];
    assert!(diagonal.x > 0.0 && diagonal.y < 0.0 && (diagonal.length() - 600.0).abs() < 0.01);
}

#[test]
fn levels_end_as_they_say() {
    for name in ["rally", "multiball", "bricks", "roam"] {
        let mut game = Arcade::new(&built_in(name), ArcadeOptions::default());
        game.process_input(&Keys::NONE.holding(Key::W).holding(Key::A));
        game.update(115.0);
        assert_eq!((game.ending(), game.referee.lives_lost[0]), (Some(Ending::Lost), 3), "{name}");
        assert!(game.world.balls.iter().all(|ball| ball.state == BallState::Out));
    }
    let mut bricks = Arcade::new(&built_in("bricks"), ArcadeOptions::default());
    (0..60 * 900).for_each(|_| autoplay(&mut bricks));
    assert_eq!((bricks.ending(), bricks.referee.scores[0]), (Some(Ending::Winner(0)), 590));
}

#[test]
fn each_sound_is_heard_and_reduced_motion_changes_only_the_effects() {
    let start = |reduced_motion| {
        Arcade::new(&built_in("classic"), ArcadeOptions { reduced_motion, ..ArcadeOptions::default() })
    };
    let (mut lively, mut calm, mut heard, mut effects) = (start(false), start(true), Vec::new(), 0);
    for _ in 0..60 * 90 {
        [&mut lively, &mut calm].into_iter().for_each(autoplay);
        let (lively, calm) = (picture(&lively), picture(&calm));
        assert!(
            calm.shapes.iter().all(|shape| lively.shapes.contains(shape))
                && calm.audio.sounds == lively.audio.sounds
        );
        effects += lively.shapes.len() - calm.shapes.len();
        heard.extend(calm.audio.sounds);
    }
    assert!(effects > 10_000 && heard.len() < 300 && Sound::ALL.iter().all(|sound| heard.contains(sound)));
}
