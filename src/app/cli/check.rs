//! `pong check`.

use super::args::{CheckArgs, Format, WindowArgs};
use super::{Exit, prepare_toolchain, quoted, windowed};
use crate::app::Viewer;
use crate::checklist::{Checker, Report, Rubric, Terminal, Trace};
use crate::grading::gradescope;
use crate::student::sandbox::Sandbox;
use crate::student::submission::Source;
use crate::support::interrupt;
use crate::support::watch::Watch;
use anyhow::{Context, Result};
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

/// A game, or why none was found.
type Found = Result<Source, String>;

pub fn check(args: &CheckArgs, window: &WindowArgs) -> Result<Exit> {
    let mut rubric = Rubric::load(args.marking.rubric.as_deref())?;
    if let Some(id) = args.only.as_ref().or(args.show.as_ref()) {
        rubric = rubric.only(id)?;
    }
    let found = find(&args.path, args.format);
    let (report, last_scenario) = examine(args, &rubric, &found);
    print(args, &report)?;
    let exit = match report.score {
        Some(_) if report.holds() => Exit::Success,
        Some(_) if args.path.exists() => Exit::DidNotHold,
        _ => Exit::Trouble,
    };
    if args.show.is_some() && exit != Exit::Trouble {
        show(&report, last_scenario, window)?;
    }
    if args.watch && exit != Exit::Trouble {
        watch(args, &rubric, found)?;
    }
    Ok(exit)
}

/// Gradescope's is a final grade, so like `pong grade` it does not choose between two games.
fn find(path: &Path, format: Format) -> Found {
    let found = if format == Format::Gradescope { Source::search(path) } else { Source::load(path) };
    found.map_err(|error| format!("{error:#}"))
}

fn examine(args: &CheckArgs, rubric: &Rubric, found: &Found) -> (Report, Option<Arc<Trace>>) {
    // Confined where that is possible, so that a game behaves here as it will under `pong grade`.
    let sandbox =
        if args.marking.unconfined { Sandbox::default() } else { Sandbox::confined().unwrap_or_default() };
    let checker = match found {
        Ok(source) => prepare_toolchain().and_then(|toolchain| {
            Checker::build(&toolchain, source, Sandbox { user: args.as_user, ..sandbox })
        }),
        Err(cause) => Ok(Checker::missing(cause)),
    };
    match checker {
        Ok(mut checker) => (checker.report(rubric), checker.latest_trace()),
        Err(error) => (Report::error(&error, rubric, found.as_ref().ok()), None),
    }
}

fn print(args: &CheckArgs, report: &Report) -> Result<()> {
    interrupt::check()?;
    if args.format != Format::Text {
        let json = if args.format == Format::Json {
            serde_json::to_string(report)?
        } else {
            gradescope::results(report).to_string()
        };
        return say!("{json}");
    }
    if args.watch && std::io::stdout().is_terminal() {
        const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";
        write!(anstream::AutoStream::always(std::io::stdout()), "{CLEAR_SCREEN}")?;
    }
    let arguments =
        if args.path == Path::new(".") { String::new() } else { format!(" {}", quoted(&args.path)) };
    let footer = if args.watch { "\nWatching for saves. Ctrl-C stops.\n\n" } else { "" };
    let text = Terminal { report, arguments: &arguments, brief: args.watch };
    write!(anstream::stdout(), "{text}{footer}").context("cannot print")
}

fn watch(args: &CheckArgs, rubric: &Rubric, found: Found) -> Result<()> {
    let (path, format) = (args.path.clone(), args.format);
    let saves = Watch::start(found, move || find(&path, format), |found| found);
    while !interrupt::requested() {
        if let Ok(saved) = saves.changes.recv_timeout(Duration::from_millis(100)) {
            let newest = saves.changes.try_iter().last().unwrap_or(saved);
            print(args, &examine(args, rubric, &newest).0)?;
        }
    }
    Ok(())
}

fn show(report: &Report, last_scenario: Option<Arc<Trace>>, window: &WindowArgs) -> Result<()> {
    let result = &report.checks[0];
    let mut viewer = match (result.failure.as_ref().zip(result.fault_frame()), last_scenario) {
        (Some((failure, fault_frame)), _) => Viewer::of_failure(result.id, failure, fault_frame)?,
        (None, Some(trace)) if result.failure.is_none() && !trace.snapshots.is_empty() => {
            let caption =
                format!("{} {}: {}\n{}", result.id, result.status.word(), result.message, trace.story);
            Viewer::new(Box::new(trace.snapshots.clone()), trace.setup.court, &caption)?
        }
        _ => return say!("There are no frames to show for `{}`.", result.id),
    };
    say!("Opening the scenario. Escape closes it.")?;
    windowed::show(window, &mut viewer)
}
