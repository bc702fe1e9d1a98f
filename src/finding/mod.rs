//! Codes, places and evidence, as data.

mod code;
mod drawing;
mod warning;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::grid::{Alphabet, Cell, RuleSet, Shape};

pub use code::Code;
pub(crate) use code::Codes;
pub(crate) use drawing::{Drawing, Figure, Figures, Role};
pub use warning::{Warning, WarningCode};

/// Larger grids are of no use to the eye, and would make findings huge.
const MAX_DRAWN_ORDER: usize = 64;

/// One fault of a record or a file. It prints as `PATH:LINE: CODE: MESSAGE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding(pub(crate) Entry);

/// A finding's content. It is apart from [`Finding`] to keep its spill format out of the API.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub place: Place,
    /// An index into `Code::ALL`.
    code: u8,
    /// Rows and columns from 1.
    cells: Vec<[u8; 2]>,
    pub message: String,
    /// The record that this one matches.
    pub other: Option<Box<Place>>,
    pub transformation: Option<Box<Rearrangement>>,
    pub drawings: Vec<Drawing>,
}

/// All of an entry but its place, without copies of what every entry has.
#[derive(Serialize, Deserialize)]
pub(crate) struct Body<'a> {
    code: u8,
    cells: &'a [u8],
    message: &'a str,
    other: Cow<'a, Option<Box<Place>>>,
    transformation: Cow<'a, Option<Box<Rearrangement>>>,
    drawings: Cow<'a, [Drawing]>,
}

/// Where a record is. It prints as `PATH:LINE`, with the record's number where there are no lines.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub path: Arc<str>,
    pub line: Option<u64>,
    pub record: Option<u64>,
}

impl Place {
    /// The path of a finding that is about no one file.
    pub const ALL_INPUTS: &str = "(all inputs)";
}

/// What turns the other record into this one: transpose it if so marked, then row `i` of the
/// result is row `rows[i]`, likewise columns, and symbols are renamed. Numbers count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rearrangement {
    pub transposed: bool,
    /// In its place where symbols trade places with rows or columns: the axes, from 0, that become
    /// the row, the column and the symbol.
    pub conjugate: Option<[usize; 3]>,
    pub rows: Vec<u8>,
    pub columns: Vec<u8>,
    /// The symbol of rank `i + 1` becomes the symbol of rank `symbols[i]`.
    pub symbols: Vec<u8>,
}

impl Rearrangement {
    pub const AXES: [&str; 3] = ["row", "column", "symbol"];
}

impl Entry {
    /// A finding whose place is still to be filled in.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            place: Place::default(),
            code: code as u8,
            cells: Vec::new(),
            message: message.into(),
            other: None,
            transformation: None,
            drawings: Vec::new(),
        }
    }

    pub fn code(&self) -> Code {
        Code::ALL[usize::from(self.code)]
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.cells
            .iter()
            .map(|&[row, column]| Cell::new(row, column))
    }

    pub fn body(&self) -> Body<'_> {
        Body {
            code: self.code,
            cells: self.cells.as_flattened(),
            message: &self.message,
            other: Cow::Borrowed(&self.other),
            transformation: Cow::Borrowed(&self.transformation),
            drawings: Cow::Borrowed(&self.drawings),
        }
    }

    pub fn set_body(&mut self, body: Body<'_>) {
        self.code = body.code;
        body.cells.as_chunks().0.clone_into(&mut self.cells);
        body.message.clone_into(&mut self.message);
        self.other = body.other.into_owned();
        self.transformation = body.transformation.into_owned();
        self.drawings = body.drawings.into_owned();
    }

    pub fn with_cells(mut self, shape: Shape, indices: &[usize]) -> Self {
        let cells = indices.iter().map(|&index| shape.cell(index));
        self.cells = cells
            .map(|cell| [cell.row() as u8, cell.column() as u8])
            .collect();
        self
    }

    /// Adds a drawing, with the finding's cells marked. The alphabet must be a dotted one.
    pub fn with_drawing(
        mut self,
        role: Role,
        rules: &RuleSet,
        alphabet: &Alphabet,
        cells: &[u8],
    ) -> Self {
        let (shape, order) = (rules.shape(), rules.shape().order());
        if order <= MAX_DRAWN_ORDER {
            let index =
                |&[row, column]: &[u8; 2]| usize::from(row - 1) * order + usize::from(column - 1);
            self.drawings.push(Drawing {
                role,
                order,
                box_size: shape.box_size(),
                line: alphabet.line(cells),
                marked: self.cells.iter().map(index).collect(),
                figures: Figures::new(rules, alphabet).map(Box::new),
            });
        }
        self
    }
}

impl Finding {
    /// What is wrong.
    pub fn code(&self) -> Code {
        self.0.code()
    }

    /// The input's name.
    pub fn path(&self) -> &str {
        &self.0.place.path
    }

    /// The physical line where the record starts, from 1, if the input has lines.
    pub fn line(&self) -> Option<u64> {
        self.0.place.line
    }

    /// The record's number in its file, from 1. A finding about a whole file has none.
    pub fn record(&self) -> Option<u64> {
        self.0.place.record
    }

    /// The cells at fault.
    pub fn cells(&self) -> Vec<Cell> {
        self.0.cells().collect()
    }

    /// The explanation, for people. Its wording may change.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line.or(self.record) {
            Some(number) => write!(out, "{}:{number}", self.path),
            None => out.write_str(&self.path),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}: {}", self.0.place, self.code(), self.message())
    }
}
