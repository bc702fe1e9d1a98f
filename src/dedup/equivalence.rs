//! What it means for two grids to match, at each level and shape.

use std::slice::ChunksExact;

use xxhash_rust::xxh3::xxh3_64;

use crate::canon::{Labeller, Minlexer, Transformation};
use crate::grid::{Kind, Shape};
use crate::settings::Match;
use crate::simd::Backend;
use crate::support::error::{Error, Result};

/// Puts the grids of one shape into classes. They must be free of conflicts.
pub(crate) trait Equivalence: Send + Sync {
    /// Appends a hash for each grid, which all of its class share.
    fn invariants(&mut self, grids: ChunksExact<'_, u8>, hashes: &mut Vec<u64>);

    /// Writes the grid that stands for the class, unless the budget runs out.
    #[must_use]
    fn form(&mut self, cells: &[u8], out: &mut [u8]) -> bool;

    /// Does the same, and returns the way there.
    fn way_to_form(&mut self, cells: &[u8], out: &mut [u8]) -> Option<Transformation>;

    /// What turns `from` into `to`, if they are known to be in one class.
    fn transformation(&mut self, from: &[u8], to: &[u8]) -> Option<Transformation> {
        if from == to {
            return Some(Transformation::identity(from.len().isqrt()));
        }
        let [mut from_form, mut to_form] = [from.to_vec(), to.to_vec()];
        let there = self.way_to_form(from, &mut from_form)?;
        let back = self.way_to_form(to, &mut to_form)?.inverse();
        (from_form == to_form).then(|| there.then(&back))
    }
}

impl Match {
    /// The classes of the grids that this level compares, be they puzzles or solutions. Each thread
    /// needs its own. Fails if grids of this shape cannot be matched so.
    pub(crate) fn equivalence(
        self,
        shape: Shape,
        backend: Backend,
        budget: u64,
    ) -> Result<Box<dyn Equivalence>> {
        fn boxed(equivalence: impl Equivalence + 'static) -> Box<dyn Equivalence> {
            Box::new(equivalence)
        }
        let equivalence = match self {
            Self::Exact | Self::ExactSolution => Some(boxed(Equality)),
            Self::Isomorphic | Self::Solution => (Minlexer::new(shape, backend).map(boxed))
                .or_else(|| Labeller::new(shape, backend, budget).map(boxed)),
            Self::MainClass => Labeller::of_main_classes(shape, backend, budget).map(boxed),
        };
        equivalence.ok_or_else(|| self.refusal(shape))
    }

    fn refusal(self, shape: Shape) -> Error {
        let (latin, sudoku) = (Labeller::MAX_LATIN_ORDER, Labeller::MAX_SUDOKU_ORDER);
        Error::invalid(match (self, shape.kind()) {
            (Self::MainClass, Kind::Sudoku) => {
                format!("a {shape} has no main class; give --kind latin to leave its boxes aside")
            }
            _ => format!(
                "a {shape} has no canonical form, and matches only with --match exact or exact-solution; \
                 there are forms for Sudoku up to order {sudoku}, and Latin squares up to order {latin}"
            ),
        })
    }
}

/// Each grid is a class of its own.
struct Equality;

impl Equivalence for Equality {
    fn invariants(&mut self, grids: ChunksExact<'_, u8>, hashes: &mut Vec<u64>) {
        hashes.extend(grids.map(xxh3_64));
    }

    fn form(&mut self, cells: &[u8], out: &mut [u8]) -> bool {
        out.copy_from_slice(cells);
        true
    }

    fn way_to_form(&mut self, cells: &[u8], out: &mut [u8]) -> Option<Transformation> {
        (self.form(cells, out)).then(|| Transformation::identity(cells.len().isqrt()))
    }
}

impl Equivalence for Minlexer {
    fn invariants(&mut self, grids: ChunksExact<'_, u8>, hashes: &mut Vec<u64>) {
        self.invariants(grids, hashes);
    }

    fn form(&mut self, cells: &[u8], out: &mut [u8]) -> bool {
        self.minlex(cells, out);
        true
    }

    fn way_to_form(&mut self, cells: &[u8], out: &mut [u8]) -> Option<Transformation> {
        Some(self.way_to_minlex(cells, out))
    }
}

impl Equivalence for Labeller {
    fn invariants(&mut self, grids: ChunksExact<'_, u8>, hashes: &mut Vec<u64>) {
        hashes.extend(grids.map(|cells| self.invariant(cells)));
    }

    fn form(&mut self, cells: &[u8], out: &mut [u8]) -> bool {
        self.form(cells, out)
    }

    fn way_to_form(&mut self, cells: &[u8], out: &mut [u8]) -> Option<Transformation> {
        self.way_to_form(cells, out)
    }
}
