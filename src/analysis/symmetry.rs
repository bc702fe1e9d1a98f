//! Checks the symmetry of each record's pattern of clues.

use crate::grid::{Motion, Symmetry};

/// Each motion that would do, with the cells' images.
pub(super) struct Symmetries(Vec<(Motion, Vec<usize>)>);

impl Symmetries {
    pub fn new(symmetry: Symmetry, order: usize) -> Self {
        Self(
            (symmetry
                .motions()
                .iter()
                .map(|&motion| (motion, motion.images(order))))
            .collect(),
        )
    }

    /// Whether one of the motions takes every clue to a clue.
    pub fn keep(&self, is_clue: impl Fn(usize) -> bool) -> bool {
        (self.0.iter()).any(|(_, images)| {
            (images.iter().enumerate()).all(|(cell, &image)| is_clue(cell) == is_clue(image))
        })
    }

    /// The motion that takes the fewest clues to blanks, with each of those and its blank.
    pub fn nearest(&self, puzzle: &[u8]) -> Option<(Motion, Vec<(usize, usize)>)> {
        let misfits = |(motion, images): &(Motion, Vec<usize>)| {
            let pairs = images.iter().copied().enumerate();
            (
                *motion,
                Vec::from_iter(
                    pairs.filter(|&(cell, image)| puzzle[cell] != 0 && puzzle[image] == 0),
                ),
            )
        };
        self.0
            .iter()
            .map(misfits)
            .min_by_key(|(_, pairs)| pairs.len())
    }
}
