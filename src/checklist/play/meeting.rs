//! The times when the ball came to a wall or to the paddle, and what became of it.

use super::Trace;
use crate::checklist::see::Sight;
use crate::lab::{Rect, Setup};
use glam::Vec2;
use std::sync::Arc;

/// A ball this many pixels from a surface has come to it. One that turns sooner has bounced off thin air.
pub const NEAR: f32 = 28.0;
/// How far past a surface a bounce may come and still count. Sinking in costs only `no-overlap`.
pub const SINKING: f32 = 46.0;
/// A ball is clear of a surface once it is this many pixels beyond it, and beyond its nearest point.
pub const CLEAR: f32 = 5.0;
/// A ball may rest against a surface for this many seconds, as in a short stop on each hit.
pub const LONGEST_REST: f32 = 0.7;
/// The seconds over which the velocity is taken before and after a bounce.
pub const WINDOW: f32 = 0.22;
/// A ball that is no more than this many pixels inside has been put back against the surface.
pub const TOUCHING: f32 = 0.05;
/// How many pixels a shake may move the ball from one picture to the next.
pub const SLACK_WHEN_SHAKEN: f32 = 40.0;
/// A ball that has changed its mind this often inside a surface, each time by this many pixels, is shivering.
const SHIVERS: usize = 3;
pub const SHIVER: f32 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surface {
    Top,
    Bottom,
    Right,
    /// The whole line of the paddle's face, from the top of the court to the bottom.
    Paddle,
}

impl Surface {
    pub const WALLS: [Surface; 3] = [Surface::Top, Surface::Bottom, Surface::Right];
    pub const ALL: [Surface; 4] = [Surface::Top, Surface::Bottom, Surface::Right, Surface::Paddle];

