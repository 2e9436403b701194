//! `adjustments.csv`, which is the instructor's. pong adds rows and columns to it, and changes nothing.

use super::table::{self, BYTE_ORDER_MARK, Row, Table, as_text, letters, number};
use crate::checklist::Rubric;
use crate::support::{files, text};
use anyhow::{Context, Error, Result, anyhow, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const FILE: &str = "adjustments.csv";
const COLUMNS: [&str; 4] = ["student", "adjust", "comment", "game"];

/// One student's row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Adjustment {
    pub points: f64,
    pub comment: String,
    pub game: String,
    /// The manual items that have been marked.
    pub manual: BTreeMap<String, f64>,
}

impl Adjustment {
    /// Whether the `game` cell says that the student handed in no game, so that the checklist counts as 0.
    pub fn has_no_game(&self) -> bool {
        self.game.eq_ignore_ascii_case("none")
    }

    /// The file that the `game` cell names, or nothing.
    pub fn file(&self) -> &str {
        if self.has_no_game() { "" } else { &self.game }
    }

    /// The same for two rows that give the same marks for the same reason. `None` if this gives none.
    pub fn hash(&self) -> Option<String> {
        let marks = Adjustment { game: String::new(), ..self.clone() };
        (marks != Self::default())
            .then(|| files::sha256([format!("{} {:?} {:?}", self.points, self.comment, self.manual)]))
    }
}

pub struct Adjustments {
    path: PathBuf,
    table: Option<Table>,
    /// For each student in order, their row's line and what it says, if they have one.
    rows: Vec<Option<(u64, Adjustment)>>,
    /// Rows with something written in them that belong to nobody in the class.
    pub orphans: Vec<String>,
}

impl Adjustments {
    /// `labels` are the students of the class.
    pub fn read(path: &Path, rubric: &Rubric, labels: &[&str]) -> Result<Self> {
        let mut all =
            Self { path: path.to_owned(), table: None, rows: vec![None; labels.len()], orphans: Vec::new() };
        if !path.exists() || files::read_text(path, 32 * files::MIB)?.trim().is_empty() {
            return Ok(all);
        }
        let table = Table::read(path, |row| row.column("student").and(row.column("adjust")).is_some())?;
        let table = table.with_context(|| {
            format!("{}:1: no row has the headings `student` and `adjust`", path.display())
        })?;
        let heading = table.heading();
        for title in titles(rubric) {
            let uses = heading.cells.iter().filter(|cell| letters(cell) == letters(title)).count();
            ensure!(uses < 2, "{}:{}: two columns are called `{title}`", path.display(), heading.line);
        }
        for row in table.body() {
            let adjustment = all.read_row(heading, row, rubric)?;
            let name = row.cell(heading.column("student"));
            let is_blank = adjustment == Adjustment::default();
            let Some(index) = whose(name, labels) else {
                all.orphans.extend((!is_blank).then(|| {
                    format!(
                        "{}:{}: nobody in the class is called `{}`, so this row is not used",
                        path.display(),
                        row.line,
                        text::one_line(name)
                    )
                }));
                continue;
            };
            match &all.rows[index] {
                Some(_) if is_blank => {}
                Some((line, earlier)) if *earlier != Adjustment::default() => {
                    return Err(all.error(
                        row.line,
                        "student",
                        format!("{name} has marks on row {line} too. Keep one"),
                    ));
                }
                _ => all.rows[index] = Some((row.line, adjustment)),
            }
        }
        Ok(Self { table: Some(table), ..all })
    }

