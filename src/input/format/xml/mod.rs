//! XML with grids in attributes or elements, such as OpenSudoku's.
//!
//! ```text
//! element   an element as named values
//! tokens    decodes the text                         -> tags and texts
//! walk      gathers them                             -> records, and what lies outside them
//! survey    finds which elements are the records
//! reader    gives their values to the plan           -> pieces
//! ```

mod columns;
mod element;
mod filler;
mod reader;
mod survey;
mod tokens;
mod walk;

use std::collections::HashMap;
use std::io;

use encoding_rs::{Encoding, UTF_8};
use memchr::memmem;
use quick_xml::events::Event;

use super::sample::{Reading, Sample};
use crate::input::cut::Scouts;
use crate::input::description::Description;
use crate::input::limits::{SAMPLE_BYTES, SAMPLE_RECORDS, no_grids, refusal};
use crate::input::notation::Notation;
use crate::input::schema::names::is_among;
use crate::input::schema::{self, Field, Fields, Leftover, Outcome, judge};
use crate::input::source::Feed;
use crate::input::tabular::{Storage, Tabular};
use crate::input::text::trim;
use crate::settings::InputFormat;
use element::Element;
use filler::KEY;
use reader::XmlReader;
use survey::{Start, find_records};
use tokens::{Tokens, decoded, name_in};
use walk::{Item, Place, Walk};

/// The fields beyond these get no role, and are judged as if they had come late.
const MAX_FIELDS: usize = 512;

/// The first tags that only HTML has.
const HTML: &str = "html head body meta div span pre h1 h2 h3 script style";

/// A test report may quote the grids that failed.
const REPORTS: &str = "testsuites testsuite";

/// The roots of an app's resources, on Android and on iOS.
const RESOURCES: &str = "resources plist";

/// A document with one of these is about puzzles, even if none of them can be read.
const TELLING: &str = "sudoku puzzle";

pub(super) fn detect(sample: &Sample<'_>) -> io::Result<Option<Reading>> {
    if !sample.is_forced() {
        // A model's first answer may start like anything.
        if !is_markup(sample) || sample.options.purpose.counts_every_line() {
            return Ok(None);
        } else if is_html(sample.text) {
            return Err(refusal(
                "this is HTML, which is not read; copy the grids into a text file",
            ));
        }
    }
    let encoding = declared_encoding(sample.text).unwrap_or(UTF_8);
    let tokens = || Tokens::new(sample.text, encoding);
    let start = Start::read(tokens());
    let root = start.document.children.first().map_or("", |root| &root.tag);
    if is_among(REPORTS, root) {
        return Err(no_grids("this is a JUnit report, not a file of puzzles"));
    }
    let has_captions = is_among(RESOURCES, root);
    let Some(pattern) = find_records(&start.document, sample) else {
        return Err(without_records(start, sample));
    };
    let fields = fields(Walk::new(tokens(), Place::start(pattern.clone())), sample)?;
    let plan = schema::choose(&fields, sample.options)?;

    let mut description = Description::new(InputFormat::Xml, &plan);
    description.first_line = Some(1);
    (description.notes).push(format!("records in the elements <{}>", pattern.stem));
    let puzzle = plan.puzzle.fields.start;
    description.tabular = Tabular::new(
        Storage::Text,
        &plan.labels,
        &plan,
        columns::Values { puzzle },
    );
    description.tabular.has_late_columns = true;
    let framing = &mut description.framing;
    framing.form = format!("XML with the elements <{}> in <{root}>", pattern.stem);
    if pattern.depth > 1 {
        framing.footer = [b"</", name_in(&start.opening), b">\n"].concat();
        framing.header = [&start.opening[..], b"\n"].concat();
    }
    Ok(Some(Reading {
        description,
        start: 0,
        cutter: Box::new(move |feed| {
            let reader = XmlReader::new(Place::start(pattern), plan, has_captions);
            Box::new(Scouts::new(Feed::stream(decoded(feed, encoding)), reader))
        }),
    }))
}

fn is_markup(sample: &Sample<'_>) -> bool {
    let line = trim(sample.lines.first().copied().unwrap_or_default());
    // A tag or a comment may go on in the next lines, while `<easy ones` is a title.
    let has_more_tags = || memmem::find(sample.text, b"</").is_some();
    line.starts_with(b"<?xml")
        || (matches!(line, [b'<', b'?' | b'!' | b'a'..=b'z' | b'A'..=b'Z', ..])
            && (line.contains(&b'>') || has_more_tags()))
}

fn is_html(text: &[u8]) -> bool {
    let mut reader = quick_xml::Reader::from_reader(text);
    loop {
        match reader.read_event() {
            Ok(Event::DocType(name)) if name.to_ascii_lowercase().starts_with("html") => {
                return true;
            }
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                let name = tag.local_name().into_inner();
                return is_among(HTML, name)
                    || (name == "table" && memmem::find(text, b"<td").is_some());
            }
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

/// UTF-16 has been decoded already.
fn declared_encoding(text: &[u8]) -> Option<&'static Encoding> {
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_reader(text).read_event() else {
        return None;
    };
    Encoding::for_label(declaration.encoding()?.ok()?.as_bytes()).map(Encoding::output_encoding)
}

/// The values of the first records.
fn fields(mut walk: Walk<'_>, sample: &Sample<'_>) -> io::Result<Fields<'static>> {
    let (mut all, mut indices, mut rows) = (Vec::<Field<'_>>::new(), HashMap::new(), 0);
    let wants_key = sample.options.group_by.as_deref() == Some(KEY);
    while rows < SAMPLE_RECORDS {
        let element = match walk.next() {
            Ok(Some(Item::Record { element, .. })) => element,
            Ok(Some(_)) => continue,
            Err(error) if rows == 0 => return Err(error),
            Ok(None) | Err(_) => break,
        };
        let mut add = |name: &str, text: Vec<u8>| {
            if !indices.contains_key(name) && all.len() < MAX_FIELDS {
                indices.insert(name.to_owned(), all.len());
                let (name, values) = (name.to_owned(), vec![None; SAMPLE_RECORDS]);
                all.push(Field { name, values });
            }
            if let Some(&index) = indices.get(name) {
                all[index].values[rows].get_or_insert(text.into());
            }
        };
        element.values(&mut String::new(), &mut |name, text| add(name, text.into()));
        if wants_key {
            add(KEY, walk.key().into());
        }
        rows += 1;
    }
    all.iter_mut().for_each(|field| field.values.truncate(rows));
    Ok(Fields {
        all,
        are_columns: false,
    })
}

/// Why a document is not read if no element plainly has a grid.
fn without_records(start: Start, sample: &Sample<'_>) -> io::Error {
    fn is_telling(element: &Element) -> bool {
        is_among(TELLING, element.stem()) || element.children.iter().any(is_telling)
    }

    // A sample of whole lines is at least half of the most that it may be.
    let is_whole = sample.text.len() <= SAMPLE_BYTES / 2;
    let mut is_doubtful = is_telling(&start.document);
    start.document.values(&mut String::new(), &mut |_, text| {
        is_doubtful |= judge(Leftover::Heading(&text), &Notation::classic()) == Outcome::Grids;
    });
    match start.end {
        Err(error) if is_whole => error,
        _ if is_doubtful => refusal(format_args!(
            "no attribute or element of the XML plainly holds whole grids; name one with {}, or write the grids as lines",
            sample.options.purpose.column_option()
        )),
        _ => no_grids("found no grids in the first elements of the XML"),
    }
}
