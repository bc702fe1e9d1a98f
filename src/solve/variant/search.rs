//! A depth-first search that guesses where rules have failed most, and lately.

use super::board::Board;
use super::implied::{Implied, Reach};
use super::model::{Model, refill};
use super::symbols::Symbols;
use crate::grid::RuleSet;
use crate::simd::{Backend, dispatch};
use crate::solve::problem::{Flow, Problem, Tally};

/// Most killers need no guess. After so many, all the implied sums are worth their time.
const GUESSES_WITH_NEAR_SUMS: u64 = 8;

/// Without sums: the steps after which a search without a solution is left to clause learning.
const PATIENCE: u64 = 24_000;

/// A step is this many cells looked at.
const WORK_PER_STEP: u64 = 256;

const REWARD_GROWTH: f32 = 1.003;
/// Blame is scaled down before a reward passes this.
const CEILING: f32 = 1e20;

/// The low bits of a cell's rank, which hold the cell.
const CELL_BITS: u32 = 0xFFF;

#[derive(Default)]
pub(super) struct Search<S> {
    model: Model,
    implied: Implied,
    reach: Option<Reach>,
    board: Board<S>,
    /// The board before each guess in force, and that guess.
    saved: Vec<S>,
    guesses: Vec<(usize, S)>,
    /// By cell: its part in the failures so far.
    blame: Vec<f32>,
}

impl<S: Symbols> Search<S> {
    pub fn count(
        &mut self,
        rules: &RuleSet,
        is_new: bool,
        backend: Backend,
        problem: Problem,
        tally: &mut Tally,
    ) {
        // An earlier puzzle's far sums would change this one's steps.
        if is_new || self.reach == Some(Reach::Far) {
            self.model.load(rules);
            self.reach = None;
        }
        for reach in [Reach::Near, Reach::Far] {
            tally.attempt.found = 0;
            // Spelled out, so that the loops over the usual units are unrolled.
            let outcome = match self.model.order {
                9 if size_of::<S>() == 2 => {
                    dispatch!(backend, |_cpu| self.search(9, reach, problem, tally))
                }
                order => dispatch!(backend, |_cpu| self.search(order, reach, problem, tally)),
            };
            if outcome.is_break() {
                return;
            }
        }
    }

    /// `Continue` asks for a new start with more sums.
    #[inline(always)]
    fn search(&mut self, order: usize, reach: Reach, problem: Problem, tally: &mut Tally) -> Flow {
        let has_sums = self.model.cages > 0;
        if self.reach.replace(reach) != Some(reach) && has_sums {
            self.implied.add_all(&mut self.model, reach);
        }
        let Self {
            model,
            board,
            saved,
            guesses,
            blame,
            ..
        } = self;
        let start = |(cell, &marks): (usize, &u64)| {
            let (value, struck) = problem.at(cell);
            let clue = 1_u64.unbounded_shl(u32::from(value).wrapping_sub(1));
            marks & !struck & (clue | u64::all_if(value == 0))
        };
        board.load(order, model.marks.iter().enumerate().map(start));
        saved.clear();
        guesses.clear();
        refill(blame, order * order, 1.0);
        let (mut reward, mut guess_count) = (1.0, 0);
        loop {
            match board
                .settle(model, order)
                .map(|()| choose(&board.cells[..order * order], blame))
            {
                Ok(Some(_))
                    if has_sums
                        && reach == Reach::Near
                        && guess_count == GUESSES_WITH_NEAR_SUMS =>
                {
                    return Flow::Continue(());
                }
                Ok(Some(cell)) => {
                    let steps = 1 + std::mem::take(&mut board.work) / WORK_PER_STEP;
                    tally.guess(steps, if has_sums { u64::MAX } else { PATIENCE })?;
                    guess_count += 1;
                    let guess = board.cells[cell] ^ board.cells[cell].but_lowest();
                    saved.extend_from_slice(&board.cells);
                    guesses.push((cell, guess));
                    board.cells[cell] = guess;
                    continue;
                }
                Ok(None) => {
                    let value = |symbol: &S| symbol.trailing_zeros() as u8 + 1;
                    tally.add(|| board.cells.iter().map(value).collect())?
                }
                Err(cells) => {
                    cells
                        .iter()
                        .for_each(|&cell| blame[usize::from(cell)] += reward / cells.len() as f32);
                    reward *= REWARD_GROWTH;
                    if reward > CEILING {
                        blame
                            .iter_mut()
                            .for_each(|blame| *blame = (*blame + 1.0) / CEILING);
                        reward /= CEILING;
                    }
                }
            }
            let Some((cell, guess)) = guesses.pop() else {
                return Flow::Break(());
            };
            let start = saved.len() - order * order;
            board.restore(&saved[start..][..order * order]);
            saved.truncate(start);
            board.cells[cell] = board.cells[cell] ^ guess;
        }
    }
}

/// The first open cell with the most blame for each symbol that may be wrong.
#[inline(always)]
fn choose<S: Symbols>(cells: &[S], blame: &[f32]) -> Option<usize> {
    let mut best = 0;
    for ((symbols, blame), cell) in cells.iter().zip(&blame[..cells.len()]).zip(0..) {
        let others = symbols.but_lowest().count_ones();
        // Positive floats have the order of their bits.
        let rank = (blame / others as f32).to_bits() & !CELL_BITS | (CELL_BITS - cell);
        best = best.max(rank & u32::from(others > 0).wrapping_neg());
    }
    (best > 0).then_some((CELL_BITS - (best & CELL_BITS)) as usize)
}
