//! What matching keeps of each record: its cells, packed, and a hash.

use xxhash_rust::xxh3::xxh3_64;

use super::equivalence::Equivalence;
use super::{Match, Origin};
use crate::grid::Shape;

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

/// A record that is to be matched. Its index and line count from its chunk's base.
pub(crate) struct Keyed<'a> {
    pub index: u32,
    pub line: u32,
    /// At a level of solutions, that of a puzzle with exactly one.
    pub solution: Option<&'a [u8]>,
}

/// The keys of one chunk of input. Workers make these in parallel.
pub(crate) struct Keys {
    pub(super) packing: Packing,
    pub(super) records: Vec<u8>,
    /// Hashed at level `Solution` too, since of two isomorphs one may have been left undecided.
    pub(super) puzzle_hashes: Vec<u64>,
    pub(super) solution_hashes: Vec<u64>,
    /// The records that have a solution, counted from 0.
    pub(super) solved: Vec<u64>,
}

impl Keys {
    /// Variants match only if their cells and their rules are the same.
    pub fn new(level: Match, shape: Shape, is_variant: bool) -> Self {
        Self {
            packing: Packing {
                level: if is_variant { Match::Exact } else { level },
                shape,
                is_variant,
            },
            records: Vec::new(),
            puzzle_hashes: Vec::new(),
            solution_hashes: Vec::new(),
            solved: Vec::new(),
        }
    }

    pub fn are_variants(&self) -> bool {
        self.packing.is_variant
    }

    pub fn shape(&self) -> Shape {
        self.packing.shape
    }

    pub fn len(&self) -> usize {
        self.puzzle_hashes.len()
    }

    /// Adds records, whose puzzles lie back to back. The equivalence is that of the level.
    pub fn extend<'a>(
        &mut self,
        records: impl Iterator<Item = Keyed<'a>>,
        puzzles: &[u8],
        equivalence: &mut dyn Equivalence,
    ) {
        let (packing, cell_count) = (self.packing, self.packing.shape.cell_count());
        let puzzles = puzzles.chunks_exact(cell_count);
        self.records.reserve(puzzles.len() * packing.record());
        let mut solutions = Vec::new();
        for ((number, record), cells) in (self.len() as u64..).zip(records).zip(puzzles.clone()) {
            self.push(&record, cells);
            match record.solution {
                _ if !packing.level.is_by_solution() => {}
                Some(solution) => {
                    self.solved.push(number);
                    packing.pack(solution, &mut self.records);
                    solutions.extend_from_slice(solution);
                }
                None => self.records.resize(self.records.len() + packing.grid(), 0),
            }
        }
        equivalence.invariants(puzzles, &mut self.puzzle_hashes);
        let solutions = solutions.chunks_exact(cell_count);
        equivalence.invariants(solutions, &mut self.solution_hashes);
    }

    /// Adds variants, whose rules all have this digest.
    pub fn extend_variants<'a>(
        &mut self,
        records: impl Iterator<Item = Keyed<'a>>,
        puzzles: &[u8],
        digest: u128,
    ) {
        for (record, cells) in records.zip(puzzles.chunks_exact(self.packing.shape.cell_count())) {
            let start = self.records.len() + HEADER;
            self.push(&record, cells);
            self.records.extend(digest.to_le_bytes());
            self.puzzle_hashes.push(xxh3_64(&self.records[start..]));
        }
    }

    #[inline(always)]
    fn push(&mut self, record: &Keyed<'_>, cells: &[u8]) {
        let header = [record.index, record.line];
        self.records.extend_from_slice(bytemuck::bytes_of(&header));
        self.packing.pack(cells, &mut self.records);
    }
}
