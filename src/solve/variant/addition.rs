//! Which candidates of some cells can take part in a total. Symbols count from 0.

use std::hint::select_unpredictable as select;

use super::combinations::Combinations;
use crate::support::bits::ones;

/// Each set of nine symbols, back to front in 16 bits. x86 has no instruction for that.
static REVERSED: [u16; 512] = {
    let (mut table, mut set) = ([0; 512], 0);
    while set < table.len() {
        table[set] = (set as u16).reverse_bits();
        set += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub(super) struct Addition {
    pub order: usize,
    pub total: usize,
    /// No symbol may be twice among the cells.
    pub is_distinct: bool,
}

/// `total - symbol` for each symbol.
#[inline(always)]
pub(super) fn mirrored(symbols: u64, total: usize, order: usize) -> u64 {
    match order {
        ..=9 => u64::from(REVERSED[symbols as usize % 512]) << total.min(47) >> 15,
        _ => (u128::from(symbols.reverse_bits()) << total.min(127) >> 63) as u64,
    }
}

/// The lowest symbol and the highest. An empty set gives 64 and 0.
#[inline(always)]
pub(super) fn ends(symbols: u64) -> [usize; 2] {
    [
        symbols.trailing_zeros() as usize,
        (symbols | 1).ilog2() as usize,
    ]
}

/// The set of that symbol, which is empty if there is no such symbol.
#[inline(always)]
const fn only(symbol: usize) -> u64 {
    1_u64.unbounded_shl(symbol as u32)
}

/// The symbol that is half of `total`, if there is one.
#[inline(always)]
const fn half_of(total: usize) -> u64 {
    (!total as u64 & 1).unbounded_shl(total as u32 / 2)
}

/// The symbols for the second of three cells with which two would be equal.
#[inline(always)]
const fn repeats(total: usize, first: usize) -> u64 {
    let rest = total.wrapping_sub(first);
    only(first) | half_of(rest) | only(rest.wrapping_sub(first))
}

/// Three times the highest of nine symbols.
const MAX_OF_THREE: usize = 24;

/// By total and first symbol, and then none.
static REPEATS: [[u32; 9]; MAX_OF_THREE + 2] = {
    let (mut table, mut index) = ([[0; 9]; MAX_OF_THREE + 2], 0);
    while index < 9 * (MAX_OF_THREE + 1) {
        table[index / 9][index % 9] = repeats(index / 9, index % 9) as u32;
        index += 1;
    }
    table
};

impl Addition {
    /// Narrows the cells. The result is symbols that one of them must hold, if they are distinct.
    #[inline(always)]
    pub fn narrow(self, cells: &mut [u64]) -> u64 {
        match cells {
            [cell] => {
                *cell &= only(self.total);
                0
            }
            [first, second] => self.two([first, second]),
            [first, second, third] => self.three([first, second, third]),
            _ => self.many(cells),
        }
    }

    #[inline(always)]
    fn two(self, [first, second]: [&mut u64; 2]) -> u64 {
        let allowed = !select(self.is_distinct, half_of(self.total), 0);
        *first &= allowed & mirrored(*second, self.total, self.order);
        *second = mirrored(*first, self.total, self.order);
        select((*first | *second).count_ones() == 2, *first | *second, 0)
    }

    #[inline(always)]
    fn three(self, [first, second, third]: [&mut u64; 3]) -> u64 {
        let kept = match self.order {
            ..=9 => self.three_of_nine([*first as u32, *second as u32, *third as u32]),
            _ => self.three_of_any([*first, *second, *third]),
        };
        [*first, *second, *third] = kept;
        let all = kept[0] | kept[1] | kept[2];
        select(all.count_ones() == 3, all, 0)
    }

    /// Tries every symbol for the first cell, which is quicker than a branch on those it has.
    #[inline(always)]
    fn three_of_nine(self, [first, second, third]: [u32; 3]) -> [u64; 3] {
        let total = self.total.min(MAX_OF_THREE + 1);
        let repeats = &REPEATS[select(self.is_distinct, total, MAX_OF_THREE + 1)];
        let [seconds, thirds] =
            [second, third].map(|symbols| mirrored(symbols.into(), total, 9) as u32);
        let mut kept = [0; 3];
        for (symbol, repeats) in repeats.iter().enumerate() {
            let allowed = !repeats & (first >> symbol & 1).wrapping_neg();
            let fits = second & thirds >> symbol & allowed;
            kept[0] |= u32::from(fits != 0) << symbol;
            kept[1] |= fits;
            kept[2] |= third & seconds >> symbol & allowed;
        }
        kept.map(u64::from)
    }

    #[inline(always)]
    fn three_of_any(self, [first, second, third]: [u64; 3]) -> [u64; 3] {
        let mut kept = [0; 3];
        for symbol in ones(first & only(self.total + 1).wrapping_sub(1)) {
            let (rest, repeats) = (
                self.total - symbol,
                select(self.is_distinct, repeats(self.total, symbol), 0),
            );
            let fits = second & mirrored(third, rest, self.order) & !repeats;
            kept[0] |= u64::from(fits != 0) << symbol;
            kept[1] |= fits;
            kept[2] |= mirrored(fits, rest, self.order);
        }
        kept
    }

    /// By the bounds, and for distinct cells by the sets of symbols that have the total.
    #[inline(always)]
    fn many(self, cells: &mut [u64]) -> u64 {
        let (least, most) = cells.iter().fold((0, 0_usize), |(least, most), &symbols| {
            let [low, high] = ends(symbols);
            (least + low, most + high)
        });
        let (Some(above), Some(below)) =
            (self.total.checked_sub(least), most.checked_sub(self.total))
        else {
            cells.fill(0);
            return 0;
        };
        let (mut once, mut twice) = (0, 0);
        for symbols in cells.iter_mut() {
            let [low, high] = ends(*symbols);
            *symbols &=
                only(low + above + 1).wrapping_sub(1) & u64::MAX << high.saturating_sub(below);
            (once, twice) = (once | *symbols, twice | once & *symbols);
        }
        let Some(table) = Combinations::of_order(self.order).filter(|_| self.is_distinct) else {
            return 0;
        };
        let (mut allowed, mut needed) = (0, u64::MAX);
        for &set in table.with(cells.len(), self.total) {
            let set = u64::from(set);
            let fits = set & !once == 0;
            allowed |= select(fits, set, 0);
            needed &= select(fits, set, u64::MAX);
        }
        for symbols in cells {
            let hidden = *symbols & needed & !twice;
            *symbols = allowed & select(hidden == 0, *symbols, hidden);
        }
        needed
    }
}
