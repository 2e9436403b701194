//! One game in the window, with what surrounds it: getting ready, pausing and the end.

use super::{Controls, Screen};
use crate::autoplay;
use crate::game::Game;
use crate::lab::{Canvas, Clock, Key, Keys, Playable};
use crate::level::{Level, Rules};
use crate::settings::STEERING;
use crate::ui;
use anyhow::Result;
use glam::Vec2;
use std::time::Duration;

const READY_TIME: Duration = Duration::from_millis(1500);

pub enum Ending {
    Close,
}

#[derive(PartialEq)]
enum Phase {
    Ready,
    Playing,
    Paused,
}

pub struct Session {
    court: Vec2,
    game: Game,
    phase: Phase,
    autoplay: Option<Keys>,
    seconds: f32,
    closed: bool,
}

impl Session {
    pub fn new(level: &Level, autoplay: bool) -> Self {
        let Rules::Lab(setup) = &level.rules else { unreachable!() };
        let phase = if autoplay { Phase::Playing } else { Phase::Ready };
        let autoplay = autoplay.then_some(Keys::NONE);
        Self { court: level.court(), game: Game::new(setup), phase, autoplay, seconds: 0.0, closed: false }
    }

    pub fn summary(&self) -> String {
        format!("The rally lasted {:.1} s.", self.seconds)
    }
}

impl Playable for Session {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        if self.phase == Phase::Ready && clock.now() > READY_TIME {
            self.phase = Phase::Playing;
        }
        self.game.delta_time(clock)
    }

    fn process_input(&mut self, keys: &Keys) {
        self.closed = keys.is_down(Key::Escape);
        if keys.was_pressed(Key::P) {
            self.phase = if self.phase == Phase::Paused { Phase::Playing } else { Phase::Paused };
        } else if self.phase == Phase::Ready && STEERING.iter().any(|&(_, key)| keys.is_down(key)) {
            self.phase = Phase::Playing;
        }
        self.game.process_input(&self.autoplay.unwrap_or(*keys));
    }

    fn update(&mut self, dt: f32) {
        if self.phase == Phase::Playing {
            self.game.update(dt);
            self.seconds += dt;
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.game.draw(canvas);
    }

    fn is_running(&self) -> bool {
        !self.closed && self.game.is_running()
    }
}

impl Screen for Session {
    fn size(&self) -> Vec2 {
        self.court
    }

    fn use_controls(&mut self, controls: &mut Controls) {
        if controls.lost_focus {
            self.phase = Phase::Paused;
        }
    }

    fn frame_drawn(&mut self, picture: &Canvas) -> Result<()> {
        self.autoplay = self.autoplay.map(|_| autoplay::follow_ball(picture));
        Ok(())
    }

    fn draw_overlay(&self, canvas: &mut Canvas) {
        let keys = [
            "W/S or Up/Down: move   P: pause   Esc: quit",
            "V: VSync   C: cap   F3: timing   F11: fullscreen",
        ];
        match self.phase {
            Phase::Ready => ui::banner(canvas, 110.0, "Get ready", &keys),
            Phase::Paused => ui::banner(canvas, 110.0, "Paused", &keys),
            Phase::Playing => {}
        }
    }
}
