//! The settings page. A change takes effect and is saved at once, and only that change is saved.

use crate::engine::pacing::{FrameTimer, LOOSE_MAX_DT};
use crate::engine::screen::{arrow_presses, cycle};
use crate::engine::settings::{GAME_SPEEDS, RESERVED, STEERING, Settings, SettingsFile};
use crate::engine::ui::{self, SCREEN, SMALL, on_off};
use crate::engine::{Controls, Input, Next, Screen};
use crate::lab::{Canvas, Clock, Key, Rect, Sound};
use anyhow::Result;
use glam::Vec2;
use toml_edit::Value;

/// 0, for no cap, comes after the highest.
const CAPS: [u32; 7] = [15, 30, 60, 120, 144, 240, 0];
const ROW_HEIGHT: f32 = 39.0;
const BACK: Rect = Rect::xywh(840.0, 36.0, 140.0, 40.0);
/// Where the `<` of a value is. A click anywhere else on its row steps forwards.
const LESS: std::ops::Range<f32> = 400.0..452.0;

fn areas() -> impl Iterator<Item = Rect> {
    (0..ROWS.len() + STEERING.len())
        .map(|index| Rect::xywh(44.0, 96.0 + index as f32 * ROW_HEIGHT, 640.0, ROW_HEIGHT - 2.0))
}

struct Row {
    label: &'static str,
    key: &'static str,
    show: fn(&Settings) -> String,
    /// Moves the setting one step either way, and returns the value to store.
    change: fn(&mut Settings, isize) -> Value,
}

const ROWS: [Row; 6] = [
    Row { label: "VSync", key: "vsync", show: |s| on_off(s.vsync).into(), change: |s, _| flip(&mut s.vsync) },
    Row {
        label: "Frame cap",
        key: "fps",
        show: |s| if s.fps == 0 { "off".into() } else { s.fps.to_string() },
        change: |s, step| {
            let nearest = (0..CAPS.len()).min_by_key(|&index| CAPS[index].abs_diff(s.fps)).unwrap_or(0);
            s.fps = CAPS[cycle(nearest, step, CAPS.len())];
            i64::from(s.fps).into()
        },
    },
    Row {
        label: "Volume",
        key: "volume",
        show: |s| s.volume.to_string(),
        change: |s, step| {
            s.volume = s.volume.saturating_add_signed(step as i32 * 10).min(100);
            i64::from(s.volume).into()
        },
    },
    Row {
        label: "Fullscreen",
        key: "fullscreen",
        show: |s| on_off(s.fullscreen).into(),
        change: |s, _| flip(&mut s.fullscreen),
    },
    Row {
        label: "Game speed",
        key: "game_speed",
        show: |s| format!("{}x", s.game_speed),
        change: |s, step| {
            let quarters = (s.game_speed * 4.0).round() + step as f32;
            s.game_speed = (quarters / 4.0).clamp(*GAME_SPEEDS.start(), *GAME_SPEEDS.end());
            f64::from(s.game_speed).into()
        },
    },
    Row {
        label: "Reduced motion",
        key: "reduced_motion",
        show: |s| on_off(s.reduced_motion).into(),
        change: |s, _| flip(&mut s.reduced_motion),
    },
];

fn flip(switch: &mut bool) -> Value {
    *switch = !*switch;
    (*switch).into()
}

pub struct SettingsPage {
    file: SettingsFile,
    shown: Settings,
    /// An index into `ROWS`, and after those into `STEERING`.
    selected: usize,
    awaiting_key: bool,
    message: String,
    changed: bool,
    timer: FrameTimer,
    input: Input,
}

impl SettingsPage {
    pub fn new(file: SettingsFile) -> Self {
        let (shown, timer, message, input) = Default::default();
        Self { file, shown, selected: 0, awaiting_key: false, message, changed: false, timer, input }
    }

