//! One buffer of a batch. Its rows are read in order, so a compressed one is never held whole.

use std::io::{self, Read};
use std::ops::Range;

use arrow_buffer::{ArrowNativeType, Buffer, ScalarBuffer};
use arrow_ipc::CompressionType;

use super::store::{Store, corrupt, size};

/// The least that is unpacked at once. Shorter buffers are thus done with their decoder at once.
const STEP: usize = 1 << 16;

/// The most memory that is set aside on a header's word alone.
const MAX_RESERVED: usize = 4 << 20;

/// In place of the unpacked length, for a buffer that compression did not shorten.
const NOT_PACKED: i64 = -1;

pub(super) struct Stored {
    store: Store,
    /// Set until the first read, which finds out whether this buffer is packed.
    codec: Option<CompressionType>,
    packed: Option<Packed>,
}

struct Packed {
    codec: CompressionType,
    length: usize,
    /// It has got to the window's end.
    decoder: Option<Box<dyn Read + Send>>,
    window: Buffer,
    window_start: usize,
}

impl Stored {
    pub fn new(store: Store, codec: Option<CompressionType>) -> Self {
        Self {
            codec: codec.filter(|_| store.len() > 0),
            store,
            packed: None,
        }
    }

    /// Without compression.
    pub fn len(&mut self) -> io::Result<usize> {
        if let Some(codec) = self.codec.take() {
            let prefix = self.store.split_off(8).load()?;
            let length = i64::from_le_bytes(prefix[..].try_into().map_err(corrupt)?);
            if length != NOT_PACKED {
                self.packed = Some(Packed {
                    codec,
                    length: size(length)?,
                    decoder: None,
                    window: Buffer::default(),
                    window_start: 0,
                });
            }
        }
        Ok((self.packed.as_ref()).map_or(self.store.len(), |packed| packed.length))
    }

    pub fn bytes(&mut self, range: Range<usize>) -> io::Result<Buffer> {
        if range.start > range.end || range.end > self.len()? {
            return Err(corrupt("a column points beyond its buffer"));
        }
        match &mut self.packed {
            Some(packed) if !range.is_empty() => packed.bytes(&self.store, range).map_err(corrupt),
            Some(_) => Ok(Buffer::default()),
            None => self.store.part(range)?.load(),
        }
    }

    /// Some of the items of so many bytes each.
    pub fn items(&mut self, range: Range<usize>, width: usize) -> io::Result<Buffer> {
        self.bytes(range.start.saturating_mul(width)..range.end.saturating_mul(width))
    }

    pub fn numbers<T: ArrowNativeType>(
        &mut self,
        range: Range<usize>,
    ) -> io::Result<ScalarBuffer<T>> {
        let bytes = self.items(range, size_of::<T>())?;
        Ok(match bytes.as_ptr().cast::<T>().is_aligned() {
            true => bytes.into(),
            false => Buffer::from(&bytes[..]).into(),
        })
    }
}

impl Packed {
    fn bytes(&mut self, store: &Store, range: Range<usize>) -> io::Result<Buffer> {
        if range.start < self.window_start {
            // The views of a shuffled table go back and forth, so that buffer has to stay.
            (self.decoder, self.window, self.window_start) = (None, Buffer::default(), 0);
            self.move_window(store, 0..self.length)?;
        } else if range.end > self.window_start + self.window.len() {
            let end = range.end.max(range.start + STEP).min(self.length);
            self.move_window(store, range.start..end)?;
        }
        Ok((self.window).slice_with_length(range.start - self.window_start, range.len()))
    }

    fn move_window(&mut self, store: &Store, range: Range<usize>) -> io::Result<()> {
        let mut decoder = match (self.decoder.take(), self.codec) {
            (Some(decoder), _) => decoder,
            (_, CompressionType::ZSTD) => Box::new(zstd::Decoder::new(store.clone())?),
            (_, CompressionType::LZ4_FRAME) => {
                Box::new(lz4_flex::frame::FrameDecoder::new(store.clone()))
            }
            _ => return Err(io::Error::other("its compression is unknown")),
        };
        let start = range.start - self.window_start;
        let gap = start.saturating_sub(self.window.len()) as u64;
        io::copy(&mut decoder.by_ref().take(gap), &mut io::sink())?;

        let mut bytes = Vec::with_capacity(range.len().min(MAX_RESERVED));
        bytes.extend_from_slice(self.window.get(start..).unwrap_or_default());
        let missing = (range.len() - bytes.len()) as u64;
        decoder.by_ref().take(missing).read_to_end(&mut bytes)?;
        // Only at its end does a decoder look at its checksum.
        let is_last = range.end == self.length;
        if bytes.len() < range.len() || (is_last && decoder.read(&mut [0])? > 0) {
            return Err(io::Error::other(
                "a buffer has not the length that it states",
            ));
        }
        self.decoder = (!is_last).then_some(decoder);
        (self.window, self.window_start) = (bytes.into(), range.start);
        Ok(())
    }
}
