//! How a matcher's memory is divided, and the threads that share it.

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::store::Store;
use crate::support::error::{Error, Result};

/// With less than this each, more workers would only spill more.
const MIN_PER_WORKER: usize = 2 << 20;

/// A memory limit, in parts.
#[derive(Clone)]
pub(super) struct Memory {
    /// For the bitmap of suspects.
    pub suspects: usize,
    /// For tables and buffers. Each phase may use all of it.
    pub working: usize,
    /// What is left for pages.
    pages: Arc<AtomicUsize>,
}

impl Memory {
    pub fn new(limit: usize) -> Self {
        let suspects = (limit / 16).min(32 << 20);
        let working = (limit / 2).min((32 << 20) + limit / 8);
        Self {
            suspects,
            working,
            pages: Arc::new(AtomicUsize::new(limit - suspects - working)),
        }
    }

    /// A store of its own for each phase lets its space go when the phase is over.
    pub fn store(&self) -> Store {
        Store::new(&self.pages)
    }
}

/// As many workers as the pool and the working memory allow.
pub(super) struct Workers<'a> {
    pub memory: &'a Memory,
    pub count: usize,
    stop: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Workers<'a> {
    pub fn new(memory: &'a Memory, stop: &'a (dyn Fn() -> bool + Sync)) -> Self {
        let count = (memory.working / MIN_PER_WORKER).clamp(1, rayon::current_num_threads());
        Self {
            memory,
            count,
            stop,
        }
    }

    pub fn memory_each(&self) -> usize {
        self.memory.working / self.count
    }

    pub fn poll(&self) -> Result<()> {
        if (self.stop)() {
            Err(Error::Interrupted)
        } else {
            Ok(())
        }
    }

    /// Runs `worker` once per worker, all drawing on one queue of jobs. A failure empties it.
    pub fn share<J, T: Send>(
        &self,
        jobs: impl Iterator<Item = J> + Send,
        worker: impl Fn(&mut dyn Iterator<Item = J>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let queue = Mutex::new(Some(jobs));
        let queue = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        let run = |_| {
            worker(&mut std::iter::from_fn(|| queue().as_mut()?.next()))
                .inspect_err(|_| *queue() = None)
        };
        (0..self.count).into_par_iter().map(run).collect()
    }
}
