//! The x86-64 back ends.

use std::arch::asm;
use std::arch::x86_64::*;

use super::bytes::byte_vector;
use super::words::word_vector;
use super::{Rows, Simd, Widths, token};

token!(Ssse3 if is_x86_feature_detected finds "ssse3");
token!(Avx2 if is_x86_feature_detected finds "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");
token!(Avx512 if is_x86_feature_detected finds
    "avx512f", "avx512bw", "avx512dq", "avx512vl", "avx2", "bmi1", "bmi2", "lzcnt", "popcnt");

/// SSE2 is part of x86-64, so any token will do for it.
#[derive(Clone, Copy)]
pub(crate) struct Sse2;

impl<S: Simd> From<S> for Sse2 {
    fn from(_: S) -> Self {
        Self
    }
}

impl Widths for Ssse3 {
    type Wide = X4;
    type Narrow = X4;
}

impl Widths for Avx2 {
    type Wide = X8;
    type Narrow = X4;
}

impl Widths for Avx512 {
    type Wide = X16;
    type Narrow = X4;
}

byte_vector! {
    __m128i for Ssse3,
    methods: [
        and = _mm_and_si128,
        or = _mm_or_si128,
        xor = _mm_xor_si128,
        add = _mm_add_epi8,
        add_saturating = _mm_adds_epu8,
        min = _mm_min_epu8,
        shuffle = _mm_shuffle_epi8,
        zip_low = _mm_unpacklo_epi8,
        zip_high = _mm_unpackhi_epi8,
    ],
    splat(byte) => _mm_set1_epi8(byte as i8),
    table(bytes) => _mm_loadu_si128(bytes.as_ptr().cast()),
    load_groups(rows, first, offset) => group(rows, first, offset),
    high_nibbles(bytes) => _mm_and_si128(_mm_srli_epi16::<4>(bytes), _mm_set1_epi8(15)),
    equal_lanes(left, right) => u64::from(_mm_movemask_epi8(_mm_cmpeq_epi8(left, right)) as u32),
    pin(bytes) => {
        let mut bytes = bytes;
        asm!("/* {} */", inout(xmm_reg) bytes, options(nomem, nostack, preserves_flags));
        bytes
    },
}

byte_vector! {
    __m256i for Avx2,
    methods: [
        and = _mm256_and_si256,
        or = _mm256_or_si256,
        xor = _mm256_xor_si256,
        add = _mm256_add_epi8,
        add_saturating = _mm256_adds_epu8,
        min = _mm256_min_epu8,
        shuffle = _mm256_shuffle_epi8,
        zip_low = _mm256_unpacklo_epi8,
        zip_high = _mm256_unpackhi_epi8,
    ],
    splat(byte) => _mm256_set1_epi8(byte as i8),
    table(bytes) => _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes.as_ptr().cast())),
    load_groups(rows, first, offset) =>
        _mm256_set_m128i(group(rows, first + 16, offset), group(rows, first, offset)),
    high_nibbles(bytes) => _mm256_and_si256(_mm256_srli_epi16::<4>(bytes), _mm256_set1_epi8(15)),
    equal_lanes(left, right) =>
        u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(left, right)) as u32),
    pin(bytes) => pin_avx(bytes),
}

byte_vector! {
    __m512i for Avx512,
    methods: [
        and = _mm512_and_si512,
        or = _mm512_or_si512,
        xor = _mm512_xor_si512,
        add = _mm512_add_epi8,
        add_saturating = _mm512_adds_epu8,
        min = _mm512_min_epu8,
        shuffle = _mm512_shuffle_epi8,
        zip_low = _mm512_unpacklo_epi8,
        zip_high = _mm512_unpackhi_epi8,
    ],
    splat(byte) => _mm512_set1_epi8(byte as i8),
    table(bytes) => _mm512_broadcast_i32x4(_mm_loadu_si128(bytes.as_ptr().cast())),
    load_groups(rows, first, offset) => {
        let bytes = _mm512_castsi128_si512(group(rows, first, offset));
        let bytes = _mm512_inserti32x4::<1>(bytes, group(rows, first + 16, offset));
        let bytes = _mm512_inserti32x4::<2>(bytes, group(rows, first + 32, offset));
        _mm512_inserti32x4::<3>(bytes, group(rows, first + 48, offset))
    },
    high_nibbles(bytes) => _mm512_and_si512(_mm512_srli_epi16::<4>(bytes), _mm512_set1_epi8(15)),
    equal_lanes(left, right) => _mm512_cmpeq_epi8_mask(left, right),
    pin(bytes) => pin_avx512(bytes),
}

