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
const MOST_LIVES: usize = 10;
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
    /// Whether it got to a court that stays, and is not just the backdrop of a title.
    is_on_court: bool,
    /// Whether words of the first screen have gone.
    has_left_the_title: bool,
    /// The picture at the end of the wait, and what tells it from other screens.
    picture: Canvas,
    screen: (Words, usize),
    is_over: bool,
}

const ALL_SIGNS: usize = 4;

impl Attempt {
    /// Earlier parts count for more. A key that ends the game has got further than one that stays on the title.
    /// But if there is a court without that key, as in an unfinished game, the key only quits.
    fn rank(&self) -> (bool, bool, bool, usize, bool) {
        let Opening { ball_flies, ends_at_once, .. } = self.opening;
        let is_for_show =
            self.signs_of_play < ALL_SIGNS && self.presses.is_empty() && !self.screen.0.is_empty();
        (
            ball_flies && !is_for_show,
            self.is_on_court,
            ends_at_once,
            self.signs_of_play,
            self.has_left_the_title,
        )
    }
}

pub fn find(player: &mut Player) -> Verdict<Opening> {
    let mut best = attempt(player, Vec::new(), LONGEST_WAIT, &Words::new())?;
    let mut screens = vec![best.screen.clone()];
    let title = best.screen.0.clone();
    let (just_waiting, signs_without_a_key) = (best.opening.clone(), best.signs_of_play);
    let mut waiting: VecDeque<Vec<Press>> = next_presses(player, &best).into();
    for _ in 0..MOST_ATTEMPTS {
        let Some(presses) = waiting.pop_front().filter(|_| best.signs_of_play < ALL_SIGNS) else { break };
        let tried = attempt(player, presses, LONGEST_WAIT, &title)?;
        if !screens.contains(&tried.screen) {
            screens.push(tried.screen.clone());
            // A key that led somewhere is followed up before any other is tried.
            next_presses(player, &tried).into_iter().rev().for_each(|presses| waiting.push_front(presses));
        }
        if tried.rank() > best.rank() {
            best = tried;
        }
    }
    // A key that changed nothing is no part of the way in.
    if just_waiting.ball_flies && best.screen == screens[0] && best.signs_of_play == signs_without_a_key {
        return Ok(just_waiting);
    }
    if !best.opening.ball_flies && !best.opening.ends_at_once {
        best = without_a_flight(player, best, &title)?;
    }
    Ok(Opening { title: if best.presses.is_empty() { Words::new() } else { title }, ..best.opening })
}

