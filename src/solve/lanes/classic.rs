//! The candidates of one 9×9 grid, packed into 27 words.
//!
//! Word `9 * row + column` holds the cell at that place in each of the three bands, one in each of
//! its [fields](crate::simd::fields). So rows, boxes and triads are combined across words, for all
//! bands at once, and only columns need shifts.
//!
//! A 28th word is the sum of the others after the last round, by which a round sees that it has
//! removed nothing. Should the sum wrap to the same value, a guess merely comes early.

use super::{Method, Round, branching, triads};
use crate::simd::fields::FIELD;
use crate::simd::{MAX_WORDS, Words};
use crate::solve::problem::Problem;

const CELLS: usize = 81;
pub(super) const WORDS: usize = 27;
const DIGITS: u32 = 0x1ff;

/// The field of each cell value, in each band.
const FIELDS: [[u32; 256]; 3] = {
    let mut fields = [[0; 256]; 3];
    let mut index = 0;
    while index < 30 {
        let (band, value) = (index / 10, index % 10);
        let digits = if value == 0 { DIGITS } else { 1 << (value - 1) };
        fields[band][value] = digits << (band * FIELD);
        index += 1;
    }
    fields
};

pub(in crate::solve) struct Classic;

impl Method for Classic {
    type Hint = u32;
    const WAITS_FOR_ONE_IN: u32 = 4;

    #[inline(always)]
    fn cell_count(&self) -> usize {
        CELLS
    }

    #[inline(always)]
    fn word_count(&self) -> usize {
        WORDS + 1
    }

    #[inline(always)]
    fn steps_per_guess(&self) -> u64 {
        1
    }

    /// The hardest proper puzzles take a few hundred guesses, but some contradictions take millions.
    #[inline(always)]
    fn patience(&self) -> u64 {
        3_000
    }

    #[inline(always)]
    fn pack(&self, problem: Problem, mut set: impl FnMut(usize, u32)) {
        let cells = &problem.cells[..CELLS];
        let word_at = |index: usize| {
            let field = |band: usize| FIELDS[band][usize::from(cells[band * WORDS + index])];
            field(0) | field(1) | field(2)
        };
        set(WORDS, 0);
        for index in 0..WORDS {
            set(index, word_at(index));
        }
        if let Some((cell, value)) = problem.without {
            let (band, index) = (cell / WORDS, cell % WORDS);
            let blanked = word_at(index) | FIELDS[band][0];
            set(index, blanked ^ FIELDS[band][usize::from(value)]);
        }
    }

    #[inline(always)]
    fn unpack(&self, board: &[u32], cells: &mut [u8]) {
        for (band, cells) in cells[..CELLS].chunks_exact_mut(WORDS).enumerate() {
            for (cell, word) in cells.iter_mut().zip(board) {
                *cell = (word >> (band * FIELD)).trailing_zeros() as u8 + 1;
            }
        }
    }

    #[inline(always)]
    fn round<V: Words>(&self, cpu: V::Cpu, boards: &mut [u32]) -> Round {
        triads::round::<V>(cpu, boards)
    }

    #[inline(always)]
    fn hints<V: Words>(&self, cpu: V::Cpu, boards: &[u32]) -> [u32; MAX_WORDS] {
        branching::cells::<V>(cpu, boards)
    }

    #[inline(always)]
    fn choose(&self, board: &[u32], hint: u32) -> (usize, u32, u32) {
        let (band, index) = branching::place(hint);
        let digits = board[index] & DIGITS << (band * FIELD);
        (index, digits & digits.wrapping_neg(), digits)
    }
}
