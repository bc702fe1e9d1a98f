//! JSON: lines or one document, where its records are, and their fields.
//!
//! ```text
//! syntax, members, recovery   the values in sound and in broken text
//! keys, survey                what is a record, and what a bank of them
//! partners, frame, walker     from a bank to flat records
//! cell_objects, f_puzzles,
//! unfold                      from other boards to plain ones
//! leaves, settle, selector    from records to fields and their roles
//! lines, filler, document     the readers
//! template                    their fast path
//! columns                     a record that is written out
//! ```

mod cell_objects;
mod columns;
mod document;
mod f_puzzles;
mod filler;
mod frame;
mod keys;
mod leaves;
mod lines;
mod members;
mod partners;
mod recovery;
mod selector;
mod settle;
mod survey;
mod syntax;
mod template;
mod unfold;
mod walker;

use std::io;

use super::sample::{Reading, Sample};
use crate::input::limits::{MAX_RECORD_BYTES, SAMPLE_BYTES, SAMPLE_RECORDS};
use crate::input::notation::Defect;
use crate::input::schema::{Leftover, most, names};
use crate::input::text::{self, trim};
use crate::settings::InputFormat;
use document::JsonDocument;
use frame::KEY_COLUMN;
use leaves::holds_records;
use lines::{JsonLines, is_json_filler};
use members::{elements, is_container, sequence};
use settle::settle;
use survey::{Kind, Place, Surveyor, TRIED_ITEMS};
use syntax::{Fault, Scanner};
use unfold::Unfolded;
use walker::{Ahead, Layout, Visitor, Walker};

pub(crate) use columns::{json_content, json_members};

/// The lines that tell JSON Lines from other text.
const TRIED_LINES: usize = 100;

fn content_lines<'a>(sample: &Sample<'a>) -> impl Iterator<Item = &'a [u8]> {
    sample
        .lines
        .iter()
        .map(|line| trim(line))
        .filter(|line| !is_json_filler(line))
}

/// Where the first value starts.
fn first_value(text: &[u8]) -> usize {
    let start = text::lines(text)
        .take_while(|line| is_json_filler(trim(line.content)))
        .map(|line| line.raw.len())
        .sum();
    text.len() - text[start..].trim_ascii_start().len()
}

fn find_format(sample: &Sample<'_>) -> Option<InputFormat> {
    // A header says that lists stand in a table of one column.
    if content_lines(sample).next().is_some_and(|line| {
        names::is_known(&String::from_utf8_lossy(line)) && line[0].is_ascii_alphabetic()
    }) {
        return None;
    }
    let has_null = content_lines(sample).any(|line| line == b"null")
        && content_lines(sample).any(|line| line[0] == b'"');
    let is_value = |line: &[u8]| {
        let mut scanner = Scanner::new(line);
        // Without an escape, a quoted line reads the same as a table of one column.
        let may_be = matches!(line[0], b'{' | b'[')
            || (line[0] == b'"' && line.contains(&b'\\'))
            || (has_null && matches!(line[0], b'"' | b'n'));
        may_be && scanner.value().is_ok() && scanner.position == line.len()
    };
    let values: Vec<bool> = content_lines(sample)
        .take(TRIED_LINES)
        .map(is_value)
        .collect();
    let start = &sample.text[first_value(sample.text)..];
    // `[Puzzle]` is a title, and `[1, 2, 3],` is a row.
    let opens = match start {
        [b'{', ..] => true,
        [b'[', rest @ ..] => matches!(
            rest.trim_ascii_start(),
            [] | [b'[' | b'{' | b'"' | b']' | b'-' | b'0'..=b'9', ..]
                | [b'n', b'u', b'l', b'l', ..]
        ),
        _ => false,
    };
    // A model's first answer may start like anything.
    let opens = opens
        && (!sample.options.purpose.counts_every_line()
            || Scanner::new(start).value().is_ok()
            || (start.len() > MAX_RECORD_BYTES
                && Scanner::new(start).value() == Err(Fault::Unfinished)));
    let is_one_list = values.len() == 1 && start.starts_with(b"[");
    let is_wrapper = || values == [true] && layout_of(sample, start).has_banks;
    match values.iter().filter(|&&is_value| is_value).count() {
        _ if opens && (is_one_list || is_wrapper()) => Some(InputFormat::Json),
        count if count > 0 && (count * 2 >= values.len() || (opens && values[0])) => {
            Some(InputFormat::JsonLines)
        }
        // A first line that is over the size limit, or broken, may still be one of many.
        _ if values.len() > 1
            && start.starts_with(b"{")
            && content_lines(sample).all(|line| line.starts_with(b"{")) =>
        {
            Some(InputFormat::JsonLines)
        }
        _ => (opens
            && (start[0] == b'{'
                || Scanner::new(start).value() != Err(Fault::Syntax)
                || holds_records(&sample.sketcher, &elements(&start[1..]))))
        .then_some(InputFormat::Json),
    }
}

