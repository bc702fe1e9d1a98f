//! The techniques up to 2.3, on many puzzles at once.
//!
//! These only place digits, and a placed digit never spoils another deduction. So the order of
//! steps does not matter, and a puzzle's rating is the first level that solves it when it is
//! applied wherever it can be.
//!
//! Each [field](crate::simd::fields) of a vector is the seat of one puzzle, which has a level of its
//! own. All seats sweep together, without a branch. Between sweeps a puzzle that is stuck goes up
//! a level, and one that is done gives its seat to the next.

mod block;

use block::{Block, Seats};

use super::Difficulty;
use super::bits::ones;
use super::board::CELLS;
use super::scale::Technique::{self, *};
use crate::simd::{Backend, MAX_WORDS, Widths, Words, dispatch};

/// Direct claiming is left out. Where there is one, there is a direct pointing or a single too.
const LEVELS: [Technique; 6] = [
    LastCell,
    BoxSingle,
    LineSingle,
    DirectPointing,
    DirectPair,
    NakedSingle,
];

// Seating and the search for pairs each cost more than a sweep, so they wait for one seat in so many.
const SEATS_FOR_ONE_IN: usize = 6;
const PAIRS_FOR_ONE_IN: usize = 3;

/// The index of a puzzle that is not solved, and the digits that each of its cells may have.
type Stalled = (usize, [u16; CELLS]);

/// Places all that these techniques can in each puzzle, and adds the steps to its difficulty.
pub(super) fn rate(
    backend: Backend,
    puzzles: &[[u8; CELLS]],
    difficulties: &mut [Difficulty],
) -> Vec<Stalled> {
    #[inline(always)]
    fn widest<C: Widths>(
        cpu: C,
        puzzles: &[[u8; CELLS]],
        difficulties: &mut [Difficulty],
    ) -> Vec<Stalled> {
        run::<C::Wide>(cpu.into(), puzzles, difficulties)
    }
    dispatch!(backend, |cpu| widest(cpu, puzzles, difficulties))
}

#[inline(always)]
fn run<V: Words>(
    cpu: V::Cpu,
    puzzles: &[[u8; CELLS]],
    difficulties: &mut [Difficulty],
) -> Vec<Stalled> {
    let all: Seats = (1 << (3 * V::LANES)) - 1;
    let is_due = |seats: Seats, one_in: usize| seats.count_ones() as usize * one_in >= 3 * V::LANES;
    let mut block = Block::<V>::new(cpu);
    let (mut queue, mut stalled) = (puzzles.iter().enumerate(), Vec::new());
    let (mut indices, mut levels) = ([0; 3 * MAX_WORDS], [0; 3 * MAX_WORDS]);
    // Those with a puzzle, that have placed at their level, and that are stuck until pairs are tried.
    let (mut busy, mut moved, mut waiting): (Seats, Seats, Seats) = (0, 0, 0);
    loop {
        if queue.len() > 0 && is_due(all & !busy, SEATS_FOR_ONE_IN) {
            for (seat, (index, puzzle)) in ones(all & !busy).zip(&mut queue) {
                block.seat(seat, puzzle);
                (indices[seat], levels[seat]) = (index, 0);
                busy |= 1 << seat;
            }
            block.start();
        }
        if busy == 0 {
            return stalled;
        }
        let mut tried = 0;
        if waiting == busy || is_due(waiting, PAIRS_FOR_ONE_IN) {
            block.direct_pairs();
            tried = std::mem::take(&mut waiting);
        }

        let sweep = block.sweep();
        moved |= sweep.placed;
        for seat in ones(busy & !waiting & !(sweep.changed & sweep.open)) {
            let (bit, level) = (1 << seat, LEVELS[levels[seat]]);
            let is_open = sweep.open & bit != 0;
            // A level that has placed nothing has the pairs of the one before.
            if is_open && level >= DirectPair && (moved & !tried) & bit != 0 {
                waiting |= bit;
                continue;
            }
            if moved & bit != 0 {
                difficulties[indices[seat]].add_step(level, level.rating(), true);
            }
            moved &= !bit;
            levels[seat] += 1;
            match LEVELS.get(levels[seat]) {
                Some(&next) if is_open => {
                    block.allow(seat, next);
                    waiting |= Seats::from(next == DirectPair) << seat;
                }
                _ => {
                    stalled.extend(is_open.then(|| (indices[seat], block.candidates(seat))));
                    busy &= !bit;
                }
            }
        }
    }
}
