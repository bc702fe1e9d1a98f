//! The sets of cells that a symmetry keeps or blanks together.

use std::ops::RangeInclusive;

use crate::grid::Motion;
use crate::support::random::Random;

/// Without a symmetry, each cell is an orbit.
pub(super) struct Orbits {
    images: Vec<usize>,
}

impl Orbits {
    pub fn new(motion: Option<Motion>, order: usize) -> Self {
        let images = motion.map_or_else(
            || (0..order * order).collect(),
            |motion| motion.images(order),
        );
        Self { images }
    }

    pub fn of(&self, cell: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(cell), move |&last| {
            Some(self.images[last]).filter(|&next| next != cell)
        })
    }

    /// The first cell of each orbit.
    pub fn firsts(&self) -> impl Iterator<Item = usize> {
        (0..self.images.len()).filter(|&cell| self.of(cell).all(|other| other >= cell))
    }

    /// The number of clues in `allowed` that is nearest to `aim`, of those that whole orbits can have.
    pub fn nearest_count(&self, aim: usize, allowed: &RangeInclusive<usize>) -> Option<usize> {
        let (fixed, size) = self.sizes();
        let counts = allowed.clone().filter(|count| count % size <= fixed);
        counts.min_by_key(|count| count.abs_diff(aim))
    }

    /// How many cells stay where they are, and the size of every other orbit.
    fn sizes(&self) -> (usize, usize) {
        let sizes = || self.firsts().map(|cell| self.of(cell).count());
        (
            sizes().filter(|&size| size == 1).count(),
            sizes().fold(1, usize::max),
        )
    }

    /// Copies random orbits that have `count` cells in all, and blanks the rest.
    pub fn keep_clues(
        &self,
        solution: &[u8],
        count: usize,
        random: &mut Random,
        puzzle: &mut [u8],
    ) {
        let (mut fixed, size) = self.sizes();
        let (mut firsts, mut missing, mut left) =
            (Vec::from_iter(self.firsts()), count, solution.len());
        random.shuffle(&mut firsts);
        puzzle.fill(0);
        for first in firsts {
            let own = self.of(first).count();
            (fixed, left) = (fixed - usize::from(own == 1), left - own);
            // An orbit is kept if those after it can make up the rest.
            if missing
                .checked_sub(own)
                .is_some_and(|rest| rest <= left && rest % size <= fixed)
            {
                self.of(first)
                    .for_each(|cell| puzzle[cell] = solution[cell]);
                missing -= own;
            }
        }
    }
}
