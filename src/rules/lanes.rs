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
        verdicts.codes.extend_from_slice(&codes[..count]);
        verdicts.clues.extend_from_slice(&clues[..count]);
    }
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

    // The last 16 cells overlap those before, so that no load passes a grid's end. Of a single
    // last cell, as at order 9, only that one's shuffles are left after optimisation.
    let is_single = count % 16 == 1;
    for start in (0..count - usize::from(is_single)).step_by(16) {
        let start = start.min(count - 16);
        // SAFETY: there are `LANES` grids of `count` bytes, and these 16 lie within `count`.
        let columns = unsafe { transpose_sixteen(simd, grids, start, prefetch) };
        let cells = &mut cells[start..start + 16];
        unrolled!(
            for index in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
                cells[index] = columns[index];
            }
        );
    }
    if is_single {
        // SAFETY: as above.
        cells[count - 1] = unsafe { transpose_sixteen(simd, grids, count - 16, prefetch) }[15];
    }
}

/// Four rounds of interleaving turn 16 rows of 16 bytes into their columns.
///
/// # Safety
/// There must be `LANES` grids, each with `offset + 16` bytes.
#[inline(always)]
unsafe fn transpose_sixteen<S: Simd>(
    simd: S,
    grids: &[&[u8]],
    offset: usize,
    prefetch: &mut Prefetch,
) -> [S::Bytes; 16] {
    let mut rows = [simd.splat(0); 16];
    unrolled!(for row in [0, 1, 2, 3, 4, 5, 6, 7] {
        // SAFETY: a row plus 16 for each group is below `LANES`; the caller vouches for the rest.
        unsafe {
            rows[row] = simd.load_groups(grids, row, offset);
            rows[row + 8] = simd.load_groups(grids, row + 8, offset);
        }
        prefetch.step();
    });
    interleave(
        simd,
        interleave(simd, interleave(simd, interleave(simd, rows))),
    )
}

#[inline(always)]
fn interleave<S: Simd>(simd: S, rows: [S::Bytes; 16]) -> [S::Bytes; 16] {
    let mut mixed = rows;
    unrolled!(for row in [0, 1, 2, 3, 4, 5, 6, 7] {
        mixed[2 * row] = simd.zip_low(rows[row], rows[row + 8]);
        mixed[2 * row + 1] = simd.zip_high(rows[row], rows[row + 8]);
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
