//! What a frame looks and sounds like, as plain data. The window paints it; the checklist reads it.

use super::{Camera, Key, Rect};
use glam::Vec2;
use std::ops::Range;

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
    Text { text: String, pos: Vec2, size: f32, angle: f32, color: Color },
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

/// Says that some shapes together are the ball, the paddle or a wall.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub role: Role,
    /// Where that thing is, as it collides.
    pub rect: Rect,
    /// Which of the canvas's shapes show it.
    pub shapes: Range<usize>,
}

/// What a player has to do on a screen that waits, such as a title or a pause before the serve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    /// Press this key, and hold it for as long as the screen asks for it.
    Press(Key),
    Click(Vec2),
    /// Nothing: play starts by itself.
    Wait,
}

/// Later shapes cover earlier ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Canvas {
    pub background: Color,
    /// As the game drew them. [`on_screen`](Self::on_screen) gives them as the cameras show them.
    pub shapes: Vec<Shape>,
    /// Each camera, after the index of the first shape that it shows.
    pub cameras: Vec<(usize, Camera)>,
    pub declarations: Vec<Declaration>,
    pub start: Option<Start>,
    pub audio: Audio,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            background: Color::BLACK,
            shapes: Vec::new(),
            cameras: Vec::new(),
            declarations: Vec::new(),
            start: None,
            audio: Audio::default(),
        }
    }
}

impl Canvas {
    /// Paints over everything drawn so far.
    pub fn clear(&mut self, color: Color) {
        self.background = color;
        let camera = self.camera_of(self.shapes.len());
        self.shapes.clear();
        self.declarations.clear();
        self.cameras.clear();
        self.camera(camera);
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

    /// Says that what `draw` draws is the ball, and that the ball is at `rect`. The checklist then need not guess.
    pub fn as_ball(&mut self, rect: Rect, draw: impl FnOnce(&mut Canvas)) {
        self.declare(Role::Ball, rect, draw);
    }

    /// Like [`as_ball`](Self::as_ball), for a paddle.
    pub fn as_paddle(&mut self, rect: Rect, draw: impl FnOnce(&mut Canvas)) {
        self.declare(Role::Paddle, rect, draw);
    }

    /// Like [`as_ball`](Self::as_ball), for a wall. Use it for all that the ball bounces off, bricks included.
    pub fn as_wall(&mut self, rect: Rect, draw: impl FnOnce(&mut Canvas)) {
        self.declare(Role::Wall, rect, draw);
    }

    fn declare(&mut self, role: Role, rect: Rect, draw: impl FnOnce(&mut Canvas)) {
        let first = self.shapes.len();
        draw(self);
        self.declarations.push(Declaration { role, rect, shapes: first..self.shapes.len() });
    }

    /// Tells the checklist how to get into play from this screen. Call it in every frame of that screen.
    #[allow(clippy::wrong_self_convention)] // It reads as "to start, press Space".
    pub fn to_start(&mut self, start: Start) {
        self.start = Some(start);
    }

    /// Shows the shapes that follow through this camera. `Camera::default()` ends that, for a score say.
    pub fn camera(&mut self, camera: Camera) {
        if camera != self.camera_of(self.shapes.len()) {
            self.cameras.push((self.shapes.len(), camera));
        }
    }

    /// The camera that shows the shape with this index.
    pub fn camera_of(&self, index: usize) -> Camera {
        let begun = self.cameras.partition_point(|(first, _)| *first <= index);
        self.cameras[..begun].last().map_or(Camera::default(), |(_, camera)| *camera)
    }

    /// Each shape as it appears on the screen.
    pub fn on_screen(&self) -> impl Iterator<Item = Shape> {
        self.shapes.iter().enumerate().map(|(index, shape)| self.camera_of(index).shape(shape))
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
        self.shapes.push(Shape::Text { text: text.to_owned(), pos, size, angle: 0.0, color });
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
