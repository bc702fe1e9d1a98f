//! The rule check without vectors. Neither kernel branches on a cell's content.

use super::{Grids, Rules, Verdicts, family_codes, is_nine, variant};
use crate::finding::{Code, Codes};
use crate::grid::{Coding, RuleSet, Shape};

/// Each byte's symbol as a bit of a `u16`; 0 for a blank.
#[derive(Clone, Debug)]
pub(super) struct Masks([u16; 256]);

impl Masks {
    pub fn new(coding: &Coding) -> Self {
        Self(std::array::from_fn(|byte| match coding.value(byte as u8) {
            value @ 1..=16 => 1 << (value - 1),
            _ => 0,
        }))
    }
}

pub(super) fn check(rules: &Rules, in_force: &RuleSet, grids: Grids<'_>, verdicts: &mut Verdicts) {
    let (coding, judged) = (&rules.coding, family_codes(in_force));
    let mut seen = Vec::new();
    let mut judge = |grid: &[u8]| {
        let (codes, clues) = match is_nine(rules.shape) {
            true => judge_nine(&rules.scalar, bytemuck::from_bytes(grid)),
            false => judge_any(rules.shape, coding, grid, &mut seen),
        };
        match clues {
            0 => (codes & judged, clues),
            _ => (
                codes & judged | variant::codes(in_force, |cell| coding.value(grid[cell])),
                clues,
            ),
        }
    };
    for (index, puzzle) in grids.puzzles.iter().enumerate() {
        let (mut codes, clues) = judge(puzzle);
        if let Some(solution) = grids.solutions.get(index) {
            let (conflicts, filled) = judge(solution);
            let changed = puzzle
                .iter()
                .zip(*solution)
                .fold(false, |changed, (&clue, &answer)| {
                    changed
                        | ((coding.value(clue) != 0) & (coding.value(clue) != coding.value(answer)))
                });
            codes |= Codes::when(
                usize::from(filled) < solution.len(),
                Code::SolutionIncomplete,
            ) | Codes::when(!conflicts.is_empty(), Code::SolutionConflict)
                | Codes::when(changed, Code::SolutionMismatch);
        }
        verdicts.codes.push(codes);
        verdicts.clues.push(clues);
    }
}

/// Bands of rows of triads of cells.
type PackedRows = [[[[u8; 3]; 3]; 3]; 3];

/// Distinct bits add up to their union; a repeated one carries, and the sum exceeds it.
fn judge_nine(masks: &Masks, grid: &PackedRows) -> (Codes, u16) {
    let (mut row_total, mut box_total, mut cell_total, mut clues) = (0_u32, 0_u32, 0_u32, 0);
    let mut columns = [[0_u16; 3]; 3];
    for band in grid {
        let mut boxes = [0_u16; 3];
        for row in band {
            let mut in_row = 0;
            for ((triad, in_box), columns) in row.iter().zip(&mut boxes).zip(&mut columns) {
                for (&byte, in_column) in triad.iter().zip(columns) {
                    let bit = masks.0[usize::from(byte)];
                    in_row |= bit;
                    *in_box |= bit;
                    *in_column |= bit;
                    cell_total += u32::from(bit);
                    clues += u16::from(bit != 0);
                }
            }
            row_total += u32::from(in_row);
        }
        box_total += boxes.into_iter().map(u32::from).sum::<u32>();
    }
    let column_total: u32 = columns.into_iter().flatten().map(u32::from).sum();
    (
        conflicts(
            row_total != cell_total,
            column_total != cell_total,
            box_total != cell_total,
        ),
        clues,
    )
}

/// The symbols that a unit holds, a bit each. Bit 0 is never set: it stands for the blank.
type Seen = [u64; 4];

fn judge_any(shape: Shape, coding: &Coding, grid: &[u8], seen: &mut Vec<Seen>) -> (Codes, u16) {
    let order = shape.order();
    let (box_rows, box_columns) = shape.box_size().unwrap_or((1, order));
    seen.clear();
    seen.resize(order + box_rows, Seen::default());
    let (columns, boxes) = seen.split_at_mut(order);
    let (mut row_clash, mut column_clash, mut box_clash, mut clues) = (0, 0, 0, 0);
    for band in grid.chunks_exact(order * box_rows) {
        boxes.fill(Seen::default());
        for row in band.chunks_exact(order) {
            let mut in_row = Seen::default();
            let stacks = row
                .chunks_exact(box_columns)
                .zip(columns.chunks_exact_mut(box_columns));
            for ((cells, columns), in_box) in stacks.zip(&mut *boxes) {
                for (&byte, in_column) in cells.iter().zip(columns) {
                    let value = coding.value(byte);
                    let (word, bit) = (
                        usize::from(value / 64),
                        u64::from(value != 0) << (value % 64),
                    );
                    let enter = |unit: &mut Seen| {
                        let clash = unit[word] & bit;
                        unit[word] |= bit;
                        clash
                    };
                    row_clash |= enter(&mut in_row);
                    column_clash |= enter(in_column);
                    box_clash |= enter(in_box);
                    clues += u16::from(value != 0);
                }
            }
        }
    }
    (
        conflicts(row_clash != 0, column_clash != 0, box_clash != 0),
        clues,
    )
}

fn conflicts(in_row: bool, in_column: bool, in_box: bool) -> Codes {
    Codes::when(in_row, Code::RowConflict)
        | Codes::when(in_column, Code::ColumnConflict)
        | Codes::when(in_box, Code::BoxConflict)
}
