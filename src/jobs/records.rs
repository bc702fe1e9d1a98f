//! The jobs that give a result for each record, in order.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::analysis::{Grade, Request, Results};
use crate::engine::{Corpus, Event, Flow, Source, Watcher};
use crate::finding::Warning;
use crate::input::Input;
use crate::output::{AnswerLines, Answered, Scores, ScoresBuilder};
use crate::settings::Plan;
use crate::support::error::{Error, Result};
use crate::support::output_file::refuse_overwriting;
use crate::support::spares::Spares;

/// `solve`, `rate` and `canon`. Hands the lines to `write`, some at a time.
pub(crate) fn answer(
    plan: &Plan,
    inputs: Vec<Input<'_>>,
    request: &Request,
    watcher: Watcher<'_>,
    mut write: impl FnMut(&[u8]) -> Result<()> + Send,
) -> Result<Answered> {
    let (mut answered, spares) = (Answered::default(), Spares::default());
    Corpus::new(plan, inputs, None)?.run(
        request,
        watcher,
        |results, source| AnswerLines::new(request, &results, source, &spares),
        |event| answered.take(event, &mut write),
    )?;
    let accepted = plan.weigh(&mut answered.warnings);
    answered.errors.extend(accepted.err());
    Ok(answered)
}

/// `score`: the figures, and whether `--strict` accepts them. `visit` sees the grades in order.
pub(crate) fn score(
    corpus: Corpus<'_, '_>,
    watcher: Watcher<'_>,
    mut visit: impl FnMut(&[Grade]) + Send,
) -> Result<(Scores, Result<()>)> {
    let plan = corpus.plan;
    if plan.prediction_column.is_none() && !corpus.has_partner() {
        return Err(Error::invalid("give --predictions or --prediction-column"));
    }
    refuse_overwriting(
        &Vec::from_iter(plan.results.as_deref()),
        &Vec::from_iter(corpus.files()),
    )?;
    let mut builder = ScoresBuilder::new(plan)?;
    let take = |event: Event<Results>| {
        if let Event::Piece(results, _) = &event {
            visit(&results.grades);
        }
        until_failure(builder.take(event))
    };
    corpus.run(&Request::grades(plan), watcher, |results, _| results, take)?;
    Ok(builder.finish(plan))
}

/// What a run covered.
#[derive(Default)]
pub(crate) struct Summary {
    pub sources: Vec<Arc<Source>>,
    pub records: u64,
    pub bytes: u64,
    pub warnings: Vec<Warning>,
}

/// For a caller with a sink of its own. Any failure to read fails the call, as `--strict` does.
pub(crate) fn for_each<T: Send>(
    corpus: Corpus<'_, '_>,
    request: &Request,
    watcher: Watcher<'_>,
    prepare: impl Fn(Results, &Source) -> T + Sync,
    mut take: impl FnMut(T) + Send,
) -> Result<Summary> {
    let (plan, mut summary) = (corpus.plan, Summary::default());
    corpus.run(request, watcher, prepare, |event| {
        match event {
            Event::Remarks(remarks) => summary.warnings.extend(remarks.warnings),
            Event::Failure(error) => return until_failure(Err(error)),
            Event::Begin(source) => summary.sources.push(source),
            Event::Piece(prepared, span) => {
                summary.bytes += span.bytes;
                take(prepared);
            }
            Event::End(ending) => {
                summary.records += ending.records;
                summary.warnings.extend(ending.remarks.warnings);
                return until_failure(ending.error.map_or(Ok(()), Err));
            }
        }
        ControlFlow::Continue(())
    })?;
    plan.weigh(&mut summary.warnings)?;
    Ok(summary)
}

fn until_failure(outcome: Result<()>) -> Flow {
    match outcome {
        Ok(()) => ControlFlow::Continue(()),
        failed => ControlFlow::Break(failed),
    }
}
