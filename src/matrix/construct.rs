//! The block construction: a Sudoku grid whose boxes are rotations of one matrix.

use std::collections::HashMap;

use super::Matrix;
use crate::grid::MAX_ORDER;
use crate::support::error::{Error, Result};

/// For each cell of the grid built from a `height` × `width` matrix, the index of its entry.
pub(crate) fn block_indices(height: usize, width: usize) -> impl Iterator<Item = usize> {
    let order = height * width;
    (0..order).flat_map(move |row| {
        (0..order).map(move |column| {
            (row + column / width) % height * width + (column + row / height) % width
        })
    })
}

impl Matrix {
    /// The numbers from 1 that `--box`, `--magic` and `--seed` ask for.
    pub(crate) fn of_box(
        (rows, columns): (usize, usize),
        is_magic: bool,
        seed: Option<u64>,
    ) -> Result<Self> {
        match is_magic {
            false => Self::consecutive(rows, columns, seed),
            true if rows == columns => Self::magic(rows, seed),
            true => Err(Error::invalid(format!(
                "--magic needs a square box, not {rows}x{columns}"
            ))),
        }
    }

    /// Builds the Sudoku grid that has this matrix as its first box. From box to box, the rows
    /// rotate up by one along a band, and the columns left by one down a stack.
    ///
    /// # Errors
    /// When an entry repeats, or there are more than 255.
    pub fn construct(&self) -> Result<Self> {
        let (height, width, order) = (self.rows(), self.columns, self.entries.len());
        if order > MAX_ORDER {
            return Err(Error::invalid(format!(
                "a {height}x{width} matrix gives a grid of order {order}; the limit is {MAX_ORDER}"
            )));
        }
        let mut seen = HashMap::new();
        for (index, entry) in self.entries.iter().enumerate() {
            if let Some(first) = seen.insert(entry.key(), index) {
                return Err(Error::invalid(format!(
                    "the entry {} is repeated, at {} and {}; all entries must be distinct",
                    entry.text(),
                    self.place(first),
                    self.place(index)
                )));
            }
        }
        let entries = block_indices(height, width).map(|index| self.entries[index].clone());
        Ok(Self {
            columns: order,
            entries: entries.collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Rows = Vec<Vec<usize>>;

    fn rows_of(matrix: &Matrix) -> Rows {
        let numbers: Vec<_> = matrix.entries().map(|text| text.parse().unwrap()).collect();
        numbers.chunks(matrix.columns).map(Vec::from).collect()
    }

    fn product(left: &Rows, right: &Rows) -> Rows {
        let dot =
            |row: &[usize], column: usize| row.iter().zip(right).map(|(a, b)| a * b[column]).sum();
        (left.iter())
            .map(|row| (0..right[0].len()).map(|column| dot(row, column)).collect())
            .collect()
    }

    /// The elementary matrix that swaps lines `line` and `line + 1`.
    fn swap(size: usize, line: usize) -> Rows {
        let mut rows: Rows = (0..size)
            .map(|row| (0..size).map(|column| usize::from(row == column)).collect())
            .collect();
        rows.swap(line, line + 1);
        rows
    }

    /// `L^up · A · R^left`, with L and R spelled out as products of swap matrices.
    fn block(matrix: &Rows, up: usize, left: usize) -> Rows {
        let (height, width) = (matrix.len(), matrix[0].len());
        let mut block = matrix.clone();
        for line in (0..up).flat_map(|_| 0..height - 1) {
            block = product(&swap(height, line), &block);
        }
        for line in (0..left).flat_map(|_| 0..width - 1) {
            block = product(&block, &swap(width, line));
        }
        block
    }

    /// The grid whose box in a band and a stack, both from 0, is given by a function.
    fn assemble(height: usize, width: usize, block_at: impl Fn(usize, usize) -> Rows) -> Rows {
        let mut grid = vec![Vec::new(); height * width];
        for (band, rows) in grid.chunks_mut(height).enumerate() {
            for stack in 0..height {
                for (row, part) in rows.iter_mut().zip(block_at(band, stack)) {
                    row.extend(part);
                }
            }
        }
        grid
    }

    #[test]
    fn it_equals_the_product_of_swap_matrices() {
        for (height, width) in (1..=8).flat_map(|h| (1..=8).map(move |w| (h, w))) {
            let matrix = Matrix::consecutive(height, width, Some(7)).unwrap();
            let first = rows_of(&matrix);
            let literal = assemble(height, width, |band, stack| block(&first, stack, band));
            assert_eq!(
                rows_of(&matrix.construct().unwrap()),
                literal,
                "{height}x{width}"
            );
        }
    }

    #[test]
    fn exchanged_exponents_repeat_the_first_row_of_the_matrix() {
        let first = rows_of(&"3 1 5; 4 2 6; 7 9 8".parse().unwrap());
        let exchanged = assemble(3, 3, |band, stack| block(&first, band, stack));
        assert_eq!(exchanged[0], [3, 1, 5, 1, 5, 3, 5, 3, 1]);
    }

    #[test]
    fn a_repeat_is_found_by_value() {
        let error = "1/2 3; 4 0.5"
            .parse::<Matrix>()
            .unwrap()
            .construct()
            .unwrap_err();
        assert!(
            error
                .to_string()
                .contains("0.5 is repeated, at r1c1 and r2c2"),
            "{error}"
        );
    }
}
