//! SQLite databases. One table is read, and the others are judged.
//!
//! ```text
//! database   opens the file so that nothing is written, and lists its tables
//! rows       steps through a table                                             -> chunks
//! choice     finds the table that is meant, and judges the others
//! ```

mod choice;
mod database;
mod rows;

use std::io;

use super::arrow;
use crate::input::limits::SAMPLE_RECORDS;
use crate::input::options::ReadOptions;
use crate::input::piece::Opened;
use crate::input::source::Content;
use crate::settings::InputFormat;
use choice::Choice;
use database::Database;

pub(super) fn open<'a>(content: Content<'a>, options: &ReadOptions) -> io::Result<Opened<'a>> {
    let database = Database::open(content)?;
    let notes = database.notes.clone();
    let choice = Choice::new(database, options)?;
    let mut plan = arrow::plan(&choice.table, SAMPLE_RECORDS, &choice.options)?;
    choice.judge_others(&mut plan)?;
    plan.notes
        .insert(0, format!("table {}", choice.table.name()));
    plan.notes.extend(notes);
    Ok(arrow::open(choice.table, plan, InputFormat::Sqlite))
}
