//! The first rows of a table as text, in little memory however many columns it has.
//!
//! Columns of long texts or lists share one allowance, and all others another. So ten thousand
//! columns of numbers do not cut short the sample of the one that holds the grids.

use std::borrow::Cow;
use std::io;

use super::table::{Request, Table};
use super::value::Value;

/// Each of the two allowances, and the most for one column.
const SHARED_BYTES: usize = 12 << 20;
const COLUMN_BYTES: usize = 4 << 20;

/// What a value takes besides its text: its slot, and the smallest block of the heap.
const VALUE_BYTES: usize = 56;

/// As long as the smallest Sudoku.
const LONG_TEXT: usize = 16;

/// Fewer rows than this say too little about a column, whatever they take.
const MIN_ROWS: usize = 16;

/// One leaf's value in each of its first rows. `None` is a null.
pub(super) type Sample = Vec<Option<Cow<'static, [u8]>>>;

/// Up to `rows` rows of every leaf. Leaves of short values, such as cells, all get equally many.
pub(super) fn sample(table: &dyn Table, rows: usize) -> io::Result<Vec<Sample>> {
    let leaves: Vec<_> = (0..table.names().leaves.len()).collect();
    let mut limits = Limits {
        rows,
        short_rows: (SHARED_BYTES / VALUE_BYTES / leaves.len().max(1)).max(MIN_ROWS),
        column_bytes: COLUMN_BYTES,
    };
    // An open column holds whole pages. But opening any takes a walk over all, so a very wide
    // table has a few open at once.
    let at_once = (leaves.len() / 256).clamp(1, 16);
    let mut columns = Vec::new();
    for leaves in leaves.chunks(at_once) {
        let new = first_rows(table, leaves, limits)?;
        columns.extend(new.into_iter().map(|column| column.within(limits)));
        while long_bytes(&columns) > SHARED_BYTES && limits.column_bytes > 0 {
            limits.column_bytes /= 2;
            columns = columns.into_iter().map(|it| it.within(limits)).collect();
        }
    }
    Ok(columns.into_iter().map(|column| column.values).collect())
}

#[derive(Clone, Copy)]
struct Limits {
    rows: usize,
    short_rows: usize,
    column_bytes: usize,
}

#[derive(Clone, Default)]
struct Column {
    values: Sample,
    bytes: usize,
    /// Whether any value is a long text or list. `None` while all are null.
    is_long: Option<bool>,
}

fn weight(text: Option<&[u8]>) -> usize {
    VALUE_BYTES + text.map_or(0, <[u8]>::len)
}

fn long_bytes(columns: &[Column]) -> usize {
    let long = columns.iter().filter(|column| column.is_long == Some(true));
    long.map(|column| column.bytes).sum()
}

impl Column {
    fn push(&mut self, value: Value<'_>) {
        let is_number = matches!(value, Value::Integer(_) | Value::Number(_));
        let text = match value {
            // `2020-01-01T00:00:00` would pass for a damaged grid of 16 cells.
            Value::Label(_) => Some(b"?".into()),
            value => value.text(),
        };
        let is_long = (text.as_ref()).map(|text| !is_number && text.len() >= LONG_TEXT);
        self.is_long = self.is_long.max(is_long);
        self.bytes += weight(text.as_deref());
        self.values.push(text.map(|text| text.into_owned().into()));
    }

    fn is_full(&self, limits: Limits) -> bool {
        let rows = self.values.len();
        rows >= limits.rows
            || match self.is_long {
                Some(true) => rows >= MIN_ROWS && self.bytes > limits.column_bytes,
                Some(false) => rows >= limits.short_rows,
                None => false,
            }
    }

    fn within(mut self, limits: Limits) -> Self {
        if self.is_long != Some(true) {
            self.values.truncate(limits.short_rows);
        } else {
            while self.bytes > limits.column_bytes && self.values.len() > MIN_ROWS {
                self.bytes -= weight(self.values.pop().flatten().as_deref());
            }
        }
        self.values.shrink_to_fit();
        self
    }
}

fn first_rows(table: &dyn Table, leaves: &[usize], limits: Limits) -> io::Result<Vec<Column>> {
    let request = Request {
        leaves,
        is_written: false,
        rows: 50,
    };
    let mut columns = vec![Column::default(); leaves.len()];
    for row_group in (0..table.row_groups().len()).take_while(|_| limits.rows > 0) {
        for chunk in table.decode(row_group, request)? {
            let chunk = chunk?;
            for (column, &leaf) in columns.iter_mut().zip(leaves) {
                let mut rows = 0..chunk.rows;
                while !column.is_full(limits)
                    && let Some(row) = rows.next()
                {
                    column.push(chunk.value(leaf, row));
                }
            }
            if columns.iter().all(|column| column.is_full(limits)) {
                return Ok(columns);
            }
        }
    }
    Ok(columns)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::super::table::{Chunk, Chunks, Names, RowGroup, Slice};
    use super::super::value::Values;
    use super::*;

    /// A text of this length in every row.
    struct Repeated(usize);

    impl Values for Repeated {
        fn get(&self, _: usize) -> Value<'_> {
            Value::Text(vec![b'1'; self.0].into())
        }
    }

    struct Lengths(Names, Vec<usize>);

    impl Table for Lengths {
        fn names(&self) -> &Names {
            &self.0
        }

        fn row_groups(&self) -> &[RowGroup] {
            &[RowGroup {
                rows: 2000,
                bytes: None,
            }]
        }

        fn decode(&self, _: usize, request: Request<'_>) -> io::Result<Chunks> {
            let leaves = request.leaves.iter().map(|&leaf| {
                let values = Arc::new(Repeated(self.1[leaf]));
                (leaf, Slice { values, start: 0 })
            });
            let chunk = Chunk::new(2000, leaves, Vec::new());
            Ok(Box::new([Ok(chunk)].into_iter()))
        }
    }

    #[test]
    fn other_columns_take_little_memory_and_leave_the_grids_their_rows() {
        let lengths = [vec![3; 5000], vec![20_000; 20], vec![81]].concat();
        let names = Names {
            leaves: vec![String::new(); lengths.len()],
            ..Names::default()
        };
        let samples = sample(&Lengths(names, lengths), 1000).unwrap();
        let weights = samples.iter().flatten().map(|text| weight(text.as_deref()));
        assert!(weights.sum::<usize>() < 25 << 20);
        assert!(samples.iter().all(|sample| sample.len() >= MIN_ROWS));
        assert_eq!(samples.last().unwrap().len(), 1000);
    }
}
