//! Settles a table: its separator, its header and its columns.

mod cells;

use std::io;
use std::sync::Arc;

use super::columns::{self, Field};
use super::preamble::Preamble;
use super::text::{Method, Reading, Sample};
use super::{SAMPLE_RECORDS, commonest, names};
use crate::escape::{excerpt, text_of};
use crate::input::format::fields::{Delimiter, filled_width, split_line, split_row, unescaped};
use crate::input::format::grids::{MAX_CELL_LIKE_TITLE, MAX_TITLES};
use crate::input::format::table::{GridColumns, Table};
use crate::input::text::{count_line_ends, first_line, is_filler, is_null_word, trim};
use crate::input::tokens::is_rule;
use crate::input::{Description, InputFormat};

/// The rows by which each separator is tried.
const TRIAL_ROWS: usize = 48;

/// Columns beyond this are never chosen.
const MAX_COLUMNS: usize = 1 << 10;

/// What a first look at the lines shows.
pub(super) struct Layout {
    delimiter: Delimiter,
    has_cell_columns: bool,
    pub has_grids: bool,
    /// Otherwise the lines start with their one grid, and the rest is a remark.
    pub is_table: bool,
}

struct Row<'a> {
    offset: usize,
    raw: &'a [u8],
    fields: Vec<&'a [u8]>,
}

/// The first rows that have content.
fn rows<'a>(sample: &Sample<'a>, delimiter: Delimiter, count: usize) -> Vec<Row<'a>> {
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
fn declared_delimiter(line: &[u8]) -> Option<Delimiter> {
    match line {
        [b's', b'e', b'p', b'=', delimiter] | [b'"', b's', b'e', b'p', b'=', delimiter, b'"'] => {
            Some(Delimiter(*delimiter)).filter(|_| delimiter.is_ascii())
        }
        b"sep=" => Some(Delimiter(b'\t')),
        _ => None,
    }
}

fn has_known_name(sample: &Sample<'_>, row: &Row<'_>) -> bool {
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

pub(super) fn find(sample: &Sample<'_>) -> Layout {
    let declared = sample
        .lines
        .first()
        .and_then(|line| declared_delimiter(trim(line)));
    let wants_columns = sample.options.named_columns().next().is_some();
    let trials = declared.map_or(Delimiter::ALL.to_vec(), |delimiter| vec![delimiter]);
    let is_used = |delimiter: &Delimiter| {
        delimiter.0 == b','
            || declared.is_some()
            || sample
                .lines
                .iter()
                .take(TRIAL_ROWS)
                .any(|line| line.contains(&delimiter.0))
    };
    let trials = trials.into_iter().filter(is_used).map(|delimiter| {
        let rows = rows(sample, delimiter, TRIAL_ROWS);
        if delimiter.0 != b' '
            && rows
                .iter()
                .filter(|row| cells::is_cell_row(sample, &row.fields))
                .count()
                * 3
                > rows.len()
        {
            return (
                (usize::MAX, true),
                Layout {
                    delimiter,
                    has_cell_columns: true,
                    has_grids: true,
                    is_table: true,
                },
            );
        }
        // Two points for a grid and one for a damaged one, by column.
        let (mut first, mut others, mut with_others, mut with_any) = (0, 0, 0, 0);
        for row in &rows {
            let points = |field: &&[u8]| match sample.sketcher.sketch(field) {
                sketch
                    if sketch
                        .order()
                        .is_some_and(|order| order >= sample.sketcher.min_order.max(3)) =>
                {
                    2
                }
                sketch => {
                    usize::from(sketch.is_number || (sketch.is_grid_like() && sketch.cells >= 40))
                }
            };
            let (own, later) = (
                points(&row.fields[0]),
                row.fields[1..]
                    .iter()
                    .filter(|field| field.len() > 6)
                    .map(points)
                    .sum::<usize>(),
            );
            (first, others) = (first + own, others + later);
            (with_others, with_any) = (
                with_others + usize::from(later > 0),
                with_any + usize::from(own + later > 0),
            );
        }
        let width = commonest(rows.iter().map(|row| filled_width(&row.fields))).unwrap_or(0);
        let is_header = |row: &Row<'_>| {
            filled_width(&row.fields) > 1
                && has_known_name(sample, row)
                && (delimiter.0 != b' ' || (row.fields.len() == width && rows.len() > 1))
        };
        let has_header = rows
            .iter()
            .take(MAX_TITLES + 1)
            .take_while(|row| !is_data(sample, row))
            .any(|row| {
                is_header(row) && filled_width(&row.fields).abs_diff(width) <= (width / 2).max(1)
            });
        let is_quoted = rows
            .iter()
            .filter(|row| {
                trim(row.raw).starts_with(b"\"")
                    || row.raw.windows(2).any(|pair| pair == [delimiter.0, b'"'])
            })
            .count()
            * 2
            > rows.len();
        let is_table = has_header
            || declared.is_some()
            || wants_columns
            || with_others * 2 > with_any
            || (is_quoted && with_any > 0);
        (
            (first + others, has_header),
            Layout {
                delimiter,
                has_cell_columns: false,
                has_grids: with_any > 0,
                is_table,
            },
        )
    });
    let best = trials
        .rev()
        .max_by_key(|(score, _)| *score)
        .map(|(_, layout)| layout);
    best.unwrap_or(Layout {
        delimiter: Delimiter(b','),
        has_cell_columns: false,
        has_grids: false,
        is_table: false,
    })
}

