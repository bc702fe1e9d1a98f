//! Back ends, with vectors of bytes ([`Simd`]) and of 32-bit words ([`Words`]).
//!
//! Each instruction set has a token type. A token can only be made by detecting its features, so
//! holding one proves that its intrinsics are safe to run. Code is written once, generic over the
//! token and `#[inline(always)]`, and [`dispatch!`] compiles a copy of it for each set.
//!
//! A new back end is a file like `neon.rs`, and a line in the table of `backends!`.

// Other CPUs have only the scalar back end.
#![cfg_attr(
    not(any(target_arch = "x86_64", target_arch = "aarch64")),
    allow(unused)
)]

mod bytes;
pub(crate) mod fields;
mod hits;
#[cfg(target_arch = "aarch64")]
mod neon;
mod prefetch;
mod scan;
mod stencil;
pub(crate) mod threes;
mod transpose;
mod words;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::fmt;
use std::str::FromStr;

use crate::support::error::{Error, Result};

pub(crate) use bytes::{Rows, Simd, unrolled};
pub(crate) use hits::hits;
pub(crate) use prefetch::Prefetch;
pub(crate) use scan::{ByteSet, Prefix, Scan};
pub(crate) use stencil::{Gather, Stencil};
pub(crate) use transpose::{TRANSPOSE_STEPS, transpose, transpose_run};
pub(crate) use words::{MAX_WORDS, Widths, Words, read_alone};

/// The most bytes in any back end's vector.
pub(crate) const MAX_LANES: usize = 64;

/// An instruction set that this CPU has. The default is the fastest one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backend(pub(crate) Level);

/// The token of plain code, which every CPU runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scalar;

/// Defines all that has a case for each back end.
macro_rules! backends {
    ($($name:literal => $file:ident::$token:ident on $arch:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Level {
            Scalar(Scalar),
            $(#[cfg(target_arch = $arch)] $token($file::$token),)+
        }

        impl Backend {
            pub(crate) const SCALAR: Self = Self(Level::Scalar(Scalar));

            /// Every back end that this CPU has, slowest first.
            pub fn available() -> Vec<Self> {
                let levels = [
                    Some(Level::Scalar(Scalar)),
                    $(#[cfg(target_arch = $arch)] $file::$token::detect().map(Level::$token),)+
                ];
                levels.into_iter().flatten().map(Self).collect()
            }

            /// `scalar`, `ssse3`, `avx2`, `avx512` or `neon`.
            pub fn name(self) -> &'static str {
                match self.0 {
                    Level::Scalar(_) => "scalar",
                    $(#[cfg(target_arch = $arch)] Level::$token(_) => $name,)+
                }
            }
        }

        /// Evaluates `$body` with `$cpu` bound to the back end's token, compiled for its features.
        ///
        /// Only what is inlined into `$body` gets those features.
        macro_rules! dispatch {
            ($backend:expr, |$cpu:ident| $body:expr) => {
                match $backend.0 {
                    $crate::simd::Level::Scalar($cpu) => $body,
                    $(
                        #[cfg(target_arch = $arch)]
                        $crate::simd::Level::$token($cpu) => $cpu.enable(#[inline(always)] || $body),
                    )+
                }
            };
        }

        pub(crate) use dispatch;
    };
}

// Slowest first.
backends! {
    "ssse3" => x86::Ssse3 on "x86_64",
    "avx2" => x86::Avx2 on "x86_64",
    "avx512" => x86::Avx512 on "x86_64",
    "neon" => neon::Neon on "aarch64",
}

impl Default for Backend {
    fn default() -> Self {
        Self::available().pop().unwrap_or(Self::SCALAR)
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// Reads a back end's name, or `auto`. A back end that this CPU lacks is an error.
impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        if name == "auto" {
            return Ok(Self::default());
        }
        let available = Self::available();
        available
            .iter()
            .copied()
            .find(|backend| backend.name() == name)
            .ok_or_else(|| {
                let names: Vec<_> = available.iter().map(|backend| backend.name()).collect();
                Error::invalid(format!(
                    "this CPU has no back end {name:?}; it has {}",
                    names.join(", ")
                ))
            })
    }
}

/// Defines a token that proves the listed features.
macro_rules! token {
    ($name:ident if $detected:ident finds $($feature:tt),+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct $name(());

        impl $name {
            pub(super) fn detect() -> Option<Self> {
                ($(std::arch::$detected!($feature))&&+).then_some(Self(()))
            }

            /// Runs `work`, compiled for this token's features as far as it is inlined.
            #[inline(always)]
            pub fn enable<T>(self, work: impl FnOnce() -> T) -> T {
                $(#[target_feature(enable = $feature)])+
                fn with_features<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }
                // SAFETY: `self` exists only if `detect` found every feature.
                unsafe { with_features(work) }
            }
        }
    };
}

/// Defines methods that call intrinsics. Each must take a token, or a vector made with one.
macro_rules! intrinsics {
    ($(fn $name:ident $parameters:tt -> $result:ty $body:block)+) => {$(
        #[inline(always)]
        fn $name $parameters -> $result {
            // SAFETY: the token proves the features.
            unsafe { $body }
        }
    )+};
}

use {intrinsics, token};
