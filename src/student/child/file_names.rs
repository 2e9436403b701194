//! Finding a game's files on Linux as Windows does: in any letter case, and with `\` between folders.
//!
//! `submission/spelling.rs` mends the names that stand in the source. These functions take the place of the C
//! library's, for names that the game puts together while it runs, such as `format!("{level}.txt")`.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

unsafe extern "C" {
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

/// The C library's own function of this name.
///
/// # Safety
/// `F` must be the type of that function.
unsafe fn original<F>(name: &CStr) -> F {
    const NEXT_LIBRARY: *mut c_void = -1_isize as *mut c_void;
    // SAFETY: the caller vouches for the type.
    unsafe { std::mem::transmute_copy(&dlsym(NEXT_LIBRARY, name.as_ptr())) }
}

#[cfg_attr(game_process, unsafe(no_mangle))]
unsafe extern "C" fn open64(path: *const c_char, flags: c_int, mode: u32) -> c_int {
    const WRITING: c_int = 0b11;
    // SAFETY: here and below, the type is the documented one and the arguments are the caller's.
    unsafe {
        let open: unsafe extern "C" fn(*const c_char, c_int, ...) -> c_int = original(c"open64");
        let file = with_either_name(path, -1, |path| open(path, flags, mode));
        if file == -1 && flags & WRITING != 0 && last_error() == ErrorKind::PermissionDenied {
            eprintln!(
                "pong: the game's write to {:?} was refused: it is outside the project.",
                CStr::from_ptr(path)
            );
        }
        file
    }
}

#[cfg_attr(game_process, unsafe(no_mangle))]
unsafe extern "C" fn statx(
    folder: c_int,
    path: *const c_char,
    flags: c_int,
    mask: u32,
    out: *mut u8,
) -> c_int {
    unsafe {
        let statx: unsafe extern "C" fn(c_int, *const c_char, c_int, u32, *mut u8) -> c_int =
            original(c"statx");
        with_either_name(path, -1, |path| statx(folder, path, flags, mask, out))
    }
}

#[cfg_attr(game_process, unsafe(no_mangle))]
unsafe extern "C" fn opendir(path: *const c_char) -> *mut c_void {
    unsafe {
        let opendir: unsafe extern "C" fn(*const c_char) -> *mut c_void = original(c"opendir");
        with_either_name(path, std::ptr::null_mut(), |path| opendir(path))
    }
}

/// Calls with the game's name for a file and, if there is no such file, with the name that it has on disk.
///
/// # Safety
/// `path` must be null or a C string.
unsafe fn with_either_name<T: PartialEq>(
    path: *const c_char,
    failure: T,
    call: impl Fn(*const c_char) -> T,
) -> T {
    // SAFETY: the caller vouches for the string.
    let name = (!path.is_null()).then(|| unsafe { CStr::from_ptr(path) }.to_str().ok()).flatten();
    let Some(name) = name else { return call(path) };
    if !name.contains('\\') {
        let result = call(path);
        if result != failure || last_error() != ErrorKind::NotFound {
            return result;
        }
    }
    let on_disk = as_on_disk(name).into_os_string().into_encoded_bytes();
    call(CString::new(on_disk).unwrap_or_default().as_ptr())
}

/// `assets/level.txt` for `Assets\Level.txt`. A part that matches no file, or several, stays as it is.
fn as_on_disk(name: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for part in Path::new(&name.replace('\\', "/")) {
        let folder = if path.as_os_str().is_empty() { Path::new(".") } else { &path };
        let names = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.file_name());
        let wanted = part.to_string_lossy().to_lowercase();
        let matches: Vec<_> = names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).collect();
        path.push(if let [only] = &matches[..] { only } else { part });
    }
    path
}

fn last_error() -> ErrorKind {
    io::Error::last_os_error().kind()
}
