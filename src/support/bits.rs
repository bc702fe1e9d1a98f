//! A word as a set.

/// The positions of a word's set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(set: impl Into<u64>) -> impl Iterator<Item = usize> + Clone {
    let mut set = set.into();
    std::iter::from_fn(move || {
        let member = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

/// Bit `i` is byte `i` of a word whose bytes are 0 or 1. The product has them in its top byte.
#[inline(always)]
pub(crate) fn bytes_as_bits(word: u64) -> u64 {
    word.wrapping_mul(0x0102_0408_1020_4080) >> 56
}
