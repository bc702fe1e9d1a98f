//! Game ids say what their boxes are, and whether they have more rules.

use std::io;

use super::sample::commonest;
use crate::grid::Kind;
use crate::input::limits::refusal;
use crate::input::notation::Wrapped;
use crate::input::options::ReadOptions;

pub(super) fn with_stated_box(
    grids: &[Wrapped<'_>],
    order: usize,
    options: &ReadOptions,
) -> io::Result<ReadOptions> {
    if grids.iter().any(|grid| grid.has_rules) {
        return Err(refusal(
            "these are game ids of X, jigsaw or killer puzzles, whose rules are not checked; grep -E '^[0-9]+x[0-9]+:' keeps the classic ones",
        ));
    }
    let stated = grids.iter().filter_map(|grid| grid.box_size);
    let stated = commonest(stated.filter(|(rows, columns)| rows * columns == order));
    let mut options = options.clone();
    let grid = &mut options.grid;
    grid.box_size = grid
        .box_size
        .or(stated.filter(|_| grid.kind == Kind::Sudoku));
    Ok(options)
}
