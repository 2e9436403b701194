//! The computer player. It works out where the ball will arrive, but late and not quite right.

use super::rules::Strength;
use super::sweep::Body;
use super::world::{Ball, BallState, Paddle, TICK};
use crate::lab::Random;
use glam::DVec2;

/// The ball speed, in px/s, at which the aiming error is as listed. Faster balls are misjudged more.
const USUAL_SPEED: f64 = 600.0;

/// Where the flawless player takes each hit in turn, in twelfths of the paddle from its middle.
const AIM_POINTS: [f64; 7] = [-3.0, 0.0, 3.0, -1.0, 2.0, -2.0, 1.0];

pub struct Computer {
    /// Seconds from a change of course until it acts on it.
    reaction: f64,
    /// The most that its aim is off, in paddle lengths.
    error: f64,
    random: Random,
    /// The arrival that it has noticed, when it will react to it, and what it aims for meanwhile.
    noticed: Option<f64>,
    reacts_in: Option<f64>,
    aim: Option<f64>,
}

impl Computer {
    pub fn new(strength: Strength, seed: u64) -> Self {
        let (reaction, error) = match strength {
            Strength::Easy => (0.5, 1.25),
            Strength::Normal => (0.3, 0.85),
            Strength::Hard => (0.15, 0.6),
        };
        Self { reaction, error, random: Random::new(seed), noticed: None, reacts_in: None, aim: None }
    }

    /// The steering for one tick.
    pub fn steer(&mut self, paddle: &Paddle, balls: &[Ball], field: Body) -> DVec2 {
        let arrival = next_arrival(paddle, balls, field);
        let place = arrival.map(|(place, _)| place);
        let unchanged =
            place.zip(self.noticed).map_or(place == self.noticed, |(new, old)| (new - old).abs() < 1.0);
        if !unchanged {
            self.noticed = place;
            self.reacts_in = self.reacts_in.or(Some(self.reaction));
        }
        self.reacts_in = self.reacts_in.map(|seconds| seconds - TICK);
        if self.reacts_in.take_if(|seconds| *seconds <= 0.0).is_some() {
            // Two draws added together make small errors commoner than large ones.
            let slip = f64::from(self.random.between(-0.5, 0.5) + self.random.between(-0.5, 0.5));
            let spread = self.error * paddle.body.size().dot(along(paddle));
            self.aim = arrival.map(|(place, speed)| place + slip * spread * (speed / USUAL_SPEED).sqrt());
        }
        towards(paddle, self.aim, field, f64::from(paddle.rules.speed) * TICK)
    }
}

/// The steering of a player with no delay and no error, who can act only once a frame.
/// They use another part of the paddle for each hit, so that the rally does not fall into a rut.
pub fn ideal_steering(paddle: &Paddle, balls: &[Ball], field: Body, hits: u32) -> DVec2 {
    let length = paddle.body.size().dot(along(paddle));
    let off_center = AIM_POINTS[hits as usize % AIM_POINTS.len()] * length / 12.0;
    let place = next_arrival(paddle, balls, field).map(|(place, _)| place + off_center);
    towards(paddle, place, field, length / 8.0)
}

fn along(paddle: &Paddle) -> DVec2 {
    paddle.facing.perp().abs()
}

/// Heads for `aim`, or for the middle when there is nothing to aim for.
fn towards(paddle: &Paddle, aim: Option<f64>, field: Body, near_enough: f64) -> DVec2 {
    let along = along(paddle);
    let gap = aim.unwrap_or(field.center().dot(along)) - paddle.body.center().dot(along);
    if gap.abs() <= near_enough { DVec2::ZERO } else { along * gap.signum() }
}

/// Where along its line the paddle meets the ball that comes soonest, and that ball's speed.
/// Bounces off the sides of `field` are foreseen; bricks and inner walls are not.
fn next_arrival(paddle: &Paddle, balls: &[Ball], field: Body) -> Option<(f64, f64)> {
    let (facing, along) = (paddle.facing, along(paddle));
    let coming = balls.iter().filter(|ball| ball.state == BallState::Flying).filter_map(|ball| {
        let reach = (ball.body.size() + paddle.body.size()).dot(facing.abs()) / 2.0;
        let ahead = (ball.body.center() - paddle.body.center()).dot(facing);
        let closing = -ball.velocity.dot(facing);
        (closing > 0.0 && ahead > 0.0).then(|| ((ahead - reach) / closing, ball))
    });
    let (seconds, ball) = coming.min_by(|a, b| a.0.total_cmp(&b.0))?;

    // Fly straight on through the walls, then fold the path back into the court.
    let low = (field.min + ball.body.size() / 2.0).dot(along);
    let span = (field.size() - ball.body.size()).dot(along);
    let straight = (ball.body.center() + ball.velocity * seconds).dot(along) - low;
    let folded = span - (straight.rem_euclid(2.0 * span) - span).abs();
    Some((low + folded, ball.velocity.length()))
}
