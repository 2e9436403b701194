//! The best score on each level.

use crate::support::files;
use crate::support::toml_file::{TomlFile, VERSION};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Table {
    best: BTreeMap<String, u32>,
}

#[derive(Clone, Debug)]
pub struct Scores(pub PathBuf);

/// What became of a score.
#[derive(Debug, PartialEq)]
pub struct SavedScore {
    pub previous_best: u32,
    /// Where a damaged scores file was moved to.
    pub kept_aside: Option<PathBuf>,
}

impl Scores {
    pub fn of_user() -> Option<Self> {
        Some(Self(dirs::data_dir()?.join("pong-lab").join("scores.toml")))
    }

    pub fn best(&self, level: &str, game_speed: f32) -> Option<u32> {
        let table: Table = TomlFile::read(&self.0).ok()?.parse().ok()?;
        table.best.get(&key(level, game_speed)).copied()
    }

    /// Stores the score if it is the best so far.
    pub fn submit(&self, level: &str, game_speed: f32, score: u32) -> Result<SavedScore> {
        let stored = if self.0.exists() { TomlFile::read(&self.0)?.parse() } else { Ok(Table::default()) };
        let kept_aside = stored.is_err().then(|| files::keep_aside(&self.0)).transpose()?;
        let mut table = stored.unwrap_or_default();
        let best = table.best.entry(key(level, game_speed)).or_default();
        let previous_best = std::mem::replace(best, score);
        if score > previous_best {
            files::write_whole(&self.0, &format!("version = {VERSION}\n\n{}", toml::to_string(&table)?))?;
        }
        Ok(SavedScore { previous_best, kept_aside })
    }
}

/// Each game speed has scores of its own.
fn key(level: &str, game_speed: f32) -> String {
    let speed = if game_speed == 1.0 { String::new() } else { format!(" at {game_speed}x") };
    level.to_lowercase() + &speed
}
