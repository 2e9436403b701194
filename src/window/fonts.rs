//! The typeface, rendered once for each size that is on screen.
//!
//! Letters that are copied pixel for pixel are sharper than scaled ones, and cost a software
//! renderer half as much.

use anyhow::{Context, Result};
use raylib::prelude::{Font, RaylibFont, RaylibHandle, RaylibTexture2D, RaylibThread, TextureFilter};
use std::collections::BTreeMap;

/// Text above this height shares one large rendering, and is scaled from it.
const LARGEST_EXACT: i32 = 48;
const LARGE: i32 = 96;
/// Resizing the window goes through many sizes. Past this many, those not in use are let go.
const MOST_KEPT: usize = 8;

#[derive(Default)]
pub struct Fonts(BTreeMap<i32, Font>);

impl Fonts {
    /// Makes ready for text of these heights, in pixels.
    pub fn prepare(
        &mut self,
        raylib: &mut RaylibHandle,
        thread: &RaylibThread,
        heights: impl Iterator<Item = f32> + Clone,
    ) -> Result<()> {
        let sizes = heights.map(rendered_size);
        if self.0.len() > MOST_KEPT {
            self.0.retain(|kept, _| sizes.clone().any(|size| size == *kept));
        }
        for size in sizes {
            if let std::collections::btree_map::Entry::Vacant(entry) = self.0.entry(size) {
                // Latin-1 and Latin Extended-A. Large text gets the first alone, to keep its texture small.
                let last = if size == LARGE { '\u{ff}' } else { '\u{17f}' };
                let letters: String = (' '..='~').chain('\u{a1}'..=last).collect();
                let font = raylib.load_font_from_memory(
                    thread,
                    ".ttf",
                    dejavu::sans_mono::bold(),
                    size,
                    Some(&letters),
                );
                let font = entry.insert(font.context("cannot load the font")?);
                // raylib would also draw 4 empty pixels around each letter, which more than doubles the cost.
                // SAFETY: the padding is only a margin for drawing. Nothing is sized or freed by it.
                unsafe { raylib::core::AsRawMut::as_raw_mut(font) }.glyphPadding = i32::from(size == LARGE);
                if size == LARGE {
                    font.texture().set_texture_filter(thread, TextureFilter::TEXTURE_FILTER_BILINEAR);
                }
            }
        }
        Ok(())
    }

    /// The font for a height that was prepared, and the height to draw it at.
    pub fn get(&self, height: f32) -> (&Font, f32) {
        let size = rendered_size(height);
        (&self.0[&size], if size == LARGE { height } else { size as f32 })
    }
}

fn rendered_size(height: f32) -> i32 {
    Some((height.round() as i32).max(6)).filter(|&size| size <= LARGEST_EXACT).unwrap_or(LARGE)
}
