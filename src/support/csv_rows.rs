//! Rows of data as CSV, with every value as it is.

use csv::{QuoteStyle, WriterBuilder};

/// Appends a line for each row.
pub(crate) fn write_rows<'a, R>(rows: impl Iterator<Item = R>, delimiter: u8, out: &mut Vec<u8>)
where
    R: Iterator<Item = &'a [u8]> + Clone,
{
    let is_empty = |row: &R| row.clone().all(<[u8]>::is_empty);
    let mut rows = rows.peekable();
    while let Some(are_empty) = rows.peek().map(is_empty) {
        // Quotes keep `#1,...` from reading back as a comment, and `,` as an empty row.
        let quotes = if are_empty {
            QuoteStyle::Always
        } else {
            QuoteStyle::Necessary
        };
        let mut writer = (WriterBuilder::new()
            .delimiter(delimiter)
            .quote_style(quotes))
        .comment(Some(b'#'))
        .from_writer(&mut *out);
        while let Some(row) = rows.next_if(|row| is_empty(row) == are_empty) {
            writer.write_record(row).expect("memory takes any write");
        }
    }
}

pub(crate) fn header<'a>(
    names: impl Iterator<Item = &'a String> + Clone,
    delimiter: u8,
) -> Vec<u8> {
    let mut line = Vec::new();
    write_rows(
        [names.map(|name| name.as_bytes())].into_iter(),
        delimiter,
        &mut line,
    );
    line
}
