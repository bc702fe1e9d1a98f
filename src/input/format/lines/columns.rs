//! A line as its puzzle and its remark.

use super::reader::Lines;
use crate::input::datum::Datum;
use crate::input::rows::Rows;
use crate::input::tabular::{Raw, Tabulator, is_bare_row};
use crate::input::text::{bare_remark, trim, without_line_end};

impl Tabulator for Lines {
    fn add<'a>(&self, record: Raw<'a>, rows: &mut Rows<'a>) {
        let line = without_line_end(record.bytes);
        if record.is_malformed || self.notation.is_plain(line) {
            return rows.push(0, Datum::Text(line));
        }
        let line = trim(line);
        let remark = self.remark_of(line, &self.notation);
        rows.push(0, Datum::Text(trim(&line[..line.len() - remark.len()])));
        if let remark @ [_, ..] = bare_remark(remark) {
            rows.push(1, Datum::Text(remark));
        }
    }

    fn is_row(&self, line: &[u8], delimiter: u8) -> bool {
        line.len() == self.notation.shape.cell_count()
            && !self.notation.is_mixed()
            && is_bare_row(line, delimiter, 1, false)
    }
}
