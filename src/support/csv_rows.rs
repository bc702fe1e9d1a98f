//! Rows of data as CSV, with every value as it is.

#[derive(Clone, Copy)]
pub(crate) struct Csv {
    pub delimiter: u8,
    /// As `--keep` writes it: an empty field has quotes, and bytes stay as they are.
    pub is_as_kept: bool,
}

impl Csv {
    pub const AS_KEPT: Self = Self {
        delimiter: b',',
        is_as_kept: true,
    };

    pub fn new(delimiter: u8) -> Self {
        Self {
            delimiter,
            is_as_kept: false,
        }
    }

    /// Quotes also keep `#1,...` from reading back as a comment, `,` as an empty row, and TSV of the
    /// one column `[1, 2]` as CSV.
    #[inline]
    pub fn write_row<'a>(
        self,
        fields: impl ExactSizeIterator<Item = &'a [u8]> + Clone,
        out: &mut Vec<u8>,
    ) {
        let quotes_empty = self.is_as_kept || fields.clone().all(<[u8]>::is_empty);
        let comma = if fields.len() == 1 {
            b','
        } else {
            self.delimiter
        };
        let is_special = |byte: u8| {
            (byte == self.delimiter) | (byte == comma) | matches!(byte, b'"' | b'#' | b'\r' | b'\n')
        };
        for (index, field) in fields.enumerate() {
            out.extend((index > 0).then_some(self.delimiter));
            // Without an early exit, this is a few vector steps.
            match field
                .iter()
                .fold(quotes_empty && field.is_empty(), |any, &byte| {
                    any | is_special(byte)
                }) {
                true => write_quoted(field, out),
                false => out.extend_from_slice(field),
            }
        }
        out.push(b'\n');
    }

    pub fn header(self, names: &[String]) -> Vec<u8> {
        let mut line = Vec::new();
        self.write_row(names.iter().map(String::as_bytes), &mut line);
        line
    }
}

pub(crate) fn write_quoted(field: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    for part in field.split_inclusive(|&byte| byte == b'"') {
        out.extend_from_slice(part);
        out.extend(part.ends_with(b"\"").then_some(b'"'));
    }
    out.push(b'"');
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_csv_crate_reads_back_any_row(fields in prop::collection::vec("[a ,\t\"#\r\n]{0,4}", 1..4)) {
            for csv in [Csv::AS_KEPT, Csv::new(b','), Csv::new(b'\t')] {
                let line = csv.header(&fields);
                let mut builder = csv::ReaderBuilder::new();
                builder.has_headers(false).delimiter(csv.delimiter).comment(Some(b'#'));
                let rows = Vec::from_iter(builder.from_reader(&line[..]).into_records().map(Result::unwrap));
                prop_assert_eq!(rows, [fields.clone()]);
            }
        }
    }
}
