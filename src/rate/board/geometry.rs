//! Units, candidates and constraints, and the tables that lead from one to another.

use std::ops::Range;

use crate::rate::bits::{Cells, ones};

pub(in crate::rate) const CELLS: usize = 81;
pub(in crate::rate) const CANDIDATES: usize = 729;
pub(in crate::rate) const CONSTRAINTS: usize = 324;
/// All nine members of a constraint.
pub(in crate::rate) const NINE: u16 = 0x1ff;

pub(in crate::rate) const BOXES: Range<usize> = 0..9;
pub(super) const ROWS: Range<usize> = 9..18;
const COLUMNS: Range<usize> = 18..27;
pub(in crate::rate) const LINES: Range<usize> = 9..27;
pub(in crate::rate) const UNITS: Range<usize> = 0..27;

/// A cell's box, row and column, each with the cell's place in it.
pub(in crate::rate) const fn units_of(cell: usize) -> [(usize, usize); 3] {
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
pub(in crate::rate) fn cells_of(unit: usize) -> [usize; 9] {
    GEOMETRY.unit_cells[unit]
}

/// The other cells that share a unit with this one.
pub(in crate::rate) fn peers(cell: usize) -> Cells {
    GEOMETRY.peers[cell]
}

/// The units that hold all these cells, of which there must be some.
pub(in crate::rate) fn units_around(cells: Cells) -> impl Iterator<Item = usize> {
    let units = units_of(cells.trailing_zeros() as usize).map(|(unit, _)| unit);
    (units.into_iter()).filter(move |&unit| cells & !GEOMETRY.unit_sets[unit] == 0)
}

/// A digit, from 0, in a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::rate) struct Candidate(pub u16);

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
    pub(super) fn seats(self) -> impl Iterator<Item = (Constraint, u16)> {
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
pub(in crate::rate) struct Fact(pub u16);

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
pub(in crate::rate) struct Constraint(pub(super) u16);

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
