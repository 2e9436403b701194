//! Getting the ball to a wall or to the paddle, however the game serves.
//!
//! The shot is asked for through `Setup`. If the game serves its own way, the ball is put where that serve
//! leads to the target, and the paddle is steered to meet it. Either way, the last frames before the contact
//! are timed so that the ball's steps land where the shot says.

use super::meeting::{self, CLEAR, LONGEST_REST, Meeting, NEAR, SINKING, Surface, WINDOW};
use super::run::SHORTEST_DT;
use super::{Habits, Player, Run, Steering, Trace, flight, other_court};
use crate::checklist::Verdict;
use crate::lab::{Keys, Rect, Setup};
use glam::Vec2;
use std::sync::Arc;

/// A paddle has to return a ball that moves this many pixels in a frame: the lab's longest dt at 400 px/s.
pub const LONGEST_STEP: f32 = 13.2;
/// The seconds of flight before the contact, over which the ball's velocity shows.
const RUN_UP: f32 = 0.33;
/// The seconds that the ball may take to get to its target.
const LONGEST_APPROACH: f32 = 40.0;

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub at: Surface,
    /// Pixels along a wall from its middle, or below the paddle's middle.
    pub offset: f32,
    /// Pixels a second: straight at the target, and along it.
    pub speed: f32,
    pub sideways: f32,
    /// From this many pixels away, the frames are as follows.
    pub gap: f32,
    /// How many have the longest dt, and the dt of the rest.
    pub long_frames: usize,
    pub dt: f32,
    /// The paddle starts this many pixels out of the way, and is steered back.
    pub detour: f32,
    /// Whether a ball on a slant should be heading away from the paddle's middle.
    pub outwards: bool,
    /// The paddle's height, if it is not the court's usual one.
    pub paddle_height: Option<f32>,
    /// Whether to use a court with other sizes. A game that does not draw that court is spared it.
    pub on_other_court: bool,
}

/// What came of a shot.
pub struct Landing {
    pub trace: Arc<Trace>,
    /// `None` if the ball never got there.
    pub meeting: Option<Meeting>,
}

impl Shot {
    pub const AT_PADDLE: Shot = Shot {
        at: Surface::Paddle,
        offset: 10.0,
        speed: 300.0,
        sideways: 0.0,
        gap: 20.0,
        long_frames: 0,
        dt: 0.016,
        detour: 0.0,
        outwards: false,
        paddle_height: None,
        on_other_court: false,
    };

    pub fn at_wall(at: Surface, offset: f32) -> Self {
        // Along the right wall there is less room.
        let sideways = if at == Surface::Right { 110.0 } else { 190.0 } * offset.signum();
        // At this speed, no usual fixed step is a whole number of pixels.
        Self { at, offset, speed: 410.0, sideways, gap: 35.0, ..Self::AT_PADDLE }
    }

    pub fn take(mut self, player: &mut Player) -> Verdict<Landing> {
        self.on_other_court &= player.habits.draws_other_courts;
        // A ball that loses a fraction in every frame has paid for that. With short frames it would hardly move.
        let keeps_its_pace = flight::comparisons(player)?.iter().all(flight::Comparison::agrees);
        self.dt = if keeps_its_pace { self.dt.min(player.rules.max_dt) } else { player.rules.max_dt };

        let steering = player.habits.steering;
        let mut landing = self.play(player, self.setup(&player.habits), steering)?;
        if self.at != Surface::Paddle {
            return Ok(landing);
        }
        if let Some(setup) = self.with_a_longer_way(&landing, &player.habits) {
            landing = self.better_of(landing, self.play(player, setup, steering)?);
        }
        if let Some(setup) = self.with_the_paddle_in_place(&landing, &player.habits) {
            landing = self.better_of(landing, self.play(player, setup, Steering::default())?);
        }
        Ok(landing)
    }

    fn play(self, player: &mut Player, setup: Setup, steering: Steering) -> Verdict<Landing> {
        let serving_keys = player.habits.opening.serving_keys();
        let trace = player.play(&self.story(&setup, player.rules.max_dt), setup, |run| {
            self.approach(run, steering);
            self.follow_through(run, &serving_keys);
        })?;
        let meeting = meeting::meetings(&trace, self.at).into_iter().next();
        Ok(Landing { trace, meeting })
    }

