//! The fixed part of the process that runs a student's game. `pong` builds it once for each compiler.

pub mod lab;

mod student {
    pub mod driver;
    pub mod wire;
}

use lab::Clock;
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::sync::OnceLock;
use std::time::Duration;
use student::driver::{Constructor, Driver};
use student::wire::{self, Reply};

/// The clock that the game is given. `std.rs` tells the time by it too.
pub static CLOCK: OnceLock<Clock> = OnceLock::new();
static REPLIES: OnceLock<File> = OnceLock::new();

/// Answers requests until `pong` closes the pipe.
pub fn serve(new: Constructor) {
    let real = std::env::args().any(|argument| argument == "real");
    let clock = if real { Clock::real(Duration::ZERO) } else { Clock::simulated(Duration::ZERO) };
    let mut driver = Driver::new(new, CLOCK.get_or_init(|| clock).clone());

    let (requests, replies) = take_pipes().expect("the pipes to pong can be moved");
    REPLIES.get_or_init(|| replies);
    std::panic::set_hook(Box::new(report_panic));
    #[cfg(unix)]
    report_hangs();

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

fn report_panic(panic: &std::panic::PanicHookInfo) {
    _ = io::stdout().flush();
    let own = panic.location().filter(|place| is_students(place.file()));
    let place = own.map_or_else(students_line, |place| format!("{}:{}", place.file(), place.line()));
    give_up(format!("panicked: {}", panic.payload_as_str().unwrap_or("no message")), place);
}

fn is_students(file: &str) -> bool {
    file.starts_with("src/game") || file.starts_with("src\\game")
}

/// The innermost line of the student's that is running, if the build has line tables.
fn students_line() -> String {
    let trace = std::backtrace::Backtrace::force_capture().to_string();
    let places = trace.lines().filter_map(|line| line.trim().strip_prefix("at "));
    let mut places =
        places.filter_map(|place| place.get(place.find("src/game").or(place.find("src\\game"))?..));
    places.next().map_or(String::new(), |place| place.split(':').take(2).collect::<Vec<_>>().join(":"))
}

/// `pong` sends SIGALRM to a game that hangs, to learn where.
#[cfg(unix)]
fn report_hangs() {
    unsafe extern "C" {
        fn signal(number: i32, handler: extern "C" fn(i32)) -> usize;
    }
    extern "C" fn on_alarm(_: i32) {
        give_up(String::new(), students_line());
    }
    const SIGALRM: i32 = 14;
    // SAFETY: the handler never returns. It may deadlock in the allocator; then `pong` kills us.
    unsafe { signal(SIGALRM, on_alarm) };
}

/// Keeps standard input and output for `pong`, and leaves the game an empty input and the log.
#[cfg(unix)]
fn take_pipes() -> io::Result<(File, File)> {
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
fn take_pipes() -> io::Result<(File, File)> {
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

/// `std` seeds `HashMap` and `RandomState` from this. Under the checklist the seed is always the
/// same, so that a game which draws on it always gets the same verdict.
///
/// # Safety
/// `buffer` must be valid for `length` bytes.
#[cfg(target_os = "linux")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn getrandom(buffer: *mut u8, length: usize, _flags: u32) -> isize {
    let real = CLOCK.get().is_some_and(|clock| !clock.is_simulated());
    let since_1970 = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    let mut random = lab::Random::new(if real { since_1970.as_nanos() as u64 } else { 0 });
    for index in 0..length {
        // SAFETY: the caller vouches for the buffer.
        unsafe { buffer.add(index).write(random.next_u64() as u8) };
    }
    length as isize
}
