//! Turns files, streams and buffers into batches of records.
//!
//! ```text
//! source   walk folders, map or read, unwrap gzip, zstd, zip and UTF-16   -> a feed of bytes
//! detect   settle format, columns, shape and symbols from the first records -> a reader
//! split    cut the feed between records                                    -> pieces
//! format   read a piece, on any thread                                     -> batches
//! ```
//!
//! A grid in a batch is well-formed: it has the right length, and only symbols and blanks. Any
//! other record carries a [`Defect`]. Failures here are `io::Error`s, to which the engine adds the
//! input's name.

mod batch;
mod defect;
mod detect;
mod format;
mod notation;
mod open;
mod pair;
mod piece;
mod source;
mod split;
mod text;
mod tokens;
mod verified;

use std::io;
use std::sync::Arc;

use crate::grid::GridOptions;
use crate::settings::SolutionColumn;
use crate::simd::Backend;

pub(crate) use crate::settings::InputFormat;
pub(crate) use batch::{Batch, BatchSpec, Record};
pub(crate) use defect::Defect;
pub(crate) use notation::Notation;
pub(crate) use open::open;
pub(crate) use pair::pair;
pub(crate) use piece::{Extent, Leftovers, Piece, Pieces};
pub(crate) use source::{Input, Origin, Selection, expand};
#[cfg(feature = "embed")]
pub(crate) use {format::memory, notation::Style};

/// The most bytes in a record. A longer one is a finding, and is never held whole.
pub(crate) const MAX_RECORD_BYTES: usize = 1 << 20;

/// What the caller says about how to read. What is left out is detected.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReadOptions {
    pub grid: GridOptions,
    pub format: InputFormat,
    pub column: Option<String>,
    pub solution_column: SolutionColumn,
    pub group_by: Option<String>,
    pub purpose: Purpose,
    pub map_files: bool,
    pub backend: Backend,
}

impl ReadOptions {
    /// The options that name a column, with their values.
    fn named_columns(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let solution = self.solution_column.name();
        let options = [
            (
                self.purpose.column_option(),
                self.column
                    .as_deref()
                    .filter(|_| !matches!(self.purpose, Purpose::References)),
            ),
            (self.purpose.solution_option(), solution),
            ("--group-by", self.group_by.as_deref()),
        ];
        options
            .into_iter()
            .filter_map(|(option, name)| Some((option, name?)))
    }

    /// The order, where it is known before the input is seen.
    fn order(&self) -> Option<usize> {
        let shape = self.purpose.notation().map(|notation| notation.shape);
        shape
            .or_else(|| self.grid.shape().ok().flatten())
            .map(|shape| shape.order())
    }
}

/// What an input's grids are for.
#[derive(Clone, Debug, Default)]
pub(crate) enum Purpose {
    #[default]
    Puzzles,
    /// Puzzles, whose solution column holds a solver's answers in any notation.
    PuzzlesWithAnswers,
    /// Puzzles to compare others with. They need not have the others' `--column` or `--blank`.
    References,
    /// The solutions of puzzles that are written in this notation.
    Solutions(Arc<Notation>),
    /// Like solutions, but every line counts, so that an empty answer shifts no later one.
    Answers(Arc<Notation>),
}

impl Purpose {
    /// The notation that the puzzles' file has settled.
    fn notation(&self) -> Option<&Notation> {
        match self {
            Self::Solutions(notation) | Self::Answers(notation) => Some(notation),
            Self::Puzzles | Self::PuzzlesWithAnswers | Self::References => None,
        }
    }

    /// What notes and errors call the grids of a record's first field.
    fn role(&self) -> &'static str {
        match self {
            Self::Solutions(_) => "solution",
            Self::Answers(_) => "answer",
            Self::Puzzles | Self::PuzzlesWithAnswers | Self::References => "puzzle",
        }
    }

    /// The option behind [`ReadOptions::column`].
    fn column_option(&self) -> &'static str {
        match self {
            Self::Answers(_) => "--prediction-column",
            _ => "--column",
        }
    }

    /// The option behind [`ReadOptions::solution_column`].
    fn solution_option(&self) -> &'static str {
        match self {
            Self::PuzzlesWithAnswers => "--prediction-column",
            _ => "--solution-column",
        }
    }

    fn counts_every_line(&self) -> bool {
        matches!(self, Self::Answers(_))
    }
}

/// What was settled about one input.
#[derive(Clone, Debug)]
pub(crate) struct Description {
    pub format: InputFormat,
    pub notation: Arc<Notation>,
    pub has_solutions: bool,
    /// The line where the first piece starts. None where there are no lines.
    pub first_line: Option<u64>,
    /// What a count line promises.
    pub declared_count: Option<u64>,
    /// The bytes of content, where known, for showing progress.
    pub size: Option<u64>,
    pub framing: Framing,
    pub notes: Vec<String>,
    /// Those of the notes that own up to lines before the first record.
    pub skipped: Vec<String>,
}

impl Description {
    fn new(format: InputFormat, notation: &Arc<Notation>) -> Self {
        Self {
            format,
            notation: Arc::clone(notation),
            has_solutions: false,
            first_line: None,
            declared_count: None,
            size: None,
            framing: Framing {
                form: format.to_string(),
                ..Framing::default()
            },
            notes: notation.notes.clone(),
            skipped: Vec::new(),
        }
    }
}

/// What it takes to write an input's records to another file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Framing {
    /// Inputs can share an output when this is equal.
    pub form: String,
    pub header: Vec<u8>,
    /// Whether records follow each other without line ends.
    pub is_packed: bool,
    /// Set for UTF-16, whose records were read as UTF-8.
    pub utf16: Option<ByteOrder>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ByteOrder {
    Little,
    Big,
}

/// An input that is ready to be read.
pub(crate) struct Opened<'a> {
    pub description: Description,
    pub pieces: Box<dyn Pieces<'a> + 'a>,
}

/// An input that cannot be read as it is.
fn refusal(message: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message.to_string())
}
