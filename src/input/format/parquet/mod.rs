//! Parquet files. A row group is one piece, unless the job needs smaller ones.

mod column;
pub(in crate::input) mod csv;

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use bumpalo::Bump;
use bytes::Bytes;
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, FileReader, Length, SerializedFileReader};
use parquet::record::reader::ReaderIter;
use parquet::schema::types::Type;

use crate::input::batch::Record;
use crate::input::notation::Style;
use crate::input::piece::Decoded;
use crate::input::{Batch, BatchSpec, Extent, Notation, Piece, Pieces, refusal};
use crate::support::shared_file::{PositionedReader, SharedFile};
use column::Column;

/// A job that asks for smaller pieces than this gets parts of row groups, decoded in order.
const WHOLE_GROUP_SIZE: usize = 1 << 18;

type Result<T> = std::result::Result<T, ParquetError>;

/// Runs a call into the `parquet` crate, which panics on some corrupt files.
fn guarded<T>(call: impl FnOnce() -> Result<T>) -> io::Result<T> {
    let outcome = catch_unwind(AssertUnwindSafe(call))
        .unwrap_or_else(|_| Err(ParquetError::General("bad page".into())));
    outcome.map_err(|error| {
        refusal(format_args!(
            "the Parquet file is cut off, corrupt or in an unsupported encoding ({error})"
        ))
    })
}

/// The crate's own reader for files shares one position between threads.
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

pub(crate) struct ParquetFile(SerializedFileReader<Storage>);

/// Which leaf columns to read, and how.
pub(crate) struct Plan {
    pub notation: Arc<Notation>,
    pub puzzle: (usize, Style),
    pub solution: Option<(usize, Style)>,
    pub group: Option<usize>,
}

impl ParquetFile {
    pub fn open(file: File) -> io::Result<Self> {
        let storage = Storage {
            length: file.metadata()?.len(),
            file: SharedFile::new(file),
        };
        let file = Self(guarded(|| SerializedFileReader::new(storage))?);
        let rows = file
            .0
            .metadata()
            .row_groups()
            .iter()
            .try_fold(0_i64, |rows, group| rows.checked_add(group.num_rows()));
        match rows == Some(file.0.metadata().file_metadata().num_rows()) {
            true => Ok(file),
            false => Err(refusal(
                "the Parquet file is corrupt: its row groups do not add up to its rows",
            )),
        }
    }

    /// The dotted name of each leaf column.
    pub fn column_names(&self) -> Vec<String> {
        self.0
            .metadata()
            .file_metadata()
            .schema_descr()
            .columns()
            .iter()
            .map(|leaf| column::name(leaf))
            .collect()
    }

    /// The first values of a column as text, up to about `max_bytes`.
    pub fn sample(
        &self,
        leaf: usize,
        max_rows: usize,
        max_bytes: usize,
    ) -> io::Result<Vec<Option<Vec<u8>>>> {
        let (mut values, mut bytes) = (Vec::new(), 0);
        for group in 0..self.0.num_row_groups() {
            let mut column = guarded(|| column::open(&*self.0.get_row_group(group)?, leaf))?;
            while let count @ 1.. = guarded(|| column.load((max_rows - values.len()).min(50)))? {
                values.extend((0..count).map(|row| column.text(row).map(|text| text.into_owned())));
                bytes += values[values.len() - count..]
                    .iter()
                    .flatten()
                    .map(Vec::len)
                    .sum::<usize>();
                if values.len() >= max_rows || bytes > max_bytes {
                    return Ok(values);
                }
            }
        }
        Ok(values)
    }

    /// The header of the CSV that rows are written out as.
    pub fn csv_header(&self) -> Vec<u8> {
        csv::header(self.schema())
    }

    fn schema(&self) -> &Type {
        self.0.metadata().file_metadata().schema()
    }

    pub fn size(&self) -> u64 {
        self.0
            .metadata()
            .row_groups()
            .iter()
            .map(|group| group.total_byte_size().max(0) as u64)
            .fold(0, u64::saturating_add)
    }

    pub fn into_pieces<'a>(self, plan: Plan) -> Box<dyn Pieces<'a>> {
        Box::new(RowGroups {
            next: RowGroup {
                source: Arc::new((self, plan)),
                index: 0,
            },
            current: None,
        })
    }
}

#[derive(Clone)]
struct RowGroup {
    source: Arc<(ParquetFile, Plan)>,
    index: usize,
}

/// A row group that is being decoded.
struct Rows {
    source: Arc<(ParquetFile, Plan)>,
    /// The puzzle's, the solution's and the group's.
    columns: [Option<Box<dyn Column>>; 3],
    /// All columns, when rows are to be written out.
    whole_rows: Option<ReaderIter>,
    rows_left: usize,
    bytes_left: u64,
}

