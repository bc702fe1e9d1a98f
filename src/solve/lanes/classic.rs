//! The candidates of one 9×9 grid, packed into 27 words.
//!
//! Word `9 * row + column` holds the cell at that place in each of the three bands:
//!
//! ```text
//! bit  29  28 ... 20  19  18 ... 10   9   8 ... 0
//!      0   band 2     0   band 1      0   band 0      digit 1 is a field's lowest bit
//! ```
//!
//! So rows, boxes and triads are combined across words, for all bands at once, and only columns
//! need shifts. The spare bit above each field catches the carry of a test for zero.

use super::{Method, Round, triads};
use crate::simd::Words;
use crate::solve::problem::Problem;

const CELLS: usize = 81;
pub(super) const WORDS: usize = 27;
/// The distance between two bands' fields.
pub(super) const FIELD: usize = 10;

const DIGITS: u32 = 0x1ff;
/// The lowest bit of each field.
pub(super) const LOWEST: u32 = 1 | 1 << FIELD | 1 << (2 * FIELD);
/// All digits in each field.
pub(super) const FULL: u32 = DIGITS * LOWEST;
/// The spare bit above each field.
pub(super) const CARRIES: u32 = FULL + LOWEST;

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

/// For each cell, the set of cells that share a unit with it.
static PEERS: [u128; CELLS] = {
    let mut peers = [0; CELLS];
    let mut pair = 0;
    while pair < CELLS * CELLS {
        let (a, b) = (pair / CELLS, pair % CELLS);
        if a / 9 == b / 9 || a % 9 == b % 9 || (a / 27 == b / 27 && a % 9 / 3 == b % 9 / 3) {
            peers[a] |= 1 << b;
        }
        pair += 1;
    }
    peers
};

pub(in crate::solve) struct Classic;

impl Method for Classic {
    #[inline(always)]
    fn cell_count(&self) -> usize {
        CELLS
    }

    #[inline(always)]
    fn word_count(&self) -> usize {
        WORDS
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
    fn choose<V: Words>(&self, cpu: V::Cpu, board: &[u32]) -> (usize, u32, u32) {
        let cell = branching_cell::<V>(cpu, board);
        let digits = board[cell % WORDS] & DIGITS << (cell / WORDS * FIELD);
        (cell % WORDS, digits & digits.wrapping_neg(), digits)
    }
}

/// The cell with two candidates, or failing that any open cell, that has the most open peers.
/// On hard puzzles that takes little more than half the guesses of the first such cell.
#[inline(always)]
fn branching_cell<V: Words>(cpu: V::Cpu, board: &[u32]) -> usize {
    let (lowest, full) = (V::splat(cpu, LOWEST), V::splat(cpu, FULL));
    let (mut two_or_more, mut three_or_more) = ([0; 3], [0; 3]);
    for first in (0..WORDS).step_by(V::LANES) {
        let digits = V::load(cpu, &board[first..]);
        let but_one = digits & (digits - lowest);
        // Adding `full` is subtracting `lowest` without a borrow from an empty field.
        let but_two = but_one & (but_one + full);
        for band in 0..3 {
            let carry_to_top = 32 - (band + 1) * FIELD;
            two_or_more[band] |= ((but_one + full) << carry_to_top).top_bits() << first;
            three_or_more[band] |= ((but_two + full) << carry_to_top).top_bits() << first;
        }
    }
    let open = cell_set(two_or_more);
    let pairs = open & !cell_set(three_or_more);
    let choices = if pairs == 0 { open } else { pairs };
    let mut best = 0;
    for (first, mut half) in [(0, choices as u64), (64, (choices >> 64) as u64)] {
        while half != 0 {
            let cell = first + half.trailing_zeros();
            best = best.max((PEERS[cell as usize] & open).count_ones() << 8 | cell);
            half &= half - 1;
        }
    }
    (best & 0xff) as usize
}

#[inline(always)]
fn cell_set([top, middle, bottom]: [u32; 3]) -> u128 {
    u128::from(top) | u128::from(middle) << WORDS | u128::from(bottom) << (2 * WORDS)
}
