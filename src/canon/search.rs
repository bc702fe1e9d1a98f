//! The minlex form, one row at a time.
//!
//! The search keeps every *candidate*, a partial transformation, that gives the smallest rows so
//! far. Two things stay undecided for as long as possible, which keeps candidates few:
//!
//! - A symbol gets its label when it first appears. Until then it reads as [`FRESH`], above every
//!   label; rows compare the same either way, since new labels rise from left to right.
//! - Columns that are blank so far are *loose*: they lead their stack, in any order. So do wholly
//!   blank stacks among the stacks. Each new row sorts what is loose, and the search branches only
//!   where that leaves fresh symbols tied.
//!
//! What is loose and what is tied follows from the rows so far, so all candidates share it.

use super::Transformation;
use super::nibbles::{Nibbles, low_bits, set_bits, shift};
use super::openings::{Opening, Openings};

const FRESH: u64 = 15;
/// The lowest bit of every nibble.
const ONES: u64 = u64::MAX / 15;
/// A *line* is a row of the grid, or from this number on, a row of its transpose.
const TRANSPOSED: usize = 16;
const LINE_BITS: usize = 5;

type Lines = [[u8; 16]; 1 << LINE_BITS];

#[derive(Clone, Copy, Default)]
struct Candidate {
    /// The source column at each position.
    columns: Nibbles,
    /// The label of symbol `s` in the nibble at bit `4 * s`. The blank's is 0.
    labels: u64,
    /// The lines placed so far, the latest lowest.
    placed: u64,
    /// A bit for each line that is still to be placed.
    unplaced: u64,
}

impl Candidate {
    #[inline(always)]
    fn start<const H: usize, const W: usize>() -> Self {
        let rows = low_bits(H * W);
        Self {
            columns: Nibbles::from_fn(H * W, |column| column),
            labels: !FRESH,
            placed: 0,
            unplaced: if H == W {
                rows | rows << TRANSPOSED
            } else {
                rows
            },
        }
    }

    #[inline(always)]
    fn place(self, line: usize, columns: Nibbles) -> Self {
        let same_side = low_bits(TRANSPOSED) << (line & TRANSPOSED);
        Self {
            columns,
            labels: self.labels,
            placed: self.placed << LINE_BITS | line as u64,
            unplaced: self.unplaced & same_side & !(1 << line),
        }
    }

    #[inline(always)]
    fn line(self, rows_back: usize) -> usize {
        (self.placed >> (LINE_BITS * rows_back) & low_bits(LINE_BITS)) as usize
    }

    #[inline(always)]
    fn label(self, symbol: u8) -> u64 {
        self.labels.wrapping_shr(4 * u32::from(symbol)) & 15
    }

    #[inline(always)]
    fn set_label(&mut self, symbol: u8, label: u64) {
        self.labels ^= (FRESH ^ label).wrapping_shl(4 * u32::from(symbol));
    }

    /// The lines that may stand at this depth.
    #[inline(always)]
    fn next_lines<const H: usize>(self, depth: usize) -> u64 {
        if depth.is_multiple_of(H) {
            self.unplaced
        } else {
            self.unplaced & band_of::<H>(self.line(0))
        }
    }
}

#[inline(always)]
fn band_of<const H: usize>(line: usize) -> u64 {
    low_bits(H) << (line - line % TRANSPOSED % H)
}

#[derive(Default)]
pub(super) struct Search {
    lines: Lines,
    candidates: Vec<Candidate>,
    next: Vec<Candidate>,
}

