//! One student, as every output shows them.

use super::Service;
use super::adjustments::Adjustment;
use super::copies::Resemblance;
use super::examine::Freshness;
use super::gradebook::Person;
use super::mark::Mark;
use super::records::{Checked, Record};
use crate::checklist::{Rubric, Standing, Status};
use crate::support::text;
use anyhow::Result;

/// A record that has been brought up to date.
pub struct Current {
    pub record: Record,
    pub freshness: Freshness,
    /// The source hash in the results that the instructor had before this run, if they had any.
    pub last_seen: Option<Option<String>>,
    pub chose_another_file: bool,
}

impl Current {
    /// Notes which code the adjustment is for, and says whether that has changed since.
    fn has_outlived(&mut self, adjustment: &Adjustment) -> bool {
        let now = self.record.examined.source_hash.clone();
        self.record.adjusted_for = match (self.record.adjusted_for.take(), adjustment.hash()) {
            (_, None) => None,
            // Whoever chose a file has looked at that one.
            (_, Some(row)) if self.chose_another_file => Some((row, now.clone())),
            (Some(unchanged), Some(row)) if unchanged.0 == row => Some(unchanged),
            (_, Some(row)) => Some((row, self.last_seen.clone().unwrap_or(now.clone()))),
        };
        self.record.adjusted_for.as_ref().is_some_and(|(_, source)| *source != now)
    }

    /// Moodle's download has no times and its worksheet no work, so one can be older than the other. A time stays
    /// with the game that it came with. Says whether the worksheet knows of later work.
    fn take_the_time_from(&mut self, person: Option<&Person>) -> bool {
        let Record { dated, student, examined, .. } = &mut self.record;
        let listed = person.and_then(|person| person.handed_in);
        student.handed_in = match dated {
            Some((time, source)) if *source == examined.source_hash => Some(*time),
            Some((time, _)) if Some(*time) == listed => None,
            _ => listed.inspect(|&time| *dated = Some((time, examined.source_hash.clone()))),
        };
        listed.zip(student.handed_in).is_some_and(|(listed, ours)| listed != ours)
    }
}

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
    pub fn new(
        mut current: Current,
        adjustment: Adjustment,
        person: Option<&Person>,
        rubric: &Rubric,
    ) -> Result<Self> {
        let is_outlived = current.has_outlived(&adjustment);
        let is_behind =
            current.record.student.service == Some(Service::Moodle) && current.take_the_time_from(person);
        let Current { record, freshness, .. } = current;
        let Record { examined, student, .. } = &record;
        // A verdict that was kept from another rubric is no grade under this one.
        let checklist = match examined.standing {
            Standing::Undecided | Standing::NotGraded if adjustment.has_no_game() => Some(0.0),
            _ => examined.score.filter(|_| examined.rubric_hash == rubric.hash()),
        };
        let mark = Mark::new(checklist, adjustment, student, rubric)?;

        let may_be_late = rubric.late_points_per_day > 0.0
            && (student.marked_late || student.service != Some(Service::Canvas));
        let concerns = [
            (!examined.doubts.is_empty(), examined.doubts.as_str()),
            (is_outlived, "the code has changed since its row in adjustments.csv was written"),
            (
                checklist.is_none() && mark.adjustment.points != 0.0,
                "there is no score to adjust. To start from 0, write `none` under `game`",
            ),
            (
                record.game_cell != mark.adjustment.game && !mark.adjustment.has_no_game(),
                "its `game` cell takes effect when the submission is given again",
            ),
            (
                may_be_late && mark.days_late.is_none(),
                "the time of handing in is not known, so no late points were taken",
            ),
            (
                is_behind,
                "the worksheet has another time than the one that came with this game. Download the submissions again",
            ),
            (mark.total.is_some_and(|total| total > rubric.full_marks()), "its score is above full marks"),
        ];
        let concerns =
            concerns.iter().filter(|(holds, _)| *holds).map(|(_, words)| words.to_string()).collect();
        let name = person
            .map(|person| person.name.clone())
            .filter(|name| !name.is_empty())
            .unwrap_or(record.label.clone());
        let section =
            student.section.clone().or(person.map(|person| person.section.clone())).unwrap_or_default();
        Ok(Self { record, freshness, name, section, mark, concerns, resembles: Vec::new() })
    }

    fn is_from_another_rubric(&self) -> bool {
        self.record.examined.standing == Standing::Graded && self.mark.checklist.is_none()
    }

    pub fn standing(&self) -> Standing {
        match self.mark.checklist {
            Some(_) => Standing::Graded,
            None if self.is_from_another_rubric() => Standing::NotGraded,
            None => self.record.examined.standing,
        }
    }

    /// What stands in the place of a score.
    pub fn status(&self) -> &'static str {
        let waits = self.mark.checklist.is_some() && self.mark.total.is_none();
        if waits { "waits for marks" } else { self.standing().words() }
    }

    pub fn note(&self) -> &str {
        if self.is_from_another_rubric() {
            return "it was checked under another rubric. Give this submission to `pong grade` again";
        }
        &self.record.examined.note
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
        if self.is_from_another_rubric() { &[] } else { &self.record.examined.checks }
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
