//! One part of a rule set: a group of cells, or a rule about neighbours.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PartKind {
    // No symbol is twice in the cells of these.
    Region,
    Diagonal,
    Window,
    /// The cells that have one place within their boxes.
    Place,
    /// Any other cells.
    Extra,
    /// Its number is the sum of its cells' ranks, or 0 if it has none.
    Cage,
    /// Its number is a symbol, for which its cells have no pencil mark.
    Unmarked,
    // These have no cells of their own.
    Knight,
    King,
    Consecutive,
    /// A rule that is not checked. In place of cells it has its name, in UTF-16.
    Unchecked,
}

use PartKind::*;

impl PartKind {
    pub(super) const ALL: [Self; 11] = [
        Region,
        Diagonal,
        Window,
        Place,
        Extra,
        Cage,
        Unmarked,
        Knight,
        King,
        Consecutive,
        Unchecked,
    ];

    /// The rules about neighbours.
    pub const PAIRS: [Self; 3] = [Knight, King, Consecutive];

    pub fn is_group(self) -> bool {
        self <= Cage
    }

    /// The rows down and the columns to the right from a cell to its later neighbours.
    pub fn moves(self) -> &'static [(usize, isize)] {
        match self {
            Knight => &[(1, -2), (1, 2), (2, -1), (2, 1)],
            King => &[(0, 1), (1, -1), (1, 0), (1, 1)],
            Consecutive => &[(0, 1), (1, 0)],
            _ => &[],
        }
    }

    /// The set of symbols that a cell's neighbours may not hold, if it holds this one.
    #[inline(always)]
    pub fn barred_by<S: num_traits::PrimInt>(self, symbol: S) -> S {
        match self {
            Consecutive => symbol << 1 | symbol >> 1,
            _ => symbol,
        }
    }

    /// Each two neighbours once, in row order.
    pub fn pairs(self, order: usize) -> impl Iterator<Item = [usize; 2]> {
        (0..order * order).flat_map(move |cell| {
            self.moves().iter().filter_map(move |&(down, right)| {
                let (row, column) = (
                    cell / order + down,
                    (cell % order).checked_add_signed(right)?,
                );
                (row < order && column < order).then_some([cell, row * order + column])
            })
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Part<'a> {
    pub kind: PartKind,
    pub number: u16,
    /// Rising.
    pub cells: &'a [u16],
}

impl<'a> Part<'a> {
    #[inline]
    pub fn indices(self) -> impl ExactSizeIterator<Item = usize> + Clone + 'a {
        self.cells.iter().map(|&cell| cell.into())
    }
}
