//! A run's own threads, and a parallel map that keeps its order.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use crate::support::error::{Error, Result};

/// Each run has its own, because rayon's global pool hangs in a forked child.
pub(crate) struct Pool(ThreadPool);

impl Pool {
    pub fn new(threads: usize) -> Result<Self> {
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(8 << 20)
            .build();
        pool.map(Self)
            .map_err(|error| Error::invalid(format!("cannot start {threads} threads: {error}")))
    }

    pub fn threads(&self) -> usize {
        self.0.current_num_threads()
    }

    /// Runs code that uses rayon on these threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.0.install(work)
    }

    /// Lets the calling thread hand out work, and stay free meanwhile.
    pub fn in_place_scope<'scope, T>(&self, lead: impl FnOnce(&Scope<'scope>) -> T) -> T {
        self.0.in_place_scope(lead)
    }

    /// Runs `work` on the items in parallel, and `merge` on the results in the items' order, until
    /// that breaks. Each thread has a scratch value of its own.
    ///
    /// Whichever thread is free takes the next item or merges, so no core is set aside for
    /// either. At most `lead` items a thread are under way, which bounds the memory.
    pub fn map_in_order<T, S: Default, R: Send, B: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        lead: usize,
        work: impl Fn(&mut S, T) -> R + Sync,
        merge: impl FnMut(R) -> ControlFlow<B> + Send,
    ) -> ControlFlow<B> {
        let items = Mutex::new(items.fuse().enumerate());
        let merger = Mutex::new((merge, ControlFlow::Continue(())));
        let queue = Queue {
            state: Mutex::default(),
            has_room: Condvar::new(),
            capacity: lead * self.threads(),
        };
        self.0.broadcast(|_| {
            let (_guard, mut scratch) = (StopOnPanic(&queue), S::default());
            while queue.wait_for_room() {
                let mut items = lock(&items);
                let Some((index, item)) = (!lock(&queue.state).is_stopped)
                    .then(|| items.next())
                    .flatten()
                else {
                    return queue.give_back_room();
                };
                drop(items);
                queue.deliver(index, work(&mut scratch, item), |result| {
                    let (merge, outcome) = &mut *lock(&merger);
                    *outcome = merge(result);
                    outcome.is_continue()
                });
            }
        });
        merger
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .1
    }

    /// The same until `merge` fails, with few items under way.
    pub fn try_map_in_order<T, S: Default, R: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut S, T) -> R + Sync,
        mut merge: impl FnMut(R) -> Result<()> + Send,
    ) -> Result<()> {
        let merge = |result| merge(result).map_or_else(ControlFlow::Break, ControlFlow::Continue);
        (self.map_in_order(items, 2, work, merge).break_value()).map_or(Ok(()), Err)
    }
}

/// A panic stops the queue and is passed on by rayon, so a poisoned lock needs no handling.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Queue<R> {
    state: Mutex<State<R>>,
    has_room: Condvar,
    capacity: usize,
}

struct State<R> {
    /// Results that wait for earlier ones. The front is the next to be merged.
    results: VecDeque<Option<R>>,
    first_index: usize,
    under_way: usize,
    waiting_threads: usize,
    is_merging: bool,
    is_stopped: bool,
}

impl<R> Default for State<R> {
    fn default() -> Self {
        Self {
            results: VecDeque::new(),
            first_index: 0,
            under_way: 0,
            waiting_threads: 0,
            is_merging: false,
            is_stopped: false,
        }
    }
}

impl<R> Queue<R> {
    /// Returns whether to go on.
    fn wait_for_room(&self) -> bool {
        let mut state = lock(&self.state);
        state.waiting_threads += 1;
        let is_full = |state: &mut State<R>| state.under_way >= self.capacity && !state.is_stopped;
        state = self
            .has_room
            .wait_while(state, is_full)
            .unwrap_or_else(PoisonError::into_inner);
        state.waiting_threads -= 1;
        state.under_way += 1;
        !state.is_stopped
    }

    fn give_back_room(&self) {
        lock(&self.state).under_way -= 1;
        self.has_room.notify_all();
    }

    /// Queues a result, and merges all that are due unless another thread is at it.
    fn deliver(&self, index: usize, result: R, mut merge: impl FnMut(R) -> bool) {
        let mut state = lock(&self.state);
        let slot = index - state.first_index;
        if state.results.len() <= slot {
            state.results.resize_with(slot + 1, || None);
        }
        state.results[slot] = Some(result);
        while !state.is_merging && !state.is_stopped {
            let Some(result) = state.results.pop_front_if(|slot| slot.is_some()).flatten() else {
                return;
            };
            (state.first_index, state.is_merging) = (state.first_index + 1, true);
            drop(state);
            let goes_on = merge(result);
            state = lock(&self.state);
            (state.is_merging, state.under_way) = (false, state.under_way - 1);
            state.is_stopped |= !goes_on;
            if state.waiting_threads > 0 {
                self.has_room.notify_all();
            }
        }
    }
}

/// Wakes the other threads, which would wait for ever for the lost result.
struct StopOnPanic<'a, R>(&'a Queue<R>);

impl<R> Drop for StopOnPanic<'_, R> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(&self.0.state).is_stopped = true;
            self.0.has_room.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn merges_in_order_with_a_bounded_lead_until_told_to_stop() {
        let (taken, mut merged) = (AtomicUsize::new(0), Vec::new());
        let items = (0_usize..).inspect(|_| _ = taken.fetch_add(1, Ordering::SeqCst));
        let work = |(): &mut (), item: usize| {
            std::thread::sleep(std::time::Duration::from_micros(item as u64 % 7 * 50));
            item
        };
        let outcome = Pool::new(5).unwrap().map_in_order(items, 2, work, |item| {
            assert!(taken.load(Ordering::SeqCst) <= item + 10);
            merged.push(item);
            if item == 300 {
                ControlFlow::Break("enough")
            } else {
                ControlFlow::Continue(())
            }
        });
        assert_eq!(
            (outcome, merged),
            (ControlFlow::Break("enough"), (0..=300).collect())
        );
    }

    #[test]
    #[should_panic = "lost"]
    fn a_panic_is_passed_on_and_hangs_nobody() {
        let work = |(): &mut (), item| assert!(item != 3, "lost");
        let _ = Pool::new(3)
            .unwrap()
            .map_in_order(0.., 1, work, |()| ControlFlow::<()>::Continue(()));
    }
}
