//! Reading a screen: which keys it names, and whether it asks for a serve or says that the game is over.

use crate::lab::{Canvas, Key, Shape};
use glam::Vec2;
use std::collections::BTreeSet;

/// The words on a screen, in lower case, and the names of its images.
pub type Words = BTreeSet<String>;

const MOST_WORDS: usize = 200;
const OF_SERVING: [&str; 3] = ["serve", "launch", "release"];
const OF_QUITTING: [&str; 4] = ["quit", "exit", "close", "leave"];
/// These ask for a key and say nothing else.
const OF_ASKING: [&str; 18] = [
    "press", "hit", "tap", "click", "space", "spacebar", "bar", "enter", "any", "key", "to", "the", "or",
    "for", "next", "ball", "get", "ready",
];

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

pub fn say_game_over(words: &Words) -> bool {
    words.contains("gameover") || words.contains("game") && words.contains("over")
}

pub fn offer_to_quit(words: &Words) -> bool {
    OF_QUITTING.iter().any(|word| words.contains(*word))
}

/// Whether these words, which were not there during play, do no more than ask for the next serve.
pub fn only_ask_for_a_serve(words: &Words) -> bool {
    OF_SERVING.iter().any(|word| words.contains(*word))
        || words.iter().all(|word| OF_ASKING.contains(&word.as_str()))
}

/// The keys that the text on a screen names, such as G in "Press G to start".
pub fn keys_named(picture: &Canvas) -> Vec<Key> {
    let words = texts(picture).flat_map(|(text, _)| text.split(|letter: char| !letter.is_alphanumeric()));
    let keys = words.filter_map(|word| Key::named(word).or_else(|| Key::named(&format!("Num{word}"))));
    keys.filter(|key| ![Key::Escape, Key::Q].contains(key)).take(MOST_WORDS).collect()
}

/// Each line of text, and its middle.
pub fn texts(picture: &Canvas) -> impl Iterator<Item = (&str, Vec2)> {
    picture.shapes.iter().filter_map(|shape| match shape {
        Shape::Text { text, pos, size, .. } => {
            Some((text.as_str(), pos + Vec2::new(Canvas::text_width(text, *size), *size) / 2.0))
        }
        _ => None,
    })
}
