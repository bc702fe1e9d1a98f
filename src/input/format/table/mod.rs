//! Tables with any separator.

mod columns;
mod dialect;
mod fields;
mod header;
mod reader;
mod rows;
mod template;

use std::borrow::Cow;
use std::io;

use super::preamble::{Place, Preamble};
use super::sample::{Reading, Sample};
use crate::input::description::Description;
use crate::input::limits::{MAX_TITLES, SAMPLE_RECORDS};
use crate::input::schema::{self, Field, Fields, Leftover, Watch, commonest, names};
use crate::input::tabular::{Storage, Tabular};
use crate::input::text::{count_line_ends, first_line, trim};
use crate::settings::InputFormat;
use crate::support::escape::{excerpt, text_of};
use columns::Columns;
use fields::{filled_width, unescaped};
use header::Top;
use reader::Table;
use rows::{Row, declared_delimiter, rows};

pub(super) use dialect::Dialect;

/// Columns beyond this get no role, unless they are cells.
const MAX_COLUMNS: usize = 1 << 10;

/// The most values in the sample, so that a wide table has fewer rows in it.
const MAX_VALUES: usize = 1 << 18;

/// The fields beyond the usual ones that a few rows may have grids in.
const MAX_EXTRA_FIELDS: usize = 8;

pub(super) fn detect(sample: &Sample<'_>) -> io::Result<Option<Reading>> {
    let dialect = Dialect::find(sample);
    (dialect.is_table || sample.is_forced())
        .then(|| settle(sample, &dialect))
        .transpose()
}

fn settle(sample: &Sample<'_>, dialect: &Dialect) -> io::Result<Reading> {
    let (delimiter, options) = (dialect.delimiter, sample.options);
    let rows = rows(sample, delimiter, SAMPLE_RECORDS + MAX_TITLES + 1);
    let top = Top::new(sample, &rows);
    let header = top.header();
    let first = header.map_or_else(
        || top.first_record(dialect.has_cell_columns),
        |index| index + 1,
    );
    let (header, data) = (
        header.map(|index| &rows[index]),
        &rows[first..rows.len().min(first + SAMPLE_RECORDS)],
    );

    let names = header.map_or_else(Vec::new, |header| {
        names_in(sample, header, data.first(), top.width)
    });
    let filled_widths = || data.iter().map(|row| filled_width(&row.fields));
    let stored_width = commonest(data.iter().map(|row| row.fields.len())).unwrap_or(names.len());
    let width = names.len().max(commonest(filled_widths()).unwrap_or(1));
    let field_count = match dialect.has_cell_columns {
        true => width.max(stored_width).min(MAX_VALUES),
        false => filled_widths()
            .max()
            .unwrap_or(0)
            .clamp(width, width + MAX_EXTRA_FIELDS)
            .min(MAX_COLUMNS),
    };
    let text = |value| {
        if options.extractor.is_some() {
            unescaped(value)
        } else {
            Cow::from(value)
        }
    };
    let field = |index: usize| Field {
        name: names.get(index).cloned().unwrap_or_default(),
        values: (data.iter().take(MAX_VALUES / field_count))
            .map(|row| row.fields.get(index).map(|&value| text(value)))
            .collect(),
    };
    let plan = schema::choose(
        &Fields {
            all: (0..field_count).map(field).collect(),
            are_columns: true,
        },
        options,
    )?;

    let mut description = Description::new(InputFormat::Csv, &plan);
    let width = plan.fields().map(|field| field + 1).fold(width, usize::max);
    let starts: Vec<_> = plan.grids().map(|grid| grid.fields.start + 1).collect();
    description.framing.form = format!(
        "{width} columns {names:?} separated by {}, with grids in {starts:?}",
        delimiter.name()
    );
    // In `id, puzzle` the spaces are layout.
    let is_padded = |row: &Row<'_>| {
        row.raw
            .windows(2)
            .any(|pair| pair == [delimiter.0, b' '] || pair == [b' ', delimiter.0])
    };
    let columns = Columns {
        delimiter,
        width,
        puzzle: plan.puzzle.fields.start,
        keeps_spaces: delimiter.0 != b' ' && header.is_some_and(|row| !is_padded(row)),
    };
    let storage = Storage::Table {
        delimiter: delimiter.0,
    };
    description.tabular = Tabular::new(storage, &names, &plan, columns);
    description.tabular.widen(width, &plan);
    let watch = |index| plan.watches.get(index).copied().unwrap_or(Watch::Long);
    let table = Table {
        delimiter,
        width,
        is_width_fixed: plan.grids().any(|grid| grid.fields.len() > 1)
            || (header.is_some() && delimiter.0 != b' ' && stored_width >= width),
        min_lengths: (0..width.max(field_count))
            .map(|index| plan.min_length(watch(index)))
            .collect(),
        header: header.map(|row| trim(row.raw).to_vec()),
        has_marked_rows: plan.grids().all(|grid| grid.fields.start > 0)
            && data.iter().any(|row| row.raw.starts_with(b"#")),
        counts_every_line: options.purpose.counts_every_line(),
        plan,
    };

    let has_remarks = !table.is_width_fixed && filled_widths().any(|filled| filled > width);
    description.tabular.add_remarks("remark", has_remarks);

    let start = header
        .or(data.first())
        .map_or(sample.text.len(), |row| row.offset);
    let mut preamble = Preamble::read(
        sample.text,
        &table.plan.notation,
        usize::MAX,
        |offset, line| match header {
            _ if offset >= start => Place::Start,
            Some(_) => Place::AboveHeader,
            None if table.counts_every_line
                || (line.starts_with(b"#") && table.is_marked_row(trim(line))) =>
            {
                Place::Start
            }
            None => Place::Unknown,
        },
    );
    let mut notes = vec![format!("fields separated by {}", delimiter.name())];
    if let Some(header) = header.filter(|row| row.offset == preamble.bytes) {
        if top.is_doubtful(header) {
            let line = Some(preamble.leftovers.lines);
            preamble.leftovers.add(
                Leftover::DoubtfulHeader(trim(header.raw)),
                line,
                &table.plan.notation,
            );
        }
        preamble.skip(header.raw.len(), count_line_ends(header.raw));
        notes.push(format!("header {}", excerpt(trim(header.raw))));
        let sep_line = Some(first_line(sample.text))
            .filter(|line| declared_delimiter(trim(line.content)).is_some());
        description.framing.header =
            [sep_line.map_or(&[][..], |line| line.raw), header.raw].concat();
    }
    let before_columns = table.plan.notation.notes.len();
    description
        .notes
        .splice(before_columns..before_columns, notes);
    let start = preamble.describe(&mut description);
    Ok(Reading::split(description, start, table))
}

fn names_in(
    sample: &Sample<'_>,
    header: &Row<'_>,
    first: Option<&Row<'_>>,
    width: usize,
) -> Vec<String> {
    let names = header.fields[..filled_width(&header.fields)].iter();
    let mut names: Vec<_> = names.map(|name| text_of(&unescaped(trim(name)))).collect();
    let holds_grid = |index: usize| {
        let field = first.and_then(|row| row.fields.get(index));
        field.is_some_and(|field| sample.sketcher.sketch(field).is_grid_like())
    };
    // R and pandas may write no name above the row numbers.
    let known = names.iter().position(|name| names::is_known(name));
    if width == names.len() + 1
        && known.is_some_and(|index| !holds_grid(index) && holds_grid(index + 1))
    {
        names.insert(0, String::new());
    }
    names
}
