//! Finding codes, and sets of them.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use crate::support::names::named_enum;

named_enum! {
    /// What is wrong with a record. `docs/checks.md` explains each.
    pub enum Code {
        /// Broken syntax, or the puzzle field is missing.
        BadRecord = "bad-record",
        /// The wrong number of cells.
        BadLength = "bad-length",
        /// A cell is neither a symbol nor a blank.
        BadSymbol = "bad-symbol",
        /// A symbol twice in a row.
        RowConflict = "row-conflict",
        /// A symbol twice in a column.
        ColumnConflict = "column-conflict",
        /// A symbol twice in a box.
        BoxConflict = "box-conflict",
        /// A blank, where grids must be complete.
        Incomplete = "incomplete",
        /// The number of clues is outside the range asked for.
        ClueCount = "clue-count",
        /// The solution is missing, or is no grid.
        SolutionMalformed = "solution-malformed",
        /// The solution has a blank.
        SolutionIncomplete = "solution-incomplete",
        /// The solution breaks a rule.
        SolutionConflict = "solution-conflict",
        /// The solution changes or drops a clue.
        SolutionMismatch = "solution-mismatch",
        /// The puzzle cannot be solved.
        NoSolution = "no-solution",
        /// The puzzle has more than one solution.
        MultipleSolutions = "multiple-solutions",
        /// A clue can go, and the solution stays unique.
        NotMinimal = "not-minimal",
        /// The search budget ran out.
        Undecided = "undecided",
        /// The same cells as an earlier record.
        Duplicate = "duplicate",
        /// Isomorphic to an earlier record.
        Isomorph = "isomorph",
        /// The solution matches an earlier record's.
        SharedSolution = "shared-solution",
        /// The same cells as a record of the other collection.
        OverlapDuplicate = "overlap-duplicate",
        /// Isomorphic to a record of the other collection.
        OverlapIsomorph = "overlap-isomorph",
        /// The solution matches that of a record of the other collection.
        OverlapSolution = "overlap-solution",
        /// A file has another number of records than it should.
        RecordCount = "record-count",
        /// The difficulty is outside the range asked for.
        Rating = "rating",
        /// The pattern of clues lacks the symmetry asked for.
        Asymmetric = "asymmetric",
        /// A symbol twice in an extra unit, a region or a cage.
        UnitConflict = "unit-conflict",
        /// Two cells break a rule about neighbours.
        PairConflict = "pair-conflict",
        /// A cage is full with another sum, or already over its sum.
        CageSum = "cage-sum",
        /// The record's regions, cages or other rules are malformed.
        BadRules = "bad-rules",
        /// The record has a rule that is not checked.
        UnsupportedRule = "unsupported-rule",
        /// The corpus has another fingerprint than it should.
        Fingerprint = "fingerprint",
        /// In the main class of an earlier record.
        SameMainClass = "same-main-class",
        /// In the main class of a record of the other collection.
        OverlapMainClass = "overlap-main-class",
    }
}

/// A set of codes, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Codes(u64);

impl Codes {
    pub const NONE: Self = Self(0);
    pub const MALFORMED: Self = Self::of(&[
        Code::BadRecord,
        Code::BadLength,
        Code::BadSymbol,
        Code::BadRules,
    ]);
    pub const CONFLICTS: Self = Self::of(&[
        Code::RowConflict,
        Code::ColumnConflict,
        Code::BoxConflict,
        Code::UnitConflict,
        Code::PairConflict,
        Code::CageSum,
    ]);
    /// A record with no other code than these is neither valid nor invalid.
    pub const UNDECIDED: Self = Self::of(&[Code::Undecided, Code::UnsupportedRule]);
    pub const SOLUTION: Self = Self::of(&[
        Code::SolutionMalformed,
        Code::SolutionIncomplete,
        Code::SolutionConflict,
        Code::SolutionMismatch,
    ]);
    /// A record with one of these is neither solved nor matched.
    pub const UNUSABLE: Self =
        Self(Self::MALFORMED.0 | Self::CONFLICTS.0 | Self::of(&[Code::UnsupportedRule]).0);
    pub const REPEATS: Self = Self::of(&[
        Code::Duplicate,
        Code::Isomorph,
        Code::SharedSolution,
        Code::SameMainClass,
    ]);
    pub const OVERLAPS: Self = Self::of(&[
        Code::OverlapDuplicate,
        Code::OverlapIsomorph,
        Code::OverlapSolution,
        Code::OverlapMainClass,
    ]);

    pub const fn of(codes: &[Code]) -> Self {
        match codes {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    /// The code alone if `condition` holds, without a branch.
    #[inline(always)]
    pub fn when(condition: bool, code: Code) -> Self {
        Self(u64::from(condition) << code as u32)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn has(self, code: Code) -> bool {
        self.meets(code.into())
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// In the order of [`Code`].
    pub fn iter(self) -> impl Iterator<Item = Code> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let code = Code::ALL.get(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(*code)
        })
    }
}

impl From<Code> for Codes {
    #[inline(always)]
    fn from(code: Code) -> Self {
        Self::when(true, code)
    }
}

impl BitOr for Codes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Codes {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Codes {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Codes {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}
