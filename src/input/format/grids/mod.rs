//! Multi-line grids.

mod columns;
mod headings;
mod mixed;
mod reader;
mod template;

use std::collections::BTreeSet;
use std::io;
use std::iter;
use std::sync::Arc;

use super::sample::{Reading, Sample};
use super::table::Dialect;
use crate::grid::{MAX_ORDER, Shape, parse_integer};
use crate::input::cut::Serial;
use crate::input::description::Description;
use crate::input::limits::{MAX_TITLES, SAMPLE_RECORDS, refusal};
use crate::input::notation::Style;
use crate::input::notation::tokens::{is_rule, split_row};
use crate::input::reader::Reader;
use crate::input::schema::{Census, Plan, Sketcher, commonest, most, order, refuse_candidates};
use crate::input::tabular::{Storage, Tabular};
use crate::input::text::{before_remark, is_filler, lines, trim};
use crate::settings::InputFormat;
use headings::with_titles;
use mixed::{MixedGrids, widths};
use reader::{EmptyRows, Grids};

/// Where most lines start with a longer word than this, they are whole grids, which is quick to see.
const MAX_ROW_WORD: usize = 64;

/// Two framed grids and more.
const TRIED_LINES: usize = 48;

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

pub(super) fn detect(sample: &Sample<'_>) -> io::Result<Option<Reading>> {
    if !sample.options.purpose.counts_every_line() {
        refuse_candidates(sample.lines.iter().take(TRIED_LINES).map(|line| trim(line)))?;
    }
    // The rows of grids in quoted fields look like any others.
    let has_open_quote = |line: &&&[u8]| memchr::memchr_iter(b'"', line).count() % 2 == 1;
    let is_table = || {
        let dialect =
            (sample.lines.iter().filter(has_open_quote).count() > 1).then(|| Dialect::find(sample));
        dialect.is_some_and(|dialect| dialect.is_table && dialect.has_grids)
    };
    let is_record =
        |line: &[u8]| line.starts_with(b"{") || before_remark(line).len() > MAX_ROW_WORD;
    let has_prose = || sample.options.extractor.is_some() && Dialect::find(sample).has_header;
    let order = match sample.is_forced() {
        false if has_prose() => None,
        true => find_order(sample)?.or(Some(9)),
        false if most(&sample.lines, |line| is_record(trim(line))) => None,
        false => find_order(sample)?.filter(|_| !is_table()),
    };
    order.map(|order| settle(sample, order)).transpose()
}

/// A line that may be a row.
struct Row {
    width: usize,
    /// The ranks of its clues.
    clues: Vec<usize>,
    ends_empty: bool,
}

