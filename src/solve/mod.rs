//! Counts solutions up to a limit, within a budget of steps. `docs/solver.md` has the overview.

mod public;
mod sweep;
mod tally;

use crate::error::{Error, Result};
use crate::grid::Shape;
use crate::simd::Backend;

pub use public::Solved;
use sweep::Sweep;
use tally::{Flow, Problem, Stop, Tally};

/// The steps that one puzzle may take unless the user says otherwise.
pub(crate) const DEFAULT_BUDGET: u64 = 10_000_000;

/// The largest order that can be solved: a set of symbols is one `u64`.
pub(crate) const MAX_ORDER: usize = 64;

/// How many solutions a puzzle has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    /// This many, or at least this many if that is the limit.
    Solutions(u64),
    /// The budget ran out.
    Undecided,
}

/// A clue that a puzzle does not need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spare {
    /// The clue in this cell.
    Clue(usize),
    /// The puzzle is minimal.
    None,
    /// The budget ran out.
    Undecided,
}

/// Solves puzzles of one shape. It owns its scratch space, so each thread needs its own.
///
/// Grids are cells in row order, 0 for a blank. One with a conflict has no solutions. Every call
/// has the whole budget for each puzzle, and no answer depends on the puzzles seen before it.
pub(crate) struct Solver {
    cell_count: usize,
    budget: u64,
    engine: Box<Sweep>,
    tally: Tally,
}

impl Solver {
    pub fn new(shape: Shape, _backend: Backend, budget: u64) -> Result<Self> {
        if shape.order() > MAX_ORDER {
            return Err(Error::invalid(format!(
                "cannot solve a {shape}: the largest order for solving is {MAX_ORDER}"
            )));
        }
        Ok(Self {
            cell_count: shape.cell_count(),
            budget,
            engine: Box::new(Sweep::new(shape)),
            tally: Tally::default(),
        })
    }

    /// Appends a count for each of `puzzles`, which are back to back.
    ///
    /// `solutions` is resized to match, and gets the first solution of each puzzle that has one.
    pub fn count_batch(
        &mut self,
        puzzles: &[u8],
        limit: u64,
        counts: &mut Vec<Count>,
        mut solutions: Option<&mut Vec<u8>>,
    ) {
        if let Some(solutions) = &mut solutions {
            solutions.resize(puzzles.len(), 0);
        }
        for (index, cells) in puzzles.chunks_exact(self.cell_count).enumerate() {
            self.begin(limit, solutions.is_some().into());
            counts.push(self.search(cells, None));
            if let Some(solutions) = &mut solutions {
                let kept = &self.tally.kept;
                solutions[index * self.cell_count..][..kept.len()].copy_from_slice(kept);
            }
        }
    }

    pub fn count(&mut self, puzzle: &[u8], limit: u64) -> Count {
        self.begin(limit, 0);
        self.search(puzzle, None)
    }

    /// Up to `limit` different solutions: the ones that counting finds first.
    pub fn solutions(&mut self, puzzle: &[u8], limit: usize) -> Vec<Vec<u8>> {
        self.begin(limit as u64, limit as u64);
        self.search(puzzle, None);
        let kept = self.tally.kept.chunks_exact(self.cell_count);
        kept.map(<[u8]>::to_vec).collect()
    }

    /// The first clue that can go from a puzzle whose only solution is `solution`.
    pub fn spare_clue(&mut self, puzzle: &[u8], solution: &[u8]) -> Spare {
        self.begin(1, 0);
        let mut rest = puzzle.to_vec();
        for cell in (0..puzzle.len()).filter(|&cell| puzzle[cell] != 0) {
            rest[cell] = 0;
            match self.search(&rest, Some((cell, solution[cell]))) {
                Count::Solutions(0) => return Spare::Clue(cell),
                Count::Solutions(_) => rest[cell] = puzzle[cell],
                Count::Undecided => return Spare::Undecided,
            }
        }
        Spare::None
    }

    /// Whether some solution does not have `value` in the blank `cell`; `None` when undecided.
    pub fn has_solution_without(&mut self, puzzle: &[u8], cell: usize, value: u8) -> Option<bool> {
        self.begin(1, 0);
        match self.search(puzzle, Some((cell, value))) {
            Count::Solutions(found) => Some(found > 0),
            Count::Undecided => None,
        }
    }

    fn begin(&mut self, limit: u64, keep: u64) {
        self.tally.limit = limit;
        self.tally.keep = keep;
        self.tally.steps_left = self.budget;
    }

    fn search(&mut self, cells: &[u8], without: Option<(usize, u8)>) -> Count {
        self.tally.restart();
        if self.tally.limit == 0 {
            return Count::Solutions(0);
        }
        match self.engine.run(Problem { cells, without }, &mut self.tally) {
            Flow::Break(Stop::Budget) => Count::Undecided,
            _ => Count::Solutions(self.tally.found),
        }
    }
}
