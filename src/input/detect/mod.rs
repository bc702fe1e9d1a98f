//! Settles how an input is read, once, from its first records.
//!
//! Nothing is guessed per record: that would hide the very faults that the checks are for.

pub(super) mod array;
pub(super) mod columns;
mod grids;
mod json;
mod lines;
mod names;
mod preamble;
mod sketch;
mod symbols;
mod table;
pub(super) mod text;

use std::collections::HashMap;
use std::hash::Hash;
use std::io;

use super::{ReadOptions, refusal};

/// The records that detection looks at.
pub(crate) const SAMPLE_RECORDS: usize = 1000;

/// The most bytes that it looks at, which is fewer records only for the largest orders.
pub(crate) const SAMPLE_BYTES: usize = 4 << 20;

/// The commonest item. Of several, the greatest.
fn commonest<T: Ord + Hash + Copy>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut counts = HashMap::<T, usize>::new();
    items
        .into_iter()
        .for_each(|item| *counts.entry(item).or_default() += 1);
    counts
        .into_iter()
        .max_by_key(|&(item, count)| (count, item))
        .map(|(item, _)| item)
}

/// For the formats that have one grid a record and nothing else.
fn refuse_column_options(options: &ReadOptions, format: &str) -> io::Result<()> {
    match options.named_columns().next() {
        Some((option, name)) => Err(refusal(format_args!(
            "{option} {name}: the input is {format}, which has no columns"
        ))),
        None => Ok(()),
    }
}
