//! A Canvas gradebook export, and the file that Canvas imports in return.

use super::sheet::as_text;
use super::{Graded, Student};
use crate::support::files::{self, MIB};
use anyhow::{Context, Result, bail, ensure};
use std::path::Path;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The columns that say who a row is, in the order that Canvas requires.
const WHO: [&str; 5] = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];
const NAME: usize = 0;
const ID: usize = 1;
const SIS_USER: usize = 2;
const SIS_LOGIN: usize = 3;
const SECTION: usize = 4;

pub struct Roster {
    /// Each student's cells under [`WHO`].
    people: Vec<[String; 5]>,
    has_sis: bool,
    /// The heading of the column to import into, with Canvas's ID for it if it exists already.
    assignment: String,
    is_new: bool,
    max_score: f64,
}

#[derive(Debug, Default)]
pub struct Import {
    pub csv: String,
    pub rows: usize,
    /// Which column they go to, in words.
    pub destination: String,
    /// Submissions that were matched with nobody, and why.
    pub strangers: Vec<String>,
    /// Students with no submission.
    pub absent: Vec<String>,
}

impl Roster {
    pub fn read(path: &Path, assignment: &str, max_score: f64) -> Result<Self> {
        let text = files::read_text(path, 32 * MIB)?;
        files::require_unicode(path, &text)?;
        let name = path.display();
        // Canvas and spreadsheets separate with any of these. The right one reveals the heading.
        let found = [b',', b';', b'\t'].into_iter().find_map(|separator| {
            let rows = rows(&text, separator);
            let start = rows
                .iter()
                .position(|(_, row)| column(row, "ID").is_some() && column(row, "Section").is_some())?;
            Some(rows[start..].to_vec())
        });
        let rows = found.with_context(|| format!("{name}:1: no row has the headings Student, ID and Section. Use the file from Canvas's Grades > Export"))?;
        let (heading_line, heading) = &rows[0];
        let columns = WHO.map(|title| column(heading, title));
        let split_name = column(heading, "LastName").zip(column(heading, "FirstName"));
        ensure!(
            columns[NAME].is_some() || split_name.is_some(),
            "{name}:{heading_line}: there is no Student column"
        );

        let titled = |cell: &String| {
            [cell.as_str(), without_id(cell)].iter().any(|title| letters(title) == letters(assignment))
        };
        let existing: Vec<usize> = (0..heading.len()).filter(|&index| titled(&heading[index])).collect();
        ensure!(
            existing.len() < 2,
            "{name}:{heading_line}: two columns are called {assignment}. Give --assignment with the number in brackets"
        );

        let mut people: Vec<[String; 5]> = Vec::new();
        for (line, row) in &rows[1..] {
            let cell =
                |index: Option<usize>| index.and_then(|index| row.get(index)).cloned().unwrap_or_default();
            let mut person = columns.map(cell);
            if row.iter().any(|cell| letters(cell) == "pointspossible") {
                let worth = cell(existing.first().copied()).replace(',', ".").parse().unwrap_or(max_score);
                let advice = "Importing would change that, so change the assignment or the rubric first";
                ensure!(
                    worth == max_score,
                    "{name}:{line}: {assignment} is worth {worth} points in Canvas and {max_score} in the rubric. {advice}"
                );
                continue;
            }
            if let (None, Some((last, first))) = (columns[NAME], split_name) {
                person[NAME] = format!("{}, {}", cell(Some(last)), cell(Some(first)))
                    .trim_matches([',', ' '])
                    .to_owned();
            }
            match &person[ID] {
                id if id.is_empty() && person[NAME].is_empty() => continue,
                id if id.is_empty() || !id.bytes().all(|byte| byte.is_ascii_digit()) => {
                    bail!(
                        "{name}:{line}: the ID of {} is `{id}`, but a Canvas ID is a plain whole number",
                        person[NAME]
                    )
                }
                id => ensure!(
                    people.iter().all(|other| other[ID] != *id),
                    "{name}:{line}: the ID {id} is on an earlier row too"
                ),
            }
            people.push(person);
        }
        ensure!(!people.is_empty(), "{name}:{heading_line}: there are no students under this heading");
        let assignment = existing.first().map_or(assignment, |&index| &heading[index]).to_owned();
        Ok(Self {
            people,
            has_sis: columns[SIS_USER].or(columns[SIS_LOGIN]).is_some(),
            assignment,
            is_new: existing.is_empty(),
            max_score,
        })
    }

