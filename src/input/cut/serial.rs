//! Runs a [`Reader`] from the start of a feed, for text that cannot be cut without reading it.

use std::io;
use std::mem::take;
use std::sync::Arc;

use super::scouts::InOrder;
use crate::input::batch::BatchSpec;
use crate::input::decoded::Decoded;
use crate::input::limits::MAX_RECORD_BYTES;
use crate::input::reader::{After, Cursor, Reader, read_all};
use crate::input::source::Feed;
use crate::input::template::Templates;
use crate::input::text::{first_line, whole_lines};

/// A record of the most bytes, its CRLF, and one byte to see that the line end is whole.
const MAX_WINDOW: usize = MAX_RECORD_BYTES + 3;

/// A reader that starts within a record is in step again after so many.
const RECORDS_TO_ALIGN: usize = 2;

#[derive(Clone)]
pub(in crate::input) struct Serial {
    pub reader: Arc<dyn Reader>,
    pub is_in_long_line: bool,
    templates: Templates,
}

impl Serial {
    pub fn new(reader: Arc<dyn Reader>) -> Self {
        Self {
            reader,
            is_in_long_line: false,
            templates: Templates::default(),
        }
    }

    /// The window to try after one of this size.
    pub fn wider(size: usize) -> usize {
        (size * 2).min(MAX_WINDOW)
    }

    /// Whether a window starts with a line that is over the size limit.
    pub fn is_too_long(&self, window: &[u8]) -> bool {
        window.len() > MAX_RECORD_BYTES
            && first_line(window).content.len() > MAX_RECORD_BYTES
            && self.reader.cut(&window[..MAX_RECORD_BYTES]) == 0
    }

    /// Reads the records that start before `limit`, as far as a window of this size shows them.
    /// None if it takes a wider one.
    pub fn attempt(
        &mut self,
        feed: &mut Feed<'_>,
        size: usize,
        limit: usize,
        spec: BatchSpec,
    ) -> io::Result<Option<Decoded>> {
        let window = feed.window(size)?;
        let (text, is_broken) = (whole_lines(window.bytes), window.is_broken);
        let mut piece = match window.is_last {
            _ if self.is_too_long(window.bytes) => {
                return self.long_line_part(feed, spec).map(Some);
            }
            true => self.decode(window.bytes, After::Nothing, limit, spec)?,
            false => self.decode(text, After::MoreText, limit, spec)?,
        };
        if piece.is_void() && !window.is_last {
            if size < MAX_WINDOW && !is_broken {
                return Ok(None);
            } else if !is_broken {
                piece = self.decode(text, After::TheLimit, 1, spec)?;
            }
            if piece.is_void() {
                return Err(feed.failure());
            }
        }
        feed.skip(piece.extent.bytes as usize);
        Ok(Some(piece))
    }

    fn decode(
        &mut self,
        text: &[u8],
        after: After,
        limit: usize,
        spec: BatchSpec,
    ) -> io::Result<Decoded> {
        let mut piece = Decoded::for_text(self.reader.notation(), text.len().min(limit));
        if !text.is_empty() {
            let cursor = Cursor::new(text, after).resumed(limit, take(&mut self.templates));
            (piece.extent, self.templates) = read_all(&*self.reader, cursor, spec, &mut |batch| {
                piece.push_batch(batch)
            })?;
        }
        Ok(piece)
    }

    /// Passes on the next part of a line that is over the size limit.
    pub fn long_line_part(&mut self, feed: &mut Feed<'_>, spec: BatchSpec) -> io::Result<Decoded> {
        let mut piece = Decoded::new(self.reader.notation());
        if !self.is_in_long_line {
            piece.push(self.reader.too_long(), spec);
        }
        let window = feed.window(MAX_WINDOW)?;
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
            0 if self.is_in_long_line => return Err(feed.failure()),
            length => feed.skip(length as usize),
        }
        Ok(piece)
    }
}

impl InOrder for Serial {
    fn read(&mut self, feed: &mut Feed<'_>, limit: usize, spec: BatchSpec) -> io::Result<Decoded> {
        let mut size = (2 * limit).min(MAX_RECORD_BYTES);
        while !self.is_in_long_line {
            if let Some(piece) = self.attempt(feed, size, limit, spec)? {
                return Ok(piece);
            }
            size = Self::wider(size);
        }
        self.long_line_part(feed, spec)
    }

    fn scout(&mut self, text: &[u8], limit: usize, spec: BatchSpec) -> io::Result<Decoded> {
        self.decode(whole_lines(text), After::MoreText, limit, spec)
    }

    /// Titles and gaps bring a reader into step from any line. Without them, records are mostly as
    /// long as the first.
    fn guess(&self, text: &[u8], from: usize, spec: BatchSpec) -> Option<usize> {
        let length_at = |start: usize| {
            let piece = self.clone().scout(&text[start..], 1, spec).ok()?;
            Some(piece.extent.bytes as usize).filter(|&length| length > 0)
        };
        let last = from.next_multiple_of(length_at(0).filter(|_| !self.is_in_long_line)?) - 1;
        let line_start = last + first_line(text.get(last..)?).raw.len();
        (0..RECORDS_TO_ALIGN).try_fold(line_start, |start, _| Some(start + length_at(start)?))
    }

    fn is_like(&self, _: &Self) -> bool {
        !self.is_in_long_line
    }
}
