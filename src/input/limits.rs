//! The limits of reading, and the error for an input that cannot be read.

use std::io;

/// The most bytes in a record. A longer one is a finding, and is never held whole.
pub(crate) const MAX_RECORD_BYTES: usize = 1 << 20;

/// The records that an input is settled from.
pub(super) const SAMPLE_RECORDS: usize = 1000;

/// The most bytes in that sample, which is fewer records only for the largest orders.
pub(super) const SAMPLE_BYTES: usize = 4 << 20;

/// The most title lines before a grid, or before a file's first record.
pub(super) const MAX_TITLES: usize = 10;

/// Ids, counts and dates are as long as this. Longer text that is nearly all cells is a grid,
/// however damaged.
pub(super) const MAX_NUMBER_LENGTH: usize = 12;

pub(super) fn refusal(message: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message.to_string())
}

/// Of an array of puzzles and that of their solutions, each with its name.
pub(super) fn unequal_lengths(puzzles: (&str, u64), solutions: (&str, u64)) -> io::Error {
    let ((puzzles, count), (solutions, other)) = (puzzles, solutions);
    refusal(format_args!(
        "{puzzles} has {count} puzzles, but {solutions} has {other} solutions; --solution-column none checks the puzzles alone"
    ))
}

/// The refusal of a file that may well be sound, in a form that is not read without help.
pub(super) fn unread_form(message: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, message.to_string())
}

/// The refusal of a sound file that holds something other than grids. A folder may have such files.
pub(super) fn no_grids(message: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, NoGrids(message.to_string()))
}

pub(crate) fn is_no_grids(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|cause| cause.is::<NoGrids>())
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct NoGrids(String);