    fn read_row(&self, heading: &Row, row: &Row, rubric: &Rubric) -> Result<Adjustment> {
        if let Some(extra) =
            (heading.cells.len()..row.cells.len()).find(|&column| !row.cell(Some(column)).is_empty())
        {
            let cause =
                "it has no heading. Give it one or, if a cell holds the separator, put that cell in quotes";
            return Err(self.error(row.line, &(extra + 1).to_string(), cause));
        }
        let cell = |title: &str| row.cell(heading.column(title));
        let points = |title: &str, least: f64, most: f64| match cell(title).trim_start_matches('\'') {
            "" => Ok(None),
            written => match number(written).filter(|points| (least..=most).contains(points)) {
                Some(points) => Ok(Some(points)),
                None => Err(self.error(
                    row.line,
                    title,
                    format!(
                        "`{}` is not a number from {least} to {most}, with at most two decimals",
                        text::shortened(written, 40)
                    ),
                )),
            },
        };
        let mut manual = BTreeMap::new();
        for (item, &most) in &rubric.manual {
            manual.extend(points(item, 0.0, most)?.map(|points| (item.clone(), points)));
        }
        Ok(Adjustment {
            points: points("adjust", -rubric.full_marks(), rubric.full_marks())?.unwrap_or(0.0),
            comment: cell("comment").to_owned(),
            game: cell("game").to_owned(),
            manual,
        })
    }

    pub fn of(&self, student: usize) -> Adjustment {
        self.rows[student].clone().unwrap_or_default().1
    }

    pub fn error_in_game(&self, student: usize, cause: Error) -> Error {
        self.error(self.rows[student].as_ref().map_or(1, |(line, _)| *line), "game", format!("{cause:#}"))
    }

    fn error(&self, line: u64, column: &str, cause: impl std::fmt::Display) -> Error {
        let row = self.path.display();
        anyhow!("{row}:{line}: row {line}, column `{column}`: {cause}. Nothing was written")
    }

    /// Adds a row for each student who has none, and any column that is missing.
    pub fn complete(&self, rubric: &Rubric, labels: &[&str]) -> Result<()> {
        let empty = Table {
            text: String::new(),
            separator: b',',
            rows: vec![Row { line: 1, cells: Vec::new() }],
            heading: 0,
        };
        let table = self.table.as_ref().unwrap_or(&empty);
        let mut heading = table.heading().clone();
        heading
            .cells
            .extend(titles(rubric).filter(|title| table.heading().column(title).is_none()).map(String::from));
        let newcomers = labels.iter().zip(&self.rows).filter(|(_, row)| row.is_none());
        let blank_row = |(label, _): (&&str, _)| {
            let mut cells = vec![String::new(); heading.cells.len()];
            cells[heading.column("student").unwrap_or(0)] = as_text(label);
            cells
        };
        let mut rows: Vec<Vec<String>> = newcomers.map(blank_row).collect();

        let mut kept = table.text.clone();
        if heading.cells != table.heading().cells {
            let mut old: Vec<Vec<String>> = table.rows.iter().map(|row| row.cells.clone()).collect();
            old[table.heading] = heading.cells.clone();
            old[table.heading..].iter_mut().for_each(|row| row.resize(heading.cells.len(), String::new()));
            (kept, rows) = (String::new(), [old, rows].concat());
        } else if rows.is_empty() {
            return Ok(());
        } else if !kept.ends_with(['\n', '\r']) {
            kept += "\r\n";
        }
        let added = table::to_csv(rows, table.separator, csv::Terminator::CRLF)?;
        files::write_whole(&self.path, format!("{BYTE_ORDER_MARK}{kept}{added}"))
    }
}

fn titles(rubric: &Rubric) -> impl Iterator<Item = &str> {
    COLUMNS.into_iter().chain(rubric.manual.keys().map(String::as_str))
}

/// Whose row has this name. A person may have retyped it in another case, and a spreadsheet makes 7 of 007.
fn whose(name: &str, labels: &[&str]) -> Option<usize> {
    let loosely = |name: &str| letters(name).trim_start_matches('0').to_owned();
    labels.iter().position(|label| *label == name || as_text(label) == name).or_else(|| {
        let name = Some(loosely(name)).filter(|name| !name.is_empty())?;
        let mut alike = (0..labels.len()).filter(|&index| loosely(labels[index]) == name);
        alike.next().filter(|_| alike.next().is_none())
    })
}
