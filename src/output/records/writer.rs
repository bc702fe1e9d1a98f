//! Encodes records for a table's form, and puts them in a file of that form.

use std::io::{self, Write};

use bumpalo::Bump;

#[cfg(feature = "parquet")]
use super::batches::BatchWriter;
use super::compressor::Compressor;
use super::form::Form;
use super::losses::{Losses, Refusal};
use super::npy::NpyWriter;
use super::rows::Records;
use super::table::Table;
use super::{lines, text};
use crate::analysis::Results;
use crate::support::csv_rows::Csv;
use crate::support::output_file::OutputFile;
use crate::support::spares::{Buffer, Spares};

/// Some records for one file.
pub(super) enum Block {
    /// The piece's own bytes, all of them.
    Own,
    Bytes {
        bytes: Buffer,
        records: usize,
    },
    #[cfg(feature = "parquet")]
    Batch(arrow_array::RecordBatch),
}

impl Block {
    pub fn new(
        table: &Table,
        records: Records<'_>,
        spares: &Spares,
        losses: &mut Losses,
    ) -> Result<Self, Refusal> {
        let (mut bytes, arena, count) = (spares.take(), &Bump::new(), records.indices.len());
        bytes.clear();
        let are_as_written = match table.form {
            Form::Csv { delimiter } => text::are_rows(records, table, delimiter),
            Form::Lines => lines::are_lines(records, table),
            _ => false,
        };
        if are_as_written && count == records.results.len() {
            return Ok(Self::Own);
        } else if are_as_written {
            (records.indices.iter())
                .for_each(|&index| bytes.extend_from_slice(records.results.raw(index)));
            return Ok(Self::Bytes {
                bytes,
                records: count,
            });
        }
        let rows = records.rows(table.form, arena)?;
        losses.others.extend(rows.lost);
        match (table.form, &table.array) {
            (_, Some(array)) => array.encode(records, &rows, &mut bytes, losses)?,
            (Form::Lines, _) => lines::write_lines(records, rows, table, &mut bytes, losses)?,
            (Form::Csv { delimiter }, _) => {
                text::write_csv(
                    &table.columns,
                    &table.fill(rows, losses)?,
                    Csv::new(delimiter),
                    arena,
                    &mut bytes,
                )?;
            }
            #[cfg(feature = "parquet")]
            (Form::Parquet | Form::Arrow, _) => {
                return super::arrays::batch(table, &table.fill(rows, losses)?, losses)
                    .map(Self::Batch);
            }
            _ => text::write_json_lines(rows, table, &mut bytes, losses)?,
        }
        Ok(Self::Bytes {
            bytes,
            records: count,
        })
    }
}

pub(super) enum Writer {
    Text(Compressor),
    Npy(NpyWriter),
    #[cfg(feature = "parquet")]
    Batches(Box<BatchWriter>),
}

impl Writer {
    /// The table is settled. It is that of so many files.
    #[cfg_attr(not(feature = "parquet"), expect(unused_variables))]
    pub fn new(
        mut out: Compressor,
        table: &Table,
        files: usize,
        threads: usize,
    ) -> io::Result<Self> {
        Ok(match (table.form, &table.array) {
            (_, Some(array)) => Self::Npy(NpyWriter::new(out, array.clone())?),
            #[cfg(feature = "parquet")]
            (Form::Parquet | Form::Arrow, _) => {
                Self::Batches(BatchWriter::new(out, table, files, threads)?.into())
            }
            (Form::Csv { delimiter }, _) => {
                out.write_all(&Csv::new(delimiter).header(&table.flat_names()))?;
                Self::Text(out)
            }
            _ => Self::Text(out),
        })
    }

    pub fn write(&mut self, block: Block, piece: &Results) -> io::Result<()> {
        match (self, block) {
            (Self::Text(out), Block::Own) => out.write_all(&piece.raw),
            (Self::Text(out), Block::Bytes { bytes, .. }) => out.write_all(&bytes),
            (Self::Npy(array), Block::Bytes { bytes, records }) => array.write(&bytes, records),
            #[cfg(feature = "parquet")]
            (Self::Batches(batches), Block::Batch(batch)) => batches.write(batch),
            _ => unreachable!("a block and its writer follow from one table"),
        }
    }

    pub fn finish(self) -> io::Result<OutputFile> {
        match self {
            Self::Text(out) => out.finish(),
            Self::Npy(array) => array.finish(),
            #[cfg(feature = "parquet")]
            Self::Batches(batches) => batches.finish(),
        }
    }
}
