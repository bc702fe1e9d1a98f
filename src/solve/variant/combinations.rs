//! The sets of different symbols that have a given size and sum.

use std::sync::LazyLock;

use crate::support::bits::ones;

/// With more symbols, the sets are too many to try.
pub(super) const MAX_ORDER: usize = 16;

const SUMS: usize = MAX_ORDER * (MAX_ORDER - 1) / 2 + 1;

pub(super) struct Combinations {
    /// By size, and then by sum.
    sets: Vec<u16>,
    starts: Vec<u32>,
}

impl Combinations {
    /// The table for this order, or for a larger one.
    pub fn of_order(order: usize) -> Option<&'static Self> {
        static NINE: LazyLock<Combinations> = LazyLock::new(|| Combinations::new(9));
        static ALL: LazyLock<Combinations> = LazyLock::new(|| Combinations::new(MAX_ORDER));
        match order {
            ..=9 => Some(&NINE),
            10..=MAX_ORDER => Some(&ALL),
            _ => None,
        }
    }

    fn new(order: usize) -> Self {
        let key = |&set: &u16| set.count_ones() as usize * SUMS + ones(set).sum::<usize>();
        let mut sets = Vec::from_iter(0..=u16::MAX >> (MAX_ORDER - order));
        sets.sort_by_cached_key(key);
        let mut starts = vec![0; (order + 1) * SUMS + 1];
        sets.iter().for_each(|set| starts[key(set) + 1] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        Self { sets, starts }
    }

    /// Symbols count from 0.
    #[inline(always)]
    pub fn with(&self, size: usize, sum: usize) -> &[u16] {
        match self.starts.get(size * SUMS + sum..).filter(|_| sum < SUMS) {
            Some(&[start, end, ..]) => &self.sets[start as usize..end as usize],
            _ => &[],
        }
    }
}
