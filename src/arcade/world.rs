//! Paddles, balls and solids, and how they move in one tick.
//!
//! Paddles move first and stop at whatever they meet, a ball included. Then each ball is swept along
//! its path, bouncing as often as it needs to. Nothing is ever pushed, so nothing can be pushed into
//! anything else.

use super::rules::{Bounce, PaddleRules, Rules, Team};
use super::solids::Solids;
use super::sweep::{Body, Hit, sweep};
use glam::DVec2;

/// The world moves in steps of this many seconds whatever the frame rate, so the rate changes nothing.
pub const TICK: f64 = 0.001;
const MOST_BOUNCES_A_TICK: usize = 16;
/// A ball with less room than this between two faces slides along them.
const WEDGED: f64 = 2.0;

/// How far sideways the ball goes for each pixel forwards, off each segment of a paddle.
const SEGMENT_SLOPES: [f64; 8] = [-1.2, -0.8, -0.45, -0.12, 0.12, 0.45, 0.8, 1.2];

pub struct Paddle {
    pub rules: PaddleRules,
    pub body: Body,
    /// How far it moved in the last tick.
    pub step: DVec2,
    /// Points from its long side towards the middle of the court.
    pub facing: DVec2,
    /// -1, 0 or 1 on each axis. A player and the computer both have only this.
    pub steering: DVec2,
}

pub struct Ball {
    pub body: Body,
    /// How far it moved in the last tick.
    pub step: DVec2,
    pub velocity: DVec2,
    pub state: BallState,
    /// Who hit it last, and so gets the points for its bricks.
    pub team: Team,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BallState {
    Waiting,
    Flying,
    Out,
}

/// Something that a ball did.
#[derive(Clone, Copy, Debug)]
pub enum Event {
    Wall,
    Brick { broke: bool },
    Returned { paddle: usize },
}

pub struct World {
    pub paddles: Vec<Paddle>,
    pub balls: Vec<Ball>,
    pub solids: Solids,
}

enum Obstacle {
    Solid(usize),
    Paddle(usize),
    Ball(usize),
}

type Listener<'a> = &'a mut dyn FnMut(Event, &mut Ball);

impl World {
    pub fn new(rules: &Rules) -> Self {
        let paddles = rules.paddles.iter().map(|paddle| {
            let body = Body::from(paddle.rect);
            let across = if body.size().y >= body.size().x { DVec2::X } else { DVec2::Y };
            let facing = across * (rules.court.as_dvec2() / 2.0 - body.center()).dot(across).signum();
            Paddle { rules: paddle.clone(), body, step: DVec2::ZERO, facing, steering: DVec2::ZERO }
        });
        let balls = rules.balls.iter().map(|ball| Ball {
            body: ball.rect.into(),
            step: DVec2::ZERO,
            velocity: ball.velocity.as_dvec2(),
            state: BallState::Waiting,
            team: 0,
        });
        Self { paddles: paddles.collect(), balls: balls.collect(), solids: Solids::new(rules) }
    }

    pub fn tick(&mut self, tell: Listener) {
        for index in 0..self.paddles.len() {
            self.move_paddle(index, tell);
        }
        for index in 0..self.balls.len() {
            if self.balls[index].state == BallState::Flying {
                self.move_ball(index, tell);
            }
        }
    }

    fn move_paddle(&mut self, index: usize, tell: Listener) {
        let Paddle { rules, steering, body: start, .. } = &self.paddles[index];
        // Normalising keeps a diagonal no faster than a straight line.
        let wish = (*steering * rules.moves.axes()).normalize_or_zero() * f64::from(rules.speed) * TICK;
        let (area, start) = (Body::from(rules.area), *start);
        let wish =
            wish.max((area.min - start.min).min(DVec2::ZERO)).min((area.max - start.max).max(DVec2::ZERO));

        // One axis at a time, so that it slides along a wall.
        for motion in DVec2::AXES.map(|axis| wish * axis).into_iter().filter(|motion| *motion != DVec2::ZERO)
        {
            let body = self.paddles[index].body;
            let balls = self.balls.iter().enumerate().filter(|(_, ball)| ball.state != BallState::Out);
            let balls = balls
                .filter_map(|(ball, other)| Some((sweep(body, motion, other.body)?, Obstacle::Ball(ball))));
            let first = earliest(self.first_hit(body, motion).into_iter().chain(balls));
            self.paddles[index].body =
                body.moved(motion * first.as_ref().map_or(1.0, |(hit, _)| hit.fraction));
            if let Some((hit, Obstacle::Ball(ball))) = first
                && self.balls[ball].state == BallState::Flying
            {
                meet_paddle(&mut self.balls[ball], &self.paddles[index], index, -hit.normal, tell);
            }
        }
        self.paddles[index].step = self.paddles[index].body.min - start.min;
    }

