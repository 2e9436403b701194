//! A Canvas gradebook export: who is in the course, and what the assignment's column holds.

use crate::support::files::{self, MIB};
use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;
use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

/// The columns that say who a row is, in the order that Canvas requires.
pub const WHO: [&str; 5] = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];
pub const NAME: usize = 0;
pub const ID: usize = 1;
pub const SIS_USER: usize = 2;
pub const SIS_LOGIN: usize = 3;
pub const SECTION: usize = 4;

pub struct Roster {
    pub people: Vec<Person>,
    pub has_sis: bool,
    /// The heading of the column to import into, with Canvas's ID for it if it exists already.
    pub assignment: String,
    pub is_new: bool,
    pub max_score: f64,
}

pub struct Person {
    /// Their cells under [`WHO`].
    pub who: [String; 5],
    /// What Canvas holds for them in the assignment's column, as written.
    pub score: String,
}

impl Roster {
    pub fn read(path: &Path, assignment: &str, max_score: f64) -> Result<Self> {
        require_importable(assignment)?;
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

        let column_index = existing.first().copied();
        let title = column_index.map_or(assignment, |index| &heading[index]);
        require_importable(title)?;

        let (mut people, mut ids, mut worth_is_known) = (Vec::new(), HashSet::new(), false);
        for (line, row) in &rows[1..] {
            let cell =
                |index: Option<usize>| index.and_then(|index| row.get(index)).cloned().unwrap_or_default();
            let mut person = columns.map(cell);
            if row.iter().any(|cell| letters(cell) == "pointspossible") {
                if column_index.is_some() {
                    require_worth(&cell(column_index), max_score)
                        .with_context(|| format!("{name}:{line}: {assignment}"))?;
                    worth_is_known = true;
                }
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
                id => ensure!(ids.insert(id.clone()), "{name}:{line}: the ID {id} is on an earlier row too"),
            }
            people.push(Person { who: person, score: cell(column_index) });
        }
        ensure!(!people.is_empty(), "{name}:{heading_line}: there are no students under this heading");
        ensure!(
            worth_is_known || column_index.is_none(),
            "{name}:{heading_line}: no Points Possible row says what {assignment} is worth. Use the file from Canvas's Grades > Export"
        );
        Ok(Self {
            people,
            has_sis: columns[SIS_USER].or(columns[SIS_LOGIN]).is_some(),
            assignment: title.to_owned(),
            is_new: existing.is_empty(),
            max_score,
        })
    }
}

/// Refuses a title that Canvas would not take for an assignment's. It drops such a column without a word.
fn require_importable(title: &str) -> Result<()> {
    static TOTAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("(?:Current|Final) (?:Score|Points|Grade)|Override (?:Score|Grade|Status)")
            .expect("the pattern is valid")
    });
    if let Some(words) = TOTAL.find(title) {
        bail!(
            "Canvas would not import a column called \"{title}\", because of the words \"{}\". Rename the assignment",
            words.as_str()
        );
    }
    let mut taken = WHO.iter().chain(&["LastName", "FirstName", "Integration ID", "Root Account", ""]);
    ensure!(
        !taken.any(|heading| letters(heading) == letters(title)),
        "\"{title}\" cannot be an assignment's title"
    );
    Ok(())
}

fn require_worth(cell: &str, max_score: f64) -> Result<()> {
    let worth = number(cell).with_context(|| {
        format!("its Points Possible, `{cell}`, cannot be read. Write it as 1000 or 1000.00")
    })?;
    ensure!(
        same_points(worth, max_score),
        "it is worth {worth} points in Canvas and {max_score} in the rubric. Importing would change that, so \
         change the assignment or the rubric first"
    );
    Ok(())
}

/// A number as Canvas writes it for any country: 1,000.50, 1.000,50 or 1 000,50. There is none in
/// `1,000`, which is a thousand in one country and one in the next.
pub fn number(cell: &str) -> Option<f64> {
    static FORMS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r"^-?[1-9]\d{0,2}[.,]\d{3}$",
            r"^-?\d+(?:[.,]\d+)?$",
            r"^-?\d{1,3}(?:(?:,\d{3})+\.|(?:\.\d{3})+,)\d+$",
        ]
        .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let [ambiguous, plain, grouped] = &*FORMS;
    let cell = cell.replace([' ', '\u{a0}', '\u{202f}', '\'', '’'], "");
    if ambiguous.is_match(&cell) || !plain.is_match(&cell) && !grouped.is_match(&cell) {
        return None;
    }
    let (whole, fraction) = cell.rsplit_once(['.', ',']).unwrap_or((&cell, "0"));
    format!("{}.{fraction}", whole.replace(['.', ','], "")).parse().ok()
}

/// Canvas exports two decimals.
pub fn same_points(first: f64, second: f64) -> bool {
    (first - second).abs() < 0.0051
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
pub fn letters(name: &str) -> String {
    name.nfc().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// "Pong Lab" from "Pong Lab (1234)".
pub fn without_id(heading: &str) -> &str {
    let split = heading.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    split.filter(|(_, id)| id.parse::<u64>().is_ok()).map_or(heading, |(title, _)| title)
}

#[cfg(test)]
mod tests {
    use super::number;

    #[test]
    fn numbers_are_read_for_any_country_or_not_at_all() {
        for written in
            ["1000.5", "1000,50", "1,000.50", "1.000,50", "1 000,50", "1\u{202f}000,50", "1'000.50"]
        {
            assert_eq!(number(written), Some(1000.5), "{written}");
        }
        assert_eq!((number("100"), number("0.125")), (Some(100.0), Some(0.125)));
        for written in ["", "1,000", "1.000", "1,00.0", "N/A", "EX", "NaN", "1e3", "95%"] {
            assert_eq!(number(written), None, "{written}");
        }
    }
}
