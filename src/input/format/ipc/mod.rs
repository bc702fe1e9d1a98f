//! Arrow IPC: files, which Feather is too, and streams, which Hugging Face saves data sets as.
//!
//! ```text
//! store      a stretch of the input, mapped or not                  -> any range of it
//! messages   finds the schema, the dictionaries and the batches     -> a header and a body each
//! buffer     one buffer of a body, unpacked as far as it is read
//! texts      the strings of some rows, side by side
//! column     one column of a batch                                  -> an array of some of its rows
//! batches    joins small batches and cuts large ones                -> tables of about a piece
//! ```
//!
//! The decoder of `arrow-ipc` takes a batch whole, and a file may be one batch of gigabytes. So only
//! the headers are read with it.

mod batches;
mod buffer;
mod column;
mod messages;
mod store;
mod texts;

use std::io;

use super::arrow;
use super::arrow::table::Table;
use crate::input::limits::SAMPLE_RECORDS;
use crate::input::options::ReadOptions;
use crate::input::piece::Opened;
use crate::input::source::Content;
use crate::settings::InputFormat;
use batches::Batches;
use messages::Messages;

pub(super) fn open<'a>(content: Content<'a>, options: &ReadOptions) -> io::Result<Opened<'a>> {
    let size = content.size;
    let (schema, messages) = Messages::open(content)?;
    let mut batches = Batches::new(schema, messages);
    let first = batches.table(SAMPLE_RECORDS)?;
    let plan = arrow::plan(&first, SAMPLE_RECORDS, options)?;
    let rest = batches.map(|table| Ok(Box::new(table?) as Box<dyn Table>));
    let mut opened = arrow::open_in_parts(first, rest, plan, InputFormat::Arrow);
    opened.description.size = size;
    Ok(opened)
}
