//! Settles a table's header and columns, once `layout` has found its separator.

mod cells;
mod layout;
mod rows;

use std::io;
use std::sync::Arc;

use super::columns::{self, Field};
use super::preamble::Preamble;
use super::text::{Method, Reading, Sample};
use super::{SAMPLE_RECORDS, commonest, names};
use crate::input::format::fields::{filled_width, unescaped};
use crate::input::format::grids::{MAX_CELL_LIKE_TITLE, MAX_TITLES};
use crate::input::format::table::{GridColumns, Table};
use crate::input::text::{count_line_ends, first_line, is_null_word, trim};
use crate::support::escape::{excerpt, text_of};

use crate::input::{Description, InputFormat};
use rows::{Row, declared_delimiter, has_known_name, is_data, rows};

pub(super) use layout::{Layout, find};

/// Columns beyond this are never chosen.
const MAX_COLUMNS: usize = 1 << 10;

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
                        || ((row.fields.len() > MAX_CELL_LIKE_TITLE
                            || (layout.has_cell_columns
                                && trim(row.raw).len() > MAX_CELL_LIKE_TITLE))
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
        description.framing.header =
            [sep_line.map_or(&[][..], |line| line.raw), header.raw].concat();
    }
    preamble.describe(&mut description);
    description.notes.extend(columns.notes);
    description.has_solutions = solution.is_some();
    description.framing.form = format!(
        "{width} columns {names:?} separated by {}, with grids in {:?}",
        delimiter.name(),
        [Some(&puzzle), solution.as_ref()]
            .iter()
            .flatten()
            .map(|grid| grid.fields.start + 1)
            .collect::<Vec<_>>()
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
