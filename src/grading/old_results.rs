//! A folder of results from version 0.1.0, which has no records: they are made from its sheet and its pages.

use super::records::{Checked, Examined, Record};
use super::{Output, PAGES, Service, Student};
use crate::checklist::{Check, Status};
use serde::de::DeserializeOwned;

pub fn records(output: &Output) -> Vec<Record> {
    let sheet =
        std::fs::read(output.path("grades.csv")).ok().filter(|_| output.earlier_files().next().is_some());
    let sheet = sheet.unwrap_or_default();
    let mut reader = csv::Reader::from_reader(&sheet[..]);
    let Ok(heading) = reader.headers().cloned() else { return Vec::new() };
    reader.into_records().flatten().filter_map(|row| record(&heading, &row)).collect()
}

fn record(heading: &csv::StringRecord, row: &csv::StringRecord) -> Option<Record> {
    let cells = || heading.iter().zip(row);
    let cell = |title: &str| {
        cells().find(|(its, cell)| *its == title && !cell.is_empty()).map(|(_, cell)| cell.to_owned())
    };
    let checked = |(_, cell): (&str, &str)| match cell.parse::<f64>() {
        Ok(points) => Some(Checked {
            status: if points > 0.0 { Status::Passed } else { Status::Failed },
            points: Some(points),
        }),
        Err(_) => Some(Checked { status: from_word(cell)?, points: None }),
    };
    let (label, id) = (cell("student")?.trim_start_matches('\'').to_owned(), cell("canvas_id"));
    let name =
        id.as_ref().and_then(|id| label.strip_suffix(&format!("({id})"))).unwrap_or(&label).trim().to_owned();
    let examined = Examined {
        version: cell("version")?,
        rubric_hash: cell("rubric_hash")?,
        standing: from_word(&cell("status")?)?,
        score: cell("score").and_then(|score| score.parse().ok()),
        note: cell("note").unwrap_or_default(),
        lookalike: cell("flag"),
        source_hash: cell("source_hash"),
        checks: cells()
            .filter(|(title, _)| Check::find(title).is_ok())
            .map(checked)
            .collect::<Option<_>>()
            .unwrap_or_default(),
        ..Examined::default()
    };
    let stem = cell("page")?.strip_prefix(&format!("{PAGES}/"))?.strip_suffix(".html")?.to_owned();
    let is_safe = stem.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
    let service = id.as_ref().map(|_| Service::Canvas);
    let student = Student { name, service, id, marked_late: cell("late").is_some(), ..Student::default() };
    is_safe.then_some(Record { student, label, stem, examined, ..Record::default() })
}

fn from_word<T: DeserializeOwned>(word: &str) -> Option<T> {
    serde_json::from_value(word.into()).ok()
}

/// Their page's own style, and all that stands under its score.
pub fn findings(record: &Record, output: &Output) -> Option<String> {
    let page = output.read_untouched(&record.page()).filter(|_| record.origin.is_empty())?;
    let style = page.get(page.find("<style>")?..page.find("</head>")?)?;
    let body = page.get(page.find("<h2").unwrap_or(page.len())..page.find("<footer>")?).unwrap_or_default();
    Some(format!("{style}{body}"))
}
