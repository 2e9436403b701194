//! Turns a canvas into raylib's draw calls.

use super::fonts::Fonts;
use crate::engine::ui;
use crate::lab::{self, Canvas, Rect, Shape};
use glam::Vec2;
use raylib::prelude::{Color, RaylibDraw, RaylibDrawHandle};

/// A canvas, and where in the window it goes.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    canvas: &'a Canvas,
    area: Rect,
    scale: f32,
    /// The screen's pixels for each of the window's: 2 on a Retina screen.
    density: f32,
}

impl<'a> Layer<'a> {
    pub fn new((canvas, size): (&'a Canvas, Vec2), window: Vec2, density: f32) -> Self {
        let area = ui::fit(size, Rect::new(Vec2::ZERO, window));
        Self { canvas, area, scale: area.size.x / size.x, density }
    }

    /// Each text, and its height in the screen's pixels.
    pub fn texts(self) -> impl Iterator<Item = (&'a str, f32)> + Clone {
        self.canvas.shapes.iter().filter_map(move |shape| match shape {
            Shape::Text { text, size, .. } => Some((text.as_str(), size * self.scale * self.density)),
            Shape::Box { .. } => None,
        })
    }

    fn paint(self, target: &mut RaylibDrawHandle, fonts: &Fonts) {
        let Self { canvas, area, scale, density } = self;
        for shape in &canvas.shapes {
            match shape {
                Shape::Box { rect, color: tint, .. } => {
                    target.draw_rectangle_v(area.pos + rect.pos * scale, rect.size * scale, color(*tint));
                }
                // Placing each letter ourselves makes `Canvas::text_width` true by construction.
                Shape::Text { text, pos, size, color: tint } => {
                    let (font, height) = fonts.get(size * scale * density);
                    let (start, advance) =
                        (area.pos + *pos * scale, Vec2::X * Canvas::text_width("x", size * scale));
                    for (column, letter) in text.chars().enumerate().filter(|(_, letter)| *letter > ' ') {
                        let pos = ((start + advance * column as f32) * density).round() / density;
                        target.draw_text_codepoint(font, letter as i32, pos, height / density, color(*tint));
                    }
                }
            }
        }
    }
}

pub fn paint(target: &mut RaylibDrawHandle, fonts: &Fonts, window: Vec2, picture: Layer, overlay: Layer) {
    target.clear_background(color(picture.canvas.background.faded(1.0)));
    picture.paint(target, fonts);
    // The black bars go on top, to hide a ball that is leaving.
    let bars = [picture.area.pos.with_x(window.x), picture.area.pos.with_y(window.y)];
    for bar in bars.into_iter().filter(|bar| bar.min_element() > 0.0) {
        target.draw_rectangle_v(Vec2::ZERO, bar, Color::BLACK);
        target.draw_rectangle_v(window - bar, bar, Color::BLACK);
    }
    overlay.paint(target, fonts);
}

fn color(lab::Color { r, g, b, a }: lab::Color) -> Color {
    Color::new(r, g, b, a)
}
