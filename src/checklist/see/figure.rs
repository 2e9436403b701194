//! A shape as it looks from afar: the box around it, and its colour.

use super::sight::Known;
use crate::lab::{Canvas, Color, Rect, Role, Shape};
use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Box(Role),
    Circle,
    Line,
    Image,
    /// Several shapes that make one thing.
    Group,
    /// What `as_ball`, `as_paddle` or `as_wall` says.
    Declared(Role),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub rect: Rect,
    pub kind: Kind,
    pub color: Color,
    /// The index of its first shape in the picture.
    pub index: usize,
}

/// A figure for each shape, but for text and for what has no place that could be drawn.
pub fn drawn(picture: &Canvas) -> Vec<Figure> {
    let figures = picture.shapes.iter().enumerate().filter_map(|(index, shape)| Figure::of(shape, index));
    figures.filter(Figure::has_a_place).collect()
}

/// A figure for each declaration that has something drawn inside it.
pub fn declared(picture: &Canvas) -> Vec<Figure> {
    let figures =
        picture.declarations.iter().filter(|declared| !declared.shapes.is_empty()).map(|declared| Figure {
            rect: declared.rect,
            kind: Kind::Declared(declared.role),
            color: Color::WHITE,
            index: declared.shapes.start,
        });
    figures.filter(Figure::has_a_place).collect()
}

/// The box around a shape. An image counts as lying on its nearest side.
pub fn bounds(shape: &Shape) -> Rect {
    match *shape {
        Shape::Box { rect, .. } => rect,
        Shape::Text { ref text, pos, size, .. } => {
            Rect::new(pos, Vec2::new(Canvas::text_width(text, size), size))
        }
        Shape::Circle { center, radius, .. } => Rect::from_center(center, Vec2::splat(2.0 * radius)),
        Shape::Line { from, to, width, .. } => {
            let across = (to - from).normalize_or_zero().perp().abs() * width;
            Rect::from_center(from.midpoint(to), (to - from).abs() + across)
        }
        Shape::Image { rect, angle, .. } if angle.sin().abs() > angle.cos().abs() => {
            Rect::from_center(rect.center(), Vec2::new(rect.size.y, rect.size.x))
        }
        Shape::Image { rect, .. } => rect,
    }
}

impl Figure {
    fn of(shape: &Shape, index: usize) -> Option<Self> {
        let (kind, color) = match *shape {
            Shape::Text { .. } => return None,
            Shape::Box { role, color, .. } => (Kind::Box(role), color),
            Shape::Circle { color, .. } => (Kind::Circle, color),
            Shape::Line { color, .. } => (Kind::Line, color),
            Shape::Image { color, .. } => (Kind::Image, color),
        };
        Some(Self { rect: bounds(shape), kind, color, index })
    }

    fn has_a_place(&self) -> bool {
        self.rect.pos.is_finite() && self.rect.size.is_finite() && self.rect.size.min_element() > 0.0
    }

    pub fn has_role(&self, role: Role) -> bool {
        self.known_as(role) != Known::Guessed
    }

    pub fn known_as(&self, role: Role) -> Known {
        match self.kind {
            Kind::Declared(declared) if declared == role => Known::Declared,
            Kind::Box(drawn) if drawn == role => Known::ByItsRole,
            _ => Known::Guessed,
        }
    }

    pub fn looks_like(&self, other: &Figure) -> bool {
        self.kind == other.kind && self.rect.size == other.rect.size && self.color == other.color
    }

    pub fn opacity(&self) -> f32 {
        f32::from(self.color.a) / 255.0
    }
}

/// Whether something in the picture is at NaN or at infinity.
pub fn has_nan(picture: &Canvas) -> bool {
    let is_nowhere = |shape: &Shape| {
        !matches!(shape, Shape::Line { .. } | Shape::Text { .. }) && !bounds(shape).pos.is_finite()
    };
    picture.shapes.iter().any(is_nowhere)
        || picture.declarations.iter().any(|declared| !declared.rect.pos.is_finite())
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
                || next.kind != figures[first].kind && next.color != figures[first].color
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
            groups.push(Figure { rect: whole, kind: Kind::Group, ..figures[first] });
            first += parts;
        } else {
            first += 1;
        }
    }
    groups
}
