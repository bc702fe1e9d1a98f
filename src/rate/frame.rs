//! The way from a puzzle to its minlex form, and back.

use std::array::from_fn;

use super::board::{Board, CELLS, Candidate, Constraint, Fact};
use super::search::Deduction;
use crate::canon::Minlexer;

/// For each cell and each digit of the form, the puzzle's own.
pub(super) struct Frame {
    cells: [usize; CELLS],
    digits: [usize; 9],
}

impl Frame {
    pub fn minlex(puzzle: &[u8], minlexer: &mut Minlexer) -> Self {
        let way = minlexer.way_to_minlex(puzzle, &mut [0; CELLS]);
        Self {
            cells: from_fn(|cell| way.source(cell / 9, cell % 9)),
            digits: from_fn(|digit| way.sources[2][digit].into()),
        }
    }

    pub fn turn(&self, board: &Board) -> Board {
        Board::with_digits(&self.cells.map(|cell| {
            let digits = board.digits(cell);
            (self.digits.iter().rev()).fold(0, |all, own| all << 1 | digits >> own & 1)
        }))
    }

    pub fn turn_back(&self, deduction: &mut Deduction) {
        let in_proof = deduction.proof.iter_mut().flatten().map(|(fact, _)| fact);
        for fact in deduction.facts.iter_mut().chain(in_proof) {
            *fact = Fact::new(self.own(fact.candidate()), fact.is_on());
        }
        for constraint in &mut deduction.base {
            // These two members share no other constraint.
            let [one, other] = [0, 4].map(|place| self.own(constraint.member(place)));
            let shared = |own: &Constraint| other.is_in(*own);
            *constraint = one
                .constraints()
                .into_iter()
                .find(shared)
                .unwrap_or(*constraint);
        }
    }

    fn own(&self, candidate: Candidate) -> Candidate {
        Candidate::new(self.cells[candidate.cell()], self.digits[candidate.digit()])
    }
}
