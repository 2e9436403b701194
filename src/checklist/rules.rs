//! The numbers and keys that a course may choose for itself.

use crate::engine::pacing::LAB_MAX_DT;
use crate::lab::Key;
use regex_lite::{Captures, Regex};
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
