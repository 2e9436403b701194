//! The typeface, rendered once for each size that is on screen.
//!
//! Letters that are copied pixel for pixel are sharper than scaled ones, and cost a software
//! renderer half as much.

use raylib::prelude::{Font, RaylibFont, RaylibHandle, RaylibTexture2D, RaylibThread, TextureFilter};
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

/// Text above this height shares one large rendering, and is scaled from it.
const LARGEST_EXACT: i32 = 48;
const LARGE: i32 = 96;
/// Resizing the window goes through many sizes. Past this many, those not in use are let go.
const MOST_KEPT: usize = 8;
/// Letters beyond ASCII are rendered once they turn up, as far as this many.
const MOST_EXTRA_LETTERS: usize = 200;

#[derive(Default)]
pub struct Fonts {
    by_size: BTreeMap<i32, Font>,
    extra_letters: BTreeSet<char>,
    /// The letters that could not be drawn, and have had their one message.
    missing_letters: BTreeSet<char>,
}

impl Fonts {
    /// Makes ready for these texts at these heights, in pixels.
    pub fn prepare<'a>(
        &mut self,
        raylib: &mut RaylibHandle,
        thread: &RaylibThread,
        texts: impl Iterator<Item = (&'a str, f32)> + Clone,
    ) {
        let letters = texts.clone().flat_map(|(text, _)| text.chars()).filter(|letter| *letter > '~');
        for letter in letters.clone() {
            if self.extra_letters.len() < MOST_EXTRA_LETTERS && self.extra_letters.insert(letter) {
                self.by_size.clear();
            }
        }
        let sizes = texts.map(|(_, height)| rendered_size(height));
        if self.by_size.len() > MOST_KEPT {
            self.by_size.retain(|kept, _| sizes.clone().any(|size| size == *kept));
        }
        for size in sizes {
            let Entry::Vacant(entry) = self.by_size.entry(size) else { continue };
            let letters: String = (' '..='~').chain(self.extra_letters.iter().copied()).collect();
            let font =
                raylib.load_font_from_memory(thread, ".ttf", dejavu::sans_mono::bold(), size, Some(&letters));
            let Ok(font) = font else { continue };
            let font = entry.insert(font);
            // raylib would also draw 4 empty pixels around each letter, which more than doubles the cost.
            // SAFETY: the padding is only a margin for drawing. Nothing is sized or freed by it.
            unsafe { raylib::core::AsRawMut::as_raw_mut(font) }.glyphPadding = i32::from(size == LARGE);
            if size == LARGE {
                font.texture().set_texture_filter(thread, TextureFilter::TEXTURE_FILTER_BILINEAR);
            }
        }
        letters.for_each(|letter| self.report_if_missing(letter));
    }

    /// raylib draws a question mark for a letter that the font lacks, and says nothing.
    fn report_if_missing(&mut self, letter: char) {
        let lacks_it = |font: &Font| font.chars().iter().all(|glyph| glyph.value != letter as i32);
        let is_missing = self.by_size.values().next().is_some_and(lacks_it);
        if is_missing
            && self.missing_letters.len() < MOST_EXTRA_LETTERS
            && self.missing_letters.insert(letter)
        {
            let cause = if self.extra_letters.contains(&letter) {
                "the font, DejaVu Sans Mono, does not have it".to_owned()
            } else {
                format!("the game is past the limit of {MOST_EXTRA_LETTERS} letters beyond ASCII")
            };
            let code = letter as u32;
            _ = writeln!(
                std::io::stderr(),
                "Cannot draw {letter:?} (U+{code:04X}): {cause}. A ? stands in for it."
            );
        }
    }

    /// The font for a height that was prepared, and the height to draw it at.
    pub fn get(&self, height: f32) -> Option<(&Font, f32)> {
        let size = rendered_size(height);
        Some((self.by_size.get(&size)?, if size == LARGE { height } else { size as f32 }))
    }
}

fn rendered_size(height: f32) -> i32 {
    Some((height.round() as i32).max(6)).filter(|&size| size <= LARGEST_EXACT).unwrap_or(LARGE)
}
