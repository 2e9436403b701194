//! The game under test, and the line to one run of it.

use crate::lab::Clock;
use crate::student::child::driver::{Constructor, Driver};
use crate::student::child::wire::{Reply, Request};
use crate::student::{GameProcess, ProcessPool, Stop};
use std::sync::Arc;
use std::time::Duration;

/// The CPU time that a run may use: this much, and this much more for each call, of which a frame has four.
/// The lab's own game needs a few thousandths of that.
const BUDGET: Duration = Duration::from_secs(1);
const BUDGET_FOR_EACH_CALL: Duration = Duration::from_micros(500);
/// This many requests fit in a pipe on every system.
const LARGEST_BATCH: usize = 160;

#[derive(Clone)]
pub enum Subject {
    Student(Arc<ProcessPool>),
    /// A game of our own, such as the arcade, which needs no process around it.
    Trusted(Constructor),
}

pub enum Connection {
    Student(Box<GameProcess>, Arc<ProcessPool>),
    Trusted(Driver),
}

impl Subject {
    /// A call that takes longer than `timeout` is a hang. Only a connection that `keeps_output` can tell what
    /// this one run printed.
    pub fn connect(&self, timeout: Duration, keeps_output: bool) -> Result<Connection, Stop> {
        Ok(match self {
            Subject::Student(pool) => {
                let mut process = if keeps_output { pool.take_unused(timeout) } else { pool.take(timeout) }?;
                process.budget = BUDGET;
                Connection::Student(Box::new(process), pool.clone())
            }
            Subject::Trusted(new) => Connection::Trusted(Driver::new(*new, Clock::simulated(Duration::ZERO))),
        })
    }
}

impl Connection {
    /// Passes the reply to each request to `take`, until the game stops answering.
    pub fn exchange(&mut self, requests: &[Request], take: &mut dyn FnMut(Reply)) -> Result<(), Stop> {
        match self {
            Connection::Student(process, _) => {
                for batch in requests.chunks(LARGEST_BATCH) {
                    process.budget += BUDGET_FOR_EACH_CALL * batch.len() as u32;
                    process.exchange(batch, take)?;
                }
            }
            Connection::Trusted(driver) => requests.iter().for_each(|request| take(driver.answer(request))),
        }
        Ok(())
    }

    /// Ends a run in which the game answered every request.
    pub fn close(self) {
        if let Connection::Student(process, pool) = self {
            pool.give_back(*process);
        }
    }

    /// Ends the run, and returns the end of what the game printed.
    pub fn printed(self) -> String {
        match self {
            Connection::Student(process, _) => process.finish(),
            Connection::Trusted(_) => String::new(),
        }
    }
}
