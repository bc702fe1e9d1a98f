//! `bench`: the rates of this machine on one collection.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::{Shown, check, for_each, result_lines};
use crate::analysis::Request;
use crate::engine::{Corpus, Progress, Watcher};
use crate::finding::Warning;
use crate::input::Input;
use crate::output::report::bench::Rates;
use crate::settings::values::Limit;
use crate::settings::{Job, Match, Plan, Settings};
use crate::simd::Backend;
use crate::support::error::{Error, Result};

/// A short run is repeated for this long.
const MIN_TIME: Duration = Duration::from_millis(250);
/// A long one is stopped after this long, and rated by the records that it has done.
const MAX_TIME: Duration = Duration::from_secs(3);

/// `input` opens the collection anew for each run.
pub(crate) fn bench<'a>(
    input: &dyn Fn() -> Input<'a>,
    plan: &Plan,
) -> Result<(Rates, Vec<Warning>)> {
    let corpus = || Corpus::new(plan, vec![input()], None);
    // With nothing asked for, the input is only cut into records.
    let read = |watcher: Watcher<'_>| {
        for_each(corpus()?, &Request::default(), watcher, |_, _| (), |()| ()).map(drop)
    };
    // Any record may bring rules of its own, whose digest is part of its key. This first read
    // also warms the page cache.
    let keys = Request {
        keys: Some(Match::Exact),
        ..Request::checks(plan)
    };
    let mut has_variants = false;
    let first = for_each(
        corpus()?,
        &keys,
        Watcher::default(),
        |results, _| results.digests.iter().any(Option::is_some),
        |are_any| has_variants |= are_any,
    )?;

    let check = |backend, unique_solution| {
        let settings = Settings {
            backend,
            unique_solution,
            max_findings: Some(Limit(0)),
            ..Settings::clone(plan)
        };
        let plan = settings.resolve(Job::Check)?;
        rate(|watcher| {
            let checked = check(&plan, vec![input()], None, Shown::ANY_WAY, watcher)?;
            first_of(checked.publish(|_| Ok(())).errors)
        })
    };
    let canon = || {
        let plan = Settings::clone(plan).resolve(Job::Canon)?;
        let request = Request::forms(&plan);
        rate(|watcher| {
            first_of(result_lines(&plan, vec![input()], &request, watcher, |_| Ok(()))?.errors)
        })
    };
    let rates = Rates {
        records: first.records,
        bytes: first.bytes,
        threads: corpus()?.threads(),
        read: rate(read)?,
        rules: (Backend::available().into_iter())
            .map(|backend| Ok((backend, check(backend, false)?)))
            .collect::<Result<_>>()?,
        unique_solution: unless_refused(check(plan.backend, true))?,
        canon: match has_variants {
            true => None,
            false => unless_refused(canon())?,
        },
    };
    Ok((rates, first.warnings))
}

fn first_of(errors: Vec<Error>) -> Result<()> {
    errors.into_iter().next().map_or(Ok(()), Err)
}

/// The input has been read without fault, so an error about it says that the job cannot take some
/// of its grids.
fn unless_refused(rate: Result<f64>) -> Result<Option<f64>> {
    match rate {
        Err(Error::Input { .. } | Error::Invalid(_)) => Ok(None),
        rate => rate.map(Some),
    }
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
            poll: None,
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
