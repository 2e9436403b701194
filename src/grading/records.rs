//! What the results folder remembers of each student, and who is in the class after this run.
//!
//! A record counts only while it has the hash that `output.rs` noted for it. That list is read before any
//! student's code runs, and written afresh from memory, so nothing that a game writes decides what is reused.

use super::{Output, PAGES, Student, Submission, old_results};
use crate::checklist::{Standing, Status};
use crate::support::moment::Moment;
use crate::support::text;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};

pub const FOLDER: &str = ".pong-records";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub student: Student,
    /// What `grades.csv` and `adjustments.csv` call them. It never changes, and no classmate has it.
    pub label: String,
    /// Their page's name, without its folder and extension.
    pub stem: String,
    /// The folder or zip that their work came from.
    pub origin: String,
    /// The hash of each game that work from elsewhere has replaced. `None` stands for files without a game.
    pub replaced: Vec<Option<String>>,
    /// The time that Moodle's worksheet gave, and the hash of the game that came with it.
    pub dated: Option<(Moment, Option<String>)>,
    /// Their `game` cell, as it was when they were graded.
    pub game_cell: String,
    /// A hash of the rest of their adjustments, and that of the source which those were made for.
    pub adjusted_for: Option<(String, Option<String>)>,
    pub examined: Examined,
}

/// What came of running one submission.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Examined {
    /// A hash of all that the verdict depends on.
    pub key: String,
    pub version: String,
    pub rubric_hash: String,
    pub standing: Standing,
    pub score: Option<f64>,
    /// Why there is no score, or that the game did not build.
    pub note: String,
    /// Why a person should look at the game, or nothing.
    pub doubts: String,
    pub lookalike: Option<String>,
    /// The file that was taken for their game.
    pub game: Option<String>,
    pub source_hash: Option<String>,
    /// In the rubric's order, or empty if nothing was run.
    pub checks: Vec<Checked>,
    pub code: BTreeMap<String, String>,
    /// A short clip for the gallery.
    pub preview: String,
    /// The checklist as plain text.
    pub text: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Checked {
    pub status: Status,
    pub points: Option<f64>,
}

impl Record {
    pub fn page(&self) -> String {
        format!("{PAGES}/{}.html", self.stem)
    }

    /// The file with the part of their page that only the checklist decides. It is too large to hold for a whole class.
    pub fn findings_file(&self) -> String {
        format!("{FOLDER}/{}.html", self.stem)
    }

    pub fn stage(&self, output: &Output) -> Result<()> {
        output.stage(&format!("{FOLDER}/{}.json", self.stem), serde_json::to_string(self)?)
    }
}

pub fn read(output: &Output) -> Vec<Record> {
    let names = output.earlier_files().filter(|name| name.starts_with(FOLDER) && name.ends_with(".json"));
    let texts: Vec<String> = names.filter_map(|name| output.read_untouched(name)).collect();
    if texts.is_empty() {
        return old_results::records(output);
    }
    texts.iter().filter_map(|text| serde_json::from_str(text).ok()).collect()
}

pub fn findings(record: &Record, output: &Output) -> Option<String> {
    output.read_untouched(&record.findings_file()).or_else(|| old_results::findings(record, output))
}

/// One student of this run, and their work if it was given this time.
pub struct Entrant {
    pub record: Record,
    pub submission: Option<Submission>,
}

pub struct Enrolment {
    pub entrants: Vec<Entrant>,
    /// The labels of earlier students who are no longer in the class.
    pub dropped: Vec<String>,
}

