//! One JSON document, streamed: an array of records, a bank, or values that follow each other.

use std::io;
use std::sync::Arc;

use bumpalo::Bump;

use super::filler::Filler;
use super::members::{gap_length, sequence};
use super::selector::Selector;
use super::walker::{Ahead, Walker};
use crate::input::batch::BatchSpec;
use crate::input::cut::InOrder;
use crate::input::decoded::Decoded;
use crate::input::source::Feed;
use crate::input::template::{Templates, range_in};
use crate::input::text::{count_line_ends, is_cell_mark};

/// The text at hand beyond a piece's limit, at first. That is enough for most records.
const MARGIN: usize = 16 << 10;

#[derive(Clone)]
pub(super) struct JsonDocument {
    walker: Walker,
    selector: Arc<Selector>,
    unfolds: bool,
    templates: Templates,
}

/// The reading of one piece.
struct Stage<'a> {
    walker: &'a mut Walker,
    filler: Filler<'a>,
    limit: usize,
    /// The least depth so far.
    floor: usize,
}

impl JsonDocument {
    pub fn new(walker: Walker, selector: Selector, unfolds: bool) -> Self {
        Self {
            walker,
            selector: Arc::new(selector),
            unfolds,
            templates: Templates::default(),
        }
    }

    fn stage(&mut self, limit: usize, spec: BatchSpec) -> Stage<'_> {
        Stage {
            floor: self.walker.depth(),
            walker: &mut self.walker,
            filler: Filler {
                piece: Decoded::for_text(&self.selector.plan.notation, limit),
                selector: &self.selector,
                templates: &mut self.templates,
                room_to_learn: 0,
                unfolds: self.unfolds,
                spec,
                arena: Bump::new(),
            },
            limit,
        }
    }
}

impl InOrder for JsonDocument {
    fn read(&mut self, feed: &mut Feed<'_>, limit: usize, spec: BatchSpec) -> io::Result<Decoded> {
        let mut stage = self.stage(limit, spec);
        stage.filler.piece.failure = stage.read_feed(feed).err();
        Ok(stage.filler.piece)
    }

    fn scout(&mut self, text: &[u8], limit: usize, spec: BatchSpec) -> io::Result<Decoded> {
        let (mut stage, is_last) = (self.stage(limit, spec), false);
        stage.read_text(Ahead { text, is_last })?;
        Ok(stage.filler.piece)
    }

    /// Looks for the punctuation that stands between the first two members, such as `"}, {"`.
    fn guess(&self, text: &[u8], from: usize, _: BatchSpec) -> Option<usize> {
        let closer = self.walker.closer_for_scout()?;
        let first = sequence(text, closer)
            .next()
            .filter(|first| first.is_sound)?;
        let end = range_in(text, first.value)?.end;
        let (before, after) = text.split_at(end + gap_length(&text[end..]));
        let is_punctuation = |byte: &&u8| byte.is_ascii() && !is_cell_mark(**byte);
        let closing = before.iter().rev().take_while(is_punctuation).count();
        let opening = after.iter().take_while(is_punctuation).count();
        let seam = &text[before.len() - closing..before.len() + opening];
        Some(from + memchr::memmem::find(&text[from..], seam)? + closing)
    }

    fn is_like(&self, earlier: &Self) -> bool {
        self.walker.is_like(&earlier.walker)
    }
}

impl Stage<'_> {
    fn bytes(&self) -> usize {
        self.filler.piece.extent.bytes as usize
    }

    fn read_feed(&mut self, feed: &mut Feed<'_>) -> io::Result<()> {
        let mut size = self.limit + MARGIN;
        loop {
            let (window, start) = (feed.window(size)?, self.bytes());
            let (text, is_last, is_broken) = (window.bytes, window.is_last, window.is_broken);
            if text.is_empty() {
                return self.walker.finish();
            }
            let is_full = self.read_text(Ahead { text, is_last });
            feed.skip(self.bytes() - start);
            size = match self.bytes() - start {
                _ if is_full? => return Ok(()),
                0 if is_broken || size == Ahead::LIMIT => return Err(feed.failure()),
                0 => (size * 4).min(Ahead::LIMIT),
                _ => self.limit.saturating_sub(self.bytes()) + MARGIN,
            };
        }
    }

    /// Returns whether the piece is full, rather than in need of more text.
    fn read_text(&mut self, mut ahead: Ahead<'_>) -> io::Result<bool> {
        while !self.is_full(ahead.text) {
            let is_plain = self.walker.is_among_plain_records() && !self.filler.unfolds;
            let room = if is_plain {
                self.limit.saturating_sub(self.bytes())
            } else {
                0
            };
            let mut length = self.filler.read_alike(ahead.text, room);
            if length > 0 {
                self.walker.pass(&ahead.text[..length]);
            } else {
                self.filler.room_to_learn = room;
                let Some(step) = self.walker.step(ahead, &mut self.filler)? else {
                    return Ok(false);
                };
                length = step;
                (self.filler.piece.extent).cover(length, count_line_ends(&ahead.text[..length]));
            }
            ahead.text = &ahead.text[length..];
            self.floor = self.floor.min(self.walker.depth());
        }
        Ok(true)
    }

    /// If it can, a piece ends before a member of the container that the next pieces will be in
    /// too, since a scout can start only there.
    fn is_full(&self, rest: &[u8]) -> bool {
        let piece = &self.filler.piece;
        let is_at_member = || self.walker.depth() == self.floor && gap_length(rest) == 0;
        (self.bytes() >= self.limit && is_at_member())
            || self.bytes() >= 2 * self.limit
            || piece.weight() >= 4 * self.limit
            // Overflow belongs to a piece's last record, so none may follow it.
            || !piece.extent.overflow.is_empty()
    }
}
