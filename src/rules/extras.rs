//! The vector kernel for the parts that all records have: extra units, and rules about neighbours.

use std::collections::BTreeSet;

use super::lanes::Kernel;
use super::small::PLANE_BITS;
use crate::grid::{PartKind, RuleSet};
use crate::simd::{Prefetch, Simd, unrolled};

/// The most cells, so that each has a byte.
const CELLS: usize = 256;

/// Blank cells after each row, and blank rows after the last. No move goes further, so every cell has
/// its neighbours at the same offsets.
const MARGIN: usize = 2;

#[derive(Clone, Debug)]
pub(super) struct Extras {
    order: usize,
    /// The cells of each unit in turn.
    units: Vec<u8>,
    /// The offsets of the later cells that one must differ from, and of those that it may not follow.
    rivals: Vec<[usize; 4]>,
    sides: Vec<[usize; 2]>,
}

/// In groups that one pass compares. The last is filled up with repeats.
fn offsets<const N: usize>(rules: &RuleSet, kinds: &[PartKind]) -> Vec<[usize; N]> {
    let order = rules.shape().order();
    let place = |cell: usize| cell + cell / order * MARGIN;
    let kinds = kinds.iter().filter(|&&kind| rules.has(kind));
    let pairs = kinds.flat_map(|kind| kind.pairs(order));
    let offsets = BTreeSet::from_iter(pairs.map(|[cell, later]| place(later) - place(cell)));
    let group = |offsets: &[usize]| std::array::from_fn(|at| offsets[at % offsets.len()]);
    Vec::from_iter(offsets).chunks(N).map(group).collect()
}

impl Extras {
    /// None if there are no parts. Their groups must be whole units.
    pub fn new(rules: &RuleSet) -> Option<Self> {
        let order = rules.shape().order();
        if rules.is_empty() || order * order > CELLS {
            return None;
        }
        Some(Self {
            order,
            units: rules
                .groups()
                .flat_map(|unit| unit.indices())
                .map(|cell| cell as u8)
                .collect(),
            rivals: offsets(rules, &[PartKind::Knight, PartKind::King]),
            sides: offsets(rules, &[PartKind::Consecutive]),
        })
    }

    /// How often `judge` steps the prefetch.
    pub fn prefetch_steps(&self) -> usize {
        self.units.len() / self.order + (self.rivals.len() + self.sides.len()) * self.order
    }

    /// Room for each cell's value less one, which only rules about neighbours need.
    #[inline(always)]
    pub fn room<S: Simd>(&self, simd: S) -> Vec<S::Bytes> {
        match self.rivals.is_empty() && self.sides.is_empty() {
            true => Vec::new(),
            false => vec![simd.splat(u8::MAX); (self.order + MARGIN).pow(2)],
        }
    }

    /// Nonzero in the lanes where a unit has a symbol twice, and in those where neighbours clash.
    #[inline(always)]
    pub fn judge<S: Simd>(
        &self,
        simd: S,
        kernel: &impl Kernel,
        cells: &[S::Bytes],
        indices: &mut [S::Bytes],
        prefetch: &mut Prefetch,
    ) -> [S::Bytes; 2] {
        let (zero, one, minus_one) = (simd.splat(0), simd.splat(1), simd.splat(u8::MAX));
        let mut in_units = [zero; 2];
        for unit in self.units.chunks_exact(self.order) {
            prefetch.step_for::<S>();
            let mut seen = [zero; 2];
            for &cell in unit {
                let index = simd.add(kernel.decode(simd, cells[usize::from(cell)]), minus_one);
                for plane in 0..2 {
                    let bit = simd.shuffle(simd.table(&PLANE_BITS[plane]), index);
                    in_units[plane] = simd.or(in_units[plane], simd.and(seen[plane], bit));
                    seen[plane] = simd.or(seen[plane], bit);
                }
            }
        }
        let in_units = simd.or(in_units[0], in_units[1]);
        if indices.is_empty() {
            return [in_units, zero];
        }
        let (order, width) = (self.order, self.order + MARGIN);
        for (row, cells) in indices
            .chunks_exact_mut(width)
            .zip(cells.chunks_exact(order))
        {
            for (index, &cell) in row.iter_mut().zip(cells) {
                *index = simd.add(kernel.decode(simd, cell), minus_one);
            }
        }
        // Zero where two cells clash.
        let mut nearest = minus_one;
        for row in 0..order {
            let at = |offset: usize| &indices[row * width + offset..][..order];
            let cells = at(0);
            for offsets in &self.rivals {
                prefetch.step_for::<S>();
                let others = [
                    at(offsets[0]),
                    at(offsets[1]),
                    at(offsets[2]),
                    at(offsets[3]),
                ];
                for column in 0..order {
                    let (own, mut gaps) = (shifted(simd, cells[column], &SHIFTS[1]), [zero; 4]);
                    unrolled!(for at in [0, 1, 2, 3] {
                        gaps[at] = simd.xor(own, others[at][column]);
                    });
                    let gap = simd.min(simd.min(gaps[0], gaps[1]), simd.min(gaps[2], gaps[3]));
                    nearest = simd.min(nearest, simd.pin(gap));
                }
            }
            for offsets in &self.sides {
                prefetch.step_for::<S>();
                let others = [at(offsets[0]), at(offsets[1])];
                for column in 0..order {
                    let below = shifted(simd, cells[column], &SHIFTS[0]);
                    let (above, mut gaps) = (shifted(simd, cells[column], &SHIFTS[2]), [zero; 2]);
                    unrolled!(for at in [0, 1] {
                        let other = others[at][column];
                        gaps[at] = simd.min(simd.xor(above, other), simd.xor(below, other));
                    });
                    nearest = simd.min(nearest, simd.pin(simd.min(gaps[0], gaps[1])));
                }
            }
        }
        [in_units, simd.xor(simd.min(nearest, one), one)]
    }
}

/// No cell's index: those are from 0 to 15, and 255 for a blank.
const NOWHERE: u8 = 0x40;

/// An index less one, itself, and plus one. Each is flipped by [`NOWHERE`], since a shuffle gives 0
/// for a blank.
const SHIFTS: [[u8; 16]; 3] = {
    let (mut shifts, mut index) = ([[0; 16]; 3], 0);
    while index < 16 {
        if index > 0 {
            shifts[0][index] = (index as u8 - 1) ^ NOWHERE;
        }
        shifts[1][index] = index as u8 ^ NOWHERE;
        shifts[2][index] = (index as u8 + 1) ^ NOWHERE;
        index += 1;
    }
    shifts
};

/// [`NOWHERE`] for a blank.
#[inline(always)]
fn shifted<S: Simd>(simd: S, index: S::Bytes, shift: &[u8; 16]) -> S::Bytes {
    simd.xor(simd.shuffle(simd.table(shift), index), simd.splat(NOWHERE))
}
