//! What a run did not check, though it looks as if it should have.

use std::fmt;
use std::sync::Arc;

use crate::support::names::named_enum;

named_enum! {
    /// Why a run warns. `docs/checks.md` explains each.
    pub enum WarningCode {
        /// Something that looks like puzzle data was not checked.
        UncheckedGrids = "unchecked-grids",
        /// Records bring rules of their own, which were not applied.
        UncheckedRules = "unchecked-rules",
        /// A file grew while it was read.
        ChangedFile = "changed-file",
        /// Answers hold grids within other text, and were graded as wrong.
        UnreadAnswers = "unread-answers",
        /// Puzzles are malformed, and count as unsolved.
        UnreadPuzzles = "unread-puzzles",
        /// A file that is written has no place for some values of the input.
        LostValues = "lost-values",
    }
}

/// A doubt about an input that changes no verdict. It prints as
/// `PATH:LINE: warning: CODE: MESSAGE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub(crate) path: Arc<str>,
    pub(crate) line: Option<u64>,
    pub(crate) code: WarningCode,
    pub(crate) message: String,
}

impl Warning {
    /// What the doubt is.
    pub fn code(&self) -> WarningCode {
        self.code
    }

    /// The input's name.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The first line that it is about, from 1, unless it is about a whole field or file.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The explanation, for people. Its wording may change.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.path)?;
        self.line.map_or(Ok(()), |line| write!(out, ":{line}"))?;
        write!(out, ": warning: {}: {}", self.code, self.message)
    }
}