impl Search {
    #[inline(always)]
    pub fn minlex<const H: usize, const W: usize>(&mut self, cells: &[u8], out: &mut [u8]) {
        let order = H * W;
        let (cells, out) = (&cells[..order * order], &mut out[..order * order]);
        let blank_lines = self.load::<H, W>(cells);
        self.candidates.clear();
        // `taken` is the union of the rows so far: its zero nibbles are the loose columns.
        let (start, mut taken, mut labelled) = if cells.contains(&0) {
            self.candidates.push(Candidate::start::<H, W>());
            (0, 0, 0)
        } else {
            self.open_full_grid::<H, W>();
            (2, low_bits(4 * order), order as u64)
        };
        for depth in start..order {
            let row = self.place_row::<H, W>(depth, taken, blank_lines);
            let fresh = row & row >> 1 & row >> 2 & row >> 3 & ONES;
            if fresh != 0 {
                self.branch_on_ties::<H, W>(row, fresh, taken);
                self.label_fresh(fresh, labelled);
                labelled += u64::from(fresh.count_ones());
            }
            taken |= row;
        }
        let best = self.candidates[0];
        let labels: [u8; 16] = std::array::from_fn(|symbol| best.label(symbol as u8) as u8);
        for (depth, row) in out.chunks_exact_mut(order).enumerate() {
            let line = &self.lines[best.line(order - 1 - depth)];
            for (position, cell) in row.iter_mut().enumerate() {
                *cell = labels[usize::from(line[best.columns.get(order, position)] & 15)];
            }
        }
    }

    /// The transformation that gave the latest form.
    pub fn transformation(&self, order: usize) -> Transformation {
        let best = self.candidates[0];
        let mut symbols: Vec<u8> = (0..=order as u8).map(|s| best.label(s) as u8).collect();
        let absent = symbols
            .iter()
            .filter(|&&label| label == FRESH as u8)
            .count();
        let spare_labels = (order - absent + 1) as u8..;
        let absent = symbols.iter_mut().filter(|label| **label == FRESH as u8);
        absent
            .zip(spare_labels)
            .for_each(|(label, spare)| *label = spare);
        Transformation {
            transposed: best.line(0) >= TRANSPOSED,
            rows: (0..order)
                .rev()
                .map(|back| (best.line(back) % TRANSPOSED) as u8)
                .collect(),
            columns: (0..order)
                .map(|at| best.columns.get(order, at) as u8)
                .collect(),
            symbols,
        }
    }

    /// Fills in the lines, and returns a bit for each blank one.
    #[inline(always)]
    fn load<const H: usize, const W: usize>(&mut self, cells: &[u8]) -> u64 {
        let order = H * W;
        let mut blank = 0;
        for line in 0..order {
            let (mut in_row, mut in_column) = (0, 0);
            for at in 0..order {
                self.lines[line][at] = cells[line * order + at];
                self.lines[TRANSPOSED + line][at] = cells[at * order + line];
                in_row |= cells[line * order + at];
                in_column |= cells[at * order + line];
            }
            blank |= (u64::from(in_row == 0) | u64::from(in_column == 0) << TRANSPOSED) << line;
        }
        blank
    }

    /// Makes the candidates that give a full grid its smallest first two rows.
    #[inline(always)]
    fn open_full_grid<const H: usize, const W: usize>(&mut self) {
        let (order, table, start) = (H * W, Openings::get::<H, W>(), Candidate::start::<H, W>());
        let mut pairs = [(0, 0, Opening::default()); 36];
        let (mut count, mut best) = (0, u16::MAX);
        for first in set_bits(start.unplaced) {
            let mut column_of = [0u8; 16];
            for column in 0..order {
                column_of[usize::from(self.lines[first % 32][column] & 15)] = column as u8;
            }
            for second in set_bits(band_of::<H>(first) & !(1 << first)) {
                let line = &self.lines[second % 32];
                let link = |column: usize| column_of[usize::from(line[column] & 15)].into();
                let opening = table.of(Nibbles::from_fn(order, link));
                best = best.min(opening.rank);
                pairs[count] = (first, second, opening);
                count += 1;
            }
        }
        for &(first, second, opening) in pairs[..count].iter().filter(|pair| pair.2.rank == best) {
            for &columns in table.column_orders(opening) {
                let mut candidate = start.place(first, columns).place(second, columns);
                for position in 0..order {
                    let symbol = self.lines[first % 32][columns.get(order, position)];
                    candidate.set_label(symbol, position as u64 + 1);
                }
                self.candidates.push(candidate);
            }
        }
    }

