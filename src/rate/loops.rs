//! Unique rectangles and loops.
//!
//! Cells that hold two digits, and come in pairs in every unit that they touch, could exchange
//! them. A puzzle has one solution, so one of the cells with extra digits takes an extra.

use super::bits::{Cells, count, each_cell, ones};
use super::board::{
    Board, Candidate, Constraint, Fact, NINE, cells_of, peers, units_around, units_of,
};
use super::scale::Technique::*;
use super::search::{Base, Deduction, Facts, Search, removals};
use super::subsets::each_subset;

pub(super) fn find(board: &Board, search: &mut Search) {
    let places: [Cells; 9] = std::array::from_fn(|digit| board.places(digit));
    let mut started = 0;
    for start in each_cell(board.cells_with(2)) {
        let pair = board.digits(start);
        started |= 1 << start;
        let free = ones(pair).fold(!started, |cells, digit| cells & places[digit]);
        let mut walk = Walk {
            board,
            pair,
            search,
        };
        walk.extend(Loop::default(), start, 0, free);
    }
}

/// Cells in two colours, one for each way round that the digits could lie.
#[derive(Clone, Copy, Default)]
struct Loop {
    cells: Cells,
    /// The units that each colour is in.
    units: [u32; 2],
    /// The cells with extra digits, and those digits.
    roof: Cells,
    extras: u16,
}

struct Walk<'a> {
    board: &'a Board,
    pair: u16,
    search: &'a mut Search,
}

impl Walk<'_> {
    /// Adds a cell, and then the partner that is missing in some unit, until none is.
    fn extend(&mut self, mut so_far: Loop, cell: usize, colour: usize, free: Cells) {
        let units = (units_of(cell).iter()).fold(0, |all, (unit, _)| all | 1 << unit);
        if so_far.units[colour] & units != 0 {
            return;
        }
        let extras = self.board.digits(cell) & !self.pair;
        so_far.cells |= 1 << cell;
        so_far.units[colour] |= units;
        so_far.roof |= Cells::from(extras != 0) << cell;
        so_far.extras |= extras;
        if count(so_far.extras) > 1 && so_far.roof.count_ones() > 2 {
            return;
        }
        let Some(unit) = ones(so_far.units[0] ^ so_far.units[1]).next() else {
            return self.deduce(so_far);
        };
        let missing = (so_far.units[0] >> unit & 1) as usize;
        for next in cells_of(unit)
            .into_iter()
            .filter(|next| free >> next & 1 == 1)
        {
            self.extend(so_far, next, missing, free & !(1 << next));
        }
    }

    fn deduce(&mut self, found: Loop) {
        let (board, pair, roof) = (self.board, self.pair, found.roof);
        let (techniques, tenths) = match found.cells.count_ones() {
            4 => ([Rectangle1, Rectangle2, Rectangle3, Rectangle4], 0),
            6 => ([Loop1, Loop2, Loop3, Loop4], 0),
            8 => ([Loop1, Loop2, Loop3, Loop4], 1),
            _ => ([Loop1, Loop2, Loop3, Loop4], 4),
        };
        let mut add = |kind: usize, more: usize, (subset, facts): Step| {
            let base = each_cell(found.cells).map(Constraint::cell).chain(subset);
            let deduction = Deduction::pattern(techniques[kind - 1], base, facts);
            self.search.add(deduction.harder_by(tenths + more));
        };
        let roof_loses = |digits| ones(digits).flat_map(move |digit| removals(board, roof, digit));

        // Type 1: the only cell with extras takes one of them.
        if roof.count_ones() < 2 {
            return add(1, 0, plain(roof_loses(pair)));
        }
        // Type 2: the only extra digit is in the roof.
        if count(found.extras) == 1 {
            add(2, 0, plain(seen_by_all(board, roof, found.extras)));
        }
        for unit in units_around(roof).filter(|_| roof.count_ones() == 2) {
            // Type 4: one digit must be in the roof, so the other cannot.
            for digit in ones(pair).filter(|&digit| board.count(Constraint::unit(unit, digit)) == 2)
            {
                add(4, 0, plain(roof_loses(pair & !(1 << digit))));
            }
            // Type 3: the roof acts as one cell of a subset.
            if count(found.extras) > 1 {
                naked_with(board, unit, roof, found.extras, |size, step| {
                    add(3, size - 1, step)
                });
                hidden_with(board, unit, found, pair, |size, step| {
                    add(3, size - 2, step)
                });
            }
        }
    }
}

