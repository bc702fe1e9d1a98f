//! The strings of some rows, side by side, from either way in which Arrow stores them.

use std::io;
use std::ops::Range;

use arrow_buffer::{ArrowNativeType, Buffer, NullBuffer};
use arrow_data::{ArrayDataBuilder, ByteView, MAX_INLINE_VIEW_LEN};
use arrow_schema::DataType;

use super::buffer::Stored;
use super::store::{corrupt, size};

/// Views may all point at one long text, and so claim far more than the file holds.
const MAX_GATHERED_BYTES: usize = 1 << 30;

pub(super) struct Texts {
    bytes: Buffer,
    /// Where each starts, and the last ends. `None` if they are equally long.
    offsets: Option<Vec<i64>>,
}

impl Texts {
    pub fn into_array(self, rows: usize, may_be_even: bool) -> ArrayDataBuilder {
        let width = self.bytes.len() / rows;
        let array = match (self.offsets, i32::try_from(width)) {
            (None, Ok(width @ 1..)) if may_be_even => {
                ArrayDataBuilder::new(DataType::FixedSizeBinary(width))
            }
            (offsets, _) => {
                let even = || (0..=rows).map(|row| (row * width) as i64).collect();
                ArrayDataBuilder::new(DataType::LargeBinary)
                    .add_buffer(offsets.unwrap_or_else(even).into())
            }
        };
        array.len(rows).add_buffer(self.bytes)
    }
}

/// From the first offset to the last.
pub(super) fn span<O: Copy + Into<i64>>(offsets: &[O]) -> io::Result<Range<usize>> {
    Ok(size(offsets[0].into())?..size(offsets[offsets.len() - 1].into())?)
}

pub(super) fn from_zero<O: Copy + Into<i64>>(offsets: &[O]) -> Vec<i64> {
    let first = offsets[0].into();
    let moved = |&offset: &O| offset.into().wrapping_sub(first);
    offsets.iter().map(moved).collect()
}

/// `buffers` are the offsets and the bytes.
pub(super) fn with_offsets<O: ArrowNativeType + Into<i64>>(
    buffers: &mut [Stored],
    rows: Range<usize>,
) -> io::Result<Texts> {
    let offsets = buffers[0].numbers::<O>(rows.start..rows.end + 1)?;
    let bytes = buffers[1].bytes(span(&offsets)?)?;
    let width = (bytes.len() / rows.len()) as i64;
    let pairs = offsets.iter().zip(&offsets[1..]);
    // No early exit, so that it is done in vectors.
    let unevenness = pairs.fold(0, |bits, (&start, &end)| {
        bits | (end.into().wrapping_sub(start.into()) ^ width)
    });
    let offsets = (unevenness != 0).then(|| from_zero(&offsets));
    Ok(Texts { bytes, offsets })
}

/// `buffers` are the views, and those that they point into.
pub(super) fn with_views(
    buffers: &mut [Stored],
    rows: Range<usize>,
    nulls: Option<&NullBuffer>,
) -> io::Result<Texts> {
    let views = buffers[0].items(rows, size_of::<u128>())?;
    let (views, buffers) = (views.as_chunks::<16>().0, &mut buffers[1..]);
    let is_null = |row| nulls.is_some_and(|nulls| nulls.is_null(row));
    let (mut gathered, mut offsets) = (Vec::new(), vec![0]);
    while let Some(first) = views.get(offsets.len() - 1) {
        let (row, view) = (
            offsets.len() - 1,
            ByteView::from(u128::from_le_bytes(*first)),
        );
        let (start, length) = (view.offset as usize, view.length as usize);
        if is_null(row) || view.length <= MAX_INLINE_VIEW_LEN {
            gathered.extend(&first[4..][..if is_null(row) { 0 } else { length }]);
            offsets.push(gathered.len() as i64);
            continue;
        }
        let count = count_adjacent(&views[row..]);
        let bytes = (buffers.get_mut(view.buffer_index as usize))
            .ok_or_else(|| corrupt("a view points to no buffer"))?
            .bytes(start..start + count * length)?;
        if count == views.len() {
            let offsets = None;
            return Ok(Texts { bytes, offsets });
        } else if gathered.len() + bytes.len() > MAX_GATHERED_BYTES {
            return Err(corrupt("a few rows hold more than 1 GiB"));
        }
        offsets.extend((1..=count).map(|taken| (gathered.len() + taken * length) as i64));
        gathered.extend_from_slice(&bytes);
    }
    Ok(Texts {
        bytes: gathered.into(),
        offsets: Some(offsets),
    })
}

/// How many views point at texts as long as the first one's, each right after the one before.
fn count_adjacent(views: &[[u8; 16]]) -> usize {
    // A view is a length, four bytes of the text, a buffer and an offset.
    let parts = |view: &[u8; 16]| {
        let view = u128::from_le_bytes(*view);
        (view as u32, ((view >> 64) as u64).rotate_left(32))
    };
    let (length, place) = parts(&views[0]);
    let is_next = |&(view, row): &(&[u8; 16], u64)| {
        parts(view) == (length, place.wrapping_add(row * u64::from(length)))
    };
    views.iter().zip(0..).take_while(is_next).count()
}
