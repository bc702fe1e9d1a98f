//! The sinks, which take the engine's results in order. `--ignore` applies here.

mod corpora;
mod default_symbols;
mod finding_list;
mod fingerprint;
mod groups;
mod records;
pub(crate) mod report;
mod report_builder;
mod report_data;
mod result_lines;
mod scores;
mod tally;

#[cfg(test)]
pub(crate) use finding_list::FindingList;
pub(crate) use records::Destinations;
pub(crate) use report_builder::{Prepared, ReportBuilder};
pub use report_data::Report;
#[cfg(test)]
pub(crate) use report_data::RunFigures;
pub(crate) use report_data::{CorpusReport, FileReport, Group, MatchFigures, PartSize, PartSizes};
pub(crate) use result_lines::{ResultLines, ResultSummary, grid_column};
pub(crate) use scores::{Score, Scores, ScoresBuilder};
pub(crate) use tally::Tally;
pub use tally::Totals;
