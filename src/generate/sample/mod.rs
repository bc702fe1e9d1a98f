//! Random full grids. `docs/generate.md` says how near to uniform each sampler is.

mod classic;
mod latin;
mod sudoku;
#[cfg(test)]
mod tests;
mod variant;

use crate::grid::{Kind, Shape, Unit};
use crate::support::random::Random;

pub(super) use variant::Filler;

/// Overwrites `cells` with a random full grid.
pub(crate) fn fill(shape: Shape, random: &mut Random, cells: &mut [u8]) {
    match (shape.kind(), shape.box_size()) {
        (Kind::RowLatin, _) => shuffle_each(shape, Unit::Row, random, cells),
        (Kind::ColumnLatin, _) => shuffle_each(shape, Unit::Column, random, cells),
        (_, Some((3, 3))) => classic::fill(random, cells),
        (_, Some((height @ 2.., width @ 2..))) => {
            write_isomorph(&sudoku::walk(height, width, random), height, random, cells);
        }
        // A box of one row or one column adds no rule.
        _ => write_isomorph(&latin::walk(shape.order(), random), 1, random, cells),
    }
}

fn shuffle_each(shape: Shape, unit: Unit, random: &mut Random, cells: &mut [u8]) {
    let mut symbols: Vec<u8> = (1..=shape.order() as u8).collect();
    for number in 0..shape.order() {
        random.shuffle(&mut symbols);
        for (cell, &symbol) in shape.unit_cells(unit, number).zip(&symbols) {
            cells[cell] = symbol;
        }
    }
}

/// Writes a grid whose symbols count from 0 with its symbols, rows and columns shuffled, so that
/// isomorphic grids are equally likely wherever a walk started.
fn write_isomorph(grid: &[u8], box_rows: usize, random: &mut Random, cells: &mut [u8]) {
    let order = grid.len().isqrt();
    let symbols = shuffled_in_groups(order, order, random);
    let rows = shuffled_in_groups(order, box_rows, random);
    let columns = shuffled_in_groups(order, order / box_rows, random);
    for (line, row) in cells.chunks_exact_mut(order).zip(rows) {
        for (cell, column) in line.iter_mut().zip(&columns) {
            *cell = symbols[usize::from(grid[row * order + column])] as u8 + 1;
        }
    }
}

/// A random order of `0..count` that keeps each group of neighbours together.
fn shuffled_in_groups(count: usize, group_size: usize, random: &mut Random) -> Vec<usize> {
    let mut starts: Vec<_> = (0..count).step_by(group_size).collect();
    random.shuffle(&mut starts);
    let mut lines = Vec::with_capacity(count);
    for start in starts {
        let filled = lines.len();
        lines.extend(start..start + group_size);
        random.shuffle(&mut lines[filled..]);
    }
    lines
}
