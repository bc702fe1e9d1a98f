//! Turns a batch of records into verdicts and findings.

mod tally;

pub use tally::Totals;
pub(crate) use tally::{ClueHistogram, NO_CLUES, Tally};
