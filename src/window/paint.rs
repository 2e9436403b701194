//! Turns a canvas into raylib's draw calls.

use crate::lab::{self, Canvas, Rect, Shape};
use crate::ui;
use anyhow::{Context, Result};
use glam::Vec2;
use raylib::prelude::{
    Color, Font, RaylibDraw, RaylibDrawHandle, RaylibFont, RaylibHandle, RaylibScissorModeExt,
    RaylibTexture2D, RaylibThread, TextureFilter,
};

/// Glyphs are rendered once at this height, and scaled from there.
const GLYPH_PIXELS: i32 = 44;

pub fn load_font(raylib: &mut RaylibHandle, thread: &RaylibThread) -> Result<Font> {
    let letters: String = (' '..='~').chain('\u{a1}'..='\u{17f}').collect();
    let font = raylib
        .load_font_from_memory(thread, ".ttf", dejavu::sans_mono::bold(), GLYPH_PIXELS, Some(&letters))
        .context("cannot load the font")?;
    font.texture().set_texture_filter(thread, TextureFilter::TEXTURE_FILTER_BILINEAR);
    Ok(font)
}

pub fn paint(target: &mut RaylibDrawHandle, font: &Font, picture: (&Canvas, Vec2), overlay: (&Canvas, Vec2)) {
    let window = Rect::xywh(0.0, 0.0, target.get_screen_width() as f32, target.get_screen_height() as f32);
    let court = ui::fit(picture.1, window);
    if court != window {
        target.clear_background(Color::BLACK);
    }
    {
        // The scissor keeps the background, and a ball that is leaving, off the black bars.
        let (pos, size) = (court.pos.round().as_ivec2(), court.size.round().as_ivec2());
        let mut clipped = target.begin_scissor_mode(pos.x, pos.y, size.x, size.y);
        clipped.clear_background(color(picture.0.background.faded(1.0)));
        paint_shapes(&mut clipped, font, picture, court);
    }
    paint_shapes(target, font, overlay, ui::fit(overlay.1, window));
}

fn paint_shapes(target: &mut impl RaylibDraw, font: &Font, (canvas, size): (&Canvas, Vec2), area: Rect) {
    let scale = area.size.x / size.x;
    for shape in &canvas.shapes {
        match shape {
            Shape::Box { rect, color: tint, .. } => {
                target.draw_rectangle_v(area.pos + rect.pos * scale, rect.size * scale, color(*tint));
            }
            // Placing each letter ourselves makes `Canvas::text_width` true by construction.
            Shape::Text { text, pos, size, color: tint } => {
                let (size, start) = (size * scale, area.pos + *pos * scale);
                let advance = Vec2::X * Canvas::text_width("x", size);
                for (column, letter) in text.chars().enumerate().filter(|(_, letter)| *letter > ' ') {
                    let pos = start + advance * column as f32;
                    target.draw_text_codepoint(font, letter as i32, pos, size, color(*tint));
                }
            }
        }
    }
}

fn color(lab::Color { r, g, b, a }: lab::Color) -> Color {
    Color::new(r, g, b, a)
}
