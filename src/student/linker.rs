//! Where the C compiler is that `rustc` links with, so that a confined build can reach it.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const USUAL_FOLDERS: [&str; 2] = ["/usr/bin", "/bin"];
/// On NixOS and Guix every program and library has a folder of its own in here, and nothing in it is private.
const STORES: [&str; 2] = ["/nix/store", "/gnu/store"];

#[derive(Clone, Debug, Default)]
pub struct Linker {
    /// The folder that `cc` is in.
    folder: Option<PathBuf>,
    /// The folders of the programs that it runs, and of the libraries that it and a game load.
    pub programs: Vec<PathBuf>,
    pub libraries: Vec<PathBuf>,
}

impl Linker {
    /// The system's own comes first: one earlier on the path may be a wrapper that needs a cache or the network.
    pub fn find() -> Self {
        let path = env::var_os("PATH").unwrap_or_default();
        let mut folders = USUAL_FOLDERS.into_iter().map(PathBuf::from).chain(env::split_paths(&path));
        let found = folders.find(|folder| folder.is_absolute() && folder.join("cc").is_file());
        found.map_or_else(Self::default, |folder| Self::within(&folder))
    }

    /// The `cc` in `folder`, with what is installed beside it and beside whatever it is a link to.
    pub fn within(folder: &Path) -> Self {
        let mut linker = Self { folder: Some(folder.to_owned()), ..Self::default() };
        let named = folder.join("cc");
        for program in [named.canonicalize().ok(), Some(named)].into_iter().flatten() {
            linker
                .libraries
                .extend(STORES.into_iter().filter(|store| program.starts_with(store)).map(PathBuf::from));
            let Some(bin) = program.parent() else { continue };
            // Never the whole of the folder above, which for ~/bin/cc would be the user's home.
            let beside = |name: &str| bin.with_file_name(name);
            linker.programs.extend([bin.to_owned(), beside("libexec")]);
            linker.libraries.extend([beside("lib"), beside("lib64")]);
            // A toolchain that brings its own C library keeps it in, say, x86_64-conda-linux-gnu.
            let others = std::fs::read_dir(beside("")).into_iter().flatten().flatten();
            let own_system = others.filter(|other| {
                other.file_name().to_string_lossy().starts_with(&format!("{}-", env::consts::ARCH))
            });
            linker.libraries.extend(own_system.map(|other| other.path()));
        }
        linker
    }

    /// The `PATH` for a compiler that does not get ours.
    pub fn search_path(&self) -> OsString {
        let folders = self.folder.iter().cloned().chain(USUAL_FOLDERS.map(PathBuf::from));
        env::join_paths(folders).unwrap_or_default()
    }
}
