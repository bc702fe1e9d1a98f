//! Shapes, symbols, cells and units.
//!
//! Inside the crate a grid is its cells in row order, one byte each: 0 for a blank, else the
//! symbol's rank from 1.

mod alphabet;
mod builder;
mod coding;
mod flaw;
mod options;
mod part;
mod rule;
mod rule_set;
mod shape;
mod spelling;
mod symmetry;

use std::fmt;
use std::str::FromStr;

use crate::support::error::{Error, Result};

pub(crate) use alphabet::{Alphabet, characters, numbers, parse_integer, parse_symbols};
pub(crate) use coding::Coding;
pub(crate) use flaw::Flaw;
pub(crate) use options::GridOptions;
pub(crate) use part::{Part, PartKind};
pub use rule::Rule;
pub(crate) use rule::{CommonRules, NamedRules, RegionMap, number_bytes, number_labels};
pub use rule_set::RuleSet;
pub(crate) use rule_set::UNCAGED;
pub use shape::{Cell, Kind, Shape};
pub(crate) use shape::{MAX_ORDER, Unit, parse_box, square_side, squarest_box_rows};
pub(crate) use symmetry::Motion;
pub use symmetry::Symmetry;

/// The symbols of orders that fit one character a cell, unless the user names others.
pub(crate) const DEFAULT_SYMBOLS: &[u8] = b"123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// One grid: a shape, and cells that are blank or hold one of its symbols.
///
/// ```
/// use sudokulint::{Grid, Shape};
///
/// let grid: Grid = "1...34..2.4....1".parse()?;
/// assert_eq!(grid.shape(), Shape::sudoku(2, 2)?);
/// assert_eq!(grid.cells()[..5], [1, 0, 0, 0, 3]);
/// # Ok::<(), sudokulint::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    shape: Shape,
    cells: Vec<u8>,
}

impl Grid {
    /// Makes a grid from its cells in row order: 0 for a blank, else 1 up to the order.
    ///
    /// # Errors
    /// When the number of cells or a value does not fit the shape.
    pub fn new(shape: Shape, cells: impl Into<Vec<u8>>) -> Result<Self> {
        let cells = cells.into();
        let (found, expected) = (cells.len(), shape.cell_count());
        if found != expected {
            return Err(Error::invalid(format!(
                "{found} cells, but a {shape} has {expected}"
            )));
        }
        match cells
            .iter()
            .position(|&value| usize::from(value) > shape.order())
        {
            Some(index) => Err(Error::invalid(format!(
                "{} at {} is no symbol of a {shape}",
                cells[index],
                shape.cell(index)
            ))),
            None => Ok(Self { shape, cells }),
        }
    }

    /// The kind, order and boxes.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The cells in row order: 0 for a blank, else 1 up to the order.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }
}

/// Reads a one-line Sudoku with the squarest box, symbols `1-9A-Z`, and `.` or `0` for a blank.
impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let value = |mark: char| match mark {
            '.' => Ok(0),
            _ => (mark.to_digit(36).map(|digit| digit as u8))
                .ok_or_else(|| Error::invalid(format!("{mark:?} is neither a symbol nor a blank"))),
        };
        let cells = text.trim().chars().map(value).collect::<Result<Vec<_>>>()?;
        let order = square_side(cells.len())
            .ok_or_else(|| Error::invalid(format!("{} cells do not make a square", cells.len())))?;
        Self::new(Shape::new(Kind::Sudoku, order)?, cells)
    }
}

/// One line with `.` for a blank: `1-9A-Z` up to order 35, and spaced numbers above.
impl fmt::Display for Grid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spaced = self.shape.order() > DEFAULT_SYMBOLS.len();
        for (index, &value) in self.cells.iter().enumerate() {
            let gap = if spaced && index > 0 { " " } else { "" };
            match value {
                0 => write!(out, "{gap}.")?,
                _ if spaced => write!(out, "{gap}{value}")?,
                _ => write!(
                    out,
                    "{}",
                    char::from(DEFAULT_SYMBOLS[usize::from(value) - 1])
                )?,
            }
        }
        Ok(())
    }
}
