//! The minlex form of a Sudoku, and a cheap invariant that tells most grids apart without it.
//!
//! Code below this file is generic over the box: `H` rows by `W` columns. So a grid has `W` bands
//! of `H` rows, and `H` stacks of `W` columns.

mod candidate;
mod invariant;
mod lines;
mod nibbles;
mod openings;
mod pins;
mod search;
#[cfg(test)]
mod tests;

use std::slice::ChunksExact;

use xxhash_rust::xxh3::xxh3_64;

use super::Transformation;
use crate::grid::Shape;
use crate::simd::{Backend, dispatch};

use invariant::{Batch, LANES};
use search::Search;

/// The boxes that have a minlex form, as rows by columns.
#[derive(Clone, Copy)]
enum Boxes {
    TwoByTwo,
    TwoByThree,
    ThreeByTwo,
    ThreeByThree,
}

impl Boxes {
    fn of(shape: Shape) -> Option<Self> {
        match shape.box_size()? {
            (2, 2) => Some(Self::TwoByTwo),
            (2, 3) => Some(Self::TwoByThree),
            (3, 2) => Some(Self::ThreeByTwo),
            (3, 3) => Some(Self::ThreeByThree),
            _ => None,
        }
    }
}

/// Calls a function that is generic over the box, compiled for the minlexer's back end.
macro_rules! specialised {
    ($this:ident, $($function:ident).+($($argument:expr),*)) => {
        dispatch!($this.backend, |_cpu| match $this.boxes {
            Boxes::TwoByTwo => $($function).+::<2, 2>($($argument),*),
            Boxes::TwoByThree => $($function).+::<2, 3>($($argument),*),
            Boxes::ThreeByTwo => $($function).+::<3, 2>($($argument),*),
            Boxes::ThreeByThree => $($function).+::<3, 3>($($argument),*),
        })
    };
}

/// Finds minlex forms of one shape. It owns scratch space, so each thread needs its own.
pub(crate) struct Minlexer {
    boxes: Boxes,
    backend: Backend,
    search: Search,
}

impl Minlexer {
    /// For Sudoku of orders 4, 6 and 9.
    pub fn new(shape: Shape, backend: Backend) -> Option<Self> {
        Boxes::of(shape).map(|boxes| Self {
            boxes,
            ..Self::classic(backend)
        })
    }

    pub fn classic(backend: Backend) -> Self {
        Self {
            boxes: Boxes::ThreeByThree,
            backend,
            search: Search::default(),
        }
    }

    /// Writes the smallest grid that is isomorphic to `cells`.
    pub fn minlex(&mut self, cells: &[u8], out: &mut [u8]) {
        specialised!(self, self.search.minlex(cells, out));
    }

    /// Writes that grid, and returns the way there.
    pub fn way_to_minlex(&mut self, cells: &[u8], out: &mut [u8]) -> Transformation {
        self.minlex(cells, out);
        self.search.transformation(cells.len().isqrt())
    }

    /// Appends a hash for each grid, which its isomorphs share and other grids seldom do.
    pub fn invariants(&mut self, grids: ChunksExact<'_, u8>, hashes: &mut Vec<u64>) {
        // For each lane in use, where its hash goes.
        let (mut batch, mut waiting, mut used) = (Batch::EMPTY, [0; LANES], 0);
        let last = hashes.len() + grids.len();
        for cells in grids {
            if cells.contains(&0) {
                specialised!(self, batch.set(used, cells));
                waiting[used] = hashes.len();
                used += 1;
                hashes.push(0);
            } else {
                // Sizes of sets are the same in every full grid.
                let form = &mut [0; 81][..cells.len()];
                self.minlex(cells, form);
                hashes.push(xxh3_64(form));
            }
            if used == LANES || (used > 0 && hashes.len() == last) {
                let lanes = specialised!(self, batch.hashes());
                for (&index, hash) in waiting[..std::mem::take(&mut used)].iter().zip(lanes) {
                    hashes[index] = hash;
                }
            }
        }
    }
}
