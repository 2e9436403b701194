//! Capsules that fall towards a paddle, and what catching one does.

use super::rules::{PowerUp, Rules, Team};
use super::sweep::Body;
use super::world::{Ball, BallState, Event, TICK, World};
use glam::DVec2;

const CAPSULE: DVec2 = DVec2::new(96.0, 28.0);
const WIDER: f64 = 1.6;
const SLOWER: f64 = 0.6;
/// The angles, in radians, at which two new balls leave the one that they come from.
const SPLITS: [f64; 2] = [-0.35, 0.35];

#[derive(Clone, Copy)]
pub struct Capsule {
    pub kind: PowerUp,
    pub body: Body,
    pub velocity: DVec2,
}

#[derive(Default)]
pub struct PowerUps {
    pub falling: [Option<Capsule>; 8],
    /// For each team and kind, how many seconds it still lasts.
    pub seconds_left: [[f64; PowerUp::ALL.len()]; 2],
    /// The broken bricks, or the returns, so far.
    earned: u32,
}

impl PowerUps {
    pub fn on(&mut self, rules: &Rules, event: Event, ball: &Ball) {
        let place = match event {
            _ if rules.power_ups.kinds.is_empty() => return,
            Event::Brick { broke: true } => ball.body.center(),
            Event::Returned { .. } if rules.bricks.is_empty() => rules.court.as_dvec2() / 2.0,
            _ => return,
        };
        self.earned += 1;
        if !self.earned.is_multiple_of(rules.power_ups.every) {
            return;
        }
        let turn = (self.earned / rules.power_ups.every - 1) as usize;
        let kind = rules.power_ups.kinds[turn % rules.power_ups.kinds.len()];
        let Some(paddle) = rules.paddles.iter().find(|paddle| paddle.team == ball.team) else { return };
        let paddle = Body::from(paddle.rect);
        let across = paddle.across();
        let velocity =
            across * (paddle.center() - place).dot(across).signum() * f64::from(rules.power_ups.speed);
        let (field, margin) = (Body::from(rules.field), CAPSULE / 2.0);
        let place = place.min(field.max - margin).max(field.min + margin);
        let body = Body { min: place - CAPSULE / 2.0, max: place + CAPSULE / 2.0 };
        if let Some(free) = self.falling.iter_mut().find(|slot| slot.is_none()) {
            *free = Some(Capsule { kind, body, velocity });
        }
    }

    /// Returns whether one was caught.
    pub fn tick(&mut self, rules: &Rules, world: &mut World) -> bool {
        let (court, mut was_caught) = (Body { min: DVec2::ZERO, max: rules.court.as_dvec2() }, false);
        for slot in &mut self.falling {
            let Some(capsule) = slot else { continue };
            capsule.body = capsule.body.moved(capsule.velocity * TICK);
            let catcher = world.paddles.iter().find(|paddle| paddle.body.overlaps(capsule.body));
            let Some((team, facing)) = catcher.map(|paddle| (paddle.rules.team, paddle.facing)) else {
                slot.take_if(|capsule| !capsule.body.overlaps(court));
                continue;
            };
            match capsule.kind {
                PowerUp::Multiball => split_a_ball(world, facing),
                kind => self.seconds_left[team][kind as usize] = f64::from(rules.power_ups.seconds),
            }
            (*slot, was_caught) = (None, true);
        }

        self.seconds_left.iter_mut().flatten().for_each(|seconds| *seconds = (*seconds - TICK).max(0.0));
        for paddle in &mut world.paddles {
            paddle.stretch = if self.has(paddle.rules.team, PowerUp::Wider) { WIDER } else { 1.0 };
            paddle.is_sticky = self.has(paddle.rules.team, PowerUp::Sticky);
        }
        world.pace = if self.has(0, PowerUp::Slower) || self.has(1, PowerUp::Slower) { SLOWER } else { 1.0 };
        was_caught
    }

    pub fn has(&self, team: Team, kind: PowerUp) -> bool {
        self.seconds_left[team][kind as usize] > 0.0
    }
}

/// Brings in two more balls where one is in play. Both leave away from the paddle, so they are a gift.
fn split_a_ball(world: &mut World, away: DVec2) {
    let in_play = world.balls.iter().find(|ball| !matches!(ball.state, BallState::Waiting | BallState::Out));
    let Some(&Ball { body, velocity, team, shape, .. }) = in_play else { return };
    let spares = world.balls.iter_mut().rev().filter(|ball| ball.state == BallState::Out);
    for (spare, angle) in spares.zip(SPLITS) {
        let velocity = DVec2::from_angle(angle).rotate(away) * velocity.length();
        *spare = Ball { body, step: DVec2::ZERO, velocity, state: BallState::Flying, team, shape };
    }
}
