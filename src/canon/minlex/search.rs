//! The minlex form, one row at a time.
//!
//! The search keeps every *candidate*, a partial transformation, that gives the smallest rows so
//! far. Two things stay undecided for as long as possible, which keeps candidates few:
//!
//! - A symbol gets its label when it first appears. Until then it is *fresh* and reads as 15, above every
//!   label; rows compare the same either way, since new labels rise from left to right.
//! - Columns that are blank so far are *loose*: they lead their stack, in any order. So do wholly
//!   blank stacks among the stacks. Each new row sorts what is loose, and the search branches only
//!   where that leaves fresh symbols tied.
//!
//! What is loose and what is tied follows from the rows so far, so all candidates share it.

use super::Transformation;
use super::candidate::Candidate;
use super::lines::{Lines, band_of};
use super::nibbles::{Nibbles, low_bits, set_bits, shift};
use super::openings::Openings;
use super::pins::Pins;

/// The lowest bit of every nibble.
const ONES: u64 = u64::MAX / 15;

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
        self.lines.load::<H, W>(&cells[..order * order]);
        self.candidates.clear();
        self.candidates.push(Candidate::start::<H, W>());
        // `taken` is the union of the rows so far: its zero nibbles are the loose columns.
        let (mut depth, mut taken, mut labelled) = (0, 0, 0);
        while depth < order {
            let only_full_lines =
                |candidate: &Candidate| candidate.unplaced & !self.lines.full == 0;
            if taken == 0 && depth % H == 0 && self.candidates.iter().all(only_full_lines) {
                self.open_full_band::<H, W>();
                (depth, taken, labelled) = (depth + 2, low_bits(4 * order), order as u64);
                continue;
            }
            let row = self.place_row::<H, W>(depth, taken);
            let fresh = row & row >> 1 & row >> 2 & row >> 3 & ONES;
            if fresh != 0 {
                self.branch_on_ties::<H, W>(row, fresh, taken);
                labelled += u64::from(fresh.count_ones());
                self.label_fresh(fresh, labelled);
            }
            taken |= row;
            depth += 1;
        }
        self.candidates[0].write(order, &self.lines, &mut out[..order * order]);
    }

    /// The transformation that gave the latest form.
    pub fn transformation(&self, order: usize) -> Transformation {
        self.candidates[0].transformation(order)
    }

    /// Places the first two rows that have clues, when only full lines are left.
    #[inline(always)]
    fn open_full_band<const H: usize, const W: usize>(&mut self) {
        let (order, table) = (H * W, Openings::get::<H, W>());
        let mut best = u16::MAX;
        for &candidate in &self.candidates {
            for first in set_bits(candidate.unplaced) {
                let mut column_of = [0u8; 16];
                for (column, symbol) in self.lines.get(first)[..order].iter().enumerate() {
                    column_of[usize::from(symbol & 15)] = column as u8;
                }
                for second in set_bits(band_of::<H>(first) & !(1 << first)) {
                    let line = self.lines.get(second);
                    let link = |column: usize| column_of[usize::from(line[column] & 15)].into();
                    let (rank, column_orders) = table.of(Nibbles::from_fn(order, link));
                    if rank < best {
                        best = rank;
                        self.next.clear();
                    }
                    if rank == best {
                        let place =
                            |&columns| candidate.place(first, columns).place(second, columns);
                        self.next.extend(column_orders.iter().map(place));
                    }
                }
            }
        }
        std::mem::swap(&mut self.candidates, &mut self.next);
        for candidate in &mut self.candidates {
            let first = self.lines.get(candidate.line(1));
            for position in 0..order {
                let symbol = first[candidate.columns.get(order, position)];
                candidate.set_label(symbol, position as u64 + 1);
            }
        }
    }

    /// Extends the candidates by every line that gives the smallest next row, and returns that row.
    #[inline(always)]
    fn place_row<const H: usize, const W: usize>(&mut self, depth: usize, taken: u64) -> u64 {
        let pins = Pins::<H, W>::new(taken);
        let mut best = u64::MAX;
        for &candidate in &self.candidates {
            let lines = self.lines.promising::<H>(match depth {
                0 => self.lines.leading,
                _ => candidate.next_lines::<H>(depth),
            });
            for line in set_bits(lines) {
                let (row, columns) = pins.smallest_row(candidate, self.lines.get(line));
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

    /// Labels the fresh symbols of each candidate's latest line from left to right, up to `last`.
    #[inline(always)]
    fn label_fresh(&mut self, fresh: u64, last: u64) {
        for candidate in &mut self.candidates {
            let line = self.lines.get(candidate.line(0));
            for (from_right, bit) in set_bits(fresh).enumerate() {
                let symbol = line[(candidate.columns.0 >> bit & 15) as usize];
                candidate.set_label(symbol, last - from_right as u64);
            }
        }
    }
}
