//! Settles a file of one-line grids.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use bumpalo::Bump;

use super::columns::{self, Field};
use super::preamble::Preamble;
use super::sketch::OWN_BLANKS;
use super::text::{Method, Reading, Sample};
use super::{SAMPLE_RECORDS, names, refuse_column_options};
use crate::input::defect::is_spreadsheet_number;
use crate::input::format::grids::MAX_CELL_LIKE_TITLE;
use crate::input::format::lines::{Lines, before_comment, before_remark};
use crate::input::format::packed::Packed;
use crate::input::notation::Style;
use crate::input::text::{
    character_count, is_cell_mark, is_filler, is_garbled_record, is_null_word, lines, trim,
};
use crate::input::{Defect, Description, InputFormat, MAX_RECORD_BYTES, ReadOptions};

/// The part of a line that holds its cells.
fn cells_of<'a>(sample: &Sample<'_>, line: &'a [u8]) -> &'a [u8] {
    if sample.options.grid.blank.as_deref() == Some(" ") {
        return line;
    }
    let (word, whole) = (before_remark(trim(line)), trim(before_comment(line)));
    if word.len() == whole.len() || word.len() > 64 {
        return word;
    }
    let (word_sketch, whole_sketch) = (sample.sketcher.sketch(word), sample.sketcher.sketch(whole));
    // 16 groups of 16 cells are one grid, not a 4×4 with remarks.
    let is_whole = whole_sketch.order().is_some()
        && (word_sketch.order().is_none_or(|order| order == 1)
            || whole_sketch.cells == word.len() * word.len());
    if is_whole || (word.len() <= MAX_CELL_LIKE_TITLE && whole_sketch.is_grid_like()) {
        whole
    } else {
        word
    }
}

pub(super) fn has_records(sample: &Sample<'_>) -> bool {
    sample.lines.iter().any(|line| {
        let sketch = sample.sketcher.sketch(cells_of(sample, line));
        sketch.is_grid_like()
            || sketch
                .order()
                .is_some_and(|order| order >= sample.sketcher.min_order)
    })
}

/// Whether an input without line ends is cells and nothing else.
pub(super) fn is_packed(sample: &Sample<'_>) -> bool {
    let (text, order) = (sample.text, sample.options.order());
    let is_cell = |byte: &&u8| match order {
        Some(_) => is_cell_mark(**byte),
        None => byte.is_ascii_digit() || **byte == b'.' || OWN_BLANKS.contains(byte),
    };
    let is_one_line = order.map_or([16, 36, 81].contains(&text.len()), |order| {
        text.len() == order * order
    });
    let has_remark = before_remark(text).len() == order.unwrap_or(9).pow(2);
    text.len() > MAX_CELL_LIKE_TITLE
        && !is_one_line
        && !has_remark
        && text.iter().filter(is_cell).count() * 50 >= text.len() * 49
}

pub(super) fn packed(sample: &Sample<'_>) -> io::Result<Reading> {
    refuse_column_options(sample.options, "grids without line ends")?;
    let mut options = sample.options.clone();
    let order = *options
        .grid
        .size
        .insert(sample.options.order().unwrap_or(9));
    let values = sample
        .text
        .chunks(order * order)
        .take(SAMPLE_RECORDS)
        .map(|grid| Some(grid.into()))
        .collect();
    let notation = columns::choose(
        &[Field {
            name: String::new(),
            values,
        }],
        "column",
        &options,
    )?
    .notation;
    let mut description = Description::new(InputFormat::Lines, &notation);
    description.notes.push(format!(
        "no line ends: read as records of {} bytes",
        order * order
    ));
    description.framing.form = "grids without line ends".to_owned();
    description.framing.is_packed = true;
    Ok(Reading {
        description,
        start: 0,
        method: Method::Split(Arc::new(Packed(notation))),
    })
}

