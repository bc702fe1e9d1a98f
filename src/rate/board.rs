//! The candidates of a 9×9 puzzle, seen as an exact cover.
//!
//! A [`Constraint`] is a cell, or a digit in a unit. Exactly one of its nine members is true, and
//! each [`Candidate`] is a member of four. The board has nine bits for each constraint, so a
//! cell's digits and a digit's places look alike, and one search serves both.

use std::array::from_fn;
use std::ops::Range;

use super::bits::{Cells, count, each_cell, flagged, ones, with_count};

pub(super) const CELLS: usize = 81;
pub(super) const CANDIDATES: usize = 729;
pub(super) const CONSTRAINTS: usize = 324;
/// All nine members of a constraint.
pub(super) const NINE: u16 = 0x1ff;

pub(super) const BOXES: Range<usize> = 0..9;
const ROWS: Range<usize> = 9..18;
const COLUMNS: Range<usize> = 18..27;
pub(super) const LINES: Range<usize> = 9..27;
pub(super) const UNITS: Range<usize> = 0..27;

/// A cell's box, row and column, each with the cell's place in it.
pub(super) const fn units_of(cell: usize) -> [(usize, usize); 3] {
    let (row, column) = (cell / 9, cell % 9);
    [
        (row / 3 * 3 + column / 3, row % 3 * 3 + column % 3),
        (ROWS.start + row, column),
        (COLUMNS.start + column, row),
    ]
}

struct Geometry {
    unit_cells: [[usize; 9]; UNITS.end],
    unit_sets: [Cells; UNITS.end],
    peers: [Cells; CELLS],
    members: [[Candidate; 9]; CONSTRAINTS],
    constraints: [[Constraint; 4]; CANDIDATES],
    /// A candidate's bit in each of its constraints.
    bits: [[u16; 4]; CANDIDATES],
}

static GEOMETRY: Geometry = {
    let mut all = Geometry {
        unit_cells: [[0; 9]; UNITS.end],
        unit_sets: [0; UNITS.end],
        peers: [0; CELLS],
        members: [[Candidate(0); 9]; CONSTRAINTS],
        constraints: [[Constraint(0); 4]; CANDIDATES],
        bits: [[0; 4]; CANDIDATES],
    };
    let mut index = 0;
    while index < 4 * CANDIDATES {
        let (candidate, kind) = (Candidate(index as u16 / 4), index % 4);
        let (cell, digit) = (candidate.cell(), candidate.digit());
        let (constraint, place) = if kind == 0 {
            (Constraint::cell(cell), digit)
        } else {
            let (unit, place) = units_of(cell)[kind - 1];
            all.unit_cells[unit][place] = cell;
            all.unit_sets[unit] |= 1 << cell;
            (Constraint::unit(unit, digit), place)
        };
        all.members[constraint.index()][place] = candidate;
        all.constraints[candidate.index()][kind] = constraint;
        all.bits[candidate.index()][kind] = 1 << place;
        index += 1;
    }
    let mut cell = 0;
    while cell < CELLS {
        let ([(own_box, _), (row, _), (column, _)], sets) = (units_of(cell), &all.unit_sets);
        all.peers[cell] = (sets[own_box] | sets[row] | sets[column]) ^ 1 << cell;
        cell += 1;
    }
    all
};

#[inline(always)]
pub(super) fn cells_of(unit: usize) -> [usize; 9] {
    GEOMETRY.unit_cells[unit]
}

/// The other cells that share a unit with this one.
pub(super) fn peers(cell: usize) -> Cells {
    GEOMETRY.peers[cell]
}

/// The units that hold all these cells, of which there must be some.
pub(super) fn units_around(cells: Cells) -> impl Iterator<Item = usize> {
    let units = units_of(cells.trailing_zeros() as usize).map(|(unit, _)| unit);
    (units.into_iter()).filter(move |&unit| cells & !GEOMETRY.unit_sets[unit] == 0)
}

/// A digit, from 0, in a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Candidate(pub u16);

impl Candidate {
    pub const fn new(cell: usize, digit: usize) -> Self {
        Self((cell * 9 + digit) as u16)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn cell(self) -> usize {
        self.index() / 9
    }

    pub const fn digit(self) -> usize {
        self.index() % 9
    }

    /// Its cell, and its digit in its box, row and column.
    pub fn constraints(self) -> [Constraint; 4] {
        GEOMETRY.constraints[self.index()]
    }

    /// Its constraints, each with its bit there.
    #[inline(always)]
    fn seats(self) -> impl Iterator<Item = (Constraint, u16)> {
        std::iter::zip(self.constraints(), GEOMETRY.bits[self.index()])
    }

    pub fn is_in(self, constraint: Constraint) -> bool {
        self.constraints()[constraint.kind()] == constraint
    }

    pub fn on(self) -> Fact {
        Fact::new(self, true)
    }

    pub fn off(self) -> Fact {
        Fact::new(self, false)
    }
}

/// That a candidate is true (on), or false (off).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Fact(pub u16);

impl Fact {
    pub const COUNT: usize = 2 * CANDIDATES;

    pub fn new(candidate: Candidate, is_on: bool) -> Self {
        Self(2 * candidate.0 + u16::from(is_on))
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn candidate(self) -> Candidate {
        Candidate(self.0 / 2)
    }

    pub fn is_on(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Constraint(u16);

impl Constraint {
    pub const fn cell(cell: usize) -> Self {
        Self(cell as u16)
    }

    pub const fn unit(unit: usize, digit: usize) -> Self {
        Self((CELLS + unit * 9 + digit) as u16)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..CONSTRAINTS as u16).map(Self)
    }

    pub fn cells() -> impl Iterator<Item = Self> {
        (0..CELLS).map(Self::cell)
    }

    /// Every digit in each of these units.
    pub fn of_units(units: Range<usize>) -> impl Iterator<Item = Self> {
        (Self::unit(units.start, 0).0..Self::unit(units.end, 0).0).map(Self)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Its position in [`Candidate::constraints`].
    pub fn kind(self) -> usize {
        self.index() / CELLS
    }

    /// The unit and the digit, unless it is a cell.
    pub fn as_unit(self) -> Option<(usize, usize)> {
        let index = self.index().checked_sub(CELLS)?;
        Some((index / 9, index % 9))
    }

    pub fn member(self, place: usize) -> Candidate {
        GEOMETRY.members[self.index()][place]
    }

    pub fn members(self, places: u16) -> impl Iterator<Item = Candidate> + Clone {
        ones(places).map(move |place| self.member(place))
    }
}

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
