//! The vector kernel for order 9.
//!
//! Nine symbols do not fit a byte lane, so a cell becomes two planes, each by one shuffle:
//!
//! ```text
//! bits     8 7 6 5 4 3 2 1     a bit for each of the first eight symbols
//! counts   n n n n c c c c     how many nines, how many clues
//! ```
//!
//! Everything is built from *triads*, three parts of a unit. The union of their bits is the
//! triad's, and their majority is its clash. Counts are added, and two nines are a clash. A row
//! and a box are both three horizontal triads; a column is three vertical ones.

use super::is_nine;
use super::lanes::{Judgement, Kernel};
use crate::grid::{Coding, Shape};
use crate::simd::{Prefetch, Simd, unrolled};

const ONE_CLUE: u8 = 0x01;
const ONE_NINE: u8 = 0x10;
const CLUE_COUNT: u8 = 0x0F;
const SEVERAL_NINES: u8 = 0xE0;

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
            9 => (0, ONE_NINE + ONE_CLUE),
            _ => (1 << (value - 1), ONE_CLUE),
        });
        Some(Self {
            values,
            bits: planes.map(|plane| plane.0),
            counts: planes.map(|plane| plane.1),
        })
    }
}

/// A cell, a triad or a whole unit.
#[derive(Clone, Copy)]
struct Part<S: Simd> {
    bits: S::Bytes,
    counts: S::Bytes,
}

/// Joins three parts, and adds their repeated bits to `clash`.
#[inline(always)]
fn triad<S: Simd>(simd: S, [a, b, c]: [Part<S>; 3], clash: &mut S::Bytes) -> Part<S> {
    *clash = simd.or(*clash, simd.majority(a.bits, b.bits, c.bits));
    Part {
        bits: simd.or(simd.or(a.bits, b.bits), c.bits),
        counts: simd.add(simd.add(a.counts, b.counts), c.counts),
    }
}

/// Joins a unit's three triads, and adds all that they repeat to `clash`. Returns its counts.
#[inline(always)]
fn unit<S: Simd>(simd: S, triads: [Part<S>; 3], clash: &mut S::Bytes) -> S::Bytes {
    let counts = triad(simd, triads, clash).counts;
    *clash = simd.or(*clash, simd.and(counts, simd.splat(SEVERAL_NINES)));
    counts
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
        let (bits, counts, zero) = (
            simd.table(&self.bits),
            simd.table(&self.counts),
            simd.splat(0),
        );
        let nothing = Part::<S> {
            bits: zero,
            counts: zero,
        };
        let (mut row_clash, mut column_clash, mut box_clash) = (zero, zero, zero);
        let (mut shared_clash, mut clues) = (zero, zero);
        let mut rows = [nothing; 9];

        // Box by box, down each stack: that keeps what is live within the registers.
        for stack in 0..3 {
            let mut columns = [nothing; 3];
            for (band, rows) in rows.as_chunks_mut::<3>().0.iter_mut().enumerate() {
                let cells = &cells[band * 27 + stack * 3..][..21];
                let (mut square, mut triads) = ([[nothing; 3]; 3], [nothing; 3]);
                unrolled!(for row in [0, 1, 2] {
                    unrolled!(for column in [0, 1, 2] {
                        let bytes = cells[row * 9 + column];
                        square[row][column] = Part {
                            bits: simd.shuffle(bits, bytes),
                            counts: simd.shuffle(counts, bytes),
                        };
                    });
                    triads[row] = triad(simd, square[row], &mut shared_clash);
                    rows[row] = triad(simd, [rows[row], triads[row], nothing], &mut row_clash);
                    prefetch.step();
                });
                unit(simd, triads, &mut box_clash);
                unrolled!(for column in [0, 1, 2] {
                    let cells = [square[0][column], square[1][column], square[2][column]];
                    let below = triad(simd, cells, &mut column_clash);
                    columns[column] =
                        triad(simd, [columns[column], below, nothing], &mut column_clash);
                });
            }
            unrolled!(for column in [0, 1, 2] {
                unit(simd, [columns[column], nothing, nothing], &mut column_clash);
            });
        }
        for row in &rows {
            let counts = unit(simd, [*row, nothing, nothing], &mut row_clash);
            clues = simd.add(clues, simd.and(counts, simd.splat(CLUE_COUNT)));
            prefetch.step();
        }
        Judgement {
            row_clash: simd.or(row_clash, shared_clash),
            column_clash,
            box_clash: simd.or(box_clash, shared_clash),
            clues: [clues, zero],
        }
    }
}
