//! Opens inputs in turn, shares their pieces among the workers, and merges the results in order.

use std::collections::VecDeque;
use std::mem::take;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::corpus::Task;
use super::{Ending, Event, Flow, Progress, Remarks, Source, Span, Watcher};
use crate::analysis::{Analyzers, GroupColumn, Request, Results};
use crate::input::{BatchSpec, Extent, Leftovers, MAX_RECORD_BYTES, Piece, Pieces};
use crate::rules::Verdicts;
use crate::settings::Plan;
use crate::simd::MAX_LANES;
use crate::support::error::{Error, Result};
use crate::support::spares::Spares;
use crate::support::threads::{Threads, polling};

/// Few enough cells that their bytes are still in the first-level cache for the rule check.
const LIGHT_BATCH_CELLS: usize = 256 * 81;
/// Enough to keep the solver's lanes full.
const HEAVY_BATCH: usize = 2048;
/// The bytes that all threads hold together.
const LIGHT_BYTES: usize = 8 << 20;
const MIN_LIGHT_PIECE: usize = 1 << 18;
const FIRST_HEAVY_PIECE: usize = 256;
const MAX_HEAVY_PIECE: usize = 1 << 17;
/// One puzzle can take 100,000 times as long to rate as the one before it.
const MAX_RATED_PIECE: usize = 1 << 15;
/// Heavy pieces are sized to take this long, so that all cores end together and progress shows.
const HEAVY_PIECE_TIME: Duration = Duration::from_millis(4);
/// Lanes run empty at the end of a piece, so it has this many records unless they take too long.
const MIN_HEAVY_RECORDS: f64 = 512.0;
const MAX_HEAVY_PIECE_TIME: Duration = Duration::from_millis(100);

/// The next records may be harder.
const MAX_GROWTH: f64 = 8.0;

/// A run that may be short starts its threads only after this long.
const TIME_ALONE: Duration = Duration::from_millis(2);

/// What goes through the pool.
enum Step<T> {
    Unreadable(Error),
    Begin(Arc<Source>),
    Piece(Arc<Source>, T),
    End(Option<Error>),
}

/// A piece that a worker has done.
struct Analyzed<T> {
    prepared: T,
    records: u64,
    findings: usize,
    extent: Extent,
}

/// What the threads of a scan share.
struct Shared<'s> {
    plan: &'s Plan,
    request: &'s Request,
    /// The bytes of the next piece.
    piece_size: AtomicUsize,
    /// How many more findings the list takes. The merge lowers it, to spare the workers.
    room: AtomicUsize,
    raws: Spares,
    verdicts: Spares<Verdicts>,
}

pub(super) fn scan<T: Send>(
    plan: &Plan,
    tasks: Vec<Task<'_>>,
    threads: &Threads,
    request: &Request,
    watcher: Watcher<'_>,
    prepare: &(dyn Fn(Results, &Source) -> T + Sync),
    sink: &mut (dyn FnMut(Event<T>) -> Flow + Send),
) -> Result<()> {
    let light_size = match watcher.poll {
        Some(_) => MIN_LIGHT_PIECE,
        None => (LIGHT_BYTES / threads.count()).clamp(MIN_LIGHT_PIECE, MAX_RECORD_BYTES),
    };
    let (first_size, pieces_ahead) = match request.is_heavy() {
        true => (FIRST_HEAVY_PIECE, 6),
        false => (light_size, 2),
    };
    let shared = &Shared {
        plan,
        request,
        piece_size: 0.into(),
        room: (request.max_findings.try_into().unwrap_or(usize::MAX)).into(),
        raws: Spares::default(),
        verdicts: Spares::default(),
    };
    let cutter = Cutter {
        shared,
        tasks: tasks.into(),
        current: None,
        threads: threads.count(),
        first_size: plan.piece_size.unwrap_or(first_size),
    };
    let work = |analyzer: &mut _, step: Step<Box<dyn Piece + '_>>| match step {
        Step::Piece(source, piece) => match shared.analyze(analyzer, &source, &*piece, prepare) {
            Ok(analyzed) => Step::Piece(source, analyzed),
            Err(error) => Step::End(Some(error)),
        },
        Step::Unreadable(error) => Step::Unreadable(error),
        Step::Begin(source) => Step::Begin(source),
        Step::End(error) => Step::End(error),
    };
    let mut merge = Merge::default();
    let mut take = |step| {
        if watcher.is_stopped() {
            return ControlFlow::Break(Err(Error::Interrupted));
        }
        (merge.pass(step, shared, watcher)).map_or(ControlFlow::Continue(()), &mut *sink)
    };

    let mut steps = cutter.peekable();
    if let Some(poll) = watcher.poll {
        let (mut analyzer, mut started) = (None, None);
        let mut is_short = || started.get_or_insert_with(Instant::now).elapsed() < TIME_ALONE;
        while let Some(step) = steps.next_if(|step| !matches!(step, Step::Piece(..)) || is_short())
        {
            if let ControlFlow::Break(outcome) = take(work(&mut analyzer, step)) {
                return outcome;
            }
        }
        if steps.peek().is_none() {
            return Ok(());
        }
        // Nobody has listened meanwhile, and one piece may have taken long.
        poll();
        if watcher.is_stopped() {
            return Err(Error::Interrupted);
        }
    }
    let share = || {
        let outcome = threads
            .pool()?
            .map_in_order(steps, pieces_ahead, work, take);
        outcome.break_value().unwrap_or(Ok(()))
    };
    match watcher.poll {
        Some(poll) => polling(share, poll),
        None => share(),
    }
}

