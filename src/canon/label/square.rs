//! A grid as its entries, in which rows, columns and symbols play the same part.

use super::intercalates;
use crate::grid::Shape;
use crate::simd::Backend;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Its row, column and symbol.
    pub points: [u8; 3],
    /// A number that no transformation changes.
    pub weight: u32,
}

pub(super) struct Square {
    pub order: usize,
    /// For each axis, how many points must stay together: the rows of a band, the columns of a
    /// stack, and else 1.
    pub group_sizes: [usize; 3],
    pub entries: Vec<Entry>,
}

impl Square {
    pub fn new(shape: Shape) -> Self {
        let (height, width) = shape.box_size().unwrap_or((1, 1));
        Self {
            order: shape.order(),
            group_sizes: [height, width, 1],
            entries: Vec::new(),
        }
    }

    /// Each entry is weighed by its intercalates.
    pub fn load(&mut self, cells: &[u8], backend: Backend) {
        let counts = intercalates::count(cells, self.order, backend);
        let blank = Entry {
            points: [0; 3],
            weight: 0,
        };
        self.entries.resize(cells.len(), blank);
        let mut filled = 0;
        for ((row, values), counts) in (0..).zip(cells.chunks_exact(self.order)).zip(&counts) {
            for ((column, &value), &count) in (0..).zip(values).zip(counts) {
                // The next entry overwrites that of a blank, which spares a branch.
                self.entries[filled] = Entry {
                    points: [row, column, value.wrapping_sub(1)],
                    weight: count.into(),
                };
                filled += usize::from(value != 0);
            }
        }
        self.entries.truncate(filled);
    }

    /// A point and those that can plainly trade places with it: if it is in no entry, the others
    /// that are in none, within its band or stack.
    pub fn twins(&self, axis: usize, point: usize) -> u32 {
        let used = (self.entries.iter()).fold(0, |used, entry| used | 1 << entry.points[axis]);
        let group = match self.group_sizes[axis] {
            _ if used >> point & 1 == 1 => return 1 << point,
            1 => 0..self.order,
            size => point / size * size..(point / size + 1) * size,
        };
        group.fold(0, |all, point| all | 1 << point) & !used
    }
}
