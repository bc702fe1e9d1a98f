//! How many threads a run has, and when they start.

use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use super::error::{Error, Result};
use super::pool::Pool;

/// More threads than this are a slip of the finger.
const MAX_THREADS: usize = 1024;

/// How often a thread that waits for a run looks after its own affairs.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The threads that a run may use. They are neither counted nor started until that is needed, as
/// either takes longer than a small run.
pub(crate) struct Threads {
    wanted: usize,
    count: OnceLock<usize>,
    pool: OnceLock<Pool>,
}

impl Threads {
    /// 0 threads are as many as there are cores.
    pub fn new(wanted: usize) -> Result<Self> {
        if wanted > MAX_THREADS {
            return Err(Error::invalid(format!(
                "--threads {wanted} is more than the limit of {MAX_THREADS}"
            )));
        }
        Ok(Self {
            wanted,
            count: OnceLock::new(),
            pool: OnceLock::new(),
        })
    }

    pub fn count(&self) -> usize {
        *self.count.get_or_init(|| match self.wanted {
            0 => thread::available_parallelism().map_or(1, usize::from),
            wanted => wanted,
        })
    }

    pub fn pool(&self) -> Result<&Pool> {
        if let Some(pool) = self.pool.get() {
            return Ok(pool);
        }
        let pool = Pool::new(self.count())?;
        Ok(self.pool.get_or_init(|| pool))
    }
}

/// Runs `work` on a thread of its own, while this one calls `poll` now and then.
pub(crate) fn polling<T: Send>(
    work: impl FnOnce() -> Result<T> + Send,
    poll: &dyn Fn(),
) -> Result<T> {
    thread::scope(|scope| {
        let (running, ended) = mpsc::channel::<()>();
        let worker = thread::Builder::new().spawn_scoped(scope, move || {
            let _running = running;
            work()
        });
        let worker =
            worker.map_err(|error| Error::invalid(format!("cannot start a thread: {error}")))?;
        while ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            poll();
        }
        worker
            .join()
            .unwrap_or_else(|bug| panic::resume_unwind(bug))
    })
}
