//! Tells the text formats apart.

use std::cell::LazyCell;
use std::io;
use std::sync::Arc;

use super::sketch::Sketcher;
use super::{SAMPLE_RECORDS, grids, json, lines, table};
use crate::input::format::grids::MAX_TITLES;
use crate::input::format::json::Selector;
use crate::input::format::json_document::Closing;
use crate::input::split::Reader;
use crate::input::text::{self, is_filler, trim};
use crate::input::{Description, InputFormat, ReadOptions, refusal};

/// The start of a text input, after any byte-order mark.
pub(super) struct Sample<'a> {
    pub text: &'a [u8],
    /// The first lines that are neither blank nor comments.
    pub lines: Vec<&'a [u8]>,
    pub options: &'a ReadOptions,
    pub sketcher: Sketcher,
}

/// How to read a text input.
pub(crate) struct Reading {
    pub description: Description,
    /// The bytes before the first record.
    pub start: usize,
    pub method: Method,
}

pub(crate) enum Method {
    Split(Arc<dyn Reader>),
    Json(Selector, Option<Closing>),
}

/// `is_packed` says that the input has no line end, also beyond `text`.
pub(crate) fn detect(text: &[u8], is_packed: bool, options: &ReadOptions) -> io::Result<Reading> {
    let lines = text::lines(text)
        .map(|line| line.content)
        .filter(|line| !is_filler(trim(line)));
    let lines = lines.take(SAMPLE_RECORDS + MAX_TITLES).collect();
    let sample = Sample {
        text,
        lines,
        options,
        sketcher: Sketcher::new(options),
    };
    let reading = match options.format {
        InputFormat::Lines | InputFormat::Auto if is_packed && lines::is_packed(&sample) => {
            lines::packed(&sample)?
        }
        InputFormat::Lines => lines::settle(&sample)?,
        InputFormat::Csv => table::settle(&sample, &table::find(&sample))?,
        InputFormat::Grid => grids::settle(&sample, grids::find_order(&sample, true).unwrap_or(9))?,
        InputFormat::Json => json::document(&sample)?,
        InputFormat::JsonLines => json::lines(&sample)?,
        _ => by_content(&sample)?,
    };
    Ok(reading)
}

fn by_content(sample: &Sample<'_>) -> io::Result<Reading> {
    if !sample.options.purpose.counts_every_line()
        && sample
            .lines
            .first()
            .is_some_and(|line| is_markup(trim(line)))
    {
        return Err(refusal(
            "this is XML or HTML, which is not read; export the grids as lines, CSV or JSON",
        ));
    }
    let json = json::find_format(sample);
    if json == Some(InputFormat::Json) {
        return json::document(sample);
    }
    let rows = grids::find_order(sample, false);
    if json.is_some() && rows.is_none() {
        return json::lines(sample);
    }
    // The rows of grids in quoted fields look like any others.
    let has_open_quotes = sample
        .lines
        .iter()
        .filter(|line| memchr::memchr_iter(b'"', line).count() % 2 == 1)
        .count()
        > 1;
    let layout = LazyCell::new(|| table::find(sample));
    if let Some(order) = rows
        && !(has_open_quotes && layout.is_table && layout.has_grids)
    {
        return grids::settle(sample, order);
    }
    match layout.is_table {
        true => table::settle(sample, &layout),
        false if layout.has_grids || lines::has_records(sample) => lines::settle(sample),
        false if is_binary(sample.text) => Err(refusal(
            "this is binary data, in no format that is read; see --input-format",
        )),
        // Answers may all be garbled, and a line over the size limit is a finding.
        false if sample.lines.len() <= MAX_TITLES || sample.options.order().is_some() => {
            lines::settle(sample)
        }
        false => Err(refusal(
            "found no grids in the first lines; --input-format, --size, --symbols and --blank say how to read them",
        )),
    }
}

fn is_markup(line: &[u8]) -> bool {
    matches!(line, [b'<', b'?' | b'!' | b'a'..=b'z' | b'A'..=b'Z', ..]) && line.contains(&b'>')
        || line.starts_with(b"<?xml")
}

fn is_binary(text: &[u8]) -> bool {
    let start = &text[..text.len().min(1 << 16)];
    let controls = start
        .iter()
        .filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace() && **byte != 0x1A);
    controls.count() * 50 > start.len()
}
