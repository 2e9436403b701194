//! Correcting a shot at the paddle, after seeing where it really went.

use super::Habits;
use super::meeting::{Meeting, NEAR};
use super::shot::{Landing, Shot};
use crate::lab::Setup;
use glam::Vec2;

/// A ball within this many pixels of its aim is on target.
const ON_TARGET: f32 = 2.5;
/// An arrival that is in a corner, or has the wrong slant, counts as this many pixels off.
const AWKWARD: f32 = 10.0;
/// The seconds of flight that may be added to bring the ball in at a better height.
const LONGEST_DETOUR: f32 = 15.0;

impl Shot {
    /// A game that serves its own way may bring the ball to a corner, where nothing can be told. On a wider
    /// court it has further to go, and so it arrives at another height.
    pub(super) fn with_a_longer_way(&self, landing: &Landing, habits: &Habits) -> Option<Setup> {
        let meeting = landing.meeting.as_ref().filter(|meeting| self.is_awkward(meeting))?;
        if habits.own_serve.is_none() || !habits.draws_other_courts {
            return None;
        }
        let (mut setup, velocity) = (landing.trace.setup.clone(), meeting.velocity_on_arrival());

        // Unfolded, the ball's way is a straight line on which each height comes twice: going down, then up.
        let top = setup.wall_thickness + setup.ball.size.y / 2.0;
        let period = 2.0 * (setup.court.y - 2.0 * top);
        let unfolded = |y: f32, heading: f32| if heading > 0.0 { y - top } else { period - (y - top) };
        let arrival = unfolded(meeting.touching().center().y, velocity.y);
        let still_to_go = |heading: f32| {
            (unfolded(setup.court.y / 2.0 + self.offset, heading) - arrival).rem_euclid(period)
        };
        let pixels =
            if self.outwards { still_to_go(self.offset) } else { still_to_go(1.0).min(still_to_go(-1.0)) };
        let seconds = Some(pixels / velocity.y.abs()).filter(|&seconds| seconds < LONGEST_DETOUR)?;

        let further = seconds * velocity.x.abs();
        if habits.places_the_ball {
            setup.court.x += further.round();
            setup.ball.pos.x += further.round();
        } else {
            setup.court.x *= 1.0 + further / meeting.way_across().max(setup.court.x / 2.0);
            setup.court.x = setup.court.x.round();
        }
        Some(setup)
    }

    /// If steering did not get the paddle there, it can start there instead.
    pub(super) fn with_the_paddle_in_place(&self, landing: &Landing, habits: &Habits) -> Option<Setup> {
        let meeting = landing.meeting.as_ref().filter(|meeting| self.pixels_off(meeting) > ON_TARGET)?;
        if !habits.places_the_paddle || self.detour > 0.0 || !self.is_within_reach(meeting) {
            return None;
        }
        let mut setup = landing.trace.setup.clone();
        setup.paddle.pos.y = self.place_for_the_paddle(meeting) - setup.paddle.size.y / 2.0;
        Some(setup)
    }

    /// A correction can make things worse. A ball that is served from the paddle moves with it, for one.
    pub(super) fn better_of(&self, first: Landing, second: Landing) -> Landing {
        let error = |landing: &Landing| match &landing.meeting {
            Some(meeting) if self.is_awkward(meeting) => self.pixels_off(meeting) + AWKWARD,
            Some(meeting) => self.pixels_off(meeting),
            None => f32::INFINITY,
        };
        if error(&second) < error(&first) { second } else { first }
    }

    /// Where the paddle's middle has to be, for the ball to touch it as the shot says.
    fn place_for_the_paddle(&self, meeting: &Meeting) -> f32 {
        meeting.touching().center().y - self.offset
    }

    fn pixels_off(&self, meeting: &Meeting) -> f32 {
        let paddle = meeting.trace.sights[meeting.contact()].paddle;
        paddle.map_or(0.0, |paddle| (paddle.center().y - self.place_for_the_paddle(meeting)).abs())
    }

    fn is_within_reach(&self, meeting: &Meeting) -> bool {
        let setup = &meeting.trace.setup;
        let margin = setup.wall_thickness + setup.paddle.size.y / 2.0;
        (margin..setup.court.y - margin).contains(&self.place_for_the_paddle(meeting))
    }

    fn is_awkward(&self, meeting: &Meeting) -> bool {
        let setup = &meeting.trace.setup;
        let margin = setup.wall_thickness + 3.0 * NEAR;
        let is_in_a_corner = !(margin..setup.court.y - margin).contains(&meeting.touching().center().y);
        let heads_inwards = meeting.velocity_on_arrival().y * self.offset < 0.0;
        is_in_a_corner || !self.is_within_reach(meeting) || self.outwards && heads_inwards
    }
}

impl Meeting {
    pub fn velocity_on_arrival(&self) -> Vec2 {
        self.trace.heading(self.contact() - 1).unwrap_or_default()
    }

    /// How many pixels the ball had gone to the right and back before it came here.
    fn way_across(&self) -> f32 {
        let places =
            || self.trace.balls().filter(|&(frame, _)| frame <= self.first).map(|(_, ball)| ball.left());
        let rightmost = places().fold(0.0, f32::max);
        2.0 * rightmost - places().next().unwrap_or_default() - self.touching().left()
    }
}
