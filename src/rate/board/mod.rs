//! The candidates of a 9×9 puzzle, seen as an exact cover.
//!
//! A [`Constraint`] is a cell, or a digit in a unit. Exactly one of its nine members is true, and
//! each [`Candidate`] is a member of four. The board has nine bits for each constraint, so a
//! cell's digits and a digit's places look alike, and one search serves both.

mod geometry;

use std::array::from_fn;

use super::bits::{Cells, count, each_cell, flagged, ones, with_count};
pub(super) use geometry::*;

/// An index modulo a power of two needs no bounds check.
const ROOM: usize = CONSTRAINTS.next_power_of_two();

/// The members that each constraint has left. One that a placed digit meets has none.
#[derive(Clone)]
pub(super) struct Board([u16; ROOM]);

impl Board {
    /// The cells have values from 1, or 0 for a blank.
    pub fn new(cells: &[u8]) -> Self {
        let mut taken = [0u16; UNITS.end];
        for (cell, &value) in cells.iter().enumerate() {
            (units_of(cell).iter()).for_each(|&(unit, _)| taken[unit] |= 1 << value >> 1);
        }
        let left =
            |cell| (units_of(cell).iter()).fold(NINE, |left, &(unit, _)| left & !taken[unit]);
        Self::with_digits(&from_fn(|cell| left(cell) * u16::from(cells[cell] == 0)))
    }

    pub fn with_digits(cells: &[u16; CELLS]) -> Self {
        let (mut board, mut places) = (Self([0; ROOM]), [[0u16; 16]; UNITS.end]);
        board.0[..CELLS].copy_from_slice(cells);
        for cell in each_cell(flagged(cells, |digits| digits != 0)) {
            let (digits, units) = (cells[cell], units_of(cell));
            // Sixteen digits make whole vectors.
            let has: [u16; 16] = from_fn(|digit| u16::from(digits & 1 << digit != 0));
            for (unit, place) in units {
                places[unit] = from_fn(|digit| places[unit][digit] | has[digit] << place);
            }
        }
        for (options, places) in board.0[CELLS..CONSTRAINTS].chunks_exact_mut(9).zip(&places) {
            options.copy_from_slice(&places[..9]);
        }
        board
    }

    pub fn options(&self, constraint: Constraint) -> u16 {
        self.0[constraint.index() % ROOM]
    }

    pub fn count(&self, constraint: Constraint) -> usize {
        count(self.options(constraint))
    }

    pub fn members(
        &self,
        constraint: Constraint,
    ) -> impl Iterator<Item = Candidate> + Clone + use<> {
        constraint.members(self.options(constraint))
    }

    /// The last member of a constraint that has just one.
    pub fn single(&self, constraint: Constraint) -> Option<Candidate> {
        let options = self.options(constraint);
        (count(options) == 1).then(|| constraint.member(options.trailing_zeros() as usize))
    }

    pub fn digits(&self, cell: usize) -> u16 {
        self.0[cell]
    }

    pub fn has(&self, candidate: Candidate) -> bool {
        self.digits(candidate.cell()) >> candidate.digit() & 1 == 1
    }

    /// The candidates of the cells that have several.
    pub fn undecided(&self) -> impl Iterator<Item = Candidate> {
        let cells = Constraint::cells().filter(|&cell| self.count(cell) > 1);
        cells.flat_map(|cell| self.members(cell))
    }

    /// The cells where a digit may go.
    pub fn places(&self, digit: usize) -> Cells {
        let row = |row| Cells::from(self.options(Constraint::unit(ROWS.start + row, digit)));
        (0..9).fold(0, |cells, index| cells | row(index) << (9 * index))
    }

    /// The cells with so many digits.
    #[inline(always)]
    pub fn cells_with(&self, digits: usize) -> Cells {
        with_count(&self.0, digits)
    }

    /// Places singles of every sort until there is none.
    pub fn place_singles(&mut self) {
        let mut has_placed = true;
        while std::mem::take(&mut has_placed) {
            // A kind at a time, since most singles are of several.
            for first in (0..CONSTRAINTS).step_by(CELLS) {
                for index in each_cell(with_count(&self.0[first..], 1)) {
                    if let Some(last) = self.single(Constraint((first + index) as u16)) {
                        self.place(last);
                        has_placed = true;
                    }
                }
            }
        }
    }

    pub fn is_solved(&self) -> bool {
        self.0[..CELLS].iter().fold(0, |all, digits| all | digits) == 0
    }

    pub fn remove(&mut self, candidate: Candidate) {
        for (constraint, bit) in candidate.seats() {
            self.0[constraint.index() % ROOM] &= !bit;
        }
    }

    /// The other members of a candidate's constraints, from this kind on. Some come twice.
    #[inline(always)]
    pub fn rivals(
        &self,
        candidate: Candidate,
        first_kind: usize,
    ) -> impl Iterator<Item = Candidate> + use<> {
        // One loop is mispredicted less often than four.
        let seats = candidate.seats().enumerate();
        let all = seats.fold(0, |all, (kind, (constraint, bit))| {
            all | u64::from(self.options(constraint) & !bit) << (16 * kind)
        });
        let constraints = candidate.constraints();
        ones(all & u64::MAX << (16 * first_kind))
            .map(move |at| constraints[at / 16].member(at % 16))
    }

    pub fn place(&mut self, candidate: Candidate) {
        (self.rivals(candidate, 0)).for_each(|rival| self.remove(rival));
        self.remove(candidate);
    }
}
