//! Singles and locked candidates in a 16×16 Sudoku. A cell is one word.
//!
//! A quad is the four cells that a box shares with a row or a column. A symbol is *required* in a
//! quad if it is placed there, or has no other place in the quad's line or box. It then leaves the
//! other quads of both.

use std::array::from_fn;

use super::singles::{Singles, lowest_in};
use super::{Method, Round};
use crate::grid::Shape;
use crate::simd::{Words, unrolled};
use crate::solve::problem::Problem;

const ORDER: usize = 16;
const CELLS: usize = ORDER * ORDER;
const SYMBOLS: u32 = 0xFFFF;

/// By line and by box, within a band or a stack.
type Square<V> = [[V; 4]; 4];

/// It keeps its boards as [`Singles`] does.
pub(in crate::solve) struct Quads(Singles);

impl Quads {
    pub const BOX: (usize, usize) = (4, 4);

    pub fn new(shape: Shape) -> Self {
        Self(Singles::new(shape))
    }
}

impl Method for Quads {
    type Hint = ();

    #[inline(always)]
    fn cell_count(&self) -> usize {
        CELLS
    }

    #[inline(always)]
    fn word_count(&self) -> usize {
        CELLS
    }

    #[inline(always)]
    fn steps_per_guess(&self) -> u64 {
        self.0.steps_per_guess()
    }

    /// About what clause learning takes for a hard one.
    #[inline(always)]
    fn patience(&self) -> u64 {
        24_000
    }

    #[inline(always)]
    fn pack(&self, problem: Problem, set: impl FnMut(usize, u32)) {
        self.0.pack(problem, set);
    }

    #[inline(always)]
    fn unpack(&self, board: &[u32], cells: &mut [u8]) {
        self.0.unpack(board, cells);
    }

    /// The stacks see what the bands have removed.
    #[inline(always)]
    fn round<V: Words>(&self, cpu: V::Cpu, boards: &mut [u32]) -> Round {
        let (boards, zero) = (&mut boards[..CELLS * V::LANES], V::splat(cpu, 0));
        let mut signs = Signs {
            broken: zero,
            open: zero,
            changed: zero,
        };
        for band in 0..4 {
            let words = &mut boards[band * 4 * ORDER * V::LANES..];
            deduce::<V, ORDER, 1>(cpu, words, &mut signs);
        }
        for stack in 0..4 {
            deduce::<V, 1, ORDER>(cpu, &mut boards[stack * 4 * V::LANES..], &mut signs);
        }
        Round {
            dead: !signs.broken.zero_lanes(),
            solved: signs.open.zero_lanes(),
            unchanged: signs.changed.zero_lanes(),
        }
    }

    /// A cell with the fewest candidates, and of those the one whose units have the most cells
    /// that are nearly settled. That takes a tenth of the guesses of the first such cell.
    #[inline(always)]
    fn choose(&self, board: &[u32], (): ()) -> (usize, u32, u32) {
        let (mut counts, mut weights) = ([0_u8; CELLS], [0_u8; CELLS]);
        for cell in 0..CELLS {
            counts[cell] = (board[..CELLS][cell] as u16).count_ones() as u8;
            weights[cell] = weight(counts[cell]);
        }
        let rows = weights.as_chunks::<ORDER>().0;
        let in_bands: [[u8; ORDER]; 4] =
            from_fn(|band| from_fn(|column| (0..4).map(|row| rows[4 * band + row][column]).sum()));
        let in_columns: [u8; ORDER] =
            from_fn(|column| in_bands.iter().map(|band| band[column]).sum());
        let mut best = u32::MAX;
        for (band, in_band) in in_bands.iter().enumerate() {
            let in_boxes: [u8; 4] = from_fn(|stack| in_band[4 * stack..][..4].iter().sum());
            let around: [u8; ORDER] = from_fn(|column| in_columns[column] + in_boxes[column / 4]);
            for (row, weights) in (4 * band..).zip(&rows[4 * band..][..4]) {
                let in_row = u32::from(weights.iter().sum::<u8>());
                for (cell, around) in (row * ORDER..).zip(around) {
                    // Below two candidates the count wraps, and so ranks last.
                    let count = u32::from(counts[cell].wrapping_sub(2));
                    best = best.min(
                        count << 24 | (0xFFFF - in_row - u32::from(around)) << 8 | cell as u32,
                    );
                }
            }
        }
        lowest_in(board, usize::from(best as u8))
    }
}

