//! Takes clues out of a full grid for as long as it keeps exactly one solution.
//!
//! The solver is only asked whether another solution exists, so which one it finds cannot matter.

use std::sync::atomic::{AtomicBool, Ordering};

use super::blank::random_cell;
use super::plan::{Plan, written};
use super::singles::Singles;
use super::{GenerateMode, sample};
use crate::grid::Shape;
use crate::simd::Backend;
use crate::solve::Solver;
use crate::support::error::{Error, Result};
use crate::support::random::Random;

/// Above this order search is slow, and is used only where singles do not reach the goal.
const MAX_ORDER_SEARCHED_AT_ONCE: usize = 12;

/// A puzzle that missed the range gets this many clues back before it is dug again.
const CLUES_PUT_BACK: usize = 2;

/// How often that is tried before starting over from another grid.
const TRIES_PER_GRID: usize = 500;

/// The search steps for deciding whether one clue can go. Running out abandons the grid.
const STEPS_PER_CLUE: u64 = 3_000_000;

/// How a clue is shown to be spare.
#[derive(Clone, Copy)]
enum Proof {
    Singles,
    Search,
}

pub(super) struct Digger<'a> {
    plan: &'a Plan<'a>,
    stop: &'a AtomicBool,
    solver: Solver,
    singles: Singles,
    /// How many digs a record may take. Counting them, not seconds, makes failures repeat.
    tries: usize,
}

impl<'a> Digger<'a> {
    pub fn new(plan: &'a Plan, stop: &'a AtomicBool) -> Result<Self> {
        let shape = plan.settings.shape;
        // Back ends count steps differently, so where a budget can run out only one is used.
        let (backend, budget, tries) = match shape {
            Shape::CLASSIC => (plan.settings.backend, u64::MAX, 30_000),
            _ => {
                let cells = shape.cell_count() as u64;
                (
                    Backend::SCALAR,
                    STEPS_PER_CLUE,
                    ((1 << 28) / cells.pow(3)).clamp(1, 5000),
                )
            }
        };
        Ok(Self {
            plan,
            stop,
            solver: Solver::new(shape, backend, budget)?,
            singles: Singles::new(shape),
            tries: tries as usize,
        })
    }

    /// Makes a grid and a puzzle of it whose clue count is allowed, and `aim` if that comes easily.
    pub fn make(
        &mut self,
        aim: usize,
        random: &mut Random,
        solution: &mut [u8],
        puzzle: &mut [u8],
    ) -> Result<()> {
        let allowed = &self.plan.allowed;
        let miss = |clues: usize| clues.abs_diff(clues.clamp(*allowed.start(), *allowed.end()));
        let mut nearest = None;
        // The best puzzle of the current grid, and by how many clues it misses.
        let mut best: Option<(Vec<u8>, usize)> = None;
        for attempt in 1..=self.tries {
            let order = match &best {
                Some((best, _)) => {
                    puzzle.copy_from_slice(best);
                    put_back_some(solution, random, puzzle)
                }
                None => {
                    sample::fill(self.plan.settings.shape, random, solution);
                    puzzle.copy_from_slice(solution);
                    shuffled_clues(puzzle, random)
                }
            };
            let Some(clues) = self.dig(&order, aim, solution, puzzle)? else {
                best = None;
                continue;
            };
            if miss(clues) == 0 {
                return Ok(());
            }
            nearest = nearest
                .filter(|&nearest| miss(nearest) < miss(clues))
                .or(Some(clues));
            if attempt % TRIES_PER_GRID == 0 {
                best = None;
            } else if best.as_ref().is_none_or(|best| miss(clues) <= best.1) {
                best = Some((puzzle.to_vec(), miss(clues)));
            }
        }
        Err(self.out_of_reach(nearest))
    }

    /// Tries the puzzle's clues in this order. Returns how many stay, or `None` if undecided.
    fn dig(
        &mut self,
        order: &[usize],
        aim: usize,
        solution: &[u8],
        puzzle: &mut [u8],
    ) -> Result<Option<usize>> {
        let enough = match self.plan.settings.mode {
            GenerateMode::Minimal => 0,
            _ => *self.plan.allowed.end(),
        };
        let passes = match self.plan.settings.shape.order() {
            ..=MAX_ORDER_SEARCHED_AT_ONCE => &[(Proof::Search, aim)][..],
            _ => &[(Proof::Singles, aim), (Proof::Search, enough)],
        };
        self.singles.load(puzzle, solution);
        let mut clues = order.len();
        for &(proof, goal) in passes {
            for &cell in order {
                if self.stop.load(Ordering::Relaxed) {
                    return Err(Error::Interrupted);
                }
                if clues > goal && puzzle[cell] != 0 {
                    match self.remove_if_spare(cell, proof, puzzle) {
                        Some(removed) => clues -= usize::from(removed),
                        None => return Ok(None),
                    }
                }
            }
        }
        Ok(Some(clues))
    }

    fn remove_if_spare(&mut self, cell: usize, proof: Proof, puzzle: &mut [u8]) -> Option<bool> {
        let value = std::mem::take(&mut puzzle[cell]);
        self.singles.remove(cell, value);
        let spare = self.singles.last_is_single()
            || match proof {
                Proof::Singles => self.singles.last_follows(),
                Proof::Search => !self.solver.has_solution_without(puzzle, cell, value)?,
            };
        if !spare {
            puzzle[cell] = value;
            self.singles.restore();
        }
        Some(spare)
    }

    fn out_of_reach(&self, nearest: Option<usize>) -> Error {
        let settings = self.plan.settings;
        let goal = match &settings.clues {
            Some(range) => format!("--clues {} with --mode {}", written(range), settings.mode),
            None => format!("--mode {}", settings.mode),
        };
        let cause = match nearest {
            Some(clues) => format!("the nearest puzzle found has {clues} clues; widen the range"),
            None => "the search ran out of steps; try --mode unique, with more clues or no --clues"
                .into(),
        };
        Error::invalid(format!(
            "cannot reach {goal} for a {}: {cause}",
            settings.shape
        ))
    }
}

fn shuffled_clues(puzzle: &[u8], random: &mut Random) -> Vec<usize> {
    let mut clues: Vec<_> = (0..puzzle.len())
        .filter(|&cell| puzzle[cell] != 0)
        .collect();
    random.shuffle(&mut clues);
    clues
}

/// Returns the order to dig in. The new clues come last, so that they can displace old ones.
fn put_back_some(solution: &[u8], random: &mut Random, puzzle: &mut [u8]) -> Vec<usize> {
    let mut order = shuffled_clues(puzzle, random);
    for _ in 0..CLUES_PUT_BACK {
        if let Some(cell) = random_cell(puzzle.len(), random, |cell| puzzle[cell] == 0) {
            puzzle[cell] = solution[cell];
            order.push(cell);
        }
    }
    order
}
