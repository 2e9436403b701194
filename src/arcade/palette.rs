//! A level's colours.

use crate::engine::ui;
use crate::lab::Color;

#[derive(Clone, Debug)]
pub struct Palette {
    pub background: Color,
    pub walls: Color,
    pub ball: Color,
    /// One for each team, and one for each number of hits that a brick still takes. The last stands for any more.
    pub paddles: Vec<Color>,
    pub bricks: Vec<Color>,
}

impl Default for Palette {
    fn default() -> Self {
        Self {
            background: ui::NIGHT,
            walls: ui::STEEL,
            ball: ui::INK,
            paddles: vec![ui::SKY, ui::AMBER],
            bricks: vec![ui::MINT, ui::AMBER, ui::CORAL],
        }
    }
}

impl Palette {
    pub fn paddle(&self, team: usize) -> Color {
        self.paddles[team.min(self.paddles.len() - 1)]
    }

    pub fn brick(&self, hits: u8) -> Color {
        self.bricks[usize::from(hits).clamp(1, self.bricks.len()) - 1]
    }
}

/// Dark or light, whichever can be read on this colour.
pub fn readable_on(Color { r, g, b, .. }: Color) -> Color {
    let brightness = 0.299 * f32::from(r) + 0.587 * f32::from(g) + 0.114 * f32::from(b);
    if brightness > 128.0 { ui::NIGHT } else { ui::INK }
}
