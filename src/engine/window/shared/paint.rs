//! Turns a canvas into raylib's draw calls.

use super::assets::{Assets, Loaded};
use super::fonts::Fonts;
use super::pixels;
use crate::lab::{self, Canvas, Rect, Shape};
use glam::Vec2;
use raylib::prelude::{
    Color, Image, RaylibDraw, RaylibHandle, RaylibTexture2D, RaylibThread, Rectangle, Texture2D,
    TextureFilter,
};
use std::path::Path;

/// A canvas, and where in the window it goes.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    canvas: &'a Canvas,
    window: Vec2,
    area: Rect,
    scale: f32,
    /// The screen's pixels for each of the window's: 2 on a Retina screen.
    density: f32,
}

impl<'a> Layer<'a> {
    /// A canvas that was drawn for a court of this `size`, made to fit the window.
    pub fn new(raylib: &RaylibHandle, canvas: &'a Canvas, size: Vec2) -> Self {
        let area = Self::area(raylib, size);
        let density = if cfg!(target_os = "macos") { raylib.get_window_scale_dpi().x } else { 1.0 };
        Self { canvas, window: window_size(raylib), area, scale: area.size.x / size.x, density }
    }

    /// The part of the window that a court of this `size` takes.
    pub fn area(raylib: &RaylibHandle, size: Vec2) -> Rect {
        Rect::new(Vec2::ZERO, window_size(raylib)).fitting(size)
    }

    /// Each text, and its height in the screen's pixels.
    fn texts(self) -> impl Iterator<Item = (&'a str, f32)> + Clone {
        self.canvas.shapes.iter().enumerate().filter_map(move |(index, shape)| match shape {
            Shape::Text { text, size, .. } => {
                Some((text.as_str(), size * self.canvas.camera_of(index).zoom * self.scale * self.density))
            }
            _ => None,
        })
    }
}

/// Its fonts and images live on the graphics card, so it must be dropped before the window is.
pub struct Painter {
    fonts: Fonts,
    images: Assets<Texture2D>,
}

impl Painter {
    pub fn new(assets: &Path) -> Self {
        Self { fonts: Fonts::default(), images: Assets::new(assets) }
    }

    /// Loads the fonts and images that these layers need. raylib cannot do that while it is drawing.
    pub fn load(&mut self, raylib: &mut RaylibHandle, thread: &RaylibThread, layers: &[Layer]) {
        self.fonts.prepare(raylib, thread, layers.iter().flat_map(|layer| layer.texts()));
        for shape in layers.iter().flat_map(|layer| &layer.canvas.shapes) {
            if let Shape::Image { name, .. } = shape {
                self.images.load(name, |file| texture(raylib, thread, &file));
            }
        }
    }

    /// Fills the whole window: the background, the shapes, and black bars where the court does not reach.
    pub fn paint(&self, target: &mut impl RaylibDraw, layer: Layer) {
        target.clear_background(for_raylib(layer.canvas.background.faded(1.0)));
        self.paint_shapes(target, layer);
        // The bars go on top, to hide a ball that is leaving.
        let bars = [layer.area.pos.with_x(layer.window.x), layer.area.pos.with_y(layer.window.y)];
        for bar in bars.into_iter().filter(|bar| bar.min_element() > 0.0) {
            target.draw_rectangle_v(Vec2::ZERO, bar, Color::BLACK);
            target.draw_rectangle_v(layer.window - bar, bar, Color::BLACK);
        }
    }

    pub fn paint_shapes(&self, target: &mut impl RaylibDraw, layer: Layer) {
        for shape in layer.canvas.on_screen() {
            match shape.placed(layer.area.pos, layer.scale) {
                Shape::Box { rect, color, .. } => {
                    target.draw_rectangle_v(rect.pos, rect.size, for_raylib(color))
                }
                Shape::Circle { center, radius, color } => {
                    // A circle is a fan of triangles, and a larger one needs more of them to look round.
                    let triangles = (radius as i32).clamp(16, 128);
                    target.draw_circle_sector(center, radius, 0.0, 360.0, triangles, for_raylib(color));
                }
                Shape::Line { from, to, width, color } => {
                    target.draw_line_ex(from, to, width, for_raylib(color))
                }
                Shape::Image { name, rect, angle, color } => {
                    self.image(target, &name, rect, angle, for_raylib(color))
                }
                Shape::Text { text, pos, size, angle, color } => {
                    let Some((font, height)) = self.fonts.get(size * layer.density) else { continue };
                    let (height, color) = (height / layer.density, for_raylib(color));
                    // Placing each letter ourselves makes `Canvas::text_width` true by construction.
                    let advance = Vec2::from_angle(angle) * Canvas::text_width("x", size);
                    for (column, letter) in text.chars().enumerate().filter(|(_, letter)| *letter > ' ') {
                        let pos = ((pos + advance * column as f32) * layer.density).round() / layer.density;
                        if angle == 0.0 {
                            target.draw_text_codepoint(font, letter as i32, pos, height, color);
                        } else {
                            let (letter, degrees) = (letter.to_string(), angle.to_degrees());
                            target.draw_text_pro(font, &letter, pos, Vec2::ZERO, degrees, height, 0.0, color);
                        }
                    }
                }
            }
        }
    }

    fn image(&self, target: &mut impl RaylibDraw, name: &str, rect: Rect, angle: f32, tint: Color) {
        // raylib puts `pivot`, a point of the image, at the x and y of `place`, and turns it about there.
        let pivot = rect.size / 2.0;
        let place = Rectangle::new(rect.center().x, rect.center().y, rect.size.x, rect.size.y);
        match self.images.get(name) {
            Some(texture) => {
                let whole = Rectangle::new(0.0, 0.0, texture.width() as f32, texture.height() as f32);
                target.draw_texture_pro(texture, whole, place, pivot, angle.to_degrees(), tint);
            }
            // Something has to stand in, or a missing ball could not be played.
            None => target.draw_rectangle_pro(place, pivot, angle.to_degrees(), Color::MAGENTA),
        }
    }
}

fn texture(raylib: &mut RaylibHandle, thread: &RaylibThread, file: &[u8]) -> Loaded<Texture2D> {
    let mut pixels = pixels::decode(file)?;
    pixels.bleed();
    let blank = Image::gen_image_color(pixels.width, pixels.height, Color::BLANK);
    let mut texture = raylib.load_texture_from_image(thread, &blank).map_err(|error| error.to_string())?;
    texture.update_texture(&pixels.bytes).map_err(|error| error.to_string())?;
    // Smaller copies keep a large image from glittering when it is drawn small.
    texture.gen_texture_mipmaps();
    texture.set_texture_filter(thread, TextureFilter::TEXTURE_FILTER_TRILINEAR);
    texture.set_texture_wrap(thread, raylib::prelude::TextureWrap::TEXTURE_WRAP_CLAMP);
    Ok((texture, pixels.bytes.len()))
}

fn window_size(raylib: &RaylibHandle) -> Vec2 {
    Vec2::new(raylib.get_screen_width() as f32, raylib.get_screen_height() as f32)
}

fn for_raylib(lab::Color { r, g, b, a }: lab::Color) -> Color {
    Color::new(r, g, b, a)
}
