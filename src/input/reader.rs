//! What reads the records in a stretch of text, and its place in that text.

use std::io;
use std::sync::Arc;

use bumpalo::Bump;

use super::batch::{Batch, BatchSpec};
use super::notation::{Defect, Notation};
use super::piece::Extent;
use super::record::Record;
use super::schema::{Leftover, Leftovers};
use super::template::{Run, Template, Templates};
use super::text::{Line, first_line, whole_lines};
use crate::finding::Code;

/// An arena is emptied once it holds so many bytes, so that it stays in the cache.
const ARENA_BYTES: usize = 16 << 10;

/// What comes after a cursor's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum After {
    /// The input's end, or a place that no record crosses.
    Nothing,
    /// More text. A reader stops before a record that it cannot finish without it.
    MoreText,
    /// More text, but the record would pass the size limit. The reader takes one as it stands.
    TheLimit,
}

/// A reader's place in some text.
pub(super) struct Cursor<'a> {
    pub rest: &'a [u8],
    /// Counted from 0 at the start of the text.
    pub line: u32,
    pub after: After,
    pub leftovers: Leftovers,
    templates: Templates,
    /// The bytes at the end in which no record is to be started.
    spare: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], after: After) -> Self {
        Self {
            rest: text,
            line: 0,
            after,
            leftovers: Leftovers::default(),
            templates: Templates::default(),
            spare: 0,
        }
    }

    /// Stops at the first record that starts at `limit` or later, and has the templates of the
    /// text before.
    pub fn resumed(self, limit: usize, templates: Templates) -> Self {
        Self {
            spare: self.rest.len().saturating_sub(limit),
            templates,
            ..self
        }
    }

    #[inline(always)]
    pub fn has_more(&self) -> bool {
        self.rest.len() > self.spare
    }

    /// Reads the records that fit a template. Returns whether the next one is left to the reader.
    #[inline]
    pub fn read_alike(&mut self, batch: &mut Batch<'a>) -> bool {
        let run = Run {
            text: self.rest,
            limit: self.rest.len().saturating_sub(self.spare),
            line: self.line,
            leftovers: &mut self.leftovers,
        };
        let (bytes, lines) = self.templates.read(run, batch);
        self.advance(bytes, lines);
        self.has_more() && batch.room() > 0
    }

    /// After a record that the reader has read itself. Nothing is learnt for the last two records,
    /// and so nothing in pieces of one byte, which lets tests compare the two ways.
    pub fn offer(&mut self, record: &Record<'_>, learn: impl FnOnce() -> Option<Template>) {
        if self.rest.len() > self.spare + 2 * record.raw.len() && record.may_be_model() {
            self.templates.offer(learn);
        }
    }

    #[inline(always)]
    pub fn advance(&mut self, bytes: usize, lines: u32) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(bytes);
        (self.rest, self.line) = (rest, self.line + lines);
        taken
    }

    /// Hands over text of a line that is not checked. Returns whether it must be a record after all.
    pub fn is_record(&mut self, leftover: Leftover<'_>, line: u32, notation: &Notation) -> bool {
        self.leftovers
            .is_record(leftover, Some(line.into()), notation)
    }

    /// The same where no record can stand.
    pub fn leave(&mut self, leftover: Leftover<'_>, line: u32, notation: &Notation) {
        self.leftovers.add(leftover, Some(line.into()), notation);
    }

    /// The next line with its number.
    #[inline]
    pub fn next_line(&mut self) -> (u32, Line<'a>) {
        let (number, line) = (self.line, first_line(self.rest));
        self.advance(line.raw.len(), 1);
        (number, line)
    }
}

/// A format whose records can be read from a window on the input.
pub(super) trait Reader: Send + Sync {
    fn notation(&self) -> &Arc<Notation>;

    /// The length of a start of `window` that surely ends between records, found without reading
    /// them all. 0 if there is none.
    fn cut(&self, window: &[u8]) -> usize {
        whole_lines(window).len()
    }

    /// Reads some of the cursor's text, which is not empty, into a batch that has room. Makes no
    /// progress only if it needs more text.
    fn read<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) -> io::Result<()>;

    /// The record for a line that is over the size limit.
    fn too_long(&self) -> Record<'static> {
        Record::new(0, &[], Err(Defect::TooLong(Code::BadLength)))
    }
}

/// Reads as much of the cursor's text as the reader can, a batch at a time.
pub(super) fn read_all(
    reader: &dyn Reader,
    start: Cursor<'_>,
    spec: BatchSpec,
    visit: &mut dyn FnMut(&Batch<'_>),
) -> io::Result<(Extent, Templates)> {
    let (text, mut place) = (start.rest, start);
    let (mut arena, mut is_done) = (Bump::new(), false);
    while !is_done {
        arena.reset();
        let (mut cursor, mut batch) = (place, Batch::new(reader.notation(), &arena, spec));
        while !is_done && arena.allocated_bytes() - arena.chunk_capacity() < ARENA_BYTES {
            let batch_start = cursor.rest.len();
            while !is_done && batch.room() > 0 {
                let before = cursor.rest.len();
                reader.read(&mut cursor, &mut batch)?;
                is_done = !cursor.has_more() || cursor.rest.len() == before;
            }
            batch.upcoming = &cursor.rest[..cursor.rest.len().min(batch_start - cursor.rest.len())];
            visit(&batch);
            batch.clear();
        }
        // The same place, no longer tied to the arena.
        place = Cursor {
            rest: &text[text.len() - cursor.rest.len()..],
            line: cursor.line,
            after: cursor.after,
            leftovers: cursor.leftovers,
            templates: cursor.templates,
            spare: cursor.spare,
        };
    }
    let mut extent = Extent {
        leftovers: place.leftovers,
        ..Extent::default()
    };
    extent.cover(text.len() - place.rest.len(), place.line.into());
    Ok((extent, place.templates))
}
