//! The JSON report, as `docs/report.schema.json` defines it. Each item of a list has a line of its
//! own, so that a long report suits line tools too.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

use super::summary::{self, Outcome};
use super::{Out, View};
use crate::finding::{Finding, Place, Rearrangement, Role, Warning};
use crate::grid::Cell;
use crate::output::{CorpusReport, FileReport, MatchFigures, Tally};
use crate::support::escape::printable;

const SCHEMA: u32 = 1;

pub(super) fn write(view: View, out: &mut Out) -> io::Result<()> {
    let report = view.report;
    write!(out, "{{\n  \"schema\": {SCHEMA}")?;
    field(out, "passed", report.passed())?;
    field(out, "checks", &report.checks)?;
    field(out, "totals", Totals(&report.tally))?;
    field(out, "counts", Counts(&report.tally))?;
    field(out, "clues", &report.clues)?;
    let ratings = |tally| report.is_rated.then_some(Ratings(tally));
    if let Some(ratings) = ratings(&report.tally) {
        field(out, "ratings", ratings)?;
    }
    if let Some(matching) = report.matching {
        field(out, "matching", matching)?;
    }
    if let Some(fingerprint) = &report.fingerprint {
        field(out, "fingerprint", fingerprint)?;
    }
    if let Some(sizes) = &report.parts {
        list(out, "parts", &sizes.parts, value)?;
        field(out, "unmatched", sizes.unmatched)?;
    }
    if !report.corpora.is_empty() {
        list(out, "corpora", &report.corpora, |out, corpus| {
            value(out, Corpus::of(corpus))
        })?;
    }
    list(out, "files", &report.files, |out, file| {
        value(out, File::of(file, ratings(&file.tally)))
    })?;
    if let Some(groups) = &report.groups {
        list(out, "groups", groups, |out, group| {
            let group = Group {
                value: &group.value,
                totals: Totals(&group.tally),
                counts: Counts(&group.tally),
                ratings: ratings(&group.tally),
            };
            value(out, group)
        })?;
    }
    open_list(out, "findings")?;
    view.write_findings(out, |block, out| {
        block.visit(|number, finding| {
            open_item(out, number == 0)?;
            value(out, Listed::of(finding))
        })
    })?;
    close_list(out, view.listed() == 0)?;
    field(out, "findings_omitted", view.omitted())?;
    field(out, "stopped_early", report.stopped_early)?;
    field(out, "ignored", report.ignored.names())?;
    field(out, "notes", &report.notes)?;
    list(out, "warnings", &report.warnings, |out, warning| {
        value(out, Warned::of(warning))
    })?;
    list(out, "errors", &report.errors, |out, error| {
        let (path, message) = summary::error_parts(error);
        value(out, Failure { path, message })
    })?;
    field(out, "settings", &report.settings)?;
    let run = Run {
        version: env!("CARGO_PKG_VERSION"),
        backend: report.run.backend.name(),
        threads: report.run.threads,
        bytes: report.run.bytes,
        seconds: report.run.seconds,
    };
    field(out, "run", run)?;
    out.write_all(b"\n}\n")
}

fn field(out: &mut impl Write, name: &str, content: impl Serialize) -> io::Result<()> {
    write!(out, ",\n  \"{name}\": ")?;
    value(out, content)
}

fn list<W: Write, T>(
    out: &mut W,
    name: &str,
    items: impl IntoIterator<Item = T>,
    write_item: impl Fn(&mut W, T) -> io::Result<()>,
) -> io::Result<()> {
    open_list(out, name)?;
    let mut is_empty = true;
    for item in items {
        open_item(out, is_empty)?;
        write_item(out, item)?;
        is_empty = false;
    }
    close_list(out, is_empty)
}

fn open_list(out: &mut impl Write, name: &str) -> io::Result<()> {
    write!(out, ",\n  \"{name}\": [")
}

fn open_item(out: &mut impl Write, is_first: bool) -> io::Result<()> {
    out.write_all(if is_first { b"\n    " } else { b",\n    " })
}

fn close_list(out: &mut impl Write, is_empty: bool) -> io::Result<()> {
    out.write_all(if is_empty { b"]" } else { b"\n  ]" })
}

fn value(out: &mut impl Write, content: impl Serialize) -> io::Result<()> {
    Ok(content.serialize(&mut serde_json::Serializer::with_formatter(out, Harmless))?)
}

/// Also escapes the characters that JSON allows but a terminal obeys. Parsers get the same text.
struct Harmless;

impl Formatter for Harmless {
    #[inline]
    fn write_string_fragment<W>(&mut self, out: &mut W, fragment: &str) -> io::Result<()>
    where
        W: Write + ?Sized,
    {
        if fragment.bytes().fold(0, u8::max) < 0x7F {
            return out.write_all(fragment.as_bytes());
        }
        for mark in fragment.split_inclusive(|_| true) {
            match printable(mark) == mark {
                true => out.write_all(mark.as_bytes())?,
                false => mark
                    .encode_utf16()
                    .try_for_each(|unit| write!(out, "\\u{unit:04x}"))?,
            }
        }
        Ok(())
    }
}

