//! Opens inputs in turn, shares their pieces among the workers, and merges the results in order.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::input::{
    self, Batch, Description, Extent, Input, MAX_RECORD_BYTES, Notation, Opened, Piece, Pieces,
    Purpose, ReadOptions, Selection, Wants,
};
use crate::pool::Pool;
use crate::simd::MAX_LANES;

/// How to find and read inputs, and with how many threads.
#[derive(Clone, Debug, Default)]
pub(crate) struct Corpus {
    pub read: ReadOptions,
    pub globs: Vec<String>,
    pub allow_empty: bool,
    /// 0 for all cores.
    pub threads: usize,
    /// Fixes the bytes in a piece, which must never change a result.
    pub piece_size: Option<usize>,
}

impl Corpus {
    /// Checks the options, and replaces folders by their files.
    pub fn list<'a>(
        &self,
        inputs: Vec<Input<'a>>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Input<'a>>> {
        self.read.grid.shape()?;
        Ok(input::expand(inputs, &Selection::new(&self.globs)?, notes))
    }
}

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

/// What a second file is for, given the notation of the first.
type PartnerPurpose = fn(Arc<Notation>) -> Purpose;

/// An input with the way to read it.
pub(crate) struct Task<'a> {
    pub input: Input<'a>,
    pub options: Arc<ReadOptions>,
    /// A second file, with its solutions or answers.
    pub partner: Option<(Input<'a>, PartnerPurpose)>,
}

impl<'a> Task<'a> {
    pub fn all(inputs: Vec<Input<'a>>, options: ReadOptions) -> Vec<Self> {
        let options = Arc::new(options);
        inputs
            .into_iter()
            .map(|input| Self {
                input,
                options: Arc::clone(&options),
                partner: None,
            })
            .collect()
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.input
            .file()
            .into_iter()
            .chain(self.partner.as_ref().and_then(|(input, _)| input.file()))
    }

    pub fn refuse_shared_stdin(tasks: &[Self]) -> Result<()> {
        match tasks
            .iter()
            .flat_map(Self::files)
            .filter(|path| path.as_os_str() == "-")
            .count()
        {
            0 | 1 => Ok(()),
            _ => Err(Error::invalid(
                "standard input can be read only once, and is named twice",
            )),
        }
    }

    pub fn open(self) -> Result<Opened<'a>> {
        let opened = input::open(self.input.origin, &self.options)
            .map_err(|error| Error::input(&self.input.name, error))?;
        let Some((partner, purpose)) = self.partner else {
            return Ok(opened);
        };
        let purpose = purpose(Arc::clone(&opened.description.notation));
        let options = ReadOptions {
            purpose,
            format: Default::default(),
            column: None,
            solution_column: None,
            group_by: None,
            ..ReadOptions::clone(&self.options)
        };
        let partners = input::open(partner.origin, &options)
            .map_err(|error| Error::input(&partner.name, error))?;
        Ok(input::pair(opened, partners, partner.name))
    }
}

/// An input that is being read.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: Arc<str>,
    pub description: Description,
    pub is_reference: bool,
}

/// What the workers do with each record.
pub(crate) trait Job: Sync {
    /// One thread's tools for one input.
    type Worker;
    /// What a piece comes to.
    type Output: Send;

    /// Fails if the job cannot be done on this input.
    fn new_worker(&self, source: &Source) -> Result<Self::Worker>;
    fn new_output(&self, source: &Source) -> Self::Output;
    fn process(&self, worker: &mut Self::Worker, batch: &Batch<'_>, output: &mut Self::Output);
    fn demands(&self) -> Demands;
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Demands {
    /// A record takes far longer to process than to read, or leaves much output.
    pub is_heavy: bool,
    pub needs_raw: bool,
}

/// What a job's consumer sees, in input order. Each `Begin` has an `End`, unless the run stops.
pub(crate) enum Event<T> {
    Unreadable(Error),
    Begin(Arc<Source>),
    Piece(T, Extent),
    /// With the reason, if the input was not read whole or has no records.
    End(Option<Error>),
}

/// Few enough cells that their bytes are still in the first-level cache for the rule check.
const LIGHT_BATCH_CELLS: usize = 128 * 81;
/// Enough to keep the solver's lanes full.
const HEAVY_BATCH: usize = 2048;
/// The bytes that all threads hold together.
const LIGHT_BYTES: usize = 8 << 20;
const MIN_LIGHT_PIECE: usize = 1 << 18;
const MAX_HEAVY_PIECE: usize = 1 << 17;
/// Heavy pieces are sized to take this long, so that all cores end together and progress shows.
const HEAVY_PIECE_TIME: Duration = Duration::from_millis(4);

/// Runs a job. `consume` may break to stop early, with or without an error.
pub(crate) fn scan<J: Job>(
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
    let wants = Wants {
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
        wants,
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
        let wants = Wants {
            capacity: if is_heavy { HEAVY_BATCH } else { light_batch },
            ..wants
        };
        let extent = piece.read(wants, &mut |batch| {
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

/// The serial side: opens inputs and cuts them into pieces.
struct Supply<'a, 's> {
    tasks: std::vec::IntoIter<Task<'a>>,
    current: Option<(Arc<Source>, Box<dyn Pieces<'a> + 'a>)>,
    size: &'s AtomicUsize,
    first_size: usize,
    wants: Wants,
}

impl<'a> Iterator for Supply<'a, '_> {
    type Item = Event<(Arc<Source>, Box<dyn Piece + 'a>)>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some((source, pieces)) = &mut self.current {
            let error = match pieces.next(self.size.load(Ordering::Relaxed), self.wants) {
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