    /// Binds the key. If it steered another way, that way gets the key that this one had.
    fn bind(&mut self, settings: &mut Settings, key: Key) {
        let (index, bindings) = (self.selected - ROWS.len(), settings.bindings);
        if RESERVED.contains(&key) {
            self.message = format!("{} already has a job in every game.", self.input.labels.of(key));
            return;
        }
        let displaced = bindings.iter().position(|&bound| bound == key).map(|other| (other, bindings[index]));
        let changes = displaced.into_iter().chain([(index, key)]).map(|(index, key)| {
            settings.bindings[index] = key;
            (format!("keys.{}", STEERING[index].0), key.name().into())
        });
        self.save(&changes.collect::<Vec<_>>());
    }

    fn save(&mut self, changes: &[(String, Value)]) {
        self.changed = true;
        self.message = match self.file.save(changes) {
            Ok(()) => format!("Saved in {}", self.file.0.display()),
            Err(error) => format!("Not saved: {error:#}"),
        };
    }
}

impl Screen for SettingsPage {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        self.timer.delta_time(clock, LOOSE_MAX_DT)
    }

    fn process_input(&mut self, input: Input) {
        self.input = input;
    }

    fn update(&mut self, _dt: f32, controls: &mut Controls) -> Result<Next> {
        let keys = self.input.unbound_keys;
        let closed = (keys.was_pressed(Key::Escape) || self.input.clicked_in(BACK)) && !self.awaiting_key;
        let (mut right, down) = arrow_presses(keys);
        let mut enter = keys.was_pressed(Key::Enter);
        self.changed = false;
        if self.awaiting_key {
            if let Some(key) = keys.iter().find(|&key| keys.was_pressed(key)) {
                self.awaiting_key = false;
                if key != Key::Escape && key != Key::MouseLeft {
                    self.bind(&mut controls.settings, key);
                }
            }
        } else {
            let pointed_at = self.input.row_pointed_at(areas());
            self.selected = pointed_at.unwrap_or(cycle(self.selected, down, ROWS.len() + STEERING.len()));
            match self.input.clicked().filter(|_| pointed_at.is_some()) {
                Some(click) if LESS.contains(&click.x) && self.selected < ROWS.len() => right = -1,
                Some(_) => enter = true,
                None => {}
            }
            match ROWS.get(self.selected) {
                Some(row) if enter || right != 0 => {
                    let value = (row.change)(&mut controls.settings, if enter { 1 } else { right });
                    self.save(&[(row.key.to_owned(), value)]);
                }
                Some(_) => {}
                None => self.awaiting_key = enter,
            }
        }
        self.shown.clone_from(&controls.settings);
        Ok(Next::close_if(closed))
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.clear(ui::NIGHT);
        canvas.text("Settings", Vec2::new(44.0, 30.0), ui::TITLE, ui::INK);
        let values =
            ROWS.iter().map(|row| (row.label.to_owned(), format!("< {} >", (row.show)(&self.shown))));
        let keys = STEERING.iter().zip(self.shown.bindings);
        let keys = keys.map(|((name, _), key)| {
            (format!("Key: {}", name.replace("second_", "player 2 ")), self.input.labels.of(key))
        });
        ui::list_row(canvas, BACK, "Back", BACK.contains(self.input.unbound_keys.mouse()));
        for (index, ((label, value), area)) in values.chain(keys).zip(areas()).enumerate() {
            let selected = index == self.selected;
            let value = if selected && self.awaiting_key { "press a key..." } else { &value };
            ui::list_row(canvas, area, &format!("{label:<26}{value}"), selected);
        }
        ui::lines(
            canvas,
            &ui::wrap(&self.message, SCREEN.x - 88.0, SMALL, 2),
            Vec2::new(44.0, 656.0),
            SMALL,
            ui::AMBER,
        );
        let help = "Up/Down: choose   Left/Right, Enter or a click: change   Esc: back";
        canvas.text(help, Vec2::new(44.0, SCREEN.y - 46.0), SMALL, ui::DIM);
        if self.changed {
            canvas.sound(Sound::Paddle);
        }
    }
}