pub(super) fn settle(sample: &Sample<'_>) -> io::Result<Reading> {
    refuse_column_options(sample.options, "one grid a line")?;
    let all: Vec<_> = sample
        .lines
        .iter()
        .map(|line| cells_of(sample, line))
        .collect();
    // Titles must not take places among the first records.
    let first = all
        .iter()
        .position(|cells| sample.sketcher.sketch(cells).is_grid_like())
        .unwrap_or(0);
    let values = all[first..]
        .iter()
        .take(SAMPLE_RECORDS)
        .map(|&cells| Some(Cow::from(cells)))
        .collect();
    let options = ReadOptions {
        solution_column: Default::default(),
        ..sample.options.clone()
    };
    let columns = columns::choose(
        &[Field {
            name: String::new(),
            values,
        }],
        "column",
        &options,
    )?;
    let counts_every_line = options.purpose.counts_every_line();
    let reader = Lines {
        notation: columns.notation,
        style: columns.puzzle.1,
        counts_every_line,
    };

    let is_header = |line: &[u8]| {
        !line.starts_with(b"#") && names::is_known(&String::from_utf8_lossy(trim(line)))
    };
    // Two rows of cells are a multi-line grid that has strayed here, and no titles.
    let is_row = |line: &[u8]| {
        line.len() == reader.notation.shape.order()
            && line.len() > 1
            && reader.notation.cell_share(line) == 1.0
    };
    let starts_rows = |offset: usize| {
        lines(&sample.text[offset..])
            .take(2)
            .filter(|line| is_row(trim(line.content)))
            .count()
            == 2
    };
    let preamble = match counts_every_line {
        true => Preamble::read(sample.text, 0, |offset, line| {
            offset > 0 || !is_header(line)
        }),
        false => Preamble::read(
            sample.text,
            reader.notation.shape.cell_count(),
            |offset, line| is_record(&reader, line) || starts_rows(offset),
        ),
    };
    let mut description = Description::new(InputFormat::Lines, &reader.notation);
    preamble.describe(&mut description);
    if reader.style == Style::Separated {
        description.framing.form = "lines of separated cells".to_owned();
    }
    if let Some(header) = preamble.last_title.filter(|line| is_header(line.content)) {
        description.framing.header = header.raw.to_vec();
    }
    Ok(Reading {
        description,
        start: preamble.bytes,
        method: Method::Split(Arc::new(reader)),
    })
}

/// Whether a line at the top is a record, however damaged, rather than a title.
fn is_record(reader: &Lines, line: &[u8]) -> bool {
    let (notation, text) = (&reader.notation, trim(line));
    let cell_count = notation.shape.cell_count();
    if line.len() > MAX_RECORD_BYTES || notation.is_plain(line) {
        return true;
    }
    let is_cells = |part: &[u8]| {
        let share = notation.cell_share(part);
        part.len() > MAX_CELL_LIKE_TITLE
            && (share >= 0.8
                || (share >= 0.5 && part.len() * 2 >= cell_count && !part.contains(&b' ')))
    };
    let without_gaps: Vec<u8> = text
        .iter()
        .copied()
        .filter(|byte| !b" \t,;|[]()\"'".contains(byte))
        .collect();
    let word = before_remark(text);
    let has_all_cells = match reader.parse(text, &Bump::new()) {
        Err(Defect::Symbol { .. }) => reader.style == Style::Separated && cell_count >= 16,
        parsed => parsed.is_ok(),
    };
    !is_filler(text)
        && (has_all_cells
            || is_garbled_record(text)
            || (cell_count > 16
                && character_count(word) == cell_count
                && word.iter().any(u8::is_ascii_alphanumeric))
            || is_spreadsheet_number(word)
            || is_null_word(text)
            || is_cells(word)
            || is_cells(text)
            || (notation.cell_share(&without_gaps) >= 0.9
                && (is_cells(&without_gaps)
                    || (reader.style == Style::Separated && text.len() > MAX_CELL_LIKE_TITLE))))
}