pub(super) fn detect_lines(sample: &Sample<'_>) -> io::Result<Option<Reading>> {
    if !sample.is_forced() && find_format(sample).is_none() {
        return Ok(None);
    }
    let records: Vec<_> = content_lines(sample)
        .take(SAMPLE_RECORDS)
        .filter_map(|line| Scanner::new(line).value().ok())
        .collect();
    let counts_every_line = sample.options.purpose.counts_every_line();
    if !counts_every_line {
        let surveyor = Surveyor::new(sample.options);
        let has_banks = surveyor.are_banks(records.iter().copied(), Place::LINE);
        if has_banks || are_folded(&records, &surveyor) {
            let layout = Layout {
                has_banks,
                is_lone: false,
                is_flat: None,
            };
            return read_in_order(sample, layout, InputFormat::JsonLines).map(Some);
        }
    }
    let (selector, description) = settle(sample, &records, InputFormat::JsonLines, false)?;
    Ok(Some(Reading::split(
        description,
        0,
        JsonLines {
            selector,
            counts_every_line,
        },
    )))
}

pub(super) fn detect_document(sample: &Sample<'_>) -> io::Result<Option<Reading>> {
    if !sample.is_forced() && find_format(sample) != Some(InputFormat::Json) {
        return Ok(None);
    }
    let layout = layout_of(sample, &sample.text[first_value(sample.text)..]);
    read_in_order(sample, layout, InputFormat::Json).map(Some)
}

/// `text` starts with the first value.
fn layout_of(sample: &Sample<'_>, text: &[u8]) -> Layout {
    let (surveyor, first) = (Surveyor::new(sample.options), Scanner::new(text).value());
    let values = || sequence(text, b']').map(|item| item.value);
    let is_record = |value| surveyor.survey(value, Place::LINE).kind == Kind::Record;
    let is_lone = match first {
        Ok(value) if !value.starts_with(b"[") || is_record(value) => {
            !elements(&text[value.len()..]).into_iter().any(is_container)
        }
        _ => true,
    };
    let kind = || surveyor.survey(first.unwrap_or(text), Place::ROOT).kind;
    let has_banks = match text {
        [b'[', rest @ ..] if is_lone => {
            let items = elements(rest);
            items.is_empty()
                || first.is_err()
                || (holds_records(&sample.sketcher, &items) && kind() != Kind::Grid)
        }
        _ if is_lone => kind() == Kind::Bank,
        _ => surveyor.are_banks(values(), Place::LINE),
    };
    Layout {
        has_banks,
        is_lone,
        is_flat: None,
    }
}

/// Whether the items of a list keep their puzzles as a table's rows cannot.
#[cfg(feature = "embed")]
pub fn has_nested_records(list: &[u8]) -> bool {
    let surveyor = Surveyor::new(&Default::default());
    let items = elements(list.get(1..).unwrap_or_default());
    surveyor.are_banks(items.iter().copied(), Place::LINE) || are_folded(&items, &surveyor)
}

fn are_folded(records: &[&[u8]], surveyor: &Surveyor) -> bool {
    let surveys =
        (records.iter().take(TRIED_ITEMS)).map(|record| surveyor.survey(record, Place::LINE));
    most(surveys.filter(|survey| survey.has_grids()), |survey| {
        survey.is_folded
    })
}

fn read_in_order(
    sample: &Sample<'_>,
    mut layout: Layout,
    format: InputFormat,
) -> io::Result<Reading> {
    let options = sample.options;
    let wants_keys = options.group_by.as_deref() == Some(KEY_COLUMN);
    layout.is_flat = wants_keys.then_some(true);
    let (mut walker, mut first) = (Walker::new(layout, options), FirstRecords::default());
    let mut ahead = Ahead {
        text: sample.text,
        is_last: true,
    };
    // What fails here fails again in the stream, unless the sample is merely too short.
    while first.records.len() < SAMPLE_RECORDS
        && first.bytes < SAMPLE_BYTES
        && let Ok(Some(length)) = walker.step(ahead, &mut first)
    {
        ahead.text = &ahead.text[length..];
    }

    let mut records: Vec<_> = first.records.iter().map(Vec::as_slice).collect();
    let unfolds = are_folded(&records, &Surveyor::new(options));
    let unfolded: Vec<_> = records
        .iter()
        .filter(|_| unfolds)
        .map(|record| Unfolded::new(record))
        .collect();
    if unfolds {
        records = unfolded.iter().map(|record| &record.text[..]).collect();
    }
    let (selector, mut description) = settle(sample, &records, format, unfolds)?;
    description
        .notes
        .extend(match (walker.layout.is_flat, walker.first_path) {
            (Some(true), _) => Some(format!(
                "records under keys, which are the column {KEY_COLUMN}"
            )),
            (_, Some(path)) if !path.is_empty() => Some(format!("records in the array {path}")),
            _ => None,
        });
    let walker = Walker::new(walker.layout, options);
    Ok(Reading::in_order(
        description,
        JsonDocument::new(walker, selector, unfolds),
    ))
}

/// Takes the sample. All else is met again in the stream.
#[derive(Default)]
struct FirstRecords {
    records: Vec<Vec<u8>>,
    bytes: usize,
}

impl Visitor for FirstRecords {
    fn record(&mut self, ahead: Ahead<'_>) -> Result<usize, Fault> {
        let value = ahead.record()?;
        self.records.push(value.to_vec());
        self.bytes += value.len();
        Ok(value.len())
    }

    fn broken(&mut self, _: Defect) {}

    fn overflow(&mut self, _: &[u8]) {}

    fn leftover(&mut self, _: Leftover<'_>) -> io::Result<()> {
        Ok(())
    }
}
