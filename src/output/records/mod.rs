//! Files of records: those of `export`, `split`, `--keep` and `--reject`.
//!
//! ```text
//! files                 leads all of this through a run
//! destinations, form    send each record to a file, whose name gives its form
//! verbatim              writes records as their input has them
//! rows                  or takes them apart, and adds computed values
//! table, types,
//! waiting               settle the columns that a set of files shares
//! text, lines, npy,
//! arrays                encode rows, on any thread                         -> blocks
//! writer, batches,
//! parquet, ipc,
//! compressor            put the blocks in a file, in order
//! losses, notes         say what a form has lost or changed
//! ```

#[cfg(feature = "parquet")]
mod arrays;
mod bare;
#[cfg(feature = "parquet")]
mod batches;
#[cfg(feature = "parquet")]
mod categories;
mod compressor;
mod destinations;
mod files;
mod form;
#[cfg(feature = "parquet")]
mod ipc;
mod layout;
mod lines;
mod losses;
mod notes;
mod npy;
#[cfg(feature = "parquet")]
mod parquet;
mod rows;
mod table;
mod text;
mod types;
mod verbatim;
mod waiting;
mod writer;

pub(crate) use destinations::Destinations;
pub(super) use destinations::Encoded;
pub(super) use files::RecordFiles;
