//! A table that is stored by column, and the rows that it decodes.

use std::ops::Range;
use std::sync::Arc;
use std::{io, iter};

#[cfg(feature = "parquet")]
use super::decode::{self, Flatten};
#[cfg(feature = "parquet")]
use super::stored::Stored;
use super::value::{Value, Values};
use crate::input::schema::Leftovers;
use crate::input::tabular::{Column, ColumnRole, Content};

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
    /// The columns that rows are written out with. A struct is one.
    pub columns: Vec<Column>,
    /// For each leaf, that in which it lies, and whether it is all of it.
    pub owners: Vec<(usize, bool)>,
    /// What the file says of the table.
    pub metadata: Vec<(String, String)>,
}

impl Names {
    #[cfg(feature = "parquet")]
    pub fn set_metadata<'m>(&mut self, pairs: impl Iterator<Item = (&'m String, &'m String)>) {
        self.metadata = pairs
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
    }

    /// Adds a column whose values tell their own types.
    pub fn push_untyped(&mut self, name: &str) {
        self.push(name, Content::Unknown, vec![name.to_owned()], true);
    }

    #[cfg(feature = "parquet")]
    pub fn push_stored(&mut self, name: &str, stored: Stored) {
        let data_type = stored.decoded.data_type();
        let leaves = decode::names(name, data_type, Flatten::All);
        let is_whole = leaves == [name];
        self.push(name, Content::Stored(stored.into()), leaves, is_whole);
    }

    fn push(&mut self, name: &str, content: Content, leaves: Vec<String>, is_whole: bool) {
        (self.owners).extend(iter::repeat_n((self.columns.len(), is_whole), leaves.len()));
        self.leaves.extend(leaves);
        self.columns
            .push(Column::new(name, content, ColumnRole::Other));
    }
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
    /// For each of [`Names::columns`].
    pub written: Vec<Written>,
}

/// A column's rows, as they are to be written out.
#[derive(Clone)]
pub(crate) enum Written {
    Values(Slice),
    #[cfg(feature = "parquet")]
    Array(arrow_array::ArrayRef),
}

/// The values from `start` on.
#[derive(Clone)]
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
        written: Vec<Written>,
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
