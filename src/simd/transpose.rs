//! Transposes a block of grids, so that vector `i` holds cell `i` of every grid:
//!
//! ```text
//! grid 0   5 3 . . 7 ...        cell 0   5 . 9 ...
//! grid 1   . . 4 1 . ...   ->   cell 1   3 . 8 ...
//! grid 2   9 8 7 . . ...        cell 2   . 4 7 ...
//! ```
//!
//! It loads 16 bytes of a grid at a time. Loads of 64 gain nothing.

use super::{MAX_LANES, Prefetch, Rows, Simd, unrolled};

/// Calls of [`Prefetch::step_for`] for each 16 cells that are transposed.
pub(crate) const TRANSPOSE_STEPS: usize = 4;

/// Fills `cells`, which must be at least 16. Lanes beyond the grids repeat the first one.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(
    simd: S,
    grids: &[&[u8]],
    cells: &mut [S::Bytes],
    prefetch: &mut Prefetch,
) {
    let mut padded;
    let grids = match grids.get(..S::LANES) {
        Some(grids) => grids,
        None => {
            padded = [grids[0]; MAX_LANES];
            padded[..grids.len()].copy_from_slice(grids);
            &padded[..S::LANES]
        }
    };
    let count = cells.len();
    let length_differences = grids
        .iter()
        .fold(0, |bits, grid| bits | (grid.len() ^ count));
    assert!(count >= 16 && length_differences == 0);
    // SAFETY: that has just been asserted.
    unsafe { transpose_rows(simd, grids, cells, prefetch) }
}

/// The same for the first `LANES` of grids that each start a record of `STRIDE` bytes.
#[inline(always)]
pub(crate) fn transpose_run<S: Simd, const STRIDE: usize>(
    simd: S,
    records: &[u8],
    cells: &mut [S::Bytes],
    prefetch: &mut Prefetch,
) {
    let records = &records.as_chunks::<STRIDE>().0[..S::LANES];
    assert!((16..=STRIDE).contains(&cells.len()));
    // SAFETY: that has just been asserted.
    unsafe { transpose_rows(simd, records, cells, prefetch) }
}

/// # Safety
/// There must be `LANES` grids, with a byte for each of at least 16 cells.
#[inline(always)]
unsafe fn transpose_rows<S: Simd>(
    simd: S,
    grids: impl Rows,
    cells: &mut [S::Bytes],
    prefetch: &mut Prefetch,
) {
    let count = cells.len();
    // The even grids go first, and wait in `cells` for the odd ones: all 16 rows at once would not
    // fit the registers. The last 16 cells overlap those before, so that no load passes a grid's end.
    let (blocks, rest) = cells.as_chunks_mut::<16>();
    for (index, block) in blocks.iter_mut().enumerate() {
        // SAFETY: there are `LANES` grids of `count` bytes, and these 16 lie within `count`.
        let even = unsafe { transpose_half(simd, grids, 0, 16 * index, prefetch) };
        unrolled!(for pair in [0, 1, 2, 3, 4, 5, 6, 7] {
            block[2 * pair] = even[pair];
        });
    }
    for (index, block) in blocks.iter_mut().enumerate() {
        // SAFETY: as above.
        let odd = unsafe { transpose_half(simd, grids, 1, 16 * index, prefetch) };
        unrolled!(for pair in [0, 1, 2, 3, 4, 5, 6, 7] {
            let even = block[2 * pair];
            block[2 * pair] = simd.zip_low(even, odd[pair]);
            block[2 * pair + 1] = simd.zip_high(even, odd[pair]);
        });
    }
    if !rest.is_empty() {
        // SAFETY: as above.
        let (even, odd) = unsafe {
            (
                transpose_half(simd, grids, 0, count - 16, prefetch),
                transpose_half(simd, grids, 1, count - 16, prefetch),
            )
        };
        // Of a single last cell, as at order 9, only that one's shuffles are left after optimisation.
        for (cell, place) in rest.iter_mut().rev().zip((0..16).rev()) {
            *cell = match place % 2 {
                0 => simd.zip_low(even[place / 2], odd[place / 2]),
                _ => simd.zip_high(even[place / 2], odd[place / 2]),
            };
        }
    }
}

/// Three rounds of interleaving turn every second one of 16 rows into pairs of columns.
///
/// # Safety
/// There must be `LANES` grids, each with `offset + 16` bytes, and `parity` must be 0 or 1.
#[inline(always)]
unsafe fn transpose_half<S: Simd>(
    simd: S,
    grids: impl Rows,
    parity: usize,
    offset: usize,
    prefetch: &mut Prefetch,
) -> [S::Bytes; 8] {
    let mut rows = [simd.splat(0); 8];
    unrolled!(for row in [0, 1, 2, 3] {
        // SAFETY: a row plus 16 for each group is below `LANES`; the caller vouches for the rest.
        unsafe {
            rows[row] = simd.load_groups(grids, 2 * row + parity, offset);
            rows[row + 4] = simd.load_groups(grids, 2 * row + 8 + parity, offset);
        }
        if row % 2 == 1 {
            prefetch.step_for::<S>();
        }
    });
    interleave(simd, interleave(simd, interleave(simd, rows)))
}

#[inline(always)]
fn interleave<S: Simd>(simd: S, rows: [S::Bytes; 8]) -> [S::Bytes; 8] {
    let mut mixed = rows;
    unrolled!(for row in [0, 1, 2, 3] {
        mixed[2 * row] = simd.zip_low(rows[row], rows[row + 4]);
        mixed[2 * row + 1] = simd.zip_high(rows[row], rows[row + 4]);
    });
    mixed
}
