//! Back ends, and the byte vectors that they share.
//!
//! Each instruction set has a token type. A token can only be made by detecting its features, so
//! holding one proves that its intrinsics are safe to run. Code is written once, generic over the
//! token and `#[inline(always)]`, and [`dispatch!`] compiles a copy of it for each set.

#[cfg(target_arch = "aarch64")]
mod neon;
mod scan;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::fmt;
use std::str::FromStr;

use crate::support::error::{Error, Result};

#[cfg(target_arch = "aarch64")]
pub(crate) use neon::Neon;
#[cfg(target_arch = "x86_64")]
pub(crate) use x86::{Avx2, Avx512, Ssse3};

pub(crate) use scan::{ByteSet, Scan};
pub(crate) use vector::{Prefetch, Simd, unrolled};

/// The most bytes in any back end's vector.
pub(crate) const MAX_LANES: usize = 64;

/// An instruction set that this CPU has. The default is the fastest one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backend(pub(crate) Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Scalar(Scalar),
    #[cfg(target_arch = "x86_64")]
    Ssse3(Ssse3),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

/// The token of plain code, which every CPU runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scalar;

impl Backend {
    pub(crate) const SCALAR: Self = Self(Level::Scalar(Scalar));

    /// Every back end that this CPU has, slowest first.
    pub fn available() -> Vec<Self> {
        let levels = [
            Some(Level::Scalar(Scalar)),
            #[cfg(target_arch = "x86_64")]
            Ssse3::detect().map(Level::Ssse3),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Level::Avx512),
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(Level::Neon),
        ];
        levels.into_iter().flatten().map(Self).collect()
    }

    /// `scalar`, `ssse3`, `avx2`, `avx512` or `neon`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Scalar(_) => "scalar",
            #[cfg(target_arch = "x86_64")]
            Level::Ssse3(_) => "ssse3",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => "neon",
        }
    }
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

/// Evaluates `$body` with `$cpu` bound to the back end's token, compiled for its features.
///
/// Only what is inlined into `$body` gets those features.
macro_rules! dispatch {
    ($backend:expr, |$cpu:ident| $body:expr) => {
        match $backend.0 {
            $crate::simd::Level::Scalar($cpu) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Ssse3($cpu) => $cpu.enable(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx2($cpu) => $cpu.enable(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx512($cpu) => $cpu.enable(
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Level::Neon($cpu) => $cpu.enable(
                #[inline(always)]
                || $body,
            ),
        }
    };
}

pub(crate) use dispatch;

/// Defines a token that proves the listed features.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! token {
    ($name:ident, $detected:ident, $($feature:tt),+) => {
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

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use token;
