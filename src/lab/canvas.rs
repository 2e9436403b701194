//! What a frame looks and sounds like, as plain data. The window paints it; the checklist reads it.

use super::Rect;
use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color {
    pub r: u8,
    pub g: u8,
    pub b: u8,
    /// 255 is solid and 0 is invisible.
    pub a: u8,
}

impl Color {
    pub const WHITE: Color = Color::rgb(255, 255, 255);
    pub const GRAY: Color = Color::rgb(128, 128, 128);
    pub const BLACK: Color = Color::rgb(0, 0, 0);
    pub const RED: Color = Color::rgb(255, 0, 0);
    pub const ORANGE: Color = Color::rgb(255, 165, 0);
    pub const YELLOW: Color = Color::rgb(255, 255, 0);
    pub const GREEN: Color = Color::rgb(0, 255, 0);
    pub const CYAN: Color = Color::rgb(0, 255, 255);
    pub const BLUE: Color = Color::rgb(0, 0, 255);
    pub const MAGENTA: Color = Color::rgb(255, 0, 255);

    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self { r, g, b, a: 255 }
    }

    /// The same colour, from invisible at 0.0 to solid at 1.0.
    pub const fn faded(self, opacity: f32) -> Self {
        Self { a: (opacity * 255.0) as u8, ..self }
    }
}

/// What a box stands for. All four look alike; the role tells the checklist which is which.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Wall,
    Paddle,
    Ball,
    Decoration,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Box { role: Role, rect: Rect, color: Color },
    Text { text: String, pos: Vec2, size: f32, color: Color },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sound {
    Paddle,
    Wall,
    Score,
}

impl Sound {
    pub const ALL: [Sound; 3] = [Sound::Paddle, Sound::Wall, Sound::Score];
}

/// Later shapes cover earlier ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Canvas {
    pub background: Color,
    pub shapes: Vec<Shape>,
    pub sounds: Vec<Sound>,
}

impl Default for Canvas {
    fn default() -> Self {
        Self { background: Color::BLACK, shapes: Vec::new(), sounds: Vec::new() }
    }
}

impl Canvas {
    /// Paints over everything drawn so far.
    pub fn clear(&mut self, color: Color) {
        self.background = color;
        self.shapes.clear();
    }

    pub fn wall(&mut self, rect: Rect, color: Color) {
        self.shapes.push(Shape::Box { role: Role::Wall, rect, color });
    }

    /// The checklist judges the first paddle drawn.
    pub fn paddle(&mut self, rect: Rect, color: Color) {
        self.shapes.push(Shape::Box { role: Role::Paddle, rect, color });
    }

    /// The checklist judges the first ball drawn.
    pub fn ball(&mut self, rect: Rect, color: Color) {
        self.shapes.push(Shape::Box { role: Role::Ball, rect, color });
    }

    /// Any other box: a net, a trail, a brick.
    pub fn rect(&mut self, rect: Rect, color: Color) {
        self.shapes.push(Shape::Box { role: Role::Decoration, rect, color });
    }

    /// One line of text, `size` pixels tall, with its top left corner at `pos`.
    pub fn text(&mut self, text: &str, pos: Vec2, size: f32, color: Color) {
        self.shapes.push(Shape::Text { text: text.to_owned(), pos, size, color });
    }

    /// How wide `text` is when drawn. Every letter is as wide as every other.
    pub fn text_width(text: &str, size: f32) -> f32 {
        text.chars().count() as f32 * size * 0.53
    }

    /// Starts a sound with this frame.
    pub fn sound(&mut self, sound: Sound) {
        if !self.sounds.contains(&sound) {
            self.sounds.push(sound);
        }
    }

    /// The boxes drawn in one role, in order.
    pub fn boxes(&self, wanted: Role) -> impl Iterator<Item = Rect> {
        self.shapes.iter().filter_map(move |shape| match shape {
            Shape::Box { role, rect, .. } if *role == wanted => Some(*rect),
            _ => None,
        })
    }
}
