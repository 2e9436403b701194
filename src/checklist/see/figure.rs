//! A shape as it looks from afar: the box around it, and its colour.

use crate::lab::{Color, Rect, Role, Shape};
use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Box(Role),
    Circle,
    Line,
    Image,
    /// Several shapes that make one thing.
    Group,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub rect: Rect,
    pub kind: Kind,
    pub color: Color,
}

impl Figure {
    /// `None` for text, and for what has no place that could be drawn.
    pub fn of(shape: &Shape) -> Option<Self> {
        let (rect, kind, color) = match *shape {
            Shape::Text { .. } => return None,
            Shape::Box { role, rect, color } => (rect, Kind::Box(role), color),
            Shape::Circle { center, radius, color } => {
                (Rect::from_center(center, Vec2::splat(2.0 * radius)), Kind::Circle, color)
            }
            Shape::Line { from, to, width, color } => {
                let across = (to - from).normalize_or_zero().perp().abs() * width;
                (Rect::from_center(from.midpoint(to), (to - from).abs() + across), Kind::Line, color)
            }
            Shape::Image { rect, angle, color, .. } => {
                let lies_on_its_side = angle.sin().abs() > angle.cos().abs();
                let size = if lies_on_its_side { Vec2::new(rect.size.y, rect.size.x) } else { rect.size };
                (Rect::from_center(rect.center(), size), Kind::Image, color)
            }
        };
        let can_be_drawn = rect.pos.is_finite() && rect.size.is_finite() && rect.size.min_element() > 0.0;
        can_be_drawn.then_some(Self { rect, kind, color })
    }

    pub fn has_role(&self, role: Role) -> bool {
        self.kind == Kind::Box(role)
    }

    pub fn looks_like(&self, other: &Figure) -> bool {
        self.kind == other.kind && self.rect.size == other.rect.size && self.color == other.color
    }

    pub fn opacity(&self) -> f32 {
        f32::from(self.color.a) / 255.0
    }
}

pub fn is_nowhere(shape: &Shape) -> bool {
    match shape {
        Shape::Box { rect, .. } | Shape::Image { rect, .. } => !rect.pos.is_finite(),
        Shape::Circle { center, .. } => !center.is_finite(),
        Shape::Line { .. } | Shape::Text { .. } => false,
    }
}

/// The runs of smaller figures that together have about this size, such as a round ball of thin strips.
pub fn groups(figures: &[Figure], size: Vec2) -> Vec<Figure> {
    const SLACK: f32 = 1.5;
    const MOST_PARTS: usize = 120;
    let fits = |rect: &Rect| rect.size.cmple(size + SLACK).all();
    let is_whole = |rect: &Rect| rect.size.abs_diff_eq(size, SLACK);
    let mut groups = Vec::new();
    let mut first = 0;
    while first < figures.len() {
        let (mut whole, mut parts) = (figures[first].rect, 1);
        for next in figures[first + 1..].iter().take(MOST_PARTS) {
            let corner = whole.pos.min(next.rect.pos);
            let larger =
                Rect::new(corner, (whole.pos + whole.size).max(next.rect.pos + next.rect.size) - corner);
            if !fits(&larger)
                || next.color != figures[first].color
                || is_whole(&next.rect)
                || is_whole(&figures[first].rect)
            {
                break;
            }
            (whole, parts) = (larger, parts + 1);
        }
        // A heap of sparks has gaps, or lies many deep.
        let area: f32 =
            figures[first..first + parts].iter().map(|part| part.rect.size.element_product()).sum();
        if parts > 1 && is_whole(&whole) && (0.6..1.5).contains(&(area / size.element_product())) {
            groups.push(Figure { rect: whole, kind: Kind::Group, color: figures[first].color });
            first += parts;
        } else {
            first += 1;
        }
    }
    groups
}
