//! Files of records: those of `export`, `split`, `--keep` and `--reject`.
//!
//! ```text
//! destinations   sends each record to a file, whose name gives its form
//! verbatim       writes records as their input has them
//! rows           or takes them apart, and adds computed values
//! table, types   settles the columns that a set of files shares
//! text, lines,
//! npy, arrays    encode rows, on any thread                         -> blocks
//! writer, batches, parquet, ipc,
//! categories     put the blocks in a file, in order
//! files          leads all that through a run
//! ```

#[cfg(feature = "parquet")]
mod arrays;
#[cfg(feature = "parquet")]
mod batches;
#[cfg(feature = "parquet")]
mod categories;
mod destinations;
mod files;
mod form;
#[cfg(feature = "parquet")]
mod ipc;
mod lines;
mod losses;
mod npy;
#[cfg(feature = "parquet")]
mod parquet;
mod rows;
mod sink;
mod table;
mod text;
mod types;
mod verbatim;
mod writer;

pub(crate) use destinations::Destinations;
pub(super) use destinations::Encoded;
pub(super) use files::RecordFiles;
