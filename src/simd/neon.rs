//! The AArch64 back end.

use std::arch::aarch64::*;

use super::token;
use super::vector::{Simd, binary_methods};

token!(Neon, is_aarch64_feature_detected, "neon");

/// NEON has no instruction that gathers a bit from each lane, so lanes are weighted and summed.
const LANE_BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];

impl Simd for Neon {
    const LANES: usize = 16;
    type Bytes = uint8x16_t;

    binary_methods! {
        and => vandq_u8,
        or => vorrq_u8,
        xor => veorq_u8,
        add => vaddq_u8,
        add_saturating => vqaddq_u8,
        min => vminq_u8,
        zip_low => vzip1q_u8,
        zip_high => vzip2q_u8,
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self::Bytes {
        // SAFETY: the token proves the features.
        unsafe { vdupq_n_u8(byte) }
    }

    #[inline(always)]
    fn table(self, bytes: &[u8; 16]) -> Self::Bytes {
        self.load(bytes)
    }

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self::Bytes {
        // SAFETY: the token proves the features, and the slice has a whole vector.
        unsafe { vld1q_u8(bytes[..16].as_ptr()) }
    }

    #[inline(always)]
    unsafe fn load_groups(self, rows: &[&[u8]], first: usize, offset: usize) -> Self::Bytes {
        // SAFETY: the token proves the features, and the caller the bounds.
        unsafe { vld1q_u8(rows.get_unchecked(first).as_ptr().add(offset)) }
    }

    #[inline(always)]
    fn store(self, vector: Self::Bytes, bytes: &mut [u8]) {
        // SAFETY: the token proves the features, and the slice has a whole vector.
        unsafe { vst1q_u8(bytes[..16].as_mut_ptr(), vector) }
    }

    #[inline(always)]
    fn high_nibbles(self, vector: Self::Bytes) -> Self::Bytes {
        // SAFETY: the token proves the features.
        unsafe { vshrq_n_u8::<4>(vector) }
    }

    #[inline(always)]
    fn equal_lanes(self, left: Self::Bytes, right: Self::Bytes) -> u64 {
        // SAFETY: the token proves the features.
        unsafe {
            let bits = self.and(vceqq_u8(left, right), self.table(&LANE_BITS));
            u64::from(vaddv_u8(vget_low_u8(bits))) | u64::from(vaddv_u8(vget_high_u8(bits))) << 8
        }
    }

    #[inline(always)]
    fn shuffle(self, table: Self::Bytes, indices: Self::Bytes) -> Self::Bytes {
        // SAFETY: the token proves the features.
        unsafe { vqtbl1q_u8(table, self.and(indices, self.splat(0x8F))) }
    }
}
