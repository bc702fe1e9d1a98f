//! Counts solutions up to a limit, within a budget of steps. `docs/solver.md` has the overview.

mod lanes;
mod learning;
mod lines;
mod problem;
mod public;
#[cfg(test)]
mod tests;
mod variant;

use crate::grid::{RuleSet, Shape, Unit};
use crate::simd::Backend;
use crate::support::error::{Error, Result};

use lanes::{Batch, Classic, Lanes, Quads, Singles};
use problem::{Attempt, Limits, Problem, Tally};
pub use public::Solved;
#[cfg(test)]
pub(crate) use variant::tests::{Naive, regions_of};

/// The steps that one puzzle may take unless the user says otherwise: some seconds' work.
pub(crate) const DEFAULT_BUDGET: u64 = 30_000_000;

/// The largest order that can be solved: a set of symbols is one `u64`.
pub(crate) const MAX_ORDER: usize = 64;

/// No 9×9 Sudoku with fewer clues has exactly one solution (McGuire, Tugemann and Civario, 2012).
const FEWEST_CLASSIC_CLUES: usize = 17;

/// How many solutions a puzzle has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    /// This many, or at least this many if that is the limit.
    Solutions(u64),
    /// The budget ran out.
    Undecided,
}

impl Count {
    fn of(attempt: &Attempt) -> Self {
        if attempt.gave_up {
            Self::Undecided
        } else {
            Self::Solutions(attempt.found)
        }
    }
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

/// The engine that sees every puzzle. What it gives up on goes to clause learning.
enum FirstEngine {
    Classic(Lanes<Classic>),
    Quads(Lanes<Quads>),
    Singles(Lanes<Singles>),
    Lines(Unit),
    Learning,
}

/// Solves puzzles of one shape. It owns its scratch space, so each thread needs its own.
///
/// Grids are cells in row order, 0 for a blank. One with a conflict has no solutions. Every call
/// has the whole budget for each puzzle, and no answer depends on the puzzles seen before it.
pub(crate) struct Solver {
    shape: Shape,
    budget: u64,
    backend: Backend,
    first: FirstEngine,
    /// Set for a variant, whose engines take the place of the first.
    rules: Option<RuleSet>,
    variant: variant::Engines,
    attempts: Vec<Attempt>,
}

impl Solver {
    pub fn new(shape: Shape, backend: Backend, budget: u64) -> Result<Self> {
        match shape.box_size() {
            Some(Quads::BOX) => {
                let first = FirstEngine::Quads(Lanes::new(Quads::new(shape), backend));
                Ok(Self::with_engine(shape, backend, budget, first))
            }
            _ => Self::with_stable_order(shape, backend, budget),
        }
    }

    /// For results that depend on which solutions come first, and must stay as they are.
    pub fn with_stable_order(shape: Shape, backend: Backend, budget: u64) -> Result<Self> {
        if shape.order() > MAX_ORDER {
            return Err(Error::invalid(format!(
                "cannot solve a {shape}: the largest order for solving is {MAX_ORDER}"
            )));
        }
        let first = match *shape.units() {
            [unit] => FirstEngine::Lines(unit),
            _ if shape == Shape::CLASSIC => FirstEngine::Classic(Lanes::new(Classic, backend)),
            _ if shape.order() > Singles::MAX_ORDER => FirstEngine::Learning,
            _ => FirstEngine::Singles(Lanes::new(Singles::new(shape), backend)),
        };
        Ok(Self::with_engine(shape, backend, budget, first))
    }

    fn with_engine(shape: Shape, backend: Backend, budget: u64, first: FirstEngine) -> Self {
        Self {
            shape,
            budget,
            backend,
            first,
            rules: None,
            variant: Default::default(),
            attempts: Vec::new(),
        }
    }

    pub fn under(mut self, rules: &RuleSet) -> Self {
        self.set_rules(rules);
        self
    }

    /// The rules of the puzzles from now on. They are for the solver's shape.
    pub fn set_rules(&mut self, rules: &RuleSet) {
        self.variant.knows_rules = false;
        match &mut self.rules {
            _ if rules.is_standard() => self.rules = None,
            Some(own) => own.load(rules.as_bytes(), &RuleSet::new(self.shape)),
            None => self.rules = Some(rules.clone()),
        }
    }

    /// Appends a count for each of `puzzles`, which are back to back.
    ///
    /// `solutions` is resized to match, and gets the first solution of each puzzle that has one.
    pub fn count_batch(
        &mut self,
        puzzles: &[u8],
        limit: u64,
        counts: &mut Vec<Count>,
        solutions: Option<&mut Vec<u8>>,
    ) {
        let size = self.shape.cell_count();
        let limits = self.limits(limit, solutions.is_some().into());
        let solutions = solutions.map_or(&mut [][..], |solutions| {
            solutions.resize(puzzles.len(), 0);
            solutions
        });
        let attempts = self.search(
            puzzles.len() / size,
            |index| Problem::plain(&puzzles[index * size..][..size]),
            limits,
            |index, _, cells| solutions[index * size..][..size].copy_from_slice(cells),
        );
        counts.extend(attempts.iter().map(Count::of));
    }

