//! Grids stored as a dense array of integers.

use std::io;
use std::sync::Arc;

use bumpalo::Bump;

use crate::input::batch::{Batch, Record};
use crate::input::limits::refusal;
use crate::input::notation::{Notation, Parsed};
use crate::input::split::{After, Cursor, Reader};
use crate::input::text::ByteOrder;
use crate::simd::dispatch;

/// How one integer is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Element {
    /// 1, 2, 4 or 8.
    pub bytes: usize,
    pub is_signed: bool,
    pub order: ByteOrder,
}

impl Element {
    pub fn numbers(self, bytes: &[u8]) -> impl ExactSizeIterator<Item = i64> {
        bytes.chunks_exact(self.bytes).map(move |stored| {
            let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
            let bits = match self.order {
                ByteOrder::Little => stored.iter().rev().fold(0, append),
                ByteOrder::Big => stored.iter().fold(0, append),
            };
            let unused = 64 - 8 * self.bytes;
            match self.is_signed {
                true => (bits << unused) as i64 >> unused,
                false => i64::try_from(bits).unwrap_or(i64::MAX),
            }
        })
    }
}

pub(crate) struct Numbers {
    notation: Arc<Notation>,
    element: Element,
    /// The largest number up to which each is its own cell value, as is usual.
    own_values: Option<u8>,
}

impl Numbers {
    /// The notation must be one for numbers.
    pub fn new(notation: Arc<Notation>, element: Element) -> Self {
        let order = notation.shape.order() as u8;
        let is_own_value =
            |value: u8| notation.alphabet.value_of_number(value.into()) == Some(value);
        let is_plain = (element.order == ByteOrder::Little || element.bytes == 1)
            && (0..=order).all(is_own_value);
        Self {
            own_values: is_plain.then_some(order.min(if element.is_signed { 127 } else { 255 })),
            notation,
            element,
        }
    }

    fn record_bytes(&self) -> usize {
        self.notation.shape.cell_count() * self.element.bytes
    }

    fn parse<'a>(&self, stored: &'a [u8], arena: &'a Bump) -> Parsed<'a> {
        let narrowed = self.own_values.and_then(|top| match self.element.bytes {
            1 => (self.notation.is_plain(stored) || stored.iter().all(|&value| value <= top))
                .then_some(stored),
            2 => narrow(stored, top, arena, u16::from_le_bytes),
            4 => narrow(stored, top, arena, u32::from_le_bytes),
            _ => narrow(stored, top, arena, u64::from_le_bytes),
        });
        narrowed.map_or_else(
            || {
                self.notation
                    .parse_numbers(self.element.numbers(stored), arena)
            },
            Ok,
        )
    }

    /// The record as a line of text. A malformed one keeps its numbers.
    fn line<'a>(&self, stored: &[u8], grid: Parsed<'_>, arena: &'a Bump) -> &'a [u8] {
        let mut line = Vec::new();
        match grid {
            Ok(grid) => self.notation.alphabet.write(grid, &mut line),
            Err(_) => {
                line = self
                    .element
                    .numbers(stored)
                    .map(|number| number.to_string())
                    .collect::<Vec<_>>()
                    .join(" ")
                    .into()
            }
        }
        line.push(b'\n');
        arena.alloc_slice_copy(&line)
    }
}

#[inline(always)]
fn largest(bytes: &[u8]) -> u8 {
    let mut most = 0;
    for &byte in bytes {
        most = most.max(byte);
    }
    most
}

/// The low bytes, if no number is above `top`.
fn narrow<'a, const N: usize, T: Into<u64>>(
    stored: &[u8],
    top: u8,
    arena: &'a Bump,
    read: impl Fn([u8; N]) -> T,
) -> Option<&'a [u8]> {
    let stored = stored.as_chunks::<N>().0;
    let all_bits = stored
        .iter()
        .fold(0, |bits, &number| bits | read(number).into());
    let grid = arena.alloc_slice_fill_iter(stored.iter().map(|number| number[0]));
    (all_bits < 256 && grid.iter().fold(0, |most, &value| value.max(most)) <= top).then_some(grid)
}

impl Reader for Numbers {
    fn notation(&self) -> &Arc<Notation> {
        &self.notation
    }

    fn cut(&self, window: &[u8]) -> usize {
        window.len() - window.len() % self.record_bytes()
    }

    fn read<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) -> io::Result<()> {
        let length = self.record_bytes();
        if cursor.rest.len() < length && cursor.after != After::MoreText {
            return Err(refusal("the array is cut off"));
        }
        // A run of bytes that are all cell values is taken where it lies.
        let run = &cursor.rest[..self.cut(cursor.rest).min(batch.room() * length)];
        let is_plain = |top: u8| {
            self.element.bytes == 1
                && !batch.spec.raw
                && dispatch!(self.notation.backend, |_cpu| largest(run)) <= top
        };
        if self.own_values.is_some_and(is_plain) {
            batch.push_run(cursor.advance(run.len(), 0), length, 0);
        }
        while cursor.rest.len() >= length && batch.room() > 0 {
            let stored = cursor.advance(length, 0);
            let puzzle = self.parse(stored, batch.arena);
            let raw = if batch.spec.raw {
                self.line(stored, puzzle, batch.arena)
            } else {
                &[]
            };
            batch.push(Record::new(0, raw, puzzle));
        }
        Ok(())
    }
}
