//! The swept test: where along its path does a moving box first touch a still one?
//!
//! An overlap test looks only at the end of the path, so a fast ball jumps over thin things. The sweep
//! asks, for each axis, when the boxes start and stop overlapping on it. They touch at the later start,
//! provided that this comes before the earlier stop.

use crate::lab::Rect;
use glam::DVec2;

/// Rounding can leave a box this far inside what it touches.
const SKIN: f64 = 1e-6;

/// A box in `f64`, because `f32` loses whole pixels over a minute of small steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub min: DVec2,
    pub max: DVec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// How much of the motion happens before the touch, from 0 to 1.
    pub fraction: f64,
    /// Points out of the face that was hit.
    pub normal: DVec2,
}

pub fn sweep(moving: Body, motion: DVec2, solid: Body) -> Option<Hit> {
    let mut hit = Hit { fraction: f64::NEG_INFINITY, normal: DVec2::ZERO };
    let mut parting = f64::INFINITY;
    for axis in 0..2 {
        let (ahead, behind) = (solid.min[axis] - moving.max[axis], moving.min[axis] - solid.max[axis]);
        if motion[axis] == 0.0 {
            if ahead.max(behind) >= -SKIN {
                return None;
            }
            continue;
        }
        // The distances to go until the boxes meet on this axis, and until they part again.
        let (meet, part) = if motion[axis] > 0.0 { (ahead, -behind) } else { (behind, -ahead) };
        let meeting = if meet.abs() <= SKIN { 0.0 } else { meet / motion[axis].abs() };
        if meeting > hit.fraction {
            hit = Hit { fraction: meeting, normal: DVec2::AXES[axis] * -motion[axis].signum() };
        }
        parting = parting.min((part - SKIN) / motion[axis].abs());
    }
    ((0.0..=1.0).contains(&hit.fraction) && hit.fraction < parting).then_some(hit)
}

impl Body {
    pub fn center(self) -> DVec2 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    /// The axis along which it is thinner.
    pub fn across(self) -> DVec2 {
        if self.size().y >= self.size().x { DVec2::X } else { DVec2::Y }
    }

    pub fn moved(self, by: DVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// Everything that the box passes over in this motion.
    pub fn swept(self, motion: DVec2) -> Self {
        Self { min: self.min + motion.min(DVec2::ZERO), max: self.max + motion.max(DVec2::ZERO) }
    }

    /// Whether the boxes share more than rounding can explain.
    pub fn overlaps(self, other: Self) -> bool {
        (self.max - other.min).min(other.max - self.min).min_element() > 2.0 * SKIN
    }

    pub fn rect(self) -> Rect {
        Rect::new(self.min.as_vec2(), self.size().as_vec2())
    }
}

impl From<Rect> for Body {
    fn from(rect: Rect) -> Self {
        Self { min: rect.pos.as_dvec2(), max: rect.pos.as_dvec2() + rect.size.as_dvec2() }
    }
}
