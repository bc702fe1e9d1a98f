//! Tables that are stored by column: Parquet, Arrow IPC, and another language's data. SQLite's rows
//! are handed over in the same way.
//!
//! ```text
//! table     names its leaf columns, and decodes any set of them   -> chunks
//! decode    sees an Arrow array as columns of values
//! sample    takes the first rows as text                          -> fields, for the schema
//! reader    cuts the rows into pieces                             -> batches
//! packed    gives a row bytes of its own, to be written out
//! stored    keeps a column's type on that way
//! ```

#[cfg(feature = "parquet")]
pub(super) mod decode;
mod packed;
mod reader;
mod sample;
#[cfg(feature = "parquet")]
pub(crate) mod stored;
pub(super) mod table;
pub(super) mod value;

use std::io;
use std::iter;
use std::sync::Arc;

use crate::input::description::Description;
use crate::input::limits::is_no_grids;
use crate::input::notation::Notation;
use crate::input::options::ReadOptions;
use crate::input::piece::Opened;
use crate::input::schema::{self, Field, Fields, Plan};
use crate::input::tabular::{Column, Content, Storage, Tabular};
use crate::settings::InputFormat;
use crate::support::csv_rows::Csv;
use packed::Unpacker;
use table::{Names, Table};

/// So many of a table's first rows.
pub(super) fn fields(table: &dyn Table, rows: usize) -> io::Result<Fields<'static>> {
    let names = table.names().leaves.iter().cloned();
    let all = names
        .zip(sample::sample(table, rows)?)
        .map(|(name, values)| Field { name, values });
    Ok(Fields {
        all: all.collect(),
        are_columns: true,
    })
}

/// Settles a table from so many of its rows. With none, only the names and the options decide.
pub(super) fn plan(table: &dyn Table, rows: usize, options: &ReadOptions) -> io::Result<Plan> {
    match schema::choose(&fields(table, rows)?, options) {
        // Spark writes a part for each task, also for those whose rows were all filtered out.
        Err(error) if is_no_grids(&error) && table.row_groups().iter().all(|it| it.rows == 0) => {
            Ok(Plan::of_grids(Notation::classic().into()))
        }
        plan => plan,
    }
}

pub(super) fn open<'a>(table: impl Table + 'static, plan: Plan, format: InputFormat) -> Opened<'a> {
    open_in_parts(table, iter::empty(), plan, format)
}

/// For an input that is read in order. `rest` are its further rows, in tables of the same columns.
pub(super) fn open_in_parts<'a>(
    table: impl Table + 'static,
    rest: impl Iterator<Item = io::Result<Box<dyn Table>>> + Send + 'a,
    plan: Plan,
    format: InputFormat,
) -> Opened<'a> {
    let mut description = Description::new(format, &plan);
    description.size = (table.row_groups().iter())
        .try_fold(0, |size, group| Some(group.bytes?.saturating_add(size)));
    description.tabular = tabular(table.names(), &plan, format);
    if format != InputFormat::Lines {
        let flat_names = |column: &Column| column.content.flat_names(&column.name);
        let names = Vec::from_iter(table.names().columns.iter().flat_map(flat_names));
        description.framing.header = Csv::AS_KEPT.header(&names);
        description.framing.form = format!("{format} with the columns {names:?}");
    }
    Opened {
        description,
        pieces: reader::pieces(Arc::new(table), Box::new(rest), plan),
    }
}

fn tabular(names: &Names, plan: &Plan, format: InputFormat) -> Tabular {
    let Some(&(puzzle, _)) = names.owners.get(plan.puzzle.fields.start) else {
        return Tabular::of_texts(Arc::clone(&plan.notation));
    };
    let games = (format == InputFormat::Sqlite).then_some(puzzle as u32);
    let mut tabular = Tabular::new(Storage::Packed, &[], plan, Unpacker { games });
    tabular.regroup(names.columns.clone(), |leaf| names.owners[leaf]);
    // As a list of strings from Python is.
    if let [column] = &mut tabular.columns[..]
        && column.name.is_empty()
    {
        column.name = "puzzle".to_owned();
    }
    tabular.has_late_columns =
        (tabular.columns.iter()).any(|column| matches!(column.content, Content::Unknown));
    tabular.metadata = names.metadata.clone();
    tabular
}
