//! Chooses the cell to guess in, for the 9×9 boards of all lanes at once.
//!
//! It is the cell with two candidates, or failing that any open cell, that has the most open peers.
//! On hard puzzles that takes little more than half the guesses of the first such cell.
//!
//! The carries of a word's three fields lie in its bytes 1, 2 and 3. So from there on a cell is a
//! byte, and its rank is:
//!
//! ```text
//! bit  7               6 ... 2      1 0
//!      two candidates  open peers   row in the band        all 0 if the cell is settled
//! ```

use super::classic::WORDS;
use crate::simd::fields::{CARRIES, FULL, LOWEST};
use crate::simd::{MAX_WORDS, Words, unrolled};

/// A one in the byte of each band.
const EACH: u32 = 0x0101_0100;
const ONE_PEER: u32 = 4 * EACH;
const PAIR: u32 = 0x80 * EACH;

/// For each lane, a number that [`place`] reads. Ties go to the last cell.
#[inline(always)]
pub(super) fn cells<V: Words>(cpu: V::Cpu, boards: &[u32]) -> [u32; MAX_WORDS] {
    let (boards, zero) = (&boards[..WORDS * V::LANES], V::splat(cpu, 0));
    let (full, carries) = (V::splat(cpu, FULL), V::splat(cpu, CARRIES));

    // The bits that each cell's rank may have, and the open cells of each triad.
    let mut masks = [[zero; 9]; 3];
    let (mut in_rows, mut in_columns) = ([[zero; 3]; 3], [zero; 9]);
    for (stack, in_rows) in in_rows.iter_mut().enumerate() {
        unrolled!(for row in [0, 1, 2] {
            unrolled!(for step in [0, 1, 2] {
                let column = 3 * stack + step;
                let digits = V::load(cpu, &boards[(9 * row + column) * V::LANES..]);
                let but_one = digits & (digits - V::splat(cpu, LOWEST));
                // Adding `full` is subtracting `LOWEST` without a borrow from an empty field.
                let lowered = but_one + full;
                let settled = (lowered & carries).where_zero_bytes();
                let few = (((but_one & lowered) + full) & carries).where_zero_bytes();
                masks[row][column] = !settled & (few | V::splat(cpu, !PAIR));
                let open = !settled & V::splat(cpu, ONE_PEER);
                in_rows[row] = in_rows[row] + open;
                in_columns[column] = in_columns[column] + open;
            });
        });
        std::hint::black_box(&mut masks);
    }

    let (mut best, mut best_column) = (zero, zero);
    unrolled!(for stack in [0, 1, 2] {
        let in_box = in_rows[stack][0] + in_rows[stack][1] + in_rows[stack][2];
        let mut in_band = [in_box; 3];
        unrolled!(for row in [0, 1, 2] {
            let beside = in_rows[(stack + 1) % 3][row] + in_rows[(stack + 2) % 3][row];
            in_band[row] = in_box + beside + V::splat(cpu, PAIR + row as u32 * EACH);
        });
        unrolled!(for step in [0, 1, 2] {
            let column = 3 * stack + step;
            // What lands in byte 0 is too small to carry, and is masked.
            let own = in_columns[column];
            let in_other_bands = (own << 8) + (own << 16) + (own >> 8) + (own >> 16);
            let mut rank = zero;
            unrolled!(for row in [0, 1, 2] {
                rank = rank.max_bytes((in_band[row] + in_other_bands) & masks[row][column]);
            });
            best = best.max_bytes(rank);
            let is_best = (best ^ rank).where_zero_bytes();
            best_column = best_column.max_bytes(is_best & V::splat(cpu, column as u32 * EACH));
        });
    });

    // Byte 0 gets the place of the last band's cell that is as good as any.
    let (ranks, mut top) = (best & V::splat(cpu, 0xFC * EACH), zero);
    unrolled!(for band in [0, 1, 2] {
        top = top.max_bytes(ranks >> (8 + 8 * band));
    });
    let places = (best & V::splat(cpu, 3 * EACH)) << 4 | best_column | V::splat(cpu, 0x8040_0000);
    let mut place = zero;
    unrolled!(for band in [0, 1, 2] {
        let is_top = (ranks >> (8 + 8 * band) ^ top).where_zero_bytes();
        place = place.max_bytes(places >> (8 + 8 * band) & is_top);
    });
    let mut result = [0; MAX_WORDS];
    place.store(&mut result);
    result
}

/// The band and the word of a cell, from the bits `bbrrcccc` of its band, row and column.
#[inline(always)]
pub(super) fn place(hint: u32) -> (usize, usize) {
    let hint = usize::from(hint as u8);
    (hint >> 6, 9 * (hint >> 4 & 3) + (hint & 15))
}
