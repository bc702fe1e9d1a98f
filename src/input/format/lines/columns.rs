//! A line as its puzzle and its remark.

use super::reader::Lines;
use crate::input::notation::Style;
use crate::input::tabular::{Datum, Raw, Rows, Tabulator};
use crate::input::text::{bare_remark, trim, without_line_end};

pub(super) struct Columns {
    reader: Lines,
    /// That of a line of cells alone, unless any of them may need quotes in CSV.
    bare_length: Option<usize>,
}

impl Columns {
    pub fn new(reader: Lines) -> Self {
        let notation = &reader.notation;
        let needs_quotes = b" \t,\"#".iter().any(|&byte| notation.marks.contains(byte));
        let is_bare = reader.style == Style::Plain && !notation.is_mixed() && !needs_quotes;
        Self {
            bare_length: is_bare.then_some(notation.shape.cell_count()),
            reader,
        }
    }
}

impl Tabulator for Columns {
    fn add<'a>(&self, record: Raw<'a>, rows: &mut Rows<'a>) {
        let (line, notation) = (without_line_end(record.bytes), &self.reader.notation);
        if record.is_malformed || self.is_row(line, b',') || notation.is_plain(line) {
            return rows.push(0, Datum::Text(line));
        }
        let line = trim(line);
        let remark = self.reader.remark_of(line, notation);
        rows.push(0, Datum::Text(trim(&line[..line.len() - remark.len()])));
        if let remark @ [_, ..] = bare_remark(remark) {
            rows.push(1, Datum::Text(remark));
        }
    }

    fn is_row(&self, line: &[u8], _: u8) -> bool {
        self.bare_length == Some(line.len())
    }
}
