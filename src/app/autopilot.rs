//! The computer at the keys, for `--autoplay` and the menu's previews.

use super::launch::Running;
use crate::arcade::level::Level;
use crate::checklist::{Eyes, Sight};
use crate::lab::{Canvas, Key, Keys, Setup};

/// The paddle rests while the ball is within this share of its height from its middle.
const DEAD_ZONE: f32 = 0.15;
/// A ball that has not moved for this many seconds is waiting for a key, as behind a title.
const LONGEST_REST: f32 = 1.0;

/// It plays the lab by sight, as the checklist does, so the ball and the paddle may be drawn in any way.
pub struct Autopilot {
    setup: Setup,
    eyes: Eyes,
    /// The first sight in which the ball was where it is now.
    ball_came: Sight,
}

impl Autopilot {
    pub fn new(level: &Level) -> Self {
        Self::watching(level.lab_setup().cloned().unwrap_or_default())
    }

    fn watching(setup: Setup) -> Self {
        Self { eyes: Eyes::new(&setup, 0.0), setup, ball_came: Sight::default() }
    }

    /// The keys to hold next. `picture` was drawn `dt` seconds after the one before it.
    pub fn keys(&mut self, game: &Running, picture: &Canvas, dt: f32) -> Keys {
        if let Running::Arcade(arcade) = game {
            return arcade.best_keys();
        }
        let sight = self.eyes.see(picture, dt);
        if !sight.has_the_ball_as_in(&self.ball_came) {
            self.ball_came = sight;
        } else if sight.time - self.ball_came.time > LONGEST_REST {
            *self = Self::watching(self.setup.clone());
            return Keys::NONE.pressing(Key::Space);
        }
        let Some((ball, paddle)) = sight.ball.zip(sight.paddle) else { return Keys::NONE };
        match (ball.center().y - paddle.center().y) / paddle.size.y {
            below if below > DEAD_ZONE => Keys::NONE.holding(Key::S),
            below if below < -DEAD_ZONE => Keys::NONE.holding(Key::W),
            _ => Keys::NONE,
        }
    }
}
