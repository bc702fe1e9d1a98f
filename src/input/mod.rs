//! Turns files, streams and buffers into batches of records.
//!
//! ```text
//! list      walk folders and archives                          -> inputs
//! open      take one input through the steps below             -> a description, and pieces
//! source    map or read, unwrap gzip, zstd, zip and UTF-16     -> a feed of bytes
//! format    find records, and yield their fields               -> a reader
//! cut       share the feed among threads                       -> pieces
//! extract   find the grid within a field of prose              -> a value
//! schema    give the fields roles, and judge what is left over -> a plan
//! variant   read a value as rules                              -> a rule set
//! notation  read a value as cells                              -> batches
//! pair      add the solutions or answers of a second file
//! tabular   take records apart, to be written in another form  -> rows
//! ```
//!
//! A grid in a batch is well-formed: it has the right length, and only symbols and blanks. Any
//! other record carries a [`Defect`]. Failures here are `io::Error`s, to which the engine adds the
//! input's name.

mod batch;
mod cut;
mod decoded;
mod delimiter;
mod description;
mod escapes;
#[cfg(feature = "embed")]
pub(crate) mod exchange;
mod extract;
mod format;
mod limits;
mod list;
mod notation;
mod open;
mod options;
mod origin;
mod pair;
mod partition;
mod peek;
mod piece;
mod reader;
mod record;
mod schema;
mod source;
mod tabular;
mod template;
mod text;
mod variant;

pub(crate) use batch::{Batch, BatchSpec};
pub(crate) use description::{Description, Framing};
pub(crate) use extract::Extractor;
#[cfg(feature = "parquet")]
pub(crate) use format::arrow::stored::Aim;
pub(crate) use format::json::{json_content, json_members};
#[cfg(feature = "embed")]
pub(crate) use format::memory;
pub(crate) use limits::MAX_RECORD_BYTES;
pub(crate) use list::expand;
pub(crate) use notation::{Defect, Notation};
pub(crate) use open::{Opening, open};
pub(crate) use options::{Purpose, ReadOptions};
pub(crate) use origin::{Input, Origin};
pub(crate) use pair::{pair, pair_answers};
pub(crate) use piece::{Extent, Piece, Pieces};
pub(crate) use record::Record;
pub(crate) use schema::Leftovers;
pub(crate) use source::Selection;
pub(crate) use tabular::{
    ArrayType, Column, ColumnRole, Content, Datum, Raw, Rows, Storage, Tabular,
};
#[cfg(test)]
pub(crate) use template::FITS;
pub(crate) use text::{ByteOrder, REMARK_STARTS, without_line_end};
pub(crate) use variant::RuleColumns;
