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

/// One plane of the rows, the columns and the boxes.
type Units<S> = [[<S as Simd>::Bytes; 9]; 3];

/// A union or a sum. A closure would not be compiled for the back end's features.
#[inline(always)]
fn join<S: Simd, const ADDS: bool>(simd: S, left: S::Bytes, right: S::Bytes) -> S::Bytes {
    if ADDS {
        simd.add(left, right)
    } else {
        simd.or(left, right)
    }
}

/// Joins each unit's cells. A row and a box share their *triads*, the three cells that both have.
#[inline(always)]
fn units<S: Simd, const ADDS: bool>(
    simd: S,
    table: &[u8; 16],
    cells: &[S::Bytes],
    prefetch: &mut Prefetch,
) -> Units<S> {
    let (table, zero) = (simd.table(table), simd.splat(0));
    let [mut rows, mut columns, mut boxes] = [[zero; 9]; 3];
    for (band, cells) in cells[..81].as_chunks::<27>().0.iter().enumerate() {
        let mut in_box = [zero; 3];
        unrolled!(for row in [0, 1, 2] {
            let mut in_row = zero;
            unrolled!(for stack in [0, 1, 2] {
                let mut triad = zero;
                unrolled!(for step in [0, 1, 2] {
                    let column = 3 * stack + step;
                    let cell = simd.shuffle(table, cells[9 * row + column]);
                    columns[column] = simd.pin(join::<S, ADDS>(simd, columns[column], cell));
                    triad = join::<S, ADDS>(simd, triad, cell);
                });
                in_row = simd.pin(join::<S, ADDS>(simd, in_row, triad));
                in_box[stack] = simd.pin(join::<S, ADDS>(simd, in_box[stack], triad));
            });
            rows[3 * band + row] = in_row;
            prefetch.step();
            prefetch.step();
        });
        boxes[3 * band..][..3].copy_from_slice(&in_box);
    }
    [rows, columns, boxes]
}

/// Nonzero where one family has a clash. `expected` is the number of clues from 1 to 8.
#[inline(always)]
fn clash<S: Simd>(
    simd: S,
    bits: &[S::Bytes; 9],
    counts: &[S::Bytes; 9],
    expected: S::Bytes,
) -> S::Bytes {
    let (bits_in, mut found, mut nines) =
        (simd.table(&BITS_IN_NIBBLE), simd.splat(0), simd.splat(0));
    for (&bits, &counts) in bits.iter().zip(counts) {
        let low = simd.shuffle(bits_in, simd.and(bits, simd.splat(LOW_NIBBLE)));
        let high = simd.shuffle(bits_in, simd.high_nibbles(bits));
        found = simd.pin(simd.add(found, simd.add(low, high)));
        nines = simd.or(nines, counts);
    }
    simd.or(
        simd.xor(found, expected),
        simd.and(nines, simd.splat(SEVERAL_NINES)),
    )
}

impl Kernel for Tables {
    #[inline(always)]
    fn cell_count(&self) -> usize {
        81
    }

    #[inline(always)]
    fn prefetch_steps(&self) -> usize {
        36
    }

    #[inline(always)]
    fn decode<S: Simd>(&self, simd: S, bytes: S::Bytes) -> S::Bytes {
        simd.shuffle(simd.table(&self.values), bytes)
    }

    #[inline(always)]
    fn judge<S: Simd>(&self, simd: S, cells: &[S::Bytes], prefetch: &mut Prefetch) -> Judgement<S> {
        let bits = units::<S, false>(simd, &self.bits, cells, prefetch);
        let counts = units::<S, true>(simd, &self.counts, cells, prefetch);
        let (mut others, mut nines) = (simd.splat(0), simd.splat(0));
        for &row in &counts[0] {
            others = simd.add(others, simd.and(row, simd.splat(LOW_NIBBLE)));
            nines = simd.add(nines, simd.high_nibbles(row));
        }
        Judgement {
            row_clash: clash(simd, &bits[0], &counts[0], others),
            column_clash: clash(simd, &bits[1], &counts[1], others),
            box_clash: clash(simd, &bits[2], &counts[2], others),
            clues: [others, nines],
        }
    }
}
