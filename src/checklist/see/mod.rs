//! From a picture to a [`Sight`](sight::Sight): where the ball and the paddle are, and how exactly we know.
//!
//! What a game declares with `as_ball` and its kin is taken as it is. The rest is recognised. Start with `eyes.rs`.

pub mod eyes;
pub mod figure;
pub mod paint;
pub mod sight;
pub mod steadying;
mod tracker;
mod view;
pub mod words;
