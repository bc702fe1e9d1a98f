//! Takes clues out of a full grid for as long as it keeps exactly one solution.
//!
//! The solver is only asked whether another solution exists, so which one it finds cannot matter.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::sync::atomic::{AtomicBool, Ordering};

use super::GenerateMode;
use super::blank::random_cell;
use super::goal::{Goal, Miss};
use super::orbits::Orbits;
use super::recipe::{Recipe, Sampler};
use super::singles::Singles;
use crate::grid::Shape;
use crate::simd::Backend;
use crate::solve::{Solver, Spare};
use crate::support::error::{Error, Result};
use crate::support::random::Random;

/// Above this order search is slow, and is used only where singles do not reach the goal.
const MAX_ORDER_SEARCHED_AT_ONCE: usize = 12;

/// A puzzle that missed the range gets this many clues back before it is dug again.
const CLUES_PUT_BACK: usize = 2;

/// How often that is tried before starting over from another grid.
const TRIES_PER_GRID: usize = 500;

/// Some ratings, and minimal puzzles with a symmetry, are far rarer than any number of clues. So
/// those get this many times the tries, up to a limit.
const PATIENCE: u64 = 30;
const MAX_TRIES: u64 = 300_000;

/// The search steps for deciding whether one clue can go. Running out abandons the grid.
const STEPS_PER_CLUE: u64 = 3_000_000;

/// How a clue is shown to be spare.
#[derive(Clone, Copy)]
enum Proof {
    Singles,
    Search,
}

pub(super) struct Digger<'a> {
    recipe: &'a Recipe<'a>,
    stop: &'a AtomicBool,
    fill: Sampler<'a>,
    solver: Solver,
    singles: Singles,
    goal: Goal<'a>,
    /// How many digs a record may take. Counting them, not seconds, makes failures repeat.
    tries: usize,
}

impl<'a> Digger<'a> {
    pub fn new(recipe: &'a Recipe, stop: &'a AtomicBool) -> Result<Self> {
        let shape = recipe.settings.shape;
        // Back ends count steps differently, so where a budget can run out only one is used.
        // The engines for variants count alike.
        let (backend, budget, tries) = match shape {
            Shape::CLASSIC if recipe.rules.is_standard() => {
                (recipe.settings.backend, u64::MAX, 30_000)
            }
            _ => {
                let cells = shape.cell_count() as u64;
                let is_variant = !recipe.rules.is_standard();
                (
                    if is_variant {
                        recipe.settings.backend
                    } else {
                        Backend::SCALAR
                    },
                    STEPS_PER_CLUE,
                    ((1 << 28) / cells.pow(3)).clamp(1, 5000),
                )
            }
        };
        let tries = match recipe.settings.rating.is_some() || recipe.settings.symmetry.is_some() {
            true => (PATIENCE * tries).min(MAX_TRIES),
            false => tries,
        };
        Ok(Self {
            recipe,
            stop,
            fill: recipe.sampler()?,
            solver: Solver::new(shape, backend, budget)?.under(&recipe.rules),
            singles: Singles::new(recipe.plain_shape()?),
            goal: Goal::new(recipe)?,
            tries: tries as usize,
        })
    }

    /// Makes a grid and a puzzle of it that meets the goal, with `aim` clues if that comes easily.
    pub fn make(
        &mut self,
        mut aim: usize,
        random: &mut Random,
        solution: &mut [u8],
        puzzle: &mut [u8],
    ) -> Result<()> {
        let (allowed, is_minimal) = (
            &self.recipe.allowed,
            self.recipe.settings.mode == GenerateMode::Minimal,
        );
        // The best puzzle of the current grid.
        let mut best: Option<(Vec<u8>, Miss, &Orbits)> = None;
        self.goal.start_record();
        for attempt in 1..=self.tries {
            let (order, orbits) = match &best {
                &Some((ref best, _, orbits)) => {
                    puzzle.copy_from_slice(best);
                    (put_back_some(solution, orbits, random, puzzle), orbits)
                }
                None => {
                    let orbits = self.recipe.draw_orbits(random);
                    (self.fill)(random, solution);
                    puzzle.copy_from_slice(solution);
                    (shuffled_clues(puzzle, orbits, random), orbits)
                }
            };
            let Some(clues) = self.dig(&order, orbits, aim, solution, puzzle)? else {
                best = None;
                continue;
            };
            // No orbit can go now, but one of its cells may.
            let has_spare = is_minimal
                && self.recipe.settings.symmetry.is_some()
                && !matches!(self.solver.spare_clue(puzzle, solution), Spare::None);
            let (miss, side) = self.goal.judge(puzzle, clues, has_spare);
            if miss == Miss::default() {
                return Ok(());
            }
            if !self.goal.has_steps_left() {
                break;
            }
            // Fewer clues tend to make a puzzle harder.
            aim = match side {
                Less if !is_minimal => aim.saturating_sub(1).max(*allowed.start()),
                Greater if !is_minimal => (aim + 1).min(*allowed.end()),
                Less | Greater | Equal => aim,
            };
            if attempt % TRIES_PER_GRID == 0 {
                best = None;
            } else if best.as_ref().is_none_or(|best| miss <= best.1) {
                best = Some((puzzle.to_vec(), miss, orbits));
            }
        }
        Err(self.goal.out_of_reach())
    }

