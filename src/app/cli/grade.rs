//! `pong grade`.

use super::Exit;
use super::args::GradeArgs;
use crate::checklist::{Rubric, Standing};
use crate::grading::{self, Class, Graded, Grader, Import, Output, Published, Roster};
use crate::student::Toolchain;
use crate::student::sandbox::Sandbox;
use crate::support::text;
use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::Path;

const CHOICES: &str = "Nothing was graded. You can:
  - grade on Linux 5.13 or later: a virtual machine or WSL 2 will do;
  - let Gradescope or GitHub Actions run the code (docs/instructors.md);
  - add --unconfined. Students' code can then read, change and send anything that you can,
    so use an account or a machine with nothing to lose.";

pub fn grade(args: &GradeArgs) -> Result<Exit> {
    let rubric = Rubric::load(args.marking.rubric.as_deref())?;
    let roster = args
        .roster
        .as_ref()
        .map(|path| Roster::read(path, &args.assignment, rubric.max_score()))
        .transpose()?;
    let inputs: Vec<&Path> =
        [&args.roster, &args.marking.rubric].into_iter().flatten().map(AsRef::as_ref).collect();
    let Class { students, passed_over } = grading::discover(&args.class, &args.out, &inputs)?;
    let sandbox = match args.marking.unconfined {
        true => Sandbox::default(),
        false => Sandbox::confined()
            .map_err(|cause| anyhow!("students' code cannot be confined here: {cause:#}. {CHOICES}"))?,
    };
    let toolchain = Toolchain::of_user()?;
    let output = Output::open(&args.out)?;

    let style = ProgressStyle::with_template("Grading {wide_bar} {pos}/{len}, {eta} left")?;
    let progress = ProgressBar::new(students.len() as u64).with_style(style);
    progress.tick();
    let grader = Grader { toolchain: &toolchain, sandbox, rubric: &rubric, output: &output };
    let class = grader.grade_all(&students, &|| progress.inc(1));
    progress.finish_and_clear();
    let class = class?;
    let Published { import, kept } = grader.publish(&class, roster.as_ref())?;
    if !passed_over.is_empty() {
        say!("Not taken for submissions: {}.", text::one_line(&passed_over.join(", ")))?;
    }
    for kept in kept {
        say!("Earlier work that these results would have replaced is kept as {}.", kept.display())?;
    }

    tell(&class, import.as_ref(), &args.out)?;
    Ok(match class.iter().map(|graded| graded.standing).max() {
        Some(Standing::GraderError) => Exit::Trouble,
        Some(Standing::NotGraded) => Exit::DidNotHold,
        _ if import.is_some_and(|import| import.falls_short()) => Exit::DidNotHold,
        _ => Exit::Success,
    })
}

fn tell(class: &[Graded], import: Option<&Import>, out: &Path) -> Result<()> {
    for graded in class {
        if !graded.note.is_empty() {
            say!("{}: {}: {}", graded.label, graded.standing.words(), graded.note)?;
        }
        graded.flag.map_or(Ok(()), |flag| say!("{}: {flag}", graded.label))?;
    }
    if let Some(import) = import {
        import.strangers.iter().try_for_each(|stranger| say!("Unmatched submission {stranger}"))?;
        for student in &import.left_alone {
            say!("Left out, because pong did not write the score: {}", text::one_line(student))?;
        }
        for absent in &import.absent {
            say!(
                "{} {}",
                if import.by_group { "No file has the ID of" } else { "No submission from" },
                text::one_line(absent)
            )?;
        }
        if import.by_group {
            say!("{}", Import::GROUPS)?;
        }
        say!(
            "{} holds {} for {}.",
            out.join("canvas.csv").display(),
            text::count(import.rows, "score"),
            import.destination
        )?;
    }
    let graded = class.iter().filter(|graded| graded.score.is_some()).count();
    say!(
        "Graded {graded} of {}. Open {}",
        text::count(class.len(), "submission"),
        out.join("index.html").display()
    )
}
