//! Settles a file of multi-line grids.

use std::io;
use std::sync::Arc;

use super::sketch::Sketch;
use super::symbols::Census;
use super::text::{Method, Reading, Sample};
use super::{SAMPLE_RECORDS, commonest, refuse_column_options};
use crate::grid::{Kind, MAX_ORDER, parse_integer};
use crate::input::format::grids::{EmptyRows, Grids, LineKind, MAX_TITLES};
use crate::input::format::lines::before_remark;
use crate::input::notation::Style;
use crate::input::text::{is_filler, lines, trim};
use crate::input::tokens::{is_rule, split_row};
use crate::input::{Description, InputFormat, refusal};

/// The cells of a line that may be a row. Empty cells at its edges count.
fn cells_of<'a>(sample: &Sample<'_>, line: &'a [u8]) -> (Style, Vec<&'a [u8]>) {
    let (style, mut cells) = sample.sketcher.cells(line);
    if line.starts_with(b"\t") || line.ends_with(b"\t") {
        let mut tokens = Vec::new();
        split_row(line, &mut tokens);
        if tokens.iter().all(|token| token.len() <= 3) && tokens.len() > cells.len() {
            cells = tokens;
            return (Style::Separated, cells);
        }
    }
    (style, cells)
}

/// The order, if the lines are rows of grids rather than whole grids.
pub(super) fn find_order(sample: &Sample<'_>, is_forced: bool) -> Option<usize> {
    // A record of 81 cells, where most lines are such, settles it at once.
    let is_long_word = |line: &&&[u8]| before_remark(trim(line)).len() > 64;
    if !is_forced && sample.lines.iter().filter(is_long_word).count() * 2 > sample.lines.len() {
        return None;
    }
    let lines = sample
        .lines
        .iter()
        .filter(|line| !is_rule(trim(line)))
        .map(|line| cells_of(sample, line));
    // Empty rows are as wide in a table as in a grid, so they have no say.
    let (empty_rows, lines): (Vec<_>, Vec<_>) =
        lines.partition(|(_, cells)| cells.iter().all(|cell| cell.is_empty()));
    // In a table of one cell a column, ids and ratings at the edges would pass for high symbols.
    let sketch = |style: Style, cells: &[&[u8]]| {
        let whole = sample.sketcher.sketch_cells(style, cells);
        match cells.len() > 16 && style == Style::Separated {
            true => Sketch {
                top: sample
                    .sketcher
                    .sketch_cells(style, &cells[1..cells.len() - 3])
                    .top,
                ..whole
            },
            false => whole,
        }
    };
    let sketches: Vec<(Sketch, bool)> = lines
        .into_iter()
        .map(|(style, cells)| {
            (
                sketch(style, &cells),
                cells.last().is_some_and(|cell| cell.is_empty()),
            )
        })
        .collect();
    let is_row = |sketch: &Sketch| {
        (1..=MAX_ORDER + 1).contains(&sketch.cells) && sketch.needs <= sketch.cells.max(9)
    };
    let count = |cells: usize| {
        sketches
            .iter()
            .filter(|(sketch, _)| is_row(sketch) && sketch.cells == cells)
            .count()
    };
    // Weighted by cells, so that size lines lose.
    let width = commonest(
        sketches
            .iter()
            .filter(|(sketch, _)| is_row(sketch))
            .flat_map(|(sketch, _)| std::iter::repeat_n(sketch.cells, sketch.cells.min(16))),
    )?;
    let rows: Vec<_> = sketches
        .iter()
        .filter(|(sketch, _)| is_row(sketch) && sketch.cells == width)
        .collect();

    let row_count = rows.len()
        + empty_rows
            .iter()
            .filter(|(_, cells)| cells.len() == width)
            .count();
    let all_end_empty = width > 2
        && rows
            .iter()
            .all(|(sketch, ends_empty)| *ends_empty && sketch.top < width);
    let has_trailing_separator =
        all_end_empty && (row_count.is_multiple_of(width - 1) || !row_count.is_multiple_of(width));
    let order = width - usize::from(has_trailing_separator);
    match sample.options.order() {
        Some(given) if is_forced => Some(given),
        Some(given) => (given > 1
            && count(given).max(count(given + 1)) > count(given * given)
            && order.abs_diff(given) <= 1
            && row_count * 2 >= given)
            .then_some(given),
        None => (order <= MAX_ORDER && (is_forced || are_rows(sample, order, &rows, row_count)))
            .then_some(order),
    }
}

