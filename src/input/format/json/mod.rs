//! JSON: lines or one document, where its records are, and their fields.

mod document;
mod leaves;
mod lines;
mod pattern;
mod recovery;
mod selector;
mod shell;
mod syntax;

use std::io;
use std::sync::Arc;

use super::sample::{Reading, Sample};
use crate::input::description::Description;
use crate::input::limits::{MAX_RECORD_BYTES, SAMPLE_RECORDS, refusal};
use crate::input::schema::{self, Field, Fields, Leftover, Sketcher, names};
use crate::input::text::{self, count_line_ends, trim};
use crate::settings::InputFormat;
use document::JsonDocument;
use leaves::{MAX_LEAVES, elements, has_grid, holds_records, leaves};
use lines::{JsonLines, is_json_filler};
use selector::{Selector, Step, dotted};
use shell::Shell;
use syntax::{Fault, Key, Scanner, content};

/// The most values in the sample. The fields beyond get no role, and are judged as if they had come late.
const MAX_VALUES: usize = 1 << 19;

/// The lines that tell JSON Lines from other text, and the items that tell an array of records.
const TRIED_LINES: usize = 100;
const TRIED_RECORDS: usize = 16;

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
    let is_wrapper = || values == [true] && find_records(sample, start).is_some();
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
    let records = content_lines(sample)
        .take(SAMPLE_RECORDS)
        .filter_map(|line| Scanner::new(line).value().ok());
    let (selector, description) =
        settle(sample, &records.collect::<Vec<_>>(), InputFormat::JsonLines)?;
    let counts_every_line = sample.options.purpose.counts_every_line();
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
    let first = first_value(sample.text);
    let text = &sample.text[first..];
    let array = find_records(sample, text);
    let records = elements(&text[array.as_ref().map_or(0, |(_, open)| open + 1)..]);
    let (selector, mut description) = settle(sample, &records, InputFormat::Json)?;
    let (mut start, mut shell) = (0, None);
    if let Some((path, open)) = array {
        let (notation, leftovers) = (&selector.plan.notation, &mut description.leftovers);
        for (line, number) in text::lines(&sample.text[..first]).zip(0..) {
            leftovers.add(
                Leftover::Comment {
                    text: trim(line.content),
                    is_row: false,
                },
                Some(number),
                notation,
            );
        }
        start = first + open + 1;
        leftovers.lines = count_line_ends(&sample.text[..start]);
        description.first_line = Some(leftovers.lines + 1);
        description
            .notes
            .extend((!path.is_empty()).then(|| format!("records in the array {}", dotted(&path))));
        shell = Some(Shell {
            opening: text[..=open].to_vec(),
            sketcher: Sketcher::new(sample.options),
            notation: Arc::clone(notation),
            may_be_solutions: selector.plan.may_be_solutions,
        });
    }
    Ok(Some(Reading {
        description,
        start,
        cutter: Box::new(|feed| Box::new(JsonDocument::new(feed, selector, shell))),
    }))
}

/// The path and the offset of the array of records, unless the document is itself a record.
fn find_records(sample: &Sample<'_>, text: &[u8]) -> Option<(Vec<Step>, usize)> {
    let sketcher = &sample.sketcher;
    let whole = Scanner::new(text).value();
    if text.starts_with(b"[") {
        let items = elements(&text[1..]);
        return (items.is_empty() || whole.is_err() || holds_records(sketcher, &items))
            .then_some((Vec::new(), 0));
    }
    let is_own_grid = |(path, value): &(Vec<Step>, &[u8])| {
        !path.iter().any(|step| matches!(step, Step::Index(_))) && has_grid(sketcher, value)
    };
    if whole.is_ok_and(|value| leaves(sketcher, value, MAX_LEAVES).iter().any(is_own_grid)) {
        return None;
    }
    let (mut path, mut found) = (Vec::new(), None);
    // The search ends with a fault when it finds the array, as it does when the sample ends.
    let _ = search(
        sketcher,
        text,
        &mut Scanner::new(text),
        &mut path,
        &mut found,
    );
    found.map(|offset| (path, offset))
}

