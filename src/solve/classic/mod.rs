//! The engine for 9×9 Sudoku: a separate depth-first search in each lane of a vector.
//!
//! Nearly all the work is rounds of deductions, which all lanes do together. Between rounds, scalar
//! code serves the few lanes that need it: a stuck lane guesses, a dead one takes its last guess
//! back, and a finished one takes the next puzzle. Lanes never affect each other, so a puzzle takes
//! the same steps in any batch and on any back end.

mod board;
mod deduce;
mod words;

use super::problem::{Attempt, Limits, Problem};
use crate::simd::{Backend, dispatch};
use board::{Board, WORDS};
use words::{MAX_LANES, Widths, Words};

/// The guesses after which a search without a solution is given up. The hardest proper puzzles take
/// a few hundred; some contradictions take this engine millions, and clause learning a handful.
const PATIENCE: u64 = 3_000;

/// Problems to be worked on together.
pub(super) struct Batch<'a, 'cells> {
    pub problem: &'a dyn Fn(usize) -> Problem<'cells>,
    pub limits: Limits,
    /// Gets a problem's index, and the number and the cells of each solution to be kept.
    pub keep: &'a mut dyn FnMut(usize, u64, &[u8]),
    /// One for each problem, to be filled in.
    pub attempts: &'a mut [Attempt],
}

#[derive(Default)]
struct Lane {
    problem: usize,
    attempt: Attempt,
    /// The other side of each guess in force.
    untried: Vec<Board>,
}

/// Word 0 of every lane's board, then word 1, and so on.
#[repr(align(64))]
struct Boards([u32; WORDS * MAX_LANES]);

impl Boards {
    #[inline(always)]
    fn set<V: Words>(&mut self, lane: usize, index: usize, word: u32) {
        self.0[index * V::LANES + lane % V::LANES] = word;
    }

    #[inline(always)]
    fn read<V: Words>(&self, lane: usize, board: &mut Board) {
        for index in 0..WORDS {
            let word = &self.0[index * V::LANES + lane % V::LANES];
            // SAFETY: a reference is valid to read. Volatile keeps the compiler from using gather
            // instructions, which are slower.
            board.0[index] = unsafe { std::ptr::read_volatile(word) };
        }
    }
}

pub(super) struct Classic {
    backend: Backend,
    boards: Boards,
    lanes: [Lane; MAX_LANES],
}

impl Classic {
    pub fn new(backend: Backend) -> Self {
        Self {
            backend,
            boards: Boards([0; _]),
            lanes: Default::default(),
        }
    }

    pub fn run(&mut self, batch: &mut Batch) {
        if batch.attempts.len() <= 4 {
            dispatch!(self.backend, |cpu| self.run_narrow(cpu, batch));
        } else {
            dispatch!(self.backend, |cpu| self.run_wide(cpu, batch));
        }
    }

    #[inline(always)]
    fn run_narrow<C: Widths>(&mut self, cpu: C, batch: &mut Batch) {
        self.search::<C::Narrow>(cpu.into(), batch);
    }

    #[inline(always)]
    fn run_wide<C: Widths>(&mut self, cpu: C, batch: &mut Batch) {
        self.search::<C::Wide>(cpu.into(), batch);
    }

    #[inline(always)]
    fn search<V: Words>(&mut self, cpu: V::Cpu, batch: &mut Batch) {
        // An aligned local aligns the frame, so that spilled vectors do not straddle cache lines.
        std::hint::black_box(&Board(std::hint::black_box([0; _])));
        let mut waiting = 0..batch.attempts.len();
        let all_lanes = (1 << V::LANES) - 1;
        let mut busy = 0;
        loop {
            for (lane, problem) in members(all_lanes & !busy).zip(&mut waiting) {
                self.start::<V>(lane, problem, batch);
                busy |= 1 << lane;
            }
            if busy == 0 {
                return;
            }
            let round = deduce::round::<V>(cpu, &mut self.boards.0);
            let solved = busy & round.solved & !round.dead;
            let stuck = busy & round.unchanged & !(round.dead | solved);
            let mut ended = 0;
            for lane in members(stuck) {
                ended |= u32::from(!self.save::<V>(lane, batch.limits)) << lane;
            }
            for lane in members(solved) {
                ended |= u32::from(!self.record::<V>(lane, batch)) << lane;
            }
            for lane in members((busy & round.dead | solved) & !ended) {
                ended |= u32::from(!self.backtrack::<V>(lane)) << lane;
            }
            // Last, since a vector load would have to wait for words that were only just saved.
            for lane in members(stuck & !ended) {
                self.guess::<V>(cpu, lane);
            }
            for lane in members(ended) {
                batch.attempts[self.lanes[lane].problem] = self.lanes[lane].attempt;
            }
            busy &= !ended;
        }
    }

    #[inline(always)]
    fn start<V: Words>(&mut self, lane: usize, problem: usize, batch: &Batch) {
        let state = &mut self.lanes[lane];
        state.problem = problem;
        state.attempt = Attempt::default();
        state.untried.clear();
        Board::pack((batch.problem)(problem), |index, word| {
            self.boards.set::<V>(lane, index, word);
        });
    }

    /// Saves the board before a guess. False if the lane gives up instead.
    #[inline(always)]
    fn save<V: Words>(&mut self, lane: usize, limits: Limits) -> bool {
        let Lane {
            attempt, untried, ..
        } = &mut self.lanes[lane];
        if !attempt.spend(1, limits.allowance(PATIENCE, attempt.found)) {
            return false;
        }
        let depth = untried.len();
        untried.push(Board::ZERO);
        self.boards.read::<V>(lane, &mut untried[depth]);
        true
    }

    #[inline(always)]
    fn guess<V: Words>(&mut self, cpu: V::Cpu, lane: usize) {
        if let Some(saved) = self.lanes[lane].untried.last_mut() {
            let (index, word) = saved.split::<V>(cpu);
            self.boards.set::<V>(lane, index, word);
        }
    }

    /// Counts the lane's solution. False if that was the last one wanted.
    #[inline(always)]
    fn record<V: Words>(&mut self, lane: usize, batch: &mut Batch) -> bool {
        let state = &mut self.lanes[lane];
        if state.attempt.found < batch.limits.keep {
            let mut board = Board::ZERO;
            self.boards.read::<V>(lane, &mut board);
            (batch.keep)(state.problem, state.attempt.found, &board.unpack());
        }
        state.attempt.found += 1;
        state.attempt.found < batch.limits.solutions
    }

    /// False if nothing is left to try.
    #[inline(always)]
    fn backtrack<V: Words>(&mut self, lane: usize) -> bool {
        let untried = &mut self.lanes[lane].untried;
        let Some(board) = untried.last() else {
            return false;
        };
        for index in 0..WORDS {
            self.boards.set::<V>(lane, index, board.0[index]);
        }
        untried.pop();
        true
    }
}

/// The lanes in a set.
#[inline(always)]
fn members(lanes: u32) -> impl Iterator<Item = usize> {
    super::problem::members(lanes.into())
}
