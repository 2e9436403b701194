//! The game under test, and the line to one run of it.

use crate::lab::Clock;
use crate::student::child::driver::{Constructor, Driver};
use crate::student::child::wire::{Reply, Request};
use crate::student::{GameProcess, ProcessPool, Stop};
use std::sync::Arc;
use std::time::Duration;

/// Each call adds this share of a run's first allowance of time, so that a long run is no harder than a short one.
const CALLS_PER_TIMEOUT: u32 = 2000;
/// This many requests fit in a pipe on every system.
const LARGEST_BATCH: usize = 160;

#[derive(Clone)]
pub enum Subject {
    Student(Arc<ProcessPool>),
    /// A game of our own, such as the arcade, which needs no process around it.
    Trusted(Constructor),
}

pub enum Connection {
    Student { process: Box<GameProcess>, pool: Arc<ProcessPool>, timeout: Duration },
    Trusted(Driver),
}

impl Subject {
    /// Only a connection that `keeps_output` can tell what this one run printed.
    pub fn connect(&self, timeout: Duration, keeps_output: bool) -> Result<Connection, Stop> {
        Ok(match self {
            Subject::Student(pool) => {
                let process = if keeps_output { pool.take_unused(timeout) } else { pool.take(timeout) };
                Connection::Student { process: Box::new(process?), pool: pool.clone(), timeout }
            }
            Subject::Trusted(new) => Connection::Trusted(Driver::new(*new, Clock::simulated(Duration::ZERO))),
        })
    }
}

impl Connection {
    /// Passes the reply to each request to `take`, until the game stops answering.
    pub fn exchange(&mut self, requests: &[Request], take: &mut dyn FnMut(Reply)) -> Result<(), Stop> {
        match self {
            Connection::Student { process, timeout, .. } => {
                for batch in requests.chunks(LARGEST_BATCH) {
                    process.extend_timeout(*timeout * batch.len() as u32 / CALLS_PER_TIMEOUT);
                    process.exchange(batch, take)?;
                }
            }
            Connection::Trusted(driver) => requests.iter().for_each(|request| take(driver.answer(request))),
        }
        Ok(())
    }

    /// Ends a run in which the game answered every request.
    pub fn close(self) {
        if let Connection::Student { process, pool, .. } = self {
            pool.give_back(*process);
        }
    }

    /// Ends the run, and returns the end of what the game printed.
    pub fn printed(self) -> String {
        match self {
            Connection::Student { process, .. } => process.finish(),
            Connection::Trusted(_) => String::new(),
        }
    }
}
