//! The end of the game.

use super::{ball, require_a_flight};
use crate::checklist::play::losing::{self, Defeat, MOST_MISSES};
use crate::checklist::play::meeting::{Ending, NEAR, Surface};
use crate::checklist::play::{Player, Run, Trace, flight, shot};
use crate::checklist::see::Sight;
use crate::checklist::see::words::{self, Words};
use crate::checklist::{Verdict, blocked};
use crate::lab::{Rect, Setup};
use glam::Vec2;
use std::sync::Arc;

/// A y on the lab's court.
const FAR_ABOVE_THE_PADDLE: f32 = 170.0;

pub fn loss(player: &mut Player) -> Verdict {
    if player.habits.opening.ends_at_once {
        let trace = flight::first(player)?;
        return too_soon(&trace, trace.last());
    }
    require_a_flight(player)?;
    for wall in Surface::WALLS {
        for meeting in ball::shots_at(player, wall)?.iter().flat_map(|landing| &landing.meeting) {
            // Against an opponent, a new serve from the right end is a point won.
            let is_a_point_won = wall == Surface::Right
                && player.habits.has_opponent
                && !meeting.trace.ended
                && (meeting.ending == Ending::ServedAgain
                    || meeting
                        .trace
                        .balls()
                        .all(|(_, ball)| ball.pos.distance(meeting.touching().pos) < 2.0 * NEAR));
            if matches!(meeting.ending, Ending::Stopped | Ending::ServedAgain)
                && !meeting.is_disturbed()
                && !is_a_point_won
            {
                return too_soon(&meeting.trace, meeting.nearest);
            }
        }
    }

    // It is almost level, so that a ball which flies on behind the paddle does not come level with that again.
    let mut setup = Setup { ball_velocity: Vec2::new(-420.0, -12.0), ..Setup::default() };
    setup.ball.pos.y = FAR_ABOVE_THE_PADDLE;
    let (mut trace, (mut defeat, mut last_words)) =
        lose(player, "Kept the paddle out of the ball's way.", &setup)?;
    if defeat == Defeat::NeverMissed {
        // A paddle that cannot miss has paid for that.
        setup.paddle.pos.x = -10.0 * setup.paddle.size.y;
        (trace, (defeat, last_words)) = lose(player, "Put the paddle off the court.", &setup)?;
    }
    let (frame, saw, hint) = match defeat {
        Defeat::TooSoon(frame) => return too_soon(&trace, frame),
        Defeat::NeverMissed => return blocked("The ball could not be got past the paddle."),
        Defeat::Ended => {
            trace.require_no_breakdown()?;
            return nothing_else_ends_it(player, &trace, &last_words);
        }
        Defeat::WentOn(frame) => (frame, "The ball flew on, and so did the game.".to_owned(), ""),
        Defeat::BouncedOffTheEdge(frame) => (
            frame + 4,
            "The ball bounced off the left edge.".to_owned(),
            "There are three walls. The left side is open.",
        ),
        Defeat::ServesForEver => (
            trace.last(),
            format!("It was served again after each of {MOST_MISSES} misses."),
            "Count the misses. After the last life, end the loop or show a game-over screen.",
        ),
    };
    Err(trace.failure(frame, "Misses bring play to an end.", saw).hinting(hint).into())
}

/// What came of missing, and the words that had come onto the screen by the end.
fn lose(player: &mut Player, story: &str, setup: &Setup) -> Verdict<(Arc<Trace>, (Defeat, Words))> {
    let habits = player.habits.clone();
    player.watch(story, setup.clone(), |run| {
        let at_first = words::of(&run.picture);
        let defeat = losing::lose(run, &habits);
        (defeat, &words::of(&run.picture) - &at_first)
    })
}

/// Where the ball flies on after a loss, the other shots were over before one could show. So a slow ball is sent
/// past the paddle's face and at each wall, and is then watched for as long as the real loss took to show.
fn nothing_else_ends_it(player: &mut Player, real_loss: &Trace, last_words: &Words) -> Verdict {
    const CREEPING: Vec2 = Vec2::new(-1.5, 0.5);
    const SLOW: f32 = 40.0;
    let Some((left_in, _)) = real_loss.balls().rfind(|(_, ball)| ball.right() > 0.0) else { return Ok(()) };
    let delay = real_loss.sights[real_loss.last()].time - real_loss.sights[left_in].time;
    if delay < 2.0 * Trace::GLANCE || real_loss.stillness() > Trace::GLANCE {
        return Ok(());
    }
    let lab = Setup::default();
    for surface in [Surface::Paddle, Surface::Top, Surface::Bottom, Surface::Right] {
        let normal = surface.normal();
        let (story, ball, ball_velocity) = match surface {
            Surface::Paddle => {
                let touching = shot::touching(&lab, surface, FAR_ABOVE_THE_PADDLE - lab.paddle.center().y);
                (
                    "Let the ball creep past the paddle's face".to_owned(),
                    touching.moved(normal / 2.0),
                    CREEPING,
                )
            }
            wall => {
                let ball = shot::touching(&lab, wall, 230.0).moved(normal * SLOW / 2.0);
                (
                    format!("Sent the ball slowly at the {}", wall.name()),
                    ball,
                    (normal.perp() / 4.0 - normal) * SLOW,
                )
            }
        };
        let story = format!("{story}, and watched for {:.0} s.", delay + 1.5);
        let (trace, is_lost) = player.watch(&story, Setup { ball, ball_velocity, ..lab.clone() }, |run| {
            let deadline = run.now().time + delay + 1.5;
            // A game that closes may say something before that, which does not mean that it is lost.
            let says_so = |run: &Run| {
                !real_loss.ended && !last_words.is_empty() && last_words.is_subset(&words::of(&run.picture))
            };
            while !run.is_over() && !says_so(run) && run.now().time < deadline {
                run.wait(0.25);
            }
            run.trace.ended || says_so(run)
        })?;
        if is_lost && !trace.sights[trace.start..].iter().any(may_have_ended_it) {
            return too_soon(&trace, trace.last());
        }
    }
    Ok(())
}

/// Whether something is going on that a right game may end for: any ball at the left, or a point at the right.
fn may_have_ended_it(sight: &Sight) -> bool {
    const AT_THE_EDGE: f32 = 10.0;
    let Some(ball) = sight.ball else { return false };
    let is_past = |opponent: Rect| ball.right() > opponent.left();
    ball.left() < AT_THE_EDGE || sight.has_intruder || sight.opponent.is_some_and(is_past)
}

fn too_soon(trace: &Arc<Trace>, frame: usize) -> Verdict {
    let x =
        trace.sights[..=frame].iter().rev().find_map(|sight| sight.ball).unwrap_or(trace.setup.ball).left();
    let saw = format!("Play was over after frame {frame}, with the ball last seen at x = {x:.1}.");
    Err(trace.failure(frame, "The game runs until the ball reaches the left edge, x = 0.", saw).into())
}
