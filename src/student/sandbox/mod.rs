//! Running the compiler and the game where they can do no harm. `docs/instructors.md` says exactly
//! what is protected.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod syscalls;
mod watchdog;

pub use watchdog::{Limits, Overrun, TICK, Watchdog};

use anyhow::{Context, Result};
use std::path::Path;
use std::process::{Child, Command};
use tempfile::TempDir;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Job {
    Compiler,
    Game,
}

impl Job {
    pub const fn max_memory(self) -> u64 {
        match self {
            Job::Compiler => 600 * crate::support::files::MIB,
            Job::Game => 128 * crate::support::files::MIB,
        }
    }
}

/// The default is no confinement, only limits on time and memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sandbox {
    /// Whether Landlock and seccomp apply.
    pub confined: bool,
    /// The user and group ID to run as, on Unix. Only root can ask for this.
    pub user: Option<u32>,
}

impl Sandbox {
    /// The confined sandbox, or why this machine cannot provide it.
    pub fn confined() -> Result<Self> {
        #[cfg(target_os = "linux")]
        return linux::probe().map(|()| Self { confined: true, user: None });
        #[cfg(not(target_os = "linux"))]
        anyhow::bail!("confinement needs Linux")
    }

    /// A private folder that a child may write in. Dropping it removes it.
    pub fn scratch(&self) -> Result<TempDir> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("pong-").tempdir().context("cannot make a scratch folder")?;
        #[cfg(unix)]
        if self.user.is_some() {
            std::os::unix::fs::chown(folder.path(), self.user, self.user)
                .context("only root can switch user")?;
        }
        Ok(folder)
    }

    /// A command that runs in `scratch` and, when confined, reads only `readable` and system libraries.
    pub fn command(&self, job: Job, program: &Path, scratch: &Path, readable: &[&Path]) -> Result<Command> {
        let mut command = Command::new(program);
        if self.confined || self.user.is_some() {
            command.env_clear().env("PATH", "/usr/bin:/bin");
        }
        command.current_dir(scratch).env("TMPDIR", scratch);
        #[cfg(unix)]
        if let Some(id) = self.user {
            use std::os::unix::process::CommandExt;
            command.uid(id).gid(id);
        }
        #[cfg(target_os = "linux")]
        linux::restrict(&mut command, self, job, scratch, readable)?;
        #[cfg(not(target_os = "linux"))]
        let _ = (job, readable);
        Ok(command)
    }
}

/// A child process that ends when this is dropped. On Linux, so does whatever it started.
pub struct Guarded(pub Child);

impl Guarded {
    pub fn kill(&mut self) -> std::io::Result<std::process::ExitStatus> {
        #[cfg(target_os = "linux")]
        linux::kill_group(&self.0);
        _ = self.0.kill();
        self.0.wait()
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        _ = self.kill();
    }
}
