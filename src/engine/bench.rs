//! `bench`: the rates of this machine on one collection.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::{
    Checker, Corpus, Demands, Job, Progress, Source, Task, Watcher, scan_whole, write_answers,
};
use crate::check::{Proof, Question};
use crate::input::{Batch, Input};
use crate::simd::Backend;
use crate::support::error::{Error, Result};
use crate::support::pool::Pool;
use crate::{canon, solve};

/// A short run is repeated for this long.
const MIN_TIME: Duration = Duration::from_millis(250);
/// A long one is stopped after this long, and rated by the records that it has done.
const MAX_TIME: Duration = Duration::from_secs(3);

/// Records a second. `None` where a job cannot be done at the collection's shape.
#[derive(Debug)]
pub(crate) struct Rates {
    pub records: u64,
    pub bytes: u64,
    pub threads: usize,
    pub read: f64,
    pub rules: Vec<(Backend, f64)>,
    pub unique_solution: Option<f64>,
    pub canon: Option<f64>,
}

/// Cuts the input into records, and does nothing with them.
struct ReadJob;

impl Job for ReadJob {
    type Worker = ();
    type Output = u64;

    fn new_worker(&self, _: &Source) -> Result<()> {
        Ok(())
    }

    fn new_output(&self, _: &Source) -> u64 {
        0
    }

    fn process(&self, (): &mut (), batch: &Batch<'_>, records: &mut u64) {
        *records += batch.len() as u64;
    }

    fn demands(&self) -> Demands {
        Demands::default()
    }
}

/// `input` opens the collection anew for each run.
pub(crate) fn bench<'a>(input: &dyn Fn() -> Input<'a>, corpus: &Corpus) -> Result<Rates> {
    let read = |watcher: Watcher<'_>| {
        let (mut records, mut bytes) = (0, 0);
        let tasks = Task::all(
            corpus.list(vec![input()], &mut Vec::new())?,
            corpus.read.clone(),
        );
        let sources = scan_whole(&ReadJob, tasks, corpus, watcher, |count, extent| {
            (records, bytes) = (records + count, bytes + extent.bytes)
        })?;
        let shapes: Vec<_> = sources
            .iter()
            .map(|source| source.description.notation.shape)
            .collect();
        Ok((records, bytes, shapes))
    };
    // This first read also warms the page cache.
    let (records, bytes, shapes) = read(Watcher::default())?;

    let check = |backend: Backend, proof: Option<Proof>| {
        let mut checker = Checker {
            corpus: corpus.clone(),
            ..Checker::new()
        }
        .backend(backend)
        .max_findings(0);
        checker.checks.proof = proof;
        rate(|watcher| checker.run(vec![input()], None, &[], watcher).map(drop))
    };
    let can_solve = shapes.iter().all(|shape| shape.order() <= solve::MAX_ORDER);
    let canon = || {
        rate(|watcher| {
            write_answers(
                Question::Minlex,
                vec![input()],
                corpus,
                watcher,
                &mut |_| Ok(()),
            )
            .map(drop)
        })
    };
    Ok(Rates {
        records,
        bytes,
        threads: Pool::new(corpus.threads)?.threads(),
        read: rate(|watcher| read(watcher).map(drop))?,
        rules: Backend::available()
            .into_iter()
            .map(|backend| Ok((backend, check(backend, None)?)))
            .collect::<Result<_>>()?,
        unique_solution: can_solve
            .then(|| check(corpus.read.backend, Some(Proof::UniqueSolution)))
            .transpose()?,
        canon: shapes
            .iter()
            .all(|&shape| canon::supports(shape))
            .then(canon)
            .transpose()?,
    })
}

/// The median rate of whole runs, each of which opens and settles the input as a command does.
fn rate(run: impl Fn(Watcher<'_>) -> Result<()>) -> Result<f64> {
    let (begun, mut rates) = (Instant::now(), Vec::new());
    while rates.is_empty() || begun.elapsed() < MIN_TIME {
        let (started, records, stop) = (Instant::now(), AtomicU64::new(0), AtomicBool::new(false));
        let watch = |progress: Progress<'_>| {
            records.store(progress.records, Ordering::Relaxed);
            stop.store(started.elapsed() > MAX_TIME, Ordering::Relaxed);
        };
        match run(Watcher {
            progress: Some(&watch),
            stop: Some(&stop),
        }) {
            Ok(()) | Err(Error::Interrupted) => {
                rates.push(records.into_inner() as f64 / started.elapsed().as_secs_f64())
            }
            Err(error) => return Err(error),
        }
    }
    rates.sort_by(f64::total_cmp);
    Ok(rates[rates.len() / 2])
}
