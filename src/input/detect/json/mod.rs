//! Settles JSON: lines or one document, where its records are, and their fields.

mod leaves;

use std::io;
use std::sync::Arc;

use super::SAMPLE_RECORDS;
use super::columns::{self, Field, label};
use super::sketch::Sketcher;
use super::text::{Method, Reading, Sample};
use crate::input::format::json::{Selector, Step};
use crate::input::format::json_document::Closing;
use crate::input::format::json_lines::{JsonLines, is_json_filler};
use crate::input::format::json_syntax::{Fault, Key, Scanner, content};
use crate::input::notation::Style;
use crate::input::text::{self, count_line_ends, trim};
use crate::input::{Description, InputFormat, MAX_RECORD_BYTES, refusal};
use leaves::{dotted, elements, has_grid, holds_records, leaves};

/// Fields beyond this are never chosen.
const MAX_FIELDS: usize = 512;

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

pub(super) fn find_format(sample: &Sample<'_>) -> Option<InputFormat> {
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
    let values: Vec<bool> = content_lines(sample).take(100).map(is_value).collect();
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

pub(super) fn lines(sample: &Sample<'_>) -> io::Result<Reading> {
    let records: Vec<_> = content_lines(sample)
        .take(SAMPLE_RECORDS)
        .filter_map(|line| Scanner::new(line).value().ok())
        .collect();
    let (selector, description) = settle(sample, &records, InputFormat::JsonLines)?;
    let reader = JsonLines {
        selector,
        counts_every_line: sample.options.purpose.counts_every_line(),
    };
    Ok(Reading {
        description,
        start: 0,
        method: Method::Split(Arc::new(reader)),
    })
}

pub(super) fn document(sample: &Sample<'_>) -> io::Result<Reading> {
    let first = first_value(sample.text);
    let text = &sample.text[first..];
    let Some((path, open)) = find_records(sample, text) else {
        let (selector, description) = settle(sample, &elements(text), InputFormat::Json)?;
        return Ok(Reading {
            description,
            start: 0,
            method: Method::Json(selector, None),
        });
    };
    let (selector, mut description) =
        settle(sample, &elements(&text[open + 1..]), InputFormat::Json)?;
    let start = first + open + 1;
    description.first_line = Some(1 + count_line_ends(&sample.text[..start]));
    description
        .notes
        .extend((!path.is_empty()).then(|| format!("records in the array {}", dotted(&path))));
    let closing = closing(text[..=open].to_vec(), Sketcher::new(sample.options));
    Ok(Reading {
        description,
        start,
        method: Method::Json(selector, Some(closing)),
    })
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
    if whole.is_ok_and(|value| leaves(sketcher, value).iter().any(is_own_grid)) {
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
            let fields = leaves(sketcher, item);
            ["role", "content"]
                .iter()
                .all(|name| fields.iter().any(|(path, _)| dotted(path) == *name))
        };
        if items.iter().take(16).any(|item| has_grid(sketcher, item)) && !items.iter().all(is_turn)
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

/// What follows the records must close the document, and hold no more grids.
fn closing(opening: Vec<u8>, sketcher: Sketcher) -> Closing {
    Box::new(move |rest| {
        let shell = [&opening, &b"]"[..], rest].concat();
        let mut scanner = Scanner::new(&shell);
        let value = scanner
            .value()
            .map_err(|_| refusal("the JSON document is cut off or broken after its records"))?;
        if !text::lines(&shell[scanner.position..]).all(|line| is_json_filler(trim(line.content))) {
            return Err(refusal(
                "more text follows the JSON document; for one value a line, give --input-format jsonl",
            ));
        }
        match leaves(&sketcher, value)
            .into_iter()
            .find(|(_, value)| has_grid(&sketcher, value))
        {
            Some((path, _)) => Err(refusal(format_args!(
                "{} holds grids outside the array of records; write each array to a file of its own",
                dotted(&path)
            ))),
            None => Ok(()),
        }
    })
}

fn settle(
    sample: &Sample<'_>,
    records: &[&[u8]],
    format: InputFormat,
) -> io::Result<(Selector, Description)> {
    let (mut paths, mut fields) = (Vec::<Vec<Step>>::new(), Vec::<Field<'_>>::new());
    for (row, record) in records.iter().enumerate() {
        for (path, value) in leaves(&sample.sketcher, record) {
            let index = paths
                .iter()
                .position(|known| *known == path)
                .unwrap_or(paths.len());
            if index == paths.len() && index < MAX_FIELDS {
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
    let columns = columns::choose(&fields, "field", sample.options)?;
    let is_numbered = |step: &Step| {
        matches!(step, Step::Name(name) if name.iter().all(u8::is_ascii_digit))
            || matches!(step, Step::Index(_))
    };
    let is_unnamed = records.len() == 1 && !super::names::is_known(&fields[columns.puzzle.0].name);
    let puzzle_path = &paths[columns.puzzle.0];
    let is_other_record = |&&other: &&usize| {
        is_unnamed
            || puzzle_path.iter().any(is_numbered)
            || (records.len() == 1 && paths[other].last() == puzzle_path.last())
    };
    if let (Some(&other), None) = (
        columns.unchecked.iter().find(is_other_record),
        &sample.options.column,
    ) {
        return Err(refusal(format_args!(
            "one record holds many grids ({}, {}, ...); write an array of records, as pandas does with orient=\"records\", or choose one with --column",
            label(&fields, columns.puzzle.0),
            label(&fields, other)
        )));
    }

    let mut description = Description::new(format, &columns.notation);
    description.first_line = Some(1);
    description.has_solutions = columns.solution.is_some();

    description.notes.extend(columns.notes);
    let chosen = [
        Some(columns.puzzle.0),
        columns.solution.map(|solution| solution.0),
        columns.group,
    ];
    let in_use: Vec<_> = chosen[..2]
        .iter()
        .flatten()
        .map(|&index| &fields[index].name)
        .collect();
    description.framing.form = format!("JSON with the fields {in_use:?}");
    let selector = Selector {
        notation: columns.notation,
        paths: chosen.map(|index| index.map(|index| paths[index].clone())),
        styles: [
            columns.puzzle.1,
            columns.solution.map_or(Style::Plain, |solution| solution.1),
        ],
    };
    Ok((selector, description))
}