/// The serial side before the workers: opens inputs and cuts them into pieces.
struct Cutter<'a, 's> {
    shared: &'s Shared<'s>,
    tasks: VecDeque<Task<'a>>,
    current: Option<(Arc<Source>, Box<dyn Pieces<'a> + 'a>)>,
    first_size: usize,
    threads: usize,
}

impl<'a> Iterator for Cutter<'a, '_> {
    type Item = Step<Box<dyn Piece + 'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let shared = self.shared;
        if let Some((source, pieces)) = &mut self.current {
            let spec = shared.batch_spec(HEAVY_BATCH);
            let error = match pieces.next(shared.piece_size.load(Relaxed), spec) {
                Ok(Some(piece)) => return Some(Step::Piece(Arc::clone(source), piece)),
                Ok(None) => None,
                Err(error) => Some(Error::input(&source.name, error)),
            };
            self.current = None;
            return Some(Step::End(error));
        }
        let opened = self
            .tasks
            .pop_front()?
            .open(shared.plan, self.threads, &mut self.tasks);
        Some(opened.map_or_else(Step::Unreadable, |(source, pieces)| {
            let source = Arc::new(source);
            shared.piece_size.store(self.first_size, Relaxed);
            self.current = Some((Arc::clone(&source), pieces));
            Step::Begin(source)
        }))
    }
}

impl Shared<'_> {
    fn batch_spec(&self, capacity: usize) -> BatchSpec {
        let raw = self.request.raw;
        BatchSpec { capacity, raw }
    }

    /// The workers' side. Each keeps its analyzer for as long as the input stays the same.
    fn analyze<T>(
        &self,
        cached: &mut Option<(Arc<Source>, Analyzers)>,
        source: &Arc<Source>,
        piece: &dyn Piece,
        prepare: &dyn Fn(Results, &Source) -> T,
    ) -> Result<Analyzed<T>> {
        let (notation, is_heavy) = (&source.description.notation, self.request.is_heavy());
        let analyzer = match cached {
            Some((known, analyzer)) if Arc::ptr_eq(known, source) => analyzer,
            _ => {
                let request = match source.is_reference {
                    true => self.request.for_references(),
                    false => self
                        .request
                        .for_storage(&source.description.tabular.storage),
                };
                let analyzer = Analyzers::new(request, &self.plan.grid.rules, notation)
                    .map_err(|error| Error::input(&source.name, error))?;
                &mut cached.insert((Arc::clone(source), analyzer)).1
            }
        };
        let light_batch = (LIGHT_BATCH_CELLS / notation.shape.cell_count()).max(1);
        let spec = self.batch_spec(match is_heavy {
            true => HEAVY_BATCH,
            false => light_batch.next_multiple_of(MAX_LANES),
        });
        let (started, mut records) = (Instant::now(), 0);
        let mut results = Results {
            raw: self.raws.take(),
            verdicts: self.verdicts.take(),
            ..Results::default()
        };
        results.raw.clear();
        results.verdicts.codes.clear();
        results.verdicts.clues.clear();
        let (mut padded, mut failure) = (0, None);
        let extent = piece.read(spec, &mut |batch| {
            records += batch.len() as u64;
            // One fault of a reference is enough to fail the run.
            let room = if source.is_reference {
                1
            } else {
                self.room.load(Relaxed)
            };
            padded += batch.padded.len();
            failure = failure
                .take()
                .or(analyzer.analyze(batch, room, &mut results).err());
        });
        let mut extent = extent.map_err(|error| Error::input(&source.name, error))?;
        if let Some(error) = failure {
            return Err(Error::input(&source.name, error));
        }
        extent.leftovers.add_padded(padded);
        if let Some(group) = &source.description.group {
            results.groups = GroupColumn::constant(group, records as usize);
        }
        let analyzed = Analyzed {
            extent,
            records,
            findings: results.findings.len(),
            prepared: prepare(results, source),
        };
        if is_heavy && records > 0 && self.plan.piece_size.is_none() {
            let elapsed = started.elapsed();
            let [least, most] =
                [HEAVY_PIECE_TIME, MAX_HEAVY_PIECE_TIME].map(|time| time.div_duration_f64(elapsed));
            let factor = (MIN_HEAVY_RECORDS / records as f64)
                .clamp(least, most)
                .min(MAX_GROWTH);
            let size = (analyzed.extent.bytes as f64 * factor) as usize;
            let most = if self.request.rates() {
                MAX_RATED_PIECE
            } else {
                MAX_HEAVY_PIECE
            };
            self.piece_size.store(size.clamp(1, most), Relaxed);
        }
        Ok(analyzed)
    }
}

