//! NumPy's .npy files: a header that describes an array, then its values.

use std::io::{self, Read};

use npyz::{DType, NpyHeader, Order};

use super::element::Element;
use crate::input::limits::{SAMPLE_BYTES, refusal};
use crate::input::source::{Content, Feed};
use crate::input::text::first_line;
use crate::support::shared_file::SharedFile;

const MAX_HEADER: usize = 1 << 16;

/// A dense array, with its values in row order.
pub(crate) struct Array<'a> {
    pub feed: Feed<'a>,
    pub element: Element,
    pub dimensions: Vec<u64>,
    /// Whether the first axis is known to count records, so that (9, 9) is never one grid.
    pub is_batch: bool,
}

impl Array<'_> {
    pub fn bytes(&self) -> Option<u64> {
        self.dimensions
            .iter()
            .try_fold(self.element.bytes as u64, |bytes, &length| {
                bytes.checked_mul(length)
            })
    }
}

pub(crate) fn open(mut content: Content<'_>) -> io::Result<Array<'_>> {
    let (header, data_start) = header(content.feed.window(MAX_HEADER)?.bytes)?;
    let DType::Plain(name) = header.dtype() else {
        return Err(structured());
    };
    let mut array = Array {
        feed: Feed::Borrowed(&[]),
        element: Element::new(&name)?,
        dimensions: header.shape().to_vec(),
        is_batch: false,
    };
    let bytes = array.bytes().ok_or_else(corrupt)?;
    let expect = |size: u64| check_length(size.saturating_sub(data_start as u64), bytes);
    if header.order() == Order::Fortran && array.dimensions.len() > 1 && bytes > 0 {
        let file = content.into_file()?;
        expect(file.metadata()?.len())?;
        // A row is put together in memory. Longer ones hold no record, as the shape will show.
        if bytes / array.dimensions[0] <= SAMPLE_BYTES as u64 {
            let rows = Transposer::new(SharedFile::new(file), data_start as u64, &array);
            array.feed = Feed::stream(rows);
        }
        return Ok(array);
    }
    content.feed.skip(data_start);
    array.feed = match content.size {
        Some(size) => expect(size).map(|()| content.feed)?,
        None => Feed::stream(Measured {
            feed: content.feed,
            seen: 0,
            expected: bytes,
        }),
    };
    Ok(array)
}

/// The header, and its length.
fn header(start: &[u8]) -> io::Result<(NpyHeader, usize)> {
    // The parser takes time that doubles with each nested bracket. A plain array has one pair, the shape.
    let text = first_line(start.get(12..).unwrap_or_default()).raw;
    if text.iter().filter(|byte| b"([{".contains(byte)).count() > 2 {
        return Err(structured());
    }
    let mut bytes = start[..start.len().min(12 + text.len())].to_vec();
    // Python 2 wrote the shape as `(10L, 81L)`.
    bytes
        .iter_mut()
        .skip(12)
        .filter(|byte| **byte == b'L')
        .for_each(|byte| *byte = b' ');
    let is_short = matches!(start.get(6..12), Some([1, ..] | [.., 0, 0]));
    let mut rest = &bytes[..];
    let header = is_short
        .then(|| NpyHeader::from_reader(&mut rest).ok())
        .flatten();
    Ok((header.ok_or_else(corrupt)?, bytes.len() - rest.len()))
}

fn corrupt() -> io::Error {
    refusal("the .npy header is cut off or corrupt")
}

fn structured() -> io::Error {
    refusal(
        "the array has named fields, which are not read; save the one with the grids, as in \
         numpy.save(new, array[\"puzzle\"])",
    )
}

fn check_length(found: u64, expected: u64) -> io::Result<()> {
    let problem = if found < expected {
        "is cut off"
    } else {
        "is followed by other data"
    };
    match found == expected {
        true => Ok(()),
        false => Err(refusal(format_args!(
            "the array {problem}: its header promises {expected} bytes"
        ))),
    }
}

/// `None` for pickled objects and for records, whose shape does not say how much they hold.
pub(crate) fn dimensions(mut content: Content<'_>) -> Option<Vec<u64>> {
    let (header, _) = header(content.feed.window(MAX_HEADER).ok()?.bytes).ok()?;
    (!header.uses_pickled_array()).then(|| header.shape().to_vec())
}

/// Fails if a stream has more or fewer bytes than its header promised.
struct Measured<'a> {
    feed: Feed<'a>,
    seen: u64,
    expected: u64,
}

impl Read for Measured<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.feed.read(buffer)?;
        self.seen += count as u64;
        if count == 0 || self.seen > self.expected {
            check_length(self.seen, self.expected)?;
        }
        Ok(count)
    }
}

/// Reads an array that is stored column by column, as pandas hands them over, in row order.
struct Transposer {
    file: SharedFile,
    data_start: u64,
    element_bytes: usize,
    dimensions: Vec<u64>,
    next_row: u64,
    block: io::Cursor<Vec<u8>>,
}

impl Transposer {
    const BLOCK_BYTES: usize = 1 << 20;

    fn new(file: SharedFile, data_start: u64, array: &Array<'_>) -> Self {
        let (element_bytes, dimensions) = (array.element.bytes, array.dimensions.clone());
        Self {
            file,
            data_start,
            element_bytes,
            dimensions,
            next_row: 0,
            block: io::Cursor::default(),
        }
    }

    fn next_block(&mut self) -> io::Result<Vec<u8>> {
        let (row_count, inner, size) = (
            self.dimensions[0],
            &self.dimensions[1..],
            self.element_bytes,
        );
        let width = inner.iter().product::<u64>() as usize;
        let rows = (row_count - self.next_row)
            .min((Self::BLOCK_BYTES / (width * size)).max(1) as u64) as usize;
        let (mut block, mut column) = (vec![0; rows * width * size], vec![0; rows * size]);
        for index in 0..width {
            // The stored position has the same digits, with the first dimension as the lowest.
            let (_, stored) = inner
                .iter()
                .rev()
                .fold((index as u64, 0), |(rest, stored), length| {
                    (rest / length, stored * length + rest % length)
                });
            self.file
                .reader_at(self.data_start + (stored * row_count + self.next_row) * size as u64)
                .read_exact(&mut column)?;
            for (row, number) in column.chunks_exact(size).enumerate() {
                block[(row * width + index) * size..][..size].copy_from_slice(number);
            }
        }
        self.next_row += rows as u64;
        Ok(block)
    }
}

impl Read for Transposer {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64
            && self.next_row < self.dimensions[0]
        {
            self.block = io::Cursor::new(self.next_block()?);
        }
        self.block.read(buffer)
    }
}
