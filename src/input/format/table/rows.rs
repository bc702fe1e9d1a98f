//! The sample's rows under one separator, before the header and the columns are known.

use super::fields::{filled_width, split_line, split_row};
use crate::grid::parse_integer;
use crate::input::delimiter::Delimiter;
use crate::input::format::sample::Sample;
use crate::input::limits::{MAX_NUMBER_LENGTH, MAX_RECORD_BYTES};
use crate::input::notation::Style;
use crate::input::notation::tokens::{empty_if_missing, is_rule};
use crate::input::schema::{MIN_CELLS, names};
use crate::input::text::{first_line, is_filler, is_garbled_record, trim};
use crate::input::variant::RuleRole;
use crate::support::escape::text_of;

/// The lines that a quote may take in: those of two grids of the largest order, and some text.
const MAX_QUOTED_LINES: usize = 600;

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
            field.len() > MAX_NUMBER_LENGTH && sample.sketcher.sketch(field).order().is_some()
        })
    };
    let has_prose = sample.options.extractor.is_some();
    while rows.len() < count && offset < sample.text.len() {
        let (rest, mut fields, mut taken) = (&sample.text[offset..], Vec::new(), 0);
        let first = first_line(rest);
        let may_continue = &mut |line: &[u8], _| {
            taken += 1;
            has_prose
                || (taken < MAX_QUOTED_LINES
                    && (line.contains(&b'"')
                        || !split_line(line, delimiter)
                            .is_some_and(|fields| fields.len() > 1 && has_grid(&fields))))
        };
        let content = trim(first.content);
        let is_comment = is_filler(content)
            && !split_line(content, delimiter).is_some_and(|fields| {
                fields.len() > 1
                    && !content.starts_with(b"# ")
                    && (has_grid(&fields[1..])
                        || fields.iter().any(|field| names::is_known(&text_of(field))))
            });
        let span = (!is_comment && first.content.len() <= MAX_RECORD_BYTES)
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
        .any(|name| {
            names::is_known(&name)
                || names::as_rules(&name) == Some(RuleRole::Cages)
                || is_named(&name)
                || (sample.options.extractor.is_some() && names::is_for_prose(&name))
        })
}

pub(super) fn is_data(sample: &Sample<'_>, row: &Row<'_>) -> bool {
    row.fields
        .iter()
        .any(|field| sample.sketcher.sketch(field).is_grid_like())
        || is_cell_row(sample, &row.fields)
        || is_garbled_record(row.raw)
}

/// Whether the fields count up, as the header `0,1,2,...` that pandas writes does.
pub(super) fn is_numbering(fields: &[&[u8]]) -> bool {
    let numbers: Vec<_> = fields
        .iter()
        .filter_map(|field| parse_integer(field))
        .collect();
    (numbers.len() > 1 || fields == [&b""[..], b"0"])
        && numbers.len() + 2 >= fields.len()
        && numbers[0] <= 1
        && numbers.windows(2).all(|pair| pair[0] + 1 == pair[1])
}

/// Whether a row has one cell a column. A quarter of its fields may be an id, ratings and names.
pub(super) fn is_cell_row(sample: &Sample<'_>, fields: &[&[u8]]) -> bool {
    let is_cells = || {
        let cells: Vec<_> = fields
            .iter()
            .map(|field| empty_if_missing(field))
            .filter(|field| {
                field.len() <= 4 || parse_integer(field).is_some_and(|number| number < 256)
            })
            .collect();
        // A title is followed by as many empty fields as a row of blanks has.
        let filled = fields
            .iter()
            .filter(|field| !empty_if_missing(field).is_empty());
        let plain = filled
            .clone()
            .filter(|field| field.len() == 1 || parse_integer(field).is_some())
            .count();
        plain * 4 >= filled.count() * 3
            && plain > 0
            && sample.sketcher.sketch_cells(Style::Separated, &cells).needs
                <= fields.len().isqrt().max(9)
    };
    let has_grid_field = || {
        fields.iter().any(|field| {
            field.len() >= MIN_CELLS && sample.sketcher.sketch(field).order().is_some()
        })
    };
    fields.len() >= MIN_CELLS && is_cells() && !is_numbering(fields) && !has_grid_field()
}
