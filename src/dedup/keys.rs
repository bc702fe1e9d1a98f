//! What matching keeps of each record: its cells, packed, and a hash.

use xxhash_rust::xxh3::xxh3_64;

use super::{Match, Origin};
use crate::canon::Invariants;
use crate::grid::Shape;
use crate::simd::Backend;

/// How records of one shape are packed.
///
/// ```text
/// | index: u32 | line: u32 | cells | solution, if it is matched: all zero if there is none |
/// ```
///
/// Up to order 15 a byte holds a cell of the grid's first half, under one of its second half.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Packing {
    pub level: Match,
    pub shape: Shape,
    /// The cells are followed by a digest of their rules. The level is then `Exact`.
    pub is_variant: bool,
}

const HEADER: usize = 8;

impl Packing {
    /// The bytes of one packed grid.
    #[inline(always)]
    pub fn grid(self) -> usize {
        self.cells() + usize::from(self.is_variant) * size_of::<u128>()
    }

    #[inline(always)]
    fn cells(self) -> usize {
        let cells = self.shape.cell_count();
        if self.shape.order() < 16 {
            cells.div_ceil(2)
        } else {
            cells
        }
    }

    /// The bytes of the cells and the solution.
    pub fn grids(self) -> usize {
        self.grid() * if self.level.is_by_solution() { 2 } else { 1 }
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
        let (low, high) = cells.split_at(self.cells());
        out.extend(low.iter().zip(high).map(|(low, high)| low | high << 4));
        out.extend_from_slice(&low[high.len()..]);
    }

    pub fn unpack(self, packed: &[u8], cells: &mut Vec<u8>) {
        let packed = &packed[..self.cells()];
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

/// Hashes grids so that those which match share a hash.
pub(super) enum Hasher {
    Cells(Vec<u64>),
    Invariants(Box<Invariants>),
}

impl Hasher {
    fn new(invariant: bool, shape: Shape, backend: Backend) -> Self {
        // `Matcher::add` reports a shape that has no invariants.
        match invariant.then(|| Invariants::new(shape, backend)) {
            Some(Ok(invariants)) => Self::Invariants(Box::new(invariants)),
            _ => Self::Cells(Vec::new()),
        }
    }

    #[inline(always)]
    fn push(&mut self, cells: &[u8]) {
        match self {
            Self::Cells(hashes) => hashes.push(xxh3_64(cells)),
            Self::Invariants(invariants) => invariants.push(cells),
        }
    }

    pub fn finish(self) -> Vec<u64> {
        match self {
            Self::Cells(hashes) => hashes,
            Self::Invariants(invariants) => invariants.finish(),
        }
    }
}

/// The keys of one chunk of input. Workers make these in parallel.
pub(crate) struct Keys {
    pub(super) packing: Packing,
    pub(super) records: Vec<u8>,
    /// Hashed at level `Solution` too, since of two isomorphs one may have been left undecided.
    pub(super) puzzles: Hasher,
    pub(super) solutions: Hasher,
    /// The records that have a solution, counted from 0.
    pub(super) solved: Vec<u64>,
}

impl Keys {
    pub fn new(level: Match, shape: Shape, backend: Backend) -> Self {
        Self {
            packing: Packing {
                level,
                shape,
                is_variant: false,
            },
            records: Vec::new(),
            puzzles: Hasher::new(level.is_by_minlex(), shape, backend),
            solutions: Hasher::new(level == Match::Solution, shape, backend),
            solved: Vec::new(),
        }
    }

    /// Variants match only if their cells and their rules are the same.
    pub fn of_variants(shape: Shape) -> Self {
        let mut keys = Self::new(Match::Exact, shape, Backend::SCALAR);
        keys.packing.is_variant = true;
        keys
    }

    pub fn are_variants(&self) -> bool {
        self.packing.is_variant
    }

    pub fn push_variant(&mut self, index: u32, line: u32, cells: &[u8], digest: u128) {
        self.records
            .extend_from_slice(bytemuck::bytes_of(&[index, line]));
        let start = self.records.len();
        self.packing.pack(cells, &mut self.records);
        self.records.extend(digest.to_le_bytes());
        self.puzzles.push(&self.records[start..]);
    }

    pub fn shape(&self) -> Shape {
        self.packing.shape
    }

    pub fn len(&self) -> usize {
        self.records.len() / self.packing.record()
    }

    /// Makes room for this many more records, which saves copying as they come.
    pub fn reserve(&mut self, records: usize) {
        self.records.reserve(records * self.packing.record());
    }

    /// Adds a record. `index` and `line` count from the chunk's base. At a level of solutions, a puzzle
    /// with exactly one solution comes with it.
    pub fn push(&mut self, index: u32, line: u32, cells: &[u8], solution: Option<&[u8]>) {
        self.records
            .extend_from_slice(bytemuck::bytes_of(&[index, line]));
        self.packing.pack(cells, &mut self.records);
        self.puzzles.push(cells);
        match (self.packing.level.is_by_solution(), solution) {
            (true, Some(solution)) => {
                self.solved.push(self.len() as u64);
                self.packing.pack(solution, &mut self.records);
                self.solutions.push(solution);
            }
            (true, None) => {
                self.records
                    .resize(self.records.len() + self.packing.grid(), 0);
            }
            _ => {}
        }
    }
}
