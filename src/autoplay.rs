//! `--autoplay` for any game that keeps the lab's rules. It sees only the picture, as a player does.

use crate::lab::{Canvas, Key, Keys, Role};

/// The keys that keep the first paddle level with the first ball.
pub fn follow_ball(picture: &Canvas) -> Keys {
    let (Some(paddle), Some(ball)) = (picture.boxes(Role::Paddle).next(), picture.boxes(Role::Ball).next())
    else {
        return Keys::NONE;
    };
    match (ball.center().y - paddle.center().y) / paddle.size.y {
        ..-0.15 => Keys::NONE.holding(Key::W),
        0.15.. => Keys::NONE.holding(Key::S),
        _ => Keys::NONE,
    }
}
