//! `pong grade`.

use super::Exit;
use super::args::GradeArgs;
use crate::checklist::{Rubric, Standing};
use crate::grading::{self, Class, Freshness, Graded, Grader, Import, Output, Published, Roster};
use crate::student::Toolchain;
use crate::student::sandbox::Sandbox;
use crate::support::text;
use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::Path;

const CHOICES: &str = "Nothing was graded. You can:
  - grade on Linux 5.13 or later: a virtual machine or WSL 2 will do;
  - let Gradescope or GitHub Actions run the code (docs/services.md);
  - add --unconfined. Students' code can then read, change and send anything that you can,
    so use an account or a machine with nothing to lose.";

pub fn grade(args: &GradeArgs) -> Result<Exit> {
    let rubric = Rubric::load(args.marking.rubric.as_deref())?;
    grading::require_own_columns(&rubric)?;
    let roster = args
        .roster
        .as_ref()
        .map(|path| Roster::read(path, &args.assignment, rubric.full_marks()))
        .transpose()?;
    let inputs: Vec<&Path> =
        [&args.roster, &args.marking.rubric].into_iter().flatten().map(AsRef::as_ref).collect();
    let Class { submissions, passed_over, origin } = grading::discover(&args.class, &args.out, &inputs)?;
    let sandbox = match args.marking.unconfined {
        true => Sandbox::default(),
        false => Sandbox::confined()
            .map_err(|cause| anyhow!("students' code cannot be confined here: {cause:#}. {CHOICES}"))?,
    };
    let toolchain = Toolchain::of_user()?;
    let output = Output::open(&args.out)?;

    let style = ProgressStyle::with_template("Grading {wide_bar} {pos}/{len}, {eta} left")?;
    let progress = ProgressBar::new(submissions.len() as u64).with_style(style);
    progress.tick();
    let grader = Grader {
        toolchain: &toolchain,
        sandbox,
        rubric: &rubric,
        roster: roster.as_ref(),
        output: &output,
        origin: &origin,
        fresh: args.fresh,
    };
    let published = grader.grade(submissions, &|| progress.inc(1));
    progress.finish_and_clear();
    let Published { class, import, remarks, orphans, kept } = published?;
    if !passed_over.is_empty() {
        say!("Not taken for submissions: {}.", text::one_line(&passed_over.join(", ")))?;
    }
    for kept in kept {
        say!("Earlier work that these results would have replaced is kept as {}.", kept.display())?;
    }

    class.iter().try_for_each(tell_of_student)?;
    import.iter().try_for_each(|import| tell_of_import(import, &args.out))?;
    remarks.iter().chain(&orphans).try_for_each(|remark| say!("{}", text::one_line(remark)))?;
    sum_up(&class, &args.out)?;
    Ok(match class.iter().map(Graded::standing).max() {
        Some(Standing::GraderError) => Exit::Trouble,
        Some(Standing::Undecided | Standing::NotGraded) => Exit::DidNotHold,
        _ if !orphans.is_empty() || import.is_some_and(|import| import.falls_short()) => Exit::DidNotHold,
        _ => Exit::Success,
    })
}

fn tell_of_student(graded: &Graded) -> Result<()> {
    let label = &graded.record.label;
    if !graded.note().is_empty() {
        say!("{label}: {}: {}", graded.standing().words(), graded.note())?;
    }
    if graded.freshness == Freshness::Outdated {
        say!("{label}: this is work that has since been replaced, so the later work stays")?;
    }
    // The checklist's own doubts are common in unfinished work, and are left to the class page.
    let concerns =
        graded.concerns.iter().filter(|concern| **concern != graded.record.examined.doubts).cloned();
    concerns
        .chain([graded.flag()])
        .filter(|words| !words.is_empty())
        .try_for_each(|words| say!("{label}: {words}"))
}

fn tell_of_import(import: &Import, out: &Path) -> Result<()> {
    import
        .strangers
        .iter()
        .try_for_each(|stranger| say!("Unmatched submission {}", text::one_line(stranger)))?;
    for student in &import.left_alone {
        say!("Left out, because pong did not write the score: {}", text::one_line(student))?;
    }
    let lacking = if import.by_group { "No file has the ID of" } else { "No submission from" };
    import.absent.iter().try_for_each(|absent| say!("{lacking} {}", text::one_line(absent)))?;
    if import.by_group {
        say!("{}", Import::GROUPS)?;
    }
    say!(
        "{} holds {} for {}.",
        out.join(import.file).display(),
        text::count(import.rows, "score"),
        import.destination
    )
}

fn sum_up(class: &[Graded], out: &Path) -> Result<()> {
    let count = |holds: &dyn Fn(&Graded) -> bool| class.iter().filter(|graded| holds(graded)).count();
    let adjustments = out.join("adjustments.csv");
    let waiting = format!("Waiting for manual marks in {}", adjustments.display());
    let tallies = [
        ("Unchanged, and not run again", count(&|graded| graded.freshness == Freshness::Reused)),
        ("Kept from earlier runs", count(&|graded| graded.freshness == Freshness::Kept)),
        (waiting.as_str(), count(&|graded| graded.mark.checklist.is_some() && graded.mark.total.is_none())),
        ("In need of a look", count(&Graded::needs_a_look)),
    ];
    tallies.iter().filter(|(_, count)| *count > 0).try_for_each(|(what, count)| say!("{what}: {count}."))?;
    let graded = count(&|graded| graded.mark.checklist.is_some());
    say!(
        "Graded {graded} of {}. Open {}",
        text::count(class.len(), "submission"),
        out.join("index.html").display()
    )
}
