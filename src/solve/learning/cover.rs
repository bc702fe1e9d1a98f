//! A puzzle as an exact cover: take choices so that every group has exactly one.
//!
//! A choice is a symbol in a blank cell. A group is the choices of one cell, or those that put one
//! symbol in one unit. It has at most 64, so any subset of a group is one word.

use crate::grid::Shape;
use crate::solve::MAX_ORDER;
use crate::solve::problem::Problem;
use crate::support::bits::ones;

/// A choice's place in one group.
#[derive(Clone, Copy, Default)]
pub(super) struct Seat {
    group: u16,
    bit: u8,
}

impl Seat {
    pub fn group(self) -> usize {
        self.group.into()
    }

    /// The choice as a subset of the group.
    pub fn mask(self) -> u64 {
        1 << self.bit
    }
}

pub(super) struct Cover<'a> {
    puzzle: &'a [u8],
    /// The cell and value of each choice.
    meanings: Vec<(u16, u8)>,
    /// Each choice's cell group, then one for each family of units.
    seats: Vec<[Seat; 4]>,
    seats_each: usize,
    /// The choices of group 0, then of group 1, and so on.
    members: Vec<u32>,
    starts: Vec<u32>,
}

impl<'a> Cover<'a> {
    /// `None` when the clues conflict, or leave a group without a choice.
    pub fn new(shape: Shape, problem: Problem<'a>) -> Option<Self> {
        let (order, families) = (shape.order(), shape.units());
        let units_of = |cell| {
            let numbered = families.iter().enumerate();
            numbered.map(move |(family, &unit)| family * order + shape.unit_of(unit, cell))
        };
        let mut missing = vec![u64::MAX >> (MAX_ORDER - order); families.len() * order];
        let mut blanks = Vec::new();
        for cell in 0..shape.cell_count() {
            let (value, _) = problem.at(cell);
            if value == 0 {
                blanks.push(cell);
                continue;
            }
            for unit in units_of(cell) {
                if missing[unit] & 1 << (value - 1) == 0 {
                    return None;
                }
                missing[unit] ^= 1 << (value - 1);
            }
        }

        // Groups are numbered: the blanks, then each unit's missing symbols.
        let mut sizes = vec![0; blanks.len()];
        let mut group_of = vec![[0; MAX_ORDER]; missing.len()];
        for (groups, &symbols) in group_of.iter_mut().zip(&missing) {
            for symbol in ones(symbols) {
                groups[symbol] = sizes.len() as u16;
                sizes.push(0);
            }
        }
        let (mut meanings, mut seats) = (Vec::new(), Vec::new());
        for (blank, &cell) in blanks.iter().enumerate() {
            let units: Vec<_> = units_of(cell).collect();
            let allowed = !problem.at(cell).1;
            for symbol in ones(units.iter().fold(allowed, |set, &unit| set & missing[unit])) {
                let groups = units.iter().map(|&unit| group_of[unit][symbol]);
                let mut own = [Seat::default(); 4];
                for (seat, group) in own.iter_mut().zip([blank as u16].into_iter().chain(groups)) {
                    let bit = sizes[usize::from(group)];
                    *seat = Seat { group, bit };
                    sizes[usize::from(group)] += 1;
                }
                meanings.push((cell as u16, symbol as u8 + 1));
                seats.push(own);
            }
        }
        if sizes.contains(&0) {
            return None;
        }

        let seats_each = 1 + families.len();
        let mut starts = vec![0];
        for (group, &size) in sizes.iter().enumerate() {
            starts.push(starts[group] + u32::from(size));
        }
        let mut members = vec![0; seats.len() * seats_each];
        for (choice, own) in seats.iter().enumerate() {
            for seat in &own[..seats_each] {
                members[starts[seat.group()] as usize + usize::from(seat.bit)] = choice as u32;
            }
        }
        Some(Self {
            puzzle: problem.cells,
            meanings,
            seats,
            seats_each,
            members,
            starts,
        })
    }

    pub fn choice_count(&self) -> usize {
        self.seats.len()
    }

    pub fn group_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The seat in the choice's cell comes first.
    pub fn seats(&self, choice: usize) -> &[Seat] {
        &self.seats[choice][..self.seats_each]
    }

    /// The set of all choices of a group.
    pub fn whole(&self, group: usize) -> u64 {
        u64::MAX >> (u64::BITS - (self.starts[group + 1] - self.starts[group]))
    }

    /// The choices in a subset of a group.
    pub fn choices(&self, group: usize, subset: u64) -> impl Iterator<Item = usize> {
        let choices = &self.members[self.starts[group] as usize..];
        ones(subset).map(|bit| choices[bit] as usize)
    }

    /// The puzzle with these choices filled in.
    pub fn grid(&self, taken: impl Iterator<Item = usize>) -> Vec<u8> {
        let mut cells = self.puzzle.to_vec();
        for (cell, value) in taken.map(|choice| self.meanings[choice]) {
            cells[usize::from(cell)] = value;
        }
        cells
    }
}
