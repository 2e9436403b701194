//! The selected level, played by the computer beside the menu.

use crate::app::Autopilot;
use crate::app::launch::{GameConfig, Running};
use crate::arcade::level::{Level, Listing};
use crate::arcade::scores::{ScoreName, Scores};
use crate::arcade::{ArcadeOptions, Strength};
use crate::engine::pacing::{LAB_FRAME, LAB_MAX_DT};
use crate::engine::settings::Settings;
use crate::lab::{Canvas, Clock};
use anyhow::Result;

pub struct Preview {
    pub listing: Listing,
    pub config: GameConfig,
    pub picture: Canvas,
    /// The player's best results, in words.
    pub bests: String,
    game: Running,
    autopilot: Autopilot,
    /// The menu has done the waiting, so the game gets a clock on which that takes no time.
    clock: Clock,
}

impl Preview {
    pub fn new(
        listing: Listing,
        level: Level,
        strength: Option<Strength>,
        scores: Option<&Scores>,
        settings: &Settings,
    ) -> Result<Self> {
        let name = ScoreName::of(&listing, &level);
        let best = scores
            .and_then(|scores| scores.best(&name, settings.game_speed))
            .map(|best| format!("Best score: {best}"));
        let fastest = scores.and_then(|scores| scores.fastest_win(&name, settings.game_speed));
        let bests: Vec<String> =
            best.into_iter().chain(fastest.map(|seconds| format!("Fastest win: {seconds:.1} s"))).collect();
        let options = ArcadeOptions { seed: 0, strength, reduced_motion: settings.reduced_motion };
        let config = GameConfig { level, options, program: None };
        let game = config.start()?;
        Ok(Self {
            listing,
            autopilot: Autopilot::new(&config.level),
            config,
            picture: game.picture(),
            bests: bests.join("   "),
            game,
            clock: Clock::simulated(LAB_FRAME),
        })
    }

    pub fn update(&mut self, dt: f32) -> Result<()> {
        if self.config.options.reduced_motion {
            return Ok(());
        }
        if !self.game.is_running() {
            self.config.options.seed += 1;
            (self.game, self.autopilot) = (self.config.start()?, Autopilot::new(&self.config.level));
        }
        let dt = dt.min(LAB_MAX_DT);
        let keys = self.autopilot.keys(&self.game, &self.picture, dt);
        self.picture = self.game.step(&self.clock, dt, keys);
        Ok(())
    }
}
