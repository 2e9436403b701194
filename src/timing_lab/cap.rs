//! A message that moves by the frame count alone, so that only the cap keeps it readable.

use super::{Elapsed, Lesson, Readings, STAGE, Scene, cap_name};
use crate::engine::ui::{self, BODY, on_off};
use crate::lab::{Canvas, Key, Keys};
use glam::Vec2;

pub const LESSON: Lesson = Lesson {
    name: "cap",
    formula: "y = height * (frame % 20) / 20",
    try_this: "time one trip, then press {C}. If it is still readable, press {V} as well.",
    keys: "This scene starts with a cap of 20.",
    cap: Some(20),
    start: || Box::new(Cap::default()),
};

const FRAMES_A_TRIP: usize = 20;
/// A place fades for this many seconds, as it does in the eye. Without a cap that makes a steady
/// blur; the message alone, caught at random by each refresh, would flicker.
const AFTERIMAGE: f32 = 0.045;

#[derive(Default)]
struct Cap {
    frame: usize,
    /// How bright each place is, from 0 to 1.
    glow: [f32; FRAMES_A_TRIP],
    /// The real seconds of this trip so far, and of the last whole one.
    trip: f32,
    last_trip: Option<f32>,
    readings: Option<Readings>,
}

impl Scene for Cap {
    fn adjust(&mut self, keys: Keys, readings: Readings) {
        self.readings = Some(readings);
        if keys.was_pressed(Key::R) {
            *self = Self { readings: self.readings, ..Self::default() };
        }
    }

    fn update(&mut self, Elapsed { raw, dt }: Elapsed) {
        self.frame = (self.frame + 1) % FRAMES_A_TRIP;
        self.glow = self.glow.map(|glow| (glow - dt / AFTERIMAGE).max(0.0));
        self.glow[self.frame] = 1.0;
        self.trip += raw;
        if self.frame == 0 {
            self.last_trip = Some(std::mem::take(&mut self.trip));
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        for (place, &glow) in self.glow.iter().enumerate().filter(|(_, glow)| **glow > 0.0) {
            let y = (STAGE.size.y - 20.0) * place as f32 / FRAMES_A_TRIP as f32;
            canvas.text("Can you read me?", STAGE.pos + Vec2::new(70.0, y), 36.0, ui::AMBER.faded(glow));
        }
        let Some(Readings { pace, rate }) = self.readings else { return };
        let corner = STAGE.pos + Vec2::new(520.0, 130.0);
        canvas.text(&format!("{rate:.0} fps"), corner, 96.0, ui::INK);
        let lines = [
            format!("cap:      {}", cap_name(pace.cap)),
            format!("VSync:    {}", on_off(pace.vsync)),
            format!(
                "one trip: {}",
                self.last_trip.map_or("...".to_owned(), |seconds| format!("{seconds:.2} s"))
            ),
        ];
        ui::lines(canvas, &lines, corner + Vec2::Y * 130.0, BODY + 10.0, ui::INK);
    }
}
