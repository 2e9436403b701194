//! The inside of the process that runs a student's game. Start with [`serve`].
//!
//! This folder is compiled twice: into `pong`, which shares its messages, and with `lab` into the
//! library that every game is linked with (see `libraries.rs`). So it uses nothing of ours but `lab`.

mod breakdown;
mod bytes;
pub mod driver;
mod pipes;
pub mod simulated;
mod values;
pub mod wire;

use crate::lab::Clock;
use driver::{Constructor, Driver};
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::sync::OnceLock;
use std::time::Duration;
use wire::Reply;

/// The name of the folder that a game is built in, by which a backtrace's lines are known as the student's.
pub const HOME: &str = "your-project";
/// The first argument asks for the real clock or the simulated one. The second is the seed.
pub const REAL_CLOCK: &str = "real";
pub const SIMULATED_CLOCK: &str = "simulated";

static REPLIES: OnceLock<File> = OnceLock::new();

/// Answers requests until `pong` closes the pipe.
pub fn serve(new: Constructor) {
    let real = std::env::args().nth(1).is_some_and(|argument| argument == REAL_CLOCK);
    let seed = std::env::args().nth(2).and_then(|argument| argument.parse().ok());
    let clock = if real { Clock::real(Duration::ZERO) } else { Clock::simulated(Duration::ZERO) };
    simulated::start(clock.clone(), seed.unwrap_or_default());
    let mut driver = Driver::new(new, clock);

    let (requests, replies) = pipes::take().expect("the pipes to pong can be moved");
    REPLIES.get_or_init(|| replies);
    breakdown::watch();

    send(&Reply::Done);
    let mut requests = BufReader::new(requests);
    while let Ok(request) = wire::receive(&mut requests) {
        let reply = driver.answer(&request);
        _ = io::stdout().flush();
        send(&reply);
    }
    std::process::exit(0);
}

fn send(reply: &Reply) {
    let bytes = wire::encode(reply);
    if bytes.len() > wire::MAX_BYTES {
        give_up("drew more in one frame than the limit of about 45,000 shapes".to_owned(), String::new());
    }
    if REPLIES.get().is_some_and(|mut pipe| pipe.write_all(&bytes).is_err()) {
        std::process::exit(0);
    }
}

fn give_up(what: String, place: String) -> ! {
    send(&Reply::Broke { what: what.chars().take(500).collect(), place });
    std::process::exit(101)
}
