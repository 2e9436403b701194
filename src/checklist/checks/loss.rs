//! The end of the game.

use super::{ball, require_a_flight};
use crate::checklist::play::meeting::{Ending, NEAR, Surface};
use crate::checklist::play::rally::{self, Defeat, MOST_MISSES};
use crate::checklist::play::{Player, Trace, flight};
use crate::checklist::{Verdict, blocked};
use crate::lab::Setup;
use glam::Vec2;
use std::sync::Arc;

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

    let mut setup = Setup { ball_velocity: Vec2::new(-420.0, -190.0), ..Setup::default() };
    let (mut trace, mut defeat) = lose(player, "Kept the paddle out of the ball's way.", &setup)?;
    if defeat == Defeat::NeverMissed {
        // A paddle that cannot miss has paid for that.
        setup.paddle.pos.x = -10.0 * setup.paddle.size.y;
        (trace, defeat) = lose(player, "Put the paddle off the court.", &setup)?;
    }
    let (frame, saw, hint) = match defeat {
        Defeat::TooSoon(frame) => return too_soon(&trace, frame),
        Defeat::NeverMissed => return blocked("The ball could not be got past the paddle."),
        Defeat::Ended => return trace.require_no_breakdown(),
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

fn lose(player: &mut Player, story: &str, setup: &Setup) -> Verdict<(Arc<Trace>, Defeat)> {
    let habits = player.habits.clone();
    player.watch(story, setup.clone(), |run| rally::lose(run, &habits))
}

fn too_soon(trace: &Arc<Trace>, frame: usize) -> Verdict {
    let x =
        trace.sights[..=frame].iter().rev().find_map(|sight| sight.ball).unwrap_or(trace.setup.ball).left();
    let saw = format!("Play stopped after frame {frame}, with the ball last seen at x = {x:.1}.");
    Err(trace.failure(frame, "The game runs until the ball reaches the left edge, x = 0.", saw).into())
}
