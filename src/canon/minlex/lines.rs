//! The *lines* of a grid: its rows, and the rows of its transpose. A set of lines is a bit mask.

use super::nibbles::{low_bits, sorted};

/// The number of the transpose's first row.
pub(super) const TRANSPOSED: usize = 16;
pub(super) const LINE_BITS: usize = 5;
const LINES: usize = 1 << LINE_BITS;

#[derive(Default)]
pub(super) struct Lines {
    /// Padded, so that no nibble is an index out of range.
    cells: [[u8; 16]; LINES],
    pub blank: u64,
    pub full: u64,
    /// The lines that make the smallest first row.
    pub leading: u64,
}

impl Lines {
    #[inline(always)]
    pub fn load<const H: usize, const W: usize>(&mut self, cells: &[u8]) {
        let order = H * W;
        // For each line, its clues in each stack.
        let mut counts = [[0u8; LINES]; H];
        for line in 0..order {
            self.cells[line][..order].copy_from_slice(&cells[line * order..][..order]);
            for at in 0..order {
                self.cells[TRANSPOSED + line][at] = cells[at * order + line];
            }
        }
        for at in 0..order {
            for line in 0..TRANSPOSED {
                counts[at / W][line] += self.cells[TRANSPOSED + at][line].min(1);
                counts[at / W][TRANSPOSED + line] += self.cells[at][line].min(1);
            }
        }
        // A first row has only fresh symbols, so these counts, sorted, decide how small it is.
        let rank = |counts| {
            sorted::<u8, H>(counts)
                .iter()
                .fold(0, |rank, count| 4 * rank + count)
        };
        let mut ranks = [0; LINES];
        for (line, each) in ranks.iter_mut().enumerate() {
            let padding = if all_lines::<H, W>() >> line & 1 == 1 {
                0
            } else {
                u8::MAX
            };
            *each = rank(std::array::from_fn(|stack| counts[stack][line])) | padding;
        }
        self.blank = lines_ranked(ranks, 0);
        self.full = lines_ranked(ranks, rank([W as u8; H]));
        self.leading = lines_ranked(ranks, ranks.into_iter().fold(u8::MAX, u8::min));
    }

    #[inline(always)]
    pub fn get(&self, line: usize) -> &[u8; 16] {
        &self.cells[line % LINES]
    }

    /// Those of `lines` that are worth trying. A blank line beats any other, and the blank lines
    /// of one band would only repeat each other's work.
    #[inline(always)]
    pub fn promising<const H: usize>(&self, lines: u64) -> u64 {
        let (mut blank, mut distinct) = (lines & self.blank, 0);
        if blank == 0 {
            return lines;
        }
        while blank != 0 {
            let line = blank.trailing_zeros() as usize;
            distinct |= 1 << line;
            blank &= !band_of::<H>(line);
        }
        distinct
    }
}

#[inline(always)]
fn lines_ranked(ranks: [u8; LINES], wanted: u8) -> u64 {
    let mut lines = 0;
    for (index, &eight) in ranks.as_chunks().0.iter().enumerate() {
        let flags = u64::from_le_bytes(eight.map(|rank| u8::from(rank == wanted)));
        // Moves the low bit of each byte into the top byte.
        lines |= flags.wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * index);
    }
    lines
}

/// Only square boxes allow transposing.
#[inline(always)]
pub(super) const fn all_lines<const H: usize, const W: usize>() -> u64 {
    let rows = low_bits(H * W);
    if H == W {
        rows | rows << TRANSPOSED
    } else {
        rows
    }
}

#[inline(always)]
pub(super) fn band_of<const H: usize>(line: usize) -> u64 {
    low_bits(H) << (line - line % TRANSPOSED % H)
}
