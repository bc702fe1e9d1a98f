//! Aligned exclusion: try each way to fill two or three cells. A way is out if it takes all the
//! digits of a small cell that they all see. A candidate that is in no remaining way is false.

use smallvec::SmallVec;

use super::bits::{Cells, count, each_cell, ones};
use super::board::{Board, CELLS, Candidate, Constraint, peers};
use super::scale::Technique;
use super::search::{Deduction, Search};

pub(super) fn pairs(board: &Board, search: &mut Search) {
    each_pair(board, board.cells_with(2), |cells, excluders| {
        exclude(board, cells, excluders, Technique::AlignedPair, search);
    });
}

/// The third cell is a small one that one of the first two sees.
pub(super) fn triples(board: &Board, search: &mut Search) {
    let small = board.cells_with(2) | board.cells_with(3);
    each_pair(board, small, |[first, second], excluders| {
        let thirds = small & (peers(first) | peers(second)) & !(1 << first | 1 << second);
        for third in each_cell(thirds) {
            let (cells, excluders) = ([first, second, third], excluders & peers(third));
            if has_several(excluders) {
                exclude(board, cells, excluders, Technique::AlignedTriple, search);
            }
        }
    });
}

fn has_several(cells: Cells) -> bool {
    cells & cells.wrapping_sub(1) != 0
}

/// Visits each two open cells that both see several small ones, with those.
fn each_pair(board: &Board, small: Cells, mut visit: impl FnMut([usize; 2], Cells)) {
    let seeing: SmallVec<[(usize, Cells); CELLS]> = (0..CELLS)
        .filter(|&cell| board.digits(cell) != 0)
        .map(|cell| (cell, peers(cell) & small))
        .filter(|&(_, seen)| has_several(seen))
        .collect();
    for (index, &(first, seen)) in seeing.iter().enumerate() {
        for &(second, also_seen) in &seeing[index + 1..] {
            if has_several(seen & also_seen) {
                visit([first, second], seen & also_seen);
            }
        }
    }
}

fn exclude<const N: usize>(
    board: &Board,
    cells: [usize; N],
    excluders: Cells,
    technique: Technique,
    search: &mut Search,
) {
    let digits = cells.map(|cell| board.digits(cell));
    let all = digits.iter().fold(0, |all, digits| all | digits);
    let sets: SmallVec<[u16; 16]> = (each_cell(excluders).map(|cell| board.digits(cell)))
        .filter(|set| set & !all == 0)
        .collect();
    if sets.is_empty() {
        return;
    }
    let mut ways = Ways {
        cells,
        digits,
        sets: &sets,
        possible: [0; N],
    };
    ways.fill([0; N], 0);
    if ways.possible != digits {
        let losing = |index: usize| {
            Constraint::cell(cells[index]).members(digits[index] & !ways.possible[index])
        };
        let facts = (0..N).flat_map(losing).map(Candidate::off);
        search.add(Deduction::pattern(
            technique,
            cells.map(Constraint::cell),
            facts,
        ));
    }
}

struct Ways<'a, const N: usize> {
    cells: [usize; N],
    digits: [u16; N],
    /// The digits of each excluding cell.
    sets: &'a [u16],
    /// The digits that each cell has in some way.
    possible: [u16; N],
}

impl<const N: usize> Ways<'_, N> {
    /// Tries each digit in cell `next`, after those chosen for the cells before it.
    fn fill(&mut self, mut chosen: [u16; N], next: usize) {
        let (mut left, mut used) = (self.digits[next], 0);
        for (&cell, &digit) in self.cells.iter().zip(&chosen).take(next) {
            used |= digit;
            if peers(self.cells[next]) >> cell & 1 == 1 {
                left &= !digit;
            }
        }
        for rest in self.sets.iter().map(|set| set & !used) {
            left &= !(rest * u16::from(count(rest) == 1));
        }
        if next + 1 < N {
            for digit in ones(left) {
                chosen[next] = 1 << digit;
                self.fill(chosen, next + 1);
            }
        } else if left != 0 {
            chosen[next] = left;
            (0..N).for_each(|index| self.possible[index] |= chosen[index]);
        }
    }
}