/// Students from elsewhere stay, so that a late arrival can be given alone. One who is missing from the
/// same class, given again, was taken out on purpose. With `fresh`, nobody stays.
pub fn enrol(submissions: Vec<Submission>, origin: &str, earlier: Vec<Record>, fresh: bool) -> Enrolment {
    let candidates: Vec<Vec<usize>> = submissions.iter().map(|new| closest(&new.student, &earlier)).collect();
    let is_claimed_once =
        |index: &usize| candidates.iter().filter(|others| others.contains(index)).count() == 1;
    let is_from_here = |record: &Record| record.origin == origin || record.origin.is_empty();
    let from_here = earlier.iter().filter(|record| is_from_here(record)).count();

    let mut earlier: Vec<Option<Record>> = earlier.into_iter().map(Some).collect();
    let mut entrants = Vec::new();
    for (submission, candidates) in submissions.into_iter().zip(&candidates) {
        let known = candidates.first().filter(|index| candidates.len() == 1 && is_claimed_once(index));
        let record = known.and_then(|&index| earlier[index].take());
        let record = record.unwrap_or(Record { student: submission.student.clone(), ..Record::default() });
        entrants.push(Entrant { record, submission: Some(submission) });
    }
    let absent: Vec<Record> = earlier.into_iter().flatten().collect();
    // One folder may be used for each late arrival in turn, and then it is not the same class.
    let is_the_same_class = 2 * absent.iter().filter(|record| is_from_here(record)).count() <= from_here;
    let (dropped, staying): (Vec<Record>, Vec<Record>) =
        absent.into_iter().partition(|record| fresh || is_the_same_class && is_from_here(record));
    for mut record in staying {
        // That path now holds other work, and whatever it holds next says nothing about this student.
        if record.origin == origin {
            record.origin += " (as it was)";
        }
        entrants.push(Entrant { record, submission: None });
    }
    name_the_new(&mut entrants);
    entrants.sort_by_key(|entrant| (entrant.record.label.to_lowercase(), entrant.record.label.clone()));
    Enrolment { entrants, dropped: dropped.into_iter().map(|record| record.label).collect() }
}

/// The earlier records that could be this student's. One that agrees in everything rules out the rest.
fn closest(student: &Student, earlier: &[Record]) -> Vec<usize> {
    let agree = |new: &Option<String>, old: &Option<String>| new.is_none() || old.is_none() || new == old;
    let mut found: Vec<usize> = (0..earlier.len()).collect();
    found.retain(|&index| {
        let old = &earlier[index].student;
        match (student.key(), old.key()) {
            (Some(new_key), Some(old_key)) if student.service == old.service => new_key == old_key,
            _ => student.name == old.name && agree(&student.section, &old.section),
        }
    });
    let is_exact = |index: &usize| {
        let old = &earlier[*index].student;
        student.service == old.service && student.section == old.section
    };
    if found.iter().any(is_exact) {
        found.retain(is_exact);
    }
    found
}

/// Gives each newcomer a label and a page that nobody has.
fn name_the_new(entrants: &mut [Entrant]) {
    let names: Vec<String> = entrants.iter().map(|entrant| entrant.record.student.name.clone()).collect();
    let mut labels: HashSet<String> = entrants.iter().map(|entrant| entrant.record.label.clone()).collect();
    let mut stems: HashSet<String> = entrants.iter().map(|entrant| entrant.record.stem.clone()).collect();
    for Entrant { record, .. } in entrants.iter_mut().filter(|entrant| entrant.record.stem.is_empty()) {
        let Student { name, section, .. } = &record.student;
        let has_a_namesake = name.is_empty() || names.iter().filter(|other| *other == name).count() > 1;
        let label = match record.student.key().or(section.as_deref()) {
            Some(difference) if has_a_namesake => format!("{name} ({difference})"),
            _ => name.clone(),
        };
        record.label = unused(text::one_line(label.trim()), &mut labels);
        record.stem = unused(safe_name(&record.label), &mut stems);
    }
}

fn unused(wanted: String, taken: &mut HashSet<String>) -> String {
    let mut names = std::iter::once(wanted.clone()).chain((2..).map(|number| format!("{wanted}-{number}")));
    names.find(|name| taken.insert(name.clone())).unwrap_or_default()
}

/// A file's name that every system accepts.
fn safe_name(label: &str) -> String {
    let words = label
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty());
    let stem: String = words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(50).collect();
    // Windows keeps some names of three and four letters, such as `aux` and `com1`, for devices.
    let is_a_device = ["", "con", "prn", "aux", "nul", "com", "lpt"]
        .contains(&stem.trim_end_matches(|c: char| c.is_ascii_digit()));
    if is_a_device { format!("student-{stem}") } else { stem }
}
