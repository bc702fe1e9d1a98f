//! Sets as bits.

use std::ops::{BitAnd, BitOrAssign};

use crate::support::bits::bytes_as_bits;
pub(super) use crate::support::bits::ones;

/// A set of the 81 cells.
pub(super) type Cells = u128;

/// The size of a set of nine. Not every x86-64 can count bits.
pub(super) fn count(nine: u16) -> usize {
    static COUNTS: [u8; 512] = {
        let (mut counts, mut bits) = ([0; 512], 0);
        while bits < counts.len() {
            counts[bits] = bits.count_ones() as u8;
            bits += 1;
        }
        counts
    };
    COUNTS[usize::from(nine) % 512].into()
}

pub(super) fn each_cell(cells: Cells) -> impl Iterator<Item = usize> + Clone {
    Set([cells as u64, (cells >> 64) as u64]).into_iter()
}

/// A set of numbers below `64 * WORDS`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Set<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Set<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    pub fn has(&self, number: usize) -> bool {
        self.0[number / 64] >> (number % 64) & 1 == 1
    }

    pub fn insert(&mut self, number: usize) {
        self.0[number / 64] |= 1 << (number % 64);
    }

    pub fn remove(&mut self, number: usize) {
        self.0[number / 64] &= !(1 << (number % 64));
    }
}

impl<const WORDS: usize> BitAnd for Set<WORDS> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> BitOrAssign for Set<WORDS> {
    fn bitor_assign(&mut self, other: Self) {
        (0..WORDS).for_each(|word| self.0[word] |= other.0[word]);
    }
}

impl<const WORDS: usize> IntoIterator for Set<WORDS> {
    type Item = usize;
    type IntoIter = Members<WORDS>;

    fn into_iter(self) -> Members<WORDS> {
        Members {
            bits: self.0[0],
            word: 0,
            set: self,
        }
    }
}

#[derive(Clone)]
pub(super) struct Members<const WORDS: usize> {
    set: Set<WORDS>,
    word: usize,
    bits: u64,
}

impl<const WORDS: usize> Iterator for Members<WORDS> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        while self.bits == 0 {
            self.word += 1;
            self.bits = *self.set.0.get(self.word)?;
        }
        let lowest = self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some(self.word * 64 + lowest)
    }
}

/// Which of the first 81 sets have so many members, which must be some.
#[inline(always)]
pub(super) fn with_count(sets: &[u16], members: usize) -> Cells {
    flagged(sets, |set| {
        let last = (1..members).fold(set, |left, _| left & left.wrapping_sub(1));
        (last != 0) & (last & last.wrapping_sub(1) == 0)
    })
}

/// Which of the first 81 sets pass a test. One without a branch becomes a few vector steps.
#[inline(always)]
pub(super) fn flagged(sets: &[u16], test: impl Fn(u16) -> bool) -> Cells {
    let mut flags = [0u8; 88];
    for (flag, &set) in flags.iter_mut().zip(&sets[..81]) {
        *flag = test(set).into();
    }
    let eight = |flags: &[u8; 8]| bytes_as_bits(u64::from_le_bytes(*flags));
    (flags.as_chunks().0.iter().rev()).fold(0, |all, flags| all << 8 | Cells::from(eight(flags)))
}
