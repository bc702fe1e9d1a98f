//! How many 2×2 subsquares, or *intercalates*, each entry is in, plus one.
//!
//! ```text
//!          c   d
//! row a    x   y      In column c, the rows have x and y. That is an intercalate
//! row b    y   x      if b's place for x is a's place for y.
//! ```
//!
//! Looking up the places for a whole row is one shuffle. The one more comes from taking b = a.

use super::MAX_ORDER;
use crate::simd::{Backend, Scalar, Simd, dispatch};

/// By row and column. What stands at a blank means nothing.
type Counts = [[u8; MAX_ORDER]; MAX_ORDER];

/// The lanes of a shuffle.
const GROUP: usize = 16;

pub(super) fn count(cells: &[u8], order: usize, backend: Backend) -> Counts {
    match order {
        ..=GROUP => dispatch!(backend, |cpu| cpu.count(cells, order)),
        _ => Scalar.count(cells, order),
    }
}

trait Counter {
    fn count(self, cells: &[u8], order: usize) -> Counts;
}

impl Counter for Scalar {
    fn count(self, cells: &[u8], order: usize) -> Counts {
        let rows = || cells.chunks_exact(order).enumerate();
        // By row and value: the column from 1. No two rows agree on a place that is missing.
        let mut places = [[0; MAX_ORDER + 1]; MAX_ORDER];
        for (row, values) in rows() {
            let missing = (MAX_ORDER + 1 + row) as u8;
            places[row].fill(missing);
            (1..)
                .zip(values)
                .for_each(|(place, &value)| places[row][usize::from(value)] = place);
            places[row][0] = missing;
        }
        let mut counts = [[1; MAX_ORDER]; MAX_ORDER];
        for (a, upper) in rows() {
            for (b, lower) in rows().skip(a + 1) {
                for (column, (&x, &y)) in upper.iter().zip(lower).enumerate() {
                    let is_one = places[b][usize::from(x)] == places[a][usize::from(y)];
                    counts[a][column] += u8::from(is_one);
                    counts[b][column] += u8::from(is_one);
                }
            }
        }
        counts
    }
}

impl<S: Simd> Counter for S {
    /// A group of lanes holds a row.
    #[inline(always)]
    fn count(self, cells: &[u8], order: usize) -> Counts {
        // A blank is 255, for which a shuffle gives 0, as it does for a symbol without a place.
        let mut symbols = [[u8::MAX; GROUP]; GROUP];
        let mut places = [[0; GROUP]; GROUP];
        for (row, values) in cells.chunks_exact(order).enumerate().take(GROUP) {
            for (column, &value) in values.iter().enumerate().take(GROUP) {
                symbols[row][column] = value.wrapping_sub(1);
                let place = if value == 0 { 0 } else { column as u8 + 1 };
                places[row][usize::from(value.wrapping_sub(1)) % GROUP] |= place;
            }
        }
        let (one, mut narrow) = (self.splat(1), [[0; GROUP]; GROUP]);
        for first in (0..order).step_by(S::LANES / GROUP) {
            let own_symbols = self.load(symbols[first..].as_flattened());
            let own_places = self.load(places[first..].as_flattened());
            let mut counts = self.splat(0);
            for (symbols, places) in symbols.iter().zip(&places).take(order) {
                let here = self.shuffle(own_places, self.table(symbols));
                let there = self.shuffle(self.table(places), own_symbols);
                let agree = self.xor(self.min(self.xor(here, there), one), one);
                counts = self.add(counts, self.min(agree, here));
            }
            self.store(counts, narrow[first..].as_flattened_mut());
        }
        let mut counts = [[0; MAX_ORDER]; MAX_ORDER];
        for (wide, narrow) in counts.iter_mut().zip(&narrow) {
            wide[..GROUP].copy_from_slice(narrow);
        }
        counts
    }
}
