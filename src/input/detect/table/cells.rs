//! Tables with one cell a column.

use std::io;
use std::ops::Range;

use crate::grid::parse_integer;
use crate::input::detect::columns::{self, Columns, Field};
use crate::input::detect::symbols::Census;
use crate::input::detect::text::Sample;
use crate::input::format::table::GridColumns;
use crate::input::notation::Style;
use crate::input::refusal;

const MIN_CELLS: usize = 16;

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

pub(super) fn is_cell_row(sample: &Sample<'_>, fields: &[&[u8]]) -> bool {
    let is_cells = || {
        let cells: Vec<_> = fields
            .iter()
            .copied()
            .filter(|field| {
                field.len() <= 4 || parse_integer(field).is_some_and(|number| number < 256)
            })
            .collect();
        // A title is followed by as many empty fields as a row of blanks has.
        let filled = fields.iter().filter(|field| !field.is_empty());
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

/// The longest run of columns that hold cells, cut down to those that a header names alike.
fn cell_run(names: &[String], rows: &[&[&[u8]]], width: usize) -> Range<usize> {
    let top = width.isqrt().max(9) as i64 + 1;
    let is_cell =
        |field: &[u8]| parse_integer(field).map_or(field.len() <= 1, |number| number <= top);
    let holds_cells = |index: usize| {
        let is_numbered = names.get(index).map_or(names.is_empty(), |name| {
            name.contains(|mark: char| mark.is_ascii_digit()) && !name.starts_with("Unnamed")
        });
        is_numbered
            && rows
                .iter()
                .filter(|row| row.get(index).is_none_or(|field| is_cell(field)))
                .count()
                * 2
                >= rows.len()
    };
    let (mut longest, mut start) = (0..0, 0);
    for index in 0..width {
        if !holds_cells(index) {
            start = index + 1;
        } else if index + 1 - start > longest.len() {
            longest = start..index + 1;
        }
    }
    longest
}

/// The order and the number of grids that fill so many columns.
fn grids_in(count: usize, order: Option<usize>) -> Option<(usize, usize)> {
    [1, 2].into_iter().find_map(|grids| {
        let side = order.unwrap_or((count / grids).isqrt());
        (side * side * grids == count && count >= MIN_CELLS).then_some((side, grids))
    })
}

pub(super) fn choose(
    sample: &Sample<'_>,
    names: &[String],
    rows: &[&[&[u8]]],
    width: usize,
) -> io::Result<(Columns, GridColumns, Option<GridColumns>)> {
    let options = sample.options;
    let fields: Vec<_> = (0..width)
        .map(|index| Field {
            name: names.get(index).cloned().unwrap_or_default(),
            values: Vec::new(),
        })
        .collect();
    let run = cell_run(names, rows, width);
    let column = |index: usize| {
        rows.iter()
            .map(move |row| row.get(index).copied().unwrap_or_default())
    };
    let is_id = run.start == 0
        && column(0).zip(column(0).skip(1)).all(|(above, below)| {
            parse_integer(above)
                .zip(parse_integer(below))
                .is_some_and(|(above, below)| above < below)
        });
    let is_padding = !run.is_empty() && column(run.end - 1).all(<[u8]>::is_empty);
    let trims = [
        (0, 0, true),
        (0, 1, is_padding),
        (1, 0, is_id),
        (1, 1, is_id && is_padding),
    ];
    let found = trims
        .into_iter()
        .filter(|trim| trim.2)
        .find_map(|(front, back, _)| {
            Some((
                run.start + front,
                grids_in(run.len().checked_sub(front + back)?, options.order())?,
            ))
        });
    let (start, (order, grids)) = match columns::find(&fields, "--column", options.column.as_deref())? {
        Some(start) => Some((start, found.filter(|found| found.0 == start).map_or((options.order().unwrap_or(9), 1), |found| found.1))),
        None => found,
    }
    .ok_or_else(|| refusal(format_args!("{} columns hold cells, which is no grid; name the first cell's column with --column, and give --size", run.len())))?;

    let cell_count = order * order;
    let solution = match &options.solution_column {
        crate::settings::SolutionColumn::Off => None,
        crate::settings::SolutionColumn::Detect => (grids == 2).then_some(start + cell_count),
        name => columns::find(&fields, "--solution-column", name.name())?,
    };
    let mut census = Census::new(order);
    for row in rows {
        row.get(start..start + cell_count)
            .inspect(|cells| census.add_puzzle(cells));
        solution
            .and_then(|start| row.get(start..start + cell_count))
            .inspect(|cells| census.add_solution(cells));
    }
    let note = |role: &str, start: usize| {
        format!(
            "{role} in columns {} to {}, one cell a column",
            start + 1,
            start + cell_count
        )
    };
    let columns = Columns {
        notation: census.settle(options)?,
        puzzle: (start, Style::Separated),
        solution: None,
        group: columns::find(&fields, "--group-by", options.group_by.as_deref())?,
        unchecked: Vec::new(),
        notes: [
            Some(note("puzzle", start)),
            solution.map(|start| note("solution", start)),
        ]
        .into_iter()
        .flatten()
        .collect(),
    };
    let grid = |start: usize| GridColumns {
        fields: start..start + cell_count,
        style: Style::Separated,
    };
    Ok((columns, grid(start), solution.map(grid)))
}
