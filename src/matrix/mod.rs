//! Matrices of exact numbers: their classes, and the block construction of a Sudoku grid.

mod classes;
mod construct;
mod entry;
mod magic;
mod parse;

use std::fmt;
use std::str::FromStr;

use crate::grid::Shape;
use crate::support::error::{Error, Result};
use crate::support::random::Random;
use entry::Entry;

pub use classes::{Classification, MatrixClass};
pub(crate) use construct::block_indices;
pub(crate) use parse::for_each_matrix;

/// A matrix of integers, fractions and decimals of any size, compared exactly.
///
/// ```
/// use sudokulint::{Matrix, MatrixClass};
///
/// let matrix: Matrix = "8 1 6; 3 5 7; 4 9 2".parse()?;
/// assert_eq!(matrix.classify()?.sum(), Some("15"));
///
/// let grid = matrix.construct()?;
/// assert!(grid.classify()?.classes().contains(&MatrixClass::Sudoku));
/// # Ok::<(), sudokulint::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix {
    columns: usize,
    /// In row order, and never empty.
    entries: Vec<Entry>,
}

impl Matrix {
    /// Reads every matrix in a text. An empty line, or its closing bracket, ends a matrix.
    ///
    /// Spaces, tabs or commas part entries; line ends, `;` or brackets part rows; `#` starts a
    /// comment.
    ///
    /// # Errors
    /// When there is no matrix, an entry is no number, or rows differ in length.
    pub fn parse_all(text: &str) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for_each_matrix(text, |_line, matrix| {
            all.push(matrix);
            Ok(())
        })?;
        Ok(all)
    }

    /// The numbers from 1 to `rows * columns`: in row order, or shuffled by a seed.
    ///
    /// # Errors
    /// When that product, the order of the constructed grid, is outside 1 to 255.
    pub fn consecutive(rows: usize, columns: usize, seed: Option<u64>) -> Result<Self> {
        let mut numbers: Vec<_> = (1..=Shape::sudoku(rows, columns)?.order()).collect();
        if let Some(seed) = seed {
            Random::new(seed, 0).shuffle(&mut numbers);
        }
        Ok(Self::of_integers(columns, numbers))
    }

    /// A normal magic square: the textbook one of its order, or a rearrangement drawn from a seed.
    ///
    /// # Errors
    /// When the order is 2, which has none, or outside 1 to 255.
    pub fn magic(order: usize, seed: Option<u64>) -> Result<Self> {
        let mut numbers = magic::square(order)?;
        if let Some(seed) = seed {
            numbers = magic::rearranged(&numbers, order, &mut Random::new(seed, 0));
        }
        Ok(Self::of_integers(order, numbers))
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.entries.len() / self.columns
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The entries in row order: integers in plain digits, other numbers as they were written.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &str> {
        self.entries.iter().map(Entry::text)
    }

    fn of_integers(columns: usize, numbers: Vec<usize>) -> Self {
        let entries = numbers.into_iter().map(Entry::from).collect();
        Self { columns, entries }
    }

    /// The position of an entry, as `r1c4`.
    fn place(&self, index: usize) -> String {
        format!("r{}c{}", index / self.columns + 1, index % self.columns + 1)
    }
}

/// Reads exactly one matrix, written as for [`Matrix::parse_all`].
impl FromStr for Matrix {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match <[Self; 1]>::try_from(Self::parse_all(text)?) {
            Ok([matrix]) => Ok(matrix),
            Err(all) => Err(Error::invalid(format!(
                "{} matrices where one is wanted; an empty line or a closing bracket ends a matrix",
                all.len()
            ))),
        }
    }
}

/// Rows of spaced entries, without a last line end.
impl fmt::Display for Matrix {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, entry) in self.entries().enumerate() {
            let gap = match (index, index % self.columns) {
                (0, _) => "",
                (_, 0) => "\n",
                _ => " ",
            };
            write!(out, "{gap}{entry}")?;
        }
        Ok(())
    }
}
