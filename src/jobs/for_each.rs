//! Each record's results, in order, for a caller with a sink of its own.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::until_failure;
use crate::analysis::{Request, Results};
use crate::engine::{Corpus, Event, Source, Watcher};
use crate::finding::Warning;
use crate::support::error::Result;

/// What a run covered.
#[derive(Default)]
pub(crate) struct Coverage {
    pub sources: Vec<Arc<Source>>,
    pub records: u64,
    pub bytes: u64,
    pub warnings: Vec<Warning>,
}

/// Any failure to read fails the call, as `--strict` does.
pub(crate) fn for_each<T: Send>(
    corpus: Corpus<'_, '_>,
    request: &Request,
    watcher: Watcher<'_>,
    prepare: impl Fn(Results, &Source) -> T + Sync,
    mut take: impl FnMut(T) + Send,
) -> Result<Coverage> {
    let (plan, mut coverage) = (corpus.plan, Coverage::default());
    corpus.run(request, watcher, prepare, |event| {
        match event {
            Event::Remarks(remarks) => coverage.warnings.extend(remarks.warnings),
            Event::Failure(error) => return until_failure(Err(error)),
            Event::Begin(source) => coverage.sources.push(source),
            Event::Piece(prepared, span) => {
                coverage.bytes += span.bytes;
                take(prepared);
            }
            Event::End(ending) => {
                coverage.records += ending.records;
                coverage.warnings.extend(ending.remarks.warnings);
                return until_failure(ending.error.map_or(Ok(()), Err));
            }
        }
        ControlFlow::Continue(())
    })?;
    plan.weigh(&mut coverage.warnings)?;
    Ok(coverage)
}
