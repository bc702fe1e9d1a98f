//! The values of the options that say what to check.

use std::borrow::Cow;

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
    /// What counts as the same record. Every level includes `Exact`. `Solution` and `MainClass`
    /// include `Isomorphic`.
    #[derive(Default)]
    pub enum Match {
        /// The same cells.
        Exact = "exact",
        /// Isomorphic Sudoku, up to order 25, or isotopic Latin squares, up to order 32.
        #[default]
        Isomorphic = "isomorphic" | "isotopic",
        /// Isomorphic solutions, among puzzles with exactly one.
        Solution = "solution",
        /// The same solution, among puzzles with exactly one. For every kind and order.
        ExactSolution = "exact-solution",
        /// Latin squares that are isotopic once rows, columns and symbols may trade places.
        MainClass = "main-class",
    }
}

impl Match {
    /// The levels at which a match is looked for, the closest first.
    pub(crate) fn stages(self) -> &'static [Self] {
        match self {
            Self::Exact => &[Self::Exact],
            Self::Isomorphic => &[Self::Exact, Self::Isomorphic],
            Self::Solution => &[Self::Exact, Self::Isomorphic, Self::Solution],
            Self::ExactSolution => &[Self::Exact, Self::ExactSolution],
            Self::MainClass => &[Self::Exact, Self::Isomorphic, Self::MainClass],
        }
    }

    pub(crate) fn is_by_solution(self) -> bool {
        matches!(self, Self::Solution | Self::ExactSolution)
    }

    /// Whether it is a level of the canonical forms that `canon` prints.
    pub(crate) fn is_by_form(self) -> bool {
        matches!(self, Self::Isomorphic | Self::MainClass)
    }
}

named_enum! {
    /// A column that `export` can add.
    pub(crate) enum Added {
        Clues = "clues",
        Codes = "codes",
        Solution = "solution",
        Solutions = "solutions",
        Canonical = "canonical",
        Rating = "rating",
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

    /// Each record's codes that are not ignored.
    pub fn without<'c>(&self, records: &'c [Codes]) -> Cow<'c, [Codes]> {
        match self.findings.is_empty() {
            true => records.into(),
            false => records
                .iter()
                .map(|&codes| codes & !self.findings)
                .collect(),
        }
    }
}
