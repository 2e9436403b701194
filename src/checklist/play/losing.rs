//! Missing on purpose, life after life, to see what comes of it.

use super::meeting::{self, LONGEST_REST, SLACK_WHEN_SHAKEN};
use super::rally::meet_the_ball;
use super::{Habits, Run, Steering, Trace};
use crate::checklist::see::FIXED_STEP;
use crate::checklist::see::words::{self, Words};
use crate::lab::Rect;

/// Enough for ten lives, also where there are several balls and not every miss costs one.
pub const MOST_MISSES: usize = 25;
/// The seconds that a game may take, after a miss, to end or to serve again.
const LONGEST_AFTERMATH: f32 = 6.0;
/// From this x on, a ball that is about to leave is watched in short frames.
const LAST_STRETCH: f32 = 45.0;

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
    let at_first = words::of(&run.picture);
    let mut during_play = Words::default();
    for misses in 0..MOST_MISSES {
        let missed = miss(run, habits.steering);
        let has_moved_on = run.trace.ended || !words::of(&run.picture).is_subset(&at_first);
        match missed {
            Ok(words) => during_play = words,
            // What was followed since the last miss was a decoration on the last screen, such as confetti.
            Err(Defeat::NeverMissed | Defeat::TooSoon(_)) if misses > 0 && has_moved_on => {
                return Defeat::Ended;
            }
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
        // The picture may lag the game by a fixed step, and the frame that ends it is not drawn.
        let has_left = leftmost.left() < (speed / 30.0).max(9.0);
        let is_a_leap = |pair: &[(usize, Rect)]| {
            let (before, now) = (&trace.sights[pair[0].0], &trace.sights[pair[1].0]);
            // A hit may start a shake. A serve from the paddle is a leap of no more than that, but follows a miss.
            let slack =
                if !has_left && (before.is_blurred || now.is_blurred) { SLACK_WHEN_SHAKEN } else { 4.0 };
            pair[1].1.left() - pair[0].1.left()
                > 1.7 * speed * (now.time - before.time).max(FIXED_STEP) + slack
        };
        // A ball that meets the paddle's end may be put back in front of it.
        let is_at_the_paddle = trace.sights[frame]
            .paddle
            .is_some_and(|paddle| paddle.grown(speed * FIXED_STEP).overlaps(&leftmost));
        let leapt = balls.windows(2).any(is_a_leap) && (has_left || !is_at_the_paddle);
        let (_, latest) = balls[balls.len() - 1];
        let came_back =
            !leapt && is_a_ball(trace, latest) && latest.left() > leftmost.left() + 2.0 * meeting::CLEAR;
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
        run.now().ball.is_some_and(|ball| is_a_ball(&run.trace, ball))
            && run
                .trace
                .velocity_before(run.trace.last(), 0.2)
                .is_some_and(|velocity| velocity.length() > 30.0)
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

/// Whether this has a size that the ball had in its first life. A lost ball may burst into smaller pieces.
fn is_a_ball(trace: &Trace, rect: Rect) -> bool {
    const ALIKE: f32 = 0.1;
    let mut first_life = trace.balls().take_while(|(_, ball)| ball.left() >= 0.0);
    first_life.any(|(_, ball)| rect.size.distance(ball.size) < ALIKE * ball.size.length())
}