fn search<'a>(
    sketcher: &Sketcher,
    text: &'a [u8],
    scanner: &mut Scanner<'a>,
    path: &mut Vec<Step>,
    found: &mut Option<usize>,
) -> Result<(), Fault> {
    if scanner.peek()? == b'[' {
        let items = elements(&text[scanner.position + 1..]);
        // The turns of a chat are one record: a puzzle and its solution.
        let is_turn = |item: &&[u8]| {
            let fields = leaves(sketcher, item, MAX_LEAVES);
            ["role", "content"]
                .iter()
                .all(|name| fields.iter().any(|(path, _)| dotted(path) == *name))
        };
        if items
            .iter()
            .take(TRIED_RECORDS)
            .any(|item| has_grid(sketcher, item))
            && !items.iter().all(is_turn)
        {
            *found = Some(scanner.position);
            return Err(Fault::Unfinished);
        }
        return scanner.value().map(drop);
    }
    let visit = |scanner: &mut Scanner<'a>, key: Key<'a>| {
        path.push(Step::of(key));
        search(sketcher, text, scanner, path, found)?;
        path.pop();
        Ok(())
    };
    scanner.value_with(visit).map(drop)
}

fn settle(
    sample: &Sample<'_>,
    records: &[&[u8]],
    format: InputFormat,
) -> io::Result<(Selector, Description)> {
    let (mut paths, mut fields) = (Vec::<Vec<Step>>::new(), Vec::<Field<'_>>::new());
    let (max_fields, mut next) = (MAX_LEAVES.min(MAX_VALUES / records.len().max(1)), 0);
    for (row, record) in records.iter().enumerate() {
        for (path, value) in leaves(&sample.sketcher, record, MAX_LEAVES) {
            // Records mostly have their fields in one order.
            let index = (next..paths.len())
                .chain(0..next)
                .find(|&index| paths[index] == path)
                .unwrap_or(paths.len());
            next = paths.len().min(index + 1);
            if index == paths.len() && index < max_fields {
                fields.push(Field {
                    name: dotted(&path),
                    values: vec![None; records.len()],
                });
                paths.push(path);
            }
            if let (Some(field), true) = (fields.get_mut(index), value != b"null") {
                field.values[row] = Some(content(value));
            }
        }
    }
    if fields.is_empty() {
        (paths, fields) = (vec![Vec::new()], vec![Field::default()]);
    }
    let fields = Fields {
        all: fields,
        are_columns: false,
    };
    let plan = schema::choose(&fields, sample.options)?;

    // Keys that are numbers, or the keys of a lone object, may stand for records.
    let is_numbered = |step: &Step| {
        matches!(step, Step::Name(name) if name.iter().all(u8::is_ascii_digit))
            || matches!(step, Step::Index(_))
    };
    let puzzle = plan.puzzle.fields.start;
    let is_other_record = |&&other: &&usize| {
        paths[puzzle].iter().any(is_numbered)
            || (records.len() == 1
                && (!names::is_known(&fields.all[puzzle].name)
                    || paths[other].last() == paths[puzzle].last()))
    };
    if let (Some(&other), None) = (
        plan.unchecked.iter().find(is_other_record),
        &sample.options.column,
    ) {
        return Err(refusal(format_args!(
            "one record holds many grids ({}, {}, ...); write an array of records, as pandas does with orient=\"records\", or choose one with --column",
            fields.label(puzzle),
            fields.label(other)
        )));
    }

    let mut description = Description {
        first_line: Some(1),
        ..Description::new(format, &plan)
    };
    let in_use: Vec<_> = plan
        .grids()
        .map(|grid| &fields.all[grid.fields.start].name)
        .collect();
    description.framing.form = format!("JSON with the fields {in_use:?}");
    Ok((Selector::new(plan, &paths), description))
}
