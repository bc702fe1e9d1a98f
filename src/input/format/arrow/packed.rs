//! A table's row has no bytes of its own, so it gets its values side by side.

use std::io;
use std::ops::Range;

use bumpalo::Bump;

use super::table::{Slice, Written};
use super::value::Value;
use crate::input::format::saved_game;
use crate::input::tabular::{Column, Datum, Raw, Rows, Tabulator};

/// Packs some rows of a chunk.
pub(super) struct Packer {
    columns: Vec<Packing>,
    first_row: usize,
    record: Vec<u8>,
}

enum Packing {
    Values(Slice),
    #[cfg(feature = "parquet")]
    Stored(arrow_row::Rows),
}

impl Packer {
    pub fn new(columns: &[Column], written: &[Written], rows: Range<usize>) -> io::Result<Self> {
        let columns = columns.iter().zip(written);
        Ok(Self {
            first_row: rows.start,
            columns: columns
                .map(|(column, written)| packing(column, written, &rows))
                .collect::<io::Result<_>>()?,
            record: Vec::new(),
        })
    }

    pub fn pack<'a>(&mut self, row: usize, arena: &'a Bump) -> &'a [u8] {
        self.record.clear();
        for column in &self.columns {
            match column {
                Packing::Values(values) => match values.get(row) {
                    Value::Text(text) => Datum::Text(&text).pack(&mut self.record),
                    other => other.into_datum(arena).pack(&mut self.record),
                },
                #[cfg(feature = "parquet")]
                Packing::Stored(rows) => {
                    Datum::Stored(rows.row(row - self.first_row).data()).pack(&mut self.record)
                }
            }
        }
        arena.alloc_slice_copy(&self.record)
    }
}

#[cfg_attr(not(feature = "parquet"), expect(unused_variables))]
fn packing(column: &Column, written: &Written, rows: &Range<usize>) -> io::Result<Packing> {
    match written {
        Written::Values(values) => Ok(Packing::Values(values.clone())),
        #[cfg(feature = "parquet")]
        Written::Array(array) => match &column.content {
            crate::input::tabular::Content::Stored(stored) if !stored.is_text() => {
                let packed = stored.pack(array.slice(rows.start, rows.len()));
                let named =
                    |error| io::Error::other(format!("the column {}: {error}", column.name));
                packed.map(Packing::Stored).map_err(named)
            }
            _ => {
                let values =
                    super::decode::columns(array, None, super::decode::Flatten::None).remove(0);
                Ok(Packing::Values(Slice { values, start: 0 }))
            }
        },
    }
}

pub(super) struct Unpacker {
    /// The column whose saved games are to come out as their puzzles.
    pub games: Option<u32>,
}

impl Tabulator for Unpacker {
    fn add<'a>(&self, record: Raw<'a>, rows: &mut Rows<'a>) {
        let mut rest = record.bytes;
        for (column, datum) in (0..).map_while(|column| Some((column, Datum::unpack(&mut rest)?))) {
            match (self.games == Some(column) && !rows.keeps_boards)
                .then(|| saved_game::givens(datum.bytes()))
            {
                Some(Some(puzzle)) => {
                    rows.lost = Some(
                        "it has only the puzzles of the games; .jsonl holds the player's entries",
                    );
                    rows.push_copy(column, &puzzle);
                }
                _ => rows.push(column, datum),
            }
        }
    }
}
