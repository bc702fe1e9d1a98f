//! Records that had to be read in order, copied so that another thread can check them.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use bumpalo::Bump;

use super::batch::{Batch, BatchSpec};
use super::notation::Notation;
use super::piece::{Extent, Piece};
use super::record::{Columns, Record, Texts};

/// Texts back to back.
#[derive(Default)]
struct Copies {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Texts<'_> for Copies {
    #[inline(always)]
    fn push(&mut self, text: &[u8]) {
        self.bytes.extend_from_slice(text);
        self.ends.push(self.bytes.len());
    }
}

impl Copies {
    /// Those of these records, or none if the column is empty.
    #[inline(always)]
    fn texts(&self, range: Range<usize>) -> impl Iterator<Item = &[u8]> {
        let before = range
            .start
            .checked_sub(1)
            .and_then(|last| self.ends.get(last));
        let mut start = before.copied().unwrap_or(0);
        (self.ends.get(range).unwrap_or_default().iter())
            .map(move |&end| &self.bytes[std::mem::replace(&mut start, end)..end])
    }

    /// The first makes room for all that are expected, since growing would copy all again.
    fn extend(&mut self, texts: &[&[u8]], expected: usize) {
        if let (Some(first), 0) = (texts.first(), self.ends.capacity()) {
            self.bytes
                .reserve(first.len().saturating_mul(expected).min(MAX_RESERVED));
            self.ends.reserve(expected);
        }
        texts.iter().for_each(|text| self.push(text));
    }
}

const MAX_RESERVED: usize = 1 << 18;

pub(crate) struct Decoded {
    notation: Arc<Notation>,
    columns: Columns<Copies>,
    /// The most records that it is likely to get.
    expected: usize,
    pub extent: Extent,
    /// Why the input cannot be read beyond it.
    pub failure: Option<io::Error>,
}

impl Decoded {
    pub fn new(notation: &Arc<Notation>) -> Self {
        Self::for_text(notation, 0)
    }

    /// For the records in so much text.
    pub fn for_text(notation: &Arc<Notation>, bytes: usize) -> Self {
        Self {
            notation: Arc::clone(notation),
            columns: Columns::default(),
            expected: bytes / notation.shape.cell_count().max(size_of::<usize>()),
            extent: Extent::default(),
            failure: None,
        }
    }

    /// A copy of a piece's records.
    pub fn of_piece(
        piece: &dyn Piece,
        notation: &Arc<Notation>,
        spec: BatchSpec,
    ) -> io::Result<Self> {
        let mut copy = Self::new(notation);
        copy.extent = piece.read(spec, &mut |batch| copy.push_batch(batch))?;
        Ok(copy)
    }

    pub fn len(&self) -> usize {
        self.columns.len()
    }

    /// Whether it has no records, and covers no text.
    pub fn is_void(&self) -> bool {
        self.len() == 0 && self.extent.bytes == 0
    }

    /// About the bytes of memory in use.
    pub fn weight(&self) -> usize {
        let all = &self.columns;
        let texts = [
            &all.puzzles,
            &all.solutions,
            &all.raws,
            &all.groups,
            &all.ids,
            &all.rules,
        ];
        texts.map(|texts| texts.bytes.len()).iter().sum::<usize>()
            + 2 * size_of_val(&all.defects[..])
    }

    /// Its own bytes are kept if `spec` asks for them.
    pub fn push(&mut self, record: Record<'_>, spec: BatchSpec) {
        self.columns.add(record, &self.notation, spec.raw);
    }

    pub fn push_batch(&mut self, batch: &Batch<'_>) {
        let all = &mut self.columns;
        all.puzzles.extend(&batch.puzzles, self.expected);
        all.solutions.extend(&batch.solutions, self.expected);
        all.raws.extend(&batch.raws, self.expected);
        all.groups.extend(&batch.groups, self.expected);
        all.ids.extend(&batch.ids, self.expected);
        all.rules.extend(&batch.rules, 0);
        all.add_rest(batch, 0..batch.len());
    }

    pub fn is_sample(&self, index: usize) -> bool {
        self.columns.is_sample(index)
    }

    pub fn record(&self, index: usize) -> Record<'_> {
        (self.columns).get(index, &self.notation, |copies, index| {
            copies.texts(index..index + 1).next()
        })
    }
}

impl Piece for Decoded {
    fn read(&self, spec: BatchSpec, visit: &mut dyn FnMut(&Batch<'_>)) -> io::Result<Extent> {
        let (arena, all) = (Bump::new(), &self.columns);
        let mut batch = Batch::new(&self.notation, &arena, spec);
        for start in (0..self.len()).step_by(spec.capacity) {
            let range = start..self.len().min(start + spec.capacity);
            batch.puzzles.extend(all.puzzles.texts(range.clone()));
            batch.solutions.extend(all.solutions.texts(range.clone()));
            batch.groups.extend(all.groups.texts(range.clone()));
            batch.ids.extend(all.ids.texts(range.clone()));
            batch
                .rules
                .extend(all.rules.texts(all.ruled_within(&range)));
            if spec.raw {
                batch.raws.extend(all.raws.texts(range.clone()));
            }
            batch.add_rest(all, range);
            visit(&batch);
            batch.clear();
        }
        Ok(self.extent.clone())
    }
}
