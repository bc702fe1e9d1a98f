//! The sample's rows under one separator, before the header and the columns are known.

use super::cells;
use crate::input::detect::names;
use crate::input::detect::text::Sample;
use crate::input::format::fields::{Delimiter, filled_width, split_line, split_row};
use crate::input::format::grids::MAX_CELL_LIKE_TITLE;
use crate::input::text::{first_line, is_filler, is_garbled_record, trim};
use crate::input::tokens::is_rule;
use crate::support::escape::text_of;

pub(super) struct Row<'a> {
    pub offset: usize,
    pub raw: &'a [u8],
    pub fields: Vec<&'a [u8]>,
}

/// The first rows that have content.
pub(super) fn rows<'a>(sample: &Sample<'a>, delimiter: Delimiter, count: usize) -> Vec<Row<'a>> {
    let (mut rows, mut offset) = (Vec::new(), 0);
    let has_grid = |fields: &[&[u8]]| {
        fields.iter().any(|field| {
            field.len() > MAX_CELL_LIKE_TITLE && sample.sketcher.sketch(field).order().is_some()
        })
    };
    while rows.len() < count && offset < sample.text.len() {
        let (rest, mut fields, mut taken) = (&sample.text[offset..], Vec::new(), 0);
        let first = first_line(rest);
        let may_continue = &mut |line: &[u8], _| {
            taken += 1;
            taken < 600
                && (line.contains(&b'"')
                    || !split_line(line, delimiter)
                        .is_some_and(|fields| fields.len() > 1 && has_grid(&fields)))
        };
        let content = trim(first.content);
        let is_comment = is_filler(content)
            && !split_line(content, delimiter).is_some_and(|fields| {
                fields.len() > 1
                    && !content.starts_with(b"# ")
                    && (has_grid(&fields[1..])
                        || fields.iter().any(|field| names::is_known(&text_of(field))))
            });
        let span = (!is_comment && first.content.len() <= crate::input::MAX_RECORD_BYTES)
            .then(|| split_row(rest, delimiter, &mut fields, may_continue).ok())
            .flatten();
        let raw = &rest[..span.map_or(first.raw.len(), |span| span.bytes)];
        if span.is_some()
            && filled_width(&fields) > 0
            && !is_rule(content)
            && declared_delimiter(content).is_none()
        {
            rows.push(Row {
                offset,
                raw,
                fields,
            });
        }
        offset += raw.len();
    }
    rows
}

/// Excel's `sep=;`.
pub(super) fn declared_delimiter(line: &[u8]) -> Option<Delimiter> {
    match line {
        [b's', b'e', b'p', b'=', delimiter] | [b'"', b's', b'e', b'p', b'=', delimiter, b'"'] => {
            Some(Delimiter(*delimiter)).filter(|_| delimiter.is_ascii())
        }
        b"sep=" => Some(Delimiter(b'\t')),
        _ => None,
    }
}

pub(super) fn has_known_name(sample: &Sample<'_>, row: &Row<'_>) -> bool {
    let is_named = |name: &str| {
        sample.options.named_columns().any(|(_, wanted)| {
            wanted.eq_ignore_ascii_case(name) && wanted.parse::<usize>().is_err()
        })
    };
    row.fields
        .iter()
        .filter(|field| field.len() < 64)
        .map(|field| text_of(field))
        .any(|name| names::is_known(&name) || is_named(&name))
}

pub(super) fn is_data(sample: &Sample<'_>, row: &Row<'_>) -> bool {
    row.fields
        .iter()
        .any(|field| sample.sketcher.sketch(field).is_grid_like())
        || cells::is_cell_row(sample, &row.fields)
        || is_garbled_record(row.raw)
}
