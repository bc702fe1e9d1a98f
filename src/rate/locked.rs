//! Locked candidates: a digit's places in one unit all lie in another, so it leaves the rest of
//! that. From a box to a line this is pointing, and from a line to a box claiming.

use std::array::from_fn;

use super::bits::ones;
use super::board::{Board, Candidate, Constraint};
use super::scale::Technique;
use super::search::{Deduction, Search};

pub(super) fn find<const FROM_BOX: bool>(board: &Board, search: &mut Search) {
    let technique = if FROM_BOX {
        Technique::Pointing
    } else {
        Technique::Claiming
    };
    each_lock::<FROM_BOX>(board, |base, cover| {
        let facts = outside(board, cover, base).map(Candidate::off);
        search.add(Deduction::pattern(technique, [base], facts));
    });
}

/// A lock is direct if it leaves a hidden single in a unit of the same sort. The single is placed,
/// and nothing is removed.
pub(super) fn direct<const FROM_BOX: bool>(board: &Board, search: &mut Search) {
    let technique = if FROM_BOX {
        Technique::DirectPointing
    } else {
        Technique::DirectClaiming
    };
    each_lock::<FROM_BOX>(board, |base, cover| {
        for removed in outside(board, cover, base) {
            let other = removed.constraints()[base.kind()];
            let mut left = outside(board, other, cover);
            if let (Some(last), None) = (left.next(), left.next()) {
                search.add(Deduction::pattern(technique, [base, other], [last.on()]));
            }
        }
    });
}

fn outside(board: &Board, of: Constraint, not: Constraint) -> impl Iterator<Item = Candidate> {
    board.members(of).filter(move |member| !member.is_in(not))
}

/// Visits each constraint whose members lie in one with more, and that one. They share a triad, the
/// three cells of a line in a box.
#[inline(always)]
fn each_lock<const FROM_BOX: bool>(board: &Board, mut visit: impl FnMut(Constraint, Constraint)) {
    // The kind of the lines, the distance between two of them, and that between their cells.
    for (kind, across, along) in [(2, 9, 1), (3, 1, 9)] {
        for chute in 0..3 {
            let first =
                |line: usize, own_box: usize| (3 * chute + line) * across + 3 * own_box * along;
            let digits = |cell| {
                board.digits(cell) | board.digits(cell + along) | board.digits(cell + 2 * along)
            };
            let triads: [u16; 9] = from_fn(|index| digits(first(index / 3, index % 3)));
            for (line, own_box) in (0..9).map(|index| (index / 3, index % 3)) {
                let at =
                    |down: usize, on: usize| triads[(line + down) % 3 * 3 + (own_box + on) % 3];
                let (in_box, in_line) = (at(1, 0) | at(2, 0), at(0, 1) | at(0, 2));
                let locked = at(0, 0)
                    & if FROM_BOX {
                        in_line & !in_box
                    } else {
                        in_box & !in_line
                    };
                for digit in ones(locked) {
                    let constraints = Candidate::new(first(line, own_box), digit).constraints();
                    match FROM_BOX {
                        true => visit(constraints[1], constraints[kind]),
                        false => visit(constraints[kind], constraints[1]),
                    }
                }
            }
        }
    }
}
