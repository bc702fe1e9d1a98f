//! The bivalue universal grave.
//!
//! A board on which every open constraint has two members has two solutions or none. So if some
//! extra candidates are all that keeps it from that, one of them is true.

use super::bits::{Cells, count, each_cell};
use super::board::{Board, Candidate, Constraint, UNITS, units_around};
use super::loops::{Step, naked_with, plain, seen_by_all};
use super::scale::Technique;
use super::search::{Deduction, Search};

pub(super) fn find(board: &Board, search: &mut Search) {
    let Some(grave) = without_extras(board) else {
        return;
    };
    let extras_in = |cell| board.digits(cell) & !grave.digits(cell);
    let roof: Cells = grave.cells_with(2) & !board.cells_with(2);
    let extras = each_cell(roof).fold(0, |all, cell| all | extras_in(cell));
    let mut add = |technique, tenths, (subset, facts): Step| {
        let base = each_cell(roof).map(Constraint::cell).chain(subset);
        search.add(Deduction::pattern(technique, base, facts).harder_by(tenths));
    };
    let roof_loses = |digits: u16| {
        let grave = &grave;
        let losing = move |cell| Constraint::cell(cell).members(grave.digits(cell) & digits);
        each_cell(roof).flat_map(losing).map(Candidate::off)
    };

    if roof.count_ones() < 2 {
        return add(Technique::Grave1, 0, plain(roof_loses(u16::MAX)));
    }
    if count(extras) == 1 {
        add(
            Technique::Grave2,
            0,
            plain(seen_by_all(board, roof, extras)),
        );
    }
    for unit in units_around(roof) {
        // One of two cells takes an extra, so the other takes the digit that only they have.
        let shared = each_cell(roof).fold(!extras, |all, cell| all & grave.digits(cell));
        if roof.count_ones() == 2 && count(shared) == 1 {
            add(Technique::Grave4, 0, plain(roof_loses(!shared)));
        }
        if count(extras) > 1 {
            naked_with(board, unit, roof, extras, |size, step| {
                add(Technique::Grave3, size - 2, step)
            });
        }
    }
}

/// The grave, if there is one. An extra is known by a unit that has its digit too often, and where
/// just one of those cells has more than two digits.
fn without_extras(board: &Board) -> Option<Board> {
    let is_settled = |board: &Board, constraint| matches!(board.count(constraint), 0 | 2);
    let mut grave = board.clone();
    for crowded in Constraint::of_units(UNITS).filter(|&digit| !is_settled(board, digit)) {
        let mut suspects =
            (board.members(crowded)).filter(|member| count(board.digits(member.cell())) > 2);
        if let (extra, None) = (suspects.next()?, suspects.next()) {
            grave.remove(extra);
        }
    }
    let is_grave = |constraint| grave.count(constraint) == board.count(constraint).min(2);
    Constraint::all().all(is_grave).then_some(grave)
}
