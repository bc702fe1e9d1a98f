//! Pieces: the units of work that an input is cut into.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use bumpalo::Bump;
use serde::{Deserialize, Serialize};

use super::batch::{Batch, BatchSpec, Record};
use super::description::Description;
use super::notation::{Defect, Notation};
use super::schema::Leftovers;

/// An input that is ready to be read.
pub(crate) struct Opened<'a> {
    pub description: Description,
    pub pieces: Box<dyn Pieces<'a> + 'a>,
}

/// Cuts an input into pieces, in order. This part is serial, so it does as little as it can.
pub(crate) trait Pieces<'a>: Send {
    /// The next piece, of about `size` bytes. `None` means that the input was read whole.
    fn next(&mut self, size: usize, spec: BatchSpec) -> io::Result<Option<Box<dyn Piece + 'a>>>;
}

/// Consecutive records that any thread can read.
pub(crate) trait Piece: Send {
    fn read(&self, spec: BatchSpec, visit: &mut dyn FnMut(&Batch<'_>)) -> io::Result<Extent>;
}

/// What a piece covered, besides its records.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Extent {
    pub bytes: u64,
    pub lines: u64,
    pub leftovers: Leftovers,
    /// More bytes of the last record before, which is too long to be held whole.
    pub overflow: Vec<u8>,
    /// Set once a second file has ended: how many solutions or answers it had.
    pub partner_count: Option<u64>,
    /// With that count, all the leftovers of the second file's pieces.
    pub partner_leftovers: Leftovers,
}

impl Extent {
    pub(super) fn cover(&mut self, bytes: usize, lines: u64) {
        self.bytes += bytes as u64;
        self.lines += lines;
        self.leftovers.lines += lines;
    }
}

type Stored = Result<Range<usize>, Defect>;

struct StoredRecord {
    line: u32,
    raw: Range<usize>,
    puzzle: Stored,
    solution: Option<Stored>,
    group: Option<Range<usize>>,
    order: Option<u8>,
    is_padded: bool,
}

/// Records that had to be read in order, copied so that another thread can check them.
pub(crate) struct Decoded {
    notation: Arc<Notation>,
    bytes: Vec<u8>,
    records: Vec<StoredRecord>,
    pub extent: Extent,
}

impl Decoded {
    pub fn new(notation: &Arc<Notation>) -> Self {
        Self {
            notation: Arc::clone(notation),
            bytes: Vec::new(),
            records: Vec::new(),
            extent: Extent::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// The bytes of memory in use.
    pub fn weight(&self) -> usize {
        self.bytes.len() + self.records.len() * size_of::<StoredRecord>()
    }

    pub fn push(&mut self, record: Record<'_>) {
        let mut store = |bytes: &[u8]| {
            self.bytes.extend_from_slice(bytes);
            self.bytes.len() - bytes.len()..self.bytes.len()
        };
        self.records.push(StoredRecord {
            line: record.line,
            raw: store(record.raw),
            puzzle: record.puzzle.map(&mut store),
            solution: record.solution.map(|solution| solution.map(&mut store)),
            group: record.group.map(store),
            order: record.order,
            is_padded: record.is_padded,
        });
    }

    pub fn push_batch(&mut self, batch: &Batch<'_>) {
        (0..batch.len()).for_each(|index| self.push(batch.record(index)));
    }

    pub fn record(&self, index: usize) -> Record<'_> {
        let (record, load) = (&self.records[index], |range: Range<usize>| {
            &self.bytes[range]
        });
        Record {
            line: record.line,
            raw: load(record.raw.clone()),
            puzzle: record.puzzle.clone().map(load),
            solution: record.solution.clone().map(|solution| solution.map(load)),
            group: record.group.clone().map(load),
            order: record.order,
            is_padded: record.is_padded,
        }
    }
}

impl Piece for Decoded {
    fn read(&self, spec: BatchSpec, visit: &mut dyn FnMut(&Batch<'_>)) -> io::Result<Extent> {
        let arena = Bump::new();
        let mut batch = Batch::new(&self.notation, &arena, spec);
        for index in 0..self.len() {
            batch.push(self.record(index));
            if batch.room() == 0 || index + 1 == self.len() {
                visit(&batch);
                batch.clear();
            }
        }
        Ok(self.extent.clone())
    }
}
