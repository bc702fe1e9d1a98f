//! Short searches in text, inlined into the readers.
//!
//! Fields are tens of bytes long, where a call into `memchr` costs more than the search.

use super::{Scalar, Simd};

/// A set of ASCII bytes.
#[derive(Clone, Debug)]
pub(crate) struct ByteSet {
    /// For each low nibble, a bit for each high nibble that is in the set with it.
    by_low_nibble: [u8; 16],
}

const HIGH_NIBBLE_BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

impl ByteSet {
    /// Bytes outside ASCII are left out.
    pub fn new(bytes: impl IntoIterator<Item = u8>) -> Self {
        let mut by_low_nibble = [0; 16];
        for byte in bytes {
            by_low_nibble[usize::from(byte & 15)] |= HIGH_NIBBLE_BITS[usize::from(byte >> 4)];
        }
        Self { by_low_nibble }
    }

    /// Nonzero for a member.
    #[inline(always)]
    fn membership(&self, byte: u8) -> u8 {
        self.by_low_nibble[usize::from(byte & 15)] & HIGH_NIBBLE_BITS[usize::from(byte >> 4)]
    }
}

/// Searches that every back end has, the scalar one included.
pub(crate) trait Scan: Copy {
    /// Whether the first `length` bytes exist and are all in the set.
    fn starts_with_run(self, text: &[u8], length: usize, set: &ByteSet) -> bool;
    /// The index of the first of these bytes, or the text's length.
    fn find<const N: usize>(self, text: &[u8], needles: [u8; N]) -> usize;
    /// Replaces each byte, which must be ASCII, by the table's entry for its low nibble.
    fn translate(self, bytes: &mut [u8], table: &[u8; 16]);
}

impl Scan for Scalar {
    #[inline]
    fn starts_with_run(self, text: &[u8], length: usize, set: &ByteSet) -> bool {
        text.get(..length)
            .is_some_and(|run| run.iter().all(|&byte| set.membership(byte) != 0))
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
}

impl<S: Simd> Scan for S {
    #[inline(always)]
    fn starts_with_run(self, text: &[u8], length: usize, set: &ByteSet) -> bool {
        if text.len() < length.max(S::LANES) {
            return Scalar.starts_with_run(text, length, set);
        }
        let zero = self.splat(0);
        let mut members = memberships(self, text, set);
        if length < S::LANES {
            return self.equal_lanes(members, zero).trailing_zeros() as usize >= length;
        }
        // From the end, so that the vectors overlap the first one and never pass the run.
        let mut end = length;
        while end > S::LANES {
            end -= S::LANES;
            members = self.min(members, memberships(self, &text[end..], set));
        }
        self.equal_lanes(members, zero) == 0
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
}

#[inline(always)]
fn memberships<S: Simd>(simd: S, text: &[u8], set: &ByteSet) -> S::Bytes {
    let bytes = simd.load(text);
    let by_low = simd.shuffle(simd.table(&set.by_low_nibble), bytes);
    simd.and(
        by_low,
        simd.shuffle(simd.table(&HIGH_NIBBLE_BITS), simd.high_nibbles(bytes)),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Backend, dispatch};

    #[test]
    fn a_run_is_judged_by_every_byte_in_it_and_none_after() {
        let members = b".0123456789x";
        let set = ByteSet::new(*members);
        for backend in Backend::available() {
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
