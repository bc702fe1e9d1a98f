//! The minlex form of a Sudoku, and a cheap invariant that tells most grids apart without it.
//!
//! Code below this file is generic over the box: `H` rows by `W` columns. So a grid has `W` bands
//! of `H` rows, and `H` stacks of `W` columns. Grids must be free of conflicts.

mod candidate;
mod invariant;
mod lines;
mod nibbles;
mod openings;
mod pins;
mod search;
#[cfg(test)]
pub(crate) mod tests;
mod transformation;

use xxhash_rust::xxh3::xxh3_64;

use crate::grid::{Grid, Shape};
use crate::rules::{Conflict, any_conflict};
use crate::simd::{Backend, dispatch};
use crate::support::error::{Error, Result};

use invariant::{Batch, LANES};
use search::Search;
pub(crate) use transformation::Transformation;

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

/// Calls a function that is generic over the box, compiled for the canonicaliser's back end.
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

/// Whether grids of this shape have a minlex form: Sudoku of orders 4, 6 and 9.
pub(crate) fn supports(shape: Shape) -> bool {
    Boxes::of(shape).is_some()
}

/// Finds minlex forms of one shape. It owns scratch space, so each thread needs its own.
pub(crate) struct Canonicaliser {
    boxes: Boxes,
    backend: Backend,
    search: Search,
}

impl Canonicaliser {
    pub fn new(shape: Shape, backend: Backend) -> Result<Self> {
        let boxes = Boxes::of(shape).ok_or_else(|| {
            Error::invalid(format!(
                "the minlex form needs a Sudoku of order 4, 6 or 9, not a {shape}"
            ))
        })?;
        Ok(Self {
            boxes,
            backend,
            search: Search::default(),
        })
    }

    /// Writes the smallest grid that is isomorphic to `cells`.
    pub fn minlex(&mut self, cells: &[u8], out: &mut [u8]) {
        specialised!(self, self.search.minlex(cells, out));
    }

    /// A transformation that turns `from` into `to`, if they are isomorphic.
    pub fn transformation(&mut self, from: &[u8], to: &[u8]) -> Option<Transformation> {
        let (from_form, there) = self.minlex_and_transformation(from);
        let (to_form, back) = self.minlex_and_transformation(to);
        (from_form == to_form).then(|| there.then(&back.inverse()))
    }

    pub fn minlex_and_transformation(&mut self, cells: &[u8]) -> (Vec<u8>, Transformation) {
        let mut form = vec![0; cells.len()];
        self.minlex(cells, &mut form);
        (form, self.search.transformation(cells.len().isqrt()))
    }
}

/// Gives each grid a hash that its isomorphs share, and other grids seldom do.
///
/// The hashes are no stored format. They are made in batches, so [`Self::finish`] returns them.
pub(crate) struct Invariants {
    canonicaliser: Canonicaliser,
    batch: Batch,
    /// For each lane in use, where its hash goes.
    waiting: Vec<usize>,
    hashes: Vec<u64>,
}

impl Invariants {
    pub fn new(shape: Shape, backend: Backend) -> Result<Self> {
        Ok(Self {
            canonicaliser: Canonicaliser::new(shape, backend)?,
            batch: Batch::EMPTY,
            waiting: Vec::with_capacity(LANES),
            hashes: Vec::new(),
        })
    }

    pub fn push(&mut self, cells: &[u8]) {
        let canonicaliser = &mut self.canonicaliser;
        if !cells.contains(&0) {
            // Sizes of sets are the same in every full grid.
            let form = &mut [0; 81][..cells.len()];
            canonicaliser.minlex(cells, form);
            return self.hashes.push(xxh3_64(form));
        }
        specialised!(canonicaliser, self.batch.set(self.waiting.len(), cells));
        self.waiting.push(self.hashes.len());
        self.hashes.push(0);
        if self.waiting.len() == LANES {
            self.flush();
        }
    }

    /// The hashes, in the order of the grids.
    pub fn finish(mut self) -> Vec<u64> {
        self.flush();
        self.hashes
    }

    fn flush(&mut self) {
        let canonicaliser = &self.canonicaliser;
        let hashes = specialised!(canonicaliser, self.batch.hashes());
        for (index, hash) in self.waiting.drain(..).zip(hashes) {
            self.hashes[index] = hash;
        }
    }
}

impl Grid {
    /// The minlex form: the smallest grid, reading a blank as 0, that this one turns into by
    /// relabelling symbols, reordering bands, stacks and the lines within them, and transposing if
    /// the boxes are square. Two grids are isomorphic exactly when their forms are equal.
    ///
    /// ```
    /// use sudokulint::Grid;
    ///
    /// let grid: Grid = "3...........2..3".parse()?;
    /// let turned: Grid = "1..4........4...".parse()?;
    /// assert_eq!(grid.canonical()?, turned.canonical()?);
    /// # Ok::<(), sudokulint::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the grid has a conflict, or is no Sudoku of order 4, 6 or 9.
    pub fn canonical(&self) -> Result<Self> {
        let (shape, cells) = (self.shape(), self.cells());
        let mut canonicaliser = Canonicaliser::new(shape, Backend::SCALAR)?;
        if let Some(Conflict {
            cells: [_, index], ..
        }) = any_conflict(shape, cells)
        {
            return Err(Error::invalid(format!(
                "a grid with a conflict has no minlex form: {} at {} is a repeat",
                cells[index],
                shape.cell(index)
            )));
        }
        let mut form = vec![0; cells.len()];
        canonicaliser.minlex(cells, &mut form);
        Self::new(shape, form)
    }
}
