//! The vector kernel for order 9.
//!
//! Nine symbols do not fit a byte lane, so a cell becomes two planes, each by one shuffle:
//!
//! ```text
//! bits     8 7 6 5 4 3 2 1     a bit for each of the first eight symbols
//! counts   n n n n c c c c     how many nines, how many other clues
//! ```
//!
//! Each unit gets the union of its cells' bits, and the sum of their counts. A repeated symbol
//! adds no bit to a union, so a family of units has a clash exactly when its unions have fewer bits
//! than there are clues from 1 to 8, or one of them counts two nines.
//!
//! The planes take a pass each. That keeps all that is live within 16 registers; one pass spills.

use super::is_nine;
use super::lanes::{Judgement, Kernel};
use crate::grid::{Coding, Shape};
use crate::simd::{Prefetch, Simd, unrolled};

const ONE_CLUE: u8 = 0x01;
const ONE_NINE: u8 = 0x10;
const LOW_NIBBLE: u8 = 0x0F;
const SEVERAL_NINES: u8 = 0xE0;
const BITS_IN_NIBBLE: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// By a byte's low nibble.
#[derive(Clone, Debug)]
pub(super) struct Tables {
    values: [u8; 16],
    bits: [u8; 16],
    counts: [u8; 16],
}

impl Tables {
    pub fn new(shape: Shape, coding: &Coding) -> Option<Self> {
        let values = coding.by_low_nibble().filter(|_| is_nine(shape))?;
        let planes = values.map(|value| match value {
            0 => (0, 0),
            9 => (0, ONE_NINE),
            _ => (1 << (value - 1), ONE_CLUE),
        });
        Some(Self {
            values,
            bits: planes.map(|plane| plane.0),
            counts: planes.map(|plane| plane.1),
        })
    }
}

/// A union of bits or a sum of counts. A closure would not be compiled for the back end's features.
#[inline(always)]
fn join<S: Simd, const IS_COUNTS: bool>(simd: S, left: S::Bytes, right: S::Bytes) -> S::Bytes {
    simd.pin(match IS_COUNTS {
        true => simd.add(left, right),
        false => simd.or(left, right),
    })
}

/// Enters a whole unit into its family's total: the number of its bits, or the union of its counts.
#[inline(always)]
fn enter<S: Simd, const IS_COUNTS: bool>(simd: S, unit: S::Bytes, total: &mut S::Bytes) {
    let bits_in = simd.table(&BITS_IN_NIBBLE);
    let low = simd.shuffle(bits_in, simd.and(unit, simd.splat(LOW_NIBBLE)));
    let bits = simd.add(low, simd.shuffle(bits_in, simd.high_nibbles(unit)));
    *total = simd.pin(match IS_COUNTS {
        true => simd.or(*total, unit),
        false => simd.add(*total, bits),
    });
}

/// The totals of the rows, the columns and the boxes in one plane, and each row by itself. A row
/// and a box share their *triads*, the three cells that both have.
#[inline(always)]
fn totals<S: Simd, const IS_COUNTS: bool>(
    simd: S,
    table: &[u8; 16],
    cells: &[S::Bytes],
    prefetch: &mut Prefetch,
) -> ([S::Bytes; 3], [S::Bytes; 9]) {
    let (table, zero, cells) = (simd.table(table), simd.splat(0), &cells[..81]);
    let (mut rows, [mut of_rows, mut of_columns, mut of_boxes]) = ([zero; 9], [zero; 3]);
    unrolled!(for stack in [0, 1, 2] {
        let mut columns = [zero; 3];
        unrolled!(for band in [0, 1, 2] {
            let mut in_box = zero;
            unrolled!(for line in [0, 1, 2] {
                let (row, mut triad) = (3 * band + line, zero);
                unrolled!(for step in [0, 1, 2] {
                    let cell = simd.shuffle(table, cells[9 * row + 3 * stack + step]);
                    columns[step] = if row == 0 {
                        cell
                    } else {
                        join::<S, IS_COUNTS>(simd, columns[step], cell)
                    };
                    triad = if step == 0 {
                        cell
                    } else {
                        join::<S, IS_COUNTS>(simd, triad, cell)
                    };
                });
                in_box = if line == 0 {
                    triad
                } else {
                    join::<S, IS_COUNTS>(simd, in_box, triad)
                };
                rows[row] = if stack == 0 {
                    triad
                } else {
                    join::<S, IS_COUNTS>(simd, rows[row], triad)
                };
                if stack == 2 {
                    enter::<S, IS_COUNTS>(simd, rows[row], &mut of_rows);
                }
            });
            enter::<S, IS_COUNTS>(simd, in_box, &mut of_boxes);
            prefetch.step_for::<S>();
        });
        unrolled!(for step in [0, 1, 2] {
            enter::<S, IS_COUNTS>(simd, columns[step], &mut of_columns);
        });
    });
    ([of_rows, of_columns, of_boxes], rows)
}

impl Kernel for Tables {
    #[inline(always)]
    fn cell_count(&self) -> usize {
        81
    }

    #[inline(always)]
    fn prefetch_steps(&self) -> usize {
        18
    }

    #[inline(always)]
    fn decode<S: Simd>(&self, simd: S, bytes: S::Bytes) -> S::Bytes {
        simd.shuffle(simd.table(&self.values), bytes)
    }

    #[inline(always)]
    fn judge<S: Simd>(&self, simd: S, cells: &[S::Bytes], prefetch: &mut Prefetch) -> Judgement<S> {
        let (bits, _) = totals::<S, false>(simd, &self.bits, cells, prefetch);
        // Or the compiler keeps each cell of the first pass for the second, on the stack.
        let cells = std::hint::black_box(cells);
        let (counts, rows) = totals::<S, true>(simd, &self.counts, cells, prefetch);
        let (mut others, mut nines) = (simd.splat(0), simd.splat(0));
        for row in rows {
            others = simd.add(others, simd.and(row, simd.splat(LOW_NIBBLE)));
            nines = simd.add(nines, simd.high_nibbles(row));
        }
        let mut clashes = bits;
        unrolled!(for family in [0, 1, 2] {
            let several_nines = simd.and(counts[family], simd.splat(SEVERAL_NINES));
            clashes[family] = simd.or(simd.xor(bits[family], others), several_nines);
        });
        let [row_clash, column_clash, box_clash] = clashes;
        Judgement {
            row_clash,
            column_clash,
            box_clash,
            clues: [others, nines],
        }
    }
}