    fn story(&self, setup: &Setup, max_dt: f32) -> String {
        let target = match self.at {
            Surface::Paddle if self.offset < 0.0 => {
                format!("a point {} px above the paddle's middle", -self.offset)
            }
            Surface::Paddle => format!("a point {} px below the paddle's middle", self.offset),
            wall => format!("the {}", wall.name()),
        };
        let frames = match self.long_frames {
            0 => format!("at dt {}", self.dt),
            1 => format!("with a frame at dt {max_dt} and then short ones at {}", self.dt),
            more => format!("with {more} frames at dt {max_dt} and then short ones at {}", self.dt),
        };
        let court = match self.on_other_court {
            true => {
                let Setup { court, paddle, .. } = setup;
                format!(
                    " Setup had other sizes: a court of {:.0} x {}, and a paddle {} px tall.",
                    court.x, court.y, paddle.size.y
                )
            }
            false => String::new(),
        };
        let detour = if self.detour > 0.0 { " The paddle was steered into its way." } else { "" };
        format!(
            "Sent the ball at {target}, from {} px away {frames}.{detour}{court}",
            (self.gap * 10.0).round() / 10.0
        )
    }

    pub fn setup(&self, habits: &Habits) -> Setup {
        let mut setup = if self.on_other_court { other_court() } else { Setup::default() };
        if let Some(height) = self.paddle_height {
            setup.paddle = Rect::from_center(setup.paddle.center(), setup.paddle.size.with_y(height));
        }
        let (normal, along) = (self.at.normal(), self.at.normal().perp().abs());
        let touching = touching(&setup, self.at, self.offset);
        match habits.own_serve {
            None if habits.places_the_ball => {
                setup.ball_velocity = along * self.sideways - normal * self.speed;
                let seconds = RUN_UP + self.gap / self.speed + 3.0 * self.detour / setup.paddle_speed;
                setup.ball = touching.moved(setup.ball_velocity * -seconds);
            }
            None => {
                let way = touching.pos - setup.ball.pos;
                setup.ball_velocity = way * self.speed / way.dot(-normal);
            }
            Some(serve) if habits.places_the_ball => {
                self.suit_the_serve(&mut setup, serve, habits.has_opponent)
            }
            // All that can be varied then is where its way ends.
            Some(_) if habits.draws_other_courts => setup.court.x += (self.offset / 2.0 + self.gap).round(),
            Some(_) => {}
        }
        setup.paddle.pos.y -= self.detour;
        setup
    }

    /// Puts the ball where this serve takes it to the target, directly or off the opposite side.
    fn suit_the_serve(&self, setup: &mut Setup, serve: Vec2, has_opponent: bool) {
        let is_level = matches!(self.at, Surface::Top | Surface::Bottom);
        let closing = serve.dot(-self.at.normal());
        if self.at == Surface::Paddle {
            // This moves the places where the ball's steps land.
            setup.court.x += self.gap;
        }
        let opposite = [Surface::Bottom, Surface::Top, Surface::Paddle, Surface::Right][self.at as usize];
        let (first, gap) = if closing > 0.0 {
            (self.at, self.gap)
        } else {
            (opposite, if has_opponent { 6.0 * NEAR } else { NEAR })
        };
        let offset = if first == self.at && first != Surface::Paddle { self.offset } else { 0.0 };
        let back = first.normal()
            * (gap
                + closing.abs()
                    * if first == Surface::Paddle {
                        RUN_UP + 3.0 * self.detour / setup.paddle_speed
                    } else {
                        RUN_UP
                    });
        setup.ball = touching(setup, first, offset).moved(back);

        if is_level {
            // The court is made wide enough for the whole flight.
            let distance = if closing > 0.0 { gap } else { setup.court.y + gap } + 2.0 * SINKING;
            let seconds = (distance / closing.abs() + 2.0 * RUN_UP).min(LONGEST_APPROACH);
            let (width, margin) = (serve.x.abs() * seconds, 250.0 + self.offset / 4.0);
            setup.court.x = setup.court.x.max(width + 2.0 * margin).round();
            setup.ball.pos.x = if serve.x > 0.0 { margin } else { setup.court.x - margin };
        } else {
            // It starts so far up or down that it arrives at the right height.
            let crossing = if closing > 0.0 {
                0.0
            } else {
                setup.court.x - setup.paddle.right() - 2.0 * setup.ball.size.x
            };
            let drift = serve.y * (back.length() + crossing) / closing.abs().max(1.0);
            let arrival = touching(setup, self.at, self.offset).top();
            let (top, height) =
                (setup.wall_thickness, setup.court.y - 2.0 * setup.wall_thickness - setup.ball.size.y);
            setup.ball.pos.y = (arrival - drift).clamp(top + NEAR, top + height - NEAR);
            if first == Surface::Paddle && self.at == Surface::Right {
                let meets_it_at = setup.ball.center().y + serve.y * back.length() / closing.abs().max(1.0);
                setup.paddle.pos.y = (meets_it_at - setup.paddle.size.y / 2.0)
                    .clamp(top, setup.court.y - top - setup.paddle.size.y);
            }
        }
    }

