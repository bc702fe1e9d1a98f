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
    /// For a sum that adds `N` cells. It would cost more to set filled ones aside than it saves.
    #[inline(always)]
    pub fn apply_to_few<const N: usize>(&mut self, sum: &Sum) -> Result<(), Dead> {
        let cells = &self.model.terms[sum.terms.start..][..N];
        let mut symbols: [u64; N] = std::array::from_fn(|place| self.get(cells[place]));
        let needed = self.addition(sum)?.narrow(&mut symbols);
        self.keep(cells, &symbols, select(sum.is_distinct, needed, 0))
    }

    #[inline(always)]
    fn addition(&self, sum: &Sum) -> Result<Addition, Dead> {
        Ok(Addition {
            order: self.order,
            total: usize::try_from(sum.total).map_err(|_| Dead)?,
            is_distinct: sum.is_distinct,
        })
    }

    #[inline(always)]
    fn get(&self, cell: u16) -> u64 {
        self.cells[usize::from(cell)].into()
    }

    #[inline(always)]
    pub fn apply(&mut self, sum: &Sum, open: &mut Open) -> Result<(), Dead> {
        let (order, mut addition) = (self.order, self.addition(sum)?);
        let (added, subtracted) = self.model.terms[sum.terms.clone()].split_at(sum.added);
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
