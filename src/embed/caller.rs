//! Runs a job so that its caller can stop it.

use std::sync::atomic::AtomicBool;

use crate::engine::Watcher;
use crate::support::error::Result;
use crate::support::threads::polling;

/// A job's tie to whoever has called it.
#[derive(Clone, Copy)]
pub struct Caller<'a>(pub(super) Watcher<'a>);

impl Caller<'_> {
    /// Runs a job, and meanwhile calls `poll` on this thread now and then, which may set `stop`.
    /// A job on [little data](super::Source::is_small) starts no threads unless it takes long.
    pub fn run<T: Send>(
        is_small: bool,
        stop: &AtomicBool,
        poll: &(dyn Fn() + Sync),
        job: impl FnOnce(Caller<'_>) -> Result<T> + Send,
    ) -> Result<T> {
        let caller = Caller(Watcher {
            progress: None,
            stop: Some(stop),
            poll: is_small.then_some(poll),
        });
        match is_small {
            true => job(caller),
            false => polling(|| job(caller), poll),
        }
    }
}