word_vector! {
    X4(__m128i) for Sse2,
    operators: [
        BitAnd::bitand = _mm_and_si128,
        BitOr::bitor = _mm_or_si128,
        BitXor::bitxor = _mm_xor_si128,
        Add::add = _mm_add_epi32,
        Sub::sub = _mm_sub_epi32,
    ],
    splat(word) => _mm_set1_epi32(word as i32),
    top_bits(words) => _mm_movemask_ps(_mm_castsi128_ps(words)) as u32,
    where_zero(words) => _mm_cmpeq_epi32(words, _mm_setzero_si128()),
    where_zero_bytes(words) => _mm_cmpeq_epi8(words, _mm_setzero_si128()),
    max_bytes = _mm_max_epu8,
    Shl::shl(words, bits) => _mm_sll_epi32(words, _mm_cvtsi32_si128(bits)),
    Shr::shr(words, bits) => _mm_srl_epi32(words, _mm_cvtsi32_si128(bits)),
}

word_vector! {
    X8(__m256i) for Avx2,
    operators: [
        BitAnd::bitand = _mm256_and_si256,
        BitOr::bitor = _mm256_or_si256,
        BitXor::bitxor = _mm256_xor_si256,
        Add::add = _mm256_add_epi32,
        Sub::sub = _mm256_sub_epi32,
    ],
    splat(word) => _mm256_set1_epi32(word as i32),
    top_bits(words) => _mm256_movemask_ps(_mm256_castsi256_ps(words)) as u32,
    where_zero(words) => _mm256_cmpeq_epi32(words, _mm256_setzero_si256()),
    where_zero_bytes(words) => _mm256_cmpeq_epi8(words, _mm256_setzero_si256()),
    max_bytes = _mm256_max_epu8,
    Shl::shl(words, bits) => _mm256_sll_epi32(words, _mm_cvtsi32_si128(bits)),
    Shr::shr(words, bits) => _mm256_srl_epi32(words, _mm_cvtsi32_si128(bits)),
}

word_vector! {
    X16(__m512i) for Avx512,
    operators: [
        BitAnd::bitand = _mm512_and_epi32,
        BitOr::bitor = _mm512_or_epi32,
        BitXor::bitxor = _mm512_xor_epi32,
        Add::add = _mm512_add_epi32,
        Sub::sub = _mm512_sub_epi32,
    ],
    splat(word) => _mm512_set1_epi32(word as i32),
    top_bits(words) => u32::from(_mm512_movepi32_mask(words)),
    where_zero(words) => _mm512_movm_epi32(_mm512_testn_epi32_mask(words, words)),
    where_zero_bytes(words) => _mm512_movm_epi8(_mm512_testn_epi8_mask(words, words)),
    max_bytes = _mm512_max_epu8,
    Shl::shl(words, bits) => _mm512_sll_epi32(words, _mm_cvtsi32_si128(bits)),
    Shr::shr(words, bits) => _mm512_srl_epi32(words, _mm_cvtsi32_si128(bits)),
}

/// The 16 bytes at `offset` in a row.
///
/// # Safety
/// They must exist.
#[inline(always)]
unsafe fn group(rows: impl Rows, row: usize, offset: usize) -> __m128i {
    // SAFETY: the caller vouches for the bounds, and every x86-64 has SSE2.
    unsafe { _mm_loadu_si128(rows.start(row).add(offset).cast()) }
}

/// Assembly may name a wide register only in a function that itself has the feature.
#[inline]
#[target_feature(enable = "avx")]
fn pin_avx(mut bytes: __m256i) -> __m256i {
    // SAFETY: the assembly is only a comment.
    unsafe { asm!("/* {} */", inout(ymm_reg) bytes, options(nomem, nostack, preserves_flags)) };
    bytes
}

#[inline]
#[target_feature(enable = "avx512f")]
fn pin_avx512(mut bytes: __m512i) -> __m512i {
    // SAFETY: the assembly is only a comment.
    unsafe { asm!("/* {} */", inout(zmm_reg) bytes, options(nomem, nostack, preserves_flags)) };
    bytes
}
