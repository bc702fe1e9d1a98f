//! `--results`: a row for each answer.

use std::io::{self, Write};
use std::path::Path;

use csv::ByteRecord;
use serde::Serialize;

use crate::analysis::Grade;
use crate::output::report::csv::{Table, push_text, table};
use crate::support::error::{Error, Result};
use crate::support::escape::text_of;
use crate::support::output_file::OutputFile;

const HEADER: &str = "record,id,solved,blanks,right_blanks,code";

/// A name that promises one of these must not get CSV.
const OTHER_FORMS: [&str; 9] = [
    "json", "tsv", "parquet", "arrow", "feather", "npy", "xlsx", "gz", "zst",
];

pub(super) struct AnswerRows {
    file: OutputFile,
    is_json: bool,
}

#[derive(Serialize)]
pub(super) struct Row {
    /// The puzzle's number in its file, from 1.
    record: u64,
    id: Option<String>,
    solved: bool,
    blanks: u16,
    right_blanks: u16,
    code: Option<&'static str>,
}

impl Row {
    pub fn new(record: u64, id: Option<&[u8]>, grade: &Grade) -> Self {
        Self {
            record,
            id: id.map(text_of),
            solved: grade.is_solved(),
            blanks: grade.blanks,
            right_blanks: grade.right_blanks,
            code: grade.code().map(|code| code.name()),
        }
    }

    fn write_csv(&self, table: &mut Table<impl Write>, row: &mut ByteRecord) -> io::Result<()> {
        let digits = &mut itoa::Buffer::new();
        row.clear();
        row.push_field(digits.format(self.record).as_bytes());
        push_text(row, self.id.as_deref().unwrap_or_default());
        row.push_field(if self.solved { b"true" } else { b"false" });
        for count in [self.blanks, self.right_blanks] {
            row.push_field(digits.format(count).as_bytes());
        }
        row.push_field(self.code.unwrap_or_default().as_bytes());
        Ok(table.write_byte_record(row)?)
    }
}

impl AnswerRows {
    pub fn create(path: &Path) -> Result<Self> {
        let is_one_of = |forms: &[&str]| {
            (path.extension())
                .is_some_and(|own| forms.iter().any(|form| own.eq_ignore_ascii_case(form)))
        };
        if is_one_of(&OTHER_FORMS) {
            let path = path.display();
            return Err(Error::invalid(format!(
                "--results {path}: name a .csv or a .jsonl file"
            )));
        }
        let (mut file, is_json) = (OutputFile::create(path)?, is_one_of(&["jsonl", "ndjson"]));
        if !is_json {
            writeln!(file, "{HEADER}").map_err(|error| file.error(error))?;
        }
        Ok(Self { file, is_json })
    }

    pub fn write(&mut self, rows: &[Row]) -> Result<()> {
        self.write_rows(rows)
            .map_err(|error| self.file.error(error))
    }

    fn write_rows(&mut self, rows: &[Row]) -> io::Result<()> {
        if self.is_json {
            return rows.iter().try_for_each(|row| {
                serde_json::to_writer(&mut self.file, row)?;
                writeln!(self.file)
            });
        }
        let (mut table, mut fields) = (table(&mut self.file), ByteRecord::new());
        rows.iter()
            .try_for_each(|row| row.write_csv(&mut table, &mut fields))?;
        table.flush()
    }

    pub fn commit(self) -> Result<()> {
        self.file.commit()
    }
}
