//! Paddles, balls and solids, and how they move in one tick.
//!
//! Paddles and moving walls go first, and stop at whatever they meet, a ball included. Then each ball is
//! swept along its path, bouncing as often as it needs to. Nothing is ever pushed, so nothing can be pushed into
//! anything else.

use super::rules::{BallShape, Bounce, MovingWallRules, PaddleRules, PowerUp, Rules, Team};
use super::solids::Solids;
use super::sweep::{Body, Hit, sweep};
use glam::DVec2;

/// The world moves in steps of this many seconds whatever the frame rate, so the rate changes nothing.
pub const TICK: f64 = 0.001;
const MOST_BOUNCES_A_TICK: usize = 16;
/// A ball with less room than this between two faces slides along them.
const WEDGED: f64 = 2.0;
/// The pixels that each end of a paddle moves in a tick, while it grows or shrinks.
const GROWTH: f64 = 0.2;
/// How many balls a level has in store for `multiball`.
const SPARE_BALLS: usize = 4;
/// A sticky paddle lets go after this many seconds.
const LONGEST_HOLD: f64 = 1.5;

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
    /// How many times its own length it is trying to be.
    pub stretch: f64,
    pub is_sticky: bool,
    /// Whether its player asks for a ball that sticks to it to fly.
    pub lets_go: bool,
}

pub struct MovingWall {
    pub rules: MovingWallRules,
    pub body: Body,
    /// How far it moved in the last tick.
    pub step: DVec2,
    is_going_back: bool,
}

pub struct Ball {
    pub body: Body,
    /// How far it moved in the last tick.
    pub step: DVec2,
    pub velocity: DVec2,
    pub state: BallState,
    /// Who hit it last, and so gets the points for its bricks.
    pub team: Team,
    pub shape: BallShape,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BallState {
    Waiting,
    Flying,
    /// It sticks to a paddle, and has for this many ticks.
    Held {
        paddle: usize,
        ticks: u32,
    },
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
    pub moving_walls: Vec<MovingWall>,
    /// The share of their speed at which the balls fly.
    pub pace: f64,
}

enum Obstacle {
    Solid(usize),
    MovingWall,
    Paddle(usize),
    Ball(usize),
}

type Listener<'a> = &'a mut dyn FnMut(Event, &mut Ball);

impl World {
    pub fn new(rules: &Rules) -> Self {
        let paddles = rules.paddles.iter().map(|paddle| {
            let body = Body::from(paddle.rect);
            let across = body.across();
            let facing = across * (rules.court.as_dvec2() / 2.0 - body.center()).dot(across).signum();
            Paddle {
                rules: paddle.clone(),
                body,
                step: DVec2::ZERO,
                facing,
                steering: DVec2::ZERO,
                stretch: 1.0,
                is_sticky: false,
                lets_go: false,
            }
        });
        let spares = if rules.power_ups.kinds.contains(&PowerUp::Multiball) { SPARE_BALLS } else { 0 };
        // The referee serves the level's own, and the spares stay out until they are wanted.
        let balls = rules.balls.iter().chain(std::iter::repeat_n(&rules.balls[0], spares)).map(|ball| Ball {
            body: ball.rect.into(),
            step: DVec2::ZERO,
            velocity: ball.velocity.as_dvec2(),
            state: BallState::Out,
            team: 0,
            shape: ball.shape,
        });
        let moving_walls = rules.moving_walls.iter().map(|&rules| MovingWall {
            rules,
            body: rules.rect.into(),
            step: DVec2::ZERO,
            is_going_back: false,
        });
        Self {
            paddles: paddles.collect(),
            balls: balls.collect(),
            solids: Solids::new(rules),
            moving_walls: moving_walls.collect(),
            pace: 1.0,
        }
    }

    pub fn tick(&mut self, tell: Listener) {
        for index in 0..self.paddles.len() {
            self.move_paddle(index, tell);
            self.stretch_paddle(index);
        }
        for index in 0..self.moving_walls.len() {
            self.move_wall(index, tell);
        }
        for index in 0..self.balls.len() {
            match self.balls[index].state {
                BallState::Flying => self.move_ball(index, tell),
                BallState::Held { paddle, ticks } => self.carry_ball(index, paddle, ticks),
                BallState::Waiting | BallState::Out => {}
            }
        }
    }

