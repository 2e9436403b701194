//! The checklist runs a game in dozens of fresh processes, and starting one takes as long as most runs do.
//! So the next ones are started while this one plays. None of the game's methods is called until one is taken.

use super::sandbox::Reach;
use super::{GameProcess, Program, private_copy};
use anyhow::{Context, Result};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

type Ready = Mutex<Receiver<Result<GameProcess>>>;

/// With one, the checklist spends much of its time waiting for the next process.
const STARTERS: usize = 2;

pub struct Spares {
    pub program: Arc<Program>,
    ready: Option<Ready>,
    /// A child ends with the thread that started it, so these last as long as this does.
    starters: Vec<JoinHandle<()>>,
}

impl Spares {
    pub fn of(program: Arc<Program>) -> Result<Self> {
        let (sender, ready) = mpsc::sync_channel(0);
        let mut spares = Self { program, ready: Some(Mutex::new(ready)), starters: Vec::new() };
        for _ in 0..STARTERS {
            let (program, sender) = (spares.program.clone(), sender.clone());
            // Its own folder is restored before each run, so that also serves for temporary files.
            let mut command = GameProcess::command(&program, 0, Reach::default(), &program.home())?;
            spares.starters.push(std::thread::spawn(move || {
                while sender.send(GameProcess::spawn(&program, &mut command)).is_ok() {}
            }));
        }
        Ok(spares)
    }

    /// A new process, with the project's files as they were handed in. Its replies may take `patience` in all.
    pub fn take(&self, patience: Duration) -> Result<GameProcess> {
        let ready = self.ready.as_ref().and_then(|ready| ready.lock().ok()?.recv().ok());
        let mut process = ready.context("cannot start the game")??;
        private_copy::restore(&self.program.home(), &self.program.source.data, self.program.sandbox)?;
        process.renew_patience(patience);
        Ok(process)
    }
}

impl Drop for Spares {
    fn drop(&mut self) {
        self.ready = None;
        for starter in self.starters.drain(..) {
            _ = starter.join();
        }
    }
}
