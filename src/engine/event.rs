//! What the engine tells a sink.

use std::ops::ControlFlow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Remarks;
use crate::finding::Place;
use crate::input::Description;
use crate::support::error::{Error, Result};

/// A sink breaks to end the run early, with or without an error.
pub(crate) type Flow = ControlFlow<Result<()>>;

/// Events come in input order. Each `Begin` has an `End`, unless the run stops.
pub(crate) enum Event<T> {
    /// About no input whose records follow: a folder, say, or a collection of `--against`.
    Remarks(Remarks),
    /// The same for an error, such as an input that cannot be opened.
    Failure(Error),
    Begin(Arc<Source>),
    /// What some records of the current input came to.
    Piece(T, Span),
    End(Ending),
}

impl<T> Event<T> {
    pub(super) fn map<U>(self, change: impl FnOnce(T) -> U) -> Event<U> {
        match self {
            Self::Remarks(remarks) => Event::Remarks(remarks),
            Self::Failure(error) => Event::Failure(error),
            Self::Begin(source) => Event::Begin(source),
            Self::Piece(piece, span) => Event::Piece(change(piece), span),
            Self::End(ending) => Event::End(ending),
        }
    }
}

/// An input that is being read.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: Arc<str>,
    pub description: Description,
    pub is_reference: bool,
    /// The second file, if the solutions or answers are in one.
    pub partner: Option<Box<Source>>,
}

/// Where a piece lies in its input.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Span {
    /// The records and the lines of the pieces before it.
    pub records_before: u64,
    pub lines_before: u64,
    pub bytes: u64,
    /// More bytes of the last record before, which is too long to be held whole.
    pub overflow: Vec<u8>,
}

/// How an input ended.
pub(crate) struct Ending {
    pub source: Arc<Source>,
    pub records: u64,
    /// How many solutions or answers the second file had.
    pub partner_records: Option<u64>,
    /// What count lines and headers promise, of the input and of the second file.
    pub declared: Option<u64>,
    pub partner_declared: Option<u64>,
    pub remarks: Remarks,
    /// Set if the input was not read whole, or has no records.
    pub error: Option<Error>,
}

impl Source {
    /// Stands for the input of a run that has none.
    pub fn without_records() -> Self {
        Self {
            name: "".into(),
            description: Description::of_nothing(),
            is_reference: false,
            partner: None,
        }
    }

    /// Where a record is, given its index and its line within the pieces, both from 0.
    pub(super) fn place(&self, index: u64, line: u64) -> Place {
        Place {
            path: Arc::clone(&self.name),
            line: self.description.first_line.map(|first| first + line),
            record: Some(index + 1),
        }
    }
}

impl Span {
    /// Where a record is, given its index and its line within this piece.
    pub fn place(&self, source: &Source, index: u32, line: u32) -> Place {
        source.place(
            self.records_before + u64::from(index),
            self.lines_before + u64::from(line),
        )
    }
}

impl Ending {
    /// Says so if the input has a count line, and that is not the number of its records.
    pub fn miscount(&self) -> Option<String> {
        let (records, declared) = (self.records, self.declared?);
        (records != declared).then(|| {
            format!("the number of records is {records}, but its count line says {declared}")
        })
    }
}
