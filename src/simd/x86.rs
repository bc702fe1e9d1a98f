//! The x86-64 back ends.

use std::arch::asm;
use std::arch::x86_64::*;

use super::token;
use super::vector::{Simd, binary_methods};

token!(Ssse3, is_x86_feature_detected, "ssse3");
token!(
    Avx2,
    is_x86_feature_detected,
    "avx2",
    "bmi1",
    "bmi2",
    "lzcnt",
    "popcnt"
);
token!(
    Avx512,
    is_x86_feature_detected,
    "avx512f",
    "avx512bw",
    "avx512dq",
    "avx512vl",
    "avx2",
    "bmi1",
    "bmi2",
    "lzcnt",
    "popcnt"
);

/// The 16 bytes at `offset` in `rows[row]`.
///
/// # Safety
/// They must exist.
#[inline(always)]
unsafe fn group(rows: &[&[u8]], row: usize, offset: usize) -> __m128i {
    // SAFETY: the caller vouches for the bounds, and every x86-64 has SSE2.
    unsafe { _mm_loadu_si128(rows.get_unchecked(row).as_ptr().add(offset).cast()) }
}

impl Simd for Ssse3 {
    const LANES: usize = 16;
    type Bytes = __m128i;

    binary_methods! {
        and => _mm_and_si128,
        or => _mm_or_si128,
        xor => _mm_xor_si128,
        add => _mm_add_epi8,
        add_saturating => _mm_adds_epu8,
        min => _mm_min_epu8,
        shuffle => _mm_shuffle_epi8,
        zip_low => _mm_unpacklo_epi8,
        zip_high => _mm_unpackhi_epi8,
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self::Bytes {
        // SAFETY: the token proves the features.
        unsafe { _mm_set1_epi8(byte as i8) }
    }

    #[inline(always)]
    fn table(self, bytes: &[u8; 16]) -> Self::Bytes {
        self.load(bytes)
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self::Bytes {
        // SAFETY: the token proves the features, and the slice has a whole vector.
        unsafe { _mm_loadu_si128(bytes[..16].as_ptr().cast()) }
    }

    #[inline(always)]
    unsafe fn load_groups(self, rows: &[&[u8]], first: usize, offset: usize) -> Self::Bytes {
        // SAFETY: the token proves the features, and the caller the bounds.
        unsafe { group(rows, first, offset) }
    }

    #[inline(always)]
    fn store(self, vector: Self::Bytes, bytes: &mut [u8]) {
        // SAFETY: the token proves the features, and the slice has a whole vector.
        unsafe { _mm_storeu_si128(bytes[..16].as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn high_nibbles(self, vector: Self::Bytes) -> Self::Bytes {
        // SAFETY: the token proves the features.
        unsafe { self.and(_mm_srli_epi16::<4>(vector), self.splat(15)) }
    }

    #[inline(always)]
    fn equal_lanes(self, left: Self::Bytes, right: Self::Bytes) -> u64 {
        // SAFETY: the token proves the features.
        unsafe { u64::from(_mm_movemask_epi8(_mm_cmpeq_epi8(left, right)) as u32) }
    }

    #[inline(always)]
    fn pin(self, mut vector: Self::Bytes) -> Self::Bytes {
        // SAFETY: the assembly is only a comment.
        unsafe {
            asm!("/* {} */", inout(xmm_reg) vector, options(nomem, nostack, preserves_flags))
        };
        vector
    }
}

impl Simd for Avx2 {
    const LANES: usize = 32;
    type Bytes = __m256i;

    binary_methods! {
        and => _mm256_and_si256,
        or => _mm256_or_si256,
        xor => _mm256_xor_si256,
        add => _mm256_add_epi8,
        add_saturating => _mm256_adds_epu8,
        min => _mm256_min_epu8,
        shuffle => _mm256_shuffle_epi8,
        zip_low => _mm256_unpacklo_epi8,
        zip_high => _mm256_unpackhi_epi8,
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self::Bytes {
        // SAFETY: the token proves the features.
        unsafe { _mm256_set1_epi8(byte as i8) }
    }

    #[inline(always)]
    fn table(self, bytes: &[u8; 16]) -> Self::Bytes {
        // SAFETY: the token proves the features, and the array has 16 bytes.
        unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes.as_ptr().cast())) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self::Bytes {
        // SAFETY: the token proves the features, and the slice has a whole vector.
        unsafe { _mm256_loadu_si256(bytes[..32].as_ptr().cast()) }
    }

    #[inline(always)]
    unsafe fn load_groups(self, rows: &[&[u8]], first: usize, offset: usize) -> Self::Bytes {
        // SAFETY: the token proves the features, and the caller the bounds.
        unsafe { _mm256_set_m128i(group(rows, first + 16, offset), group(rows, first, offset)) }
    }

    #[inline(always)]
    fn store(self, vector: Self::Bytes, bytes: &mut [u8]) {
        // SAFETY: the token proves the features, and the slice has a whole vector.
        unsafe { _mm256_storeu_si256(bytes[..32].as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn high_nibbles(self, vector: Self::Bytes) -> Self::Bytes {
        // SAFETY: the token proves the features.
        unsafe { self.and(_mm256_srli_epi16::<4>(vector), self.splat(15)) }
    }

    #[inline(always)]
    fn equal_lanes(self, left: Self::Bytes, right: Self::Bytes) -> u64 {
        // SAFETY: the token proves the features.
        unsafe { u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(left, right)) as u32) }
    }
    #[inline(always)]
    fn pin(self, vector: Self::Bytes) -> Self::Bytes {
        #[inline]
        #[target_feature(enable = "avx")]
        fn in_register(mut vector: __m256i) -> __m256i {
            // SAFETY: the assembly is only a comment.
            unsafe {
                asm!("/* {} */", inout(ymm_reg) vector, options(nomem, nostack, preserves_flags))
            };
            vector
        }
        // SAFETY: the token proves the features.
        unsafe { in_register(vector) }
    }
}

impl Simd for Avx512 {
    const LANES: usize = 64;
    type Bytes = __m512i;

    binary_methods! {
        and => _mm512_and_si512,
        or => _mm512_or_si512,
        xor => _mm512_xor_si512,
        add => _mm512_add_epi8,
        add_saturating => _mm512_adds_epu8,
        min => _mm512_min_epu8,
        shuffle => _mm512_shuffle_epi8,
        zip_low => _mm512_unpacklo_epi8,
        zip_high => _mm512_unpackhi_epi8,
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self::Bytes {
        // SAFETY: the token proves the features.
        unsafe { _mm512_set1_epi8(byte as i8) }
    }

    #[inline(always)]
    fn table(self, bytes: &[u8; 16]) -> Self::Bytes {
        // SAFETY: the token proves the features, and the array has 16 bytes.
        unsafe { _mm512_broadcast_i32x4(_mm_loadu_si128(bytes.as_ptr().cast())) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self::Bytes {
        // SAFETY: the token proves the features, and the slice has a whole vector.
        unsafe { _mm512_loadu_si512(bytes[..64].as_ptr().cast()) }
    }

    #[inline(always)]
    unsafe fn load_groups(self, rows: &[&[u8]], first: usize, offset: usize) -> Self::Bytes {
        // SAFETY: the token proves the features, and the caller the bounds.
        unsafe {
            let vector = _mm512_castsi128_si512(group(rows, first, offset));
            let vector = _mm512_inserti32x4::<1>(vector, group(rows, first + 16, offset));
            let vector = _mm512_inserti32x4::<2>(vector, group(rows, first + 32, offset));
            _mm512_inserti32x4::<3>(vector, group(rows, first + 48, offset))
        }
    }

    #[inline(always)]
    fn store(self, vector: Self::Bytes, bytes: &mut [u8]) {
        // SAFETY: the token proves the features, and the slice has a whole vector.
        unsafe { _mm512_storeu_si512(bytes[..64].as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn high_nibbles(self, vector: Self::Bytes) -> Self::Bytes {
        // SAFETY: the token proves the features.
        unsafe { self.and(_mm512_srli_epi16::<4>(vector), self.splat(15)) }
    }

    #[inline(always)]
    fn equal_lanes(self, left: Self::Bytes, right: Self::Bytes) -> u64 {
        // SAFETY: the token proves the features.
        unsafe { _mm512_cmpeq_epi8_mask(left, right) }
    }
}
