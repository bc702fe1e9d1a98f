//! Tables that are stored by column: Parquet files, and another language's data.
//!
//! ```text
//! table     names its leaf columns, and decodes any set of them   -> chunks
//! decode    sees an Arrow array as columns of values
//! sample    takes the first rows as text                          -> fields, for the schema
//! reader    cuts the rows into pieces                             -> batches
//! ```

pub(super) mod decode;
mod reader;
mod sample;
pub(super) mod table;
pub(super) mod value;

use std::io;

use crate::input::description::Description;
use crate::input::options::ReadOptions;
use crate::input::piece::Opened;
use crate::input::schema::{self, Field, Fields, Plan};
use crate::settings::InputFormat;
use table::Table;

/// Settles a table from so many of its rows. With none, only the names and the options decide.
pub(super) fn plan(table: &dyn Table, rows: usize, options: &ReadOptions) -> io::Result<Plan> {
    let names = table.names().leaves.iter().cloned();
    let all = names
        .zip(sample::sample(table, rows)?)
        .map(|(name, values)| Field { name, values });
    schema::choose(
        &Fields {
            all: all.collect(),
            are_columns: true,
        },
        options,
    )
}

pub(super) fn open<'a>(table: impl Table + 'static, plan: Plan, format: InputFormat) -> Opened<'a> {
    let mut description = Description::new(format, &plan);
    description.size = (table.row_groups().iter())
        .try_fold(0, |size, group| Some(group.bytes?.saturating_add(size)));
    if format != InputFormat::Lines {
        let names = &table.names().written;
        description.framing.header = reader::csv_line(names);
        description.framing.form = format!("{format} with the columns {names:?}");
    }
    Opened {
        description,
        pieces: reader::pieces(Box::new(table), plan),
    }
}
