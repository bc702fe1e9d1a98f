//! Rows of data as CSV, with every value as it is.

use csv::{QuoteStyle, WriterBuilder};

/// Appends a line for each row.
pub(crate) fn write_rows<'a, R>(rows: impl Iterator<Item = R>, delimiter: u8, out: &mut Vec<u8>)
where
    R: ExactSizeIterator<Item = &'a [u8]> + Clone,
{
    // Otherwise `,` would read back as an empty row, and TSV of one column `[1, 2]` as CSV.
    let needs_quotes = |row: &R| {
        let has_commas = || row.clone().any(|field| field.contains(&b','));
        row.clone().all(<[u8]>::is_empty) || (delimiter != b',' && row.len() == 1 && has_commas())
    };
    let mut rows = rows.peekable();
    while let Some(are_quoted) = rows.peek().map(needs_quotes) {
        let quotes = if are_quoted {
            QuoteStyle::Always
        } else {
            QuoteStyle::Necessary
        };
        // Quotes also keep `#1,...` from reading back as a comment.
        let mut writer = (WriterBuilder::new()
            .delimiter(delimiter)
            .quote_style(quotes))
        .comment(Some(b'#'))
        .from_writer(&mut *out);
        while let Some(row) = rows.next_if(|row| needs_quotes(row) == are_quoted) {
            writer.write_record(row).expect("memory takes any write");
        }
    }
}

pub(crate) fn header(names: &[String], delimiter: u8) -> Vec<u8> {
    let mut line = Vec::new();
    write_rows(
        [names.iter().map(String::as_bytes)].into_iter(),
        delimiter,
        &mut line,
    );
    line
}
