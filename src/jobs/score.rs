//! `score`: a model's or a solver's answers to their figures.

use super::until_failure;
use crate::analysis::{Grade, Request, Results};
use crate::engine::{Corpus, Event, Watcher};
use crate::output::{Scores, ScoresBuilder};
use crate::support::error::{Error, Result};
use crate::support::output_file::refuse_overwriting;

/// The figures, and whether `--strict` accepts them. `visit` sees the grades in order.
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
