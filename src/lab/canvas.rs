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

/// What a box stands for. All four look alike; the role is a hint to whoever reads the picture.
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
    Circle { center: Vec2, radius: f32, color: Color },
    Line { from: Vec2, to: Vec2, width: f32, color: Color },
    Image { name: String, rect: Rect, angle: f32, color: Color },
}

impl Shape {
    /// The same shape in a picture that is `scale` times as large, with its corner at `origin`.
    pub fn placed(&self, origin: Vec2, scale: f32) -> Shape {
        let mut shape = self.clone();
        match &mut shape {
            Shape::Box { rect, .. } | Shape::Image { rect, .. } => {
                *rect = Rect::new(origin + rect.pos * scale, rect.size * scale);
            }
            Shape::Text { pos, size, .. } | Shape::Circle { center: pos, radius: size, .. } => {
                *pos = origin + *pos * scale;
                *size *= scale;
            }
            Shape::Line { from, to, width, .. } => {
                *from = origin + *from * scale;
                *to = origin + *to * scale;
                *width *= scale;
            }
        }
        shape
    }
}

/// The sounds that need no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sound {
    Paddle,
    Wall,
    Score,
}

impl Sound {
    pub const ALL: [Sound; 3] = [Sound::Paddle, Sound::Wall, Sound::Score];
}

/// What is heard during one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Audio {
    pub sounds: Vec<Sound>,
    /// The files that start to play.
    pub files: Vec<String>,
    pub music: Option<String>,
    /// How much higher the sounds and the files are played.
    pub semitones: f32,
}

/// Later shapes cover earlier ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Canvas {
    pub background: Color,
    pub shapes: Vec<Shape>,
    pub audio: Audio,
}

impl Default for Canvas {
    fn default() -> Self {
        Self { background: Color::BLACK, shapes: Vec::new(), audio: Audio::default() }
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

    pub fn paddle(&mut self, rect: Rect, color: Color) {
        self.shapes.push(Shape::Box { role: Role::Paddle, rect, color });
    }

    pub fn ball(&mut self, rect: Rect, color: Color) {
        self.shapes.push(Shape::Box { role: Role::Ball, rect, color });
    }

    /// Any other box: a net, a trail, a brick.
    pub fn rect(&mut self, rect: Rect, color: Color) {
        self.shapes.push(Shape::Box { role: Role::Decoration, rect, color });
    }

    pub fn circle(&mut self, center: Vec2, radius: f32, color: Color) {
        self.shapes.push(Shape::Circle { center, radius, color });
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        self.shapes.push(Shape::Line { from, to, width, color });
    }

    /// A PNG file from `assets/`, stretched over `rect` and turned clockwise about its centre by `angle`
    /// radians. Its colours are multiplied by `color`, so `Color::WHITE` leaves them as they are.
    pub fn image(&mut self, name: &str, rect: Rect, angle: f32, color: Color) {
        self.shapes.push(Shape::Image { name: name.to_owned(), rect, angle, color });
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
        if !self.audio.sounds.contains(&sound) {
            self.audio.sounds.push(sound);
        }
    }

    /// Starts a WAV, OGG or MP3 file from `assets/` with this frame.
    pub fn play(&mut self, name: &str) {
        self.audio.files.push(name.to_owned());
    }

    /// Plays every sound that starts with this frame higher, or lower: 12 semitones are an octave.
    pub fn pitch(&mut self, semitones: f32) {
        self.audio.semitones = semitones;
    }

    /// Loops a WAV, OGG or MP3 file from `assets/` for as long as every frame asks for it. In a frame
    /// that does not, the music pauses.
    pub fn music(&mut self, name: &str) {
        self.audio.music = Some(name.to_owned());
    }

    /// The boxes drawn in one role, in order.
    pub fn boxes(&self, wanted: Role) -> impl Iterator<Item = Rect> {
        self.shapes.iter().filter_map(move |shape| match shape {
            Shape::Box { role, rect, .. } if *role == wanted => Some(*rect),
            _ => None,
        })
    }
}