/// The subset that a type 3 needs beside its pattern, and what is removed.
pub(super) type Step = (Base, Facts);

pub(super) fn plain(facts: impl Iterator<Item = Fact>) -> Step {
    (Base::new(), facts.collect())
}

/// That a digit, given as its bit, leaves the cells that see all of these.
pub(super) fn seen_by_all(board: &Board, cells: Cells, bit: u16) -> impl Iterator<Item = Fact> {
    let seen = each_cell(cells).fold(Cells::MAX, |seen, cell| seen & peers(cell));
    removals(board, seen, bit.trailing_zeros() as usize)
}

/// Visits the naked subsets of a unit in which the roof is one cell of its extras, with their sizes.
pub(super) fn naked_with(
    board: &Board,
    unit: usize,
    roof: Cells,
    extras: u16,
    mut visit: impl FnMut(usize, Step),
) {
    let cells = cells_of(unit);
    let (first, places) = roof_places(unit, roof);
    let mut digits = cells.map(|cell| board.digits(cell));
    ones(places).for_each(|place| digits[place] = 0);
    digits[first] = extras;
    for size in count(extras)..open_cells(board, unit) - 1 {
        each_subset(&digits, size, |chosen, taken| {
            if chosen >> first & 1 == 1 {
                let losing =
                    |place: usize| Constraint::cell(cells[place]).members(digits[place] & taken);
                let subset = ones(chosen ^ 1 << first).map(|place| Constraint::cell(cells[place]));
                let facts = ones(NINE & !chosen).flat_map(losing).map(Candidate::off);
                visit(size, (subset.collect(), facts.collect()));
            }
        });
    }
}

/// The same for hidden subsets that hold the pair, of which at most one digit is in the roof.
fn hidden_with(
    board: &Board,
    unit: usize,
    found: Loop,
    pair: u16,
    mut visit: impl FnMut(usize, Step),
) {
    let (first, roof) = roof_places(unit, found.roof);
    let places: [u16; 9] = std::array::from_fn(|digit| {
        let places = board.options(Constraint::unit(unit, digit));
        match (found.extras >> digit & 1, pair >> digit & 1) {
            (1, _) => 0,
            (_, 1) => places & !roof | 1 << first,
            _ => places,
        }
    });
    for size in 2..open_cells(board, unit).div_ceil(2) {
        each_subset(&places, size, |chosen, taken| {
            if chosen & pair == pair {
                let cells = ones(taken & !roof).map(|place| cells_of(unit)[place]);
                let losing = |cell| Constraint::cell(cell).members(board.digits(cell) & !chosen);
                let subset = ones(chosen).map(|digit| Constraint::unit(unit, digit));
                let facts = cells.flat_map(losing).map(Candidate::off);
                visit(size, (subset.collect(), facts.collect()));
            }
        });
    }
}

/// The first place of the roof in a unit, and all its places.
fn roof_places(unit: usize, roof: Cells) -> (usize, u16) {
    let bit = |(place, cell): (usize, usize)| ((roof >> cell & 1) as u16) << place;
    let places: u16 = cells_of(unit).into_iter().enumerate().map(bit).sum();
    (places.trailing_zeros() as usize, places)
}

fn open_cells(board: &Board, unit: usize) -> usize {
    cells_of(unit)
        .into_iter()
        .filter(|&cell| board.digits(cell) != 0)
        .count()
}
