//! The values of the options that say what to check.

use crate::finding::{Code, Codes, WarningCode};
use crate::support::names::named_enum;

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

named_enum! {
    /// What counts as the same record. Each level includes those before it.
    #[derive(Default)]
    pub enum Match {
        /// The same cells.
        Exact = "exact",
        /// The same minlex form. For Sudoku of orders 4, 6 and 9.
        #[default]
        Isomorphic = "isomorphic",
        /// Isomorphic solutions, among puzzles with exactly one.
        Solution = "solution",
    }
}

named_enum! {
    /// A column that is worked out from the puzzle.
    pub(crate) enum Computed {
        Clues = "@clues",
        Rating = "@rating",
    }
}

/// The codes of `--ignore`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ignored {
    pub findings: Codes,
    pub warnings: Vec<WarningCode>,
}

impl Ignored {
    pub fn all() -> Self {
        Self {
            findings: Codes::of(Code::ALL),
            warnings: WarningCode::ALL.to_vec(),
        }
    }

    /// In the order of the codes' definitions.
    pub fn names(&self) -> Vec<&'static str> {
        let warnings = (WarningCode::ALL.iter()).filter(|code| self.warnings.contains(code));
        let findings = self.findings.iter().map(Code::name);
        findings.chain(warnings.map(|code| code.name())).collect()
    }

    /// Takes the ignored codes out of each record's.
    pub fn remove_from(&self, records: &mut [Codes]) {
        if !self.findings.is_empty() {
            (records.iter_mut()).for_each(|codes| *codes = *codes & !self.findings);
        }
    }
}