fn is_data(sample: &Sample<'_>, row: &Row<'_>) -> bool {
    row.fields
        .iter()
        .any(|field| sample.sketcher.sketch(field).is_grid_like())
        || cells::is_cell_row(sample, &row.fields)
}

/// The header's index among the rows, which must stand before the first one that holds a grid.
fn find_header(sample: &Sample<'_>, rows: &[Row<'_>], width: usize) -> Option<usize> {
    let above = || {
        rows.iter()
            .take(MAX_TITLES + 2)
            .take_while(|row| !is_data(sample, row))
    };
    let is_wide = |row: &Row<'_>| {
        filled_width(&row.fields) + 1 >= width && filled_width(&row.fields) >= width.min(2)
    };
    let is_value = |field: &&[u8]| {
        is_null_word(field) || str::from_utf8(field).is_ok_and(|text| text.parse::<f64>().is_ok())
    };
    (above().position(|row| is_wide(row) && has_known_name(sample, row)))
        .or_else(|| {
            above().position(|row| filled_width(&row.fields) > 1 && has_known_name(sample, row))
        })
        .or_else(|| {
            above().position(|row| {
                width > 1
                    && is_wide(row)
                    && (!row.fields.iter().any(is_value) || cells::is_numbering(&row.fields))
            })
        })
}

