//! Reading a screen. Words alone never decide a check: they say what to try, and break a tie.

use super::figure;
use crate::lab::{Canvas, Shape};
use glam::Vec2;
use std::collections::BTreeSet;

/// The words on a screen, in lower case, and the names of its images.
pub type Words = BTreeSet<String>;

const MOST_WORDS: usize = 200;
const OF_STARTING: [&str; 14] = [
    "space", "enter", "start", "play", "begin", "serve", "launch", "go", "ready", "click", "hold", "type",
    "choose", "select",
];
const OF_AN_END: [&str; 5] = ["over", "gameover", "again", "retry", "restart"];

pub fn of(picture: &Canvas) -> Words {
    let words = picture.shapes.iter().flat_map(|shape| match shape {
        Shape::Text { text, color, .. } if color.a > 0 => {
            text.split(|letter: char| !letter.is_alphabetic()).map(str::to_lowercase).collect()
        }
        Shape::Image { name, .. } => vec![name.clone()],
        _ => Vec::new(),
    });
    words.filter(|word| !word.is_empty()).take(MOST_WORDS).collect()
}

/// Whether the words may ask the player to start something, as "Hold G to serve" does and "Score" does not.
pub fn speak_of_starting(words: &Words) -> bool {
    OF_STARTING.iter().any(|word| words.contains(*word))
}

/// Whether the words may say that a whole game has ended, and not just one life.
pub fn speak_of_an_end(words: &Words) -> bool {
    OF_AN_END.iter().any(|word| words.contains(*word))
}

/// The middle of each line of text on the screen, which is where a button would be.
pub fn labels(picture: &Canvas) -> Vec<Vec2> {
    let texts = picture.on_screen().filter(|shape| matches!(shape, Shape::Text { .. }));
    texts.map(|text| figure::bounds(&text).center()).filter(|middle| middle.is_finite()).collect()
}
