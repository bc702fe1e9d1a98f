//! Gathers the batches of small pieces into the large ones of a Parquet or Arrow file.

use std::io;
use std::mem::take;

use arrow_array::{Array, RecordBatch};
use arrow_schema::ArrowError;

use super::arrays;
use super::compressor::Compressor;
use super::form::Form;
use super::ipc::IpcWriter;
use super::parquet::ParquetWriter;
use super::table::Table;
use crate::support::output_file::OutputFile;

/// The bytes of a row group. The files of a split share them, down to the least.
const GROUP_BYTES: usize = 16 << 20;
const MIN_GROUP_BYTES: usize = 1 << 20;
const MAX_GROUP_ROWS: usize = 1 << 17;

pub(super) struct BatchWriter {
    file: BatchFile,
    group_bytes: usize,
    /// From the first row, so that the file's bytes do not depend on the pieces.
    group_rows: Option<usize>,
    pending: Vec<RecordBatch>,
    rows: usize,
    bytes: usize,
}

enum BatchFile {
    Parquet(ParquetWriter),
    Arrow(IpcWriter),
}

impl BatchWriter {
    /// It is one of so many files.
    pub fn new(out: Compressor, table: &Table, files: usize, threads: usize) -> io::Result<Self> {
        let schema = arrays::schema(table).map_err(|refusal| io::Error::other(refusal.cause))?;
        let file = match table.form {
            Form::Parquet => BatchFile::Parquet(ParquetWriter::new(out, table, schema, threads)?),
            _ => BatchFile::Arrow(IpcWriter::new(out, table, &schema).map_err(failure)?),
        };
        Ok(Self {
            file,
            group_bytes: (GROUP_BYTES / files).max(MIN_GROUP_BYTES),
            group_rows: None,
            pending: Vec::new(),
            rows: 0,
            bytes: 0,
        })
    }

    pub fn write(&mut self, mut batch: RecordBatch) -> io::Result<()> {
        while batch.num_rows() > 0 {
            let rows_that_fit = || {
                (self.group_bytes / first_row_bytes(&batch).next_power_of_two())
                    .clamp(1, MAX_GROUP_ROWS)
            };
            let room = *self.group_rows.get_or_insert_with(rows_that_fit) - self.rows;
            let taken = batch.slice(0, room.min(batch.num_rows()));
            batch = batch.slice(taken.num_rows(), batch.num_rows() - taken.num_rows());
            (self.rows, self.bytes) = (self.rows + taken.num_rows(), self.bytes + bytes_of(&taken));
            // Later rows may be far longer than the first.
            let is_full = taken.num_rows() == room || self.bytes > 4 * self.group_bytes;
            self.pending.push(taken);
            if is_full {
                self.flush()?;
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        let batches = take(&mut self.pending);
        (self.rows, self.bytes) = (0, 0);
        match &mut self.file {
            _ if batches.is_empty() => Ok(()),
            BatchFile::Parquet(file) => file.write(batches),
            BatchFile::Arrow(file) => file.write(&batches).map_err(failure),
        }
    }

    pub fn finish(mut self) -> io::Result<OutputFile> {
        self.flush()?;
        match self.file {
            BatchFile::Parquet(file) => file.finish()?.finish(),
            BatchFile::Arrow(file) => file.finish().map_err(failure)?.finish(),
        }
    }
}

/// The system's own error, if it is one.
fn failure(error: ArrowError) -> io::Error {
    match error {
        ArrowError::IoError(_, own) => own,
        other => io::Error::other(other),
    }
}

/// The slice of a list counts with all the items of its array.
fn first_row_bytes(batch: &RecordBatch) -> usize {
    let first = arrow_array::UInt32Array::from(vec![0]);
    arrow_select::take::take_record_batch(batch, &first).map_or(0, |row| bytes_of(&row))
}

fn bytes_of(batch: &RecordBatch) -> usize {
    let bytes = |array: &dyn Array| {
        array
            .to_data()
            .get_slice_memory_size()
            .unwrap_or_else(|_| array.get_buffer_memory_size())
    };
    batch.columns().iter().map(|array| bytes(array)).sum()
}
