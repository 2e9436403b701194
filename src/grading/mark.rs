//! From the checklist's score to the one that counts: manual items, an adjustment and lateness.

use super::Student;
use super::adjustments::Adjustment;
use crate::checklist::{Rubric, rubric};
use crate::support::text;
use anyhow::{Context, Result};

#[derive(Default)]
pub struct Mark {
    pub checklist: Option<f64>,
    pub adjustment: Adjustment,
    /// The manual items that nobody has marked yet.
    pub unmarked: Vec<String>,
    /// `None` without a deadline, or where the time of handing in is not known.
    pub days_late: Option<u32>,
    pub late_points: f64,
    /// There is none until every part is there.
    pub total: Option<f64>,
}

/// One line of the sum, as the student reads it.
pub struct Part {
    pub what: String,
    pub points: String,
}

impl Mark {
    pub fn new(
        checklist: Option<f64>,
        adjustment: Adjustment,
        student: &Student,
        rubric: &Rubric,
    ) -> Result<Self> {
        let days_late = days_late(student, rubric)?;
        let late_points =
            rubric::total([f64::from(days_late.unwrap_or(0)) * rubric.late_points_per_day].into_iter());
        let unmarked: Vec<String> =
            rubric.manual.keys().filter(|item| !adjustment.manual.contains_key(*item)).cloned().collect();
        let sum = |checklist| {
            let parts =
                adjustment.manual.values().copied().chain([checklist, adjustment.points, -late_points]);
            rubric::total(parts).max(0.0)
        };
        let total = checklist.filter(|_| unmarked.is_empty()).map(sum);
        Ok(Self { checklist, adjustment, unmarked, days_late, late_points, total })
    }

    /// How the total comes about. It is empty if the checklist is all there is.
    pub fn parts(&self, rubric: &Rubric) -> Vec<Part> {
        let out_of = |points: Option<f64>, most: f64| {
            points.map_or(format!("not marked yet, of {most}"), |points| format!("{points} of {most}"))
        };
        let mut parts = vec![("Checklist".to_owned(), out_of(self.checklist, rubric.max_score()))];
        for (item, &most) in &rubric.manual {
            parts.push((item.clone(), out_of(self.adjustment.manual.get(item).copied(), most)));
        }
        if self.adjustment.points != 0.0 {
            parts.push(("Adjustment by your instructor".to_owned(), format!("{:+}", self.adjustment.points)));
        }
        if let Some(days) = self.days_late.filter(|_| self.late_points > 0.0) {
            let what = format!(
                "{} late, at {} a day",
                text::count(days as usize, "day"),
                rubric.late_points_per_day
            );
            parts.push((what, format!("-{}", self.late_points)));
        }
        let is_a_sum = parts.len() > 1 && self.checklist.is_some();
        parts.into_iter().filter(|_| is_a_sum).map(|(what, points)| Part { what, points }).collect()
    }
}

pub fn days_late(student: &Student, rubric: &Rubric) -> Result<Option<u32>> {
    let Some((time, deadline)) = student.handed_in.zip(rubric.deadline) else { return Ok(None) };
    let days = time.days_after(deadline).with_context(|| {
        format!(
            "{} handed in at {time}, and the rubric's deadline does not say which zone it is in. \
             Write it with its offset from UTC, as in 2027-01-29T23:59:00-08:00",
            text::one_line(&student.name)
        )
    });
    days.map(Some)
}
