//! The one shape that Pong needs.

use glam::Vec2;

/// A box with level sides.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub pos: Vec2,
    pub size: Vec2,
}

impl Rect {
    pub const fn new(pos: Vec2, size: Vec2) -> Self {
        Self { pos, size }
    }

    pub const fn xywh(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self::new(Vec2::new(x, y), Vec2::new(width, height))
    }

    pub fn from_center(center: Vec2, size: Vec2) -> Self {
        Self::new(center - size / 2.0, size)
    }

    pub fn left(&self) -> f32 {
        self.pos.x
    }

    pub fn right(&self) -> f32 {
        self.pos.x + self.size.x
    }

    pub fn top(&self) -> f32 {
        self.pos.y
    }

    pub fn bottom(&self) -> f32 {
        self.pos.y + self.size.y
    }

    pub fn center(&self) -> Vec2 {
        self.pos + self.size / 2.0
    }

    /// The largest box with the proportions of `size` that fits in the middle of this one.
    pub fn fitting(&self, size: Vec2) -> Self {
        Self::from_center(self.center(), size * (self.size / size).min_element())
    }

    /// The same box, shifted.
    pub fn moved(&self, by: Vec2) -> Self {
        Self::new(self.pos + by, self.size)
    }

    /// The same box with `margin` added on every side.
    pub fn grown(&self, margin: f32) -> Self {
        Self::new(self.pos - margin, self.size + 2.0 * margin)
    }

    /// Whether the boxes share any area. Boxes that only touch do not overlap.
    pub fn overlaps(&self, other: &Rect) -> bool {
        self.left() < other.right()
            && other.left() < self.right()
            && self.top() < other.bottom()
            && other.top() < self.bottom()
    }

    /// Whether the point is in the box or on its edge.
    pub fn contains(&self, point: Vec2) -> bool {
        point.cmpge(self.pos).all() && point.cmple(self.pos + self.size).all()
    }
}
