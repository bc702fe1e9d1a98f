//! Plants conflicts, to make input that a checker must reject.

use super::blank::random_cell;
use crate::grid::Shape;
use crate::support::random::Random;

/// Puts one symbol in two cells of a random unit. The order must be at least 2.
pub(super) fn plant_conflict(
    shape: Shape,
    solution: &[u8],
    random: &mut Random,
    puzzle: &mut [u8],
) {
    let order = shape.order();
    let unit = shape.units()[random.below(shape.units().len())];
    let cells: Vec<_> = shape.unit_cells(unit, random.below(order)).collect();
    let first = random.below(order);
    let pair = [
        cells[first],
        cells[(first + 1 + random.below(order - 1)) % order],
    ];
    for cell in pair {
        // A new clue replaces another, so that the count stays in its range.
        if puzzle[cell] == 0
            && let Some(spare) = random_cell(puzzle.len(), random, |other| {
                puzzle[other] != 0 && !pair.contains(&other)
            })
        {
            puzzle[spare] = 0;
        }
        puzzle[cell] = solution[pair[0]];
    }
}

/// The same without moving a clue, which would spoil a symmetry. Says whether a unit has two.
pub(super) fn plant_among_clues(shape: Shape, random: &mut Random, puzzle: &mut [u8]) -> bool {
    let mut units = Vec::from_iter(
        (shape.units().iter())
            .flat_map(|&unit| (0..shape.order()).map(move |number| (unit, number))),
    );
    random.shuffle(&mut units);
    for (unit, number) in units {
        let mut clues = Vec::from_iter(
            shape
                .unit_cells(unit, number)
                .filter(|&cell| puzzle[cell] != 0),
        );
        random.shuffle(&mut clues);
        if let [kept, changed, ..] = clues[..] {
            puzzle[changed] = puzzle[kept];
            return true;
        }
    }
    false
}
