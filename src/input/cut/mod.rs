//! Cuts a feed of bytes into pieces.
//!
//! ```text
//! split    where the bytes around a record show its start: lines, tables, arrays
//! scouts   where only reading all before it does: multi-line grids, JSON documents, XML
//! serial   runs a reader from the start of a feed, for either
//! ```

mod scouts;
mod serial;
mod split;

pub(super) use scouts::{InOrder, Scouts};
pub(super) use serial::Serial;
pub(super) use split::Splitter;