/// The way into a game whose ball never flies. Either each serve is lost at once, or there is nothing to wait for.
fn without_a_flight(player: &mut Player, best: Attempt, title: &Words) -> Verdict<Attempt> {
    if words::only_ask_for_a_serve(&best.screen.0) {
        for key in words::keys_named(&best.picture) {
            let serves = [Press { pause: PAUSES[0], keys: Keys::NONE.pressing(key) }; MOST_LIVES];
            let tried = attempt(player, [&best.presses[..], &serves].concat(), 0.0, title)?;
            if tried.opening.ends_at_once && tried.rank() > best.rank() {
                return Ok(tried);
            }
        }
    }
    let mut without_the_wait = attempt(player, best.presses.clone(), 0.0, title)?;
    (without_the_wait.opening.ball_flies, without_the_wait.opening.ends_at_once) = (false, false);
    Ok(if without_the_wait.signs_of_play >= best.signs_of_play { without_the_wait } else { best })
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

fn attempt(player: &mut Player, presses: Vec<Press>, longest_wait: f32, title: &Words) -> Verdict<Attempt> {
    let (up, down) = (player.rules.up, player.rules.down);
    let (trace, (picture, waited, flew_from, is_over, paddle_answers)) =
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
            let is_over = run.is_over();
            let paddle_answers = drift(run, down, 0.1) > 1.0 && drift(run, up, 0.4) < -1.0;
            (picture, waited, flew_from, is_over, paddle_answers)
        })?;

    let flew_from =
        flew_from.filter(|_| trace.ended || !leaps_after(&trace, waited) && trace.stillness() < 0.3);
    let seen = trace.sights.get(waited).copied().unwrap_or_default();
    let has_ball = trace.balls().next().is_some() || trace.ball_is_nowhere();
    let signs = [seen.paddle.is_some(), has_ball, flew_from.is_some(), paddle_answers];
    let screen = (words::of(&picture), usize::from(signs[0]) + usize::from(signs[1]));
    let has_left_the_title = !title.is_subset(&screen.0);
    let shows_a_court = seen.paddle.is_some() && (screen.0.is_empty() || has_left_the_title);

    let is_gentle = |press: &Press| press.keys.is_down(Key::Space) || press.keys.is_down(Key::Enter);
    let may_have_chosen_to_quit = words::offer_to_quit(&screen.0) && !presses.iter().all(is_gentle);
    let has_ended = is_over && trace.ended && !may_have_chosen_to_quit;
    let ends_at_once = flew_from.is_none() && (has_ended || has_ball && words::say_game_over(&screen.0));
    // The frame that ends a game is not drawn. If a key brought that about, it belongs to the way in.
    let length = flew_from.unwrap_or(waited + usize::from(has_ended && !presses.is_empty()));
    let frames = trace.script[..length.min(trace.script.len())].to_vec();
    Ok(Attempt {
        opening: Opening {
            story: story(&frames),
            frames,
            ball_flies: flew_from.is_some(),
            ends_at_once,
            title: Words::new(),
        },
        presses,
        signs_of_play: signs.into_iter().filter(|&holds| holds).count(),
        is_on_court: paddle_answers || shows_a_court && !has_ended,
        has_left_the_title,
        picture,
        screen,
        is_over,
    })
}

/// Behind a title, a ball may fly for show. A key that starts the real game makes it leap.
fn leaps_after(trace: &Trace, waited: usize) -> bool {
    let step = |frame: usize| Some(trace.sights[frame].ball?.pos.distance(trace.sights[frame - 1].ball?.pos));
    let usual_step =
        trace.velocity_before(waited, Trace::GLANCE).unwrap_or_default().length() * trace.rules.max_dt;
    // A leap at a wall is a faulty bounce.
    let is_in_the_open = |frame: &usize| {
        let mut gaps = Surface::ALL
            .into_iter()
            .filter_map(|surface| surface.gap(&trace.setup, &trace.sights[frame - 1]));
        gaps.all(|gap| gap > usual_step)
    };
    let mut steps = (waited + 1..=trace.last()).filter(is_in_the_open).filter_map(step);
    steps.any(|step| step > 3.0 * usual_step + FLOWN)
}

/// The last frame before the ball flew off, if it has.
fn lift_off(trace: &Trace) -> Option<usize> {
    let balls: Vec<_> = trace.balls().map(|(frame, ball)| (frame, ball.center())).collect();
    // Where the ball is drawn at NaN, a piece of scenery may be taken for it. That has not been seen to move.
    let is_scenery =
        |frame: usize| trace.sights[frame].has_lost_its_place && !trace.sights[frame].ball_is_known;
    let away =
        balls.iter().position(|&(frame, ball)| ball.distance(balls[0].1) > FLOWN && !is_scenery(frame))?;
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

fn story(frames: &[Frame]) -> String {
    let keys = frames.iter().filter(|frame| presses_a_key(frame)).flat_map(|frame| frame.keys.iter());
    let mut steps: Vec<String> = keys.map(|key| format!("pressed {}", key.name())).collect();
    let waited: f32 =
        frames.iter().rev().take_while(|frame| !presses_a_key(frame)).map(|frame| frame.dt).sum();
    if waited > 0.15 {
        steps.push(format!("waited {waited:.1} s"));
    }
    if steps.is_empty() { String::new() } else { format!("To get into play, {}. ", steps.join(" and ")) }
}
