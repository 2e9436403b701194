//! A report as text for a terminal. The stream that it is written to decides whether colour stays.

use super::{CheckResult, Report, STEPS, Status};
use crate::support::text::printable;
use anstyle::{AnsiColor, Style};
use std::fmt::{self, Display, Formatter};

const BOLD: Style = Style::new().bold();
const WIDTH: usize = 100;

pub struct Terminal<'a> {
    pub report: &'a Report,
    /// What follows `pong check` to name this submission, such as " my-pong".
    pub arguments: &'a str,
    /// Leaves out the checklist, so that the report fits in a corner of the screen.
    pub brief: bool,
}

impl Display for Terminal<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let report = self.report;
        let first = report.first_to_fix().filter(|_| report.score.is_some());
        if let Some(first) = first {
            writeln!(out, "{BOLD}Fix this first: {}{BOLD:#} ({})", first.id, first.check.claim)?;
            self.explain(out, first, 2)?;
            writeln!(out)?;
        }
        let mut group = None;
        for result in report.checks.iter().filter(|_| !self.brief) {
            if group != Some(result.check.group) {
                group = Some(result.check.group);
                writeln!(out, "{BOLD}{}{BOLD:#}", result.group)?;
            }
            let (style, word) = (style(result), result.status.word());
            writeln!(
                out,
                "  {style}{word:<7}{style:#} {:>5}  {:<17} {}",
                result.marks(),
                result.id,
                result.check.claim
            )?;
            if result.status == Status::Failed && !first.is_some_and(|first| result.repeats(first)) {
                self.explain(out, result, 10)?;
            }
        }
        if report.get("warnings").is_some_and(|warnings| warnings.status == Status::Failed) && !self.brief {
            writeln!(out, "\n{}", printable(&report.compiler))?;
        }
        self.summary(out, first)
    }
}

impl Terminal<'_> {
    fn explain(&self, out: &mut Formatter, result: &CheckResult, indent: usize) -> fmt::Result {
        let mut row = |label: &str, text: &str| {
            let (first, rest) = (format!("{:indent$}{label:<10}", ""), " ".repeat(indent + 10));
            // A compiler's message has a layout of its own.
            let width = if text.contains('\n') { usize::MAX } else { WIDTH };
            let options = textwrap::Options::new(width).initial_indent(&first).subsequent_indent(&rest);
            let options = options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
            writeln!(out, "{}", textwrap::fill(&printable(text), options))
        };
        let Some(failure) = &result.failure else { return row("Blocked", &result.message) };
        row("Did", &failure.did)?;
        row("Expected", &failure.expected)?;
        row("Saw", &failure.saw)?;
        row("Hint", &failure.hint)?;
        match failure.fault_frame {
            Some(_) => row("Watch it", &format!("pong check{} --show {}", self.arguments, result.id)),
            None => Ok(()),
        }
    }

    fn summary(&self, out: &mut Formatter, first: Option<&CheckResult>) -> fmt::Result {
        let report = self.report;
        let Some(score) = report.score else {
            let cause = printable(report.grader_error().unwrap_or_default());
            return writeln!(
                out,
                "\n{BOLD}No score{BOLD:#}, because of an error that is not in the game: {cause}"
            );
        };
        if !self.brief {
            writeln!(out)?;
        }
        if report.checks.len() > 1 {
            let steps = report.steps();
            let boxes: String = steps.iter().map(|&done| if done { "[x]" } else { "[ ]" }).collect();
            let next = steps.iter().position(|done| !done);
            let next = next.map_or("all done".to_owned(), |index| {
                format!("next is step {}: {}", index + 1, STEPS[index])
            });
            writeln!(out, "Steps  {boxes}  {next}")?;
        }
        let notes = report.checks.iter().filter(|result| result.is_note() && result.status == Status::Failed);
        let notes: Vec<&str> = notes.map(|result| result.id).collect();
        if self.brief && !notes.is_empty() {
            writeln!(out, "Notes  {} (`pong check` explains)", notes.join(", "))?;
        }
        let advice = first.map_or(String::new(), |first| format!("  Fix `{}` first.", first.id));
        writeln!(out, "Score  {BOLD}{score} of {}{BOLD:#}{advice}", report.max_score)
    }
}

fn style(result: &CheckResult) -> Style {
    match result.status {
        Status::Passed => AnsiColor::Green.on_default(),
        Status::Failed if result.is_note() => AnsiColor::Yellow.on_default(),
        Status::Failed => AnsiColor::Red.on_default().bold(),
        Status::Blocked => Style::new().dimmed(),
        Status::Error => AnsiColor::Magenta.on_default().bold(),
    }
}
