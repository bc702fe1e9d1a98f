//! A separate depth-first search in each lane of a vector.
//!
//! Nearly all the work is rounds of deductions, which all lanes do together. Between rounds, scalar
//! code serves the few lanes that need it: a stuck lane guesses, a dead one takes its last guess
//! back, and a finished one takes the next puzzle. Lanes never affect each other, so a puzzle takes
//! the same steps in any batch and on any back end.

mod branching;
mod classic;
mod quads;
mod singles;
mod triads;

use bytemuck::{Pod, Zeroable};

use super::problem::{Attempt, Limits, Problem};
use crate::simd::{Backend, MAX_WORDS, Widths, Words, dispatch, read_alone};
use crate::support::bits::ones;

pub(super) use classic::Classic;
pub(super) use quads::Quads;
pub(super) use singles::Singles;

/// How a board of candidates is packed into words, and what is deduced from it.
pub(super) trait Method {
    /// What all lanes work out together about their guesses.
    type Hint: Copy + Default;
    /// Where that takes a while, stuck lanes wait until they are one in so many.
    const WAITS_FOR_ONE_IN: u32 = MAX_WORDS as u32;

    fn cell_count(&self) -> usize;
    fn word_count(&self) -> usize;
    fn steps_per_guess(&self) -> u64;
    /// The steps after which a search without a solution is left to clause learning.
    fn patience(&self) -> u64;

    /// Hands each word of a problem's board to `set`. A word may come twice; the last one counts.
    fn pack(&self, problem: Problem, set: impl FnMut(usize, u32));
    /// Writes the cells of a solved board.
    fn unpack(&self, board: &[u32], cells: &mut [u8]);
    /// Runs a round on `boards`, which holds word 0 of every lane, then word 1, and so on.
    fn round<V: Words>(&self, cpu: V::Cpu, boards: &mut [u32]) -> Round;
    #[inline(always)]
    fn hints<V: Words>(&self, _: V::Cpu, _boards: &[u32]) -> [Self::Hint; MAX_WORDS] {
        Default::default()
    }
    /// Picks a candidate to guess. The result is the index of its word, its bit, and all the
    /// candidates of its cell.
    fn choose(&self, board: &[u32], hint: Self::Hint) -> (usize, u32, u32);
}

/// What a round showed, as sets of lanes.
pub(super) struct Round {
    /// The board has no solution.
    dead: u32,
    /// Unless dead: every cell had one candidate, and no rule is broken.
    solved: u32,
    /// The round removed nothing.
    unchanged: u32,
}

/// Problems to be worked on together.
pub(super) struct Batch<'a, 'cells> {
    pub problem: &'a dyn Fn(usize) -> Problem<'cells>,
    pub limits: Limits,
    /// Gets a problem's index, and the number and the cells of each solution to be kept.
    pub keep: &'a mut dyn FnMut(usize, u64, &[u8]),
    /// One for each problem, to be filled in.
    pub attempts: &'a mut [Attempt],
}

/// The widest vector, aligned.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Block([u32; MAX_WORDS]);

#[derive(Default)]
struct Lane {
    problem: usize,
    attempt: Attempt,
    /// The guesses in force.
    depth: usize,
    /// The board for the other side of each, and spare room.
    untried: Vec<Block>,
}

impl Lane {
    #[inline(always)]
    fn saved(&mut self, depth: usize, word_count: usize) -> &mut [u32] {
        let blocks = word_count.div_ceil(MAX_WORDS);
        if self.untried.len() < (depth + 1) * blocks {
            self.untried.resize((depth + 1) * blocks, Block::zeroed());
        }
        bytemuck::cast_slice_mut(&mut self.untried[depth * blocks..][..blocks])
    }
}

pub(super) struct Lanes<M> {
    method: M,
    backend: Backend,
    boards: Vec<Block>,
    lanes: Box<[Lane; MAX_WORDS]>,
    solution: Vec<u8>,
}

