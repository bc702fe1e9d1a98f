//! The classes that hold a grid whose form was not found within the budget.
//!
//! A grid of the same class may be easier, and get its form. It then fails to match, so it must be
//! undecided too. The invariant tells which grids those may be.

use std::collections::HashSet;

use super::equivalence::Equivalence;

/// Past this many invariants, every grid may be one of those.
const MOST: usize = 1 << 12;

#[derive(Default)]
pub(super) struct Undecided(HashSet<u64>);

impl Undecided {
    pub fn insert(&mut self, cells: &[u8], equivalence: &mut dyn Equivalence) {
        if self.0.len() < MOST {
            self.0.insert(invariant(cells, equivalence));
        }
    }

    pub fn merge(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn may_hold(&self, cells: &[u8], equivalence: &mut dyn Equivalence) -> bool {
        self.0.len() >= MOST || self.0.contains(&invariant(cells, equivalence))
    }
}

fn invariant(cells: &[u8], equivalence: &mut dyn Equivalence) -> u64 {
    let mut hashes = Vec::new();
    equivalence.invariants(cells.chunks_exact(cells.len()), &mut hashes);
    hashes[0]
}
