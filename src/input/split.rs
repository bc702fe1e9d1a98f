//! Cuts a feed of bytes into pieces, between records.
//!
//! Where a format can tell a record's start from the bytes around it, the piece is just those
//! bytes, and a worker reads them. Elsewhere the records are read here, in order.

use std::io;
use std::sync::Arc;

use bumpalo::Bump;

use super::batch::{Batch, BatchSpec, Record};
use super::limits::MAX_RECORD_BYTES;
use super::notation::{Defect, Notation};
use super::piece::{Decoded, Extent, Piece, Pieces};
use super::schema::{Leftover, Leftovers};
use super::source::{Chunk, Feed};
use super::text::{Line, first_line, whole_lines};
use crate::finding::Code;

/// A record of the most bytes, its CRLF, and one byte to see that the line end is whole.
const MAX_WINDOW: usize = MAX_RECORD_BYTES + 3;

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
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], after: After) -> Self {
        Self {
            rest: text,
            line: 0,
            after,
            leftovers: Leftovers::default(),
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
fn read_all(
    reader: &dyn Reader,
    text: &[u8],
    after: After,
    spec: BatchSpec,
    visit: &mut dyn FnMut(&Batch<'_>),
) -> io::Result<Extent> {
    let arena = Bump::new();
    let mut batch = Batch::new(reader.notation(), &arena, spec);
    let mut cursor = Cursor::new(text, after);
    let mut is_done = false;
    while !is_done {
        let batch_start = cursor.rest.len();
        while !is_done && batch.room() > 0 {
            let before = cursor.rest.len();
            reader.read(&mut cursor, &mut batch)?;
            is_done =
                cursor.rest.is_empty() || cursor.rest.len() == before || after == After::TheLimit;
        }
        batch.upcoming = &cursor.rest[..cursor.rest.len().min(batch_start - cursor.rest.len())];
        visit(&batch);
        batch.clear();
    }
    let mut extent = Extent {
        leftovers: cursor.leftovers,
        ..Extent::default()
    };
    extent.cover(text.len() - cursor.rest.len(), cursor.line.into());
    Ok(extent)
}

struct Unread<'a> {
    reader: Arc<dyn Reader>,
    chunk: Chunk<'a>,
}

impl Piece for Unread<'_> {
    fn read(&self, spec: BatchSpec, visit: &mut dyn FnMut(&Batch<'_>)) -> io::Result<Extent> {
        read_all(
            &*self.reader,
            self.chunk.load(),
            After::Nothing,
            spec,
            visit,
        )
    }
}

pub(super) struct Splitter<'a> {
    feed: Feed<'a>,
    reader: Arc<dyn Reader>,
    is_in_long_line: bool,
}

impl<'a> Splitter<'a> {
    pub fn new(feed: Feed<'a>, reader: Arc<dyn Reader>) -> Self {
        Self {
            feed,
            reader,
            is_in_long_line: false,
        }
    }

    /// Passes on the next part of a line that is over the size limit.
    fn long_line_part(&mut self, spec: BatchSpec) -> io::Result<Decoded> {
        let mut piece = Decoded::new(self.reader.notation());
        if !self.is_in_long_line {
            piece.push(self.reader.too_long());
        }
        let window = self.feed.window(MAX_WINDOW)?;
        let sure = if window.is_last {
            window.bytes
        } else {
            window.bytes.strip_suffix(b"\r").unwrap_or(window.bytes)
        };
        let line = first_line(sure);
        self.is_in_long_line = !line.has_end() && !window.is_last;
        piece.extent.cover(line.raw.len(), line.has_end().into());
        if spec.raw {
            piece.extent.overflow = line.raw.to_vec();
        }
        match piece.extent.bytes {
            0 if self.is_in_long_line => return Err(self.feed.failure()),
            length => self.feed.skip(length as usize),
        }
        Ok(piece)
    }
}

impl<'a> Pieces<'a> for Splitter<'a> {
    fn next(&mut self, size: usize, spec: BatchSpec) -> io::Result<Option<Box<dyn Piece + 'a>>> {
        if self.is_in_long_line {
            return Ok(Some(Box::new(self.long_line_part(spec)?)));
        }
        // No window holds more than a record may, so readers never meet one that is too long.
        let mut size = size.clamp(1, MAX_RECORD_BYTES);
        loop {
            let window = self.feed.window(size)?;
            if window.bytes.is_empty() {
                return Ok(None);
            }
            if size == MAX_WINDOW
                && first_line(window.bytes).content.len() > MAX_RECORD_BYTES
                && self.reader.cut(&window.bytes[..MAX_RECORD_BYTES]) == 0
            {
                return Ok(Some(Box::new(self.long_line_part(spec)?)));
            }
            let cut = if window.is_last {
                window.bytes.len()
            } else {
                self.reader.cut(window.bytes)
            };
            if cut > 0 {
                let chunk = self.feed.take(cut);
                return Ok(Some(Box::new(Unread {
                    reader: Arc::clone(&self.reader),
                    chunk,
                })));
            }
            let (text, is_broken) = (whole_lines(window.bytes), window.is_broken);
            let attempts = [
                Some(After::MoreText),
                (size == MAX_WINDOW && !is_broken).then_some(After::TheLimit),
            ];
            for after in attempts.into_iter().flatten().filter(|_| !text.is_empty()) {
                let mut piece = Decoded::new(self.reader.notation());
                piece.extent = read_all(&*self.reader, text, after, spec, &mut |batch| {
                    piece.push_batch(batch)
                })?;
                if piece.extent.bytes > 0 {
                    self.feed.skip(piece.extent.bytes as usize);
                    return Ok(Some(Box::new(piece)));
                }
            }
            if is_broken || size == MAX_WINDOW {
                return Err(self.feed.failure());
            }
            size = (size * 2).min(MAX_WINDOW);
        }
    }
}
