//! Short searches in text, inlined into the readers.
//!
//! Fields are tens of bytes long, where a call into `memchr` costs more than the search.

use super::{Gather, MAX_LANES, Scalar, Simd};
use crate::support::bits::bytes_as_bits;

/// A set of ASCII bytes.
#[derive(Clone, Debug)]
pub(crate) struct ByteSet {
    /// For each low nibble, a bit for each high nibble that is in the set with it.
    by_low_nibble: [u8; 16],
    /// For each low nibble its only member, if none has two. That test takes half the steps.
    sole_members: Option<[u8; 16]>,
}

const HIGH_NIBBLE_BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

impl ByteSet {
    /// Bytes outside ASCII are left out.
    pub fn new(bytes: impl IntoIterator<Item = u8>) -> Self {
        let mut by_low_nibble = [0_u8; 16];
        for byte in bytes {
            by_low_nibble[usize::from(byte & 15)] |= HIGH_NIBBLE_BITS[usize::from(byte >> 4)];
        }
        // A nibble without a member gets a byte that does not end in it.
        let sole_member = |low: usize| match by_low_nibble[low] {
            0 => !(low as u8),
            bit => (bit.ilog2() as u8) << 4 | low as u8,
        };
        let has_sole_members = by_low_nibble.iter().all(|bits| bits.count_ones() <= 1);
        Self {
            by_low_nibble,
            sole_members: has_sole_members.then(|| std::array::from_fn(sole_member)),
        }
    }

    /// Whether the quicker test applies.
    #[inline(always)]
    pub fn has_sole_members(&self) -> bool {
        self.sole_members.is_some()
    }

    #[inline(always)]
    pub fn contains(&self, byte: u8) -> bool {
        self.by_low_nibble[usize::from(byte & 15)] & HIGH_NIBBLE_BITS[usize::from(byte >> 4)] != 0
    }
}

/// Bytes to compare with the start of many texts. Mostly one vector holds them.
pub(crate) struct Prefix {
    /// With room to load a vector.
    padded: Vec<u8>,
    length: usize,
    /// The lanes that count, if they are no more than 64.
    lanes: u64,
}

impl Prefix {
    pub fn new(bytes: &[u8]) -> Self {
        Self {
            padded: [bytes, &[0; MAX_LANES]].concat(),
            length: bytes.len(),
            lanes: !u64::MAX.unbounded_shl(bytes.len() as u32),
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.length
    }
}

/// Searches that every back end has, the scalar one included.
pub(crate) trait Scan: Gather {
    /// Whether the first `length` bytes, at least one, exist and are all in the set.
    #[inline(always)]
    fn starts_with_run(self, text: &[u8], length: usize, set: &ByteSet) -> bool {
        self.all_start_with_run([text], length, set)
    }
    /// The same for several texts, with one test for all.
    fn all_start_with_run<const N: usize>(
        self,
        texts: [&[u8]; N],
        length: usize,
        set: &ByteSet,
    ) -> bool;
    /// What follows the prefix, if the text starts with it.
    fn strip<'a>(self, text: &'a [u8], prefix: &Prefix) -> Option<&'a [u8]>;
    /// The index of the first of these bytes, or the text's length.
    fn find<const N: usize>(self, text: &[u8], needles: [u8; N]) -> usize;
    /// Replaces each byte, which must be ASCII, by the table's entry for its low nibble.
    fn translate(self, bytes: &mut [u8], table: &[u8; 16]);
    /// Bit `i` is byte `i`, if every byte is 0 or 1.
    fn flags(self, bytes: &[u8; 64]) -> Option<u64>;
}

impl Scan for Scalar {
    #[inline]
    fn all_start_with_run<const N: usize>(
        self,
        texts: [&[u8]; N],
        length: usize,
        set: &ByteSet,
    ) -> bool {
        let is_run = |run: &[u8]| run.iter().all(|&byte| set.contains(byte));
        texts
            .iter()
            .all(|text| text.get(..length).is_some_and(is_run))
    }

    #[inline]
    fn strip<'a>(self, text: &'a [u8], prefix: &Prefix) -> Option<&'a [u8]> {
        text.strip_prefix(&prefix.padded[..prefix.length])
    }

    #[inline]
    fn find<const N: usize>(self, text: &[u8], needles: [u8; N]) -> usize {
        text.iter()
            .position(|byte| needles.contains(byte))
            .unwrap_or(text.len())
    }

    #[inline]
    fn translate(self, bytes: &mut [u8], table: &[u8; 16]) {
        bytes
            .iter_mut()
            .for_each(|byte| *byte = table[usize::from(*byte & 15)]);
    }

    #[inline]
    fn flags(self, bytes: &[u8; 64]) -> Option<u64> {
        let (mut flags, mut all) = (0, 0);
        for (index, &word) in bytes.as_chunks().0.iter().enumerate() {
            let word = u64::from_le_bytes(word);
            flags |= bytes_as_bits(word) << (8 * index);
            all |= word;
        }
        (all & 0xFEFE_FEFE_FEFE_FEFE == 0).then_some(flags)
    }
}

