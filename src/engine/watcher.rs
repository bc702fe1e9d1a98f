//! Progress and interruption.

use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Progress<'a> {
    pub name: &'a str,
    /// In all inputs so far.
    pub records: u64,
    /// The part of this input's `size` so far.
    pub done: u64,
    pub size: Option<u64>,
}

/// The caller's view of a run.
#[derive(Clone, Copy, Default)]
pub(crate) struct Watcher<'a> {
    /// Called after each piece, from any thread.
    pub progress: Option<&'a (dyn Fn(Progress<'_>) + Sync)>,
    /// Once set, the run ends with [`Error::Interrupted`].
    pub stop: Option<&'a AtomicBool>,
    /// Set if the run may be short, and so starts on the caller's own thread. If it does go on to
    /// other threads, the caller's calls this now and then.
    pub poll: Option<&'a (dyn Fn() + Sync)>,
}

impl Watcher<'_> {
    pub fn show(&self, progress: Progress<'_>) {
        if let Some(show) = self.progress {
            show(progress);
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed))
    }
}
