//! Runs a job over a corpus, on all cores, with results that do not depend on them.
//!
//! `scan` is what all jobs share: it opens the inputs one after another, has workers read their
//! pieces, and hands the results over in input order. The jobs are `checker`, `answers` and `score`.

mod answers;
mod bench;
mod check_job;
mod checker;
mod corpus;
mod deferred;
mod groups;
mod job;
mod ledger;
mod report;
mod run;
mod scan;
mod score;
mod sorter;
mod spool;
#[cfg(test)]
mod tests;
mod watcher;

pub(crate) use answers::write_answers;
pub(crate) use bench::{Rates, bench};
pub use checker::Checker;
pub(crate) use corpus::{Corpus, Task};
pub(crate) use job::{Demands, Event, Job, Source};
#[cfg(test)]
pub(crate) use report::FindingList;
pub use report::Report;
pub(crate) use report::{FileReport, Group, Matching, RunFigures};
pub(crate) use scan::scan_whole;
pub(crate) use score::{Predictions, Score, Scores, score};
pub(crate) use watcher::{Progress, Watcher};
