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

/// Symbols are compared as 0 to 15, and a blank as this or more.
const BLANK: u8 = 0x60;

/// What a blank is lowered to, so that it equals nothing.
const NOWHERE: u8 = 0x40;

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
            false => vec![simd.splat(BLANK); (self.order + MARGIN).pow(2)],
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
        // A constant at order 9, which unrolls the loops over a row.
        let order = kernel.cell_count().isqrt();
        let width = order + MARGIN;
        for (row, cells) in indices
            .chunks_exact_mut(width)
            .zip(cells.chunks_exact(order))
        {
            for (index, &cell) in row.iter_mut().zip(cells) {
                *index = simd.add(kernel.decode(simd, cell), minus_one);
                // As -1, a blank would be next to the first symbol.
                if !self.sides.is_empty() {
                    *index = simd.min(*index, simd.splat(BLANK));
                }
            }
        }
        // Zero where two cells clash.
        let mut nearest = minus_one;
        let from = |offset: usize| &indices[offset..][..order * width - MARGIN];
        let cells = from(0);
        for &[first, second, third, fourth] in &self.rivals {
            let others = [from(first), from(second), from(third), from(fourth)];
            for row in 0..order {
                prefetch.step_for::<S>();
                for column in 0..order {
                    let (place, mut gaps) = (row * width + column, [zero; 4]);
                    let own = simd.min(cells[place], simd.splat(NOWHERE));
                    unrolled!(for at in [0, 1, 2, 3] {
                        gaps[at] = simd.xor(own, others[at][place]);
                    });
                    let gap = simd.min(simd.min(gaps[0], gaps[1]), simd.min(gaps[2], gaps[3]));
                    nearest = simd.min(nearest, simd.pin(gap));
                }
            }
        }
        for &[first, second] in &self.sides {
            let others = [from(first), from(second)];
            for row in 0..order {
                prefetch.step_for::<S>();
                for column in 0..order {
                    let (place, mut gaps) = (row * width + column, [zero; 2]);
                    // `other + (1 - own)` is 0 or 2 if they differ by one.
                    let own = simd.add(simd.xor(cells[place], minus_one), simd.splat(2));
                    unrolled!(for at in [0, 1] {
                        gaps[at] = simd.and(simd.add(others[at][place], own), simd.splat(!2));
                    });
                    nearest = simd.min(nearest, simd.pin(simd.min(gaps[0], gaps[1])));
                }
            }
        }
        [in_units, simd.xor(simd.min(nearest, one), one)]
    }
}