    /// Plays until the ball is `gap` from the target, or has been there.
    pub fn approach(&self, run: &mut Run, steering: Steering) {
        let deadline = run.now().time + LONGEST_APPROACH;
        // On the way to a wall, a hit off the paddle's middle gives some games their only slant.
        let offset = if self.at == Surface::Paddle { self.offset } else { 25.0 };
        run.wait(Trace::GLANCE);
        while !run.is_over() && run.now().time < deadline && run.trace.stillness() < 2.0 * LONGEST_REST {
            let Some((ball, velocity)) = run.ball() else {
                run.wait(Trace::GLANCE);
                continue;
            };
            let left = self.at.gap(&run.trace.setup, &run.now()).unwrap_or_default() - self.gap;
            let closing = velocity.dot(-self.at.normal());
            let is_lost =
                !Rect::new(Vec2::ZERO, run.trace.setup.court).grown(SINKING).contains(ball.center());
            if left < 0.3 && (closing > 0.0 || left < -self.gap / 2.0) || is_lost {
                return;
            }
            let seconds = if closing > 1.0 { left / closing } else { f32::INFINITY };
            let has_steered = run.arrival().is_some_and(|(y, until)| {
                let spare = until.min(seconds) - 2.0 * Trace::GLANCE;
                until < 3.0 && steering.nudge(run, y - offset, spare.min(1.0))
            });
            if has_steered {
                continue;
            }
            match (seconds * 0.8 / run.dt).floor() * run.dt {
                0.0 => run.pass(seconds.clamp(SHORTEST_DT, run.dt), Keys::NONE),
                whole_frames => run.wait(whole_frames.min(0.3)),
            }
        }
    }

    /// Plays the contact, and on until it can be told what came of it.
    fn follow_through(&self, run: &mut Run, serving_keys: &[Keys]) {
        let velocity = run.ball().map_or(Vec2::ZERO, |(_, velocity)| velocity);
        let longest_dt =
            if self.at == Surface::Paddle { run.dt.min(LONGEST_STEP / velocity.x.abs()) } else { run.dt };
        let longest_dt = longest_dt.max(SHORTEST_DT);
        let gap = |run: &Run| self.at.gap(&run.trace.setup, &run.now());
        if gap(run).is_some_and(|gap| gap > self.gap + NEAR) {
            return;
        }
        run.perform(&vec![run.frame(longest_dt, Keys::NONE); self.long_frames]);
        run.dt = self.dt.min(longest_dt);

        let deadline = run.now().time + meeting::time_to_get_clear(velocity, self.at) + LONGEST_REST;
        let (mut nearest, mut serving_keys) = (f32::INFINITY, serving_keys.iter());
        while !run.is_over() && run.now().time < deadline {
            let from = run.trace.last();
            run.wait(Trace::GLANCE.max(NEAR / velocity.dot(self.at.normal()).abs().max(100.0)));
            let gaps =
                run.trace.sights[from..].iter().filter_map(|sight| self.at.gap(&run.trace.setup, sight));
            nearest = gaps.fold(nearest, f32::min);
            match gap(run) {
                _ if run.now().is_blurred => {}
                Some(gap) if gap < -SINKING || gap > nearest.max(0.0) + CLEAR => break,
                // A sticky paddle waits for a key.
                Some(_) if self.at == Surface::Paddle && run.trace.stillness() > LONGEST_REST / 2.0 => {
                    serving_keys.next().into_iter().for_each(|&keys| run.perform(&run.tap(keys)));
                }
                _ => {}
            }
        }
        if self.at != Surface::Paddle && self.long_frames == 0 {
            run.dt = longest_dt.min(0.016);
            run.wait(WINDOW);
        }
    }
}

/// The ball as it touches a surface, `offset` along it.
pub fn touching(setup: &Setup, surface: Surface, offset: f32) -> Rect {
    let Setup { ball, paddle, court, wall_thickness, .. } = *setup;
    let (normal, along) = (surface.normal(), surface.normal().perp().abs());
    let center = match surface {
        Surface::Paddle => paddle.center() + normal * (paddle.size + ball.size) / 2.0,
        _ => court / 2.0 - normal * (court / 2.0 - wall_thickness - ball.size / 2.0),
    };
    Rect::from_center(center + along * offset, ball.size)
}
