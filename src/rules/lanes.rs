//! Runs a kernel with one grid in each byte lane.
//!
//! A block of grids is transposed, so that vector `i` holds cell `i` of every grid. A kernel then
//! reads like scalar code for one grid, and judges 16, 32 or 64 at once.

use super::extras::Extras;
use super::{Grids, Rules, Verdicts, family_codes};
use crate::finding::{Code, Codes};
use crate::simd::{MAX_LANES, Prefetch, Simd, TRANSPOSE_STEPS, transpose, transpose_run};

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
    let steps = kernel.prefetch_steps()
        + cell_count.div_ceil(16) * TRANSPOSE_STEPS
        + rules.extras.as_ref().map_or(0, Extras::prefetch_steps);
    let prefetch = &mut Prefetch::for_lanes::<S>(grids.upcoming, blocks * steps);

    let judged = family_codes(&rules.common);
    let mut extras = None;
    if let Some(own) = &rules.extras {
        extras = Some((own, own.room(simd)));
    }
    let end = verdicts.codes.len() + grids.puzzles.len();
    for start in (0..grids.puzzles.len()).step_by(S::LANES) {
        let count = S::LANES.min(grids.puzzles.len() - start);
        let run = (grids.run.text.get(start * grids.run.stride..)).unwrap_or_default();
        match grids.run.stride {
            // Lines, and the rows of an array.
            82 if CAPACITY == 81 && run.len() >= S::LANES * 82 => {
                transpose_run::<S, 82>(simd, run, puzzles, prefetch)
            }
            81 if CAPACITY == 81 && run.len() >= S::LANES * 81 => {
                transpose_run::<S, 81>(simd, run, puzzles, prefetch)
            }
            _ => transpose(
                simd,
                &grids.puzzles[start..start + count],
                puzzles,
                prefetch,
            ),
        }
        let judgement = kernel.judge(simd, puzzles, prefetch);
        let mut codes = [simd.splat(0); 4];
        mark_conflicts(simd, &judgement, judged, None, &mut codes);
        let clues = clue_counts(simd, &judgement);
        if let Some((extras, scratch)) = &mut extras {
            let [in_units, in_pairs] = extras.judge(simd, kernel, puzzles, scratch, prefetch);
            mark(simd, in_units, Code::UnitConflict, &mut codes);
            mark(simd, in_pairs, Code::PairConflict, &mut codes);
        }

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
                judged,
                Some(Code::SolutionConflict),
                &mut codes,
            );
            mark(
                simd,
                changed_clues(simd, kernel, puzzles, &solutions),
                Code::SolutionMismatch,
                &mut codes,
            );
            if let Some((extras, scratch)) = &mut extras {
                let [in_units, in_pairs] =
                    extras.judge(simd, kernel, &solutions, scratch, prefetch);
                mark(
                    simd,
                    simd.or(in_units, in_pairs),
                    Code::SolutionConflict,
                    &mut codes,
                );
            }
            let blanks =
                clue_counts(simd, &judgement).map(|filled| u8::from(filled != cell_count as u16));
            mark(
                simd,
                simd.load(&blanks),
                Code::SolutionIncomplete,
                &mut codes,
            );
        }
        // Whole blocks have a known length, and so are copied without a call.
        // No kernel gives a code of the third byte.
        let [low, high, top] = [
            unpack(simd, codes[0]),
            unpack(simd, codes[1]),
            unpack(simd, codes[3]),
        ];
        let mut codes = [0; MAX_LANES];
        for lane in 0..S::LANES {
            codes[lane] =
                u64::from(low[lane]) | u64::from(high[lane]) << 8 | u64::from(top[lane]) << 24;
        }
        verdicts
            .codes
            .extend_from_slice(bytemuck::cast_slice(&codes[..S::LANES]));
        verdicts.clues.extend_from_slice(&clues[..S::LANES]);
    }
    verdicts.codes.truncate(end);
    verdicts.clues.truncate(end);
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
    codes: &mut [S::Bytes; 4],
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
fn mark<S: Simd>(simd: S, faults: S::Bytes, code: Code, codes: &mut [S::Bytes; 4]) {
    let (byte, bit) = (code as usize / 8, 1_u8 << (code as usize % 8));
    let table = (u128::from(bit) << 8).to_le_bytes();
    let flags = simd.shuffle(simd.table(&table), simd.min(faults, simd.splat(1)));
    codes[byte] = simd.or(codes[byte], flags);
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
