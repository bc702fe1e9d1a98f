//! Game ids say what their boxes are, or that they have regions instead.

use super::sample::commonest;
use crate::grid::Kind;
use crate::input::notation::Wrapped;
use crate::input::options::ReadOptions;

pub(super) fn with_stated_box(
    grids: &[Wrapped<'_>],
    order: usize,
    options: &ReadOptions,
) -> ReadOptions {
    let stated = grids.iter().filter_map(|grid| grid.box_size);
    let stated = commonest(stated.filter(|(rows, columns)| rows * columns == order));
    let mut options = options.clone();
    let grid = &mut options.grid;
    grid.box_size = grid
        .box_size
        .or(stated.filter(|_| grid.kind == Kind::Sudoku));
    grid.has_regions |= grids.iter().any(|grid| grid.variant.flags.contains('j'));
    options
}
