//! Runs a job over a corpus: the thread pool, the ordered merge and progress.

mod report;
mod spool;

pub use report::Report;
pub(crate) use report::{FileReport, FindingList, Group, Matching, RunFigures};
