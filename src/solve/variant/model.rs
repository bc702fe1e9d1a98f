//! A rule set as the search reads it.

use std::ops::Range;

use crate::grid::{PartKind, RuleSet, Shape, UNCAGED};

/// The sums that have a bit of their own in [`Model::sums_of`]. Further ones share those.
const SUM_BITS: usize = 128;

/// The symbols of some cells, counted from 0, add up to a total.
#[derive(Clone, Debug)]
pub(super) struct Sum {
    /// In [`Model::terms`].
    pub terms: Range<usize>,
    /// So many of the first count as they are. The others count from the highest symbol down,
    /// which subtracts them.
    pub added: usize,
    pub total: i32,
    /// No symbol is twice among the cells.
    pub is_distinct: bool,
}

#[derive(Default)]
pub(super) struct Model {
    pub order: usize,
    /// The cells of each unit in turn, from the shape's families on.
    pub units: Vec<u16>,
    /// The shape that `units` start with, and its number of families.
    families: Option<(Shape, usize)>,
    /// Two cells that differ though they share no unit or sum, or that are not consecutive.
    pub pairs: Vec<([u16; 2], PartKind)>,
    /// The first are those of the cages.
    pub sums: Vec<Sum>,
    pub cages: usize,
    /// For each 64 sums: those that add two cells, those that add three, and the others.
    pub forms: Vec<[u64; 3]>,
    pub terms: Vec<u16>,

    // By cell.
    pub marks: Vec<u64>,
    pub cage_of: Vec<u16>,
    /// A bit for each of the first 64 units.
    pub units_of: Vec<u64>,
    /// The low and the high half of a set.
    pub sums_of: [Vec<u64>; 2],
}

impl Model {
    pub fn load(&mut self, rules: &RuleSet) {
        let (order, cells) = (rules.shape().order(), rules.shape().cell_count());
        self.order = order;
        self.load_units(rules);
        self.marks = rules.marks();
        refill(&mut self.cage_of, cells, UNCAGED);
        self.sums_of
            .iter_mut()
            .for_each(|half| refill(half, cells, 0));
        self.sums.clear();
        self.forms.clear();
        self.terms.clear();
        for cage in rules.sums() {
            cage.indices()
                .for_each(|cell| self.cage_of[cell] = self.sums.len() as u16);
            self.push_sum(
                cage.cells,
                &[],
                i32::from(cage.number) - cage.cells.len() as i32,
                true,
            );
        }
        self.cages = self.sums.len();
        self.pairs.clear();
        for (pair, kind) in rules.pairs_outside_sums() {
            let pair = pair.map(|cell| cell as u16);
            if kind == PartKind::Consecutive || !self.must_differ(pair) {
                self.pairs.push((pair, kind));
            }
        }
    }

    fn load_units(&mut self, rules: &RuleSet) {
        let (shape, families) = (rules.shape(), rules.families().len());
        let is_new = self.families.replace((shape, families)) != self.families;
        let kept = if is_new { 0 } else { families * shape.order() };
        if is_new {
            self.units = rules
                .family_units()
                .flatten()
                .map(|cell| cell as u16)
                .collect();
            refill(&mut self.units_of, shape.cell_count(), 0);
        }
        self.units.truncate(families * shape.cell_count());
        rules
            .extra_units()
            .for_each(|unit| self.units.extend(unit.cells));
        let known = 1_u64.unbounded_shl(kept as u32).wrapping_sub(1);
        self.units_of.iter_mut().for_each(|units| *units &= known);
        for (unit, number) in self.units.chunks_exact(self.order).zip(0..64).skip(kept) {
            unit.iter()
                .for_each(|&cell| self.units_of[usize::from(cell)] |= 1 << number);
        }
    }

    /// The shape's families, whose units come first.
    pub fn family_count(&self) -> usize {
        self.families.map_or(0, |(_, count)| count)
    }

    /// How many units have a bit.
    pub fn masked_units(&self) -> usize {
        (self.units.len() / self.order).min(64)
    }

    #[inline(always)]
    pub fn unit(&self, number: usize, order: usize) -> &[u16] {
        &self.units[number * order..][..order]
    }

    #[inline(always)]
    fn must_differ(&self, pair: [u16; 2]) -> bool {
        let [first, second] = pair.map(usize::from);
        (self.units_of[first] & self.units_of[second] != 0)
            | (self.cage_of[first] == self.cage_of[second]) & (self.cage_of[first] != UNCAGED)
    }

    /// The symbols of `added`, less those of `subtracted`, come to `total`.
    #[inline(always)]
    pub fn add_sum(&mut self, added: &[u16], subtracted: &[u16], total: i32) {
        let differs = |last: usize| {
            added[..last]
                .iter()
                .all(|&cell| self.must_differ([cell, added[last]]))
        };
        let is_distinct = subtracted.is_empty() && (1..added.len()).all(differs);
        self.push_sum(added, subtracted, total, is_distinct);
    }

    #[inline(always)]
    fn push_sum(&mut self, added: &[u16], subtracted: &[u16], total: i32, is_distinct: bool) {
        let (start, bit) = (self.terms.len(), self.sums.len() % SUM_BITS);
        for cells in [added, subtracted] {
            for &cell in cells {
                self.terms.push(cell);
                self.sums_of[bit / 64][usize::from(cell)] |= 1 << (bit % 64);
            }
        }
        self.forms.resize(self.sums.len() / 64 + 1, [0; 3]);
        let form = if subtracted.is_empty() {
            added.len().wrapping_sub(2).min(2)
        } else {
            2
        };
        self.forms[self.sums.len() / 64][form] |= 1 << (bit % 64);
        self.sums.push(Sum {
            terms: start..self.terms.len(),
            added: added.len(),
            total: total + (subtracted.len() * (self.order - 1)) as i32,
            is_distinct,
        });
    }
}

pub(super) fn refill<T: Clone>(list: &mut Vec<T>, length: usize, value: T) {
    list.clear();
    list.resize(length, value);
}
