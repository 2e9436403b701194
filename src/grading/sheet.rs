//! `grades.csv`.

use super::Graded;
use super::roster::letters;
use crate::checklist::{Rubric, VERSION};
use crate::support::text;
use anyhow::{Result, ensure};
use std::collections::HashSet;
use std::path::Path;

const FIRST_COLUMNS: [&str; 3] = ["student", "score", "max_score"];
const LAST_COLUMNS: [&str; 10] =
    ["status", "note", "flag", "late", "canvas_id", "page", "version", "rubric_hash", "source_hash", "game"];

/// Refuses a manual item that would share its column with something else.
pub fn require_own_columns(rubric: &Rubric) -> Result<()> {
    let ids = rubric.checks.iter().map(|(check, _)| check.id);
    let mut taken: Vec<String> =
        FIRST_COLUMNS.into_iter().chain(ids).chain(LAST_COLUMNS).map(letters).collect();
    for item in rubric.manual.keys() {
        ensure!(
            !taken.contains(&letters(item)),
            "the rubric's manual item `{item}` has the name of another column of grades.csv. Rename it"
        );
        taken.push(letters(item));
    }
    Ok(())
}

pub fn grades(class: &[Graded], rubric: &Rubric) -> Result<String> {
    // Without the byte order mark, Excel garbles accented names.
    let mut csv = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer("\u{feff}".as_bytes().to_vec());
    let ids = rubric.checks.iter().map(|(check, _)| check.id);
    csv.write_record(FIRST_COLUMNS.into_iter().chain(ids).chain(LAST_COLUMNS))?;

    let (max_score, rubric_hash) = (rubric.max_score(), rubric.hash());
    for graded in class {
        let number = |value: Option<f64>| value.map_or(String::new(), |value| value.to_string());
        let checks = (0..rubric.checks.len()).map(|index| match graded.checks.get(index) {
            Some(result) if result.is_note() || result.points.is_none() => result.status.word().to_owned(),
            result => number(result.and_then(|result| result.points)),
        });
        let extras = [
            graded.standing.words(),
            &graded.note,
            graded.flag.unwrap_or_default(),
            if graded.student.late { "late" } else { "" },
            graded.student.canvas_id.as_deref().unwrap_or_default(),
            &graded.page,
            VERSION,
            &rubric_hash,
            graded.source_hash.as_deref().unwrap_or_default(),
            graded.game.as_deref().unwrap_or_default(),
        ];
        let opening = [as_text(&graded.label), number(graded.score), max_score.to_string()];
        csv.write_record(opening.into_iter().chain(checks).chain(extras.map(as_text)))?;
    }
    Ok(String::from_utf8(csv.into_inner()?)?)
}

/// The first cell of each row of an earlier `grades.csv` that has a score.
pub fn students_with_a_score(path: &Path) -> HashSet<String> {
    let Ok(reader) = csv::ReaderBuilder::new().flexible(true).from_path(path) else { return HashSet::new() };
    let scored =
        reader.into_records().flatten().filter(|row| row.get(1).is_some_and(|score| !score.is_empty()));
    scored.map(|row| row[0].to_owned()).collect()
}

/// A cell that a spreadsheet shows and never runs as a formula, also where it splits on semicolons.
pub fn as_text(cell: &str) -> String {
    let guarded = |part: &str| {
        let formula = part.trim_start().starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if formula { "'" } else { "" })
    };
    text::one_line(cell).split(';').map(guarded).collect::<Vec<_>>().join(";")
}
