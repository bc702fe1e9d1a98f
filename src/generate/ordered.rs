//! Makes batches of records on a pool, and hands them over in order with few in flight.
//!
//! Unlike in `Pool::map_in_order`, the calling thread does no work of its own. One record can take
//! minutes, and that thread must still report progress and take an interruption.

use std::collections::VecDeque;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::recipe::{Recipe, Record};
use crate::support::error::{Error, Result};
use crate::support::threads::Threads;

const BATCHES_PER_THREAD: usize = 4;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

/// Workers `add` records to a batch; the calling thread `deliver`s it. When a record fails, just
/// those before it are delivered.
pub(super) fn run<Batch: Default + Send>(
    recipe: &Recipe,
    count: u64,
    add: impl Fn(&mut Batch, Record) -> Result<()> + Sync,
    mut deliver: impl FnMut(Batch) -> Result<()>,
    mut progress: impl FnMut(u64) -> ControlFlow<()>,
) -> Result<()> {
    let threads = Threads::new(recipe.settings.threads)?;
    let pool = threads.pool()?;
    let window = pool.threads() * BATCHES_PER_THREAD;
    let size = recipe.batch_size().min(count / window as u64).max(1);

    let (stop, add) = (&AtomicBool::new(false), &add);
    pool.in_place_scope(|scope| {
        let _stop_workers = RaiseOnDrop(stop);
        let mut started = (0..count).step_by(size as usize).map(|start| {
            let (sender, receiver) = mpsc::sync_channel(1);
            scope.spawn(move |_| {
                let mut batch = Batch::default();
                let numbers = start..start + size.min(count - start);
                let outcome = recipe.make(numbers, stop, |record| add(&mut batch, record));
                // Nobody listens once the run has failed.
                let _ = sender.send((batch, outcome));
            });
            (start, receiver)
        });
        let mut report = |done| match progress(done) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::Interrupted),
        };
        let mut pending: VecDeque<_> = started.by_ref().take(window).collect();
        while let Some((done, receiver)) = pending.front() {
            report(*done)?;
            match receiver.recv_timeout(PROGRESS_INTERVAL) {
                Ok((batch, outcome)) => deliver(batch).and(outcome)?,
                Err(RecvTimeoutError::Timeout) => continue,
                // The worker panicked, and the scope passes that on.
                Err(RecvTimeoutError::Disconnected) => break,
            }
            pending.pop_front();
            pending.extend(started.next());
        }
        report(count)
    })
}

/// The scope waits for its workers, so they must be told to stop however it is left.
struct RaiseOnDrop<'a>(&'a AtomicBool);

impl Drop for RaiseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
