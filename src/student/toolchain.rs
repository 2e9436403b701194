//! All that it takes to build a student's game: the compiler, the linker, and the libraries to link it with.

use super::Linker;
use super::libraries::{Depth, Libraries, unusable};
use crate::support::{folders, interrupt};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Clone, Debug)]
pub struct Toolchain {
    pub compiler: Compiler,
    pub linker: Linker,
    pub libraries: Libraries,
}

impl Toolchain {
    /// With the user's own cache. Child processes and scratch folders follow, so Ctrl-C must now be orderly.
    pub fn of_user() -> Result<Self> {
        let toolchain = Self::prepare(&folders::cache()?, &|step| _ = writeln!(io::stderr(), "{step}..."))?;
        interrupt::catch();
        Ok(toolchain)
    }

    /// Finds the compiler and fills the cache if need be, telling `progress` about each slow step.
    pub fn prepare(cache: &Path, progress: &dyn Fn(&str)) -> Result<Self> {
        fs::create_dir_all(cache).with_context(|| unusable(cache))?;
        let compiler = Compiler::find(cache)?;
        let libraries = Libraries::locate(cache, &compiler);
        libraries.ensure(&compiler, Depth::Dates, progress)?;
        Ok(Self { compiler, linker: Linker::find(), libraries })
    }
}

#[derive(Clone, Debug)]
pub struct Compiler {
    pub sysroot: PathBuf,
    pub rustc: PathBuf,
    /// All that `rustc -vV` says, and the system that it builds for.
    pub version: String,
    pub host: String,
}

impl Compiler {
    /// It is asked for from a folder of ours, because a submission's rust-toolchain.toml could name any program.
    fn find(safe_folder: &Path) -> Result<Self> {
        let ask = |question: &[&str]| {
            let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
            output(rustc.args(question).current_dir(safe_folder))
                .context("the Rust compiler (rustc) is missing or broken. Install it from https://rustup.rs")
        };
        // Starting rustc is slow, so both are asked at once.
        let (sysroot, version) = rayon::join(|| ask(&["--print", "sysroot"]), || ask(&["-vV"]));
        let (sysroot, version) = (PathBuf::from(sysroot?.trim()), version?);
        let rustc = tool(&sysroot, "rustc");
        let host = version.lines().find_map(|line| line.strip_prefix("host: "));
        let host = host.context("rustc does not say which system it builds for")?.to_owned();
        Ok(Self { sysroot, rustc, version, host })
    }

    /// The Cargo that belongs to this compiler, to run in `project`.
    pub fn cargo(&self, project: &Path) -> Command {
        let mut cargo = Command::new(tool(&self.sysroot, "cargo"));
        cargo.env("RUSTC", &self.rustc).current_dir(project);
        cargo
    }
}

fn tool(sysroot: &Path, name: &str) -> PathBuf {
    sysroot.join("bin").join(name).with_extension(std::env::consts::EXE_EXTENSION)
}

pub fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("cannot run {name}"))?;
    ensure!(output.status.success(), "{name} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