    pub fn count(&mut self, puzzle: &[u8], limit: u64) -> Count {
        let limits = self.limits(limit, 0);
        Count::of(&self.search(1, |_| Problem::plain(puzzle), limits, |_, _, _| ())[0])
    }

    /// Up to `limit` different solutions: the ones that counting finds first.
    pub fn solutions(&mut self, puzzle: &[u8], limit: usize) -> Vec<Vec<u8>> {
        let mut solutions = Vec::new();
        let keep = |_, nth, cells: &[u8]| {
            solutions.truncate(nth as usize);
            solutions.push(cells.to_vec());
        };
        let limits = self.limits(limit as u64, limit as u64);
        self.search(1, |_| Problem::plain(puzzle), limits, keep);
        solutions
    }

    /// The first clue that can go from a puzzle whose only solution is `solution`.
    pub fn spare_clue(&mut self, puzzle: &[u8], solution: &[u8]) -> Spare {
        let clues: Vec<_> = (0..puzzle.len()).filter(|&at| puzzle[at] != 0).collect();
        let is_classic = self.shape == Shape::CLASSIC && self.rules.is_none();
        if is_classic && clues.len() <= FEWEST_CLASSIC_CLUES {
            return Spare::None;
        }
        // One budget covers all the clues. Small grids try a few and then the rest side by side,
        // since one of the first can usually go if any can. Large ones cannot afford a wasted try.
        let mut limits = self.limits(1, 0);
        let (first, rest) = clues.split_at(clues.len().min(4));
        let together = if self.shape.order() <= 9 && self.rules.is_none() {
            puzzle.len()
        } else {
            1
        };
        for cells in first.chunks(together).chain(rest.chunks(together)) {
            let problem = |index| Problem::without(puzzle, cells[index], solution[cells[index]]);
            let attempts = self.search(cells.len(), problem, limits, |_, _, _| ());
            for (&cell, attempt) in cells.iter().zip(attempts) {
                if attempt.gave_up || attempt.steps > limits.steps {
                    return Spare::Undecided;
                } else if attempt.found == 0 {
                    return Spare::Clue(cell);
                }
                limits.steps -= attempt.steps;
            }
        }
        Spare::None
    }

    /// Whether some solution does not have `value` in the blank `cell`; `None` when undecided.
    pub fn has_solution_without(&mut self, puzzle: &[u8], cell: usize, value: u8) -> Option<bool> {
        let problem = |_| Problem::without(puzzle, cell, value);
        let attempt = self.search(1, problem, self.limits(1, 0), |_, _, _| ())[0];
        (!attempt.gave_up).then_some(attempt.found > 0)
    }

    fn limits(&self, solutions: u64, keep: u64) -> Limits {
        let steps = self.budget;
        Limits {
            solutions,
            steps,
            keep,
        }
    }

    /// Takes each of `count` problems through the engines until one decides it.
    ///
    /// `keep` gets a problem's index, a solution's number and its cells. An engine that takes over
    /// numbers the solutions from 0 again.
    fn search<'a>(
        &mut self,
        count: usize,
        problem: impl Fn(usize) -> Problem<'a>,
        limits: Limits,
        mut keep: impl FnMut(usize, u64, &[u8]),
    ) -> &[Attempt] {
        self.attempts.clear();
        self.attempts.resize(count, Attempt::default());
        if limits.solutions == 0 || self.rules.as_ref().is_some_and(RuleSet::is_impossible) {
            return &self.attempts;
        }
        let batch = &mut Batch {
            problem: &problem,
            limits,
            keep: &mut keep,
            attempts: &mut self.attempts,
        };
        match &mut self.first {
            _ if self.rules.is_some() => {}
            FirstEngine::Classic(lanes) => lanes.run(batch),
            FirstEngine::Quads(lanes) => lanes.run(batch),
            FirstEngine::Singles(lanes) => lanes.run(batch),
            FirstEngine::Lines(_) | FirstEngine::Learning => {}
        }
        for (index, attempt) in self.attempts.iter_mut().enumerate() {
            let mut tally = Tally {
                limits,
                attempt,
                keep: &mut |nth, cells| keep(index, nth, cells),
            };
            let mut is_left = matches!(self.first, FirstEngine::Learning);
            if let Some(rules) = &self.rules {
                self.variant
                    .count(rules, self.backend, problem(index), &mut tally);
                is_left = false;
            } else if let FirstEngine::Lines(unit) = self.first {
                lines::count(self.shape, unit, problem(index), &mut tally);
            }
            if is_left || tally.attempt.gave_up && tally.attempt.steps < limits.steps {
                let standard = RuleSet::new(self.shape);
                learning::count(
                    self.rules.as_ref().unwrap_or(&standard),
                    problem(index),
                    &mut tally,
                );
            }
        }
        &self.attempts
    }
}
