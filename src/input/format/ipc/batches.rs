//! Joins small batches and cuts large ones, so that each table is about a piece of work.

use std::io;
use std::iter;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::make_array;
use arrow_ipc::DictionaryBatch;
use arrow_schema::{DataType, Field, Fields};

use super::column::{self, Column, Columns, Dictionaries};
use super::messages::{Message, Messages};
use super::store::corrupt;
use crate::input::format::arrow::decode::{self, Flatten};
use crate::input::format::arrow::stored::Stored;
use crate::input::format::arrow::table::{
    Chunk, Chunks, Names, Request, RowGroup, Slice, Table, Written,
};
use crate::input::schema::Leftovers;
use crate::input::source;

/// The bytes of input in a table.
const TABLE_BYTES: usize = 1 << 20;

/// What a batch counts as besides its body, so that a table of tiny ones is not too large either.
const BATCH_BYTES: usize = 512;

/// A compressed batch of more rows is unpacked by one thread, for all the others to check.
const MAX_PACKED_ROWS: usize = 1 << 18;

struct Schema {
    stored: Fields,
    decoded: Fields,
    names: Names,
    /// The leaves of each field.
    leaves: Vec<Range<usize>>,
}

struct Batch {
    message: Message,
    dictionaries: Arc<Dictionaries>,
    rows: usize,
    is_packed: bool,
    _pages: Option<source::Chunk<'static>>,
}

/// Some rows of a batch.
#[derive(Clone)]
struct Part(Arc<Batch>, Range<usize>);

impl Part {
    fn bytes(&self) -> usize {
        let Self(batch, rows) = self;
        (batch.message.body.len() as u128 * rows.len() as u128 / batch.rows as u128) as usize
    }
}

pub(super) struct Batches<'a> {
    schema: Arc<Schema>,
    messages: Messages<'a>,
    dictionaries: Arc<Dictionaries>,
    /// What is left of the last batch.
    rest: Option<Part>,
    has_ended: bool,
}

impl<'a> Batches<'a> {
    pub fn new(schema: arrow_schema::Schema, messages: Messages<'a>) -> Self {
        let stored = schema.fields().clone();
        let decoded: Fields = stored.iter().map(|field| column::decoded(field)).collect();
        let (mut names, mut leaves) = (Names::default(), Vec::new());
        names.set_metadata(schema.metadata().iter());
        for (own, declared) in decoded.iter().zip(&stored) {
            let start = names.leaves.len();
            names.push_stored(
                own.name(),
                Stored::new(Arc::clone(own), Arc::clone(declared)),
            );
            leaves.push(start..names.leaves.len());
        }
        let schema = Schema {
            stored,
            decoded,
            names,
            leaves,
        };
        Self {
            schema: Arc::new(schema),
            messages,
            dictionaries: Arc::default(),
            rest: None,
            has_ended: false,
        }
    }

    /// The next table, with at least so many rows if there are as many.
    pub fn table(&mut self, min_rows: usize) -> io::Result<Parts> {
        let (mut parts, mut rows, mut bytes) = (Vec::new(), 0, 0);
        let mut leftovers = Leftovers::default();
        while bytes < TABLE_BYTES || rows < min_rows {
            let Some(Part(batch, all)) = self.next_part()? else {
                self.has_ended = true;
                if !self.messages.is_closed {
                    leftovers = Leftovers::of_open_end();
                }
                break;
            };
            let row_bytes = batch.message.body.len().div_ceil(batch.rows).max(1);
            let end = match batch.is_packed {
                true => all.end,
                false => (all.end).min(all.start + TABLE_BYTES.div_ceil(row_bytes).max(min_rows)),
            };
            self.rest = (end < all.end).then(|| Part(Arc::clone(&batch), end..all.end));
            let part = Part(batch, all.start..end);
            rows += part.1.len();
            bytes += part.bytes().max(part.1.len() * 8) + BATCH_BYTES;
            parts.push(part);
        }
        let is_large = |Part(batch, _): &Part| batch.is_packed && batch.rows > MAX_PACKED_ROWS;
        let size = RowGroup {
            rows,
            bytes: (!parts.iter().any(is_large))
                .then(|| parts.iter().map(Part::bytes).sum::<usize>() as u64),
        };
        Ok(Parts {
            schema: Arc::clone(&self.schema),
            parts,
            size,
            leftovers,
        })
    }

    fn next_part(&mut self) -> io::Result<Option<Part>> {
        while self.rest.is_none()
            && let Some(message) = self.messages.next()?
        {
            let header = message.header()?;
            if let Some(dictionary) = header.header_as_dictionary_batch() {
                self.add_dictionary(dictionary, &message)?;
                continue;
            }
            let header = header.header_as_record_batch().ok_or_else(no_batch)?;
            let rows = column::row_count(header, &message.body)?;
            let batch = Batch {
                is_packed: header.compression().is_some(),
                dictionaries: Arc::clone(&self.dictionaries),
                rows,
                _pages: message.body.pages(),
                message,
            };
            self.rest = (rows > 0).then(|| Part(Arc::new(batch), 0..rows));
        }
        Ok(self.rest.take())
    }

