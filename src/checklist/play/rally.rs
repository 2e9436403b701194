//! Longer play: seeded rallies with uneven dt, and missing on purpose until the game ends.

use super::meeting::{self, LONGEST_REST, Meeting, Surface};
use super::run::SHORTEST_DT;
use super::shot::LONGEST_STEP;
use super::{Film, Frame, Habits, Player, Run, Steering, Trace, other_court};
use crate::checklist::see::words::{self, Words};
use crate::checklist::{Failure, Finding, Verdict};
use crate::lab::{Keys, Random, Rect, Setup};
use glam::Vec2;
use std::sync::Arc;

/// Enough for ten lives, also where there are several balls and not every miss costs one.
pub const MOST_MISSES: usize = 25;
/// The seconds that the ball may take to come back to the paddle.
const LONGEST_RETURN: f32 = 20.0;
/// The seconds that a game may take, after a miss, to end or to serve again.
const LONGEST_AFTERMATH: f32 = 6.0;
/// From this x on, a ball that is about to leave is watched in short frames.
const LAST_STRETCH: f32 = 45.0;

/// Keeps the ball in play for some hits, aiming each at another part of the paddle.
pub fn keep_up(run: &mut Run, steering: Steering, hits: usize, random: &mut Random) {
    for _ in 0..hits {
        let offset = random.between(-0.3, 0.3) * run.trace.setup.paddle.size.y;
        if !meet_the_ball(run, steering, |y| y - offset) {
            return;
        }
        let usual_dt = run.dt;
        let speed = run.ball().map_or(0.0, |(_, velocity)| velocity.x.abs());
        run.dt = usual_dt.min(LONGEST_STEP / speed).max(SHORTEST_DT);
        run.pass(0.4, Keys::NONE);
        run.dt = usual_dt;
        if Surface::Paddle.gap(&run.trace.setup, &run.now()).is_none_or(|gap| gap < 0.0) {
            return;
        }
    }
}

/// Plays until the ball is about to reach the paddle, steering to `aim` of where it will. Says whether it came.
fn meet_the_ball(run: &mut Run, steering: Steering, aim: impl Fn(f32) -> f32) -> bool {
    const MARGIN: f32 = 0.12;
    let deadline = run.now().time + LONGEST_RETURN;
    let field = Rect::new(Vec2::ZERO, run.trace.setup.court).grown(2.0 * meeting::SINKING);
    while !run.is_over() && run.now().time < deadline && run.trace.stillness() < 2.0 * LONGEST_REST {
        match run.arrival() {
            _ if run.now().ball.is_some_and(|ball| !field.contains(ball.center())) => return false,
            Some((_, seconds)) if seconds < 1.5 * MARGIN => return true,
            Some((y, seconds)) if steering.nudge(run, aim(y), (seconds - MARGIN).min(1.0)) => {}
            Some((_, seconds)) => run.pass((seconds - MARGIN).min(0.4), Keys::NONE),
            None if run.trace.last() == run.trace.start => run.wait(Trace::GLANCE),
            None => run.wait(0.25),
        }
    }
    false
}

/// The seeded rallies. Several checks judge them, each for its own kind of fault.
pub fn rallies(player: &mut Player) -> Verdict<Vec<Arc<Trace>>> {
    let second_court = if player.habits.draws_other_courts { other_court() } else { Setup::default() };
    let mut traces = Vec::new();
    for (seed, mut setup, hits) in [(1, Setup::default(), 2), (2, second_court, 3)] {
        if player.habits.own_serve.is_none() {
            let mut random = Random::new(seed);
            setup.ball_velocity =
                Vec2::new(-400.0, random.between(250.0, 450.0) * if seed == 1 { 1.0 } else { -1.0 });
        }
        let (steering, max_dt) = (player.habits.steering, player.rules.max_dt);
        let story = format!(
            "Played rally {seed}, on a court of {} x {}, with an uneven dt of up to {max_dt}.",
            setup.court.x, setup.court.y
        );
        traces.push(player.play(&story, setup, |run| {
            run.unevenness = Some(Random::new(seed));
            keep_up(run, steering, hits, &mut Random::new(seed));
        })?);
    }
    Ok(traces)
}

/// Judges each undisturbed meeting with these surfaces in the rallies. A failure is cut down to its shortest replay.
pub fn judge(player: &mut Player, surfaces: &[Surface], judge: impl Fn(&Meeting) -> Verdict) -> Verdict {
    for trace in rallies(player)? {
        for meeting in surfaces.iter().flat_map(|&surface| meeting::meetings(&trace, surface)) {
            let is_blurred =
                trace.sights[meeting.first - 1..=meeting.last].iter().any(|sight| sight.is_blurred);
            if let (false, Err(Finding::Failed(failure))) =
                (is_blurred || meeting.is_disturbed(), judge(&meeting))
            {
                return Err(shortest(player, &meeting, &judge)?.unwrap_or(*failure).into());
            }
        }
    }
    Ok(())
}

