//! The numbers and keys that a course may choose for itself.

use crate::engine::pacing::LAB_MAX_DT;
use crate::lab::Key;
use crate::support::text;
use crate::support::toml_file::TomlFile;
use anyhow::Result;
use regex_lite::{Captures, Regex};
use serde::Deserialize;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LabRules {
    /// The shortest that a frame may last.
    pub frame_ms: f32,
    /// The cap on dt, in seconds.
    pub max_dt: f32,
    pub up: Key,
    pub down: Key,
}

impl Default for LabRules {
    fn default() -> Self {
        Self { frame_ms: 16.0, max_dt: LAB_MAX_DT, up: Key::W, down: Key::S }
    }
}

impl LabRules {
    /// Text that was written about the default rules, with these in their place.
    pub fn reword(&self, text: &str) -> String {
        static DEFAULTS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\b(?:16 ms|60 frames|0\.033|W|S)\b").expect("the pattern is valid")
        });
        if *self == Self::default() {
            return text.to_owned();
        }
        let ours = |found: &Captures| match &found[0] {
            "16 ms" => format!("{} ms", self.frame_ms),
            "60 frames" => format!("{:.0} frames", 1000.0 / self.frame_ms),
            "0.033" => self.max_dt.to_string(),
            "W" => self.up.name().to_owned(),
            _ => self.down.name().to_owned(),
        };
        DEFAULTS.replace_all(text, ours).into_owned()
    }
}

/// A rubric's `[lab]`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LabTable {
    frame_ms: Option<f32>,
    max_dt: Option<f32>,
    up: Option<String>,
    down: Option<String>,
}

/// These start or end a game, or belong to the window of `pong play`.
const TAKEN: [Key; 9] =
    [Key::Escape, Key::Space, Key::Enter, Key::P, Key::V, Key::M, Key::C, Key::F3, Key::F11];
/// `delta-time` is judged on frames between the frame time and the cap, so there have to be some.
const LEAST_CAP_IN_FRAMES: f32 = 1.5;

impl LabTable {
    pub fn rules(&self, file: &TomlFile) -> Result<LabRules> {
        let usual = LabRules::default();
        let (frame_ms, max_dt) =
            (self.frame_ms.unwrap_or(usual.frame_ms), self.max_dt.unwrap_or(usual.max_dt));
        file.within("lab.frame_ms", frame_ms, 8.0..=50.0)?;
        file.within("lab.max_dt", max_dt, 0.016..=0.1)?;
        let cause = format!(
            "`max_dt` is {max_dt} s, and has to be at least {LEAST_CAP_IN_FRAMES} frames of {frame_ms} ms"
        );
        file.require(max_dt * 1e3 > LEAST_CAP_IN_FRAMES * frame_ms - 0.6, "lab.max_dt", cause)?;

        let up = self.up.as_ref().map_or(Ok(usual.up), |name| key(file, "lab.up", name, Key::Down))?;
        let down = self.down.as_ref().map_or(Ok(usual.down), |name| key(file, "lab.down", name, Key::Up))?;
        file.require(up != down, "lab.down", "`up` and `down` are the same key")?;
        Ok(LabRules { frame_ms, max_dt, up, down })
    }
}

fn key(file: &TomlFile, place: &str, name: &str, wrong_arrow: Key) -> Result<Key> {
    let Some(key) = Key::named(name) else {
        let names: Vec<&str> = Key::ALL.iter().map(|key| key.name()).collect();
        return Err(file.error(place, format!("there is no key `{name}`. {}", text::offer(name, &names))));
    };
    let is_free = !TAKEN.contains(&key) && key != wrong_arrow;
    file.require(
        is_free,
        place,
        format_args!("{} has another job in the lab. Choose another key", key.name()),
    )?;
    Ok(key)
}
