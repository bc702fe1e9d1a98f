//! Random full grids under any rules. Cell after cell, in random order, gets a random one of the
//! symbols with which the grid can still be filled.

use crate::grid::RuleSet;
use crate::simd::Backend;
use crate::solve::{Count, DEFAULT_BUDGET, Solver};
use crate::support::error::{Error, Result};
use crate::support::random::Random;

/// The steps for each cell of the grid, to decide whether one symbol leaves a solution.
const STEPS_PER_CELL: u64 = 1_000;

/// Half-filled grids of a larger order are beyond any search, so only as many cells are drawn as a
/// row has. The others stay as the last solution has them.
const MAX_ORDER_DRAWN_WHOLE: usize = 16;

/// So they do after this many questions without an answer.
const MAX_UNDECIDED: usize = 3;

pub(in crate::generate) struct Filler {
    solver: Solver,
    order: usize,
}

impl Filler {
    /// Any one grid, from which all others are reached.
    pub fn first_grid(rules: &RuleSet, backend: Backend) -> Result<Vec<u8>> {
        let (shape, mut counts, mut grid) = (rules.shape(), Vec::new(), Vec::new());
        let mut solver = Solver::new(shape, backend, DEFAULT_BUDGET)?.under(rules);
        solver.count_batch(
            &vec![0; shape.cell_count()],
            1,
            &mut counts,
            Some(&mut grid),
        );
        match counts[0] {
            Count::Solutions(0) => Err(Error::invalid(format!("no {shape} obeys these rules"))),
            Count::Solutions(_) => Ok(grid),
            Count::Undecided => Err(Error::invalid(format!(
                "found no {shape} that obeys these rules within {DEFAULT_BUDGET} search steps"
            ))),
        }
    }

    pub fn new(rules: &RuleSet, backend: Backend) -> Result<Self> {
        let shape = rules.shape();
        let solver = Solver::new(shape, backend, STEPS_PER_CELL * shape.cell_count() as u64)?;
        Ok(Self {
            solver: solver.under(rules),
            order: shape.order(),
        })
    }

    /// Turns one grid that obeys the rules into a random one.
    pub fn shuffle(&mut self, random: &mut Random, grid: &mut [u8]) {
        let (mut cells, mut chosen) = (Vec::from_iter(0..grid.len()), vec![0; grid.len()]);
        let (mut symbols, mut undecided) = (Vec::from_iter(1..=self.order as u8), 0);
        let (mut counts, mut found) = (Vec::new(), Vec::new());
        random.shuffle(&mut cells);
        if self.order > MAX_ORDER_DRAWN_WHOLE {
            cells.truncate(self.order);
        }
        for cell in cells {
            random.shuffle(&mut symbols);
            for &symbol in &symbols {
                chosen[cell] = symbol;
                if symbol == grid[cell] {
                    break;
                }
                self.solver
                    .count_batch(&chosen, 1, &mut counts, Some(&mut found));
                match counts.pop() {
                    Some(Count::Solutions(1)) => {
                        grid.copy_from_slice(&found);
                        break;
                    }
                    Some(Count::Undecided) if undecided + 1 == MAX_UNDECIDED => return,
                    Some(Count::Undecided) => undecided += 1,
                    _ => {}
                }
            }
        }
    }
}
