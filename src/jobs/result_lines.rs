//! `solve`, `rate` and `canon`: a line for each record, in order.

use crate::analysis::Request;
use crate::engine::{Corpus, Watcher};
use crate::input::Input;
use crate::output::{ResultLines, ResultSummary};
use crate::settings::Plan;
use crate::support::error::Result;
use crate::support::spares::Spares;

/// Hands the lines to `write`, some at a time.
pub(crate) fn result_lines(
    plan: &Plan,
    inputs: Vec<Input<'_>>,
    request: &Request,
    watcher: Watcher<'_>,
    mut write: impl FnMut(&[u8]) -> Result<()> + Send,
) -> Result<ResultSummary> {
    let (mut summary, spares) = (ResultSummary::default(), Spares::default());
    Corpus::new(plan, inputs, None)?.run(
        request,
        watcher,
        |results, source| ResultLines::new(request, &results, source, &spares),
        |event| summary.take(event, &mut write),
    )?;
    let accepted = plan.weigh(&mut summary.warnings);
    summary.errors.extend(accepted.err());
    Ok(summary)
}
