//! The times of the last few frames as bars, for the checks on the clock.

use crate::engine::timeline::FrameTimes;
use crate::engine::ui::{self, SMALL};
use crate::lab::{Canvas, Rect};
use glam::Vec2;

pub const ROWS: usize = 8;
const ROW_HEIGHT: f32 = 32.0;
/// A bar is cut off at this many milliseconds, each of which is this many pixels wide.
const LONGEST_BAR: f32 = 50.0;
const SCALE: f32 = 6.0;

/// `times` ends with the frame whose number is `frame`.
pub fn draw(canvas: &mut Canvas, times: &[FrameTimes], frame: usize, within: Rect) {
    let panel = Rect::from_center(within.center(), Vec2::new(940.0, ROW_HEIGHT * (ROWS as f32 + 1.6)));
    canvas.rect(panel, ui::NIGHT.faded(0.94));
    ui::outline(canvas, panel, 2.0, ui::STEEL);
    let mut pos = panel.pos + Vec2::new(16.0, 12.0);
    canvas.text("frame  work ms  wait ms  lasted ms        dt", pos, SMALL, ui::DIM);
    let bars = pos.x + 570.0;
    canvas.text("work", pos.with_x(bars), SMALL, ui::SKY);
    canvas.text("then wait", pos.with_x(bars + 60.0), SMALL, ui::AMBER);

    for (row, times_of_frame) in times.iter().enumerate() {
        pos.y += ROW_HEIGHT;
        let FrameTimes { work, waited, dt } = *times_of_frame;
        let (number, lasted) = (frame + row + 1 - times.len(), times_of_frame.lasted());
        let line = format!("{number:>5} {work:>8.1} {waited:>8.1} {lasted:>10.1} {:>9.4}", dt / 1e3);
        canvas.text(&line, pos, SMALL, if number == frame { ui::INK } else { ui::DIM });
        let [work, lasted] = [work, lasted].map(|ms| ms.min(LONGEST_BAR) * SCALE);
        canvas.rect(Rect::xywh(bars, pos.y + 2.0, work, SMALL - 4.0), ui::SKY);
        canvas.rect(Rect::xywh(bars + work, pos.y + 7.0, lasted - work, SMALL - 14.0), ui::AMBER);
    }
}
