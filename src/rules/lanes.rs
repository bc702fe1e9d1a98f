//! Runs a kernel with one grid in each byte lane.
//!
//! A block of grids is transposed, so that vector `i` holds cell `i` of every grid:
//!
//! ```text
//! grid 0   5 3 . . 7 ...        cell 0   5 . 9 ...
//! grid 1   . . 4 1 . ...   ->   cell 1   3 . 8 ...
//! grid 2   9 8 7 . . ...        cell 2   . 4 7 ...
//! ```
//!
//! A kernel then reads like scalar code for one grid, and judges 16, 32 or 64 at once.

use super::{Grids, Rules, Verdicts};
use crate::finding::{Code, Codes};
use crate::simd::{MAX_LANES, Prefetch, Simd, unrolled};

/// What a kernel finds, in each lane. A clash is any nonzero byte.
pub(super) struct Judgement<S: Simd> {
    pub row_clash: S::Bytes,
    pub column_clash: S::Bytes,
    pub box_clash: S::Bytes,
    /// Two parts to be added, since 256 clues do not fit a byte.
    pub clues: [S::Bytes; 2],
}

pub(super) trait Kernel {
    fn cell_count(&self) -> usize;
    /// How often `judge` steps the prefetch.
    fn prefetch_steps(&self) -> usize;
    /// The cell values of a vector of bytes.
    fn decode<S: Simd>(&self, simd: S, bytes: S::Bytes) -> S::Bytes;
    fn judge<S: Simd>(&self, simd: S, cells: &[S::Bytes], prefetch: &mut Prefetch) -> Judgement<S>;
}

/// Prefetch steps for each 16 cells that are transposed.
const TRANSPOSE_STEPS: usize = 8;

/// `CAPACITY` is the most cells that the kernel takes.
#[inline(always)]
pub(super) fn check<S: Simd, K: Kernel, const CAPACITY: usize>(
    simd: S,
    kernel: &K,
    rules: &Rules,
    grids: Grids<'_>,
    verdicts: &mut Verdicts,
) {
    let cell_count = kernel.cell_count();
    let mut puzzles = [simd.splat(0); CAPACITY];
    let puzzles = &mut puzzles[..cell_count];
    let mut solutions = Vec::new();
    if !grids.solutions.is_empty() {
        solutions.resize(cell_count, simd.splat(0));
    }
    let blocks = grids.puzzles.len().div_ceil(S::LANES) + grids.solutions.len().div_ceil(S::LANES);
    let steps = kernel.prefetch_steps() + cell_count.div_ceil(16) * TRANSPOSE_STEPS;
    let prefetch = &mut Prefetch::new(grids.upcoming, blocks * steps);

    let end = verdicts.codes.len() + grids.puzzles.len();
    for start in (0..grids.puzzles.len()).step_by(S::LANES) {
        let count = S::LANES.min(grids.puzzles.len() - start);
        transpose(
            simd,
            &grids.puzzles[start..start + count],
            puzzles,
            prefetch,
        );
        let judgement = kernel.judge(simd, puzzles, prefetch);
        let clues = clue_counts(simd, &judgement);
        let mut codes = [Codes::NONE; MAX_LANES];
        mark_conflicts(simd, &judgement, rules.judged, None, &mut codes);

        if !grids.solutions.is_empty() {
            transpose(
                simd,
                &grids.solutions[start..start + count],
                &mut solutions,
                prefetch,
            );
            let judgement = kernel.judge(simd, &solutions, prefetch);
            mark_conflicts(
                simd,
                &judgement,
                rules.judged,
                Some(Code::SolutionConflict),
                &mut codes,
            );
            mark(
                simd,
                changed_clues(simd, kernel, puzzles, &solutions),
                Code::SolutionMismatch,
                &mut codes,
            );
            for (codes, filled) in codes
                .iter_mut()
                .zip(&clue_counts(simd, &judgement)[..S::LANES])
            {
                *codes |= Codes::when(*filled != cell_count as u16, Code::SolutionIncomplete);
            }
        }
        // Whole blocks have a known length, and so are copied without a call.
        verdicts.codes.extend_from_slice(&codes[..S::LANES]);
        verdicts.clues.extend_from_slice(&clues[..S::LANES]);
    }
    verdicts.codes.truncate(end);
    verdicts.clues.truncate(end);
}

/// Fills `cells`, which must be at least 16. Lanes beyond the grids repeat the first one.
#[inline(always)]
fn transpose<S: Simd>(simd: S, grids: &[&[u8]], cells: &mut [S::Bytes], prefetch: &mut Prefetch) {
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
    grids: &[&[u8]],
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
        prefetch.step();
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

/// Nonzero in the lanes where a clue differs from the solution's cell.
#[inline(always)]
fn changed_clues<S: Simd>(
    simd: S,
    kernel: &impl Kernel,
    puzzles: &[S::Bytes],
    solutions: &[S::Bytes],
) -> S::Bytes {
    let mut changed = simd.splat(0);
    for (&clue, &answer) in puzzles.iter().zip(solutions) {
        let (clue, answer) = (kernel.decode(simd, clue), kernel.decode(simd, answer));
        changed = simd.or(changed, simd.min(clue, simd.xor(clue, answer)));
    }
    changed
}

/// Marks each judged family's clashes with its own code, or all with `common`.
#[inline(always)]
fn mark_conflicts<S: Simd>(
    simd: S,
    judgement: &Judgement<S>,
    judged: Codes,
    common: Option<Code>,
    codes: &mut [Codes; MAX_LANES],
) {
    for (clash, code) in [
        (judgement.row_clash, Code::RowConflict),
        (judgement.column_clash, Code::ColumnConflict),
        (judgement.box_clash, Code::BoxConflict),
    ] {
        if judged.has(code) {
            mark(simd, clash, common.unwrap_or(code), codes);
        }
    }
}

/// Adds the code in each lane that is nonzero.
#[inline(always)]
fn mark<S: Simd>(simd: S, faults: S::Bytes, code: Code, codes: &mut [Codes; MAX_LANES]) {
    for (codes, fault) in codes.iter_mut().zip(&unpack(simd, faults)[..S::LANES]) {
        *codes |= Codes::when(*fault != 0, code);
    }
}

#[inline(always)]
fn clue_counts<S: Simd>(simd: S, judgement: &Judgement<S>) -> [u16; MAX_LANES] {
    let (first, second) = (
        unpack(simd, judgement.clues[0]),
        unpack(simd, judgement.clues[1]),
    );
    let mut counts = [0; MAX_LANES];
    for lane in 0..S::LANES {
        counts[lane] = u16::from(first[lane]) + u16::from(second[lane]);
    }
    counts
}

#[inline(always)]
fn unpack<S: Simd>(simd: S, vector: S::Bytes) -> [u8; MAX_LANES] {
    let mut bytes = [0; MAX_LANES];
    simd.store(vector, &mut bytes);
    bytes
}
