//! The frame loop without a window, on the simulated clock.

use pong_lab::engine::pacing::FrameTimes;
use pong_lab::engine::settings::Settings;
use pong_lab::engine::{Controls, Screen};
use pong_lab::lab::{Canvas, Clock, Key, Keys, Shape};
use std::time::Duration;

pub struct Simulator<S> {
    pub screen: S,
    pub controls: Controls,
    pub clock: Clock,
    pub picture: Canvas,
    pub overlay: Canvas,
    pub held: Keys,
    frame_start: Duration,
}

impl<S: Screen> Simulator<S> {
    pub fn new(screen: S, fps: u32) -> Self {
        let mut settings = Settings::default();
        (settings.vsync, settings.fps) = (false, fps);
        let controls = Controls::new(settings, 0);
        let clock = Clock::simulated(controls.pacer.frame_budget());
        let (picture, overlay, held, frame_start) = Default::default();
        Self { screen, controls, clock, picture, overlay, held, frame_start }
    }

    pub fn frame(&mut self, keyboard: Keys) {
        let dt = self.screen.delta_time(&self.clock);
        let start = self.clock.now();
        self.controls.process_input(keyboard, true);
        self.screen.use_controls(&mut self.controls);
        self.screen.process_input(&self.controls.settings.translate(keyboard));
        self.screen.update(dt);
        (self.picture, self.overlay) = Default::default();
        self.screen.draw(&mut self.picture);
        self.screen.frame_drawn(&self.picture).unwrap();
        self.screen.draw_overlay(&mut self.overlay);
        self.controls.draw(&mut self.overlay);
        self.clock.sleep(Duration::from_millis(1));
        let raw = start - std::mem::replace(&mut self.frame_start, start);
        self.controls.frame_shown(FrameTimes { raw, dt, ..FrameTimes::default() }, self.clock.now(), || 0);
        self.clock.set_frame_budget(self.controls.pacer.frame_budget());
    }

    pub fn tap(&mut self, keys: &[Key]) -> &mut Self {
        keys.iter().for_each(|&key| self.frame(self.held.pressing(key)));
        self
    }

    pub fn run(&mut self, seconds: f32) -> &mut Self {
        let end = self.clock.now() + Duration::from_secs_f32(seconds);
        while self.clock.now() < end {
            self.frame(self.held);
        }
        self
    }

    /// Runs frames until something that happens in real time, such as a save, shows on screen.
    #[track_caller]
    pub fn await_text(&mut self, phrase: &str) {
        crate::common::eventually(&format!("the screen says `{phrase}`"), || {
            self.frame(self.held);
            self.text().contains(phrase).then_some(())
        });
    }

    /// All the text on screen, with runs of spaces made single.
    pub fn text(&self) -> String {
        let texts = self.picture.shapes.iter().chain(&self.overlay.shapes).filter_map(|shape| match shape {
            Shape::Text { text, .. } => Some(text.split_whitespace().collect::<Vec<_>>().join(" ")),
            Shape::Box { .. } => None,
        });
        texts.collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    pub fn shows(&mut self, phrase: &str) -> &mut Self {
        assert!(self.text().contains(phrase), "`{phrase}` is not in:\n{}", self.text());
        self
    }

    /// The number after each appearance of `label`.
    pub fn numbers_after(&self, label: &str) -> Vec<f32> {
        let number =
            |rest: &str| rest.split([' ', '\n', '%', ',']).find(|word| !word.is_empty())?.parse().ok();
        self.text().split(label).skip(1).filter_map(number).collect()
    }
}