    pub fn name(self) -> &'static str {
        ["top wall", "bottom wall", "right wall", "paddle"][self as usize]
    }

    /// Points from the surface into the court.
    pub fn normal(self) -> Vec2 {
        [Vec2::Y, Vec2::NEG_Y, Vec2::NEG_X, Vec2::X][self as usize]
    }

    /// The pixels between the ball and the surface, negative once the ball is inside. A sprite or a
    /// swelling may be drawn larger than what collides, so nothing counts as larger than `Setup` says.
    pub fn gap(self, setup: &Setup, sight: &Sight) -> Option<f32> {
        let ball = Rect::from_center(sight.ball?.center(), sight.ball?.size.min(setup.ball.size));
        Some(match self {
            Surface::Top => ball.top() - setup.wall_thickness,
            Surface::Bottom => setup.court.y - setup.wall_thickness - ball.bottom(),
            Surface::Right => setup.court.x - setup.wall_thickness - ball.right(),
            Surface::Paddle => {
                let paddle = sight.paddle.unwrap_or(setup.paddle);
                ball.left() - paddle.center().x - paddle.size.x.min(setup.paddle.size.x) / 2.0
            }
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Bounced,
    WentThrough,
    /// It was suddenly somewhere else.
    Leapt,
    /// It was suddenly back where it started, or in the middle of the court.
    ServedAgain,
    /// It turned back and forth inside, or came to rest there.
    Shivered,
    /// It slid along the surface, and never left it.
    Clung,
    /// The game ended, or the ball stood still or vanished.
    Stopped,
    /// The game panicked or hung, or the ball's place turned into NaN.
    BrokeDown,
    /// The run ended before anything could be told.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Meeting {
    pub trace: Arc<Trace>,
    pub surface: Surface,
    pub ending: Ending,
    /// The frames in which the ball came near, was nearest, and in which the ending was certain.
    pub first: usize,
    pub nearest: usize,
    pub last: usize,
    /// The gap at its nearest.
    pub gap: f32,
}

/// Every meeting with one surface, in order.
pub fn meetings(trace: &Arc<Trace>, surface: Surface) -> Vec<Meeting> {
    let sharp = (trace.start..trace.sights.len()).filter(|&frame| !trace.sights[frame].is_blurred);
    let gaps: Vec<(usize, f32)> =
        sharp.filter_map(|frame| Some((frame, surface.gap(&trace.setup, &trace.sights[frame])?))).collect();
    let mut meetings = Vec::new();
    let mut index = 1;
    while index < gaps.len() {
        let (before, gap) = (gaps[index - 1].1, gaps[index].1);
        if gap < NEAR && gap < before - 0.01 && before >= 0.0 {
            let meeting = follow(trace, surface, &gaps[index - 1..]);
            index = gaps.partition_point(|&(frame, _)| frame <= meeting.last).max(index + 1);
            meetings.push(meeting);
        } else {
            index += 1;
        }
    }
    meetings
}

/// Follows the ball from just before it came near, until it is certain what became of it.
fn follow(trace: &Arc<Trace>, surface: Surface, gaps: &[(usize, f32)]) -> Meeting {
    let (first, gap) = gaps[1];
    let mut meeting = Meeting {
        trace: trace.clone(),
        surface,
        ending: Ending::Unknown,
        first,
        nearest: first,
        last: first,
        gap,
    };
    let velocity = trace.velocity_before(first, WINDOW).unwrap_or_default();
    let (mut furthest, mut way, mut turns) = (gap, -1.0, 0);
    for pair in gaps[1..].windows(2) {
        let [(previous, _), (frame, gap)] = [pair[0], pair[1]];
        meeting.last = frame;
        if let Some(last) = leap(trace, previous, frame, velocity.length(), surface) {
            return meeting.leapt_in(last);
        }
        if gap < meeting.gap {
            (meeting.nearest, meeting.gap) = (frame, gap);
        }
        if (gap - furthest) * way > 0.0 {
            furthest = gap;
        } else if (furthest - gap) * way > SHIVER {
            (furthest, way, turns) = (gap, -way, turns + 1);
        }
        if turns >= SHIVERS && meeting.gap < 0.0 {
            return Meeting { ending: Ending::Shivered, ..meeting };
        } else if gap < -SINKING {
            return Meeting { ending: Ending::WentThrough, ..meeting };
        } else if gap > meeting.gap.max(0.0) + CLEAR {
            return Meeting { ending: Ending::Bounced, ..meeting };
        } else if gap - meeting.gap < SHIVER && meeting.has_slid(velocity) {
            return Meeting { ending: Ending::Clung, ..meeting };
        }
    }
    // The rest of the run may be too blurred to measure, but a leap still shows.
    if let Some(last) = leap(trace, meeting.last, trace.last(), velocity.length(), surface) {
        return meeting.leapt_in(last);
    }
    let lingered = trace.sights[meeting.last].time - trace.sights[first].time;
    let is_at_rest = trace.stillness() > LONGEST_REST;
    let depth = -meeting.gap_in(trace.last()).unwrap_or_default();
    let is_inside = match surface {
        // A stop on each hit never ends for a ball that is left touching, however slightly.
        Surface::Paddle => {
            (TOUCHING..trace.setup.paddle.size.x).contains(&depth) && meeting.overlap().0 > 0.0
        }
        _ => depth > SHIVER,
    };
    meeting.ending = if trace.breakdown.is_some() || trace.ball_is_nowhere() {
        Ending::BrokeDown
    } else if is_at_rest && is_inside || shakes_there_for_good(&meeting, velocity) {
        Ending::Shivered
    } else if trace.ended || is_at_rest {
        Ending::Stopped
    } else if lingered > time_to_get_clear(velocity, surface) {
        Ending::Clung
    } else {
        Ending::Unknown
    };
    meeting
}

/// A ball that sticks is hit again in every frame, so a shake that hides it never dies down.
fn shakes_there_for_good(meeting: &Meeting, velocity: Vec2) -> bool {
    let since = &meeting.trace.sights[meeting.last..];
    let is_there =
        |sight: &Sight| meeting.surface.gap(&meeting.trace.setup, sight).is_some_and(|gap| gap < NEAR);
    let seconds = since[since.len() - 1].time - since[0].time;
    seconds > time_to_get_clear(velocity, meeting.surface)
        && since[1..].iter().all(|sight| sight.is_blurred && is_there(sight))
}

/// The seconds that a ball may take from coming near to being clear again.
pub fn time_to_get_clear(velocity: Vec2, surface: Surface) -> f32 {
    const SLOWEST: f32 = 4.0;
    LONGEST_REST + (NEAR + SINKING) / velocity.dot(surface.normal()).abs().max(SLOWEST)
}

/// The frame in which the ball leapt, if it did. Putting it back against the surface is no leap, and neither
/// is a faster return.
fn leap(trace: &Trace, from: usize, to: usize, speed: f32, surface: Surface) -> Option<usize> {
    const SLACK: f32 = 10.0;
    let seen: Vec<usize> = (from..=to).filter(|&frame| trace.sights[frame].ball.is_some()).collect();
    let is_a_leap = |pair: &&[usize]| {
        let (before, now) = (&trace.sights[pair[0]], &trace.sights[pair[1]]);
        let slack = if before.is_blurred || now.is_blurred { SLACK_WHEN_SHAKEN } else { SLACK };
        let depth = -surface.gap(&trace.setup, before).unwrap_or_default().min(0.0);
        let allowed = 2.5 * speed * (now.time - before.time).max(1.0 / 50.0)
            + slack
            + surface.normal().abs() * 2.0 * depth;
        before
            .ball
            .zip(now.ball)
            .is_some_and(|(before, now)| (now.center() - before.center()).abs().cmpgt(allowed).any())
    };
    seen.windows(2).find(is_a_leap).map(|pair| pair[1])
}

fn is_at_a_serve(trace: &Trace, frame: usize) -> bool {
    let places = trace.balls().take(1).map(|(_, first)| first.center()).chain([trace.setup.court / 2.0]);
    let ball = trace.sights[frame].ball.unwrap_or_default();
    places.into_iter().any(|place| place.distance(ball.center()) < NEAR)
}

impl Meeting {
    pub fn ball(&self, frame: usize) -> Rect {
        self.trace.sights[frame].ball.unwrap_or_default()
    }

    fn gap_in(&self, frame: usize) -> Option<f32> {
        self.surface.gap(&self.trace.setup, &self.trace.sights[frame])
    }

    fn leapt_in(self, last: usize) -> Self {
        let ending = if is_at_a_serve(&self.trace, last) { Ending::ServedAgain } else { Ending::Leapt };
        Self { ending, last, ..self }
    }

    /// Whether it has gone so far along a wall that, at this velocity, a bounce would have taken it well away.
    fn has_slid(&self, velocity: Vec2) -> bool {
        let (normal, along) = (self.surface.normal(), self.surface.normal().perp());
        let slid = (self.ball(self.last).center() - self.ball(self.nearest).center()).dot(along).abs();
        let away = slid * velocity.dot(normal).abs() / velocity.dot(along).abs().max(1.0);
        self.surface != Surface::Paddle && slid > NEAR && away > SINKING
    }

    /// The frame in which it touched, or else came nearest.
    pub fn contact(&self) -> usize {
        (self.first..self.nearest)
            .find(|&frame| self.gap_in(frame).is_some_and(|gap| gap <= 0.0))
            .unwrap_or(self.nearest)
    }

    /// Where the ball touches the surface.
    pub fn touching(&self) -> Rect {
        let frame = self.contact();
        self.ball(frame).moved(self.surface.normal() * -self.gap_in(frame).unwrap_or_default())
    }

    /// The ball's velocity before the bounce and after it, each taken over this many seconds.
    pub fn velocities(&self, seconds: f32) -> Option<(Vec2, Vec2)> {
        let before = self.trace.velocity_before(self.first.saturating_sub(1), seconds)?;
        Some((before, self.trace.velocity_in_flight(self.last, self.frame_after(seconds)?)?))
    }

    /// Whether it was suddenly elsewhere before its way out could be measured, as after a point against an opponent.
    pub fn leaps_afterwards(&self) -> bool {
        let speed = self.trace.velocity_before(self.first, Trace::GLANCE).unwrap_or_default().length();
        let until = self.frame_after(WINDOW).unwrap_or(self.trace.last());
        leap(&self.trace, self.last, until, speed, self.surface).is_some()
    }

    fn frame_after(&self, seconds: f32) -> Option<usize> {
        let time = self.trace.sights[self.last].time + seconds;
        let is_late_and_sharp =
            |sight: &Sight| sight.time >= time && sight.ball.is_some() && !sight.is_blurred;
        (self.last..=self.trace.last()).find(|&frame| is_late_and_sharp(&self.trace.sights[frame]))
    }

    /// The steps that it took towards the surface on the way in.
    pub fn steps(&self) -> impl Iterator<Item = f32> {
        (self.first..=self.nearest).filter_map(|frame| Some(self.gap_in(frame - 1)? - self.gap_in(frame)?))
    }

    /// Whether something else may have turned the ball while it was at the surface.
    pub fn is_disturbed(&self) -> bool {
        let (from, to) = (self.first.saturating_sub(3), self.frame_after(Trace::GLANCE).unwrap_or(self.last));
        if self.surface == Surface::Paddle && self.gap < -NEAR {
            // A wall close by is no reason to get past the paddle.
            return self.trace.sights[from..=to].iter().any(|sight| sight.has_obstacle);
        }
        self.trace.is_disturbed(from, to, self.surface)
    }

    /// The same, up to its nearest point. Sparks that fly up after that cannot have turned it.
    pub fn is_disturbed_on_arrival(&self) -> bool {
        self.trace.is_disturbed(self.first.saturating_sub(3), self.nearest, self.surface)
    }

    /// The same, for all the time over which its velocities are taken.
    pub fn is_disturbed_on_the_way(&self) -> bool {
        let time = self.trace.sights[self.first].time - WINDOW - 2.0 * Trace::GLANCE;
        let from = self.trace.sights.partition_point(|sight| sight.time < time);
        self.trace.is_disturbed(from, self.frame_after(WINDOW).unwrap_or(self.last), self.surface)
    }

    /// By how many pixels the ball was level with the paddle when it touched the line of its face.
    pub fn overlap_at_contact(&self) -> f32 {
        Meeting { first: self.contact(), nearest: self.contact(), ..self.clone() }.overlap().0
    }

    /// By how many pixels the ball was level with the paddle while it crossed it: at the least, and at
    /// the most. Both are negative for a miss.
    pub fn overlap(&self) -> (f32, f32) {
        let Trace { setup, sights, .. } = &*self.trace;
        let (mut least, mut most) = (f32::INFINITY, f32::NEG_INFINITY);
        let (contact, mut is_well_inside) = (self.contact(), false);
        for sight in &sights[contact.saturating_sub(1).max(self.first)..=self.nearest] {
            let (Some(ball), Some(paddle)) = (sight.ball, sight.paddle) else { continue };
            let apart = (ball.center().y - paddle.center().y).abs();
            let (drawn, given) = (ball.size.y + paddle.size.y, setup.ball.size.y + setup.paddle.size.y);
            most = most.max(drawn.max(given) / 2.0 - apart);
            // A steep ball that was level until it was well inside has had its chance, wherever it goes next.
            if !is_well_inside {
                least = least.min(drawn.min(given) / 2.0 - apart);
            }
            is_well_inside |= ball.center().x < paddle.right() - CLEAR;
            if ball.right() < paddle.left() {
                break;
            }
        }
        // Without a paddle to be seen, it is neither a hit nor a miss.
        if least > most { (0.0, 0.0) } else { (least, most) }
    }
}

impl Trace {
    /// Whether something else than this surface may have turned the ball by this frame.
    pub fn may_have_been_turned(&self, frame: usize, surface: Surface) -> bool {
        let to = (frame + 1).min(self.last());
        self.is_disturbed(frame.saturating_sub(3), to, surface)
            || self.sights[..=to].iter().any(|sight| sight.has_obstacle)
    }

    /// Whether the ball was near an obstacle, or near another surface than this one, between two frames.
    pub fn is_disturbed(&self, from: usize, to: usize, surface: Surface) -> bool {
        const BRUSHING: f32 = 12.0;
        self.sights[from.min(to)..=to].iter().any(|sight| {
            let brushes = |other: Surface| {
                other != surface && other.gap(&self.setup, sight).is_some_and(|gap| gap < BRUSHING)
            };
            sight.has_obstacle || Surface::ALL.into_iter().any(brushes)
        })
    }
}
