//! What a job gives the scan, and what it gets back.

use std::sync::Arc;

use crate::input::{Batch, Description, Extent};
use crate::support::error::{Error, Result};

/// An input that is being read.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: Arc<str>,
    pub description: Description,
    pub is_reference: bool,
}

impl Source {
    /// Says so if the input has a count line, and that is not the number of its records.
    pub(super) fn miscount(&self, records: u64) -> Option<String> {
        let declared = self
            .description
            .declared_count
            .filter(|&declared| declared != records)?;
        Some(format!(
            "the number of records is {records}, but its count line says {declared}"
        ))
    }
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
