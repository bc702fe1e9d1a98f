//! A set of symbols, counted from 0, in a word that is no wider than the order needs.

use num_traits::PrimInt;

pub(super) trait Symbols: PrimInt + Default + Into<u64> {
    fn narrow(set: u64) -> Self;
    fn but_lowest(self) -> Self;
    /// All symbols or none, without a branch.
    fn all_if(condition: bool) -> Self;
}

macro_rules! symbols {
    ($($word:ty),+) => {$(
        impl Symbols for $word {
            #[inline(always)]
            fn narrow(set: u64) -> Self {
                set as Self
            }

            #[inline(always)]
            fn but_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn all_if(condition: bool) -> Self {
                Self::from(condition).wrapping_neg()
            }
        }
    )+};
}

symbols!(u16, u64);
