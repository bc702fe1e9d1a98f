//! How one grid turns into an equivalent one.
//!
//! A grid is a set of *entries* `[row, column, symbol]`, one for each clue, all counted from 0.
//! Those three are the *axes*.

use std::array::from_fn;

/// An exchange of the axes. For each axis of the result, the one that it comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Conjugate(pub [usize; 3]);

impl Conjugate {
    pub const IDENTITY: Self = Self([0, 1, 2]);
    pub const TRANSPOSE: Self = Self([1, 0, 2]);
    pub const ALL: [Self; 6] = [
        Self::IDENTITY,
        Self::TRANSPOSE,
        Self([0, 2, 1]),
        Self([2, 1, 0]),
        Self([1, 2, 0]),
        Self([2, 0, 1]),
    ];

    pub fn transposing(is_transposed: bool) -> Self {
        Self::ALL[usize::from(is_transposed)]
    }

    /// Whether cells stay cells, so that the exchange is at most a transposition.
    pub fn keeps_symbols(self) -> bool {
        self.0[2] == 2
    }
}

/// An exchange of the axes, and then a reordering of each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Transformation {
    pub conjugate: Conjugate,
    /// For each row, column and symbol of the result, the one of the conjugate that it comes from.
    pub sources: [Vec<u8>; 3],
}

impl Transformation {
    pub fn identity(order: usize) -> Self {
        Self {
            conjugate: Conjugate::IDENTITY,
            sources: from_fn(|_| (0..order as u8).collect()),
        }
    }

    /// What each row, column or symbol of the conjugate becomes.
    pub fn images(&self, axis: usize) -> Vec<u8> {
        invert(&self.sources[axis])
    }

    /// The index of the cell that a cell of the result comes from, if cells stay cells.
    pub fn source(&self, row: usize, column: usize) -> usize {
        let [rows, columns, _] = &self.sources;
        let (row, column) = (usize::from(rows[row]), usize::from(columns[column]));
        match self.conjugate {
            Conjugate::TRANSPOSE => column * rows.len() + row,
            _ => row * rows.len() + column,
        }
    }

    #[cfg(test)]
    pub fn apply(&self, cells: &[u8]) -> Vec<u8> {
        let (order, mut result) = (cells.len().isqrt(), vec![0; cells.len()]);
        let images: [_; 3] = from_fn(|axis| self.images(axis));
        for (index, &value) in cells.iter().enumerate().filter(|cell| *cell.1 != 0) {
            let entry = [index / order, index % order, usize::from(value - 1)];
            let [row, column, symbol] = from_fn(|axis| images[axis][entry[self.conjugate.0[axis]]]);
            result[usize::from(row) * order + usize::from(column)] = symbol + 1;
        }
        result
    }

    pub fn inverse(&self) -> Self {
        let mut axes = [0; 3];
        (0..3).for_each(|axis| axes[self.conjugate.0[axis]] = axis);
        Self {
            conjugate: Conjugate(axes),
            sources: axes.map(|axis| self.images(axis)),
        }
    }

    /// This transformation, followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        let sources = |axis: usize| {
            let earlier = &self.sources[next.conjugate.0[axis]];
            Vec::from_iter(
                next.sources[axis]
                    .iter()
                    .map(|&at| earlier[usize::from(at)]),
            )
        };
        Self {
            conjugate: Conjugate(next.conjugate.0.map(|axis| self.conjugate.0[axis])),
            sources: from_fn(sources),
        }
    }
}

pub(super) fn invert(permutation: &[u8]) -> Vec<u8> {
    let mut inverse = vec![0; permutation.len()];
    for (index, &value) in permutation.iter().enumerate() {
        inverse[usize::from(value)] = index as u8;
    }
    inverse
}
