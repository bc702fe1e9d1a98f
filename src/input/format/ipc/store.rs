//! A stretch of the input that can be read in any order, from any thread.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use arrow_buffer::Buffer;
use bytes::Bytes;

use crate::input::limits::refusal;
use crate::input::source::{Chunk, Content, Feed, Map};
use crate::support::shared_file::SharedFile;

/// More of a pipe than this goes to a temporary file.
const MAX_HELD_BYTES: usize = 4 << 20;

pub(super) fn corrupt(cause: impl Display) -> io::Error {
    refusal(format_args!(
        "the Arrow data is cut off or corrupt ({cause})"
    ))
}

pub(super) fn ends_early() -> io::Error {
    corrupt("it ends within a message")
}

/// A length or an offset from a header.
pub(super) fn size(number: impl TryInto<usize>) -> io::Result<usize> {
    let size = number.try_into().ok();
    // So that two can be added.
    (size.filter(|&size| size <= usize::MAX / 2)).ok_or_else(|| corrupt("a size is out of range"))
}

#[derive(Clone)]
enum Place {
    Mapped(Arc<Map>),
    File(SharedFile),
    Memory(Buffer),
}

#[derive(Clone)]
pub(super) struct Store {
    place: Place,
    range: Range<usize>,
}

/// Gives the pages of a map back once no array points into them.
struct Pages(Chunk<'static>);

impl AsRef<[u8]> for Pages {
    fn as_ref(&self) -> &[u8] {
        self.0.load()
    }
}

impl Store {
    pub fn of_content(content: Content<'_>) -> io::Result<Self> {
        match &content.feed {
            Feed::Mapped { map, .. } => Ok(Self {
                range: 0..map.bytes().len(),
                place: Place::Mapped(Arc::clone(map)),
            }),
            _ => Self::of_file(content.into_file()?),
        }
    }

    fn of_file(file: File) -> io::Result<Self> {
        Ok(Self {
            range: 0..size(file.metadata()?.len())?,
            place: Place::File(SharedFile::new(file)),
        })
    }

    /// The next bytes of a pipe, or as many as it has.
    pub fn of_next(reader: impl Read, length: usize) -> io::Result<Self> {
        let mut reader = reader.take(length as u64);
        if length > MAX_HELD_BYTES {
            let mut file = tempfile::tempfile()?;
            io::copy(&mut reader, &mut file)?;
            return Self::of_file(file);
        }
        let mut bytes = Vec::with_capacity(length);
        reader.read_to_end(&mut bytes)?;
        Ok(Self {
            range: 0..bytes.len(),
            place: Place::Memory(bytes.into()),
        })
    }

    pub fn len(&self) -> usize {
        self.range.len()
    }

    pub fn part(&self, range: Range<usize>) -> io::Result<Self> {
        if range.start > range.end || range.end > self.len() {
            return Err(corrupt("it points beyond its end"));
        }
        Ok(Self {
            place: self.place.clone(),
            range: self.range.start + range.start..self.range.start + range.end,
        })
    }

    /// Takes off the first bytes, or as many as there are.
    pub fn split_off(&mut self, length: usize) -> Self {
        let range = self.range.start..self.range.start + length.min(self.len());
        self.range.start = range.end;
        Self {
            place: self.place.clone(),
            range,
        }
    }

    /// Copies only what is neither mapped nor in memory.
    pub fn load(self) -> io::Result<Buffer> {
        let Self { place, range } = self;
        Ok(match place {
            Place::Mapped(map) => Bytes::from_owner(Pages(Chunk::Mapped { map, range })).into(),
            Place::Memory(bytes) => bytes.slice_with_length(range.start, range.len()),
            Place::File(file) => {
                let mut bytes = vec![0; range.len()];
                (file.reader_at(range.start as u64).read_exact(&mut bytes)).map_err(corrupt)?;
                bytes.into()
            }
        })
    }

    /// Dropped, it gives back the mapped pages up to here, also of the columns that were not read.
    pub fn pages(&self) -> Option<Chunk<'static>> {
        match &self.place {
            Place::Mapped(map) => Some(Chunk::Mapped {
                map: Arc::clone(map),
                range: self.range.clone(),
            }),
            _ => None,
        }
    }
}

impl Read for Store {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.split_off(buffer.len()).load()?;
        buffer[..bytes.len()].copy_from_slice(&bytes);
        Ok(bytes.len())
    }
}