    /// Tries the orbits of these clues in turn. Returns how many clues stay, or `None` if undecided.
    fn dig(
        &mut self,
        order: &[usize],
        orbits: &Orbits,
        aim: usize,
        solution: &[u8],
        puzzle: &mut [u8],
    ) -> Result<Option<usize>> {
        let enough = match self.recipe.settings.mode {
            GenerateMode::Minimal => 0,
            _ => *self.recipe.allowed.end(),
        };
        let passes = match self.recipe.settings.shape.order() {
            ..=MAX_ORDER_SEARCHED_AT_ONCE => &[(Proof::Search, aim)][..],
            _ => &[(Proof::Singles, aim), (Proof::Search, enough)],
        };
        self.singles.load(puzzle, solution);
        let mut clues = puzzle.iter().filter(|&&value| value != 0).count();
        for &(proof, goal) in passes {
            for &cell in order {
                if self.stop.load(Ordering::Relaxed) {
                    return Err(Error::Interrupted);
                }
                let size = orbits.of(cell).count();
                // One clue at a time cannot jump over the range.
                let fits = size == 1 || clues >= size + enough.min(*self.recipe.allowed.start());
                if clues > goal && puzzle[cell] != 0 && fits {
                    match self.remove_if_spare(orbits, cell, proof, solution, puzzle) {
                        Some(removed) => clues -= size * usize::from(removed),
                        None => return Ok(None),
                    }
                }
            }
        }
        Ok(Some(clues))
    }

    fn remove_if_spare(
        &mut self,
        orbits: &Orbits,
        first: usize,
        proof: Proof,
        solution: &[u8],
        puzzle: &mut [u8],
    ) -> Option<bool> {
        for (before, cell) in orbits.of(first).enumerate() {
            let value = std::mem::take(&mut puzzle[cell]);
            self.singles.remove(cell, value);
            let spare = self.singles.last_is_single()
                || match proof {
                    Proof::Singles => self.singles.last_follows(),
                    Proof::Search => !self.solver.has_solution_without(puzzle, cell, value)?,
                };
            if !spare {
                for cell in orbits.of(first).take(before + 1) {
                    puzzle[cell] = solution[cell];
                    self.singles.restore();
                }
                return Some(false);
            }
        }
        Some(true)
    }
}

/// One clue of each orbit.
fn shuffled_clues(puzzle: &[u8], orbits: &Orbits, random: &mut Random) -> Vec<usize> {
    let mut clues = Vec::from_iter(orbits.firsts().filter(|&cell| puzzle[cell] != 0));
    random.shuffle(&mut clues);
    clues
}

/// Returns the order to dig in. The new clues come last, so that they can displace old ones.
fn put_back_some(
    solution: &[u8],
    orbits: &Orbits,
    random: &mut Random,
    puzzle: &mut [u8],
) -> Vec<usize> {
    let mut order = shuffled_clues(puzzle, orbits, random);
    for _ in 0..CLUES_PUT_BACK {
        if let Some(cell) = random_cell(puzzle.len(), random, |cell| puzzle[cell] == 0) {
            orbits
                .of(cell)
                .for_each(|cell| puzzle[cell] = solution[cell]);
            order.push(cell);
        }
    }
    order
}
