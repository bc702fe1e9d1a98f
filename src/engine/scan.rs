//! Opens inputs in turn, shares their pieces among the workers, and merges the results in order.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::{Corpus, Demands, Event, Job, Progress, Source, Task, Watcher};
use crate::input::{BatchSpec, Extent, MAX_RECORD_BYTES, Opened, Piece, Pieces, Purpose};
use crate::simd::MAX_LANES;
use crate::support::error::{Error, Result};
use crate::support::pool::Pool;

/// Few enough cells that their bytes are still in the first-level cache for the rule check.
const LIGHT_BATCH_CELLS: usize = 256 * 81;
/// Enough to keep the solver's lanes full.
const HEAVY_BATCH: usize = 2048;
/// The bytes that all threads hold together.
const LIGHT_BYTES: usize = 8 << 20;
const MIN_LIGHT_PIECE: usize = 1 << 18;
const MAX_HEAVY_PIECE: usize = 1 << 17;
/// Heavy pieces are sized to take this long, so that all cores end together and progress shows.
const HEAVY_PIECE_TIME: Duration = Duration::from_millis(4);

/// Runs a job. `consume` may break to stop early, with or without an error.
pub(super) fn scan<J: Job>(
    job: &J,
    tasks: Vec<Task<'_>>,
    corpus: &Corpus,
    pool: &Pool,
    watcher: Watcher<'_>,
    mut consume: impl FnMut(Event<J::Output>) -> ControlFlow<Result<()>> + Send,
) -> Result<()> {
    let Demands {
        is_heavy,
        needs_raw,
    } = job.demands();
    let spec = BatchSpec {
        capacity: HEAVY_BATCH,
        raw: needs_raw,
    };
    let first_size = if is_heavy {
        256
    } else {
        (LIGHT_BYTES / pool.threads()).clamp(MIN_LIGHT_PIECE, MAX_RECORD_BYTES)
    };
    let (size, first_size) = (
        &AtomicUsize::new(0),
        corpus.piece_size.unwrap_or(first_size),
    );
    let mut supply = Supply {
        tasks: tasks.into_iter(),
        current: None,
        size,
        first_size,
        spec,
    };

    let work = |cached: &mut Option<(Arc<Source>, J::Worker)>,
                item: Event<(Arc<Source>, Box<dyn Piece + '_>)>| {
        let (source, piece) = match item {
            Event::Piece(piece, _) => piece,
            Event::Unreadable(error) => return Event::Unreadable(error),
            Event::Begin(source) => return Event::Begin(source),
            Event::End(error) => return Event::End(error),
        };
        let worker = match cached
            .take()
            .filter(|(known, _)| Arc::ptr_eq(known, &source))
        {
            Some((_, worker)) => worker,
            None => match job.new_worker(&source) {
                Ok(worker) => worker,
                Err(error) => return Event::End(Some(Error::input(&source.name, error))),
            },
        };
        let (source, worker) = cached.insert((source, worker));
        let (started, mut output, mut records) = (Instant::now(), job.new_output(source), 0);
        let light_batch = (LIGHT_BATCH_CELLS / source.description.notation.shape.cell_count())
            .max(1)
            .next_multiple_of(MAX_LANES);
        let spec = BatchSpec {
            capacity: if is_heavy { HEAVY_BATCH } else { light_batch },
            ..spec
        };
        let extent = piece.read(spec, &mut |batch| {
            records += batch.len() as u64;
            job.process(worker, batch, &mut output);
        });
        if let (Ok(extent), true, None) = (&extent, is_heavy && records > 0, corpus.piece_size) {
            let factor = HEAVY_PIECE_TIME
                .div_duration_f64(started.elapsed())
                .min(4.0);
            size.store(
                ((extent.bytes as f64 * factor) as usize).clamp(1, MAX_HEAVY_PIECE),
                Ordering::Relaxed,
            );
        }
        extent.map_or_else(
            |error| Event::End(Some(Error::input(&source.name, error))),
            |extent| Event::Piece((output, records), extent),
        )
    };

    let mut position = Position::default();
    let outcome = pool.map_in_order(&mut supply, if is_heavy { 6 } else { 2 }, work, |event| {
        if watcher.is_stopped() {
            return ControlFlow::Break(Err(Error::Interrupted));
        }
        position
            .pass(event, corpus.allow_empty, watcher)
            .map_or(ControlFlow::Continue(()), &mut consume)
    });
    outcome.break_value().unwrap_or(Ok(()))
}

