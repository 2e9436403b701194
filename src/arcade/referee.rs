//! Serves, speed-ups, points, lives and the end of the game.

use super::rules::{Edge, Rules, Team};
use super::sweep::Body;
use super::world::{Ball, BallState, Event, TICK, World};
use crate::lab::Random;
use glam::DVec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// In a game for one team, 0 means that it reached the level's aim.
    Winner(Team),
    /// The only team ran out of lives.
    Lost,
    /// Time ran out for the only team, or two teams ended level.
    Undecided,
}

pub struct Referee {
    pub scores: [u32; 2],
    pub lives_lost: [u32; 2],
    /// Paddle hits since the serve.
    pub hits: u32,
    pub bricks_left: usize,
    /// Ticks since the countdown began, and ticks of play in the whole game.
    serve_ticks: u64,
    played_ticks: u64,
    random: Random,
}

impl Referee {
    pub fn new(rules: &Rules, world: &mut World, seed: u64) -> Self {
        let (bricks_left, random) = (rules.bricks.len(), Random::new(seed));
        let mut referee = Self {
            scores: [0; 2],
            lives_lost: [0; 2],
            hits: 0,
            bricks_left,
            serve_ticks: 0,
            played_ticks: 0,
            random,
        };
        referee.serve(rules, world, None);
        referee
    }

    /// Seconds until the serve. It is negative once the rally is under way.
    pub fn countdown(&self, rules: &Rules) -> f64 {
        f64::from(rules.serve.countdown) - self.serve_ticks as f64 * TICK
    }

    pub fn seconds_played(&self) -> f64 {
        self.played_ticks as f64 * TICK
    }

    /// Starts the balls that are due, and speeds up those in flight.
    pub fn before_tick(&mut self, rules: &Rules, world: &mut World) {
        let since_serve = -self.countdown(rules);
        for (ball, start) in world.balls.iter_mut().zip(&rules.balls) {
            if ball.state == BallState::Waiting && since_serve >= f64::from(start.delay) {
                ball.state = BallState::Flying;
            }
            if ball.state == BallState::Flying && rules.speed_up.per_second > 0.0 {
                hasten(rules, ball, |speed| speed + f64::from(rules.speed_up.per_second) * TICK);
            }
        }
        self.serve_ticks += 1;
        self.played_ticks += u64::from(since_serve >= 0.0);
    }

    pub fn on(&mut self, rules: &Rules, event: Event, ball: &mut Ball) {
        match event {
            Event::Returned { .. } => {
                self.hits = self.hits.saturating_add(1);
                self.award(ball.team, rules.points.hit);
                if rules.speed_up.at_hits.is_empty() || rules.speed_up.at_hits.contains(&self.hits) {
                    hasten(rules, ball, |speed| speed * f64::from(rules.speed_up.factor));
                }
            }
            Event::Brick { broke: true } => {
                self.bricks_left -= 1;
                self.award(ball.team, rules.points.brick);
            }
            Event::Brick { broke: false } | Event::Wall => {}
        }
    }

    /// Takes out the balls that have left, and returns the edge that the last of them crossed.
    pub fn after_tick(&mut self, rules: &Rules, world: &mut World) -> Option<Edge> {
        let court = Body { min: DVec2::ZERO, max: rules.court.as_dvec2() };
        let mut conceded = None;
        for ball in world.balls.iter_mut().filter(|ball| ball.state == BallState::Flying) {
            let outside = |edge: Edge| {
                let reach = (court.size() + ball.body.size()).dot(edge.outwards().abs()) / 2.0;
                (ball.body.center() - court.center()).dot(edge.outwards()) > reach
            };
            let Some(&goal) = rules.goals.iter().find(|goal| outside(goal.edge)) else { continue };
            ball.state = BallState::Out;
            conceded = Some(goal);
            if rules.has_two_teams() {
                self.award(1 - goal.team, rules.points.goal);
            }
        }
        let goal = conceded?;
        if world.balls.iter().all(|ball| ball.state == BallState::Out) {
            self.lives_lost[goal.team] = self.lives_lost[goal.team].saturating_add(1);
            if self.ending(rules).is_none() {
                self.serve(rules, world, rules.has_two_teams().then_some(goal.edge));
            }
        }
        Some(goal.edge)
    }

    pub fn ending(&self, rules: &Rules) -> Option<Ending> {
        let end = &rules.end;
        if let Some(team) =
            self.lives_lost.iter().position(|&lost| end.lives.is_some_and(|lives| lost >= lives))
        {
            return Some(if rules.has_two_teams() { Ending::Winner(1 - team) } else { Ending::Lost });
        }
        let reached = end.score.is_some_and(|score| self.scores.iter().any(|&points| points >= score))
            || end.no_bricks && self.bricks_left == 0;
        let time_up = end.seconds.is_some_and(|seconds| self.seconds_played() >= f64::from(seconds));
        (reached || time_up).then(|| match (rules.has_two_teams(), self.scores) {
            (true, [first, second]) if first != second => Ending::Winner(usize::from(second > first)),
            (false, _) if reached => Ending::Winner(0),
            _ => Ending::Undecided,
        })
    }

    /// Puts every ball back. Between two teams, the serve goes to the edge that was last scored on.
    fn serve(&mut self, rules: &Rules, world: &mut World, towards: Option<Edge>) {
        (self.hits, self.serve_ticks) = (0, 0);
        let sideways = rules.goals.first().map_or(DVec2::Y, |goal| goal.edge.outwards().perp().abs());
        let turned =
            towards.map(Edge::outwards).filter(|&out| rules.balls[0].velocity.as_dvec2().dot(out) < 0.0);
        for (ball, start) in world.balls.iter_mut().zip(&rules.balls) {
            let mut velocity = start.velocity.as_dvec2();
            if rules.serve.random {
                let share = self.random.between(0.35, 1.0).copysign(self.random.between(-1.0, 1.0));
                let slanted = velocity + velocity * sideways * f64::from(share - 1.0);
                velocity = slanted.normalize() * velocity.length();
            }
            velocity = turned.map_or(velocity, |out| velocity.reflect(out));
            *ball = Ball {
                body: start.rect.into(),
                step: DVec2::ZERO,
                velocity,
                state: BallState::Waiting,
                team: 0,
                shape: start.shape,
            };
        }
        world.make_room_for_the_serve();
    }

    fn award(&mut self, team: Team, points: u32) {
        self.scores[team] = self.scores[team].saturating_add(points);
    }
}

/// Changes the ball's speed, but never raises it past the level's limit.
fn hasten(rules: &Rules, ball: &mut Ball, change: impl Fn(f64) -> f64) {
    let speed = ball.velocity.length();
    ball.velocity *= change(speed).min(f64::from(rules.speed_up.max).max(speed)) / speed;
}
