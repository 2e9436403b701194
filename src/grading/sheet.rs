//! `grades.csv`.

use super::Graded;
use super::table::{self, BYTE_ORDER_MARK, Table, as_text, letters};
use crate::checklist::Rubric;
use anyhow::{Result, ensure};
use std::collections::HashSet;
use std::path::Path;

const FIRST_COLUMNS: [&str; 3] = ["student", "score", "max_score"];

type Cell = fn(&Graded) -> String;

/// What follows the checks. The manual items come last of all.
const LATER_COLUMNS: [(&str, Cell); 19] = [
    ("status", |graded| graded.status().to_owned()),
    ("note", |graded| as_text(graded.note())),
    ("flag", |graded| as_text(&graded.flag())),
    ("late", |graded| if graded.is_late() { "late" } else { "" }.to_owned()),
    ("canvas_id", canvas_id),
    ("page", |graded| graded.record.page()),
    ("version", |graded| as_text(&graded.record.examined.version)),
    ("rubric_hash", |graded| as_text(&graded.record.examined.rubric_hash)),
    ("source_hash", |graded| as_text(&or_empty(graded.record.examined.source_hash.as_ref()))),
    ("game", |graded| as_text(&or_empty(graded.record.examined.game.as_ref()))),
    ("name", |graded| as_text(&graded.name)),
    ("section", |graded| as_text(&graded.section)),
    ("look", |graded| graded.concerns.join("; ")),
    ("checklist", |graded| or_empty(graded.mark.checklist)),
    ("adjust", |graded| or_empty(Some(graded.mark.adjustment.points).filter(|&points| points != 0.0))),
    ("comment", |graded| as_text(&graded.mark.adjustment.comment)),
    ("handed_in", |graded| or_empty(graded.record.student.handed_in)),
    ("days_late", |graded| or_empty(graded.mark.days_late)),
    ("late_points", |graded| or_empty(graded.mark.days_late.map(|_| graded.mark.late_points))),
];

fn or_empty(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

fn canvas_id(graded: &Graded) -> String {
    let student = &graded.record.student;
    or_empty(student.id.as_ref().filter(|_| student.service == Some(super::Service::Canvas)))
}

fn titles(rubric: &Rubric) -> Vec<String> {
    let ids = rubric.checks.iter().map(|(check, _)| check.id);
    let ours = FIRST_COLUMNS.into_iter().chain(ids).chain(LATER_COLUMNS.map(|(title, _)| title));
    ours.map(String::from).chain(rubric.manual.keys().cloned()).collect()
}

/// Refuses a manual item that would share its column with something else.
pub fn require_own_columns(rubric: &Rubric) -> Result<()> {
    let titles = titles(rubric);
    for item in rubric.manual.keys() {
        let uses = titles.iter().filter(|title| letters(title) == letters(item)).count();
        ensure!(
            uses == 1,
            "the rubric's manual item `{item}` has the name of another column of grades.csv. Rename it"
        );
    }
    Ok(())
}

pub fn grades(class: &[Graded], rubric: &Rubric) -> Result<String> {
    let mut rows = vec![titles(rubric)];
    for graded in class {
        let mut row =
            vec![as_text(&graded.record.label), or_empty(graded.mark.total), rubric.full_marks().to_string()];
        for (index, &(_, worth)) in rubric.checks.iter().enumerate() {
            row.push(match graded.checks().get(index) {
                Some(checked) if worth == 0.0 || checked.points.is_none() => checked.status.word().to_owned(),
                checked => or_empty(checked.and_then(|checked| checked.points)),
            });
        }
        row.extend(LATER_COLUMNS.map(|(_, cell)| cell(graded)));
        row.extend(rubric.manual.keys().map(|item| or_empty(graded.mark.adjustment.manual.get(item))));
        rows.push(row);
    }
    Ok(format!("{BYTE_ORDER_MARK}{}", table::to_csv(rows, b',', csv::Terminator::CRLF)?))
}

/// The first cell of each row of an earlier `grades.csv` that has a score, or one from the checklist.
pub fn students_with_a_score(path: &Path) -> HashSet<String> {
    let Ok(Some(table)) = Table::read(path, |row| row.column("score").is_some()) else {
        return HashSet::new();
    };
    let columns = ["score", "checklist"].map(|title| table.heading().column(title));
    let scored = table.body().filter(|row| columns.iter().any(|&column| !row.cell(column).is_empty()));
    scored.map(|row| row.cells[0].clone()).collect()
}
