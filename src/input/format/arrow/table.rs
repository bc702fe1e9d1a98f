//! A table that is stored by column, and the rows that it decodes.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::value::{Value, Values};
use crate::input::schema::Leftovers;

pub(crate) trait Table: Send + Sync {
    fn names(&self) -> &Names;

    fn row_groups(&self) -> &[RowGroup];

    /// All rows of a row group, in order.
    fn decode(&self, row_group: usize, request: Request<'_>) -> io::Result<Chunks>;

    /// What the input has after this table's rows.
    fn leftovers(&self) -> Leftovers {
        Leftovers::default()
    }
}

/// The fields of a struct are columns of their own, with dotted names.
#[derive(Clone, Default)]
pub(crate) struct Names {
    /// The columns that can be given roles. A list of structs is a list for each field.
    pub leaves: Vec<String>,
    /// The columns that rows are written out with. A list of structs is one.
    pub written: Vec<String>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct RowGroup {
    pub rows: usize,
    /// The size of all columns, without compression. `None` if they are in memory already, or if
    /// the rows are too many for one piece.
    pub bytes: Option<u64>,
}

impl RowGroup {
    /// Rows that only reading them all would count.
    #[cfg(feature = "sqlite")]
    pub const UNCOUNTED: Self = Self {
        rows: usize::MAX,
        bytes: None,
    };
}

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    /// Rising, and each once.
    pub leaves: &'a [usize],
    /// Whether rows are to be written out.
    pub is_written: bool,
    /// The most rows to decode at once.
    pub rows: usize,
}

pub(crate) type Chunks = Box<dyn Iterator<Item = io::Result<Chunk>> + Send>;

/// Consecutive rows of the columns that were asked for.
pub(crate) struct Chunk {
    pub rows: usize,
    leaves: Vec<Option<Slice>>,
    pub written: Vec<Slice>,
}

/// The values from `start` on.
pub(crate) struct Slice {
    pub values: Arc<dyn Values>,
    pub start: usize,
}

impl Slice {
    #[inline]
    pub fn get(&self, row: usize) -> Value<'_> {
        self.values.get(self.start + row)
    }
}

impl Chunk {
    /// `leaves` come with their indices, rising.
    pub fn new(
        rows: usize,
        leaves: impl Iterator<Item = (usize, Slice)>,
        written: Vec<Slice>,
    ) -> Self {
        let mut by_index = Vec::new();
        for (leaf, slice) in leaves {
            by_index.resize_with(leaf, || None);
            by_index.push(Some(slice));
        }
        Self {
            rows,
            leaves: by_index,
            written,
        }
    }

    #[inline]
    pub fn value(&self, leaf: usize, row: usize) -> Value<'_> {
        self.leaf(leaf).get(row)
    }

    /// See [`Values::adjacent_texts`].
    pub fn adjacent_texts(&self, leaf: usize, rows: Range<usize>, length: usize) -> Option<&[u8]> {
        let Slice { values, start } = self.leaf(leaf);
        values.adjacent_texts(start + rows.start..start + rows.end, length)
    }

    #[inline]
    fn leaf(&self, leaf: usize) -> &Slice {
        self.leaves[leaf].as_ref().expect("the leaf was asked for")
    }
}
