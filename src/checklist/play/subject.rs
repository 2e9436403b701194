//! The game under test, and the line to one run of it.

use crate::lab::Clock;
use crate::student::child::driver::{Constructor, Driver};
use crate::student::child::wire::{Reply, Request};
use crate::student::{GameProcess, Spares, Stop};
use std::sync::Arc;
use std::time::Duration;

/// Each call adds this share of a run's first allowance of time, so that a long run is no harder than a short one.
const CALLS_PER_PATIENCE: u32 = 2000;
/// This many requests fit in a pipe on every system.
const LARGEST_BATCH: usize = 160;

#[derive(Clone)]
pub enum Subject {
    Student(Arc<Spares>),
    /// A game of our own, such as the arcade, which needs no process around it.
    Trusted(Constructor),
}

pub enum Connection {
    Student { process: Box<GameProcess>, patience: Duration },
    Trusted(Driver),
}

impl Subject {
    pub fn connect(&self, patience: Duration) -> Result<Connection, Stop> {
        Ok(match self {
            Subject::Student(spares) => {
                Connection::Student { process: Box::new(spares.take(patience)?), patience }
            }
            Subject::Trusted(new) => Connection::Trusted(Driver::new(*new, Clock::simulated(Duration::ZERO))),
        })
    }
}

impl Connection {
    /// Passes the reply to each request to `take`, until the game stops answering.
    pub fn exchange(&mut self, requests: &[Request], take: &mut dyn FnMut(Reply)) -> Result<(), Stop> {
        match self {
            Connection::Student { process, patience } => {
                for batch in requests.chunks(LARGEST_BATCH) {
                    process.extend_patience(*patience * batch.len() as u32 / CALLS_PER_PATIENCE);
                    process.exchange(batch, take)?;
                }
            }
            Connection::Trusted(driver) => requests.iter().for_each(|request| take(driver.answer(request))),
        }
        Ok(())
    }

    /// Ends the run, and returns the end of what the game printed.
    pub fn printed(self) -> String {
        match self {
            Connection::Student { process, .. } => process.finish(),
            Connection::Trusted(_) => String::new(),
        }
    }
}
