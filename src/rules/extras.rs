//! The vector kernel for the parts that all records have: extra units, and rules about neighbours.

use super::lanes::Kernel;
use super::small::PLANE_BITS;
use crate::grid::{PartKind, RuleSet};
use crate::simd::{Simd, unrolled};

/// The most cells. Any byte is then an index that needs no test.
const CELLS: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Extras {
    order: usize,
    /// The cells of each unit in turn.
    units: Vec<u8>,
    /// Cells with those that they must differ from, and with those that they may not follow.
    rivals: Vec<Fan<4>>,
    sides: Vec<Fan<2>>,
}

/// A cell and some of its later neighbours. One stands in for those beyond the grid.
type Fan<const N: usize> = (u8, [u8; N]);

fn fans<const N: usize>(rules: &RuleSet, kinds: &[PartKind]) -> Vec<Fan<N>> {
    let kinds = kinds.iter().filter(|&&kind| rules.has(kind));
    let pairs = Vec::from_iter(kinds.flat_map(|kind| kind.pairs(rules.shape().order())));
    let of_cells = pairs
        .chunk_by(|left, right| left[0] == right[0])
        .flat_map(|pairs| pairs.chunks(N));
    let fan = |pairs: &[[usize; 2]]| {
        (
            pairs[0][0] as u8,
            std::array::from_fn(|at| pairs[at % pairs.len()][1] as u8),
        )
    };
    of_cells.map(fan).collect()
}

/// Room for a kernel's cells in other forms.
pub(super) struct Scratch<S: Simd>(Box<[[S::Bytes; 2]; CELLS]>);

impl<S: Simd> Scratch<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self(Box::new([[simd.splat(0); 2]; CELLS]))
    }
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
            rivals: fans(rules, &[PartKind::Knight, PartKind::King]),
            sides: fans(rules, &[PartKind::Consecutive]),
        })
    }

    /// Nonzero in the lanes where a unit has a symbol twice, and in those where neighbours clash.
    #[inline(always)]
    pub fn judge<S: Simd>(
        &self,
        simd: S,
        kernel: &impl Kernel,
        cells: &[S::Bytes],
        Scratch(forms): &mut Scratch<S>,
    ) -> [S::Bytes; 2] {
        let (zero, one, minus_one) = (simd.splat(0), simd.splat(1), simd.splat(u8::MAX));
        let mut in_units = [zero; 2];
        for unit in self.units.chunks_exact(self.order) {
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
        if self.rivals.is_empty() && self.sides.is_empty() {
            return [in_units, zero];
        }
        // Each cell as the first of a pair and as the second. A blank is far from all else in each.
        let (firsts, seconds) = (simd.table(&FORMS[0]), simd.table(&FORMS[1]));
        for (forms, &cell) in forms.iter_mut().zip(cells) {
            let index = simd.add(kernel.decode(simd, cell), minus_one);
            let second = simd.xor(simd.shuffle(seconds, index), simd.splat(BLANK));
            *forms = [simd.shuffle(firsts, index), second];
        }
        // Zero where two cells clash.
        let mut nearest = minus_one;
        for (cell, others) in &self.rivals {
            let (own, mut gaps) = (forms[usize::from(*cell)][0], [zero; 4]);
            unrolled!(for at in [0, 1, 2, 3] {
                gaps[at] = simd.xor(own, forms[usize::from(others[at])][1]);
            });
            nearest = simd.min(
                nearest,
                simd.pin(simd.min(simd.min(gaps[0], gaps[1]), simd.min(gaps[2], gaps[3]))),
            );
        }
        for (cell, others) in &self.sides {
            let (own, mut gaps) = (forms[usize::from(*cell)][0], [zero; 2]);
            let (above, below) = (simd.add(own, one), simd.add(own, minus_one));
            unrolled!(for at in [0, 1] {
                let other = forms[usize::from(others[at])][1];
                gaps[at] = simd.min(simd.xor(above, other), simd.xor(below, other));
            });
            nearest = simd.min(nearest, simd.pin(simd.min(gaps[0], gaps[1])));
        }
        [in_units, simd.xor(simd.min(nearest, one), one)]
    }
}

/// A blank as the second of a pair. As the first it is 0, and symbols are from 16 up in both.
const BLANK: u8 = 0x80;

/// By a value less one. The second is still to be flipped by [`BLANK`].
const FORMS: [[u8; 16]; 2] = {
    let (mut forms, mut index) = ([[0; 16]; 2], 0);
    while index < 16 {
        forms[0][index] = 16 + index as u8;
        forms[1][index] = forms[0][index] ^ BLANK;
        index += 1;
    }
    forms
};
