//! The deductions from one sum.

use std::hint::select_unpredictable as select;

use super::Dead;
use super::addition::{Addition, ends, mirrored};
use super::model::{Model, Sum};
use super::symbols::Symbols;
use crate::support::bits::ones;

/// A cage has no more cells than there are symbols, and implied sums are shorter.
const MAX_TERMS: usize = crate::solve::MAX_ORDER;

/// Room for the cells of a sum that have several candidates.
pub(super) struct Open {
    cells: [u16; MAX_TERMS],
    /// As they count in the sum.
    symbols: [u64; MAX_TERMS],
}

impl Default for Open {
    fn default() -> Self {
        Self {
            cells: [0; MAX_TERMS],
            symbols: [0; MAX_TERMS],
        }
    }
}

pub(super) struct Sums<'a, S> {
    pub model: &'a Model,
    pub order: usize,
    pub cells: &'a mut [S],
}

impl<S: Symbols> Sums<'_, S> {
    #[inline(always)]
    pub fn apply(&mut self, sum: &Sum, open: &mut Open) -> Result<(), Dead> {
        let terms = &self.model.terms[sum.terms.clone()];
        let total = usize::try_from(sum.total).map_err(|_| Dead)?;
        let addition = Addition {
            order: self.order,
            total,
            is_distinct: sum.is_distinct,
        };
        // Most cages are small, and for those it costs more to set filled cells aside than it saves.
        match (terms, sum.added) {
            (&[a, b], 2) => {
                let mut symbols = [a, b].map(|cell| self.get(cell));
                let needed = addition.two(symbols.each_mut());
                self.keep(&[a, b], &symbols, select(sum.is_distinct, needed, 0))
            }
            (&[a, b, c], 3) => {
                let mut symbols = [a, b, c].map(|cell| self.get(cell));
                let needed = addition.three(symbols.each_mut());
                self.keep(&[a, b, c], &symbols, select(sum.is_distinct, needed, 0))
            }
            _ => self.apply_to_open(addition, terms.split_at(sum.added), open),
        }
    }

    #[inline(always)]
    fn get(&self, cell: u16) -> u64 {
        self.cells[usize::from(cell)].into()
    }

    #[inline(always)]
    fn apply_to_open(
        &mut self,
        mut addition: Addition,
        (added, subtracted): (&[u16], &[u16]),
        open: &mut Open,
    ) -> Result<(), Dead> {
        let order = self.order;
        let (mut filled, mut used, mut repeated) = (0, 0, 0);
        let (mut least, mut most, mut widest) = (0, 0, 0);
        let mut take = |count: usize, (cell, symbols): (u16, u64)| {
            let [low, high] = ends(symbols);
            (
                open.cells[count % MAX_TERMS],
                open.symbols[count % MAX_TERMS],
            ) = (cell, symbols);
            (least, most, widest) = (least + low, most + high, widest.max(high.wrapping_sub(low)));
            let single = select(low == high, symbols, 0);
            filled += select(low == high, low, 0);
            (used, repeated) = (used | single, repeated | used & single);
            count + usize::from(low != high)
        };
        let mut count = 0;
        for &cell in added {
            count = take(count, (cell, self.get(cell)));
        }
        let first_subtracted = count;
        for &cell in subtracted {
            count = take(count, (cell, mirrored(self.get(cell), order - 1, order)));
        }
        let (total, used) = (addition.total, select(addition.is_distinct, used, 0));
        if (total < least) | (total > most) | (used & repeated != 0) {
            return Err(Dead);
        }
        // Most long sums leave so much room that their bounds say nothing.
        let is_loose = (total - least).min(most - total) >= widest;
        if (count == 0) | (count > 2) & !addition.is_distinct & is_loose {
            return Ok(());
        }
        let symbols = &mut open.symbols[..count];
        symbols.iter_mut().for_each(|own| *own &= !used);
        addition.total -= filled;
        let needed = select(addition.is_distinct, addition.narrow(symbols), 0);
        for own in &mut symbols[first_subtracted..] {
            *own = mirrored(*own, order - 1, order);
        }
        self.keep(&open.cells[..count], symbols, needed)
    }

    /// Leaves the cells these symbols. The `needed` ones are among them, and so leave the rest of
    /// each unit that has them all.
    #[inline(always)]
    fn keep(&mut self, cells: &[u16], symbols: &[u64], needed: u64) -> Result<(), Dead> {
        if symbols[0] == 0 {
            return Err(Dead);
        }
        let (mut units, mut open) = (u64::MAX, 0);
        for (&cell, &own) in cells.iter().zip(symbols) {
            units &= self.model.units_of[usize::from(cell)];
            open |= own.but_lowest();
        }
        for unit in ones(select((needed != 0) & (open != 0), units, 0)) {
            for &cell in self.model.unit(unit, self.order) {
                let own = &mut self.cells[usize::from(cell)];
                *own = *own & !S::narrow(needed);
            }
        }
        for (&cell, &own) in cells.iter().zip(symbols) {
            self.cells[usize::from(cell)] = S::narrow(own);
        }
        Ok(())
    }
}