/// Runs a job whose results mean nothing for a part of the records, so that any failure to read
/// fails the call. Returns the inputs that were read.
pub(crate) fn scan_whole<J: Job>(
    job: &J,
    tasks: Vec<Task<'_>>,
    corpus: &Corpus,
    watcher: Watcher<'_>,
    mut take: impl FnMut(J::Output, Extent) + Send,
) -> Result<Vec<Arc<Source>>> {
    let (pool, mut sources) = (Pool::new(corpus.threads)?, Vec::new());
    scan(job, tasks, corpus, &pool, watcher, |event| {
        match event {
            Event::Unreadable(error) | Event::End(Some(error)) => {
                return ControlFlow::Break(Err(error));
            }
            Event::Begin(source) => sources.push(source),
            Event::Piece(output, extent) => take(output, extent),
            Event::End(None) => {}
        }
        ControlFlow::Continue(())
    })?;
    Ok(sources)
}

/// The serial side: opens inputs and cuts them into pieces.
struct Supply<'a, 's> {
    tasks: std::vec::IntoIter<Task<'a>>,
    current: Option<(Arc<Source>, Box<dyn Pieces<'a> + 'a>)>,
    size: &'s AtomicUsize,
    first_size: usize,
    spec: BatchSpec,
}

impl<'a> Iterator for Supply<'a, '_> {
    type Item = Event<(Arc<Source>, Box<dyn Piece + 'a>)>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some((source, pieces)) = &mut self.current {
            let error = match pieces.next(self.size.load(Ordering::Relaxed), self.spec) {
                Ok(Some(piece)) => {
                    return Some(Event::Piece((Arc::clone(source), piece), Extent::default()));
                }
                Ok(None) => None,
                Err(error) => Some(Error::input(&source.name, error)),
            };
            self.current = None;
            return Some(Event::End(error));
        }
        let task = self.tasks.next()?;
        let (name, is_reference) = (
            Arc::clone(&task.input.name),
            matches!(task.options.purpose, Purpose::References),
        );
        Some(task.open().map_or_else(
            Event::Unreadable,
            |Opened {
                 description,
                 pieces,
             }| {
                let source = Arc::new(Source {
                    name,
                    description,
                    is_reference,
                });
                self.size.store(self.first_size, Ordering::Relaxed);
                self.current = Some((Arc::clone(&source), pieces));
                Event::Begin(source)
            },
        ))
    }
}

/// How far the merge has come.
#[derive(Default)]
struct Position {
    /// None once the input has ended, which a failed piece makes it do early.
    source: Option<Arc<Source>>,
    bytes: u64,
    records: u64,
    records_before: u64,
}

impl Position {
    fn pass<T>(
        &mut self,
        event: Event<(T, u64)>,
        allow_empty: bool,
        watcher: Watcher<'_>,
    ) -> Option<Event<T>> {
        match event {
            Event::Unreadable(error) => Some(Event::Unreadable(error)),
            Event::Begin(source) => {
                (self.source, self.bytes, self.records_before) =
                    (Some(Arc::clone(&source)), 0, self.records);
                Some(Event::Begin(source))
            }
            Event::Piece((output, records), extent) => {
                let source = self.source.as_ref()?;
                (self.bytes, self.records) = (self.bytes + extent.bytes, self.records + records);
                watcher.show(Progress {
                    name: &source.name,
                    records: self.records,
                    done: self.bytes,
                    size: source.description.size,
                });
                Some(Event::Piece(output, extent))
            }
            Event::End(error) => {
                let source = self.source.take()?;
                let is_empty = self.records == self.records_before && !allow_empty;
                Some(Event::End(error.or_else(|| {
                    is_empty.then(|| {
                        Error::input(&source.name, "no records found; --allow-empty accepts that")
                    })
                })))
            }
        }
    }
}