/// How much a cell with so many candidates tells, once one of them goes.
#[inline(always)]
fn weight(count: u8) -> u8 {
    match count {
        0 | 1 => 0,
        _ => 6_u8.saturating_sub(count).max(1) + 2 * u8::from(count == 2),
    }
}

/// Nonzero in the lanes that a round has found so.
struct Signs<V> {
    broken: V,
    open: V,
    changed: V,
}

/// Works on a band or a stack, whose lines are `ACROSS` cells apart, and their cells `ALONG`.
#[inline(always)]
fn deduce<V: Words, const ACROSS: usize, const ALONG: usize>(
    cpu: V::Cpu,
    words: &mut [u32],
    signs: &mut Signs<V>,
) {
    let words = &mut words[..(3 * ACROSS + 15 * ALONG + 1) * V::LANES];
    let at = |line: usize, quad: usize, step: usize| {
        (line * ACROSS + (4 * quad + step) * ALONG) * V::LANES
    };
    let (zero, one, all) = (V::splat(cpu, 0), V::splat(cpu, 1), V::splat(cpu, SYMBOLS));
    let [mut once, mut twice, mut placed] = [[[zero; 4]; 4]; 3];
    for line in 0..4 {
        unrolled!(for quad in [0, 1, 2, 3] {
            let (mut seen, mut again, mut singles) = (zero, zero, zero);
            unrolled!(for step in [0, 1, 2, 3] {
                let symbols = V::load(cpu, &words[at(line, quad, step)..]);
                let but_one = symbols & (symbols - one);
                let single = symbols & but_one.where_zero();
                signs.open = signs.open | but_one;
                signs.broken = signs.broken | singles & single;
                (seen, again, singles) = (seen | symbols, again | seen & symbols, singles | single);
            });
            (once[line][quad], twice[line][quad], placed[line][quad]) = (seen, again, singles);
        });
    }

    let (in_line, in_box) = others(&once);
    let mut required = placed;
    for line in 0..4 {
        unrolled!(for quad in [0, 1, 2, 3] {
            let needed = placed[line][quad] | all & !(in_line[line][quad] & in_box[line][quad]);
            signs.broken = signs.broken | needed & !once[line][quad];
            required[line][quad] = needed;
        });
    }

    let (in_line, in_box) = others(&required);
    for line in 0..4 {
        unrolled!(for quad in [0, 1, 2, 3] {
            let allowed = !(in_line[line][quad] | in_box[line][quad]);
            let (placed, alone) = (
                placed[line][quad],
                required[line][quad] & !twice[line][quad],
            );
            unrolled!(for step in [0, 1, 2, 3] {
                let words = &mut words[at(line, quad, step)..];
                let before = V::load(cpu, words);
                let symbols = before & allowed & (!placed | (before & (before - one)).where_zero());
                let hidden = symbols & alone;
                let after = hidden | symbols & hidden.where_zero();
                signs.broken = signs.broken | after.where_zero();
                signs.changed = signs.changed | (before ^ after);
                after.store(words);
            });
        });
    }
}

/// For each quad, the union of the others in its line, and that of the others in its box.
#[inline(always)]
fn others<V: Words>(quads: &Square<V>) -> (Square<V>, Square<V>) {
    let (mut in_line, mut in_box) = (*quads, *quads);
    unrolled!(for first in [0, 1, 2, 3] {
        unrolled!(for second in [0, 1, 2, 3] {
            let far = second & 2 ^ 2;
            let line = &quads[first];
            in_line[first][second] = line[second ^ 1] | (line[far] | line[far + 1]);
            in_box[second][first] =
                quads[second ^ 1][first] | (quads[far][first] | quads[far + 1][first]);
        });
    });
    (in_line, in_box)
}
