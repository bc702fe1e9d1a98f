//! Locked candidates: a digit's places in one unit all lie in another, so it leaves the rest of
//! that. From a box to a line this is pointing, and from a line to a box claiming.

use super::bits::{each_cell, flagged};
use super::board::{Board, CELLS, Candidate, Constraint};
use super::scale::Technique;
use super::search::{Deduction, Search};
use crate::simd::threes::thrice;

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
    // The locked digits of each triad, by its first cell: in rows, and in columns.
    let mut locked = [[0; CELLS]; 2];
    mark::<FROM_BOX, 9, 1>(board, &mut locked[0]);
    mark::<FROM_BOX, 1, 9>(board, &mut locked[1]);
    for (kind, locked) in (2..).zip(&locked) {
        for cell in each_cell(flagged(locked, |digits| digits != 0)) {
            for member in Constraint::cell(cell).members(locked[cell]) {
                let (own_box, line) = (member.constraints()[1], member.constraints()[kind]);
                match FROM_BOX {
                    true => visit(own_box, line),
                    false => visit(line, own_box),
                }
            }
        }
    }
}

/// For the lines that lie `ACROSS` apart, and have their cells `ALONG` apart.
fn mark<const FROM_BOX: bool, const ACROSS: usize, const ALONG: usize>(
    board: &Board,
    locked: &mut [u16; CELLS],
) {
    for chute in 0..3 {
        let first = |line: usize, own_box: usize| (3 * chute + line) * ACROSS + 3 * own_box * ALONG;
        let mut triads = [[0; 3]; 3];
        thrice!(|line| thrice!(|own_box| thrice!(|place| {
            triads[line][own_box] |= board.digits(first(line, own_box) + place * ALONG);
        })));
        thrice!(|line| thrice!(|own_box| {
            let at = |down: usize, on: usize| triads[(line + down) % 3][(own_box + on) % 3];
            let (in_box, in_line) = (at(1, 0) | at(2, 0), at(0, 1) | at(0, 2));
            let elsewhere = if FROM_BOX {
                in_line & !in_box
            } else {
                in_box & !in_line
            };
            locked[first(line, own_box)] = at(0, 0) & elsewhere;
        }));
    }
}
