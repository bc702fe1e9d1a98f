//! A field's value, as every format hands it over, and the one way from it to cells.

use bumpalo::Bump;

use super::defect::{Cause, Defect};
use super::parse::{Notation, Parsed, Style};
use super::tokens::empty_if_missing;

#[derive(Clone)]
pub(crate) enum Value<'a> {
    /// The row ends before this field.
    Absent,
    Null,
    Text(&'a [u8]),
    /// A list as it is written: `[[1, 2], [2, null]]`.
    List(&'a [u8]),
    /// A list of integers, with its rows joined.
    Numbers(Vec<i64>),
    /// An object or a truth value, as it is written.
    Other(&'a [u8]),
}

impl<'a> Value<'a> {
    pub fn text(&self) -> &'a [u8] {
        match self {
            Self::Text(text) | Self::List(text) | Self::Other(text) => text,
            Self::Absent | Self::Null | Self::Numbers(_) => &[],
        }
    }

    /// The grid in this one value.
    #[inline]
    pub fn grid(self, notation: &Notation, style: Style, arena: &'a Bump) -> Parsed<'a> {
        match self {
            Self::Text(text) => notation.parse(text, style, arena),
            Self::List(text) => notation.parse(text, Style::Separated, arena),
            Self::Numbers(numbers) => notation.parse_numbers(numbers.into_iter(), arena),
            Self::Absent | Self::Null => Err(Defect::Missing),
            Self::Other(_) => Err(Defect::Syntax(
                "the grid's field is neither a string nor an array",
            )),
        }
    }

    /// The grid that has a cell in each of these values. A null or a NaN is a blank.
    pub fn grid_of_cells(
        cells: impl Iterator<Item = Self>,
        notation: &Notation,
        arena: &'a Bump,
    ) -> Parsed<'a> {
        let mut found = 0;
        let present = cells.take_while(|cell| !matches!(cell, Self::Absent));
        let texts = present.inspect(|_| found += 1).map(|cell| match cell {
            Self::Numbers(_) => b"[...]",
            cell => empty_if_missing(cell.text()),
        });
        let grid = notation.parse_cells(texts, arena)?;
        match found {
            0 => Err(Defect::Missing),
            _ if found < grid.len() => Err(Defect::Length {
                found,
                cause: Cause::Unknown,
            }),
            _ => Ok(grid),
        }
    }
}