impl<M: Method> Lanes<M> {
    pub fn new(method: M, backend: Backend) -> Self {
        Self {
            backend,
            boards: vec![Block::zeroed(); method.word_count()],
            lanes: Box::default(),
            solution: vec![0; method.cell_count()],
            method,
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
        std::hint::black_box(&mut Block::zeroed());
        let mut waiting = 0..batch.attempts.len();
        let mut busy = 0;
        loop {
            for (lane, problem) in ones(((1 << V::LANES) - 1) & !busy).zip(&mut waiting) {
                self.start::<V>(lane, problem, batch);
                busy |= 1 << lane;
            }
            if busy == 0 {
                return;
            }
            let round = (self.method).round::<V>(cpu, bytemuck::cast_slice_mut(&mut self.boards));
            let solved = busy & round.solved & !round.dead;
            let stuck = busy & round.unchanged & !(round.dead | solved);
            let mut ended = 0;
            if stuck.count_ones() * M::WAITS_FOR_ONE_IN >= busy.count_ones() {
                let hints = self
                    .method
                    .hints::<V>(cpu, bytemuck::cast_slice(&self.boards));
                for lane in ones(stuck) {
                    ended |= u32::from(!self.guess::<V>(lane, hints[lane], batch.limits)) << lane;
                }
            }
            for lane in ones(solved) {
                ended |= u32::from(!self.record::<V>(lane, batch)) << lane;
            }
            for lane in ones((busy & round.dead | solved) & !ended) {
                ended |= u32::from(!self.backtrack::<V>(lane)) << lane;
            }
            for lane in ones(ended) {
                batch.attempts[self.lanes[lane].problem] = self.lanes[lane].attempt;
            }
            busy &= !ended;
        }
    }

    #[inline(always)]
    fn start<V: Words>(&mut self, lane: usize, problem: usize, batch: &Batch) {
        let state = &mut self.lanes[lane];
        (state.problem, state.attempt, state.depth) = (problem, Attempt::default(), 0);
        let words = words_of::<V>(&mut self.boards, lane, &self.method);
        let set = |index: usize, word| words[index * V::LANES] = word;
        self.method.pack((batch.problem)(problem), set);
    }

    /// Copies the lane's board to just above its guesses.
    #[inline(always)]
    fn copy_out<V: Words>(&mut self, lane: usize) {
        let (state, count) = (&mut self.lanes[lane], self.method.word_count());
        let words = words_of::<V>(&mut self.boards, lane, &self.method);
        for (index, saved) in state.saved(state.depth, count)[..count]
            .iter_mut()
            .enumerate()
        {
            *saved = read_alone(&words[index * V::LANES]);
        }
    }

    /// Takes a candidate in the lane, and saves the board without it. False if the lane gives up.
    #[inline(always)]
    fn guess<V: Words>(&mut self, lane: usize, hint: M::Hint, limits: Limits) -> bool {
        self.copy_out::<V>(lane);
        let (state, count) = (&mut self.lanes[lane], self.method.word_count());
        let saved = &mut state.saved(state.depth, count)[..count];
        let (index, guess, candidates) = self.method.choose(saved, hint);
        saved[index] ^= guess;
        words_of::<V>(&mut self.boards, lane, &self.method)[index * V::LANES] ^= candidates ^ guess;
        state.depth += 1;

        let (steps, patience) = (self.method.steps_per_guess(), self.method.patience());
        state.attempt.guess(steps, patience, limits.steps)
    }

    /// Counts the lane's solution. False if that was the last one wanted.
    #[inline(always)]
    fn record<V: Words>(&mut self, lane: usize, batch: &mut Batch) -> bool {
        let found = self.lanes[lane].attempt.found;
        if found < batch.limits.keep {
            self.copy_out::<V>(lane);
            let state = &mut self.lanes[lane];
            let board = state.saved(state.depth, self.method.word_count());
            self.method.unpack(board, &mut self.solution);
            (batch.keep)(state.problem, found, &self.solution);
        }
        self.lanes[lane].attempt.found += 1;
        found + 1 < batch.limits.solutions
    }

    /// False if nothing is left to try.
    #[inline(always)]
    fn backtrack<V: Words>(&mut self, lane: usize) -> bool {
        let (state, count) = (&mut self.lanes[lane], self.method.word_count());
        if state.depth == 0 {
            return false;
        }
        state.depth -= 1;
        let words = words_of::<V>(&mut self.boards, lane, &self.method);
        for (index, &saved) in state.saved(state.depth, count)[..count].iter().enumerate() {
            words[index * V::LANES] = saved;
        }
        true
    }
}

/// The slice in which every `V::LANES`th word, from the first, is of this lane.
#[inline(always)]
fn words_of<'a, V: Words>(
    boards: &'a mut [Block],
    lane: usize,
    method: &impl Method,
) -> &'a mut [u32] {
    &mut bytemuck::cast_slice_mut(boards)[lane..][..(method.word_count() - 1) * V::LANES + 1]
}
