//! Finds the messages of a file or a stream.
//!
//! ```text
//! message   FF FF FF FF, the header's length, the header, the body
//! stream    a schema, dictionaries and batches, FF FF FF FF 00 00 00 00
//! file      ARROW1, a stream, a footer with the schema and every message's place, its length, ARROW1
//! ```

use std::io;
use std::vec;

use arrow_buffer::Buffer;
use arrow_ipc::convert::try_fb_to_schema;
use arrow_ipc::{Block, Endianness, root_as_footer, root_as_message};
use arrow_schema::{Fields, Schema};

use super::store::{Store, corrupt, ends_early, size};
use crate::input::limits::refusal;
use crate::input::source::{Content, Feed};

const MAGIC: &[u8] = b"ARROW1";
const MARKER: i32 = -1;

/// Enough for the names of half a million columns.
const MAX_HEADER_BYTES: usize = 64 << 20;

/// An end marker, and what aligns the footer.
const MAX_PADDING: usize = 8 + 64;

pub(super) struct Message {
    header: Buffer,
    pub body: Store,
}

impl Message {
    pub fn header(&self) -> io::Result<arrow_ipc::Message<'_>> {
        root_as_message(&self.header).map_err(|_| corrupt("a header is malformed"))
    }
}

enum Input<'a> {
    Whole(Store),
    Piped(Feed<'a>),
}

impl Input<'_> {
    fn is_at_end(&mut self) -> io::Result<bool> {
        Ok(match self {
            Self::Whole(store) => store.len() == 0,
            Self::Piped(feed) => feed.window(1)?.bytes.is_empty(),
        })
    }

    fn take(&mut self, length: usize) -> io::Result<Store> {
        let taken = match self {
            Self::Whole(store) => store.split_off(length),
            Self::Piped(feed) => Store::of_next(feed, length)?,
        };
        (taken.len() == length)
            .then_some(taken)
            .ok_or_else(ends_early)
    }

    fn integer(&mut self) -> io::Result<i32> {
        Ok(i32::from_le_bytes(self.take(4)?.load()?.as_chunks().0[0]))
    }

    /// `None` at an end marker.
    fn message(&mut self) -> io::Result<Option<Message>> {
        // Files from before 2019 have the length alone.
        let length = match self.integer()? {
            MARKER => size(self.integer()?)?,
            length => size(length)?,
        };
        match length {
            0 => return Ok(None),
            1..=MAX_HEADER_BYTES => {}
            _ => return Err(corrupt("a header is longer than 64 MiB")),
        }
        let mut message = Message {
            header: self.take(length)?.load()?,
            body: self.take(0)?,
        };
        message.body = self.take(size(message.header()?.bodyLength())?)?;
        Ok(Some(message))
    }
}

enum Framing<'a> {
    File(Store, vec::IntoIter<Block>),
    Stream(Input<'a>, Fields),
}

/// The dictionaries and the batches, in the order in which they apply.
pub(super) struct Messages<'a> {
    framing: Framing<'a>,
    /// Whether the last thing read was an end marker or a footer.
    pub is_closed: bool,
}

impl<'a> Messages<'a> {
    pub fn open(mut content: Content<'a>) -> io::Result<(Schema, Self)> {
        let is_file = content.feed.window(MAGIC.len())?.bytes == MAGIC;
        let (schema, framing) = match content.file {
            _ if is_file => open_file(Store::of_content(content)?)?,
            Some(_) => open_stream(Input::Whole(Store::of_content(content)?))?,
            None => open_stream(Input::Piped(content.feed))?,
        };
        let is_closed = is_file;
        Ok((schema, Self { framing, is_closed }))
    }

    pub fn next(&mut self) -> io::Result<Option<Message>> {
        match &mut self.framing {
            Framing::File(file, blocks) => (blocks.next())
                .map(|block| {
                    let rest = file.part(size(block.offset())?..file.len())?;
                    (Input::Whole(rest).message()?).ok_or_else(|| corrupt("a batch is missing"))
                })
                .transpose(),
            Framing::Stream(input, fields) => {
                while !input.is_at_end()? {
                    let message = input.message()?;
                    let was_closed = std::mem::replace(&mut self.is_closed, message.is_none());
                    let Some(message) = message else { continue };
                    // `cat *.arrow` gives one stream after another.
                    match message.header()?.header_as_schema().map(schema_of) {
                        None if was_closed => return Err(corrupt("a batch follows its end")),
                        None => return Ok(Some(message)),
                        Some(_) if !was_closed => return Err(corrupt("a stream has no end")),
                        Some(Ok(next)) if next.fields == *fields => {}
                        Some(_) => {
                            return Err(refusal(
                                "a second Arrow stream follows, with other columns; give each as a file of its own",
                            ));
                        }
                    }
                }
                Ok(None)
            }
        }
    }
}

fn open_stream(mut input: Input<'_>) -> io::Result<(Schema, Framing<'_>)> {
    let first = input.message()?;
    let header = first.as_ref().map(Message::header).transpose()?;
    let schema = header.and_then(|header| header.header_as_schema());
    let schema = schema_of(schema.ok_or_else(|| corrupt("it starts with no schema"))?)?;
    Ok((schema.clone(), Framing::Stream(input, schema.fields)))
}

fn open_file<'a>(file: Store) -> io::Result<(Schema, Framing<'a>)> {
    let no_footer = || corrupt("it has no footer");
    let end = (file.len().checked_sub(4 + MAGIC.len())).ok_or_else(no_footer)?;
    let trailer = file.part(end..file.len())?.load()?;
    let start = (trailer.strip_suffix(MAGIC))
        .map(|length| u32::from_le_bytes(length.as_chunks().0[0]) as usize)
        .and_then(|length| end.checked_sub(length))
        .ok_or_else(no_footer)?;
    let footer = file.part(start..end)?.load()?;
    let footer = root_as_footer(&footer).map_err(|_| no_footer())?;
    let schema = schema_of(footer.schema().ok_or_else(no_footer)?)?;
    let blocks = [footer.dictionaries(), footer.recordBatches()];
    let blocks: Vec<_> = blocks.into_iter().flatten().flatten().copied().collect();

    // The footer of the last of several joined files would point into the first.
    let block_end = |block: &Block| {
        let length = block
            .bodyLength()
            .saturating_add(block.metaDataLength().into());
        block.offset().saturating_add(length)
    };
    if let Some(last) = blocks.iter().map(block_end).max()
        && start.abs_diff(size(last)?) > MAX_PADDING
    {
        return Err(corrupt("its footer does not follow its last batch"));
    }
    Ok((schema, Framing::File(file, blocks.into_iter())))
}

fn schema_of(schema: arrow_ipc::Schema<'_>) -> io::Result<Schema> {
    match schema.endianness() == Endianness::Little && cfg!(target_endian = "little") {
        true => try_fb_to_schema(schema).map_err(corrupt),
        false => Err(refusal(
            "Arrow data is read only in little-endian order; write it as Parquet",
        )),
    }
}
