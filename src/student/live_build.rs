//! A student's game that is built again whenever they save it.

use super::{NoScore, Program, Purpose, Toolchain};
use crate::student::sandbox::Sandbox;
use crate::student::submission::Source;
use crate::support::watch::Watch;
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub enum Build {
    Built(Arc<Program>),
    /// The compiler's messages, or why there was nothing to compile.
    Failed(String),
}

pub struct LiveBuild {
    pub path: PathBuf,
    pub build: Build,
    saves: Watch<Build>,
}

impl LiveBuild {
    /// Builds the game once now. Later builds happen in the background.
    pub fn open(source: Source, path: &Path, toolchain: Toolchain, sandbox: Sandbox) -> Result<Self> {
        let code = |source| Source { readme: None, ..source };
        let source = code(source);
        let build = compile(&toolchain, &source, sandbox)?;
        let watched = path.to_owned();
        let read = move || Source::load(&watched).map(code).map_err(|error| format!("{error:#}"));
        let saves = Watch::start(Ok(source), read, move |source| {
            let build = source.and_then(|source| {
                compile(&toolchain, &source, sandbox).map_err(|error| format!("{error:#}"))
            });
            build.unwrap_or_else(Build::Failed)
        });
        Ok(Self { path: path.to_owned(), build, saves })
    }

    /// Takes the newest build, and says whether there was one.
    pub fn refresh(&mut self) -> bool {
        self.saves.changes.try_iter().last().map(|build| self.build = build).is_some()
    }
}

fn compile(toolchain: &Toolchain, source: &Source, sandbox: Sandbox) -> Result<Build> {
    Ok(match Program::build(toolchain, source, sandbox, Purpose::Play) {
        Ok(Ok(program)) => Build::Built(Arc::new(program)),
        Ok(Err(failure)) => Build::Failed(failure.to_string()),
        Err(error) if error.is::<NoScore>() => Build::Failed(format!("{error:#}")),
        Err(error) => return Err(error),
    })
}
