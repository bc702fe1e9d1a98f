//! Cuts a feed of bytes into pieces, where a format can tell a record's start from the bytes
//! around it. A piece is just those bytes, and a worker reads them.

use std::io;
use std::sync::Arc;

use super::serial::Serial;
use crate::input::batch::{Batch, BatchSpec};
use crate::input::limits::MAX_RECORD_BYTES;
use crate::input::piece::{Extent, Piece, Pieces};
use crate::input::reader::{After, Cursor, Reader, read_all};
use crate::input::source::{Chunk, Feed};

struct Unread<'a> {
    reader: Arc<dyn Reader>,
    chunk: Chunk<'a>,
}

impl Piece for Unread<'_> {
    fn read(&self, spec: BatchSpec, visit: &mut dyn FnMut(&Batch<'_>)) -> io::Result<Extent> {
        let cursor = Cursor::new(self.chunk.load(), After::Nothing);
        Ok(read_all(&*self.reader, cursor, spec, visit)?.0)
    }
}

pub(in crate::input) struct Splitter<'a> {
    feed: Feed<'a>,
    /// For text in which the reader finds no cut.
    serial: Serial,
}

impl<'a> Splitter<'a> {
    pub fn new(feed: Feed<'a>, reader: Arc<dyn Reader>) -> Self {
        let serial = Serial::new(reader);
        Self { feed, serial }
    }
}

impl<'a> Pieces<'a> for Splitter<'a> {
    fn next(&mut self, size: usize, spec: BatchSpec) -> io::Result<Option<Box<dyn Piece + 'a>>> {
        // No window holds more than a record may, so readers never meet one that is too long.
        let mut size = size.clamp(1, MAX_RECORD_BYTES);
        while !self.serial.is_in_long_line {
            let window = self.feed.window(size)?;
            let cut = match window.is_last {
                true if window.bytes.is_empty() => return Ok(None),
                _ if self.serial.is_too_long(window.bytes) => 0,
                true => window.bytes.len(),
                false => self.serial.reader.cut(window.bytes),
            };
            if cut > 0 {
                let (reader, chunk) = (Arc::clone(&self.serial.reader), self.feed.take(cut));
                return Ok(Some(Box::new(Unread { reader, chunk })));
            }
            if let Some(piece) = self
                .serial
                .attempt(&mut self.feed, size, usize::MAX, spec)?
            {
                return Ok(Some(Box::new(piece)));
            }
            size = Serial::wider(size);
        }
        Ok(Some(Box::new(
            self.serial.long_line_part(&mut self.feed, spec)?,
        )))
    }
}
