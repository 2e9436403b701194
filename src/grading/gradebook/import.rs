//! The file that a gradebook imports.

use super::{Matches, Person, Roster, Service, WrittenScores};
use crate::grading::Graded;
use crate::grading::table::{self, as_text};
use anyhow::Result;

#[derive(Debug)]
pub struct Import {
    pub service: Service,
    pub file: &'static str,
    pub csv: String,
    pub rows: usize,
    /// Which column they go to, in words.
    pub destination: String,
    pub by_group: bool,
    /// Submissions that were matched with nobody, and why.
    pub strangers: Vec<String>,
    /// Students whose score in the gradebook is not from pong, and so stays.
    pub left_alone: Vec<String>,
    /// Students with no submission.
    pub absent: Vec<String>,
}

impl Import {
    pub const GROUPS: &str = "This is a group assignment. Each score goes to the member whose ID is in the file's name. \
                              After the import, check in Canvas that the other members have it too.";

    /// An import overwrites scores, so it holds only students who were matched and have a whole score, and whose
    /// score in the gradebook is nobody's own work.
    pub fn new(
        roster: &Roster,
        class: &[Graded],
        matches: &Matches,
        written: &mut WrittenScores,
    ) -> Result<Self> {
        let service = roster.format.service;
        let (mut scores, mut strangers, mut left_alone) = (Vec::new(), Vec::new(), Vec::new());
        for (graded, found) in class.iter().zip(&matches.each) {
            match (found, graded.mark.total) {
                (Err(trouble), _) => strangers.push(format!("{}: {trouble}", graded.record.label)),
                (Ok(_), None) => {}
                (Ok(person), Some(score)) if written.offer(&roster.title, person, score) => {
                    scores.push((*person, score))
                }
                (Ok(person), Some(score)) => {
                    left_alone.push(format!(
                        "{} has {} in {service:?}, and {score} here",
                        described(person),
                        person.score
                    ));
                }
            }
        }
        Ok(Self {
            service,
            file: roster.format.file,
            csv: csv(roster, &scores)?,
            rows: scores.len(),
            destination: destination(roster),
            by_group: matches.by_group,
            strangers,
            left_alone,
            absent: matches.absent.iter().copied().map(described).collect(),
        })
    }

    /// Whether it lacks a score that it was meant to bring to the gradebook.
    pub fn falls_short(&self) -> bool {
        self.rows == 0 || !self.strangers.is_empty()
    }
}

fn described(person: &Person) -> String {
    format!("{} (ID {})", person.name, person.id)
}

fn destination(roster: &Roster) -> String {
    let advice = format!(
        ", which is not in the roster: {:?} will offer to create it. --assignment names another",
        roster.format.service
    );
    format!("\"{}\"{}", roster.assignment, if roster.is_new { &advice } else { "" })
}

fn csv(roster: &Roster, scores: &[(&Person, f64)]) -> Result<String> {
    let mut rows = vec![
        roster.carried.iter().copied().chain([roster.assignment.as_str()]).map(as_text).collect::<Vec<_>>(),
    ];
    if roster.format.service == Service::Canvas {
        let mut worth = vec![String::new(); roster.carried.len()];
        worth[0] = "Points Possible".to_owned();
        worth.push(roster.max_score.to_string());
        rows.push(worth);
    }
    for (person, score) in scores {
        rows.push(person.carried.iter().map(|cell| as_text(cell)).chain([score.to_string()]).collect());
    }
    if roster.format.service == Service::Brightspace {
        rows[0].push("End-of-Line Indicator".to_owned());
        rows[1..].iter_mut().for_each(|row| row.push("#".to_owned()));
    }
    table::to_csv(rows, b',', csv::Terminator::Any(b'\n'))
}
