//! The score, the lives, the time, the power-ups in force and the countdown.

use super::palette::{Palette, readable_on};
use super::{Arcade, PowerUp};
use crate::engine::ui::{self, BODY, SMALL};
use crate::lab::{Canvas, Color, Rect};
use glam::Vec2;

pub struct Label {
    text: String,
    area: Rect,
    color: Color,
}

impl Label {
    /// It has the background's colour, so it shows only where something is under it.
    pub fn draw_plate(&self, canvas: &mut Canvas, palette: &Palette) {
        canvas.rect(self.area.grown(4.0), palette.background.faded(0.8));
    }

    /// The shadow keeps it readable while a paddle or the ball is behind it.
    pub fn draw_text(&self, canvas: &mut Canvas, palette: &Palette) {
        canvas.text(&self.text, self.area.pos + 2.0, self.area.size.y, palette.background);
        canvas.text(&self.text, self.area.pos, self.area.size.y, self.color);
    }
}

pub fn labels(Arcade { rules, referee, power_ups, ticks, .. }: &Arcade) -> Vec<Label> {
    // Placed by fractions of the court, and sized as if it were the usual one.
    let (scale, ink) = ((rules.court / ui::SCREEN).min_element(), readable_on(rules.palette.background));
    let mut labels = Vec::new();
    let mut write = |text: String, x: f32, y: f32, size: f32, color| {
        let size = Vec2::new(Canvas::text_width(&text, size), size) * scale;
        let area = Rect::new(rules.court * Vec2::new(x, y) - Vec2::X * size.x / 2.0, size);
        labels.push(Label { text, area, color });
    };
    let columns: &[f32] = if rules.has_two_teams() { &[0.36, 0.64] } else { &[0.5] };
    for (team, &x) in columns.iter().enumerate() {
        let aim =
            rules.end.score.filter(|_| !rules.has_two_teams()).map_or(String::new(), |aim| format!("/{aim}"));
        write(format!("{}{aim}", referee.scores[team]), x, 0.054, 48.0, rules.palette.paddle(team));
        let side = [0.14, 0.86][team];
        if let Some(lives) = rules.end.lives {
            write(format!("lives {}", lives.saturating_sub(referee.lives_lost[team])), side, 0.06, BODY, ink);
        }
        for (row, kind) in PowerUp::ALL.into_iter().filter(|&kind| power_ups.has(team, kind)).enumerate() {
            let seconds = power_ups.seconds_left[team][kind as usize].ceil();
            write(format!("{} {seconds} s", kind.name()), side, 0.105 + 0.038 * row as f32, SMALL, ink);
        }
    }
    if let Some(seconds) = rules.end.seconds {
        let left = (f64::from(seconds) - referee.seconds_played()).max(0.0).ceil();
        write(format!("{left} s"), if rules.has_two_teams() { 0.5 } else { 0.86 }, 0.06, BODY, ink);
    }
    if referee.countdown(rules) > 0.0 && *ticks > 0 {
        write(referee.countdown(rules).ceil().to_string(), 0.5, 0.56, 72.0, ink);
    }
    labels
}
