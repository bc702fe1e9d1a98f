//! Records that another language holds in memory: dense arrays, and tables of columns.

mod table;
mod value;

use std::io;

use super::npy::Array;
use crate::input::source::Feed;
use crate::input::{Opened, ReadOptions, detect};

pub use table::Column;
pub(crate) use table::Table;
pub use value::{Integers, Value, Values};

/// Opens an array whose numbers are in row order.
pub(crate) fn open_array<'a>(
    numbers: Integers<'a>,
    dimensions: Vec<u64>,
    options: &ReadOptions,
) -> io::Result<Opened<'a>> {
    let array = Array {
        feed: Feed::Borrowed(numbers.bytes),
        element: numbers.element,
        dimensions,
    };
    detect::array::open(array, options)
}
