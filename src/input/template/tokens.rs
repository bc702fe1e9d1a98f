//! Cells of several widths, between gaps that stay as they are: `[7, null, 12]`, `5,,3`, ` 7  . 12`.

use std::ops::Range;

use crate::input::notation::Notation;
use crate::input::text::is_cell_mark;
use crate::simd::{Prefix, Scan};

/// A token fills less than a word, so that a one can mark its end.
const MAX_TOKEN: usize = size_of::<u64>() - 1;

/// Slots for each token, so that few are not in their first one.
const SPARSENESS: usize = 16;

pub(super) struct Tokens {
    /// What comes before each cell, and the byte that comes after it.
    gaps: Vec<(Prefix, u8)>,
    /// Whether spaces before a cell line it up with others, and so may be any number.
    is_aligned: bool,
    /// A hash table from tokens to the bytes of their cells. 0 is no token.
    known: Vec<(u64, u8)>,
}

impl Tokens {
    /// From the places of a model's cells, and the grid that was read from them. Also gives the
    /// stretch that they take. Any symbol may stand for a cell, and any token that the model has.
    pub fn new(
        text: &[u8],
        cells: &[Range<usize>],
        grid: &[u8],
        notation: &Notation,
        is_safe: impl Fn(u8) -> bool,
    ) -> Option<(Range<usize>, Self)> {
        let (alphabet, coding) = (&notation.alphabet, &notation.coding);
        let mut span = cells[0].start..cells[cells.len() - 1].end;
        // Spaces change what a tab or a semicolon means.
        let is_aligned = text[span.clone()].windows(2).any(|pair| pair == b"  ")
            && !text[span.clone()]
                .iter()
                .any(|byte| b"\t;\\".contains(byte));
        let before_padding = |end: usize| match is_aligned {
            true => text[..end]
                .iter()
                .rposition(|&byte| byte != b' ')
                .map_or(0, |last| last + 1),
            false => end,
        };
        span.start = before_padding(span.start);
        let mut tokens = Self {
            gaps: Vec::new(),
            is_aligned,
            known: vec![(0, 0); (2 * SPARSENESS * (alphabet.order() + 2)).next_power_of_two()],
        };

        let (mut end, mut suffix) = (span.start, "");
        for (cell, &mark) in cells.iter().zip(grid) {
            let token = &text[cell.clone()];
            // `null` is a blank to the reader, though not to the alphabet.
            (alphabet.value_of(token).unwrap_or(0) == coding.value(mark)).then_some(())?;
            let gap = text.get(end..before_padding(cell.start).max(end))?;
            tokens.gaps.push((
                Prefix::new(gap),
                *text.get(cell.end).filter(|&&next| !is_cell_mark(next))?,
            ));
            tokens.add(token, mark, &is_safe);
            (end, suffix) = (cell.end, if token.ends_with(b".0") { ".0" } else { suffix });
        }
        for value in 1..=alphabet.order() as u8 {
            let token = [alphabet.name(value), suffix].concat().into_bytes();
            if alphabet.value_of(&token) == Some(value) {
                tokens.add(&token, coding.mark(value), &is_safe);
            }
        }
        Some((span, tokens))
    }

    fn add(&mut self, token: &[u8], mark: u8, is_safe: impl Fn(u8) -> bool) {
        let is_usable = match token {
            [byte] => is_safe(*byte),
            _ => token.len() <= MAX_TOKEN && token.iter().copied().all(is_cell_mark),
        };
        // A table that is half empty ends every search.
        let has_room =
            || self.known.iter().filter(|slot| slot.0 != 0).count() < self.known.len() / 2;
        let key = (token.iter().rev()).fold(1, |key, &byte| key << 8 | u64::from(byte));
        let slot = self.slot_of(key);
        if is_usable && self.known[slot].0 == 0 && has_room() {
            self.known[slot] = (key, mark);
        }
    }

    /// The one that has the key, or else the empty one where it would be.
    #[inline(always)]
    fn slot_of(&self, key: u64) -> usize {
        let last = self.known.len() - 1;
        let mut slot = (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize & last;
        while self.known[slot].0 != key && self.known[slot].0 != 0 {
            slot = (slot + 1) & last;
        }
        slot
    }

    /// Fills `out` from the start of the text, and returns the length of that.
    #[inline(always)]
    pub fn read(&self, cpu: impl Scan, text: &[u8], out: &mut [u8]) -> Option<usize> {
        let word = |text: &[u8]| text.first_chunk().copied().map(u64::from_le_bytes);
        let (mut rest, mut widths) = (text, 0);
        for ((gap, next), cell) in self.gaps.iter().zip(out) {
            rest = cpu.strip(rest, gap)?;
            if self.is_aligned {
                rest = &rest[(word(rest)? ^ each_byte(b' ')).trailing_zeros() as usize / 8..];
            }
            // The lowest bit that is left is in the first byte that is `next`.
            let (bytes, ones) = (word(rest)?, each_byte(1));
            let others = bytes ^ each_byte(*next);
            let width = (others.wrapping_sub(ones) & !others & ones << 7).trailing_zeros() / 8;
            let end = 1_u64.checked_shl(8 * width)?;
            let (key, mark) = self.known[self.slot_of(bytes & (end - 1) | end)];
            (key != 0).then_some(())?;
            (*cell, rest, widths) = (mark, &rest[width as usize..], widths | width);
        }
        // A row of empty fields is no record.
        (widths > 0).then(|| text.len() - rest.len())
    }
}

#[inline(always)]
fn each_byte(byte: u8) -> u64 {
    u64::from_le_bytes([byte; _])
}
