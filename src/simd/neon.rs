//! The AArch64 back end.

use std::arch::aarch64::*;
use std::arch::asm;

use super::bytes::byte_vector;
use super::words::word_vector;
use super::{Widths, token};

token!(Neon if is_aarch64_feature_detected finds "neon");

impl Widths for Neon {
    type Wide = X4;
    type Narrow = X4;
}

/// NEON has no instruction that gathers a bit from each lane, so lanes are weighted and summed.
const LANE_BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];

byte_vector! {
    uint8x16_t for Neon,
    methods: [
        and = vandq_u8,
        or = vorrq_u8,
        xor = veorq_u8,
        add = vaddq_u8,
        add_saturating = vqaddq_u8,
        min = vminq_u8,
        shuffle = shuffle_as_x86,
        zip_low = vzip1q_u8,
        zip_high = vzip2q_u8,
    ],
    splat(byte) => vdupq_n_u8(byte),
    table(bytes) => vld1q_u8(bytes.as_ptr()),
    load_groups(rows, first, offset) => vld1q_u8(rows.start(first).add(offset)),
    high_nibbles(bytes) => vshrq_n_u8::<4>(bytes),
    equal_lanes(left, right) => {
        let bits = vandq_u8(vceqq_u8(left, right), vld1q_u8(LANE_BITS.as_ptr()));
        u64::from(vaddv_u8(vget_low_u8(bits))) | u64::from(vaddv_u8(vget_high_u8(bits))) << 8
    },
    pin(bytes) => {
        let mut bytes = bytes;
        asm!("/* {:v} */", inout(vreg) bytes, options(nomem, nostack, preserves_flags));
        bytes
    },
}

word_vector! {
    X4(uint32x4_t) for Neon,
    operators: [
        BitAnd::bitand = vandq_u32,
        BitOr::bitor = vorrq_u32,
        BitXor::bitxor = veorq_u32,
        Add::add = vaddq_u32,
        Sub::sub = vsubq_u32,
    ],
    splat(word) => vdupq_n_u32(word),
    top_bits(words) =>
        vaddvq_u32(vshlq_u32(vshrq_n_u32::<31>(words), vld1q_s32([0, 1, 2, 3].as_ptr()))),
    where_zero(words) => vceqzq_u32(words),
    where_zero_bytes(words) => vreinterpretq_u32_u8(vceqzq_u8(vreinterpretq_u8_u32(words))),
    max_bytes = max_bytes,
    Shl::shl(words, bits) => vshlq_u32(words, vdupq_n_s32(bits)),
    Shr::shr(words, bits) => vshlq_u32(words, vdupq_n_s32(-bits)),
}

/// NEON gives 0 for any index above 15, where x86 ignores bits 4 to 6.
#[inline]
#[target_feature(enable = "neon")]
fn shuffle_as_x86(table: uint8x16_t, indices: uint8x16_t) -> uint8x16_t {
    vqtbl1q_u8(table, vandq_u8(indices, vdupq_n_u8(0x8F)))
}

#[inline]
#[target_feature(enable = "neon")]
fn max_bytes(left: uint32x4_t, right: uint32x4_t) -> uint32x4_t {
    vreinterpretq_u32_u8(vmaxq_u8(
        vreinterpretq_u8_u32(left),
        vreinterpretq_u8_u32(right),
    ))
}
