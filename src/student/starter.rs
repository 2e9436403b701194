//! `pong new`: the project that a student starts from.

use crate::support::files;
use anyhow::{Result, ensure};
use std::path::Path;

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
    ("Cargo.toml", include_str!("../../assets/starter/manifest.toml")),
    ("Cargo.lock", include_str!("../../assets/starter/versions.lock")),
    ("src/lib.rs", include_str!("../../assets/starter/root.rs")),
    ("src/game.rs", GAME),
    ("README.md", include_str!("../../assets/starter/about.md")),
    ("ASSIGNMENT.md", include_str!("../../docs/lab.md")),
    (".gitignore", "/target\n"),
];

/// Writes the project, or nothing at all if one of its files is there already.
pub fn create(folder: &Path) -> Result<()> {
    let all = || PROJECT.iter().chain(LAB).copied();
    for (name, _) in all() {
        let path = folder.join(name);
        let free = path.symlink_metadata().is_err();
        ensure!(free, "{} already exists, so nothing was written. Choose a new folder", path.display());
    }
    let created = files::write_new(folder, all());
    if created.is_err() {
        // None of these existed a moment ago, and half a project would block the next attempt.
        all().for_each(|(name, _)| _ = std::fs::remove_file(folder.join(name)));
    }
    created
}
