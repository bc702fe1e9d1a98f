//! The smallest row that a line can make, by sorting the columns and stacks that are loose.

use super::candidate::Candidate;
use super::nibbles::{Nibbles, low_bits, sorted};

/// High bits that hold the columns and stacks which are not loose in place while a row is sorted.
pub(super) struct Pins<const H: usize, const W: usize> {
    columns: [[u32; W]; H],
    stacks: [u32; H],
    any_loose: bool,
}

impl<const H: usize, const W: usize> Pins<H, W> {
    #[inline(always)]
    pub fn new(taken: u64) -> Self {
        let mut pins = Self {
            columns: [[0; W]; H],
            stacks: [0; H],
            any_loose: false,
        };
        for stack in 0..H {
            for at in 0..W {
                let fixed = Nibbles(taken).get(H * W, stack * W + at) != 0;
                pins.columns[stack][at] = (u32::from(fixed) * at as u32) << 28;
                pins.any_loose |= at == 1 && !fixed;
                if at == W - 1 {
                    pins.stacks[stack] = (u32::from(fixed) * stack as u32) << 28;
                }
            }
        }
        pins
    }

    /// The smallest row that a candidate can make of a line, and the column order for it.
    ///
    /// ```text
    /// bit      28      16       0
    /// cell    | pin |  label | column  |
    /// stack   | pin | labels | columns |
    /// ```
    #[inline(always)]
    pub fn smallest_row(&self, candidate: Candidate, line: &[u8; 16]) -> (u64, Nibbles) {
        let order = H * W;
        if !self.any_loose {
            let label = |at| candidate.label(line[candidate.columns.get(order, at)]) as usize;
            return (Nibbles::from_fn(order, label).0, candidate.columns);
        }
        let mut stacks = self.stacks;
        for (index, stack) in stacks.iter_mut().enumerate() {
            let mut cells = self.columns[index];
            for (at, cell) in cells.iter_mut().enumerate() {
                let column = candidate.columns.get(order, index * W + at);
                *cell |= (candidate.label(line[column]) as u32) << 16 | column as u32;
            }
            *stack |=
                sorted(cells).iter().fold(0, |all, cell| all << 4 | cell) & low_bits(28) as u32;
        }
        let (mut row, mut columns) = (0, 0);
        for stack in sorted(stacks) {
            row = row << (4 * W) | u64::from(stack >> 16 & 0xfff);
            columns = columns << (4 * W) | u64::from(stack & 0xfff);
        }
        (row, Nibbles(columns))
    }
}
