//! A puzzle as an exact cover: take choices so that every group has exactly one.
//!
//! A choice is a symbol in a blank cell. A group is the choices of one cell, or those that put one
//! symbol in one unit. It has at most 64, so any subset of a group is one word.

use crate::grid::RuleSet;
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
    /// For each choice in turn: its cell's group, then one for each of that cell's units.
    seats: Vec<Seat>,
    first_seats: Vec<u32>,
    /// Two choices that share no group, and cannot both be taken.
    pub exclusions: Vec<[u32; 2]>,
    /// The choices of group 0, then of group 1, and so on.
    members: Vec<u32>,
    starts: Vec<u32>,
}

impl<'a> Cover<'a> {
    /// `None` when the clues conflict, or leave a group without a choice.
    pub fn new(rules: &RuleSet, problem: Problem<'a>) -> Option<Self> {
        let shape = rules.shape();
        let units = (rules.family_units().map(Vec::from_iter))
            .chain(rules.extra_units().map(|unit| unit.indices().collect()));
        let (mut units_by_cell, mut missing) = (vec![Vec::new(); shape.cell_count()], Vec::new());
        for (number, cells) in units.enumerate() {
            cells
                .into_iter()
                .for_each(|cell| units_by_cell[cell].push(number));
            missing.push(u64::MAX >> (MAX_ORDER - shape.order()));
        }
        let units_of = |cell: usize| units_by_cell[cell].iter().copied();
        let (mut candidates, mut blanks) = (candidates(rules, problem)?, Vec::new());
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
        let (mut meanings, mut seats, mut first_seats) = (Vec::new(), Vec::new(), vec![0]);
        let mut first_choices = vec![None; shape.cell_count()];
        for (blank, &cell) in blanks.iter().enumerate() {
            units_of(cell).for_each(|unit| candidates[cell] &= missing[unit]);
            first_choices[cell] = Some(meanings.len() as u32);
            for symbol in ones(candidates[cell]) {
                let groups = units_of(cell).map(|unit| group_of[unit][symbol]);
                for group in [blank as u16].into_iter().chain(groups) {
                    let bit = sizes[usize::from(group)];
                    seats.push(Seat { group, bit });
                    sizes[usize::from(group)] += 1;
                }
                meanings.push((cell as u16, symbol as u8 + 1));
                first_seats.push(seats.len() as u32);
            }
        }
        if sizes.contains(&0) {
            return None;
        }

        let mut starts = vec![0];
        for (group, &size) in sizes.iter().enumerate() {
            starts.push(starts[group] + u32::from(size));
        }
        let mut members = vec![0; seats.len()];
        for (choice, own) in first_seats.windows(2).enumerate() {
            for seat in &seats[own[0] as usize..own[1] as usize] {
                members[starts[seat.group()] as usize + usize::from(seat.bit)] = choice as u32;
            }
        }
        Some(Self {
            puzzle: problem.cells,
            meanings,
            seats,
            first_seats,
            exclusions: exclusions(rules, &candidates, &first_choices),
            members,
            starts,
        })
    }

    pub fn choice_count(&self) -> usize {
        self.meanings.len()
    }

    pub fn group_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The seat in the choice's cell comes first.
    pub fn seats(&self, choice: usize) -> &[Seat] {
        &self.seats[self.first_seats[choice] as usize..self.first_seats[choice + 1] as usize]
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

/// The symbols that each cell's marks, its clue and its neighbours' clues leave it.
fn candidates(rules: &RuleSet, problem: Problem) -> Option<Vec<u64>> {
    let clue = |cell: usize| 1_u64.unbounded_shl(u32::from(problem.at(cell).0).wrapping_sub(1));
    let mut candidates = rules.marks();
    for ([first, second], kind) in rules.pairs_outside_sums() {
        candidates[first] &= !kind.barred_by(clue(second));
        candidates[second] &= !kind.barred_by(clue(first));
    }
    for (cell, symbols) in candidates.iter_mut().enumerate() {
        *symbols &= !problem.at(cell).1;
        (*symbols & clue(cell) == clue(cell)).then_some(())?;
    }
    Some(candidates)
}

/// `first_choices` has that of each blank.
fn exclusions(rules: &RuleSet, candidates: &[u64], first_choices: &[Option<u32>]) -> Vec<[u32; 2]> {
    let mut all = Vec::new();
    for ([first, second], kind) in rules.pairs_outside_sums() {
        let (Some(own), Some(others)) = (first_choices[first], first_choices[second]) else {
            continue;
        };
        for (symbol, choice) in ones(candidates[first]).zip(own..) {
            for barred in ones(candidates[second] & kind.barred_by(1_u64 << symbol)) {
                let rank = (candidates[second] & ((1 << barred) - 1)).count_ones();
                all.push([choice, others + rank]);
            }
        }
    }
    all
}
