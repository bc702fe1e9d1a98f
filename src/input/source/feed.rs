//! A window that moves along an input, whether it is mapped, borrowed or streamed.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use super::map::Map;
use crate::input::limits::refusal;
use crate::support::spares::{Buffer, Spares};

/// Streams are always read in steps of this size, so that a decoder which meets damage has
/// delivered the same bytes whatever the size of the pieces.
const READ_STEP: usize = 1 << 16;

pub(crate) struct Window<'w> {
    pub bytes: &'w [u8],
    /// The input ends with these bytes.
    pub is_last: bool,
    /// The input fails after these bytes; `Feed::failure` says how.
    pub is_broken: bool,
}

pub(crate) enum Feed<'a> {
    Borrowed(&'a [u8]),
    Mapped { map: Arc<Map>, position: usize },
    Streamed(Stream<'a>),
}

pub(crate) struct Stream<'a> {
    reader: Box<dyn Read + Send + 'a>,
    buffer: Vec<u8>,
    unread: Range<usize>,
    /// Set once the reader has ended.
    end: Option<io::Result<()>>,
    spares: Spares,
}

impl<'a> Feed<'a> {
    pub fn stream(reader: impl Read + Send + 'a) -> Self {
        let reader = Box::new(reader);
        Self::Streamed(Stream {
            reader,
            buffer: Vec::new(),
            unread: 0..0,
            end: None,
            spares: Spares::default(),
        })
    }

    /// The next `size` bytes, or as many as there are. Fails only when there are none.
    pub fn window(&mut self, size: usize) -> io::Result<Window<'_>> {
        let (rest, is_broken) = match self {
            Self::Borrowed(rest) => (*rest, false),
            Self::Mapped { map, position } => (&map.bytes()[*position..], false),
            Self::Streamed(stream) => {
                stream.fill(size + 1);
                if let (true, Some(Err(error))) = (stream.unread.is_empty(), &stream.end) {
                    return Err(refusal(error));
                }
                (
                    &stream.buffer[stream.unread.clone()],
                    matches!(stream.end, Some(Err(_))),
                )
            }
        };
        let is_all = rest.len() <= size;
        Ok(Window {
            bytes: &rest[..rest.len().min(size)],
            is_last: is_all && !is_broken,
            is_broken: is_all && is_broken,
        })
    }

    /// Why the input fails after a broken window.
    pub fn failure(&self) -> io::Error {
        match self {
            Self::Streamed(Stream {
                end: Some(Err(error)),
                ..
            }) => io::Error::new(error.kind(), error.to_string()),
            _ => refusal("a record is longer than the limit of 1 MiB"),
        }
    }

    /// Moves past the start of the last window.
    pub fn skip(&mut self, length: usize) {
        match self {
            Self::Streamed(stream) => stream.unread.start += length,
            _ => drop(self.take(length)),
        }
    }

    /// A part of the last window, without moving.
    pub fn peek(&self, range: Range<usize>) -> Chunk<'a> {
        match self {
            Self::Borrowed(rest) => Chunk::Borrowed(&rest[range]),
            Self::Mapped { map, position } => Chunk::Mapped {
                map: Arc::clone(map),
                range: position + range.start..position + range.end,
            },
            Self::Streamed(stream) => {
                let mut buffer = stream.spares.take();
                buffer.clear();
                buffer.extend_from_slice(&stream.buffer[stream.unread.clone()][range]);
                let range = 0..buffer.len();
                Chunk::Buffered { buffer, range }
            }
        }
    }

    /// Moves past the start of the last window, and hands it over.
    pub fn take(&mut self, length: usize) -> Chunk<'a> {
        match self {
            Self::Borrowed(rest) => Chunk::Borrowed(rest.split_off(..length).unwrap_or_default()),
            Self::Mapped { map, position } => {
                *position += length;
                Chunk::Mapped {
                    map: Arc::clone(map),
                    range: *position - length..*position,
                }
            }
            Self::Streamed(stream) => stream.take(length),
        }
    }
}

impl Stream<'_> {
    fn fill(&mut self, size: usize) {
        if self.unread.len() >= size || self.end.is_some() {
            return;
        }
        // Not at each step of a window that reaches far ahead.
        if self.unread.start >= self.unread.len() {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
        }
        while self.unread.len() < size && self.end.is_none() {
            let step = self.unread.end..self.unread.end + READ_STEP;
            self.buffer.resize(self.buffer.len().max(step.end), 0);
            match self.reader.read(&mut self.buffer[step]) {
                Ok(0) => self.end = Some(Ok(())),
                Ok(count) => self.unread.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.end = Some(Err(error)),
            }
        }
    }

    /// Copies whichever is shorter: the bytes taken, or those that stay.
    fn take(&mut self, length: usize) -> Chunk<'static> {
        let (taken, staying) = (
            self.unread.start..self.unread.start + length,
            self.unread.start + length..self.unread.end,
        );
        let mut spare = self.spares.take();
        let keeps_buffer = length <= staying.len() || self.buffer.len() > 2 * (length + READ_STEP);
        let copied = if keeps_buffer {
            taken.clone()
        } else {
            staying.clone()
        };
        if spare.len() < copied.len() {
            spare.resize(copied.len(), 0);
        }
        spare[..copied.len()].copy_from_slice(&self.buffer[copied.clone()]);

        if keeps_buffer {
            self.unread = staying;
            if self.unread.len() < READ_STEP {
                // The large buffer that held the sample is not needed again.
                self.buffer = self.buffer[self.unread.clone()].to_vec();
                self.unread = 0..self.unread.len();
            }
            return Chunk::Buffered {
                buffer: spare,
                range: 0..length,
            };
        }
        self.unread = 0..staying.len();
        std::mem::swap(&mut self.buffer, &mut spare);
        Chunk::Buffered {
            buffer: spare,
            range: taken,
        }
    }
}

impl Read for Feed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.window(buffer.len().min(READ_STEP))?.bytes;
        let count = bytes.len();
        buffer[..count].copy_from_slice(bytes);
        self.skip(count);
        Ok(count)
    }
}

/// Bytes taken from a feed. Dropping them frees their memory.
pub(crate) enum Chunk<'a> {
    Borrowed(&'a [u8]),
    Mapped { map: Arc<Map>, range: Range<usize> },
    Buffered { buffer: Buffer, range: Range<usize> },
}

impl Chunk<'_> {
    pub fn load(&self) -> &[u8] {
        match self {
            Self::Borrowed(bytes) => bytes,
            Self::Buffered { buffer, range } => &buffer[range.clone()],
            Self::Mapped { map, range } => map.load(range.clone()),
        }
    }
}

impl Drop for Chunk<'_> {
    fn drop(&mut self) {
        if let Self::Mapped { map, range } = self {
            map.release_behind(range);
        }
    }
}
