//! A transformation under construction.

use super::lines::{LINE_BITS, Lines, TRANSPOSED, all_lines, band_of};
use super::nibbles::{Nibbles, low_bits};
use crate::canon::transformation::{Conjugate, Transformation, invert};

/// The label of a symbol that has not appeared yet.
const FRESH: u64 = 15;

#[derive(Clone, Copy, Default)]
pub(super) struct Candidate {
    /// The source column at each position.
    pub columns: Nibbles,
    /// The label of symbol `s` in the nibble at bit `4 * s`. The blank's is 0.
    labels: u64,
    /// The lines placed so far, the latest lowest.
    placed: u64,
    /// A bit for each line that is still to be placed.
    pub unplaced: u64,
}

impl Candidate {
    #[inline(always)]
    pub fn start<const H: usize, const W: usize>() -> Self {
        Self {
            columns: Nibbles::from_fn(H * W, |column| column),
            labels: !FRESH,
            placed: 0,
            unplaced: all_lines::<H, W>(),
        }
    }

    #[inline(always)]
    pub fn place(self, line: usize, columns: Nibbles) -> Self {
        let same_side = low_bits(TRANSPOSED) << (line & TRANSPOSED);
        Self {
            columns,
            labels: self.labels,
            placed: self.placed << LINE_BITS | line as u64,
            unplaced: self.unplaced & same_side & !(1 << line),
        }
    }

    #[inline(always)]
    pub fn line(self, rows_back: usize) -> usize {
        (self.placed >> (LINE_BITS * rows_back) & low_bits(LINE_BITS)) as usize
    }

    #[inline(always)]
    pub fn label(self, symbol: u8) -> u64 {
        self.labels.wrapping_shr(4 * u32::from(symbol)) & 15
    }

    #[inline(always)]
    pub fn set_label(&mut self, symbol: u8, label: u64) {
        self.labels ^= (FRESH ^ label).wrapping_shl(4 * u32::from(symbol));
    }

    /// The lines that may stand at this depth.
    #[inline(always)]
    pub fn next_lines<const H: usize>(self, depth: usize) -> u64 {
        if depth.is_multiple_of(H) {
            self.unplaced
        } else {
            self.unplaced & band_of::<H>(self.line(0))
        }
    }

    /// Writes the grid that a candidate which has placed every line makes.
    #[inline(always)]
    pub fn write(self, order: usize, lines: &Lines, out: &mut [u8]) {
        let labels: [u8; 16] = std::array::from_fn(|symbol| self.label(symbol as u8) as u8);
        for (depth, row) in out.chunks_exact_mut(order).enumerate() {
            let line = lines.get(self.line(order - 1 - depth));
            for (position, cell) in row.iter_mut().enumerate() {
                *cell = labels[usize::from(line[self.columns.get(order, position)] & 15)];
            }
        }
    }

    /// The transformation of a candidate that has placed every line.
    pub fn transformation(self, order: usize) -> Transformation {
        let mut symbols: Vec<u8> = (0..=order as u8).map(|s| self.label(s) as u8).collect();
        let absent = symbols
            .iter()
            .filter(|&&label| label == FRESH as u8)
            .count();
        let spare_labels = (order - absent + 1) as u8..;
        let absent = symbols.iter_mut().filter(|label| **label == FRESH as u8);
        absent
            .zip(spare_labels)
            .for_each(|(label, spare)| *label = spare);
        let rows = (0..order)
            .rev()
            .map(|back| (self.line(back) % TRANSPOSED) as u8);
        let columns = (0..order).map(|at| self.columns.get(order, at) as u8);
        let symbols = invert(&symbols).into_iter().skip(1).map(|value| value - 1);
        Transformation {
            conjugate: Conjugate::transposing(self.line(0) >= TRANSPOSED),
            sources: [rows.collect(), columns.collect(), symbols.collect()],
        }
    }
}