/// The order, if the lines are rows of grids rather than whole grids.
fn find_order(sample: &Sample<'_>) -> io::Result<Option<usize>> {
    let (sketcher, options) = (&sample.sketcher, sample.options);
    let lines = sample
        .lines
        .iter()
        .filter(|line| !is_rule(trim(line)))
        .map(|line| cells_of(sample, line));
    // Empty rows are as wide in a table as in a grid, so they have no say in the width.
    let (empty_rows, lines): (Vec<_>, Vec<_>) =
        lines.partition(|(_, cells)| cells.iter().all(|cell| cell.is_empty()));
    let row = |(style, cells): (Style, Vec<&[u8]>)| {
        let width = cells.len();
        // In a table of one cell a column, an id and ratings at the edges would pass for high symbols.
        let inner = if width > 16 && style == Style::Separated {
            &cells[1..width - 3]
        } else {
            &cells
        };
        (width <= MAX_ORDER + 1 && sketcher.sketch_cells(style, &cells).needs <= width.max(9)).then(
            || Row {
                width,
                clues: sketcher.clues(inner),
                ends_empty: cells[width - 1].is_empty(),
            },
        )
    };
    let rows: Vec<_> = lines.into_iter().filter_map(row).collect();
    let count = |width: usize| rows.iter().filter(|row| row.width == width).count();
    // Weighted by cells, so that size lines lose.
    let Some(width) = commonest(
        rows.iter()
            .flat_map(|row| iter::repeat_n(row.width, row.width.min(16))),
    ) else {
        return Ok(None);
    };
    let row_count = count(width)
        + empty_rows
            .iter()
            .filter(|(_, cells)| cells.len() == width)
            .count();
    let usual = || rows.iter().filter(|row| row.width == width);
    let has_trailing_separator = width > 2
        && usual().all(|row| row.ends_empty && row.clues.iter().all(|&rank| rank < width))
        && (row_count.is_multiple_of(width - 1) || !row_count.is_multiple_of(width));
    let order = width - usize::from(has_trailing_separator);

    let are_rows = match options.order() {
        _ if sample.is_forced() => true,
        Some(given) => {
            given > 1
                && count(given).max(count(given + 1)) > count(given * given)
                && order.abs_diff(given) <= 1
                && row_count * 2 >= given
        }
        None if row_count * 2 < order || row_count == 1 => false,
        None => {
            let mut clues: Vec<_> = usual().map(|row| row.clues.clone()).collect();
            clues.resize(row_count, Vec::new());
            let is_stated = self::lines(sample.text)
                .take(MAX_TITLES)
                .any(|line| order::is_stated(line.content, order));
            order::weigh(order, &clues, options.grid.kind, is_stated).are_rows(order)?
        }
    };
    Ok(Some(options.order().unwrap_or(order)).filter(|&order| are_rows && order <= MAX_ORDER))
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

fn settle(sample: &Sample<'_>, order: usize) -> io::Result<Reading> {
    sample.options.refuse_columns("multi-line grids")?;
    if sample.options.order().is_none() && has_labels(sample) {
        return Err(refusal(
            "the rows and columns of the grids seem to be labelled; remove the labels, as pandas does with header=False and index=False, or give --size if they are cells",
        ));
    }
    let mut reader = with_titles(
        sample,
        reader_for(sample, sample.options.order().unwrap_or(order))?,
    );
    let grid = &sample.options.grid;
    if grid.is_mixed {
        let widths: Vec<_> = widths(sample.text, &sample.sketcher)
            .take(SAMPLE_RECORDS * order)
            .collect();
        let blocks = widths.chunk_by(|left, right| left == right);
        let orders = blocks
            .filter_map(|block| block[0].filter(|&width| width <= block.len() && width != order));
        let orders: BTreeSet<_> = orders
            .filter(|&order| Shape::new(grid.kind, order).is_ok())
            .collect();
        let others = orders
            .into_iter()
            .map(|order| Ok(reader_for(sample, order)?.notation));
        let is_separated = most(&sample.lines, |line| {
            cells_of(sample, line).0 == Style::Separated
        });
        reader.notation = Arc::new(reader.notation.mixed(
            others.collect::<io::Result<_>>()?,
            grid,
            is_separated,
        ));
    }
    let plan = Plan::of_grids(Arc::clone(&reader.notation));
    let mut description = Description {
        first_line: Some(1),
        tabular: Tabular::new(Storage::Grids, &[], &plan, reader.clone()),
        ..Description::new(InputFormat::Grid, &plan)
    };
    let has_titles = !grid.is_mixed && sample.lines.iter().any(|line| reader.is_title(line));
    description.tabular.add_remarks("title", has_titles);
    let reader: Arc<dyn Reader> = match grid.is_mixed {
        true => Arc::new(MixedGrids {
            main: reader,
            sketcher: Sketcher::new(sample.options),
        }),
        false => Arc::new(reader),
    };
    Ok(Reading::in_order(description, Serial::new(reader)))
}

/// Settles the symbols and the empty rows, from the rows that have this width.
fn reader_for(sample: &Sample<'_>, order: usize) -> io::Result<Grids> {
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

    Ok(Grids {
        notation: census.settle(sample.options)?,
        empty_rows,
        is_catalogue: sample.options.is_catalogue,
        has_captions: false,
        has_footer: false,
        usual_numbers: 0,
        opening_numbers: Vec::new(),
    })
}
