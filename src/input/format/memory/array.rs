//! A dense array in memory.

use std::io;

use super::Integers;
use crate::input::format::npy::Array;
use crate::input::source::Feed;
use crate::input::{Opened, ReadOptions, detect};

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
    detect::array::open(array, options)
}