/// The serial side after the workers: adds up what the pieces of each input covered.
#[derive(Default)]
struct Merge {
    /// None once the input has ended, which a failed piece makes it do early.
    source: Option<Arc<Source>>,
    covered: Covered,
    /// In all inputs.
    records: u64,
}

#[derive(Default)]
struct Covered {
    records: u64,
    lines: u64,
    bytes: u64,
    leftovers: Leftovers,
    partner_records: Option<u64>,
    partner_leftovers: Leftovers,
}

impl Merge {
    fn pass<T>(
        &mut self,
        step: Step<Analyzed<T>>,
        shared: &Shared<'_>,
        watcher: Watcher<'_>,
    ) -> Option<Event<T>> {
        match step {
            Step::Unreadable(error) => Some(Event::Failure(error)),
            Step::Begin(source) => Some(Event::Begin(Arc::clone(self.source.insert(source)))),
            Step::Piece(source, piece) => {
                self.source.as_ref()?;
                if !source.is_reference {
                    let room = shared.room.load(Relaxed).saturating_sub(piece.findings);
                    shared.room.store(room, Relaxed);
                }
                let span = self.covered.add(piece.records, piece.extent);
                self.records += piece.records;
                watcher.show(Progress {
                    name: &source.name,
                    records: self.records,
                    done: self.covered.bytes,
                    size: source.description.size,
                });
                Some(Event::Piece(piece.prepared, span))
            }
            Step::End(error) => {
                let (source, covered) = (self.source.take()?, take(&mut self.covered));
                let declared_by = |source: &Source, later: &Leftovers| {
                    Some((source.description.declared_count?).saturating_add(later.announced()))
                };
                let declared = declared_by(&source, &covered.leftovers);
                let partner_declared = (source.partner.as_ref())
                    .and_then(|partner| declared_by(partner, &covered.partner_leftovers));
                let remarks = match error {
                    Some(_) => Remarks::of_unfinished(&source),
                    None => Remarks::of(&source, covered.leftovers, covered.partner_leftovers),
                };
                let is_empty = covered.records == 0 && !shared.plan.allow_empty;
                let empty =
                    || Error::input(&source.name, "no records found; --allow-empty accepts that");
                Some(Event::End(Ending {
                    error: error.or_else(|| is_empty.then(empty)),
                    records: covered.records,
                    partner_records: covered.partner_records,
                    declared,
                    partner_declared,
                    remarks,
                    source,
                }))
            }
        }
    }
}

impl Covered {
    fn add(&mut self, records: u64, extent: Extent) -> Span {
        let span = Span {
            records_before: self.records,
            lines_before: self.lines,
            bytes: extent.bytes,
            overflow: extent.overflow,
        };
        self.records += records;
        self.lines += extent.lines;
        self.bytes += extent.bytes;
        self.leftovers.merge(extent.leftovers);
        self.partner_records = self.partner_records.or(extent.partner_count);
        self.partner_leftovers.merge(extent.partner_leftovers);
        span
    }
}