/// Starts the ball and the paddle where they were shortly before a fault, and plays the same frames from
/// there, going further back until the fault shows again.
fn shortest(
    player: &mut Player,
    fault: &Meeting,
    judge: &impl Fn(&Meeting) -> Verdict,
) -> Verdict<Option<Failure>> {
    let whole = &fault.trace;
    for lead in [2, 4, 8, 16, 32] {
        let Some(from) = fault.first.checked_sub(lead).filter(|&from| from > whole.start) else { break };
        let sight = whole.sights[from];
        let (Some(ball), Some(paddle), Some(ball_velocity)) =
            (sight.ball, sight.paddle, whole.velocity(from, from + 1))
        else {
            continue;
        };
        let ball = Rect::from_center(ball.center(), whole.setup.ball.size);
        let paddle = Rect::from_center(paddle.center(), whole.setup.paddle.size);
        let frames: &[Frame] = &whole.script[from..(fault.last + 1).min(whole.script.len())];
        let story = format!(
            "Played a rally with uneven dt, and cut it down to {} frames that start with the ball at {}, moving at {} px/s.",
            frames.len(),
            super::pair(ball.pos),
            super::pair(ball_velocity)
        );
        let setup = Setup { ball, paddle, ball_velocity, ..whole.setup.clone() };
        let trace = player.play(&story, setup, |run| run.perform(frames))?;
        let again =
            meeting::meetings(&trace, fault.surface).into_iter().find(|again| again.ending == fault.ending);
        if let Some(Err(Finding::Failed(failure))) = again.as_ref().map(judge) {
            return Ok(Some(*failure));
        }
    }
    Ok(None)
}

/// Plays on the lab's own court, from the opening through a rally to the loss.
pub fn showing(player: &mut Player) -> Option<Film> {
    const HITS: usize = 2;
    const DT: f32 = 0.033;
    /// A longer game is filmed at a lower rate.
    const MOST_PICTURES: usize = 1200;
    let habits = player.habits.clone();
    let played = player.watch("Played a game.", Setup::default(), |run| {
        run.dt = run.dt.min(DT);
        if habits.opening.ball_flies {
            keep_up(run, habits.steering, HITS, &mut Random::new(1));
            lose(run, &habits);
        } else {
            // There may still be a paddle to show.
            habits.steering.ways().into_iter().for_each(|(_, keys)| run.pass(0.6, keys));
        }
        run.wait(0.6);
    });
    let (trace, ()) = played.ok()?;
    let stride = trace.sights.len().div_ceil(MOST_PICTURES).max(1);
    let film = player.film(&trace, trace.last(), stride)?;
    // A crowded picture fills the film before its end, and then the opening has gone.
    let sparser =
        2 * stride * (film.first_frame + film.snapshots.len()).div_ceil(film.snapshots.len().max(1));
    if film.first_frame > 0 { player.film(&trace, trace.last(), sparser) } else { Some(film) }
}

/// What came of missing the ball again and again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Defeat {
    /// `is_running` turned false, or a screen came up that waits.
    Ended,
    /// Play stopped in this frame, before the ball had reached the left edge.
    TooSoon(usize),
    /// The ball left in this frame, and nothing came of it.
    WentOn(usize),
    /// The ball turned back at the left edge in this frame.
    BouncedOffTheEdge(usize),
    ServesForEver,
    /// The ball could not be got past the paddle.
    NeverMissed,
}

/// Keeps the paddle out of the ball's way, life after life.
pub fn lose(run: &mut Run, habits: &Habits) -> Defeat {
    let mut during_play = Words::default();
    for misses in 0..MOST_MISSES {
        match miss(run, habits.steering) {
            Ok(words) => during_play = words,
            // Play has stopped with this ball in the court, so another one must have gone out.
            Err(Defeat::NeverMissed) if misses > 0 && run.trace.stillness() > LONGEST_REST => {}
            Err(defeat) => return defeat,
        }
        if let Some(defeat) = aftermath(run, habits, &during_play) {
            return defeat;
        }
    }
    Defeat::ServesForEver
}

