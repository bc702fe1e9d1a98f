//! Turns Ctrl-C, SIGTERM and SIGHUP into a message and exit status 2, without unfinished files.
//!
//! The handler itself ends the process. Ctrl-C also ends the `cat` of `cat a | sudokulint check`,
//! and in the time that another thread takes to wake, the run could pass on half of its input.

use std::ffi::{CString, c_int};
use std::path::Path;
use std::sync::OnceLock;
use std::{iter, mem, ptr};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::low_level;

use super::Status;
use crate::support::output_file::{ON_DRAFT, begin_exit};

/// The temporary names of the run's outputs. The list only grows, so reading it takes no lock.
static DRAFTS: OnceLock<Box<Draft>> = OnceLock::new();

struct Draft {
    name: CString,
    next: OnceLock<Box<Draft>>,
}

pub(super) fn install() {
    ON_DRAFT.get_or_init(|| remember);
    // A shell ignores SIGINT for a background job, and `nohup` ignores SIGHUP.
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        if !is_ignored(signal) {
            // SAFETY: `end_run` neither locks nor allocates, and its calls are async-signal-safe.
            let _ = unsafe { low_level::register(signal, end_run) };
        }
    }
    // A write past the file size limit then fails like one to a full disk.
    // SAFETY: ignoring a signal runs no code.
    unsafe { libc::signal(SIGXFSZ, libc::SIG_IGN) };
}

fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

fn remember(path: &Path) {
    let name = CString::new(path.as_os_str().as_encoded_bytes()).unwrap_or_default();
    let next = OnceLock::new();
    let (mut link, mut draft) = (&DRAFTS, Box::new(Draft { name, next }));
    while let Err(refused) = link.set(draft) {
        (link, draft) = (&link.wait().next, refused);
    }
}

fn end_run() {
    const MESSAGE: &[u8] = b"error: interrupted\n";
    const PATIENCE_MS: c_int = 500;
    // Several threads can each get a signal, and one message is enough.
    if !begin_exit() {
        return;
    }
    let mut stderr = libc::pollfd {
        fd: libc::STDERR_FILENO,
        events: libc::POLLOUT,
        revents: 0,
    };
    // SAFETY: the pointers are live, and the lengths are theirs.
    unsafe {
        for draft in iter::successors(DRAFTS.get(), |draft| draft.next.get()) {
            libc::unlink(draft.name.as_ptr());
        }
        // Standard error may be a full pipe that nobody reads, as in `2>&1 | less`.
        if libc::poll(&mut stderr, 1, PATIENCE_MS) > 0 {
            libc::write(stderr.fd, MESSAGE.as_ptr().cast(), MESSAGE.len());
        }
    }
    low_level::exit(Status::Failed as c_int);
}
