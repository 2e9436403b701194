//! One student, as every output shows them.

use super::copies::Resemblance;
use super::examine::Freshness;
use super::mark::Mark;
use super::records::{Checked, Record};
use crate::checklist::{Rubric, Standing, Status};
use crate::support::text;

pub struct Graded {
    pub record: Record,
    pub freshness: Freshness,
    /// The roster's name for them, or else their label.
    pub name: String,
    pub section: String,
    pub mark: Mark,
    /// Why a person should look before the score is trusted.
    pub concerns: Vec<String>,
    /// From the closest.
    pub resembles: Vec<Resemblance>,
}

impl Graded {
    /// A verdict that was kept from another rubric is no grade under this one.
    pub fn standing(&self) -> Standing {
        match self.record.examined.standing {
            Standing::Graded if self.mark.checklist.is_none() => Standing::NotGraded,
            standing => standing,
        }
    }

    /// What stands in the place of a score.
    pub fn status(&self) -> &'static str {
        let waits = self.mark.checklist.is_some() && self.mark.total.is_none();
        if waits { "waits for marks" } else { self.standing().words() }
    }

    pub fn note(&self) -> &str {
        match self.standing() == self.record.examined.standing {
            true => &self.record.examined.note,
            false => "it was checked under another rubric. Give this submission to `pong grade` again",
        }
    }

    /// The note for the student. The cause of a grader error is about the instructor's machine.
    pub fn public_note(&self) -> &str {
        match self.standing() {
            Standing::GraderError => {
                "The grader failed on this submission. This is not a zero, and says nothing about your work."
            }
            _ => self.note(),
        }
    }

    /// In the rubric's order, or empty.
    pub fn checks(&self) -> &[Checked] {
        if self.standing() == self.record.examined.standing { &self.record.examined.checks } else { &[] }
    }

    /// The scored checks that failed.
    pub fn failed(&self, rubric: &Rubric) -> Vec<&'static str> {
        let checks = rubric.checks.iter().zip(self.checks());
        let failed =
            checks.filter(|((_, points), checked)| *points > 0.0 && checked.status == Status::Failed);
        failed.map(|((check, _), _)| check.id).collect()
    }

    pub fn needs_a_look(&self) -> bool {
        self.mark.checklist.is_none() || !self.concerns.is_empty() || !self.resembles.is_empty()
    }

    pub fn is_late(&self) -> bool {
        self.record.student.marked_late || self.mark.days_late.is_some_and(|days| days > 0)
    }

    /// When they handed in and how late that was, or nothing.
    pub fn timing(&self) -> String {
        let student = &self.record.student;
        let lateness = match self.mark.days_late {
            Some(0) => "on time".to_owned(),
            Some(days) => format!("{} late", text::count(days as usize, "day")),
            None => return if student.marked_late { "late".to_owned() } else { String::new() },
        };
        let time = student.handed_in.map(|time| time.to_string()).unwrap_or_default();
        format!("{} {time}, {lateness}", if student.by_commit { "last commit" } else { "handed in" })
    }

    pub fn remarks(&self) -> String {
        let adjusted = Some(self.mark.adjustment.points)
            .filter(|&points| points != 0.0)
            .map(|points| format!("adjusted by {points:+}"));
        let why_not_graded = if self.mark.checklist.is_none() { self.note() } else { "" };
        let remarks = [self.timing(), adjusted.unwrap_or_default(), self.flag(), why_not_graded.to_owned()];
        remarks.into_iter().filter(|remark| !remark.is_empty()).collect::<Vec<_>>().join("; ")
    }

    pub fn flag(&self) -> String {
        const MOST_NAMED: usize = 5;
        let mut names: Vec<&str> =
            self.resembles.iter().take(MOST_NAMED).map(|other| other.label.as_str()).collect();
        let more = format!("{} more", self.resembles.len().saturating_sub(MOST_NAMED));
        names.extend((self.resembles.len() > MOST_NAMED).then_some(more.as_str()));
        let resembles = (!names.is_empty()).then(|| format!("resembles {}", names.join(", ")));
        self.record.examined.lookalike.clone().or(resembles).unwrap_or_default()
    }
}
