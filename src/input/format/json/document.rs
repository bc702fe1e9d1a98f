//! One JSON document, streamed: an array of records, a bank, or values that follow each other.

use std::io;

use bumpalo::Bump;

use super::selector::{Found, Selector};
use super::syntax::{Fault, Scanner};
use super::unfold::Unfolded;
use super::walker::{Ahead, Visitor, Walker};
use crate::input::batch::{BatchSpec, Record};
use crate::input::limits::refusal;
use crate::input::notation::Defect;
use crate::input::piece::{Decoded, Piece, Pieces};
use crate::input::schema::{Leftover, Leftovers};
use crate::input::source::Feed;
use crate::input::text::{count_line_ends, lines};

pub(super) struct JsonDocument<'a> {
    pub feed: Feed<'a>,
    pub walker: Walker,
    pub selector: Selector,
    pub unfolds: bool,
    /// It waits for the records before it to be handed on.
    pub error: Option<io::Error>,
}

/// Fills one piece.
struct Filler<'a> {
    piece: Decoded,
    selector: &'a Selector,
    unfolds: bool,
    keeps_raw: bool,
    arena: Bump,
}

impl<'a> Pieces<'a> for JsonDocument<'a> {
    fn next(&mut self, size: usize, spec: BatchSpec) -> io::Result<Option<Box<dyn Piece + 'a>>> {
        let mut filler = Filler {
            piece: Decoded::new(&self.selector.plan.notation),
            selector: &self.selector,
            unfolds: self.unfolds,
            keeps_raw: spec.raw,
            arena: Bump::new(),
        };
        // A piece's overflow belongs to its last record, so none may follow in the same piece.
        let has_room = |piece: &Decoded| {
            piece.weight().max(piece.extent.bytes as usize) < size.max(1)
                && piece.extent.overflow.is_empty()
        };
        while self.error.is_none() && has_room(&filler.piece) {
            match step(&mut self.feed, &mut self.walker, &mut filler) {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => self.error = Some(error),
            }
        }
        match filler.piece {
            piece if piece.extent.bytes > 0 || piece.len() > 0 => Ok(Some(Box::new(piece))),
            _ => self.error.take().map_or(Ok(None), Err),
        }
    }
}

/// Returns whether there is more.
fn step(feed: &mut Feed<'_>, walker: &mut Walker, filler: &mut Filler<'_>) -> io::Result<bool> {
    let mut size = 1 << 14;
    loop {
        let window = feed.window(size)?;
        let (text, is_last) = (window.bytes, window.is_last);
        if text.is_empty() {
            return walker.finish().map(|()| false);
        }
        match walker.step(Ahead { text, is_last }, filler)? {
            Some(length) => {
                filler
                    .piece
                    .extent
                    .cover(length, count_line_ends(&text[..length]));
                feed.skip(length);
                return Ok(true);
            }
            None if window.is_broken || size == Ahead::LIMIT => return Err(feed.failure()),
            None => size = (size * 4).min(Ahead::LIMIT),
        }
    }
}

impl Filler<'_> {
    /// `raw` is the record as it stands, if that is other text.
    fn push(&mut self, ahead: Ahead<'_>, raw: Option<&[u8]>) -> Result<usize, Fault> {
        let (mut scanner, mut fields) = (Scanner::new(ahead.text), Found::default());
        self.selector.scan(&mut scanner, &mut fields)?;
        let length = ahead.check_end(scanner.position)?;
        let raw = match self.keeps_raw {
            true => on_one_line(raw.unwrap_or(&ahead.text[..length]))
                .chain(*b"\n")
                .collect(),
            false => Vec::new(),
        };
        let extent = &mut self.piece.extent;
        let record = (self.selector).record(
            extent.lines as u32,
            &fields,
            &self.arena,
            &mut extent.leftovers,
        );
        self.piece.push(Record {
            raw: &raw,
            ..record
        });
        Ok(length)
    }
}

impl Visitor for Filler<'_> {
    fn record(&mut self, ahead: Ahead<'_>) -> Result<usize, Fault> {
        if !self.unfolds {
            return self.push(ahead, None);
        }
        let value = ahead.record()?;
        let unfolded = Unfolded::new(value);
        self.push(Ahead::whole(&unfolded.text), Some(value))?;
        let (extent, notation) = (&mut self.piece.extent, &self.selector.plan.notation);
        for leftover in unfolded.leftovers() {
            extent.leftovers.add(leftover, Some(extent.lines), notation);
        }
        Ok(value.len())
    }

    fn broken(&mut self, defect: Defect) {
        let line = self.piece.extent.lines as u32;
        self.piece.push(Record {
            line,
            ..self.selector.plan.malformed(defect)
        });
    }

    fn overflow(&mut self, text: &[u8]) {
        if self.keeps_raw {
            self.piece.extent.overflow.extend(on_one_line(text));
        }
    }

    fn leftover(&mut self, leftover: Leftover<'_>) -> io::Result<()> {
        let (extent, plan) = (&mut self.piece.extent, &self.selector.plan);
        if plan.may_be_solutions {
            let mut alone = Leftovers::default();
            alone.add(leftover, None, &plan.notation);
            if let Some(field) = alone.unchecked_field() {
                return Err(refusal(format_args!(
                    "the records seem to be solutions, and {field} to hold the puzzles; write each array to a file of its own"
                )));
            }
        }
        extent
            .leftovers
            .add(leftover, Some(extent.lines), &plan.notation);
        Ok(())
    }
}

/// JSON strings hold no line ends, so a value's lines can simply be joined.
fn on_one_line(value: &[u8]) -> impl Iterator<Item = u8> {
    lines(value)
        .enumerate()
        .flat_map(|(index, line)| {
            if index == 0 {
                line.content
            } else {
                line.content.trim_ascii_start()
            }
        })
        .copied()
}