    /// Something may have wandered onto the spot of a ball that is served. The places where all start are clear.
    pub fn make_room_for_the_serve(&mut self) {
        let mut movers = self
            .paddles
            .iter()
            .map(|paddle| paddle.body)
            .chain(self.moving_walls.iter().map(|wall| wall.body));
        let is_on_a_spot = |body: Body| {
            self.balls.iter().any(|ball| ball.state != BallState::Out && ball.body.overlaps(body))
        };
        if movers.any(is_on_a_spot) {
            self.paddles.iter_mut().for_each(|paddle| paddle.body = paddle.rules.rect.into());
            self.moving_walls.iter_mut().for_each(|wall| wall.body = wall.rules.rect.into());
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
            let first = self.first_hit_or_ball(body, motion);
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

    /// Each end grows as far as it finds room, so that a wider paddle is never inside anything.
    fn stretch_paddle(&mut self, index: usize) {
        let Paddle { rules, facing, stretch, body, .. } = &self.paddles[index];
        let (along, area) = (facing.perp().abs(), Body::from(rules.area));
        let missing = rules.rect.size.as_dvec2().dot(along) * stretch - body.size().dot(along);
        if missing.abs() < GROWTH {
            return;
        }
        let mut body = *body;
        if missing < 0.0 {
            body = Body { min: body.min + along * GROWTH / 2.0, max: body.max - along * GROWTH / 2.0 };
        }
        for motion in [along * GROWTH, along * -GROWTH].into_iter().filter(|_| missing > 0.0) {
            let grown = body.swept(motion);
            let is_in_its_area = grown.min.cmpge(area.min).all() && grown.max.cmple(area.max).all();
            if is_in_its_area && self.first_hit_or_ball(body, motion).is_none() {
                body = grown;
            }
        }
        self.paddles[index].body = body;
    }

    /// It turns round at the end of its way, wherever it cannot go on, and where it would pin a ball.
    fn move_wall(&mut self, index: usize, tell: Listener) {
        let MovingWall { rules, body, is_going_back, .. } = self.moving_walls[index];
        let aim =
            rules.rect.pos.as_dvec2() + if is_going_back { DVec2::ZERO } else { rules.travel.as_dvec2() };
        let motion = (aim - body.min).clamp_length_max(f64::from(rules.speed) * TICK);
        let first = self.first_hit_or_ball(body, motion);
        let step = motion * first.as_ref().map_or(1.0, |(hit, _)| hit.fraction);
        let would_pin_a_ball = match first {
            Some((hit, Obstacle::Ball(ball))) => {
                self.first_hit(self.balls[ball].body, hit.normal * -WEDGED).is_some()
            }
            _ => false,
        };
        let wall = &mut self.moving_walls[index];
        (wall.body, wall.step) = (body.moved(step), step);
        wall.is_going_back ^= step.length() < 1e-6 || would_pin_a_ball;
        if let Some((hit, Obstacle::Ball(ball))) = first
            && self.balls[ball].state == BallState::Flying
            && self.balls[ball].velocity.dot(hit.normal) > 0.0
        {
            meet_solid(&mut self.balls[ball], &mut None, hit.normal, tell);
        }
    }

    /// A ball that sticks goes where its paddle went, or else comes off.
    fn carry_ball(&mut self, index: usize, paddle: usize, ticks: u32) {
        let Paddle { step, lets_go, .. } = self.paddles[paddle];
        let is_blocked = self.first_hit(self.balls[index].body, step).is_some();
        let ball = &mut self.balls[index];
        ball.step = if is_blocked { DVec2::ZERO } else { step };
        ball.body = ball.body.moved(ball.step);
        let comes_off = is_blocked || lets_go || f64::from(ticks) * TICK >= LONGEST_HOLD;
        ball.state = if comes_off { BallState::Flying } else { BallState::Held { paddle, ticks: ticks + 1 } };
    }

    fn move_ball(&mut self, index: usize, tell: Listener) {
        let start = self.balls[index].body;
        let (mut seconds, mut free_axes, mut last_normal) = (TICK * self.pace, DVec2::ONE, DVec2::ZERO);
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
                Obstacle::MovingWall => meet_solid(ball, &mut None, normal, tell),
                Obstacle::Ball(_) => unreachable!("balls pass through each other"),
            }
            if ball.state != BallState::Flying {
                break;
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
        let walls = self
            .moving_walls
            .iter()
            .filter_map(|wall| Some((sweep(body, motion, wall.body)?, Obstacle::MovingWall)));
        earliest(paddles.chain(solid).chain(walls))
    }

    /// The same for something that balls stop too.
    fn first_hit_or_ball(&self, body: Body, motion: DVec2) -> Option<(Hit, Obstacle)> {
        let balls = self.balls.iter().enumerate().filter(|(_, ball)| ball.state != BallState::Out);
        let balls =
            balls.filter_map(|(index, ball)| Some((sweep(body, motion, ball.body)?, Obstacle::Ball(index))));
        earliest(self.first_hit(body, motion).into_iter().chain(balls))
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
    if paddle.is_sticky && normal == paddle.facing {
        ball.state = BallState::Held { paddle: index, ticks: 0 };
    }
    ball.team = paddle.rules.team;
    tell(Event::Returned { paddle: index }, ball);
}