pub(super) fn settle(sample: &Sample<'_>, layout: &Layout) -> io::Result<Reading> {
    let (delimiter, options) = (layout.delimiter, sample.options);
    let rows = rows(sample, delimiter, SAMPLE_RECORDS + MAX_TITLES + 1);
    let typical = |rows: &[Row<'_>]| commonest(rows.iter().map(|row| filled_width(&row.fields)));
    let first_data = rows
        .iter()
        .position(|row| is_data(sample, row))
        .unwrap_or(0);
    let data_width = typical(&rows[first_data..]).unwrap_or(1);
    let header = find_header(sample, &rows, data_width);
    let first = header.map_or_else(
        || {
            rows.iter()
                .position(|row| {
                    is_data(sample, row)
                        || (row.fields.len() > MAX_CELL_LIKE_TITLE
                            && row.fields.iter().all(|field| field.len() <= 2))
                        || (data_width > 1 && filled_width(&row.fields) == data_width)
                })
                .unwrap_or(0)
        },
        |index| index + 1,
    );
    let (header, data) = (
        header.map(|index| &rows[index]),
        &rows[first..rows.len().min(first + SAMPLE_RECORDS)],
    );

    let mut names: Vec<String> = header
        .iter()
        .flat_map(|row| &row.fields[..filled_width(&row.fields)])
        .map(|name| text_of(&unescaped(trim(name))))
        .collect();
    // R and pandas may write no name above the row numbers.
    let holds_grid = |index: usize| {
        data.first()
            .and_then(|row| row.fields.get(index))
            .is_some_and(|field| sample.sketcher.sketch(field).is_grid_like())
    };
    if data_width == names.len() + 1
        && names
            .iter()
            .position(|name| names::is_known(name))
            .is_some_and(|index| !holds_grid(index) && holds_grid(index + 1))
    {
        names.insert(0, String::new());
    }
    let stored_width = commonest(data.iter().map(|row| row.fields.len())).unwrap_or(names.len());
    let mut width = names.len().max(typical(data).unwrap_or(1));
    let (columns, puzzle, solution) = if layout.has_cell_columns {
        let rows: Vec<_> = data.iter().map(|row| &row.fields[..]).collect();
        cells::choose(sample, &names, &rows, stored_width.max(width))?
    } else {
        let field = |index: usize| Field {
            name: names.get(index).cloned().unwrap_or_default(),
            values: data
                .iter()
                .map(|row| row.fields.get(index).map(|&value| value.into()))
                .collect(),
        };
        let widest = data
            .iter()
            .map(|row| filled_width(&row.fields))
            .max()
            .unwrap_or(0);
        let fields: Vec<_> = (0..width.max(widest.min(width + 8)).min(MAX_COLUMNS))
            .map(field)
            .collect();
        let columns = columns::choose(&fields, "column", options)?;
        let one = |(index, style)| GridColumns {
            fields: index..index + 1,
            style,
        };
        let (puzzle, solution) = (one(columns.puzzle), columns.solution.map(one));
        (columns, puzzle, solution)
    };
    let in_use = [
        Some(puzzle.fields.end),
        solution.as_ref().map(|grid| grid.fields.end),
        columns.group.map(|index| index + 1),
    ];
    width = in_use.into_iter().flatten().fold(width, usize::max);

    let start = header
        .or(data.first())
        .map_or(sample.text.len(), |row| row.offset);
    let sep_line = Some(first_line(sample.text))
        .filter(|line| declared_delimiter(trim(line.content)).is_some());
    let counts_every_line = options.purpose.counts_every_line();
    let mut preamble = Preamble::read(sample.text, usize::MAX, |offset, _| {
        offset >= start || (counts_every_line && header.is_none())
    });
    let mut description = Description::new(InputFormat::Csv, &columns.notation);
    description
        .notes
        .push(format!("fields separated by {}", delimiter.name()));
    if let Some(header) = header.filter(|row| row.offset == preamble.bytes) {
        (preamble.bytes, preamble.lines) = (
            preamble.bytes + header.raw.len(),
            preamble.lines + count_line_ends(header.raw),
        );
        description
            .notes
            .push(format!("header {}", excerpt(trim(header.raw))));
        description.layout.header =
            [sep_line.map_or(&[][..], |line| line.raw), header.raw].concat();
    }
    preamble.describe(&mut description);
    description.notes.extend(columns.notes);
    description.has_solutions = solution.is_some();
    description.layout.form = format!(
        "{width} columns {names:?} separated by {}",
        delimiter.name()
    );
    let table = Table {
        notation: columns.notation,
        delimiter,
        width,
        is_width_fixed: layout.has_cell_columns
            || (header.is_some() && delimiter.0 != b' ' && stored_width >= width),
        puzzle,
        solution,
        group: columns.group,
        header: header.map(|row| trim(row.raw).to_vec()),
        counts_every_line,
    };
    Ok(Reading {
        description,
        start: preamble.bytes,
        method: Method::Split(Arc::new(table)),
    })
}
