//! Keeps standard input and output for `pong`, and leaves the game an empty input and the log.
//! That is why nothing that a game prints can disturb the exchange.

use std::fs::File;
use std::io;

/// Returns the pipes that requests come from and that replies go to.
#[cfg(unix)]
pub fn take() -> io::Result<(File, File)> {
    use std::os::fd::{AsFd, AsRawFd};
    unsafe extern "C" {
        fn dup2(from: i32, to: i32) -> i32;
    }
    let pipes = (io::stdin().as_fd().try_clone_to_owned()?, io::stdout().as_fd().try_clone_to_owned()?);
    let (empty, _) = io::pipe()?;
    // SAFETY: every descriptor named here is open, and stays open.
    if unsafe { dup2(empty.as_raw_fd(), 0) < 0 || dup2(2, 1) < 0 } {
        return Err(io::Error::last_os_error());
    }
    Ok((pipes.0.into(), pipes.1.into()))
}

#[cfg(windows)]
pub fn take() -> io::Result<(File, File)> {
    use std::os::windows::io::{AsHandle, AsRawHandle, IntoRawHandle, RawHandle};
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetStdHandle(which: i32, handle: RawHandle) -> i32;
    }
    const INPUT: i32 = -10;
    const OUTPUT: i32 = -11;
    let pipes =
        (io::stdin().as_handle().try_clone_to_owned()?, io::stdout().as_handle().try_clone_to_owned()?);
    let (empty, _) = io::pipe()?;
    // SAFETY: both handles are open, and stay open.
    if unsafe {
        SetStdHandle(INPUT, empty.into_raw_handle()) == 0
            || SetStdHandle(OUTPUT, io::stderr().as_raw_handle()) == 0
    } {
        return Err(io::Error::last_os_error());
    }
    Ok((pipes.0.into(), pipes.1.into()))
}