impl<S: Simd> Scan for S {
    #[inline(always)]
    fn all_start_with_run<const N: usize>(
        self,
        texts: [&[u8]; N],
        length: usize,
        set: &ByteSet,
    ) -> bool {
        let mut strangers = self.splat(0);
        for text in texts {
            if text.len() < length.max(S::LANES) {
                return Scalar.all_start_with_run(texts, length, set);
            }
            strangers = self.or(strangers, strangers_at(self, text, set));
            // From the end, so that the vectors overlap the first one and never pass the run.
            let mut end = length;
            while end > S::LANES {
                end -= S::LANES;
                strangers = self.or(strangers, strangers_at(self, &text[end..], set));
            }
        }
        let wanted = u64::MAX >> (64 - length.clamp(1, S::LANES));
        self.equal_lanes(strangers, self.splat(0)) & wanted == wanted
    }

    #[inline(always)]
    fn strip<'a>(self, text: &'a [u8], prefix: &Prefix) -> Option<&'a [u8]> {
        if prefix.length > S::LANES || text.len() < S::LANES {
            return Scalar.strip(text, prefix);
        }
        let equal = self.equal_lanes(self.load(text), self.load(&prefix.padded));
        (!equal & prefix.lanes == 0).then(|| &text[prefix.length..])
    }

    #[inline(always)]
    fn find<const N: usize>(self, text: &[u8], needles: [u8; N]) -> usize {
        let mut start = 0;
        while start + S::LANES <= text.len() {
            let bytes = self.load(&text[start..]);
            let mut hits = 0;
            for needle in needles {
                hits |= self.equal_lanes(bytes, self.splat(needle));
            }
            if hits != 0 {
                return start + hits.trailing_zeros() as usize;
            }
            start += S::LANES;
        }
        start + Scalar.find(&text[start..], needles)
    }

    #[inline(always)]
    fn translate(self, bytes: &mut [u8], table: &[u8; 16]) {
        let mut vectors = bytes.chunks_exact_mut(S::LANES);
        for vector in &mut vectors {
            self.store(self.shuffle(self.table(table), self.load(vector)), vector);
        }
        Scalar.translate(vectors.into_remainder(), table);
    }

    #[inline(always)]
    fn flags(self, bytes: &[u8; 64]) -> Option<u64> {
        let (one, mut all, mut flags) = (self.splat(1), self.splat(1), 0);
        for index in 0..64 / S::LANES {
            let vector = self.load(&bytes[index * S::LANES..]);
            flags |= self.equal_lanes(vector, one) << (index * S::LANES);
            all = self.or(all, vector);
        }
        (self.equal_lanes(all, one) == u64::MAX >> (64 - S::LANES)).then_some(flags)
    }
}

/// Nonzero in each lane whose byte is not in the set.
#[inline(always)]
fn strangers_at<S: Simd>(simd: S, text: &[u8], set: &ByteSet) -> S::Bytes {
    let bytes = simd.load(text);
    if let Some(members) = &set.sole_members {
        return simd.xor(bytes, simd.shuffle(simd.table(members), bytes));
    }
    let by_low = simd.shuffle(simd.table(&set.by_low_nibble), bytes);
    let by_high = simd.shuffle(simd.table(&HIGH_NIBBLE_BITS), simd.high_nibbles(bytes));
    let one = simd.splat(1);
    simd.xor(simd.min(simd.and(by_low, by_high), one), one)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Backend, dispatch};

    #[test]
    fn a_run_is_judged_by_every_byte_in_it_and_none_after() {
        let sets = [&b".0123456789x"[..], b".0123456789"];
        for (backend, members) in Backend::available()
            .into_iter()
            .flat_map(|backend| sets.map(|set| (backend, set)))
        {
            let set = ByteSet::new(members.iter().copied());
            for (length, total) in [
                (16, 16),
                (16, 99),
                (36, 99),
                (64, 64),
                (81, 81),
                (81, 99),
                (256, 258),
            ] {
                for place in 0..total {
                    let mut text = vec![b'.'; total];
                    for byte in 0..=u8::MAX {
                        text[place] = byte;
                        let found =
                            dispatch!(backend, |cpu| cpu.starts_with_run(&text, length, &set));
                        assert_eq!(
                            found,
                            place >= length || members.contains(&byte),
                            "{backend} {place} {byte}"
                        );
                    }
                }
            }
            assert!(!dispatch!(backend, |cpu| cpu.starts_with_run(
                &[b'.'; 80],
                81,
                &set
            )));
        }
    }

    #[test]
    fn finds_the_first_needle_anywhere() {
        for backend in Backend::available() {
            for place in 0..=150 {
                let mut text = vec![b'a'; 150];
                text[place..].fill(if place % 2 == 0 { b',' } else { b'\n' });
                assert_eq!(
                    dispatch!(backend, |cpu| cpu.find(&text, [b',', b'\n'])),
                    place,
                    "{backend}"
                );
            }
        }
    }
}
