//! A row of a grid, or an order of its columns, in one word.

/// Up to 16 values below 16. The first is the highest, so that words compare as rows do.
///
/// ```text
/// order 9:  0x0000000_000012345    the row . . . . 1 2 3 4 5
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Nibbles(pub u64);

impl Nibbles {
    #[inline(always)]
    pub fn from_fn(order: usize, mut value: impl FnMut(usize) -> usize) -> Self {
        let mut word = 0;
        for position in 0..order {
            word |= (value(position) as u64) << shift(order, position);
        }
        Self(word)
    }

    #[inline(always)]
    pub fn get(self, order: usize, position: usize) -> usize {
        (self.0 >> shift(order, position) & 15) as usize
    }

    /// Exchanges the bits of `mask` with those `distance` bits above them.
    #[inline(always)]
    pub fn exchange(self, mask: u64, distance: usize) -> Self {
        let difference = (self.0 ^ self.0 >> distance) & mask;
        Self(self.0 ^ difference ^ difference << distance)
    }
}

/// The lowest bit of a position's nibble.
#[inline(always)]
pub(super) const fn shift(order: usize, position: usize) -> usize {
    4 * (order - 1 - position)
}

/// A word with the lowest `count` bits set.
#[inline(always)]
pub(super) const fn low_bits(count: usize) -> u64 {
    (1 << count) - 1
}

/// The indices of the set bits, lowest first.
#[inline(always)]
pub(super) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        index
    })
}

/// Sorts two or three values without a branch.
#[inline(always)]
pub(super) fn sorted<T: Copy + Ord, const N: usize>(mut values: [T; N]) -> [T; N] {
    for &at in &[0, 1, 0][..2 * N - 3] {
        let (left, right) = (values[at], values[at + 1]);
        (values[at], values[at + 1]) = (left.min(right), left.max(right));
    }
    values
}
