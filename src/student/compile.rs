//! Builds a student's source into a program, with messages that point at their own files.

use super::Toolchain;
use crate::student::sandbox::{Guarded, Job, Limits, Overrun, Reach, Sandbox, TICK, Watchdog};
use crate::student::submission::Source;
use crate::support::files::{self, MIB};
use crate::support::{interrupt, text};
use anyhow::{Context, Result, anyhow, bail};
use regex_lite::{Captures, Regex};
use serde::Deserialize;
use std::io::Read;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{LazyLock, mpsc};
use std::time::Duration;
use tempfile::TempDir;

const ENTRY: &str = include_str!("../../assets/runtime/entry.rs");
const LIMITS: Limits =
    Limits { cpu: Duration::from_secs(8), asleep: Duration::MAX, memory: Job::Compiler.max_memory() };
const MOST_MESSAGES: usize = 20;
/// How often a build is tried while the cache is being damaged and mended under it.
const ATTEMPTS: usize = 4;

const CONTRACT: &str =
    "must define `pub struct Game`, with `pub fn new(setup: &Setup) -> Self` and `impl Playable for Game`";

/// Whether a program is for the checklist or for the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// It runs on the simulated clock, and what it prints is kept.
    Check,
    /// It runs on the real clock, prints to the terminal, and can tell on which line it hangs.
    Play,
}

#[derive(Debug)]
pub struct Program {
    folder: TempDir,
    pub source: Source,
    pub sandbox: Sandbox,
    pub purpose: Purpose,
    pub warnings: Vec<String>,
    /// Where the libraries are that it loads when it starts, apart from the usual places.
    pub library_folders: Vec<PathBuf>,
}

/// Why a student's game does not build: the compiler's errors, with their own names for their files.
#[derive(Clone, Debug, PartialEq)]
pub struct BuildFailure {
    pub errors: Vec<String>,
}

impl std::fmt::Display for BuildFailure {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}", self.errors.join("\n\n"))
    }
}

/// One message of the compiler's.
#[derive(Deserialize)]
struct Diagnostic {
    level: Severity,
    code: Option<ErrorCode>,
    message: String,
    spans: Vec<Span>,
    rendered: Option<String>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Severity {
    Error,
    Warning,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct ErrorCode {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    is_primary: bool,
}

impl Program {
    /// The outer error is the grader's trouble. The inner one is the student's.
    ///
    /// A failure is the student's only if the libraries were whole throughout, and the starter builds.
    pub fn build(
        toolchain: &Toolchain,
        source: &Source,
        sandbox: Sandbox,
        purpose: Purpose,
    ) -> Result<Result<Self, BuildFailure>> {
        let Toolchain { compiler, libraries, .. } = toolchain;
        let mut trouble = anyhow!("the cache keeps changing while games are built");
        for _ in 0..ATTEMPTS {
            let before = libraries.inventory();
            let attempt = Self::compile(toolchain, source, sandbox, purpose);
            if let Ok(Ok(_)) = attempt {
                return attempt;
            }
            interrupt::check()?;
            let control = Self::compile(toolchain, &Source::starter(), sandbox, purpose);
            match (libraries.ensure(compiler, &|_| {}), control) {
                (Err(error), _) => trouble = error,
                (Ok(now), _) if before.as_ref() != Some(&now) => {}
                (Ok(_), Ok(Ok(_))) => return attempt,
                (Ok(_), Ok(Err(failure))) => bail!("even the starter does not build here:\n{failure}"),
                (Ok(_), Err(error)) => return Err(error),
            }
        }
        Err(trouble)
    }

    fn compile(
        toolchain: &Toolchain,
        source: &Source,
        sandbox: Sandbox,
        purpose: Purpose,
    ) -> Result<Result<Self, BuildFailure>> {
        let folder = sandbox.scratch()?;
        let sources = source.files.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        files::write_new(&folder.path().join("src"), sources.chain([("main.rs", ENTRY)]))?;
        let mut program = Self {
            folder,
            source: source.clone(),
            sandbox,
            purpose,
            warnings: Vec::new(),
            library_folders: toolchain.linker.libraries.clone(),
        };

        let (succeeded, output) = match program.run_compiler(toolchain)? {
            Ok(finished) => finished,
            Err(overrun) => return Ok(Err(BuildFailure { errors: vec![overrun.to_owned()] })),
        };
        let diagnostics: Vec<Diagnostic> =
            output.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let shown = |level: Severity| {
            let chosen = diagnostics.iter().filter(|found| found.level == level);
            let mut shown: Vec<String> = chosen.filter_map(|found| program.show(found, toolchain)).collect();
            shown.dedup();
            shown.truncate(MOST_MESSAGES);
            shown
        };
        let (errors, warnings) = (shown(Severity::Error), shown(Severity::Warning));
        if succeeded {
            program.warnings = warnings;
            return Ok(Ok(program));
        }
        if errors.is_empty() {
            let rendered: String = diagnostics.iter().filter_map(|found| found.rendered.as_deref()).collect();
            let output = program.localize(if rendered.is_empty() { &output } else { &rendered });
            // The long line is the linker's command, which explains nothing.
            let lines: Vec<&str> =
                output.lines().map(str::trim).filter(|line| (2..300).contains(&line.len())).collect();
            let advice = "Is the disk full, or the linker missing?";
            bail!(
                "the compiler failed, and not over the game's code. {advice}\n{}",
                text::shortened(&lines.join("\n"), 1500)
            );
        }
        Ok(Err(BuildFailure { errors }))
    }

    pub fn executable(&self) -> PathBuf {
        self.folder.path().join("game").with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// Rewrites paths in the build folder as the student's own.
    pub fn localize(&self, message: &str) -> String {
        static FILE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\bsrc[/\\](game(?:[/\\][\w/\\]+)?\.rs)").expect("the pattern is valid")
        });
        let message = message.replace(&*self.folder.path().to_string_lossy(), ".");
        FILE.replace_all(&message, |found: &Captures| self.source.shown_name(&found[1])).into_owned()
    }

    /// Whether it succeeded and what it said, or which limit it ran into.
    fn run_compiler(&self, toolchain: &Toolchain) -> Result<Result<(bool, String), &'static str>> {
        let Toolchain { compiler, linker, libraries } = toolchain;
        let ours = vec![compiler.rustc.clone(), compiler.sysroot.join("lib"), libraries.folder.clone()];
        let readable = [ours, linker.programs.clone(), linker.libraries.clone()].concat();
        let reach = Reach { readable, ..Reach::default() };
        let mut rustc = self.sandbox.command(Job::Compiler, &compiler.rustc, self.folder.path(), &reach)?;
        if self.sandbox.is_guarded() {
            rustc.env("PATH", linker.search_path());
        }
        rustc.args(["src/main.rs", "--edition=2024", "--crate-name=game", "--error-format=json"]);
        rustc.args(match self.purpose {
            Purpose::Check => ["-Cstrip=symbols", "-Ccodegen-units=1"],
            Purpose::Play => ["-Cdebuginfo=line-tables-only", "-Ccodegen-units=1"],
        });
        toolchain.libraries.link(&mut rustc);
        let started = rustc.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let mut rustc =
            Guarded(started.with_context(|| format!("cannot run {}", toolchain.compiler.rustc.display()))?);

        let mut pipe = rustc.0.stderr.take().context("the compiler has no output")?;
        let (sender, finished) = mpsc::channel();
        std::thread::spawn(move || {
            let mut kept = Vec::new();
            _ = pipe.by_ref().take(4 * MIB).read_to_end(&mut kept);
            _ = std::io::copy(&mut pipe, &mut std::io::sink());
            sender.send(String::from_utf8_lossy(&kept).into_owned())
        });
        let mut watchdog = Watchdog::new(&rustc.0, LIMITS);
        loop {
            if let Ok(output) = finished.recv_timeout(TICK) {
                return Ok(Ok((rustc.0.wait()?.success(), output)));
            }
            if let Some(Overrun::Time | Overrun::Memory) = watchdog.look()? {
                return Ok(Err(
                    "error: compiling took more than 8 s of CPU time or 600 MiB of memory. Look for a \
                               constant or a macro that never finishes, or for a huge array",
                ));
            }
        }
    }

