//! Why a variant's rules are malformed.

use std::fmt;

use super::{Cell, Rule, Shape, UNCAGED};
use crate::support::error::Error;

/// Cages are counted from 1, as they were given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// The rule is not defined at this order.
    Misfit(Rule, usize),
    MapLength {
        of: &'static str,
        found: usize,
        expected: usize,
    },
    RegionSize {
        first: Cell,
        found: usize,
        expected: usize,
    },
    /// A cage or a region, and a cell that another has too, or that it has twice.
    Overlap(&'static str, Cell),
    Outside(&'static str, usize),
    Empty(&'static str, usize),
    NoRegion(Cell),
    NoSum(usize),
    SumCount {
        sums: usize,
        cages: usize,
    },
    NoMark(Cell),
    MisplacedMark(Cell),
    Other(&'static str),
}

impl Flaw {
    /// Gives the cells of a cage or a region, which has this noun and number, their label in a map.
    /// `None` is a cell outside the grid.
    pub fn label_cells(
        map: &mut [u16],
        (noun, number): (&'static str, usize),
        label: u16,
        cells: impl Iterator<Item = Option<usize>>,
        shape: Shape,
    ) -> Result<(), Self> {
        let mut outcome = Err(Self::Empty(noun, number));
        for cell in cells {
            let cell = cell
                .filter(|&cell| cell < map.len())
                .ok_or(Self::Outside(noun, number))?;
            if std::mem::replace(&mut map[cell], label) != UNCAGED {
                return Err(Self::Overlap(noun, shape.cell(cell)));
            }
            outcome = Ok(());
        }
        outcome
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Misfit(Rule::Disjoint, order) => {
                write!(
                    out,
                    "the rule disjoint needs boxes, and order {order} has none"
                )
            }
            Self::Misfit(rule, order) => write!(out, "the rule {rule} is for order 9, not {order}"),
            Self::MapLength {
                of,
                found,
                expected,
            } => {
                write!(
                    out,
                    "the map of the {of} has {found} labels, expected {expected}"
                )
            }
            Self::RegionSize {
                first,
                found,
                expected,
            } => {
                write!(
                    out,
                    "the region of {first} has {found} cells, expected {expected}"
                )
            }
            Self::Overlap(noun, cell) => write!(out, "{cell} is in two {noun}s, or twice in one"),
            Self::Outside(noun, number) => write!(out, "{noun} {number} leaves the grid"),
            Self::Empty(noun, number) => write!(out, "{noun} {number} has no cells"),
            Self::NoRegion(cell) => write!(out, "{cell} is in no region"),
            Self::NoSum(number) => {
                write!(
                    out,
                    "the sum of cage {number} is missing, or is no whole number"
                )
            }
            Self::SumCount { sums, cages } => {
                write!(out, "there are {sums} sums for {cages} cages")
            }
            Self::NoMark(cell) => write!(out, "no pencil mark allows a symbol in {cell}"),
            Self::MisplacedMark(cell) => {
                write!(out, "a pencil mark of {cell} is not in its symbol's place")
            }
            Self::Other(cause) => out.write_str(cause),
        }
    }
}

impl From<Flaw> for Error {
    fn from(flaw: Flaw) -> Self {
        Self::invalid(flaw.to_string())
    }
}
