//! How one grid turns into an isomorphic one.

/// A transposition, an order of rows, an order of columns and a relabelling, in that order:
///
/// ```text
/// source = if transposed { transpose(from) } else { from }
/// to[r][c] = symbols[source[rows[r]][columns[c]]]
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Transformation {
    pub transposed: bool,
    /// For each row of the result, the row that it comes from, counting from 0.
    pub rows: Vec<u8>,
    /// For each column of the result, the column that it comes from, counting from 0.
    pub columns: Vec<u8>,
    /// What each cell value becomes. It starts with 0, for the blank, so its length is order + 1.
    pub symbols: Vec<u8>,
}

impl Transformation {
    /// The index of the cell that a cell of the result comes from.
    pub fn source(&self, row: usize, column: usize) -> usize {
        let (row, column) = (
            usize::from(self.rows[row]),
            usize::from(self.columns[column]),
        );
        match self.transposed {
            true => column * self.rows.len() + row,
            false => row * self.rows.len() + column,
        }
    }

    #[cfg(test)]
    pub fn apply(&self, cells: &[u8]) -> Vec<u8> {
        let order = self.rows.len();
        let value =
            |cell| self.symbols[usize::from(cells[self.source(cell / order, cell % order)])];
        (0..cells.len()).map(value).collect()
    }

    pub(super) fn inverse(&self) -> Self {
        let (rows, columns) = self.axes(self.transposed);
        Self {
            transposed: self.transposed,
            rows: invert(rows),
            columns: invert(columns),
            symbols: invert(&self.symbols),
        }
    }

    /// This transformation, followed by `next`.
    pub(super) fn then(&self, next: &Self) -> Self {
        let (rows, columns) = self.axes(next.transposed);
        Self {
            transposed: self.transposed != next.transposed,
            rows: look_up(rows, &next.rows),
            columns: look_up(columns, &next.columns),
            symbols: look_up(&next.symbols, &self.symbols),
        }
    }

    fn axes(&self, exchanged: bool) -> (&[u8], &[u8]) {
        if exchanged {
            (&self.columns, &self.rows)
        } else {
            (&self.rows, &self.columns)
        }
    }
}

fn invert(permutation: &[u8]) -> Vec<u8> {
    let mut inverse = vec![0; permutation.len()];
    for (index, &value) in permutation.iter().enumerate() {
        inverse[usize::from(value)] = index as u8;
    }
    inverse
}

fn look_up(table: &[u8], indices: &[u8]) -> Vec<u8> {
    indices
        .iter()
        .map(|&index| table[usize::from(index)])
        .collect()
}