    /// A message for the student, unless it is a summary or not about their code.
    fn show(&self, diagnostic: &Diagnostic, toolchain: &Toolchain) -> Option<String> {
        let rendered = diagnostic.rendered.as_deref()?.trim_end();
        let message = match diagnostic.spans.iter().find(|span| span.is_primary) {
            Some(span) if span.file_name.ends_with("main.rs") && !span.file_name.contains("game") => {
                (diagnostic.level == Severity::Error).then(|| format!("error: src/game.rs {CONTRACT}\n({})", diagnostic.message))?
            }
            Some(_) => format!("{rendered}{}", missing_import(diagnostic).unwrap_or_default()),
            // A linker has no codes, only words.
            None if rendered.contains("undefined symbol") || rendered.contains("undefined reference") => {
                "error: the game calls an `extern` function that does not exist. It may use only std, glam and crate::lab".to_owned()
            }
            None => return None,
        };
        let message = message
            .replace("pong_runtime::", "crate::")
            .replace(&*toolchain.compiler.sysroot.to_string_lossy(), "rust");
        Some(text::shortened(&self.localize(&message), 4000))
    }
}

/// `lab` is linked as a library here, so the compiler does not think of suggesting its names.
fn missing_import(diagnostic: &Diagnostic) -> Option<String> {
    const NAMES: [&str; 11] =
        ["Canvas", "Clock", "Color", "Key", "Keys", "Playable", "Random", "Rect", "Setup", "Sound", "Vec2"];
    /// The compiler's codes for a trait, type, struct, value or path that is not in scope.
    const NOT_IN_SCOPE: [&str; 5] = ["E0405", "E0412", "E0422", "E0425", "E0433"];
    diagnostic.code.as_ref().filter(|error| NOT_IN_SCOPE.contains(&error.code.as_str()))?;
    let name = diagnostic.message.split('`').nth(1).filter(|name| NAMES.contains(name))?;
    Some(format!("\nhelp: most likely you need to import it: `use crate::lab::{name};`"))
}
