//! The game loop. Everything that runs in the window goes through [`FrameLoop::run`].

use crate::engine::pacing::{FrameLog, FrameTimes};
use crate::engine::settings::Settings;
use crate::engine::ui;
use crate::engine::window::Window;
use crate::engine::{Controls, Screen};
use crate::lab::{Canvas, Clock, Keys};
use crate::support::interrupt;
use anyhow::Result;
use cpu_time::ThreadTime;
use std::time::Duration;

pub struct FrameLoop {
    window: Window,
    clock: Clock,
    controls: Controls,
    log: Option<FrameLog>,
    frames: u64,
    /// `--frames`.
    most_frames: u64,
    closed: bool,
}

impl FrameLoop {
    pub fn open(
        first: &dyn Screen,
        settings: Settings,
        most_frames: Option<u64>,
        log: Option<FrameLog>,
    ) -> Result<Self> {
        let mut window = Window::open(first.size(), settings.vsync)?;
        if first.has_sound() {
            window.turn_on_sound();
        }
        let controls = Controls::new(settings, window.claimed_hz());
        let clock = Clock::real(controls.pacer.frame_budget());
        Ok(Self {
            window,
            clock,
            controls,
            log,
            frames: 0,
            most_frames: most_frames.unwrap_or(u64::MAX),
            closed: false,
        })
    }

    pub fn settings(&self) -> &Settings {
        &self.controls.settings
    }

    /// Runs frames until the screen ends or the window closes.
    pub fn run(&mut self, screen: &mut dyn Screen) -> Result<()> {
        let mut previous_start = self.clock.now();
        let mut previous_cpu = ThreadTime::now();
        while screen.is_running() && self.is_open() {
            let waiting = self.clock.now();
            let dt = screen.delta_time(&self.clock); // frame limit, measure, clamp dt

            let start = self.clock.now();
            let keys = self.poll(screen); // after the wait, so the keys are fresh
            screen.process_input(&keys);
            screen.update(dt); // update paddle, move ball, resolve collisions

            let updated = self.clock.now();
            let mut picture = Canvas::default();
            screen.draw(&mut picture);
            self.paint(screen, &picture)?;

            let drawn = self.clock.now();
            self.clock.sleep(self.controls.pacer.nudge());
            self.window.swap();

            let (shown, cpu) = (self.clock.now(), ThreadTime::now());
            let times = FrameTimes {
                raw: start - previous_start,
                dt,
                wait: start - waiting,
                update: updated - start,
                draw: drawn - updated,
                swap: shown - drawn,
                cpu: cpu.duration_since(previous_cpu),
            };
            (previous_start, previous_cpu) = (start, cpu);
            self.finish_frame(times, shown)?;
        }
        self.log.as_mut().map_or(Ok(()), FrameLog::flush)
    }

    /// False after the close button, or after the last of `--frames`.
    fn is_open(&self) -> bool {
        !self.closed && self.frames < self.most_frames
    }

    fn poll(&mut self, screen: &mut dyn Screen) -> Keys {
        let (keyboard, gamepads) = self.window.poll();
        self.closed = self.window.should_close() || interrupt::requested();
        self.controls.process_input(keyboard | gamepads, self.window.is_focused());
        screen.use_controls(&mut self.controls);
        self.controls.settings.translate(keyboard) | gamepads
    }

    fn paint(&mut self, screen: &mut dyn Screen, picture: &Canvas) -> Result<()> {
        screen.frame_drawn(picture)?;
        let volume = if self.controls.muted { 0.0 } else { self.controls.settings.volume as f32 / 100.0 };
        picture.sounds.iter().for_each(|&sound| self.window.play(sound, volume));
        let mut overlay = Canvas::default();
        screen.draw_overlay(&mut overlay);
        self.controls.draw(&mut overlay);
        self.window.paint((picture, screen.size()), (&overlay, ui::SCREEN))
    }

    fn finish_frame(&mut self, times: FrameTimes, shown: Duration) -> Result<()> {
        self.frames += 1;
        self.controls.frame_shown(times, shown, || self.window.claimed_hz());
        self.window.set_vsync(self.controls.settings.vsync);
        self.window.set_fullscreen(self.controls.settings.fullscreen);
        self.clock.set_frame_budget(self.controls.pacer.frame_budget());
        self.log.as_mut().map_or(Ok(()), |log| log.write(self.frames, &times))
    }
}
