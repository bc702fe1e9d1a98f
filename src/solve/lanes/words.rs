//! Vectors of 32-bit words, one type per register width.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

use crate::simd::Scalar;

/// The most words in any back end's vector.
pub(super) const MAX_LANES: usize = 16;

/// A vector of `u32`. Making one takes a CPU token, so having one proves that its operations run.
/// Arithmetic wraps.
pub(in crate::solve) trait Words:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    type Cpu: Copy;
    const LANES: usize;

    fn splat(cpu: Self::Cpu, word: u32) -> Self;
    /// Reads the first `LANES` words.
    fn load(cpu: Self::Cpu, words: &[u32]) -> Self;
    /// Writes the first `LANES` words.
    fn store(self, words: &mut [u32]);
    /// The top bit of each lane, lane 0 lowest.
    fn top_bits(self) -> u32;
    /// All ones in the lanes that are zero, and zero in the others.
    fn where_zero(self) -> Self;

    /// The set of lanes that are zero.
    #[inline(always)]
    fn zero_lanes(self) -> u32 {
        self.where_zero().top_bits()
    }
}

/// The vectors of a back end.
pub(super) trait Widths: Copy {
    /// Does the most work in a given time.
    type Wide: Words<Cpu: From<Self>>;
    /// Finishes one lane soonest.
    type Narrow: Words<Cpu: From<Self>>;
}

impl Widths for Scalar {
    type Wide = std::num::Wrapping<u32>;
    type Narrow = Self::Wide;
}

impl Words for std::num::Wrapping<u32> {
    type Cpu = Scalar;
    const LANES: usize = 1;

    #[inline(always)]
    fn splat(_: Scalar, word: u32) -> Self {
        Self(word)
    }

    #[inline(always)]
    fn load(_: Scalar, words: &[u32]) -> Self {
        Self(words[0])
    }

    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        words[0] = self.0;
    }

    #[inline(always)]
    fn top_bits(self) -> u32 {
        self.0 >> 31
    }

    #[inline(always)]
    fn where_zero(self) -> Self {
        -Self(u32::from(self.0 == 0))
    }
}

