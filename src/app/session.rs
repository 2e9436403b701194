//! One level in the window, with what surrounds the game: getting ready, pausing, reloading,
//! recording and the result.

use super::session_text;
use crate::app::launch::{GameConfig, Running};
use crate::app::replay::{RecordedFrame, Recorder};
use crate::arcade::level::{Level, Listing};
use crate::arcade::scores::Scores;
use crate::arcade::{ArcadeOptions, Strength};
use crate::engine::pacing::{Limiter, Stopwatch};
use crate::engine::settings::{STEERING, Settings};
use crate::engine::ui;
use crate::engine::{Controls, Screen};
use crate::lab::{Canvas, Clock, Key, Keys, Playable};
use crate::student::{Build, LiveBuild};
use crate::support::text;
use crate::support::watch::Watch;
use anyhow::Result;
use glam::Vec2;
use std::io::Write;
use std::path::PathBuf;

const READY_SECONDS: f32 = 1.5;

pub struct SessionOptions {
    pub listing: Listing,
    pub strength: Option<Strength>,
    pub autoplay: bool,
    pub record: Option<PathBuf>,
    /// A student's game, to play in place of the lab's.
    pub live_build: Option<LiveBuild>,
    /// Whether the end of the game leads to a result screen, or closes the session.
    pub result_screen: bool,
    pub scores: Option<Scores>,
}

impl SessionOptions {
    /// The level with nothing added.
    pub fn new(listing: Listing) -> Self {
        Self {
            listing,
            strength: None,
            autoplay: false,
            record: None,
            live_build: None,
            result_screen: false,
            scores: None,
        }
    }
}

#[derive(PartialEq)]
enum Phase {
    /// Nothing runs until the next frame starts a new game.
    Starting,
    Ready,
    Playing,
    Paused,
    Over,
    /// A student's game did not build, or it panicked or hung.
    Broken {
        title: &'static str,
        message: String,
    },
}

pub struct Session {
    options: SessionOptions,
    settings: Settings,
    level: Level,
    level_saves: Watch<Result<Level>>,
    /// What is wrong with the level as last saved. The one before it plays on.
    level_error: Option<String>,
    game: Option<Running>,
    phase: Phase,
    /// The dt and keys that the game got in this frame, if it moved.
    frame: Option<(f32, Keys)>,
    autoplay_keys: Keys,
    recorder: Option<Recorder>,
    /// Real seconds spent getting ready, and playing.
    waited: f32,
    played: f32,
    result: Vec<String>,
    limiter: Limiter,
    stopwatch: Stopwatch,
    closed: bool,
}

impl Session {
    pub fn start(options: SessionOptions, level: Level, settings: Settings) -> Result<Self> {
        let listing = options.listing.clone();
        let read = move || listing.read().map_err(|error| format!("{error:#}"));
        let level_saves = Watch::start(Ok(level.file.clone()), read, |file| {
            Level::parse(file.map_err(anyhow::Error::msg)?)
        });
        let mut session = Self {
            options,
            settings,
            level,
            level_saves,
            level_error: None,
            game: None,
            phase: Phase::Starting,
            frame: None,
            autoplay_keys: Keys::NONE,
            recorder: None,
            waited: 0.0,
            played: 0.0,
            result: Vec::new(),
            limiter: Limiter::default(),
            stopwatch: Stopwatch::default(),
            closed: false,
        };
        session.restart()?;
        Ok(session)
    }

    /// Starts a new game on the level, and the student's code, as they were last saved.
    fn restart(&mut self) -> Result<()> {
        self.conclude()?;
        (self.game, self.waited, self.played, self.result) = (None, 0.0, 0.0, Vec::new());
        let program = match self.options.live_build.as_ref().map(|live_build| live_build.build.clone()) {
            None => None,
            Some(Build::Built(program)) => Some(program),
            Some(Build::Failed(message)) => {
                self.break_down("Your game does not build. Fix it and save.", message);
                return Ok(());
            }
        };
        let seed = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
        let arcade = ArcadeOptions {
            seed,
            strength: self.options.strength,
            reduced_motion: self.settings.reduced_motion,
        };
        let config = GameConfig { level: self.level.clone(), options: arcade, program };
        self.game = Some(config.start()?);
        if let Some(path) = &self.options.record {
            let game = self.options.live_build.as_ref().map(|live_build| live_build.path.as_path());
            self.recorder = Some(Recorder::create(path, &config, game)?);
        }
        self.phase = if self.options.autoplay { Phase::Playing } else { Phase::Ready };
        Ok(())
    }

    /// Closes the recording, stores the score, and returns the result in words. It may be repeated.
    pub fn conclude(&mut self) -> Result<&[String]> {
        self.recorder.take().map_or(Ok(()), Recorder::finish)?;
        if let Some(game) = self.game.as_ref().filter(|game| self.result.is_empty() && game.fault().is_none())
        {
            self.result.push(session_text::result(game, self.played, self.closed));
            if let (Running::Arcade(arcade), Some(scores), false) =
                (game, &self.options.scores, self.options.autoplay)
                && let (false, score @ 1..) = (arcade.rules.has_two_teams(), arcade.referee.scores[0])
            {
                let entry = scores.submit(&self.options.listing.id, self.settings.game_speed, score);
                self.result.extend(session_text::best_score(entry, score));
            }
        }
        Ok(&self.result)
    }

    fn break_down(&mut self, title: &'static str, message: String) {
        _ = writeln!(std::io::stderr(), "{title}\n{}", text::printable(&message));
        self.phase = Phase::Broken { title, message };
    }

