//! `pong levels` and `pong copy`.

use super::{Exit, complain};
use crate::arcade::level::{Level, Listing, Origin};
use crate::checklist;
use crate::engine::settings;
use crate::support::{files, text};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

pub fn list() -> Result<()> {
    Listing::all().iter().try_for_each(|listing| {
        let level = listing.load();
        let about = level
            .as_ref()
            .map_or_else(|error| format!("cannot be played: {error:#}"), |level| level.description.clone());
        let place = if let Origin::File(path) = &listing.origin {
            format!("  ({})", path.display())
        } else {
            String::new()
        };
        say!("{:<12} {about}{place}", text::one_line(&listing.id))?;
        level.map_or(Ok(()), |level| warn(listing, &level))
    })
}

fn warn(listing: &Listing, level: &Level) -> Result<()> {
    let lost_next = level.next.as_ref().and_then(|next| {
        listing.next(next).and_then(|next| next.load().context("its next level cannot be played")).err()
    });
    level
        .warnings()
        .into_iter()
        .chain(lost_next.map(|error| format!("{error:#}")))
        .try_for_each(|warning| say!("  warning: {warning}"))
}

pub fn explain(files: &[PathBuf]) -> Result<Exit> {
    let mut exit = Exit::Success;
    for file in files {
        match Listing::find(file).and_then(|listing| Ok((listing.load()?, listing))) {
            Ok((level, listing)) => {
                say!(
                    "{} is a valid level: {}\n  {}",
                    level.file.name,
                    level.name,
                    level.describe().join("\n  ")
                )?;
                warn(&listing, &level)?;
            }
            Err(error) => {
                complain(&error);
                exit = Exit::Trouble;
            }
        }
    }
    Ok(exit)
}

pub fn copy(name: &str, file: &Path) -> Result<()> {
    let others = [("rubric", checklist::rubric::DEFAULT), ("settings", settings::EXAMPLE)];
    let known = [crate::arcade::level::BUILT_IN, &others].concat();
    let names: Vec<&str> = known.iter().map(|(name, _)| *name).collect();
    let found = known.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    let (_, contents) =
        found.with_context(|| format!("there is nothing called `{name}`. {}", text::offer(name, &names)))?;
    ensure!(file.symlink_metadata().is_err(), "{} already exists. Choose another name", file.display());
    files::write_new(Path::new(""), [(file, *contents)])?;
    say!("Wrote {}.", file.display())
}
