//! The sizes and speeds that a game starts from.

use super::Rect;
use glam::Vec2;

/// One level. Take every size and speed from here: the checklist varies them.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// The width and height of the screen.
    pub court: Vec2,
    /// The top, bottom and right walls lie inside the court, along its edges.
    pub wall_thickness: f32,
    pub paddle: Rect,
    /// Pixels a second.
    pub paddle_speed: f32,
    pub ball: Rect,
    /// Pixels a second.
    pub ball_velocity: Vec2,
}

/// The lab's court.
impl Default for Setup {
    fn default() -> Self {
        Self {
            court: Vec2::new(1024.0, 768.0),
            wall_thickness: 15.0,
            paddle: Rect::xywh(10.0, 334.0, 15.0, 100.0),
            paddle_speed: 500.0,
            ball: Rect::xywh(504.5, 376.5, 15.0, 15.0),
            ball_velocity: Vec2::new(300.0, -235.0),
        }
    }
}

impl Setup {
    /// The top, bottom and right walls, in that order.
    pub fn walls(&self) -> [Rect; 3] {
        let [width, height] = self.court.to_array();
        let thickness = self.wall_thickness;
        [
            Rect::xywh(0.0, 0.0, width, thickness),
            Rect::xywh(0.0, height - thickness, width, thickness),
            Rect::xywh(width - thickness, 0.0, thickness, height),
        ]
    }
}
