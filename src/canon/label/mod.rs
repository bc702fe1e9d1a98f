//! The canonical labeller, for Latin squares and for Sudoku that have no minlex form.
//!
//! Each row, column and symbol is a *point*, and gets a *colour* that depends only on how it lies
//! in the grid. Once the points of each axis all differ, sorting them by colour gives the form.
//!
//! ```text
//! entries ─ intercalates ─▶ weights ─ refine ─▶ colours ─┬─ all differ ───────────────▶ form
//!                                                        └─ cycles ─ refine ─ search ─▶ form
//! ```
//!
//! The form follows from every constant and every choice in this folder, so none may change.

mod colouring;
mod cycles;
mod intercalates;
mod labelling;
mod search;
mod square;
#[cfg(test)]
mod tests;

use super::{Conjugate, Transformation};
use crate::grid::{Kind, Shape};
use crate::simd::Backend;

use colouring::Colouring;
use labelling::Labelling;
use search::Search;
use square::Square;

/// The points of an axis are bits of a `u32`.
const MAX_ORDER: usize = 32;

/// Finds the forms of one shape. It owns scratch space, so each thread needs its own.
pub(crate) struct Labeller {
    conjugates: &'static [Conjugate],
    backend: Backend,
    budget: u64,
    square: Square,
    search: Search,
}

impl Labeller {
    pub const MAX_LATIN_ORDER: usize = MAX_ORDER;
    pub const MAX_SUDOKU_ORDER: usize = 25;

    /// For isotopy of Latin squares, and for isomorphism of Sudoku.
    pub fn new(shape: Shape, backend: Backend, budget: u64) -> Option<Self> {
        let largest = match shape.kind() {
            Kind::Latin => Self::MAX_LATIN_ORDER,
            Kind::Sudoku => Self::MAX_SUDOKU_ORDER,
            _ => 0,
        };
        let transposes = shape.box_size().is_some_and(|(high, wide)| high == wide);
        (shape.order() <= largest).then(|| Self {
            conjugates: &Conjugate::ALL[..1 + usize::from(transposes)],
            backend,
            budget,
            square: Square::new(shape),
            search: Search::default(),
        })
    }

    pub fn of_main_classes(shape: Shape, backend: Backend, budget: u64) -> Option<Self> {
        let labeller = Self::new(shape, backend, budget).filter(|_| shape.kind() == Kind::Latin)?;
        Some(Self {
            conjugates: &Conjugate::ALL,
            ..labeller
        })
    }

    /// A hash that equivalent grids share, and others seldom do.
    pub fn invariant(&mut self, cells: &[u8]) -> u64 {
        self.square.load(cells, self.backend);
        let mut colouring = Colouring::PLAIN;
        // After these, a point knows its own weights and those of the points that it meets.
        (0..2).for_each(|_| colouring.spread(&self.square));
        self.least_digest(&colouring)
    }

    /// Writes the form, unless the budget runs out.
    #[must_use]
    pub fn form(&mut self, cells: &[u8], out: &mut [u8]) -> bool {
        self.label(cells, out).is_some()
    }

    /// Writes the form, and returns the way there, unless the budget runs out.
    pub fn way_to_form(&mut self, cells: &[u8], out: &mut [u8]) -> Option<Transformation> {
        (self.label(cells, out)).map(|labelling| labelling.transformation(self.square.order))
    }

    fn label(&mut self, cells: &[u8], out: &mut [u8]) -> Option<Labelling> {
        self.square.load(cells, self.backend);
        let mut root = Colouring::PLAIN;
        if !root.refine(&self.square) {
            cycles::add_weights(&mut self.square);
            root.refine(&self.square);
        }
        let least = self.least_digest(&root);
        let (mut steps, mut best) = (self.budget, None);
        for &conjugate in self.conjugates {
            if root.digest(self.square.order, conjugate) == least {
                let leaf = self
                    .search
                    .run(&self.square, &root, conjugate, &mut steps)?;
                if best.is_none() || *leaf.form < *out {
                    out.copy_from_slice(&leaf.form);
                    best = Some(leaf.labelling);
                }
            }
        }
        best
    }

    /// Refining treats all axes alike, so one colouring serves every conjugate.
    fn least_digest(&self, colouring: &Colouring) -> u64 {
        let digest = |&conjugate| colouring.digest(self.square.order, conjugate);
        self.conjugates.iter().map(digest).fold(u64::MAX, u64::min)
    }
}
