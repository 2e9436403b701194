//! Getting into play: past a title, a menu, a countdown or a key before the serve.
//!
//! The gentlest way is tried first, which is to wait, because Space may also pause.

use super::meeting::Surface;
use super::run::presses_a_key;
use super::{Frame, Player, Run, Trace};
use crate::checklist::Verdict;
use crate::checklist::see::words::{self, Words};
use crate::lab::{Canvas, Key, Keys, Setup};
use std::collections::VecDeque;

/// The seconds that a countdown may take.
const LONGEST_WAIT: f32 = 10.5;
/// The seconds before a key is pressed: at once, or after a screen that ignores keys at first.
const PAUSES: [f32; 2] = [0.1, 5.0];
const MOST_PRESSES: usize = 4;
const MOST_ATTEMPTS: usize = 60;
/// A ball that has gone this many pixels is flying, and not just bobbing.
const FLOWN: f32 = 40.0;

#[derive(Clone, Default)]
pub struct Opening {
    /// The frames that every run starts with.
    pub frames: Vec<Frame>,
    /// They, in words, or nothing if there are none.
    pub story: String,
    pub ball_flies: bool,
    /// Whether the game was over before the ball had gone anywhere.
    pub ends_at_once: bool,
    /// The words on the first screen, if it took a key to get past that.
    pub title: Words,
}

impl Opening {
    /// The keys that may make a resting ball move.
    pub fn serving_keys(&self) -> Vec<Keys> {
        let last = self.frames.iter().rfind(|frame| presses_a_key(frame)).map(|frame| frame.keys);
        last.into_iter().chain([Key::Space, Key::Enter].map(|key| Keys::NONE.pressing(key))).collect()
    }
}

#[derive(Clone, Copy)]
struct Press {
    pause: f32,
    keys: Keys,
}

/// What came of one way in.
struct Attempt {
    presses: Vec<Press>,
    opening: Opening,
    /// How many of these hold: there is a paddle, there is a ball, the ball flies, the paddle answers.
    signs_of_play: usize,
    /// The picture at the end of the wait, and what tells it from other screens.
    picture: Canvas,
    screen: (Words, usize),
    is_over: bool,
}

const ALL_SIGNS: usize = 4;

impl Attempt {
    /// A way in that ends the game at once has got further than one that stays on the title.
    fn rank(&self) -> (bool, bool, usize) {
        let is_for_show =
            self.signs_of_play < ALL_SIGNS && self.presses.is_empty() && !self.screen.0.is_empty();
        (self.opening.ball_flies && !is_for_show, self.opening.ends_at_once, self.signs_of_play)
    }
}

pub fn find(player: &mut Player) -> Verdict<Opening> {
    let mut best = attempt(player, Vec::new(), LONGEST_WAIT)?;
    let mut screens = vec![best.screen.clone()];
    let title = best.screen.0.clone();
    let mut waiting: VecDeque<Vec<Press>> = next_presses(player, &best).into();
    for _ in 0..MOST_ATTEMPTS {
        let Some(presses) = waiting.pop_front().filter(|_| best.signs_of_play < ALL_SIGNS) else { break };
        let tried = attempt(player, presses, LONGEST_WAIT)?;
        if !screens.contains(&tried.screen) {
            screens.push(tried.screen.clone());
            // A key that led somewhere is followed up before any other is tried.
            next_presses(player, &tried).into_iter().rev().for_each(|presses| waiting.push_front(presses));
        }
        if tried.rank() > best.rank() {
            best = tried;
        }
    }
    if !best.opening.ball_flies && !best.opening.ends_at_once {
        let without_the_wait = attempt(player, best.presses.clone(), 0.0)?;
        if without_the_wait.signs_of_play >= best.signs_of_play {
            best = without_the_wait;
            (best.opening.ball_flies, best.opening.ends_at_once) = (false, false);
        }
    }
    Ok(Opening { title: if best.presses.is_empty() { Words::new() } else { title }, ..best.opening })
}

