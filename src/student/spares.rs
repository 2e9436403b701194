//! The checklist runs a game in dozens of fresh processes, and starting one takes as long as most runs do.
//! So the next is started while this one plays. None of the game's methods is called until it is taken.

use super::sandbox::Reach;
use super::{GameProcess, Program, private_copy};
use anyhow::{Context, Result};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

type Ready = Mutex<Receiver<Result<GameProcess>>>;

pub struct Spares {
    pub program: Arc<Program>,
    /// A child ends with the thread that started it, so that thread lasts as long as this does.
    starter: Option<(Ready, JoinHandle<()>)>,
}

impl Spares {
    pub fn of(program: Arc<Program>) -> Self {
        let (sender, ready) = mpsc::sync_channel(0);
        let ours = program.clone();
        let thread = std::thread::spawn(move || {
            while sender.send(GameProcess::spawn(&ours, 0, Reach::default(), None)).is_ok() {}
        });
        Self { program, starter: Some((Mutex::new(ready), thread)) }
    }

    /// A new process, with the project's files as they were handed in. Its replies may take `patience` in all.
    pub fn take(&self, patience: Duration) -> Result<GameProcess> {
        let ready = self.starter.as_ref().and_then(|(ready, _)| ready.lock().ok()?.recv().ok());
        let mut process = ready.context("cannot start the game")??;
        private_copy::restore(&self.program.home(), &self.program.source.data, self.program.sandbox)?;
        process.renew_patience(patience);
        Ok(process)
    }
}

impl Drop for Spares {
    fn drop(&mut self) {
        if let Some((ready, thread)) = self.starter.take() {
            drop(ready);
            _ = thread.join();
        }
    }
}