    /// Extends the candidates by every line that gives the smallest next row, and returns that row.
    #[inline(always)]
    fn place_row<const H: usize, const W: usize>(
        &mut self,
        depth: usize,
        taken: u64,
        blank_lines: u64,
    ) -> u64 {
        let pins = Pins::<H, W>::new(taken);
        let mut best = u64::MAX;
        self.next.clear();
        for &candidate in &self.candidates {
            let mut lines = candidate.next_lines::<H>(depth);
            if lines & blank_lines != 0 {
                lines = distinct_blank_lines::<H>(lines & blank_lines);
            }
            for line in set_bits(lines) {
                let (row, columns) = pins.smallest_row(candidate, &self.lines[line % 32]);
                if row < best {
                    best = row;
                    self.next.clear();
                }
                if row == best {
                    self.next.push(candidate.place(line, columns));
                }
            }
        }
        std::mem::swap(&mut self.candidates, &mut self.next);
        best
    }

    /// Adds every other order of the loose columns and stacks that `row` fills alike.
    #[inline(always)]
    fn branch_on_ties<const H: usize, const W: usize>(&mut self, row: u64, fresh: u64, taken: u64) {
        let order = H * W;
        let tied = fresh & !(taken | taken >> 1 | taken >> 2 | taken >> 3);
        if tied & tied.wrapping_sub(1) == 0 {
            return;
        }
        // Exchanging each item in turn with every earlier one makes each order exactly once.
        for bit in set_bits(tied) {
            let stack = low_bits(4 * W) << (bit - bit % (4 * W));
            let count = self.candidates.len();
            for other in set_bits(tied & stack & low_bits(bit)) {
                self.add_exchanged(count, 15 << other, bit - other);
            }
        }
        let stack =
            |word: u64, index: usize| word >> shift(order, index * W + W - 1) & low_bits(4 * W);
        for later in 1..H {
            if stack(taken, later) == 0 && stack(row, later) != 0 {
                let count = self.candidates.len();
                for earlier in (0..later).filter(|&at| stack(row, at) == stack(row, later)) {
                    let mask = low_bits(4 * W) << shift(order, later * W + W - 1);
                    self.add_exchanged(count, mask, 4 * W * (later - earlier));
                }
            }
        }
    }

    #[inline(always)]
    fn add_exchanged(&mut self, count: usize, mask: u64, distance: usize) {
        for index in 0..count {
            let mut candidate = self.candidates[index];
            candidate.columns = candidate.columns.exchange(mask, distance);
            self.candidates.push(candidate);
        }
    }

    /// Labels the fresh symbols of each candidate's latest line from left to right.
    #[inline(always)]
    fn label_fresh(&mut self, fresh: u64, labelled: u64) {
        let last = labelled + u64::from(fresh.count_ones());
        for candidate in &mut self.candidates {
            let line = &self.lines[candidate.line(0)];
            for (from_right, bit) in set_bits(fresh).enumerate() {
                let symbol = line[(candidate.columns.0 >> bit & 15) as usize];
                candidate.set_label(symbol, last - from_right as u64);
            }
        }
    }
}

/// One blank line of each band, since the others would only repeat its work.
#[inline(always)]
fn distinct_blank_lines<const H: usize>(mut lines: u64) -> u64 {
    let mut distinct = 0;
    while lines != 0 {
        let line = lines.trailing_zeros() as usize;
        distinct |= 1 << line;
        lines &= !band_of::<H>(line);
    }
    distinct
}

/// High bits that hold the columns and stacks which are not loose in place while a row is sorted.
struct Pins<const H: usize, const W: usize> {
    columns: [[u32; W]; H],
    stacks: [u32; H],
    any_loose: bool,
}

impl<const H: usize, const W: usize> Pins<H, W> {
    #[inline(always)]
    fn new(taken: u64) -> Self {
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
    fn smallest_row(&self, candidate: Candidate, line: &[u8; 16]) -> (u64, Nibbles) {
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

/// Sorts two or three values without a branch.
#[inline(always)]
fn sorted<const N: usize>(mut values: [u32; N]) -> [u32; N] {
    for &at in &[0, 1, 0][..2 * N - 3] {
        let (left, right) = (values[at], values[at + 1]);
        (values[at], values[at + 1]) = (left.min(right), left.max(right));
    }
    values
}
