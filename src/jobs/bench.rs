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
use crate::settings::{Job, Plan, Settings};
use crate::simd::Backend;
use crate::solve;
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
        for_each(corpus()?, &Request::default(), watcher, |_, _| (), |()| ())
    };
    // This first read also warms the page cache.
    let first = read(Watcher::default())?;
    let shapes = || (first.sources.iter()).map(|source| source.description.notation.shape);

    let check = |backend, unique_solution| {
        let settings = Settings {
            backend,
            unique_solution,
            max_findings: Some(Limit(0)),
            ..Settings::clone(plan)
        };
        let plan = settings.resolve(Job::Check)?;
        rate(|watcher| check(&plan, vec![input()], None, Shown::ANY_WAY, watcher).map(drop))
    };
    let canon = || {
        let plan = Settings::clone(plan).resolve(Job::Canon)?;
        let request = Request::forms(&plan);
        rate(|watcher| result_lines(&plan, vec![input()], &request, watcher, |_| Ok(())).map(drop))
    };
    let can_solve = shapes().all(|shape| shape.order() <= solve::MAX_ORDER);
    let has_forms = plan.grid.rules.is_empty()
        && shapes().all(|shape| {
            plan.form_level()
                .equivalence(shape, plan.backend, 0)
                .is_ok()
        });
    let rates = Rates {
        records: first.records,
        bytes: first.bytes,
        threads: corpus()?.threads(),
        read: rate(|watcher| read(watcher).map(drop))?,
        rules: (Backend::available().into_iter())
            .map(|backend| Ok((backend, check(backend, false)?)))
            .collect::<Result<_>>()?,
        unique_solution: can_solve.then(|| check(plan.backend, true)).transpose()?,
        canon: has_forms.then(canon).transpose()?,
    };
    Ok((rates, first.warnings))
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