    /// The rows that a submission could be. A Canvas ID decides alone; anything else must match exactly.
    fn candidates(&self, student: &Student) -> Vec<usize> {
        let is = |person: &[String; 5]| match &student.canvas_id {
            Some(id) => person[ID] == *id,
            None => {
                let by_number = [ID, SIS_USER, SIS_LOGIN]
                    .iter()
                    .any(|&at| person[at].eq_ignore_ascii_case(&student.name));
                let first_name_first: String = person[NAME].rsplit(',').collect();
                let name = letters(&student.name);
                by_number
                    || !name.is_empty()
                        && [&person[NAME], &first_name_first].iter().any(|known| letters(known) == name)
            }
        };
        (0..self.people.len()).filter(|&index| is(&self.people[index])).collect()
    }

    /// Whether the numbers in the file names really are Canvas IDs. They are if most of those that are in
    /// the roster come with a part of that student's name; the odd one may have changed theirs.
    fn trusts_ids(&self, class: &[Graded]) -> bool {
        let plain = |name: &str| {
            letters(&name.nfd().filter(|letter| !is_combining_mark(*letter)).collect::<String>())
        };
        let agreement = class.iter().filter_map(|Graded { student, .. }| {
            let person = self.people.iter().find(|person| Some(&person[ID]) == student.canvas_id.as_ref())?;
            let name = plain(&student.name);
            let mut parts = person[NAME].split([',', ' ', '-']).map(plain).filter(|part| part.len() > 1);
            Some(if name.is_empty() || parts.any(|part| name.contains(&part)) { 1 } else { -1 })
        });
        agreement.sum::<i32>() >= 0
    }

    /// An import overwrites scores, so it holds only students who were both matched and graded.
    pub fn import(&self, class: &[Graded]) -> Result<Import> {
        let who: &[usize] =
            if self.has_sis { &[NAME, ID, SIS_USER, SIS_LOGIN, SECTION] } else { &[NAME, ID, SECTION] };
        let mut csv = csv::Writer::from_writer(Vec::new());
        let mut write = |cells: [&str; 5], last: &str| {
            csv.write_record(who.iter().map(|&at| as_text(cells[at])).chain([as_text(last)]))
        };
        write(WHO, &self.assignment)?;
        write(["Points Possible", "", "", "", ""], &self.max_score.to_string())?;

        let candidates: Vec<Vec<usize>> =
            class.iter().map(|graded| self.candidates(&graded.student)).collect();
        let claims = |row: usize| candidates.iter().filter(|rows| rows.contains(&row)).count();
        let advice = if self.is_new {
            ", which is not in the roster: Canvas will offer to create it. --assignment names another"
        } else {
            ""
        };
        let mut import =
            Import { destination: format!("\"{}\"{advice}", self.assignment), ..Import::default() };
        let trusts_ids = self.trusts_ids(class);
        for (graded, rows) in class.iter().zip(&candidates) {
            let trouble = match rows[..] {
                [] => "not in the roster".to_owned(),
                [row] if claims(row) > 1 => {
                    format!("another submission also matches {}", self.people[row][NAME])
                }
                [row] if graded.student.canvas_id.is_some() && !trusts_ids => {
                    format!(
                        "its file has the ID of {}, but the names do not look like Canvas's",
                        self.people[row][NAME]
                    )
                }
                [row] => {
                    if let Some(score) = graded.score {
                        write(self.people[row].each_ref().map(String::as_str), &score.to_string())?;
                        import.rows += 1;
                    }
                    continue;
                }
                _ => format!("matches {} students in the roster", rows.len()),
            };
            import.strangers.push(format!("{}: {trouble}", graded.label));
        }
        let absent = self.people.iter().enumerate().filter(|&(row, _)| claims(row) == 0);
        import.absent = absent.map(|(_, person)| format!("{} (ID {})", person[NAME], person[ID])).collect();
        import.csv = String::from_utf8(csv.into_inner()?)?;
        Ok(import)
    }
}

/// Each row's line number and trimmed cells.
fn rows(text: &str, separator: u8) -> Vec<(u64, Vec<String>)> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let numbered = |row: csv::StringRecord| {
        (row.position().map_or(1, csv::Position::line), row.iter().map(String::from).collect())
    };
    reader.into_records().flatten().map(numbered).collect()
}

fn column(heading: &[String], title: &str) -> Option<usize> {
    heading.iter().position(|cell| letters(cell) == letters(title))
}

/// A name without its case, spaces and punctuation. Accents stay: they can tell two people apart.
fn letters(name: &str) -> String {
    name.nfc().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// "Pong Lab" from "Pong Lab (1234)".
fn without_id(heading: &str) -> &str {
    let split = heading.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    split.filter(|(_, id)| id.parse::<u64>().is_ok()).map_or(heading, |(title, _)| title)
}
