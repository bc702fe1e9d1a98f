//! Constraints with one member left.

use super::bits::count;
use super::board::{BOXES, Board, Constraint, LINES, UNITS};
use super::scale::Technique;
use super::search::{Deduction, Search};

pub(super) fn last_cells(board: &Board, search: &mut Search) {
    let digits = |unit| Constraint::of_units(unit..unit + 1);
    let open = |unit| digits(unit).fold(0, |all, digit| all | board.options(digit));
    let units = UNITS.filter(|&unit| count(open(unit)) == 1);
    find(board, units.flat_map(digits), Technique::LastCell, search);
}

pub(super) fn in_boxes(board: &Board, search: &mut Search) {
    find(
        board,
        Constraint::of_units(BOXES),
        Technique::BoxSingle,
        search,
    );
}

pub(super) fn in_lines(board: &Board, search: &mut Search) {
    find(
        board,
        Constraint::of_units(LINES),
        Technique::LineSingle,
        search,
    );
}

pub(super) fn naked(board: &Board, search: &mut Search) {
    find(board, Constraint::cells(), Technique::NakedSingle, search);
}

fn find(
    board: &Board,
    constraints: impl Iterator<Item = Constraint>,
    technique: Technique,
    search: &mut Search,
) {
    for constraint in constraints {
        if let Some(last) = board.single(constraint) {
            search.add(Deduction::pattern(technique, [constraint], [last.on()]));
        }
    }
}
