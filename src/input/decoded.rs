//! Records that had to be read in order, copied so that another thread can check them.

use std::io;
use std::sync::Arc;

use bumpalo::Bump;

use super::batch::{Batch, BatchSpec, Record};
use super::notation::{Defect, Notation, Parsed};
use super::piece::{Extent, Piece};

/// A record whose parts lie one after the other. A malformed grid has no bytes.
struct Stored {
    line: u32,
    /// Where its own bytes, its puzzle, its solution and its group start, and where it ends.
    bounds: [u32; 5],
    has_solution: bool,
    has_group: bool,
    order: Option<u8>,
    is_padded: bool,
}

pub(crate) struct Decoded {
    notation: Arc<Notation>,
    bytes: Vec<u8>,
    records: Vec<Stored>,
    /// By twice the record's index, plus one for a solution. Rising.
    defects: Vec<(usize, Defect)>,
    pub extent: Extent,
}

impl Decoded {
    pub fn new(notation: &Arc<Notation>) -> Self {
        Self {
            notation: Arc::clone(notation),
            bytes: Vec::new(),
            records: Vec::new(),
            defects: Vec::new(),
            extent: Extent::default(),
        }
    }

    /// With room for the records in so much text.
    pub fn for_text(notation: &Arc<Notation>, bytes: usize) -> Self {
        Self {
            bytes: Vec::with_capacity(bytes),
            records: Vec::with_capacity(
                bytes / notation.shape.cell_count().max(size_of::<Stored>()),
            ),
            ..Self::new(notation)
        }
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// Whether it has no records, and covers no text.
    pub fn is_void(&self) -> bool {
        self.records.is_empty() && self.extent.bytes == 0
    }

    /// The bytes of memory in use.
    pub fn weight(&self) -> usize {
        self.bytes.len() + size_of_val(&self.records[..]) + size_of_val(&self.defects[..])
    }

    #[inline(always)]
    pub fn push(&mut self, record: Record<'_>) {
        let key = 2 * self.records.len();
        let bounds = [
            self.store(&[]),
            self.store(record.raw),
            self.store_grid(record.puzzle, key),
            self.store_grid(record.solution.unwrap_or(Ok(&[])), key + 1),
            self.store(record.group.unwrap_or_default()),
        ];
        self.records.push(Stored {
            line: record.line,
            bounds,
            has_solution: record.solution.is_some(),
            has_group: record.group.is_some(),
            order: record.order,
            is_padded: record.is_padded,
        });
    }

    /// Returns where the bytes end.
    #[inline(always)]
    fn store(&mut self, bytes: &[u8]) -> u32 {
        if !bytes.is_empty() {
            self.bytes.extend_from_slice(bytes);
        }
        u32::try_from(self.bytes.len()).expect("a piece has some megabytes")
    }

    #[inline(always)]
    fn store_grid(&mut self, grid: Parsed<'_>, key: usize) -> u32 {
        let cells = grid.map_err(|defect| self.defects.push((key, defect)));
        self.store(cells.unwrap_or_default())
    }

    pub fn push_batch(&mut self, batch: &Batch<'_>) {
        (0..batch.len()).for_each(|index| self.push(batch.record(index)));
    }

    #[inline(always)]
    pub fn record(&self, index: usize) -> Record<'_> {
        let stored = &self.records[index];
        let part = |part: usize| {
            &self.bytes[stored.bounds[part] as usize..stored.bounds[part + 1] as usize]
        };
        let grid = |side: usize| match part(1 + side) {
            [] => Err(self.defect(2 * index + side)),
            cells => Ok(cells),
        };
        Record {
            line: stored.line,
            raw: part(0),
            puzzle: grid(0),
            solution: stored.has_solution.then(|| grid(1)),
            group: stored.has_group.then(|| part(3)),
            order: stored.order,
            is_padded: stored.is_padded,
        }
    }

    fn defect(&self, key: usize) -> Defect {
        self.defects[self.defects.partition_point(|entry| entry.0 < key)].1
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
