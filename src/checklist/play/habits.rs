//! What a game takes from `Setup`, and what it does its own way. Every later run is arranged to suit.

use super::opening::Opening;
use super::survey::{Survey, survey};
use super::{Player, Steering, flight};
use crate::checklist::Verdict;
use crate::lab::{Rect, Setup};
use glam::Vec2;

/// A piece that is drawn within this many pixels of where `Setup` puts it is taken to start there.
const NEAR_ITS_START: f32 = 40.0;

#[derive(Clone, Default)]
pub struct Habits {
    pub opening: Opening,
    /// How it looks on a court with other sizes.
    pub other_court: Option<Survey>,
    /// A game that does not draw that court has paid for that in `starts`, and is spared it.
    pub draws_other_courts: bool,
    /// Whether the paddle, and the ball, start where `Setup` says on a court with other sizes.
    pub places_the_paddle: bool,
    pub places_the_ball: bool,
    /// The velocity that it serves with on the lab's court, if it does not take that from `Setup`.
    pub own_serve: Option<Vec2>,
    /// Whether its ball leaves out dt, and is given a far smaller velocity for that.
    pub is_tamed: bool,
    pub has_opponent: bool,
    pub steering: Steering,
    hush: Hush,
}

/// A way to keep the ball from interfering while something else is judged.
#[derive(Clone, Copy, Default)]
enum Hush {
    #[default]
    SlowBall,
    WideCourt,
    BallOffCourt,
}

/// A court on which nothing is where the lab's is.
pub fn other_court() -> Setup {
    Setup {
        court: Vec2::new(800.0, 600.0),
        wall_thickness: 24.0,
        paddle: Rect::xywh(90.0, 230.0, 20.0, 140.0),
        ball: Rect::xywh(350.0, 270.0, 12.0, 12.0),
        ..Setup::default()
    }
}

impl Habits {
    /// That court, with the ball out of the way.
    pub fn hushed(&self, setup: Setup) -> Setup {
        const ROOM: Vec2 = Vec2::new(2000.0, 0.0);
        let slow = Setup { ball_velocity: Vec2::new(12.0, -8.0), ..setup };
        match self.hush {
            Hush::SlowBall => slow,
            Hush::WideCourt => Setup { court: slow.court + 2.0 * ROOM, ball: slow.ball.moved(ROOM), ..slow },
            Hush::BallOffCourt => Setup { ball: slow.ball.moved(-ROOM), ..slow },
        }
    }
}

pub fn learn(player: &mut Player) -> Verdict {
    let survey =
        survey(player, "Looked at a new game on a court of 800 x 600 with other sizes.", other_court())?;
    let other = &survey.trace;
    let starts_at = |first: Option<(usize, Rect)>, place: Rect| {
        first.is_some_and(|(_, rect)| rect.center().distance(place.center()) < NEAR_ITS_START)
    };
    player.habits.places_the_paddle = starts_at(other.paddles().next(), other.setup.paddle);
    player.habits.places_the_ball = starts_at(other.balls().next(), other.setup.ball);
    player.habits.draws_other_courts = player.habits.places_the_paddle && survey.missing_wall.is_none();
    player.habits.has_opponent =
        other.paddles().next().is_some_and(|(frame, _)| other.sights[frame].opponent.is_some());
    player.habits.other_court = Some(survey);
    if player.habits.opening.ball_flies {
        player.habits.own_serve = flight::own_serve(player)?;
    }
    player.habits.hush = find_hush(player)?;
    player.habits.steering = Steering::learn(player)?;
    Ok(())
}

/// The first way that keeps the game going with the ball far from the paddle, or else that keeps it going.
fn find_hush(player: &mut Player) -> Verdict<Hush> {
    let mut lasting = None;
    for hush in [Hush::SlowBall, Hush::WideCourt, Hush::BallOffCourt] {
        player.habits.hush = hush;
        let setup = player.habits.hushed(Setup::default());
        let trace = player.play("Watched for a second.", setup, |run| run.wait(1.0))?;
        if trace.ended || trace.breakdown.is_some() {
            continue;
        }
        if trace.balls().next_back().is_none_or(|(_, ball)| ball.left() > 400.0) {
            return Ok(hush);
        }
        lasting = lasting.or(Some(hush));
    }
    Ok(lasting.unwrap_or_default())
}
