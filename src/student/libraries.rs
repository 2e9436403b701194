//! The libraries that every student's game is linked with: glam, `lab` and `child`.
//!
//! Cargo builds them from a lock file, once for each compiler, and they are cached. After that a game
//! costs one `rustc` call.

use super::starter;
use super::toolchain::{Compiler, output};
use crate::support::files;
use anyhow::{Context, Result};
use serde::Deserialize;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The Cargo project that they are built from, but for `lab`.
const PROJECT: &[(&str, &str)] = &[
    ("Cargo.toml", include_str!("../../assets/runtime/manifest.toml")),
    ("Cargo.lock", include_str!("../../assets/runtime/versions.lock")),
    ("src/lib.rs", include_str!("../../assets/runtime/root.rs")),
    ("src/child/mod.rs", include_str!("child/mod.rs")),
    ("src/child/breakdown.rs", include_str!("child/breakdown.rs")),
    ("src/child/bytes.rs", include_str!("child/bytes.rs")),
    ("src/child/driver.rs", include_str!("child/driver.rs")),
    ("src/child/pipes.rs", include_str!("child/pipes.rs")),
    ("src/child/simulated.rs", include_str!("child/simulated.rs")),
    ("src/child/wire.rs", include_str!("child/wire.rs")),
    ("std/Cargo.toml", include_str!("../../assets/runtime/std-manifest.toml")),
    ("std/src/lib.rs", include_str!("../../assets/runtime/std.rs")),
];

/// What a game knows each library as, and its file.
const LINKED: [(&str, &str); 3] =
    [("glam", "libglam.rlib"), ("pong_runtime", "libpong_runtime.rlib"), ("std", "libpong_std.rlib")];

#[derive(Clone, Debug)]
pub struct Libraries {
    pub folder: PathBuf,
}

impl Libraries {
    /// Where in the cache this compiler's libraries belong.
    pub fn locate(cache: &Path, compiler: &Compiler) -> Self {
        let texts = sources().map(|(_, text)| text).chain([compiler.version.as_str()]);
        Self { folder: cache.join(&files::sha256(texts)[..16]) }
    }

    /// Builds them unless they are there already, telling `progress` about each slow step.
    pub fn ensure(&self, compiler: &Compiler, progress: &dyn Fn(&str)) -> Result<()> {
        if self.are_whole() {
            return Ok(());
        }
        let cache = self.folder.with_file_name("");
        let lock = File::create(cache.join("lock")).with_context(|| unusable(&cache))?;
        if lock.try_lock().is_err() {
            progress("Waiting for another pong to finish the first build");
            lock.lock().with_context(|| unusable(&cache))?;
        }
        if !self.are_whole() {
            self.build(compiler, progress).context("cannot build the libraries that a game needs")?;
        }
        Ok(())
    }

    /// Makes them known to a `rustc` command.
    pub fn link(&self, rustc: &mut Command) {
        rustc.arg("-L").arg(&self.folder);
        for (name, file) in LINKED {
            rustc.arg("--extern").arg(format!("{name}={}", self.folder.join(file).display()));
        }
    }

    fn are_whole(&self) -> bool {
        LINKED.iter().all(|(_, file)| self.folder.join(file).metadata().is_ok_and(|file| file.len() > 0))
    }

    /// Builds beside the final folder and renames, so that nobody ever sees half of them.
    fn build(&self, compiler: &Compiler, progress: &dyn Fn(&str)) -> Result<()> {
        let project = self.folder.with_extension("partial");
        for stale in [&project, &self.folder] {
            _ = fs::remove_dir_all(stale);
        }
        files::write_new(&project, sources())?;

        progress("First build, once for each Rust version: fetching glam (1 of 2)");
        let metadata = output(compiler.cargo(&project).args(["metadata", "--format-version=1"]))?;
        let mut flags = vec!["--cfg=game_process".to_owned(), "--cap-lints=allow".to_owned()];
        for Package { name, manifest_path } in serde_json::from_str::<Metadata>(&metadata)?.packages {
            // These paths end up in compiler messages, which are handed to students.
            flags.push(format!("--remap-path-prefix={}={name}", manifest_path.with_file_name("").display()));
        }

        progress("First build: compiling glam and the lab (2 of 2)");
        let mut cargo = compiler.cargo(&project);
        cargo.args(["build", "--workspace", "--target-dir=target", "--target", &compiler.host]);
        // This takes the place of any flags in the user's environment or Cargo configuration.
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        let messages = output(cargo.arg("--message-format=json-render-diagnostics"))?;

        let finished = project.join("finished");
        fs::create_dir(&finished)?;
        for Artifact { target, filenames } in messages.lines().flat_map(serde_json::from_str) {
            for file in filenames.iter().filter(|file| file.extension().is_some_and(|end| end == "rlib")) {
                fs::copy(file, finished.join(format!("lib{}.rlib", target.name)))?;
            }
        }
        fs::rename(&finished, &self.folder)?;
        Ok(fs::remove_dir_all(&project)?)
    }
}

pub fn unusable(cache: &Path) -> String {
    format!("cannot use the cache at {}. PONG_CACHE_DIR moves it", cache.display())
}

fn sources() -> impl Iterator<Item = (&'static str, &'static str)> {
    PROJECT.iter().chain(starter::LAB).copied()
}

/// The parts that we read of what `cargo metadata` and `cargo build` print.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
}

#[derive(Deserialize)]
struct Artifact {
    target: CargoTarget,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct CargoTarget {
    name: String,
}