impl RowGroup {
    fn start(&self, spec: BatchSpec) -> io::Result<Rows> {
        let (file, plan) = &*self.source;
        guarded(|| {
            let group = file.0.get_row_group(self.index)?;
            let open =
                |leaf: Option<usize>| leaf.map(|leaf| column::open(&*group, leaf)).transpose();
            let schema = file.0.metadata().file_metadata().schema_descr_ptr();
            Ok(Rows {
                source: Arc::clone(&self.source),
                columns: [
                    open(Some(plan.puzzle.0))?,
                    open(plan.solution.map(|solution| solution.0))?,
                    open(plan.group)?,
                ],
                whole_rows: spec
                    .raw
                    .then(|| parquet::record::reader::TreeBuilder::new().as_iter(schema, &*group))
                    .transpose()?,
                rows_left: group.metadata().num_rows().try_into()?,
                bytes_left: group.metadata().total_byte_size().max(0) as u64,
            })
        })
    }
}

impl Rows {
    /// Reads up to `count` rows as one batch, and returns their share of the group's bytes.
    fn read(
        &mut self,
        count: usize,
        spec: BatchSpec,
        visit: &mut dyn FnMut(&Batch<'_>),
    ) -> io::Result<u64> {
        let (count, plan, arena) = (count.min(self.rows_left), &self.source.1, Bump::new());
        for column in self.columns.iter_mut().flatten() {
            guarded(|| match column.load(count)? == count {
                true => Ok(()),
                false => Err(ParquetError::EOF("a column has too few rows".into())),
            })?;
        }
        let mut batch = Batch::new(&plan.notation, &arena, spec);
        let [Some(puzzles), solutions, groups] = &self.columns else {
            unreachable!("there is always a puzzle column")
        };
        for row in 0..count {
            let raw = match &mut self.whole_rows {
                Some(rows) => &*arena.alloc_slice_copy(
                    &guarded(|| rows.next().transpose())?
                        .as_ref()
                        .map(|row| csv::line(self.source.0.schema(), row))
                        .unwrap_or_default(),
                ),
                None => &[],
            };
            batch.push(Record {
                solution: solutions
                    .as_ref()
                    .zip(plan.solution)
                    .map(|(column, (_, style))| column.grid(row, &plan.notation, style, &arena)),
                group: groups
                    .as_ref()
                    .map(|column| &*arena.alloc_slice_copy(&column.text(row).unwrap_or_default())),
                ..Record::new(
                    0,
                    raw,
                    puzzles.grid(row, &plan.notation, plan.puzzle.1, &arena),
                )
            });
        }
        visit(&batch);
        let bytes = self.bytes_left / self.rows_left.max(1) as u64 * count as u64;
        let bytes = if count == self.rows_left {
            self.bytes_left
        } else {
            bytes
        };
        (self.rows_left, self.bytes_left) = (self.rows_left - count, self.bytes_left - bytes);
        Ok(bytes)
    }
}

impl Piece for RowGroup {
    fn read(&self, spec: BatchSpec, visit: &mut dyn FnMut(&Batch<'_>)) -> io::Result<Extent> {
        let (mut rows, mut extent) = (self.start(spec)?, Extent::default());
        let count = spec
            .capacity
            .min(WHOLE_GROUP_SIZE / self.source.1.notation.shape.cell_count());
        while rows.rows_left > 0 {
            extent.bytes += rows.read(count, spec, visit)?;
        }
        Ok(extent)
    }
}

struct RowGroups {
    next: RowGroup,
    current: Option<Rows>,
}

impl<'a> Pieces<'a> for RowGroups {
    fn next(&mut self, size: usize, spec: BatchSpec) -> io::Result<Option<Box<dyn Piece + 'a>>> {
        let mut rows = match self.current.take().filter(|rows| rows.rows_left > 0) {
            Some(rows) => rows,
            None if self.next.index == self.next.source.0.0.num_row_groups() => return Ok(None),
            None => {
                let group = self.next.clone();
                self.next.index += 1;
                if size >= WHOLE_GROUP_SIZE && !spec.raw {
                    return Ok(Some(Box::new(group)));
                }
                group.start(spec)?
            }
        };
        let notation = &self.next.source.1.notation;
        let (mut piece, count) = (
            Decoded::new(notation),
            size.min(WHOLE_GROUP_SIZE) / notation.shape.cell_count() + 1,
        );
        piece.extent.bytes = rows.read(count, spec, &mut |batch| piece.push_batch(batch))?;
        self.current = Some(rows);
        Ok(Some(Box::new(piece)))
    }
}
