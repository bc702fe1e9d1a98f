//! A pivot cell `xy`, or `xyz`, that sees cells `xz` and `yz`. One of the three is `z`.

use std::array::from_fn;

use super::bits::{Cells, each_cell, ones};
use super::board::{Board, Constraint, peers};
use super::scale::Technique;
use super::search::{Deduction, Search, removals};

/// XY-wings with a pivot of 2 digits, and XYZ-wings with one of 3.
pub(super) fn find<const PIVOT: usize>(board: &Board, search: &mut Search) {
    let technique = [Technique::XyWing, Technique::XyzWing][PIVOT - 2];
    let places: [Cells; 9] = from_fn(|digit| board.places(digit));
    let bivalue = board.cells_with(2);
    for pivot in each_cell(board.cells_with(PIVOT)) {
        let mut digits = ones(board.digits(pivot));
        let own: [usize; PIVOT] = from_fn(|_| digits.next().unwrap_or(0));
        for turn in 0..[1, 3][PIVOT - 2] {
            let (x, y) = (places[own[turn]], places[own[(turn + 1) % PIVOT]]);
            let mut wings = bivalue & peers(pivot);
            if PIVOT == 3 {
                wings &= places[own[(turn + 2) % PIVOT]];
            }
            let (lefts, rights) = (wings & x & !y, wings & y & !x);
            for left in each_cell(if rights == 0 { 0 } else { lefts }) {
                let z = (board.digits(left) & !(1 << own[turn])).trailing_zeros() as usize;
                for right in each_cell(rights & places[z]) {
                    let by_pivot = if PIVOT == 3 { peers(pivot) } else { Cells::MAX };
                    let seen = places[z] & peers(left) & peers(right) & by_pivot;
                    if seen != 0 {
                        let base = [pivot, left, right].map(Constraint::cell);
                        search.add(Deduction::pattern(
                            technique,
                            base,
                            removals(board, seen, z),
                        ));
                    }
                }
            }
        }
    }
}
