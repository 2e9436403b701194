//! The compiler, and the libraries that every student's game is linked with.
//!
//! They are built once for each compiler version and cached. After that a game costs one `rustc` call.

use super::starter;
use crate::support::files;
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const SOURCES: &[(&str, &str)] = &[
    ("src/kit.rs", include_str!("../../assets/kit/kit.rs")),
    ("src/std.rs", include_str!("../../assets/kit/std.rs")),
    ("src/student/driver.rs", include_str!("driver.rs")),
    ("src/student/wire.rs", include_str!("wire.rs")),
];

/// What a game knows each library as, and its file.
const LIBRARIES: [(&str, &str); 3] =
    [("glam", "libglam.rlib"), ("lab_kit", "liblab_kit.rlib"), ("std", "liblab_std.rlib")];

#[derive(Clone, Debug)]
pub struct Toolchain {
    pub sysroot: PathBuf,
    pub rustc: PathBuf,
    pub folder: PathBuf,
}

impl Toolchain {
    pub fn cache_folder() -> Result<PathBuf> {
        let cache = std::env::var_os("PONG_CACHE_DIR").map(PathBuf::from);
        let cache = cache.or_else(|| Some(dirs::cache_dir()?.join("pong-lab")));
        Ok(std::path::absolute(cache.context("there is no cache folder. Set PONG_CACHE_DIR")?)?)
    }

    /// Finds the compiler and fills the cache if need be, telling `progress` about each slow step.
    pub fn prepare(cache: &Path, progress: &dyn Fn(&str)) -> Result<Self> {
        let unusable = || format!("cannot use the cache at {}. PONG_CACHE_DIR moves it", cache.display());
        fs::create_dir_all(cache).with_context(unusable)?;

        // Asked from the cache folder, because a submission's rust-toolchain.toml could name any program.
        let mut which = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        let sysroot = output(which.args(["--print", "sysroot"]).current_dir(cache))
            .context("the Rust compiler (rustc) is missing or broken. Install it from https://rustup.rs")?;
        let sysroot = PathBuf::from(sysroot.trim());
        let rustc = tool(&sysroot, "rustc");
        let version = output(Command::new(&rustc).arg("-vV"))?;

        let texts = SOURCES.iter().chain(starter::BASE).map(|(_, text)| *text);
        let toolchain =
            Self { sysroot, rustc, folder: cache.join(&files::sha256(texts.chain([&*version]))[..16]) };
        if !toolchain.is_built() {
            let lock = File::create(cache.join("lock")).with_context(unusable)?;
            if lock.try_lock().is_err() {
                progress("Waiting for another pong to finish the first build");
                lock.lock().with_context(unusable)?;
            }
            if !toolchain.is_built() {
                toolchain.build(progress).context("cannot build the libraries that a game needs")?;
            }
        }
        Ok(toolchain)
    }

    /// Makes the libraries known to a `rustc` command.
    pub fn link(&self, command: &mut Command) {
        link(command, &self.folder, &LIBRARIES);
    }

    fn is_built(&self) -> bool {
        LIBRARIES.iter().all(|(_, file)| self.folder.join(file).metadata().is_ok_and(|file| file.len() > 0))
    }

    /// Builds beside the final folder and renames, so that nobody ever sees half of it.
    fn build(&self, progress: &dyn Fn(&str)) -> Result<()> {
        let work = self.folder.with_extension("partial");
        for stale in [&work, &self.folder] {
            _ = fs::remove_dir_all(stale);
        }
        files::write_new(&work, SOURCES.iter().chain(starter::BASE).copied())?;

        progress("First build, once for each Rust version: fetching glam (1 of 3)");
        let mut cargo = Command::new(tool(&self.sysroot, "cargo"));
        cargo.args(["metadata", "--format-version=1"]).env("RUSTC", &self.rustc).current_dir(&work);
        let metadata: serde_json::Value = serde_json::from_str(&output(&mut cargo)?)?;
        let mut packages = metadata["packages"].as_array().into_iter().flatten();
        let manifest = packages
            .find(|package| package["name"] == "glam")
            .and_then(|glam| glam["manifest_path"].as_str());
        let glam = Path::new(manifest.context("cargo did not list glam")?).with_file_name("");

        let library = |name: &str, root: &Path, options: &[&str], uses: usize| {
            let mut rustc = Command::new(&self.rustc);
            rustc.current_dir(&work).arg(root).args([
                "--crate-type=rlib",
                "--cap-lints=allow",
                "--crate-name",
                name,
            ]);
            // These paths end up in compiler messages, which are handed to students.
            rustc.args(options).arg(format!("--remap-path-prefix={}=glam", glam.display()));
            link(&mut rustc, &work, &LIBRARIES[..uses]);
            output(&mut rustc)
        };
        progress("First build: compiling glam (2 of 3)");
        library("glam", &glam.join("src/lib.rs"), &["--edition=2021", "--cfg", r#"feature="std""#], 0)?;
        progress("First build: compiling the lab (3 of 3)");
        library("lab_kit", Path::new("src/kit.rs"), &["--edition=2024", "-Copt-level=2"], 1)?;
        library("lab_std", Path::new("src/std.rs"), &["--edition=2024"], 2)?;
        Ok(fs::rename(&work, &self.folder)?)
    }
}

fn link(rustc: &mut Command, folder: &Path, libraries: &[(&str, &str)]) {
    rustc.arg("-L").arg(folder);
    for (name, file) in libraries {
        rustc.arg("--extern").arg(format!("{name}={}", folder.join(file).display()));
    }
}

fn tool(sysroot: &Path, name: &str) -> PathBuf {
    sysroot.join("bin").join(name).with_extension(std::env::consts::EXE_EXTENSION)
}

fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("cannot run {name}"))?;
    ensure!(output.status.success(), "{name} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
