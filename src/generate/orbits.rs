//! The sets of cells that a symmetry keeps or blanks together.

use std::ops::RangeInclusive;

use crate::grid::Motion;
use crate::support::random::Random;

/// Without a symmetry, each cell is an orbit.
pub(super) struct Orbits {
    images: Vec<usize>,
    /// How many cells stay where they are.
    fixed: usize,
    /// The size of every other orbit.
    size: usize,
}

impl Orbits {
    pub fn new(motion: Option<Motion>, order: usize) -> Self {
        let images: Vec<_> = motion.map_or_else(
            || (0..order * order).collect(),
            |motion| motion.images(order),
        );
        let mut orbits = Self {
            images,
            fixed: 0,
            size: 1,
        };
        for cell in 0..order * order {
            let size = orbits.of(cell).count();
            orbits.fixed += usize::from(size == 1);
            orbits.size = orbits.size.max(size);
        }
        orbits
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
        let counts = allowed
            .clone()
            .filter(|count| count % self.size <= self.fixed);
        counts.min_by_key(|count| count.abs_diff(aim))
    }

    /// Copies random orbits that have `count` cells in all, and blanks the rest.
    pub fn keep_clues(
        &self,
        solution: &[u8],
        count: usize,
        random: &mut Random,
        puzzle: &mut [u8],
    ) {
        let (mut fixed, size) = (self.fixed, self.size);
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