    /// Picks up whatever was saved since the last frame.
    fn reload(&mut self) -> Result<()> {
        if self.options.live_build.as_mut().is_some_and(LiveBuild::refresh) {
            self.phase = Phase::Starting;
        }
        let Ok(saved) = self.level_saves.changes.try_recv() else { return Ok(()) };
        let for_student = self.options.live_build.is_some();
        let usable =
            |level: Level| if for_student { level.lab_setup().map(|_| level.clone()) } else { Ok(level) };
        match saved.and_then(usable) {
            Ok(level) => {
                // Whoever saved it is probably still in the editor, so a pause lasts.
                let paused = self.phase == Phase::Paused;
                (self.level, self.level_error) = (level, None);
                self.restart()?;
                if paused && self.game.is_some() {
                    self.phase = Phase::Paused;
                }
            }
            Err(error) => self.level_error = Some(format!("{error:#}")),
        }
        Ok(())
    }

    fn is_live(&self) -> bool {
        matches!(self.phase, Phase::Ready | Phase::Playing | Phase::Paused)
    }
}

impl Playable for Session {
    fn delta_time(&mut self, clock: &Clock) -> f32 {
        let live = self.is_live();
        let dt = match &mut self.game {
            // The game keeps its own time during a pause too, so it has no gap to jump afterwards.
            Some(game @ Running::Student(_)) if live => game.delta_time(clock),
            Some(game) if live => game.delta_time(clock) * self.settings.game_speed,
            _ => {
                self.limiter.frame_limit(clock);
                0.0
            }
        };
        let elapsed = self.stopwatch.lap(clock).min(1.0);
        match self.phase {
            Phase::Ready => self.waited += elapsed,
            Phase::Playing => self.played += elapsed,
            _ => {}
        }
        dt
    }

    fn process_input(&mut self, keys: &Keys) {
        let escape = keys.was_pressed(Key::Escape);
        let [pause, enter] = [Key::P, Key::Enter].map(|key| keys.was_pressed(key));
        let steering = STEERING.iter().any(|&(_, key)| keys.is_down(key));
        self.closed |= escape;
        match self.phase {
            Phase::Ready | Phase::Playing if pause && !escape => self.phase = Phase::Paused,
            Phase::Ready if escape || steering || self.waited >= READY_SECONDS => self.phase = Phase::Playing,
            Phase::Paused if escape || pause || enter => self.phase = Phase::Playing,
            Phase::Over | Phase::Broken { .. } if enter || keys.was_pressed(Key::R) => {
                self.phase = Phase::Starting
            }
            _ => {}
        }
        self.frame = None;
        if let (Phase::Playing, Some(game)) = (&self.phase, &mut self.game) {
            let keys = if self.options.autoplay && !escape { self.autoplay_keys } else { *keys };
            game.process_input(&keys);
            self.frame = Some((0.0, keys));
        }
    }

    fn update(&mut self, dt: f32) {
        if let (Some(frame), Some(game)) = (&mut self.frame, &mut self.game) {
            game.update(dt);
            frame.0 = dt;
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.game.iter().for_each(|game| game.draw(canvas));
        if self.frame.is_none() {
            canvas.sounds.clear();
        }
    }

    fn is_running(&self) -> bool {
        !self.closed && (self.phase != Phase::Over || self.options.result_screen)
    }
}

impl Screen for Session {
    fn size(&self) -> Vec2 {
        self.level.court()
    }

    fn has_sound(&self) -> bool {
        !matches!(self.game, Some(Running::Lab(_)))
    }

    fn use_controls(&mut self, controls: &mut Controls) {
        if controls.lost_focus && self.is_live() {
            self.phase = Phase::Paused;
        }
    }

    fn frame_drawn(&mut self, picture: &Canvas) -> Result<()> {
        if let (Some((dt, keys)), Some(recorder)) = (self.frame, &mut self.recorder) {
            recorder.record(RecordedFrame::new(dt, keys, picture))?;
        }
        if let Some(game) = self.game.as_ref().filter(|_| self.is_live()) {
            if let Some(fault) = game.fault() {
                self.break_down("Your game stopped. Fix it and save, or press Enter to try again.", fault);
            } else if !game.is_running() {
                self.phase = Phase::Over;
                self.conclude()?;
            } else if self.options.autoplay {
                self.autoplay_keys = game.autoplay(picture);
            }
        }
        self.reload()?;
        if self.phase == Phase::Starting { self.restart() } else { Ok(()) }
    }

    fn draw_overlay(&self, canvas: &mut Canvas) {
        // With a level's error on top, the banners move down to leave it room.
        let top = if self.level_error.is_some() { 440.0 } else { 110.0 };
        let keys = || session_text::keys(&self.level, &self.settings);
        match &self.phase {
            Phase::Ready => ui::banner(canvas, top, "Get ready", &keys()),
            Phase::Paused => ui::banner(canvas, top, "Paused", &keys()),
            Phase::Over if self.options.result_screen => {
                let lines =
                    self.result.iter().flat_map(|line| ui::wrap(line, ui::SCREEN.x - 120.0, ui::BODY, 3));
                let lines: Vec<String> = lines.chain(["Enter: play again   Esc: leave".to_owned()]).collect();
                ui::banner(canvas, top + 60.0, session_text::title(self.game.as_ref()), &lines);
            }
            Phase::Broken { title, message } => return ui::problem(canvas, title, message),
            _ => {}
        }
        if let Some(error) = &self.level_error {
            ui::problem(canvas, "The level was not reloaded. The last good one plays on.", error);
        }
    }
}
