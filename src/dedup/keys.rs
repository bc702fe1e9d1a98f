//! What matching keeps of each record: its cells, packed, and a hash.

use xxhash_rust::xxh3::xxh3_64;

use super::{Match, Origin};
use crate::canon::Canonicaliser;
use crate::grid::Shape;
use crate::simd::Backend;

/// How records of one shape are packed.
///
/// ```text
/// | index: u32 | line: u32 | cells | solution, at level Solution: all zero if there is none |
/// ```
///
/// Up to order 15 a byte holds a cell of the grid's first half, under one of its second half.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    pub level: Match,
    pub shape: Shape,
}

const HEADER: usize = 8;

impl Layout {
    /// The bytes of one packed grid.
    #[inline(always)]
    pub fn grid(self) -> usize {
        let cells = self.shape.cell_count();
        if self.shape.order() < 16 {
            cells.div_ceil(2)
        } else {
            cells
        }
    }

    /// The bytes of the cells and the solution.
    pub fn grids(self) -> usize {
        self.grid() * if self.level == Match::Solution { 2 } else { 1 }
    }

    pub fn record(self) -> usize {
        HEADER + self.grids()
    }

    #[inline(always)]
    pub fn pack(self, cells: &[u8], out: &mut Vec<u8>) {
        if self.shape == Shape::CLASSIC {
            // Known lengths make this a few vector instructions.
            let (cells, mut packed) = (&cells[..81], [0; 41]);
            for (at, byte) in packed[..40].iter_mut().enumerate() {
                *byte = cells[at] | cells[41 + at] << 4;
            }
            packed[40] = cells[40];
            return out.extend_from_slice(&packed);
        }
        let (low, high) = cells.split_at(self.grid());
        out.extend(low.iter().zip(high).map(|(low, high)| low | high << 4));
        out.extend_from_slice(&low[high.len()..]);
    }

    pub fn unpack(self, packed: &[u8], cells: &mut Vec<u8>) {
        let in_high_nibbles = self.shape.cell_count() - packed.len();
        let low = if self.shape.order() < 16 { 15 } else { u8::MAX };
        cells.clear();
        cells.extend(packed.iter().map(|byte| byte & low));
        cells.extend(packed[..in_high_nibbles].iter().map(|byte| byte >> 4));
    }
}

/// A record's origin, and its packed grids.
#[inline(always)]
pub(super) fn split_record(record: &[u8], base: Origin) -> (Origin, &[u8]) {
    let (header, grids) = record.split_at(HEADER);
    let [index, line]: [u32; 2] = bytemuck::pod_read_unaligned(header);
    let origin = Origin {
        id: base.id + u64::from(index),
        line: base.line.wrapping_add(line.into()),
    };
    (origin, grids)
}

/// The keys of one chunk of input. Workers make these in parallel.
pub(crate) struct Keys {
    pub(super) layout: Layout,
    pub(super) records: Vec<u8>,
    /// For each record, a hash that it shares with its duplicates and, if asked for, isomorphs.
    pub(super) hashes: Vec<u64>,
    /// For each record with a solution, its number among these keys, and the solution's hash.
    /// Puzzles are hashed as well, since of two isomorphs one may have been left undecided.
    pub(super) solution_hashes: Vec<(u64, u64)>,
    canonicaliser: Option<Box<Canonicaliser>>,
}

impl Keys {
    pub fn new(level: Match, shape: Shape, backend: Backend) -> Self {
        // `Matcher::add` reports a shape that has no canonicaliser.
        let canonicaliser = (level != Match::Exact).then(|| Canonicaliser::new(shape, backend));
        Self {
            layout: Layout { level, shape },
            records: Vec::new(),
            hashes: Vec::new(),
            solution_hashes: Vec::new(),
            canonicaliser: canonicaliser.and_then(Result::ok).map(Box::new),
        }
    }

    /// Makes room for this many more records, which saves copying as they come.
    pub fn reserve(&mut self, records: usize) {
        self.records.reserve(records * self.layout.record());
        self.hashes.reserve(records);
    }

    /// Adds a record. `index` and `line` count from the chunk's base. At level `Solution`, a puzzle
    /// with exactly one solution comes with it.
    pub fn push(&mut self, index: u32, line: u32, cells: &[u8], solution: Option<&[u8]>) {
        self.records
            .extend_from_slice(bytemuck::bytes_of(&[index, line]));
        self.layout.pack(cells, &mut self.records);
        let mut hash = |cells| match &mut self.canonicaliser {
            Some(canonicaliser) => canonicaliser.invariant(cells),
            None => xxh3_64(cells),
        };
        if self.layout.level == Match::Solution {
            if let Some(solution) = solution {
                self.layout.pack(solution, &mut self.records);
                // Inverted, so that a full grid is no suspect for being its own solution.
                self.solution_hashes
                    .push((self.hashes.len() as u64, !hash(solution)));
            } else {
                self.records
                    .resize(self.records.len() + self.layout.grid(), 0);
            }
        }
        self.hashes.push(hash(cells));
    }
}