struct Totals<'a>(&'a Tally);

impl Serialize for Totals<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(summary::named_totals(self.0))
    }
}

pub(super) struct Counts<'a>(pub &'a Tally);

impl Serialize for Counts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.counts().map(|(code, count)| (code.name(), count)))
    }
}

struct Ratings<'a>(&'a Tally);

impl Serialize for Ratings<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_map((self.0.ratings()).map(|(rating, count)| (rating.to_string(), count)))
    }
}

#[derive(Serialize)]
struct Corpus<'a> {
    name: &'a str,
    passed: bool,
    checks: &'a [&'a str],
    totals: Totals<'a>,
    counts: Counts<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    matching: Option<MatchFigures>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fingerprint: Option<&'a str>,
}

impl<'a> Corpus<'a> {
    fn of(corpus: &'a CorpusReport) -> Self {
        Self {
            name: &corpus.name,
            passed: Outcome::of_corpus(corpus) == Outcome::Passed,
            checks: &corpus.checks,
            totals: Totals(&corpus.tally),
            counts: Counts(&corpus.tally),
            matching: corpus.matching,
            fingerprint: corpus.fingerprint.as_deref(),
        }
    }
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    format: &'static str,
    kind: Option<&'static str>,
    size: Option<usize>,
    r#box: Option<String>,
    totals: Totals<'a>,
    counts: Counts<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ratings: Option<Ratings<'a>>,
    notes: &'a [String],
}

impl<'a> File<'a> {
    fn of(file: &'a FileReport, ratings: Option<Ratings<'a>>) -> Self {
        let box_size = file.shape.and_then(|shape| shape.box_size());
        Self {
            path: &file.path,
            format: file.format,
            kind: file.shape.map(|shape| shape.kind().name()),
            size: file.shape.map(|shape| shape.order()),
            r#box: box_size.map(|(rows, columns)| format!("{rows}x{columns}")),
            totals: Totals(&file.tally),
            counts: Counts(&file.tally),
            ratings,
            notes: &file.notes,
        }
    }
}

#[derive(Serialize)]
struct Group<'a> {
    value: &'a str,
    totals: Totals<'a>,
    counts: Counts<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ratings: Option<Ratings<'a>>,
}

#[derive(Serialize)]
struct Listed<'a> {
    path: &'a str,
    line: Option<u64>,
    record: Option<u64>,
    code: &'static str,
    #[serde(serialize_with = "cell_names")]
    cells: Vec<Cell>,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    other: Option<&'a Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    transformation: Option<JsonTransformation<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    solutions: Vec<&'a str>,
}

impl<'a> Listed<'a> {
    fn of(finding: &'a Finding) -> Self {
        let entry = &finding.0;
        let solutions = entry
            .drawings
            .iter()
            .filter(|drawing| drawing.role == Role::Solution);
        Self {
            path: finding.path(),
            line: finding.line(),
            record: finding.record(),
            code: finding.code().name(),
            cells: finding.cells(),
            message: finding.message(),
            other: entry.other.as_deref(),
            transformation: entry.transformation.as_deref().map(JsonTransformation::new),
            solutions: solutions.map(|drawing| drawing.line.as_str()).collect(),
        }
    }
}

fn cell_names<S: Serializer>(cells: &[Cell], serializer: S) -> Result<S::Ok, S::Error> {
    struct Name(Cell);

    impl Serialize for Name {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_str(&self.0)
        }
    }

    serializer.collect_seq(cells.iter().copied().map(Name))
}

#[derive(Serialize)]
pub(super) struct Warned<'a> {
    path: &'a str,
    line: Option<u64>,
    code: &'static str,
    message: &'a str,
}

impl<'a> Warned<'a> {
    pub fn of(warning: &'a Warning) -> Self {
        Self {
            path: warning.path(),
            line: warning.line(),
            code: warning.code().name(),
            message: warning.message(),
        }
    }
}

#[derive(Serialize)]
struct Failure<'a> {
    path: Option<&'a str>,
    message: String,
}

#[derive(Serialize)]
struct Run {
    version: &'static str,
    backend: &'static str,
    threads: usize,
    bytes: u64,
    seconds: f64,
}

#[derive(Serialize)]
struct JsonTransformation<'a> {
    transposed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    conjugate: Option<[&'static str; 3]>,
    rows: &'a [u8],
    columns: &'a [u8],
    symbols: &'a [u8],
}

impl<'a> JsonTransformation<'a> {
    fn new(steps: &'a Rearrangement) -> Self {
        Self {
            transposed: steps.transposed,
            conjugate: (steps.conjugate).map(|axes| axes.map(|axis| Rearrangement::AXES[axis])),
            rows: &steps.rows,
            columns: &steps.columns,
            symbols: &steps.symbols,
        }
    }
}
