//! Three sets of nine digits in each word.
//!
//! ```text
//! bit  29  28 ... 20  19  18 ... 10   9   8 ... 0
//!      0   field 2    0   field 1     0   field 0      digit 1 is a field's lowest bit
//! ```
//!
//! The spare bit above each field catches the carry of a test for zero.

use super::Words;

/// The distance between two fields.
pub(crate) const FIELD: usize = 10;
/// The lowest bit of each field.
pub(crate) const LOWEST: u32 = 1 | 1 << FIELD | 1 << (2 * FIELD);
/// All digits in each field.
pub(crate) const FULL: u32 = 0x1ff * LOWEST;
/// The spare bit above each field.
pub(crate) const CARRIES: u32 = FULL + LOWEST;

/// Arithmetic on the three fields of a word at once.
#[derive(Clone, Copy)]
pub(crate) struct Fields<V> {
    pub lowest: V,
    pub full: V,
    pub carries: V,
}

impl<V: Words> Fields<V> {
    #[inline(always)]
    pub fn new(cpu: V::Cpu) -> Self {
        Self {
            lowest: V::splat(cpu, LOWEST),
            full: V::splat(cpu, FULL),
            carries: V::splat(cpu, CARRIES),
        }
    }

    /// All digits in each field that has none, and no digit in the others. Spare bits are litter.
    #[inline(always)]
    pub fn where_empty(&self, digits: V) -> V {
        self.full + ((digits + self.full) >> (FIELD - 1) & self.lowest)
    }

    /// The same, but the other fields keep their digits.
    #[inline(always)]
    pub fn or_all(&self, digits: V) -> V {
        let lowered = digits + self.full;
        lowered + (lowered >> (FIELD - 1) & self.lowest)
    }

    /// Like [`Self::where_empty`], for the fields with at most one digit.
    #[inline(always)]
    pub fn where_few(&self, digits: V) -> V {
        self.where_empty(digits & (digits + self.full))
    }
}