/// Defines a vector type from its intrinsics, which the token `$cpu` must all allow.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! vector {
    (
        $name:ident($raw:ty; $lanes:literal) for $cpu:ty,
        splat: $splat:expr,
        top_bits: |$lanes_in:ident| $top_bits:expr,
        where_zero: |$tested:ident| $where_zero:expr,
        operators: [$($operator:ident::$method:ident = $intrinsic:ident),+],
        shifts: [$($shift:ident::$shift_method:ident = |$words:ident, $bits:ident| $shifted:expr),+] $(,)?
    ) => {
        #[derive(Clone, Copy)]
        pub struct $name($raw);

        impl Words for $name {
            type Cpu = $cpu;
            const LANES: usize = $lanes;

            #[inline(always)]
            fn splat(_: $cpu, word: u32) -> Self {
                // SAFETY: the token proves the features.
                Self(unsafe { $splat(word as _) })
            }

            #[inline(always)]
            fn load(_: $cpu, words: &[u32]) -> Self {
                // SAFETY: the slice is as long as the vector, for which any bits are valid.
                Self(unsafe { words[..$lanes].as_ptr().cast::<$raw>().read_unaligned() })
            }

            #[inline(always)]
            fn store(self, words: &mut [u32]) {
                // SAFETY: the slice is as long as the vector.
                unsafe { words[..$lanes].as_mut_ptr().cast::<$raw>().write_unaligned(self.0) }
            }

            #[inline(always)]
            fn top_bits(self) -> u32 {
                let $lanes_in = self.0;
                // SAFETY: `self` was made with a token that proves the features.
                (unsafe { $top_bits }) as _
            }

            #[inline(always)]
            fn where_zero(self) -> Self {
                let $tested = self.0;
                // SAFETY: `self` was made with a token that proves the features.
                Self(unsafe { $where_zero })
            }
        }

        $(impl $operator for $name {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: `self` was made with a token that proves the features.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        })+

        $(impl $shift<usize> for $name {
            type Output = Self;

            #[inline(always)]
            fn $shift_method(self, bits: usize) -> Self {
                let ($words, $bits) = (self.0, bits as i32);
                // SAFETY: `self` was made with a token that proves the features.
                Self(unsafe { $shifted })
            }
        })+

        impl Not for $name {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                // SAFETY: `self` was made with a token that proves the features.
                self ^ Self(unsafe { $splat(!0) })
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::*;
    use crate::simd::{Avx2, Avx512, Ssse3};

    /// SSE2 is part of x86-64, so any token will do for it.
    macro_rules! widths {
        ($($cpu:ty => $wide:ty),+) => {$(
            impl Widths for $cpu {
                type Wide = $wide;
                type Narrow = X4;
            }

            impl From<$cpu> for Sse2 {
                fn from(_: $cpu) -> Self {
                    Self
                }
            }
        )+};
    }

    #[derive(Clone, Copy)]
    pub struct Sse2;

    widths!(Ssse3 => X4, Avx2 => X8, Avx512 => X16);

    vector! {
        X4(__m128i; 4) for Sse2,
        splat: _mm_set1_epi32,
        top_bits: |words| _mm_movemask_ps(_mm_castsi128_ps(words)),
        where_zero: |words| _mm_cmpeq_epi32(words, _mm_setzero_si128()),
        operators: [
            BitAnd::bitand = _mm_and_si128,
            BitOr::bitor = _mm_or_si128,
            BitXor::bitxor = _mm_xor_si128,
            Add::add = _mm_add_epi32,
            Sub::sub = _mm_sub_epi32
        ],
        shifts: [
            Shl::shl = |words, bits| _mm_sll_epi32(words, _mm_cvtsi32_si128(bits)),
            Shr::shr = |words, bits| _mm_srl_epi32(words, _mm_cvtsi32_si128(bits))
        ],
    }

    vector! {
        X8(__m256i; 8) for Avx2,
        splat: _mm256_set1_epi32,
        top_bits: |words| _mm256_movemask_ps(_mm256_castsi256_ps(words)),
        where_zero: |words| _mm256_cmpeq_epi32(words, _mm256_setzero_si256()),
        operators: [
            BitAnd::bitand = _mm256_and_si256,
            BitOr::bitor = _mm256_or_si256,
            BitXor::bitxor = _mm256_xor_si256,
            Add::add = _mm256_add_epi32,
            Sub::sub = _mm256_sub_epi32
        ],
        shifts: [
            Shl::shl = |words, bits| _mm256_sll_epi32(words, _mm_cvtsi32_si128(bits)),
            Shr::shr = |words, bits| _mm256_srl_epi32(words, _mm_cvtsi32_si128(bits))
        ],
    }

    vector! {
        X16(__m512i; 16) for Avx512,
        splat: _mm512_set1_epi32,
        top_bits: |words| _mm512_movepi32_mask(words),
        where_zero: |words| _mm512_movm_epi32(_mm512_testn_epi32_mask(words, words)),
        operators: [
            BitAnd::bitand = _mm512_and_epi32,
            BitOr::bitor = _mm512_or_epi32,
            BitXor::bitxor = _mm512_xor_epi32,
            Add::add = _mm512_add_epi32,
            Sub::sub = _mm512_sub_epi32
        ],
        shifts: [
            Shl::shl = |words, bits| _mm512_sll_epi32(words, _mm_cvtsi32_si128(bits)),
            Shr::shr = |words, bits| _mm512_srl_epi32(words, _mm_cvtsi32_si128(bits))
        ],
    }
}

#[cfg(target_arch = "aarch64")]
mod neon {
    use std::arch::aarch64::*;

    use super::*;
    use crate::simd::Neon;

    impl Widths for Neon {
        type Wide = X4;
        type Narrow = X4;
    }

    vector! {
        X4(uint32x4_t; 4) for Neon,
        splat: vdupq_n_u32,
        top_bits: |words| {
            vaddvq_u32(vshlq_u32(vshrq_n_u32::<31>(words), vld1q_s32([0, 1, 2, 3].as_ptr())))
        },
        where_zero: |words| vceqzq_u32(words),
        operators: [
            BitAnd::bitand = vandq_u32,
            BitOr::bitor = vorrq_u32,
            BitXor::bitxor = veorq_u32,
            Add::add = vaddq_u32,
            Sub::sub = vsubq_u32
        ],
        shifts: [
            Shl::shl = |words, bits| vshlq_u32(words, vdupq_n_s32(bits)),
            Shr::shr = |words, bits| vshlq_u32(words, vdupq_n_s32(-bits))
        ],
    }
}