/// What a person would try next on the screen that an attempt ended on.
fn next_presses(player: &Player, from: &Attempt) -> Vec<Vec<Press>> {
    if from.is_over || from.presses.len() == MOST_PRESSES {
        return Vec::new();
    }
    let mut keys = vec![Key::Space, Key::Enter];
    for key in words::keys_named(&from.picture).into_iter().chain([player.rules.down]) {
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    let buttons =
        words::texts(&from.picture).map(|(_, middle)| middle).filter(|middle| middle.is_finite()).take(6);
    let click = |point| Keys::NONE.pressing(Key::MouseLeft).pointing_at(point);
    let keys = keys.into_iter().take(8).map(|key| Keys::NONE.pressing(key));
    let tries: Vec<Keys> = keys.chain(buttons.chain([Setup::default().court / 2.0]).map(click)).collect();

    // A bare court, as in the lab's first steps, is not a screen that ignores keys for a while.
    let is_bare_court = from.screen.0.is_empty() && from.signs_of_play >= 2;
    let pauses = if is_bare_court { &PAUSES[..1] } else { &PAUSES[..] };
    let presses = pauses.iter().flat_map(|&pause| tries.iter().map(move |&keys| Press { pause, keys }));
    presses.map(|press| [&from.presses[..], &[press]].concat()).collect()
}

fn attempt(player: &mut Player, presses: Vec<Press>, longest_wait: f32) -> Verdict<Attempt> {
    let (up, down) = (player.rules.up, player.rules.down);
    let (trace, (picture, waited, flew_from, paddle_answers)) =
        player.watch("", Setup::default(), |run| {
            for press in &presses {
                run.wait(press.pause);
                run.open(&run.tap(press.keys));
            }
            let deadline = run.now().time + longest_wait;
            while !run.is_over() && run.now().time < deadline && lift_off(&run.trace).is_none() {
                run.wait(0.25);
            }
            let (picture, waited, flew_from) = (run.picture.clone(), run.trace.last(), lift_off(&run.trace));
            let paddle_answers = drift(run, down, 0.1) > 1.0 && drift(run, up, 0.4) < -1.0;
            (picture, waited, flew_from, paddle_answers)
        })?;

    // Behind a title, a ball may fly for show. A key that starts the real game makes it leap.
    let step = |frame: usize| Some(trace.sights[frame].ball?.pos.distance(trace.sights[frame - 1].ball?.pos));
    let usual_step =
        trace.velocity_before(waited, Trace::GLANCE).unwrap_or_default().length() * player.rules.max_dt;
    // A leap at a wall is a faulty bounce.
    let is_in_the_open = |frame: &usize| {
        let mut gaps = Surface::ALL
            .into_iter()
            .filter_map(|surface| surface.gap(&trace.setup, &trace.sights[frame - 1]));
        gaps.all(|gap| gap > usual_step)
    };
    let leaps = (waited + 1..=trace.last())
        .filter(is_in_the_open)
        .filter_map(step)
        .any(|step| step > 3.0 * usual_step + FLOWN);
    let flew_from = flew_from.filter(|_| trace.ended || !leaps && trace.stillness() < 0.3);
    let seen = trace.sights.get(waited).copied().unwrap_or_default();
    let has_ball = trace.balls().next().is_some() || trace.ball_is_nowhere();
    let signs = [seen.paddle.is_some(), has_ball, flew_from.is_some(), paddle_answers];
    let frames = trace.script[..flew_from.unwrap_or(waited).min(trace.script.len())].to_vec();
    let screen = (words::of(&picture), usize::from(signs[0]) + usize::from(signs[1]));
    let is_over = trace.ended || trace.breakdown.is_some();
    // Any other key may have chosen "quit".
    let is_gentle = |press: &Press| press.keys.is_down(Key::Space) || press.keys.is_down(Key::Enter);
    let has_ended = trace.ended && waited == trace.last() && presses.iter().all(is_gentle);
    let ends_at_once = flew_from.is_none() && (has_ended || has_ball && words::say_game_over(&screen.0));
    Ok(Attempt {
        opening: Opening {
            story: story(&presses, &frames),
            frames,
            ball_flies: flew_from.is_some(),
            ends_at_once,
            title: Words::new(),
        },
        presses,
        signs_of_play: signs.into_iter().filter(|&holds| holds).count(),
        picture,
        screen,
        is_over,
    })
}

/// The last frame before the ball flew off, if it has.
fn lift_off(trace: &Trace) -> Option<usize> {
    let balls: Vec<_> = trace.balls().map(|(frame, ball)| (frame, ball.center())).collect();
    let away = balls.iter().position(|(_, ball)| ball.distance(balls[0].1) > FLOWN)?;
    let distance = |index: usize| balls[index].1.distance(balls[away].1);
    let mut first = away;
    // A game with a fixed step may leave it where it is for a frame.
    while let Some(earlier) =
        (first.saturating_sub(2)..first).rev().find(|&earlier| distance(earlier) > distance(first) + 0.01)
    {
        first = earlier;
    }
    Some(balls[first].0)
}

/// How far down the paddle goes in a tenth of a second, after a key has been held for a while.
fn drift(run: &mut Run, key: Key, held_for: f32) -> f32 {
    run.pass(held_for, Keys::NONE.holding(key));
    let before = run.now().paddle;
    run.pass(0.1, Keys::NONE.holding(key));
    before.zip(run.now().paddle).map_or(0.0, |(before, after)| after.center().y - before.center().y)
}

fn story(presses: &[Press], frames: &[Frame]) -> String {
    let mut steps: Vec<String> = presses
        .iter()
        .flat_map(|press| press.keys.iter())
        .map(|key| format!("pressed {}", key.name()))
        .collect();
    let waited: f32 =
        frames.iter().rev().take_while(|frame| !presses_a_key(frame)).map(|frame| frame.dt).sum();
    if waited > 0.15 {
        steps.push(format!("waited {waited:.1} s"));
    }
    if steps.is_empty() { String::new() } else { format!("To get into play, {}. ", steps.join(" and ")) }
}
