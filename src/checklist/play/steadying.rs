//! Taking a shake off the pieces where the walls stand still, and so give no measure of it.
//!
//! A paddle that nobody steers shows how far it is shaken. Whether the ball is shaken with it shows only
//! afterwards: without that offset its path is smooth, and with it it is not.

use super::Trace;
use crate::checklist::see::Sight;
use glam::Vec2;

/// A shorter shake than this many frames is too little to go by.
const FEWEST_FRAMES: usize = 5;
/// A ball that is within this many pixels of where its last step pointed flies smoothly.
const SMOOTH: f32 = 0.05;

impl Trace {
    /// Makes each stretch of blurred sights sharp, where it can be.
    pub fn steady(&mut self) {
        let mut from = 0;
        let lengths: Vec<usize> =
            self.sights.chunk_by(|a, b| a.is_blurred == b.is_blurred).map(<[Sight]>::len).collect();
        for length in lengths {
            if let Some(steadied) = self.steadied(from, from + length) {
                self.sights[from..from + length].copy_from_slice(&steadied);
            }
            from += length;
        }
    }

    fn steadied(&self, from: usize, to: usize) -> Option<Vec<Sight>> {
        let shaken = &self.sights[from..to];
        if !shaken[0].is_blurred || shaken.len() < FEWEST_FRAMES || from < 2 {
            return None;
        }
        let at_rest = self.sights[from - 1].paddle?.center();
        let was_at_rest = self.sights[from - 2].paddle?.center().abs_diff_eq(at_rest, SMOOTH);
        let is_steered = self.script[from - 1..to - 1].iter().any(|frame| frame.keys.iter().next().is_some());
        if !was_at_rest || is_steered {
            return None;
        }
        let steady = |sight: &Sight| {
            let offset = sight.paddle?.center() - at_rest;
            let (ball, paddle) = (sight.ball?.moved(-offset), sight.paddle?.moved(-offset));
            Some(Sight {
                ball: Some(ball),
                paddle: Some(paddle),
                shake: sight.shake + offset,
                is_blurred: false,
                ..*sight
            })
        };
        let steadied: Vec<Sight> = shaken.iter().map(steady).collect::<Option<_>>()?;
        (is_mostly_smooth(&steadied) && !is_mostly_smooth(shaken)).then_some(steadied)
    }
}

/// Whether most of the ball's steps have the speed of the one before. A bounce changes only their direction.
fn is_mostly_smooth(sights: &[Sight]) -> bool {
    let step = |from: &Sight, to: &Sight| {
        let pixels = from.ball.zip(to.ball).map_or(Vec2::ZERO, |(from, to)| to.center() - from.center());
        (pixels.length(), to.time - from.time)
    };
    let is_smooth = |three: &&[Sight]| {
        let ((before, seconds_before), (pixels, seconds)) =
            (step(&three[0], &three[1]), step(&three[1], &three[2]));
        (pixels - before * seconds / seconds_before).abs() < SMOOTH
    };
    2 * sights.windows(3).filter(is_smooth).count() > sights.len()
}