/// Lets the ball out on the left. Returns the words that were on the screen while it was in play.
fn miss(run: &mut Run, steering: Steering) -> Result<Words, Defeat> {
    const ATTEMPTS: usize = 6;
    let (height, usual_dt) = (run.trace.setup.court.y, run.dt);
    let mut defeat = Defeat::NeverMissed;
    for _ in 0..ATTEMPTS {
        let paddle = run.now().paddle.map_or(0.0, |paddle| paddle.center().y);
        let out_of_the_way = |y: f32| match y {
            _ if (y - paddle).abs() > height / 5.0 => paddle,
            _ if y < height / 2.0 => y + height / 4.0,
            _ => y - height / 4.0,
        };
        if !meet_the_ball(run, steering, out_of_the_way) {
            let is_at_the_edge = run.now().ball.is_none_or(|ball| ball.left() < LAST_STRETCH / 2.0);
            return Err(match (run.trace.ended, is_at_the_edge) {
                (true, true) => Defeat::Ended,
                (true, false) => Defeat::TooSoon(run.trace.last()),
                (false, _) => defeat,
            });
        }
        let during_play = words::of(&run.picture);
        let (from, speed) = (run.trace.last(), run.ball().map_or(1.0, |(_, velocity)| -velocity.x));
        while !run.is_over()
            && run.ball().is_some_and(|(ball, velocity)| velocity.x < 0.0 && ball.right() > 0.0)
        {
            run.dt = if run.now().ball.is_some_and(|ball| ball.left() < 2.0 * LAST_STRETCH) {
                0.008
            } else {
                usual_dt
            };
            run.wait(Trace::GLANCE / 2.0);
        }
        run.dt = usual_dt;
        run.wait(0.25);

        let trace = &run.trace;
        let balls: Vec<(usize, Rect)> = trace.balls().filter(|&(frame, _)| frame >= from).collect();
        let Some(&(frame, leftmost)) = balls.iter().min_by(|a, b| a.1.left().total_cmp(&b.1.left())) else {
            break;
        };
        let is_a_leap = |pair: &[(usize, Rect)]| {
            let seconds = trace.sights[pair[1].0].time - trace.sights[pair[0].0].time;
            pair[1].1.left() - pair[0].1.left() > 1.7 * speed * seconds.max(0.02) + 4.0
        };
        let leapt = balls.windows(2).any(is_a_leap);
        let came_back = !leapt && balls[balls.len() - 1].1.left() > leftmost.left() + 2.0 * meeting::CLEAR;
        // The picture may lag the game by a fixed step, and the frame that ends it is not drawn.
        let has_left = leftmost.left() < (speed / 30.0).max(9.0);
        match (came_back, has_left) {
            (false, true) => return Ok(during_play),
            (false, false) if run.trace.breakdown.is_none() => return Err(Defeat::TooSoon(frame)),
            (true, true) => defeat = Defeat::BouncedOffTheEdge(frame),
            _ => {}
        }
    }
    Err(defeat)
}

/// Watches what follows a miss. `None` if it is another serve.
fn aftermath(run: &mut Run, habits: &Habits, during_play: &Words) -> Option<Defeat> {
    let missed = run.trace.last();
    let is_in_court =
        |run: &Run| run.now().ball.is_some_and(|ball| ball.left() > run.trace.setup.paddle.left().max(0.0));
    let flies = |run: &Run| {
        run.trace.velocity_before(run.trace.last(), 0.2).is_some_and(|velocity| velocity.length() > 30.0)
    };
    let new_words =
        |run: &Run| -> Words { words::of(&run.picture).difference(during_play).cloned().collect() };
    let mut keys_to_try = habits.opening.serving_keys().into_iter();
    loop {
        let deadline = run.now().time + LONGEST_AFTERMATH;
        let mut in_play_for = 0;
        while run.now().time < deadline {
            let new = new_words(run);
            let is_title =
                !new.is_empty() && new.is_subset(&habits.opening.title) && !words::only_ask_for_a_serve(&new);
            if run.is_over() || is_title || words::say_game_over(&words::of(&run.picture)) {
                return Some(Defeat::Ended);
            }
            // The leap to a new serve looks like flight too, but only for a moment.
            in_play_for = if is_in_court(run) && flies(run) { in_play_for + 1 } else { 0 };
            if in_play_for > 2 {
                return None;
            }
            run.wait(0.15);
        }
        let new = new_words(run);
        if new.is_empty() && flies(run) {
            return Some(Defeat::WentOn(missed));
        }
        let waits_for_a_serve = words::only_ask_for_a_serve(&new) && (is_in_court(run) || !new.is_empty());
        match keys_to_try.next() {
            Some(keys) if waits_for_a_serve => run.perform(&run.tap(keys)),
            _ => return Some(Defeat::Ended),
        }
    }
}
