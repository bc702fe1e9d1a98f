//! Turns Ctrl-C into a message and exit status 2.

#[cfg(unix)]
pub(super) fn install() {
    let handler: extern "C" fn(libc::c_int) = end_run;
    // SAFETY: the handler only makes calls that are safe in one, and never returns.
    unsafe {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            let previous = libc::signal(signal, handler as libc::sighandler_t);
            // `nohup` asks for this one to stay ignored.
            if signal == libc::SIGHUP && previous == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
        // A write past the file size limit then fails like one to a full disk.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

/// Elsewhere Ctrl-C keeps its default action.
#[cfg(not(unix))]
pub(super) fn install() {}

#[cfg(unix)]
extern "C" fn end_run(_: libc::c_int) {
    use std::sync::atomic::{AtomicBool, Ordering};

    static ENDING: AtomicBool = AtomicBool::new(false);
    let pause = std::time::Duration::from_millis(1);
    // Several threads can each get a signal. The first one speaks, and the rest wait.
    let is_first = !ENDING.swap(true, Ordering::SeqCst);
    if !is_first {
        std::thread::sleep(1000 * pause);
    }
    let message: &[u8] = if is_first {
        b"error: interrupted\n"
    } else {
        b""
    };
    // The wait is bounded because the interrupted thread may itself hold the lock.
    let unfinished = (0..100).find_map(|_| {
        let names = crate::support::output_file::UNFINISHED.try_lock().ok();
        names.or_else(|| {
            std::thread::sleep(pause);
            None
        })
    });
    // SAFETY: `unlink`, `write` and `_exit` are async-signal-safe, and the pointers are live.
    unsafe {
        for name in unfinished.iter().flat_map(|names| names.iter()) {
            libc::unlink(name.as_ptr());
        }
        libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
        libc::_exit(super::Status::Failed as libc::c_int);
    }
}
