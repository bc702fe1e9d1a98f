//! Depth-first search with naked and hidden singles, for any shape.
//!
//! The only state is the set of symbols used in each unit, and candidates are worked out afresh in
//! sweeps over the blanks. With nothing to set up, this is the quickest way through a small grid.

use crate::grid::Shape;
use crate::solve::MAX_ORDER;
use crate::solve::problem::{Flow, Problem, Tally};

/// The steps after which a search without a solution is left to clause learning.
const PATIENCE: u64 = 8_000;

/// A guess costs one step, and one more for this many cells that are open.
const CELLS_PER_STEP: usize = 4;

/// A cell's unit in each of three families. A kind with fewer families repeats its last.
type Units = [u8; 3];

/// A set of symbols for each unit of each family.
struct UnitSets([[u64; MAX_ORDER]; 3]);

impl UnitSets {
    const EMPTY: Self = Self([[0; MAX_ORDER]; 3]);

    fn of(&self, units: Units) -> [u64; 3] {
        [0, 1, 2].map(|family| self.0[family][usize::from(units[family]) % MAX_ORDER])
    }

    fn union(&self, units: Units) -> u64 {
        let [first, second, third] = self.of(units);
        first | second | third
    }

    fn update(&mut self, units: Units, change: impl Fn(usize, u64) -> u64) {
        for (family, (sets, unit)) in self.0.iter_mut().zip(units).enumerate() {
            let set = &mut sets[usize::from(unit) % MAX_ORDER];
            *set = change(family, *set);
        }
    }

    fn toggle(&mut self, units: Units, symbol: u64) {
        self.update(units, |_, set| set ^ symbol);
    }

    fn clear(&mut self, order: usize) {
        self.0.iter_mut().for_each(|sets| sets[..order].fill(0));
    }
}

#[derive(Clone, Copy)]
struct Blank {
    cell: u16,
    units: Units,
    allowed: u64,
    /// The candidates at the last sweep, or the symbol once the cell is filled.
    symbols: u64,
}

pub(super) struct Sweep {
    order: usize,
    units: Vec<Units>,
    used: UnitSets,
    once: UnitSets,
    twice: UnitSets,
    /// The first `open` are still blank; the rest were filled, the latest first.
    blanks: Vec<Blank>,
    open: usize,
}

impl Sweep {
    pub fn new(shape: Shape) -> Self {
        let families = shape.units();
        let units_of = |cell| {
            [0, 1, 2].map(|family: usize| {
                shape.unit_of(families[family.min(families.len() - 1)], cell) as u8
            })
        };
        Self {
            order: shape.order(),
            units: (0..shape.cell_count()).map(units_of).collect(),
            used: UnitSets::EMPTY,
            once: UnitSets::EMPTY,
            twice: UnitSets::EMPTY,
            blanks: Vec::new(),
            open: 0,
        }
    }

    pub fn run(&mut self, problem: Problem, tally: &mut Tally) -> Flow {
        if self.load(problem) {
            self.search(problem.cells, tally)?;
        }
        Flow::Continue(())
    }

    fn all_symbols(&self) -> u64 {
        u64::MAX >> (MAX_ORDER - self.order)
    }

    /// False when the clues conflict.
    fn load(&mut self, problem: Problem) -> bool {
        self.used.clear(self.order);
        self.blanks.clear();
        let mut clashes = 0;
        for (cell, &units) in self.units.iter().enumerate() {
            let (value, struck) = problem.at(cell);
            if value == 0 {
                self.blanks.push(Blank {
                    cell: cell as u16,
                    units,
                    allowed: self.all_symbols() ^ struck,
                    symbols: 0,
                });
            } else {
                clashes |= self.used.union(units) & 1 << (value - 1);
                self.used.toggle(units, 1 << (value - 1));
            }
        }
        self.open = self.blanks.len();
        clashes == 0
    }

    fn search(&mut self, puzzle: &[u8], tally: &mut Tally) -> Flow {
        if !self.deduce() {
            return Flow::Continue(());
        }
        let open = &self.blanks[..self.open];
        let Some(index) = (0..open.len()).min_by_key(|&at| open[at].symbols.count_ones()) else {
            return tally.add(|| self.solution(puzzle));
        };
        let (last, mut choices) = (self.open - 1, open[index].symbols);
        self.blanks.swap(index, last);
        while choices != 0 {
            tally.spend(1 + (last / CELLS_PER_STEP) as u64, PATIENCE)?;
            self.fill(last, choices & choices.wrapping_neg());
            self.search(puzzle, tally)?;
            for blank in &self.blanks[self.open..=last] {
                self.used.toggle(blank.units, blank.symbols);
            }
            self.open = last + 1;
            choices &= choices - 1;
        }
        Flow::Continue(())
    }

    fn fill(&mut self, index: usize, symbol: u64) {
        self.blanks[index].symbols = symbol;
        self.used.toggle(self.blanks[index].units, symbol);
        self.open -= 1;
        self.blanks.swap(index, self.open);
    }

    /// Fills singles until there are none. False at a contradiction.
    fn deduce(&mut self) -> bool {
        while self.open > 0 {
            let before = self.open;
            if !self.fill_naked_singles() || (self.open == before && !self.fill_hidden_singles()) {
                return false;
            }
            if self.open == before {
                break;
            }
        }
        true
    }

    fn fill_naked_singles(&mut self) -> bool {
        for index in (0..self.open).rev() {
            let blank = &mut self.blanks[index];
            let symbols = blank.allowed & !self.used.union(blank.units);
            blank.symbols = symbols;
            if symbols == 0 {
                return false;
            }
            if symbols & (symbols - 1) == 0 {
                self.fill(index, symbols);
            }
        }
        true
    }

    /// Needs every blank's candidates to be up to date.
    fn fill_hidden_singles(&mut self) -> bool {
        self.once.clear(self.order);
        self.twice.clear(self.order);
        for &Blank { units, symbols, .. } in &self.blanks[..self.open] {
            let seen = self.once.of(units);
            (self.twice).update(units, |family, set| set | seen[family] & symbols);
            self.once.update(units, |_, set| set | symbols);
        }
        let covered = |(once, used): (&[u64; MAX_ORDER], &[u64; MAX_ORDER])| {
            (once.iter().zip(&used[..self.order])).all(|(a, b)| a | b == self.all_symbols())
        };
        // A family that repeats another has the same units, so all three can be asked.
        if !self.once.0.iter().zip(&self.used.0).all(covered) {
            return false;
        }
        for index in (0..self.open).rev() {
            let Blank { units, symbols, .. } = self.blanks[index];
            let [first, second, third] = self.twice.of(units);
            let hidden = symbols & !(first & second & third);
            if hidden != 0 {
                if hidden & (hidden - 1) != 0 || hidden & self.used.union(units) != 0 {
                    return false;
                }
                self.fill(index, hidden);
            }
        }
        true
    }

    fn solution(&self, puzzle: &[u8]) -> Vec<u8> {
        let mut cells = puzzle.to_vec();
        for blank in &self.blanks {
            cells[usize::from(blank.cell)] = blank.symbols.trailing_zeros() as u8 + 1;
        }
        cells
    }
}
