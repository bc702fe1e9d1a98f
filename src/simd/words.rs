//! Vectors of 32-bit words, for the solver.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

use super::{MAX_LANES, Scalar};

/// The most words in any back end's vector.
pub(crate) const MAX_WORDS: usize = MAX_LANES / 4;

/// A vector of `u32`. Making one takes a CPU token, so having one proves that its operations run.
/// Arithmetic wraps.
pub(crate) trait Words:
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
    /// The same for each byte.
    fn where_zero_bytes(self) -> Self;
    /// The larger of each two bytes.
    fn max_bytes(self, other: Self) -> Self;

    /// The set of lanes that are zero.
    #[inline(always)]
    fn zero_lanes(self) -> u32 {
        self.where_zero().top_bits()
    }
}

/// The word vectors of a back end.
pub(crate) trait Widths: Copy {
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

    #[inline(always)]
    fn where_zero_bytes(self) -> Self {
        const LOW: u32 = 0x7F7F_7F7F;
        Self((!(((self.0 & LOW) + LOW) | self.0 | LOW) >> 7) * 0xFF)
    }

    #[inline(always)]
    fn max_bytes(self, other: Self) -> Self {
        let byte = |mask: u32| (self.0 & mask).max(other.0 & mask);
        Self(byte(0xFF) | byte(0xFF00) | byte(0xFF_0000) | byte(0xFF00_0000))
    }
}

/// Reads one word. The compiler would merge a loop of plain reads into gathers, which are slower.
#[inline(always)]
pub(crate) fn read_alone(word: &u32) -> u32 {
    // SAFETY: a reference is valid to read.
    unsafe { std::ptr::read_volatile(word) }
}

/// Defines a type of [`Words`], from intrinsics that the token `$cpu` must all allow.
macro_rules! word_vector {
    (
        $name:ident($raw:ty) for $cpu:ty,
        operators: [$($operator:ident::$method:ident = $intrinsic:ident,)+],
        splat($word:ident) => $splat:expr,
        top_bits($signed:ident) => $top_bits:expr,
        where_zero($tested:ident) => $where_zero:expr,
        where_zero_bytes($bytes:ident) => $where_zero_bytes:expr,
        max_bytes = $max_bytes:ident,
        $($shift:ident::$shift_method:ident($words:ident, $bits:ident) => $shifted:expr,)+
    ) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $name($raw);

        impl $crate::simd::Words for $name {
            type Cpu = $cpu;
            const LANES: usize = size_of::<$raw>() / 4;

            $crate::simd::intrinsics! {
                fn splat(_: $cpu, $word: u32) -> Self { Self($splat) }
                fn top_bits(self) -> u32 { let $signed = self.0; $top_bits }
                fn where_zero(self) -> Self { let $tested = self.0; Self($where_zero) }
                fn where_zero_bytes(self) -> Self { let $bytes = self.0; Self($where_zero_bytes) }
                fn max_bytes(self, other: Self) -> Self { Self($max_bytes(self.0, other.0)) }
            }

            #[inline(always)]
            fn load(_: $cpu, words: &[u32]) -> Self {
                // SAFETY: the slice is as long as the vector, for which any bits are valid.
                Self(unsafe { words[..Self::LANES].as_ptr().cast::<$raw>().read_unaligned() })
            }

            #[inline(always)]
            fn store(self, words: &mut [u32]) {
                // SAFETY: the slice is as long as the vector.
                unsafe { words[..Self::LANES].as_mut_ptr().cast::<$raw>().write_unaligned(self.0) }
            }
        }

        $(impl std::ops::$operator for $name {
            type Output = Self;
            $crate::simd::intrinsics! {
                fn $method(self, other: Self) -> Self { Self($intrinsic(self.0, other.0)) }
            }
        })+

        $(impl std::ops::$shift<usize> for $name {
            type Output = Self;
            $crate::simd::intrinsics! {
                fn $shift_method(self, bits: usize) -> Self {
                    let ($words, $bits) = (self.0, bits as i32);
                    Self($shifted)
                }
            }
        })+

        impl std::ops::Not for $name {
            type Output = Self;
            $crate::simd::intrinsics! {
                fn not(self) -> Self { let $word = u32::MAX; self ^ Self($splat) }
            }
        }
    };
}

pub(super) use word_vector;
