//! The kind, order and boxes of a grid, and the units that follow from them.

use std::fmt;

use crate::support::error::{Error, Result};
use crate::support::names::named_enum;

/// The largest order: a cell is one byte, and 0 is the blank.
pub(crate) const MAX_ORDER: usize = 255;

named_enum! {
    /// Which units may not hold a symbol twice.
    #[derive(Default)]
    pub enum Kind {
        /// Rows, columns and boxes.
        #[default]
        Sudoku = "sudoku",
        /// Rows and columns.
        Latin = "latin",
        /// Rows only.
        RowLatin = "row-latin",
        /// Columns only.
        ColumnLatin = "column-latin",
    }
}

/// A family of cell groups in which no symbol may repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Row,
    Column,
    Box,
}

/// A position in a grid. It prints as `r1c4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    row: u8,
    column: u8,
}

impl Cell {
    pub(crate) fn new(row: u8, column: u8) -> Self {
        Self { row, column }
    }

    /// The row, from 1.
    pub fn row(self) -> usize {
        self.row.into()
    }

    /// The column, from 1.
    pub fn column(self) -> usize {
        self.column.into()
    }
}

impl Cell {
    /// Appends what it prints as.
    pub(crate) fn push_name(self, text: &mut String) {
        for (letter, number) in [('r', self.row), ('c', self.column)] {
            text.push(letter);
            match number {
                0..=9 => text.push(char::from(b'0' + number)),
                _ => text.push_str(itoa::Buffer::new().format(number)),
            }
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut name = String::new();
        self.push_name(&mut name);
        out.write_str(&name)
    }
}

/// The kind, order and boxes of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    kind: Kind,
    order: u8,
    /// 1 for the kinds without boxes.
    box_rows: u8,
}

impl Shape {
    /// The usual 9×9 Sudoku.
    pub const CLASSIC: Self = Self {
        kind: Kind::Sudoku,
        order: 9,
        box_rows: 3,
    };

    /// A shape of this kind and order. A Sudoku gets the squarest box that is no taller than wide.
    ///
    /// # Errors
    /// When the order is outside 1 to 255, or a Sudoku's order is 1 or a prime.
    pub fn new(kind: Kind, order: usize) -> Result<Self> {
        if kind != Kind::Sudoku {
            return Ok(Self {
                kind,
                order: checked_order(order)?,
                box_rows: 1,
            });
        }
        checked_order(order)?;
        match squarest_box_rows(order) {
            Some(rows) => Self::sudoku(rows, order / rows),
            None => Err(Error::invalid(format!(
                "order {order} cannot be cut into Sudoku boxes; \
                 give --kind latin, row-latin or column-latin, or --regions"
            ))),
        }
    }

    /// A Sudoku whose boxes have this many rows and columns.
    ///
    /// # Errors
    /// When their product, the order, is outside 1 to 255.
    pub fn sudoku(box_rows: usize, box_columns: usize) -> Result<Self> {
        let order = checked_order(box_rows.saturating_mul(box_columns))?;
        Ok(Self {
            kind: Kind::Sudoku,
            order,
            box_rows: box_rows as u8,
        })
    }

    /// Which units are judged.
    pub fn kind(self) -> Kind {
        self.kind
    }

    /// The number of rows, of columns and of symbols.
    pub fn order(self) -> usize {
        self.order.into()
    }

    /// The rows and columns of a box, for a Sudoku.
    pub fn box_size(self) -> Option<(usize, usize)> {
        let rows = usize::from(self.box_rows);
        (self.kind == Kind::Sudoku).then(|| (rows, self.order() / rows))
    }

    pub(crate) fn cell_count(self) -> usize {
        self.order() * self.order()
    }

    /// The position of the cell with this index in row order.
    pub(crate) fn cell(self, index: usize) -> Cell {
        Cell {
            row: (index / self.order() + 1) as u8,
            column: (index % self.order() + 1) as u8,
        }
    }

    /// The families of units that this kind judges.
    pub(crate) fn units(self) -> &'static [Unit] {
        match self.kind {
            Kind::Sudoku => &[Unit::Row, Unit::Column, Unit::Box],
            Kind::Latin => &[Unit::Row, Unit::Column],
            Kind::RowLatin => &[Unit::Row],
            Kind::ColumnLatin => &[Unit::Column],
        }
    }

    /// The number, from 0, of the unit of this family that holds a cell.
    pub(crate) fn unit_of(self, unit: Unit, index: usize) -> usize {
        let (row, column) = (index / self.order(), index % self.order());
        let height = usize::from(self.box_rows);
        match unit {
            Unit::Row => row,
            Unit::Column => column,
            Unit::Box => row / height * height + column / (self.order() / height),
        }
    }

    /// The cell indices of one unit, in row order.
    pub(crate) fn unit_cells(
        self,
        unit: Unit,
        number: usize,
    ) -> impl Iterator<Item = usize> + Clone {
        let (order, height) = (self.order(), usize::from(self.box_rows));
        let (mut next, width) = match unit {
            Unit::Row => (number * order, order),
            Unit::Column => (number, 1),
            Unit::Box => {
                let width = order / height;
                (
                    number / height * height * order + number % height * width,
                    width,
                )
            }
        };
        let mut left = width;
        (0..order).map(move |_| {
            let cell = next;
            (next, left) = match left {
                1 => (next + 1 + order - width, width),
                _ => (next + 1, left - 1),
            };
            cell
        })
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{0}x{0} ", self.order)?;
        match (self.box_size(), self.kind) {
            (Some((rows, columns)), _) => write!(out, "Sudoku with {rows}x{columns} boxes"),
            (_, Kind::RowLatin) => out.write_str("row-Latin square"),
            (_, Kind::ColumnLatin) => out.write_str("column-Latin square"),
            _ => out.write_str("Latin square"),
        }
    }
}

/// The rows of the squarest box that is no taller than wide, and at least 2 × 2.
pub(crate) fn squarest_box_rows(order: usize) -> Option<usize> {
    (2..=order.isqrt()).rfind(|&rows| order.is_multiple_of(rows))
}

/// The side of a square of so many cells, if they make one.
pub(crate) fn square_side(cells: usize) -> Option<usize> {
    Some(cells.isqrt()).filter(|side| side * side == cells)
}

fn checked_order(order: usize) -> Result<u8> {
    match order {
        1..=MAX_ORDER => Ok(order as u8),
        _ => Err(Error::invalid(format!(
            "order {order} is outside 1 to {MAX_ORDER}"
        ))),
    }
}

/// Reads a box size written as `RxC`.
pub(crate) fn parse_box(text: &str) -> Result<(usize, usize)> {
    text.split_once(['x', 'X', '×'])
        .and_then(|(rows, columns)| Some((rows.trim().parse().ok()?, columns.trim().parse().ok()?)))
        .ok_or_else(|| {
            Error::invalid(format!(
                "{text:?} is no box size; write rows x columns, as in 2x3"
            ))
        })
}
