//! One grid a line.

mod columns;
mod reader;

use std::io;
use std::sync::Arc;

use bumpalo::Bump;

use super::preamble::{Place, Preamble};
use super::sample::{Reading, Sample};
use super::table::Dialect;
use super::text::is_binary;
use crate::input::description::Description;
use crate::input::limits::{MAX_NUMBER_LENGTH, MAX_RECORD_BYTES, MAX_TITLES, SAMPLE_RECORDS};
use crate::input::notation::{Defect, Style, Wrapped, is_spreadsheet_number};
use crate::input::schema::{self, Fields, names};
use crate::input::tabular::{Storage, Tabular};
use crate::input::text::{
    bare_remark, before_comment, before_remark, character_count, is_digits_and_dots, is_filler,
    is_garbled_record, is_null_word, lines, trim, words,
};
use crate::settings::InputFormat;
use crate::support::escape::text_of;
use columns::Columns;
use reader::Lines;

/// The part of a line that holds its cells.
fn cells_of<'a>(sample: &Sample<'_>, line: &'a [u8]) -> &'a [u8] {
    if sample.options.grid.blank.as_deref() == Some(" ") || is_digits_and_dots(line) {
        return line;
    }
    if let Some(wrapped) = Wrapped::read(trim(line)) {
        return &trim(line)[..trim(line).len() - wrapped.remark.len()];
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
    if is_whole || (word.len() <= MAX_NUMBER_LENGTH && whole_sketch.is_grid_like()) {
        whole
    } else {
        word
    }
}

fn has_records(sample: &Sample<'_>) -> bool {
    sample.lines.iter().any(|line| {
        let sketch = sample.sketcher.sketch(cells_of(sample, line));
        sketch.is_grid_like()
            || sketch
                .order()
                .is_some_and(|order| order >= sample.sketcher.min_order)
    })
}

pub(super) fn detect(sample: &Sample<'_>) -> io::Result<Option<Reading>> {
    // Answers may all be garbled, and a line over the size limit is a finding.
    let may_be_damaged = sample.lines.len() <= MAX_TITLES || sample.options.order().is_some();
    let fits = sample.is_forced()
        || has_records(sample)
        || Dialect::find(sample).has_grids
        || (may_be_damaged && !is_binary(sample.text));
    fits.then(|| settle(sample)).transpose()
}

fn settle(sample: &Sample<'_>) -> io::Result<Reading> {
    sample.options.refuse_columns("one grid a line")?;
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
    let mut plan = schema::choose(
        &Fields::of_grids(all[first..].iter().copied().take(SAMPLE_RECORDS)),
        sample.options,
    )?;
    let remarks = sample
        .lines
        .iter()
        .zip(&all)
        .map(|(line, cells)| line.get(cells.len()..).unwrap_or_default());
    schema::flags::account_remarks(remarks, &mut plan);
    let mut description = Description::new(InputFormat::Lines, &plan);
    let counts_every_line = sample.options.purpose.counts_every_line();
    let reader = Lines {
        notation: Arc::clone(&plan.notation),
        style: plan.puzzle.style,
        counts_every_line,
        is_catalogue: sample.options.is_catalogue,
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
    let notation = &reader.notation;
    let preamble = Preamble::read(
        sample.text,
        notation,
        notation.shape.cell_count(),
        |offset, line| {
            let is_start = match counts_every_line {
                true => offset > 0 || !is_header(line),
                false => is_record(&reader, line) || starts_rows(offset),
            };
            if is_start {
                Place::Start
            } else {
                Place::Unknown
            }
        },
    );
    if reader.style != Style::Plain {
        description.framing.form = format!("lines of {} cells", reader.style);
    }
    let header = preamble.last_title.filter(|line| is_header(line.content));
    description.framing.header = header.map_or(Vec::new(), |line| line.raw.to_vec());
    let name = Vec::from_iter(header.map(|line| text_of(trim(line.content))));
    let are_plain = reader.style == Style::Plain;
    description.tabular = Tabular::new(
        Storage::Lines { are_plain },
        &name,
        &plan,
        Columns::new(reader.clone()),
    );
    let has_remark = |line: &[u8]| {
        !bare_remark(reader.remark_of(line, notation)).is_empty()
            && reader.parse(line, &Bump::new()).is_ok()
    };
    let has_remarks = sample.lines.iter().any(|line| has_remark(trim(line)));
    description.tabular.add_remarks("remark", has_remarks);
    let start = preamble.describe(&mut description);
    Ok(Reading::split(description, start, reader))
}

/// Whether a line at the top is a record, however damaged. Any other is judged as a title.
///
/// Text is cells if four in five of its bytes are, or half of them in one long word. Between
/// separators it takes nine in ten, since `Set 1, 2, 3, 4, 5, 6` comes close.
fn is_record(reader: &Lines, line: &[u8]) -> bool {
    let (notation, text) = (&reader.notation, trim(line));
    let cell_count = notation.shape.cell_count();
    let is_wrapped = || reader.style == Style::Wrapped && Wrapped::read(text).is_some();
    if line.len() > MAX_RECORD_BYTES || notation.is_plain(line) || is_wrapped() {
        return true;
    }
    let is_cells = |part: &[u8]| {
        let share = notation.cell_share(part);
        part.len() > MAX_NUMBER_LENGTH
            && (share >= 0.8
                || (share >= 0.5 && part.len() * 2 >= cell_count && !part.contains(&b' ')))
    };
    let without_gaps = words(text).collect::<Vec<_>>().concat();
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
            || is_spreadsheet_number(text)
            || is_null_word(text)
            || is_cells(word)
            || is_cells(text)
            || (notation.cell_share(&without_gaps) >= 0.9
                && (is_cells(&without_gaps)
                    || (reader.style == Style::Separated && text.len() > MAX_NUMBER_LENGTH))))
}
