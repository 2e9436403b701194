//! The lines of the court that the ball can come to.

use crate::checklist::see::sight::Sight;
use crate::lab::{Rect, Setup};
use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surface {
    Top,
    Bottom,
    Right,
    /// The whole line of the paddle's face, from the top of the court to the bottom.
    Paddle,
    /// The open side, at x = 0.
    LeftEdge,
}

impl Surface {
    pub const WALLS: [Surface; 3] = [Surface::Top, Surface::Bottom, Surface::Right];
    pub const SOLID: [Surface; 4] = [Surface::Top, Surface::Bottom, Surface::Right, Surface::Paddle];

    pub fn name(self) -> &'static str {
        ["top wall", "bottom wall", "right wall", "paddle", "left edge"][self as usize]
    }

    /// Points from the surface into the court.
    pub fn normal(self) -> Vec2 {
        [Vec2::Y, Vec2::NEG_Y, Vec2::NEG_X, Vec2::X, Vec2::X][self as usize]
    }

    /// Points along the surface: to the right, or down.
    pub fn along(self) -> Vec2 {
        self.normal().perp().abs()
    }

    /// The pixels between the ball and the surface, negative once the ball is inside. A sprite or a
    /// swelling may be drawn larger than what collides, so nothing counts as larger than `Setup` says.
    pub fn gap(self, setup: &Setup, sight: &Sight) -> Option<f32> {
        let ball = Rect::from_center(sight.ball?.center(), sight.ball?.size.min(setup.ball.size));
        Some(match self {
            Surface::Top => ball.top() - setup.wall_thickness,
            Surface::Bottom => setup.court.y - setup.wall_thickness - ball.bottom(),
            Surface::Right => setup.court.x - setup.wall_thickness - ball.right(),
            Surface::Paddle => {
                let paddle = sight.paddle.unwrap_or(setup.paddle);
                ball.left() - paddle.center().x - paddle.size.x.min(setup.paddle.size.x) / 2.0
            }
            Surface::LeftEdge => ball.left(),
        })
    }

    /// The ball as it touches the surface, `offset` pixels along it from its middle or the paddle's.
    pub fn touching(self, setup: &Setup, offset: f32) -> Rect {
        let Setup { ball, paddle, court, wall_thickness, .. } = *setup;
        let center = match self {
            Surface::Paddle => paddle.center() + Vec2::X * (paddle.size + ball.size) / 2.0,
            Surface::LeftEdge => paddle.center().with_x(ball.size.x / 2.0),
            wall => court / 2.0 - wall.normal() * (court / 2.0 - wall_thickness - ball.size / 2.0),
        };
        Rect::from_center(center + self.along() * offset, ball.size)
    }
}
