//! Blanks cells with no regard to the number of solutions.

use crate::support::random::Random;

/// Copies a uniformly random set of `count` cells, and blanks the rest.
pub(super) fn keep_clues(solution: &[u8], count: usize, random: &mut Random, puzzle: &mut [u8]) {
    if count == solution.len() {
        return puzzle.copy_from_slice(solution);
    }
    puzzle.fill(0);
    // Floyd's sampling: one draw for each cell that is kept.
    for last in solution.len() - count..solution.len() {
        let drawn = random.below(last + 1);
        let cell = if puzzle[drawn] == 0 { drawn } else { last };
        puzzle[cell] = solution[cell];
    }
}

/// A random one of the cells that pass a test, if any does.
pub(super) fn random_cell(
    cell_count: usize,
    random: &mut Random,
    passes: impl Fn(usize) -> bool,
) -> Option<usize> {
    let mut cells = (0..cell_count).filter(|&cell| passes(cell));
    cells.nth(random.below(cells.clone().count()))
}
