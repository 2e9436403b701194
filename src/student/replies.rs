//! Reading a game's replies, without ever waiting long for one that may never come.

use super::child::wire::{self, Reply};
use std::collections::VecDeque;
use std::io;
use std::process::ChildStdout;
use std::time::{Duration, Instant};

const CHUNK: usize = 16 * 1024;

pub struct Replies {
    pipe: Pipe,
    unread: VecDeque<u8>,
}

impl Replies {
    pub fn new(pipe: ChildStdout) -> Self {
        Self { pipe: Pipe::new(pipe), unread: VecDeque::new() }
    }

    /// The next reply, or `None` if the whole of it has not come in time.
    pub fn next(&mut self, timeout: Duration) -> io::Result<Option<Reply>> {
        let deadline = Instant::now() + timeout;
        while !wire::can_be_received(self.unread.make_contiguous()) {
            let left = deadline.saturating_duration_since(Instant::now());
            match self.pipe.read(left)? {
                None => return Ok(None),
                Some(bytes) if bytes.is_empty() => return Err(io::ErrorKind::UnexpectedEof.into()),
                Some(bytes) => self.unread.extend(bytes),
            }
        }
        wire::receive(&mut self.unread).map(Some)
    }
}

/// Waits for some bytes. There are none once the game has gone.
fn read_some(pipe: &mut ChildStdout) -> io::Result<Vec<u8>> {
    let mut chunk = [0; CHUNK];
    let length = io::Read::read(pipe, &mut chunk)?;
    Ok(chunk[..length].to_vec())
}

#[cfg(unix)]
struct Pipe(ChildStdout);

#[cfg(unix)]
impl Pipe {
    fn new(pipe: ChildStdout) -> Self {
        Self(pipe)
    }

    fn read(&mut self, timeout: Duration) -> io::Result<Option<Vec<u8>>> {
        let fd = std::os::fd::AsRawFd::as_raw_fd(&self.0);
        let mut wanted = libc::pollfd { fd, events: libc::POLLIN, revents: 0 };
        let milliseconds = timeout.as_micros().div_ceil(1000) as libc::c_int;
        // SAFETY: `wanted` is one valid `pollfd`, and outlives the call.
        let is_ready = unsafe { libc::poll(&mut wanted, 1, milliseconds) } > 0;
        is_ready.then(|| read_some(&mut self.0)).transpose()
    }
}

/// Windows cannot put a time limit on reading a pipe, so a thread does the waiting. That is slower.
#[cfg(not(unix))]
struct Pipe(std::sync::mpsc::Receiver<Vec<u8>>);

#[cfg(not(unix))]
impl Pipe {
    fn new(mut pipe: ChildStdout) -> Self {
        const MOST_CHUNKS_AHEAD: usize = 64;
        let (sender, chunks) = std::sync::mpsc::sync_channel(MOST_CHUNKS_AHEAD);
        std::thread::spawn(move || {
            while read_some(&mut pipe).is_ok_and(|bytes| !bytes.is_empty() && sender.send(bytes).is_ok()) {}
        });
        Self(chunks)
    }

    fn read(&mut self, timeout: Duration) -> io::Result<Option<Vec<u8>>> {
        match self.0.recv_timeout(timeout) {
            Err(std::sync::mpsc::RecvTimeoutError::Timeout) => Ok(None),
            received => Ok(Some(received.unwrap_or_default())),
        }
    }
}
