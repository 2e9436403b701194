//! The scores that pong has put into a file to import. Any other score in the gradebook was entered by a person.

use super::{Person, same_points};
use crate::grading::Output;
use crate::grading::table::{letters, number};
use crate::support::files;
use anyhow::Result;
use std::collections::BTreeMap;

const FILE: &str = ".pong-canvas";
/// The column of `canvas.csv` that holds the ID.
const ID: usize = 1;

/// For each assignment and student, the scores that may have been imported, from the earliest.
pub struct WrittenScores(BTreeMap<String, BTreeMap<String, Vec<f64>>>);

impl WrittenScores {
    /// A lost or damaged list does no harm: more students are left out of the import, and listed.
    pub fn read(output: &Output) -> Self {
        let stored = std::fs::read(output.path(FILE)).unwrap_or_default();
        if let Ok(stored) = serde_json::from_slice(&stored) {
            return Self(stored);
        }
        // Results that have no such list still have their last `canvas.csv`.
        let mut written = Self(BTreeMap::new());
        let last = output.read_untouched("canvas.csv").unwrap_or_default();
        let mut reader = csv::Reader::from_reader(last.as_bytes());
        let assignment = reader
            .headers()
            .ok()
            .and_then(|heading| heading.iter().next_back())
            .unwrap_or_default()
            .to_owned();
        for row in reader.into_records().flatten().filter(|row| row.get(ID).is_some_and(|id| !id.is_empty()))
        {
            written.of(without_id(&assignment), &row[ID]).extend(row[row.len() - 1].parse::<f64>());
        }
        written
    }

    pub fn save(&self, output: &Output) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        files::write_whole(&output.path(FILE), serde_json::to_vec(&self.0)?)
    }

    /// Whether `score` may take the place of what the gradebook holds for this person. If so, it is remembered.
    pub fn offer(&mut self, assignment: &str, person: &Person, score: f64) -> bool {
        let ours = self.of(assignment, &person.id);
        if !person.score.is_empty() {
            let Some(held) = number(&person.score) else { return false };
            let Some(index) = ours.iter().rposition(|&earlier| same_points(earlier, held)) else {
                // It changes nothing to import what is there, but that does not make the score ours.
                return same_points(held, score);
            };
            // The gradebook has moved on from the earlier ones. If one of them comes back, a person put it back.
            ours.drain(..index);
        }
        if ours.last() != Some(&score) {
            ours.push(score);
        }
        true
    }

    fn of(&mut self, assignment: &str, id: &str) -> &mut Vec<f64> {
        self.0.entry(letters(assignment)).or_default().entry(id.to_owned()).or_default()
    }
}

/// "Pong Lab" from "Pong Lab (1234)".
fn without_id(heading: &str) -> &str {
    let split = heading.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    split.filter(|(_, id)| id.parse::<u64>().is_ok()).map_or(heading, |(title, _)| title)
}
