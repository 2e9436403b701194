//! `pong new`: the project that a student starts from.

use super::toolchain::output;
use crate::support::files;
use anyhow::{Result, bail, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const GAME: &str = include_str!("../../assets/starter/starter.rs");

pub(super) const LAB: &[(&str, &str)] = &[
    ("src/lab/mod.rs", include_str!("../lab/mod.rs")),
    ("src/lab/canvas.rs", include_str!("../lab/canvas.rs")),
    ("src/lab/clock.rs", include_str!("../lab/clock.rs")),
    ("src/lab/keys.rs", include_str!("../lab/keys.rs")),
    ("src/lab/random.rs", include_str!("../lab/random.rs")),
    ("src/lab/rect.rs", include_str!("../lab/rect.rs")),
    ("src/lab/setup.rs", include_str!("../lab/setup.rs")),
];

const PROJECT: &[(&str, &str)] = &[
    ("src/lib.rs", include_str!("../../assets/starter/root.rs")),
    ("src/game.rs", GAME),
    ("README.md", include_str!("../../assets/starter/about.md")),
    ("ASSIGNMENT.md", include_str!("../../docs/lab.md")),
    (".gitignore", "/target\n"),
];

const MANIFEST: &str = include_str!("../../assets/starter/manifest.toml");
const LOCK: &str = include_str!("../../assets/starter/versions.lock");
/// The package's name in those two files.
const NAME: &str = "my-pong";
const STANDS_ALONE: &str =
    "\n# This project stands alone, also when its folder is inside another one.\n[workspace]\n";

/// Writes the project, or nothing at all if one of its files is there already.
pub fn create(folder: &Path) -> Result<()> {
    let whole_path = files::resolved(folder)?;
    let name = package_name(&whole_path);
    let (manifest, lock) = (MANIFEST.replace(NAME, &name), LOCK.replace(NAME, &name));
    let mut all = vec![("Cargo.toml", manifest.as_str()), ("Cargo.lock", lock.as_str())];
    all.extend(PROJECT.iter().chain(LAB));
    for (name, _) in &all {
        let path = folder.join(name);
        let free = path.symlink_metadata().is_err();
        ensure!(free, "{} already exists, so nothing was written. Choose a new folder", path.display());
    }

    let outer = whole_path.ancestors().skip(1).find(|outer| outer.join("Cargo.toml").is_file());
    let outer = outer.filter(|outer| workspace_of(outer).is_some());
    let write = || -> Result<()> {
        files::write_new(folder, all.iter().copied())?;
        // A workspace whose members are a pattern takes the project in, and a member must not stand alone.
        let is_member = outer.is_some() && workspace_of(&whole_path).is_some_and(|root| root != whole_path);
        if !is_member {
            files::write_whole(&folder.join("Cargo.toml"), format!("{manifest}{STANDS_ALONE}"))?;
        }
        if let Some(outer) = outer.filter(|outer| workspace_of(outer).is_none()) {
            bail!(
                "a project there would break the Cargo workspace in {}. Choose another folder",
                outer.display()
            );
        }
        Ok(())
    };
    let new_folders: Vec<&Path> = whole_path.ancestors().take_while(|folder| !folder.exists()).collect();
    write().inspect_err(|_| {
        // None of these existed a moment ago, and half a project would block the next attempt.
        for (name, _) in &all {
            _ = fs::remove_file(folder.join(name));
        }
        if let Some(outermost) = new_folders.last() {
            _ = fs::remove_dir_all(outermost);
        }
    })
}

/// The folder's name, made fit for Cargo. With "pong" in it, it is no keyword and no dependency's name.
fn package_name(folder: &Path) -> String {
    let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut words: Vec<&str> =
        name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if !name.contains("pong") || words[0].starts_with(|letter: char| letter.is_ascii_digit()) {
        words.insert(0, "pong");
    }
    words.join("-")
}

/// The root of the workspace that a package is in, if Cargo can load it.
fn workspace_of(package: &Path) -> Option<PathBuf> {
    let mut cargo = Command::new("cargo");
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]).current_dir(package);
    let metadata: serde_json::Value = serde_json::from_str(&output(&mut cargo).ok()?).ok()?;
    Path::new(metadata["workspace_root"].as_str()?).canonicalize().ok()
}