    fn add_dictionary(&mut self, header: DictionaryBatch<'_>, message: &Message) -> io::Result<()> {
        let field = (self.schema.stored.iter())
            .find_map(|field| values_of_dictionary(field, header.id()))
            .ok_or_else(|| corrupt("a dictionary belongs to no column"))?;
        let data = header.data().ok_or_else(no_batch)?;
        let version = message.header()?.version();
        let values = Columns::new((data, version), &message.body, &self.dictionaries)
            .next(&field, &column::decoded(&field))?
            .array(0..column::row_count(data, &message.body)?)?;
        let values = make_array(values);
        for (field, own) in self.schema.stored.iter().zip(&self.schema.names.columns) {
            let stored = own
                .content
                .stored()
                .filter(|_| column::dictionary_id(field) == Some(header.id()));
            stored.inspect(|stored| stored.set_categories(&values));
        }
        let parts = Arc::make_mut(&mut self.dictionaries).entry(header.id());
        let parts = Arc::make_mut(parts.or_default());
        if !header.isDelta() {
            parts.clear();
        }
        let start = parts.last().map_or(0, |(start, last)| start + last.len());
        parts.push((start, values));
        Ok(())
    }
}

fn no_batch() -> io::Error {
    corrupt("a message is no batch of a table")
}

/// The field of a dictionary's values, if it is this field's or belongs to one within.
fn values_of_dictionary(field: &Field, id: i64) -> Option<Field> {
    let DataType::Dictionary(_, values) = field.data_type() else {
        let mut children = decode::children(field.data_type()).into_iter();
        return children.find_map(|child| values_of_dictionary(child, id));
    };
    let values = Field::new("", *values.clone(), true);
    match column::dictionary_id(field) == Some(id) {
        true => Some(values),
        false => values_of_dictionary(&values, id),
    }
}

impl Iterator for Batches<'_> {
    type Item = io::Result<Parts>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.has_ended).then(|| self.table(1))
    }
}

/// Consecutive rows, as a table of one row group.
pub(super) struct Parts {
    schema: Arc<Schema>,
    parts: Vec<Part>,
    size: RowGroup,
    leftovers: Leftovers,
}

impl Table for Parts {
    fn names(&self) -> &Names {
        &self.schema.names
    }

    fn row_groups(&self) -> &[RowGroup] {
        std::slice::from_ref(&self.size)
    }

    fn decode(&self, _: usize, request: Request<'_>) -> io::Result<Chunks> {
        let is_wanted = |leaves: &Range<usize>| {
            let next = request.leaves.partition_point(|&leaf| leaf < leaves.start);
            request.is_written || (request.leaves.get(next)).is_some_and(|it| leaves.contains(it))
        };
        let mut decoder = Decoder {
            wanted: self.schema.leaves.iter().map(is_wanted).collect(),
            schema: Arc::clone(&self.schema),
            parts: self.parts.clone().into_iter(),
            columns: Vec::new(),
            rows: 0..0,
        };
        let (rows, is_written) = (request.rows, request.is_written);
        let next = move || decoder.next(rows, is_written).transpose();
        Ok(Box::new(iter::from_fn(next)))
    }

    fn leftovers(&self) -> Leftovers {
        self.leftovers.clone()
    }
}

struct Decoder {
    schema: Arc<Schema>,
    /// By field.
    wanted: Vec<bool>,
    parts: std::vec::IntoIter<Part>,
    /// The wanted columns of the current part, with their fields, and the rows that are left of it.
    columns: Vec<(usize, Column)>,
    rows: Range<usize>,
}

impl Decoder {
    fn next(&mut self, max_rows: usize, is_written: bool) -> io::Result<Option<Chunk>> {
        if self.rows.is_empty() {
            let Some(Part(batch, rows)) = self.parts.next() else {
                return Ok(None);
            };
            (self.columns, self.rows) = (self.open(&batch)?, rows);
        }
        // Equal chunks, so that the last is not one of a few rows.
        let count = self.rows.len().div_ceil(self.rows.len().div_ceil(max_rows));
        let rows = self.rows.start..self.rows.start + count;
        self.rows.start = rows.end;

        let (mut leaves, mut written) = (Vec::new(), Vec::new());
        for (field, column) in &mut self.columns {
            let array = column.plainest(rows.clone())?;
            let extension = self.schema.decoded[*field].extension_type_name();
            let columns = decode::columns(&array, extension, Flatten::All).into_iter();
            let slices = columns.map(|values| Slice { values, start: 0 });
            leaves.extend(self.schema.leaves[*field].clone().zip(slices));
            written.extend(is_written.then_some(Written::Array(array)));
        }
        Ok(Some(Chunk::new(count, leaves.into_iter(), written)))
    }

    fn open(&self, batch: &Batch) -> io::Result<Vec<(usize, Column)>> {
        let (message, schema) = (batch.message.header()?, &self.schema);
        let header = message.header_as_record_batch().ok_or_else(no_batch)?;
        let body = &batch.message.body;
        let mut all = Columns::new((header, message.version()), body, &batch.dictionaries);
        let mut columns = Vec::new();
        for (field, &is_wanted) in self.wanted.iter().enumerate() {
            let column = all.next(&schema.stored[field], &schema.decoded[field])?;
            if column.length != batch.rows {
                return Err(corrupt("a column has not as many rows as its batch"));
            }
            columns.extend(is_wanted.then_some((field, column)));
        }
        Ok(columns)
    }
}
