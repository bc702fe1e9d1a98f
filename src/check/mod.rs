//! Turns a batch of records into verdicts and findings.
//!
//! The verdict is fast and the explanation is slow: `judge` gives every record its codes, and
//! `explain` writes out only the findings that get listed.

mod answer;
mod explain;
mod explain_match;
mod grade;
mod judge;
pub(crate) mod screen;
mod tally;

use std::ops::RangeInclusive;

use crate::dedup::Match;
use crate::finding::Codes;
use crate::solve::DEFAULT_BUDGET;
use crate::support::names::named_enum;

pub(crate) use answer::{Answer, Answerer, Question};
pub(crate) use explain_match::{explain_match, match_code};
pub(crate) use grade::{Grade, Grader};
pub(crate) use judge::Judge;
pub use tally::Totals;
pub(crate) use tally::{ClueHistogram, NO_CLUES, Tally};

named_enum! {
    /// What the solver must prove of each puzzle. Each includes those before it.
    pub enum Proof {
        /// It has a solution.
        Solvable = "solvable",
        /// It has exactly one.
        UniqueSolution = "unique-solution",
        /// No clue can go without a second solution.
        Minimal = "minimal",
    }
}

/// What is asked of each record, beyond the rules.
#[derive(Clone, Debug)]
pub(crate) struct Checks {
    pub complete: bool,
    pub clues: Option<RangeInclusive<usize>>,
    pub proof: Option<Proof>,
    pub budget: u64,
    /// Set when records are to be matched with others.
    pub matching: Option<Match>,
    pub ignored: Codes,
}

impl Default for Checks {
    fn default() -> Self {
        Self {
            complete: false,
            clues: None,
            proof: None,
            budget: DEFAULT_BUDGET,
            matching: None,
            ignored: Codes::NONE,
        }
    }
}

impl Checks {
    pub fn needs_solver(&self) -> bool {
        self.proof.is_some() || self.matching == Some(Match::Solution)
    }
}