    fn move_ball(&mut self, index: usize, tell: Listener) {
        let start = self.balls[index].body;
        let (mut seconds, mut free_axes, mut last_normal) = (TICK, DVec2::ONE, DVec2::ZERO);
        for _ in 0..MOST_BOUNCES_A_TICK {
            let motion = self.balls[index].velocity * free_axes * seconds;
            let first = self.first_hit(self.balls[index].body, motion);
            let ball = &mut self.balls[index];
            let Some((Hit { fraction, normal }, obstacle)) = first else {
                ball.body = ball.body.moved(motion);
                break;
            };
            // Go as far as the touch, bounce, and spend the rest of the tick on the way back.
            ball.body = ball.body.moved(motion * fraction);
            seconds *= 1.0 - fraction;
            if normal == -last_normal && (motion * fraction).dot(normal).abs() < WEDGED {
                free_axes *= DVec2::ONE - normal.abs();
            }
            last_normal = normal;
            match obstacle {
                Obstacle::Paddle(paddle) => meet_paddle(ball, &self.paddles[paddle], paddle, normal, tell),
                Obstacle::Solid(solid) => {
                    meet_solid(ball, &mut self.solids.all[solid].hits_left, normal, tell)
                }
                Obstacle::Ball(_) => unreachable!("balls pass through each other"),
            }
        }
        self.balls[index].step = self.balls[index].body.min - start.min;
    }

    /// The first wall, brick or paddle in the way. A box never hits itself, as it starts out overlapping.
    fn first_hit(&self, body: Body, motion: DVec2) -> Option<(Hit, Obstacle)> {
        let solid = self.solids.first_hit(body, motion).map(|(hit, index)| (hit, Obstacle::Solid(index)));
        let paddles = self.paddles.iter().enumerate();
        let paddles = paddles
            .filter_map(|(index, paddle)| Some((sweep(body, motion, paddle.body)?, Obstacle::Paddle(index))));
        earliest(paddles.chain(solid))
    }
}

fn earliest(hits: impl Iterator<Item = (Hit, Obstacle)>) -> Option<(Hit, Obstacle)> {
    hits.min_by(|a, b| a.0.fraction.total_cmp(&b.0.fraction))
}

fn meet_solid(ball: &mut Ball, hits_left: &mut Option<u8>, normal: DVec2, tell: Listener) {
    ball.velocity = ball.velocity.reflect(normal);
    *hits_left = hits_left.map(|hits| hits - 1);
    tell(hits_left.map_or(Event::Wall, |hits| Event::Brick { broke: hits == 0 }), ball);
}

/// `normal` points from the paddle to the ball. The paddle's ends return a ball as its face does.
fn meet_paddle(ball: &mut Ball, paddle: &Paddle, index: usize, normal: DVec2, tell: Listener) {
    let returned = ball.velocity.dot(paddle.facing) < 0.0 && normal != -paddle.facing;
    for direction in [normal].into_iter().chain(returned.then_some(paddle.facing)) {
        if ball.velocity.dot(direction) < 0.0 {
            ball.velocity = ball.velocity.reflect(direction);
        }
    }
    if !returned {
        return;
    }
    if paddle.rules.bounce == Bounce::Segments {
        let along = paddle.facing.perp().abs();
        let share = (ball.body.center() - paddle.body.min).dot(along) / paddle.body.size().dot(along);
        let slope = SEGMENT_SLOPES[((share * 8.0) as usize).min(7)];
        ball.velocity = (paddle.facing + along * slope).normalize() * ball.velocity.length();
    }
    ball.team = paddle.rules.team;
    tell(Event::Returned { paddle: index }, ball);
}
