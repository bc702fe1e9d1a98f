//! A dense array in memory.

use std::io;
use std::sync::Arc;

use super::Integers;
use crate::input::format::npy::Array;
use crate::input::format::numbers::Numbers;
use crate::input::source::Feed;
use crate::input::split::{Cursor, Reader, Splitter};
use crate::input::{Batch, Notation, Opened, ReadOptions, Record, detect};
use crate::simd::dispatch;

/// Opens an array whose numbers are in row order.
pub(crate) fn open_array<'a>(
    Integers { bytes, element }: Integers<'a>,
    dimensions: Vec<u64>,
    options: &ReadOptions,
) -> io::Result<Opened<'a>> {
    let array = Array {
        feed: Feed::Borrowed(bytes),
        element,
        dimensions,
    };
    let mut opened = detect::array::open(array, options)?;
    let numbers = Numbers::new(Arc::clone(&opened.description.notation), element);
    if let (1, Some(top)) = (element.bytes, numbers.own_values) {
        let reader = Arc::new(PlainBytes { numbers, top });
        opened.pieces = Box::new(Splitter::new(Feed::Borrowed(bytes), reader));
    }
    Ok(opened)
}

/// Takes a whole batch where it lies if each of its bytes is a cell value.
struct PlainBytes {
    numbers: Numbers,
    top: u8,
}

impl Reader for PlainBytes {
    fn notation(&self) -> &Arc<Notation> {
        self.numbers.notation()
    }

    fn cut(&self, window: &[u8]) -> usize {
        self.numbers.cut(window)
    }

    fn read<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) -> io::Result<()> {
        let stride = batch.notation.shape.cell_count();
        let run = &cursor.rest[..self.cut(cursor.rest).min(batch.room() * stride)];
        let most = dispatch!(batch.notation.backend, |_cpu| largest(run));
        if run.is_empty() || most > self.top || batch.wants.raw {
            return self.numbers.read(cursor, batch);
        }
        batch.push_run(cursor.advance(run.len(), 0), stride, 0);
        Ok(())
    }

    fn too_long(&self) -> Record<'static> {
        self.numbers.too_long()
    }
}

#[inline(always)]
fn largest(bytes: &[u8]) -> u8 {
    let mut most = 0;
    for &byte in bytes {
        most = most.max(byte);
    }
    most
}
