//! The best score on each level, and the fastest win.

use super::level::{BUILT_IN, Level, Listing, Origin};
use crate::support::toml_file::{TomlFile, VERSION};
use crate::support::{files, folders};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Table {
    best: BTreeMap<String, u32>,
    /// In seconds.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    fastest_win: BTreeMap<String, f64>,
}

#[derive(Clone, Debug)]
pub struct Scores(pub PathBuf);

/// What became of a score.
#[derive(Debug, PartialEq)]
pub struct SavedScore {
    pub previous_best: u32,
    pub previous_fastest: Option<f64>,
    /// Where a damaged scores file was moved to.
    pub kept_aside: Option<PathBuf>,
}

/// What a level's scores are filed under.
#[derive(Clone, Debug)]
pub struct ScoreName {
    own: String,
    /// A name under which a scores file may still hold this level's best.
    older: Option<String>,
}

impl ScoreName {
    /// A built-in level goes by its name, and so does an exact copy. Any other file goes by its path,
    /// so that no two levels share a score.
    pub fn of(listing: &Listing, level: &Level) -> Self {
        let built_in = BUILT_IN.iter().find(|(name, _)| name.eq_ignore_ascii_case(&listing.id));
        let unchanged = built_in.is_some_and(|(_, text)| text.lines().eq(level.file.text.lines()));
        match &listing.origin {
            Origin::File(path) if !unchanged => Self {
                own: files::resolved(path).unwrap_or(path.clone()).display().to_string(),
                older: built_in.is_none().then(|| listing.id.clone()),
            },
            _ => Self { own: listing.id.clone(), older: None },
        }
    }
}

impl Table {
    fn best(&self, level: &ScoreName, game_speed: f32) -> Option<u32> {
        [&level.own]
            .into_iter()
            .chain(&level.older)
            .find_map(|name| self.best.get(&key(name, game_speed)).copied())
    }
}

impl Scores {
    pub fn of_user() -> Option<Self> {
        Some(Self(folders::scores()?.join("scores.toml")))
    }

    fn table(&self) -> Option<Table> {
        TomlFile::read(&self.0).ok()?.parse().ok()
    }

    pub fn best(&self, level: &ScoreName, game_speed: f32) -> Option<u32> {
        self.table()?.best(level, game_speed)
    }

    pub fn fastest_win(&self, level: &ScoreName, game_speed: f32) -> Option<f64> {
        self.table()?.fastest_win.get(&key(&level.own, game_speed)).copied()
    }

    /// At any game speed.
    pub fn has_won(&self, level: &ScoreName) -> bool {
        let name = key(&level.own, 1.0);
        let is_its = |won: &String| *won == name || won.starts_with(&format!("{name} at "));
        self.table().is_some_and(|table| table.fastest_win.keys().any(is_its))
    }

    /// Stores the score, and the seconds that a win took, where they are the best so far.
    pub fn submit(
        &self,
        level: &ScoreName,
        game_speed: f32,
        score: u32,
        won_in: Option<f64>,
    ) -> Result<SavedScore> {
        let stored = if self.0.exists() { TomlFile::read(&self.0)?.parse() } else { Ok(Table::default()) };
        let kept_aside = stored.is_err().then(|| files::keep_aside(&self.0)).transpose()?;
        let (mut table, key) = (stored.unwrap_or_default(), key(&level.own, game_speed));
        let previous_best = table.best(level, game_speed).unwrap_or(0);
        let previous_fastest = table.fastest_win.get(&key).copied();
        let faster = won_in.filter(|&seconds| previous_fastest.is_none_or(|fastest| seconds < fastest));
        if score > previous_best || faster.is_some() {
            table.best.extend((score > previous_best).then(|| (key.clone(), score)));
            table.fastest_win.extend(faster.map(|seconds| (key, seconds)));
            files::write_whole(&self.0, format!("version = {VERSION}\n\n{}", toml::to_string(&table)?))?;
        }
        Ok(SavedScore { previous_best, previous_fastest, kept_aside })
    }
}

/// Each game speed has scores of its own.
fn key(level: &str, game_speed: f32) -> String {
    let speed = if game_speed == 1.0 { String::new() } else { format!(" at {game_speed}x") };
    level.to_lowercase() + &speed
}
