//! Parquet files, as tables of Arrow arrays.

mod schema;

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::iter;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use arrow_array::{ArrayRef, BinaryArray, RecordBatch, StructArray};
use bytes::Bytes;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ParquetRecordBatchReaderBuilder};
use parquet::column::page::{Page, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ParquetStatisticsPolicy::SkipAll;
use parquet::file::metadata::{ParquetMetaDataOptions, ParquetMetaDataReader, RowGroupMetaData};
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;

use super::arrow;
use super::arrow::decode::{Flatten, columns};
use super::arrow::table::{Chunk, Chunks, Names, Request, RowGroup, Slice, Table, Written};
use crate::input::limits::{SAMPLE_RECORDS, refusal};
use crate::input::options::ReadOptions;
use crate::input::piece::Opened;
use crate::input::source::Content;
use crate::settings::InputFormat;
use crate::support::shared_file::{PositionedReader, SharedFile};

pub(super) fn open<'a>(content: Content<'a>, options: &ReadOptions) -> io::Result<Opened<'a>> {
    let file = ParquetFile::open(content.into_file()?)?;
    let plan = arrow::plan(&file, SAMPLE_RECORDS, options)?;
    Ok(arrow::open(file, plan, InputFormat::Parquet))
}

/// Runs a call into the `parquet` crate, which panics on some corrupt files.
fn guarded<T>(call: impl FnOnce() -> Result<T>) -> io::Result<T> {
    let outcome = catch_unwind(AssertUnwindSafe(call))
        .unwrap_or_else(|_| Err(ParquetError::General("bad page".into())));
    outcome.map_err(|error| {
        // The way through Arrow's type of error adds these words.
        let error = error
            .to_string()
            .replace("External: Parquet argument error: ", "");
        refusal(format_args!(
            "the Parquet file is cut off, corrupt or in an unsupported encoding ({error})"
        ))
    })
}

/// The crate's own reader for files shares one position between threads.
#[derive(Clone)]
struct Storage {
    file: SharedFile,
    length: u64,
}

impl Length for Storage {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for Storage {
    type T = BufReader<PositionedReader>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        Ok(BufReader::new(self.file.reader_at(start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        if start.saturating_add(length as u64) > self.length {
            return Err(ParquetError::EOF("a page lies beyond the end".into()));
        }
        let mut bytes = vec![0; length];
        self.file.reader_at(start).read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

struct ParquetFile {
    storage: Storage,
    metadata: ArrowReaderMetadata,
    names: Names,
    row_groups: Vec<RowGroup>,
}

impl ParquetFile {
    fn open(file: File) -> io::Result<Self> {
        let storage = Storage {
            length: file.metadata()?.len(),
            file: SharedFile::new(file),
        };
        // Statistics would take memory for every column of every row group.
        let options = ParquetMetaDataOptions::new()
            .with_column_stats_policy(SkipAll)
            .with_encoding_stats_policy(SkipAll)
            .with_size_stats_policy(SkipAll);
        let footer = ParquetMetaDataReader::new().with_metadata_options(Some(options));
        let (metadata, names) = guarded(|| schema::settle(footer.parse_and_finish(&storage)?))?;
        let groups = metadata.metadata().row_groups();
        let rows = groups.iter().try_fold(0_i64, |rows, group| {
            rows.checked_add(group.num_rows())
                .filter(|&sum| sum >= rows)
        });
        if rows != Some(metadata.metadata().file_metadata().num_rows()) {
            return Err(refusal(
                "the Parquet file is corrupt: its row groups do not add up to its rows",
            ));
        }
        for (leaf, &(column, _)) in names.owners.iter().enumerate() {
            let stored = names.columns[column]
                .content
                .stored()
                .filter(|it| it.has_categories());
            // A fault shows again when the column is read.
            if let (Some(stored), Some(group)) = (stored, groups.first())
                && let Ok(Some(texts)) = guarded(|| dictionary(&storage, group, leaf))
            {
                stored.set_categories(&texts);
            }
        }
        let row_group = |group: &RowGroupMetaData| RowGroup {
            rows: group.num_rows() as usize,
            bytes: Some(group.total_byte_size().max(0) as u64),
        };
        Ok(Self {
            row_groups: groups.iter().map(row_group).collect(),
            storage,
            metadata,
            names,
        })
    }
}

/// That of a column of texts, if it has one.
fn dictionary(
    storage: &Storage,
    group: &RowGroupMetaData,
    leaf: usize,
) -> Result<Option<ArrayRef>> {
    let (storage, rows) = (Arc::new(storage.clone()), group.num_rows() as usize);
    let mut pages = SerializedPageReader::new(storage, group.column(leaf), rows, None)?;
    let Some(Page::DictionaryPage { buf, .. }) = pages.get_next_page()? else {
        return Ok(None);
    };
    let mut rest = &buf[..];
    let texts = iter::from_fn(|| {
        let length = u32::from_le_bytes(*rest.split_off(..4)?.first_chunk()?);
        rest.split_off(..length as usize)
    });
    Ok(Some(Arc::new(BinaryArray::from_iter_values(
        Vec::from_iter(texts),
    ))))
}

impl Table for ParquetFile {
    fn names(&self) -> &Names {
        &self.names
    }

    fn row_groups(&self) -> &[RowGroup] {
        &self.row_groups
    }

    fn decode(&self, row_group: usize, request: Request<'_>) -> io::Result<Chunks> {
        let mut rows_left = self.row_groups[row_group].rows;
        if rows_left == 0 {
            // Its columns may have no pages to point to.
            return Ok(Box::new(iter::empty()));
        }
        let leaves = match request.is_written {
            true => (0..self.names.leaves.len()).collect(),
            false => request.leaves.to_vec(),
        };
        let mask = ProjectionMask::leaves(self.metadata.parquet_schema(), leaves.iter().copied());
        let (storage, metadata) = (self.storage.clone(), self.metadata.clone());
        let mut batches = guarded(|| {
            ParquetRecordBatchReaderBuilder::new_with_metadata(storage, metadata)
                .with_row_groups(vec![row_group])
                .with_projection(mask)
                .with_batch_size(request.rows)
                .build()
        })?;
        let is_written = request.is_written;
        let mut next = move || match batches.next().transpose()? {
            None if rows_left == 0 => Ok(None),
            Some(batch) if batch.num_rows() <= rows_left => {
                rows_left -= batch.num_rows();
                Ok(Some(chunk(batch, &leaves, is_written)))
            }
            _ => Err(ParquetError::General(
                "a column has not as many rows as its row group".into(),
            )),
        };
        Ok(Box::new(iter::from_fn(move || {
            guarded(&mut next).transpose()
        })))
    }
}

fn chunk(batch: RecordBatch, leaves: &[usize], is_written: bool) -> Chunk {
    let written = batch.columns().iter().filter(|_| is_written).cloned();
    let written = written.map(Written::Array).collect();
    let array: ArrayRef = Arc::new(StructArray::from(batch));
    let columns = columns(&array, None, Flatten::All).into_iter();
    let slices = columns.map(|values| Slice { values, start: 0 });
    Chunk::new(array.len(), leaves.iter().copied().zip(slices), written)
}
