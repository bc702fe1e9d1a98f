//! A table's row as its values, exactly as they are written.

use std::borrow::Cow;

use super::fields::{filled_width, split_row, unescaped};
use crate::input::delimiter::Delimiter;
use crate::input::tabular::{Datum, Raw, Rows, Tabulator};
use crate::input::template::range_in;
use crate::input::text::{trim, without_line_end};

pub(super) struct Columns {
    pub delimiter: Delimiter,
    pub width: usize,
    pub puzzle: usize,
    /// Whether spaces around a value are part of it, rather than the table's layout.
    pub keeps_spaces: bool,
}

impl Columns {
    /// `field` lies within the row, trimmed and without its quotes.
    fn value<'a>(&self, row: &'a [u8], field: &'a [u8]) -> Cow<'a, [u8]> {
        let Some(range) = range_in(row, field) else {
            return field.into();
        };
        let (before, after) = (&row[..range.start], &row[range.end..]);
        if before.ends_with(b"\"") && after.starts_with(b"\"") {
            return unescaped(field);
        } else if !self.keeps_spaces {
            return field.into();
        }
        let is_end = |byte: &u8| self.delimiter.field_ends().contains(byte);
        let start = before.iter().rposition(is_end).map_or(0, |end| end + 1);
        row[start..range.end + after.iter().position(is_end).unwrap_or(after.len())].into()
    }
}

impl Tabulator for Columns {
    fn add<'a>(&self, record: Raw<'a>, rows: &mut Rows<'a>) {
        let (row, mut fields) = (without_line_end(record.bytes), Vec::new());
        if self.is_row(row, self.delimiter.0) {
            let ends = memchr::memchr_iter(self.delimiter.0, row).chain([row.len()]);
            let mut start = 0;
            for (column, end) in (0..).zip(ends) {
                rows.push(column, Datum::Text(&row[start..end]));
                start = end + 1;
            }
            return;
        }
        let is_split = split_row(row, self.delimiter, &mut fields, &mut |_, _| true)
            .is_ok_and(|span| span.bytes == row.len());
        let has_more = filled_width(&fields) > self.width;
        if !is_split || (has_more && record.is_malformed) {
            return rows.push(self.puzzle as u32, Datum::Text(row));
        }
        for (column, field) in (0..).zip(fields.iter().take(self.width)) {
            match self.value(row, field) {
                Cow::Borrowed(text) => rows.push(column, Datum::Text(text)),
                Cow::Owned(text) => rows.push_copy(column, &text),
            }
        }
        if has_more {
            let more = &fields[self.width..filled_width(&fields)];
            let more = Vec::from_iter(more.iter().map(|field| self.value(row, field)));
            rows.push_copy(self.width as u32, trim(&more.join(&self.delimiter.0)));
        }
    }

    fn is_row(&self, line: &[u8], delimiter: u8) -> bool {
        delimiter == self.delimiter.0
            && delimiter != b' '
            && is_bare_row(line, delimiter, self.width, self.keeps_spaces)
    }
}

/// Whether CSV can have the line as it is: no field needs quotes, and there are this many.
#[inline]
fn is_bare_row(line: &[u8], delimiter: u8, width: usize, allows_spaces: bool) -> bool {
    let (mut delimiters, mut is_odd) = (0, false);
    // Without an early exit, and with counts that fit a byte, this is a few vector steps.
    for block in line.chunks(u8::MAX.into()) {
        let (mut count, mut least) = (0_u8, u8::MAX);
        for &byte in block {
            count += u8::from(byte == delimiter);
            least = least.min(if byte == delimiter || (allows_spaces && byte == b' ') {
                u8::MAX
            } else {
                byte
            });
        }
        // Line ends, spaces, quotes and the mark of a comment are all up to this.
        is_odd |= least <= b'#';
        delimiters += usize::from(count);
    }
    !is_odd && delimiters + 1 == width
}
