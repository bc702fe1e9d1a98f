//! One pass from a batch of records to columns of results.
//!
//! ```text
//! batch ─ rule check ─▶ codes, clues
//!             └─ the usable puzzles, decoded ─ solver ─▶ codes, counts, solutions, keys, grades
//!                                                   └─ one solution ─ rater ─▶ codes, difficulties
//! ```
//!
//! A [`Request`] names the columns, and one that is not asked for costs nothing. The verdict is
//! fast and the explanation is slow, so every record gets its codes, and only the findings that
//! will be listed are written out.

mod analyzer;
mod by_order;
mod cells;
mod explain;
mod explain_match;
mod explain_variant;
mod grade;
mod identity;
mod journal;
mod keys;
mod rating;
mod request;
mod results;
mod selected;
mod symmetry;
#[cfg(test)]
mod tests;

pub(crate) use analyzer::Analyzer;
pub(crate) use by_order::Analyzers;
pub(crate) use explain_match::{explain_match, match_code};
pub(crate) use grade::{Grade, right_blanks};
pub(crate) use request::{Detail, Request};
pub(crate) use results::{Explained, GridColumn, GroupColumn, NO_CLUES, Results};
