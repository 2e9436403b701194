//! Which checks count, and for how much.

use super::{CHECKS, Check, LabRules};
use crate::support::files;
use crate::support::toml_file::TomlFile;
use anyhow::Result;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

pub const DEFAULT: &str = include_str!("../../assets/rubric.toml");

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RubricFile {
    drop: Vec<String>,
    points: BTreeMap<String, f64>,
}

#[derive(Clone, Debug)]
pub struct Rubric {
    /// The checks to run, in order, and the points for each.
    pub checks: Vec<(&'static Check, f64)>,
    pub lab: LabRules,
}

impl Default for Rubric {
    fn default() -> Self {
        let unscored =
            Self { checks: CHECKS.iter().map(|check| (check, 0.0)).collect(), lab: LabRules::default() };
        unscored.amended(&TomlFile::new("rubric.toml", DEFAULT)).expect("the default rubric is valid")
    }
}

impl Rubric {
    /// The default rubric, with the changes in the file if there is one.
    pub fn load(path: Option<&Path>) -> Result<Self> {
        path.map_or(Ok(Self::default()), |path| Self::default().amended(&TomlFile::read(path)?))
    }

    pub fn amended(mut self, file: &TomlFile) -> Result<Self> {
        let changes: RubricFile = file.parse()?;
        let mut given = Vec::new();
        for (id, &points) in &changes.points {
            let key = format!("points.{id}");
            let id = Check::find(id).map_err(|cause| file.error(&key, cause))?.id;
            file.within(&key, points, 0.0..=1000.0)?;
            file.require(!given.contains(&id), &key, format_args!("`{id}` is given twice"))?;
            given.push(id);
            self.checks
                .iter_mut()
                .filter(|(check, _)| check.id == id)
                .for_each(|entry| entry.1 = points.abs());
        }
        for (index, id) in changes.drop.iter().enumerate() {
            let id = Check::find(id).map_err(|cause| file.error(&format!("drop.{index}"), cause))?.id;
            self.checks.retain(|(check, _)| check.id != id);
        }
        file.require(self.max_score() > 0.0, "points", "no check is left that is worth any points")?;
        Ok(self)
    }

    /// This rubric with one check alone.
    pub fn only(mut self, id: &str) -> Result<Self> {
        let id = Check::find(id)?.id;
        self.checks.retain(|(check, _)| check.id == id);
        anyhow::ensure!(!self.checks.is_empty(), "the rubric drops `{id}`");
        Ok(self)
    }

    pub fn max_score(&self) -> f64 {
        total(self.checks.iter().map(|(_, points)| *points))
    }

    /// The same for any two files that mean the same.
    pub fn hash(&self) -> String {
        files::sha256(self.checks.iter().map(|(check, points)| format!("{}={points}", check.id)))
    }
}

/// A sum without the specks that binary fractions leave, as in 0.1 + 0.2.
pub fn total(points: impl Iterator<Item = f64>) -> f64 {
    (points.fold(0.0, |sum, points| sum + points) * 1e6).round() / 1e6
}