/// A line of 16 cells is a 4×4 grid or a row of a 16×16 one. Its symbols tell which.
fn are_rows(sample: &Sample<'_>, order: usize, rows: &[&(Sketch, bool)], row_count: usize) -> bool {
    let tops: Vec<usize> = rows
        .iter()
        .map(|(sketch, _)| sketch.top)
        .filter(|&top| top > 0)
        .collect();
    let most = |test: &dyn Fn(usize) -> bool| {
        tops.iter().filter(|&&top| test(top)).count() * 2 > tops.len()
    };
    let (side, is_enough) = (order.isqrt(), row_count * 2 >= order && row_count > 1);
    let could_be_records =
        side * side == order && (order >= 16 || sample.options.grid.kind != Kind::Sudoku);
    is_enough
        && match order {
            _ if could_be_records && tops.is_empty() => order == 9 && rows.len().is_multiple_of(9),
            ..=9 => {
                !could_be_records || tops.iter().filter(|&&top| top > side).count() * 4 > tops.len()
            }
            _ => tops.is_empty() || most(&|top| top > side + 1 && top * 2 >= order),
        }
}

/// Whether a line counts the columns, and each row below starts with one more cell that counts too.
fn has_labels(sample: &Sample<'_>) -> bool {
    let counts_up = |labels: &[&[u8]]| {
        let number = |label: &[u8]| match label {
            [letter] if letter.is_ascii_alphabetic() => {
                Some(i64::from(letter.to_ascii_uppercase() - b'A'))
            }
            _ => parse_integer(label),
        };
        let from = |first| {
            labels
                .iter()
                .zip(first..)
                .all(|(label, place)| number(label) == Some(place))
        };
        labels.len() >= 4 && (from(0) || from(1))
    };
    let lines = sample.lines.iter().filter(|line| !is_rule(trim(line)));
    let mut rows = lines.map(|line| cells_of(sample, line).1);
    let header = rows.by_ref().take(MAX_TITLES).find_map(|mut cells| {
        cells.retain(|cell| !cell.is_empty());
        counts_up(&cells).then_some(cells.len())
    });
    header.is_some_and(|order| {
        let labels: Vec<_> = rows
            .take(order)
            .filter(|row| row.len() == order + 1)
            .map(|row| row[0])
            .collect();
        labels.len() == order && counts_up(&labels)
    })
}

pub(super) fn settle(sample: &Sample<'_>, order: usize) -> io::Result<Reading> {
    refuse_column_options(sample.options, "multi-line grids")?;
    if sample.options.order().is_none() && has_labels(sample) {
        return Err(refusal(
            "the rows and columns of the grids seem to be labelled; remove the labels, as pandas does with header=False and index=False, or give --size if they are cells",
        ));
    }
    let order = sample.options.order().unwrap_or(order);
    let is_content =
        |line: &&[u8]| !is_filler(trim(line)) || (line.contains(&b'\t') && trim(line).is_empty());
    let all = lines(sample.text)
        .map(|line| line.content)
        .filter(is_content)
        .map(|line| (line, cells_of(sample, line)));
    let rows = all.filter_map(|(line, (style, mut cells))| {
        cells.pop_if(|last| last.is_empty());
        cells.resize(
            cells
                .len()
                .max(if style == Style::Separated && cells.len() + 1 == order {
                    order
                } else {
                    0
                }),
            &[],
        );
        let is_drawn = is_rule(trim(line)) && cells.iter().any(|cell| !cell.is_empty());
        (cells.len() == order
            && !is_drawn
            && sample.sketcher.sketch_cells(style, &cells).needs <= order.max(9))
        .then_some(cells)
    });

    let (mut census, mut grid) = (Census::new(order), Vec::new());
    let (mut has_empty_cells, mut are_empty) = (false, Vec::new());
    for row in rows.take(SAMPLE_RECORDS * order) {
        let empty = row.iter().filter(|cell| cell.is_empty()).count();
        has_empty_cells |= 0 < empty && empty < order;
        are_empty.push(empty == order);
        grid.extend(row);
        if grid.len() == order * order {
            census.add_puzzle(&std::mem::take(&mut grid));
        }
    }
    census.add_solution(&grid);
    let has_spacers = are_empty.len() > order + 1
        && are_empty
            .iter()
            .skip(order)
            .step_by(order + 1)
            .all(|&is_empty| is_empty);
    let empty_rows = match has_empty_cells || are_empty.iter().all(|&is_empty| is_empty) {
        false => EmptyRows::Gaps,
        true if has_spacers => EmptyRows::RowsAndSpacers,
        true => EmptyRows::Rows,
    };

    let mut reader = Grids {
        notation: census.settle(sample.options)?,
        empty_rows,
        has_captions: false,
    };
    let mut kinds = sample
        .lines
        .iter()
        .map(|line| reader.kind_of(line, &mut Vec::new()));
    reader.has_captions = kinds.find(|kind| !matches!(kind, LineKind::Rule | LineKind::Filler))
        == Some(LineKind::Row)
        && kinds.any(|kind| kind == LineKind::Title)
        && kinds.any(|kind| kind == LineKind::Row);
    let description = Description {
        first_line: Some(1),
        ..Description::new(InputFormat::Grid, &reader.notation)
    };
    Ok(Reading {
        description,
        start: 0,
        method: Method::Split(Arc::new(reader)),
    })
}
