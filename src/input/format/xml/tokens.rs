//! XML as tags and texts, with their lines and bytes. No entity is expanded, and nothing is fetched.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::errors::Error;
use quick_xml::escape::{EscapeError, unescape};
use quick_xml::events::{BytesStart, Event};

use super::element::Element;
use crate::input::limits::{MAX_RECORD_BYTES, refusal};
use crate::input::text::count_line_ends;

const MAX_DEPTH: usize = 64;

pub(super) enum Token<'t> {
    Open(Element),
    Close,
    Text(Cow<'t, str>),
    /// A comment, a declaration or a processing instruction.
    Aside(Cow<'t, str>),
}

pub(super) struct Tokens<'a> {
    reader: quick_xml::Reader<Tape<'a>>,
    buffer: Vec<u8>,
    depth: usize,
    /// Only a document type can give an entity a meaning.
    pub has_doctype: bool,
    /// The line ends and the bytes before the last token.
    pub line: u64,
    pub position: u64,
}

impl<'a> Tokens<'a> {
    pub fn new(input: impl Read + Send + 'a, encoding: &'static Encoding) -> Self {
        Self::of_utf8(decoded(input, encoding))
    }

    /// Goes on within the elements that have these opening tags.
    pub fn resume(
        text: &'a [u8],
        tags: &[Vec<u8>],
        has_doctype: bool,
        line: u64,
    ) -> io::Result<Self> {
        let mut tokens = Self::of_utf8(io::Cursor::new(tags.concat()).chain(text));
        tags.iter().try_for_each(|_| tokens.next().map(drop))?;
        tokens.reader.get_mut().taken.clear();
        Ok(Self {
            has_doctype,
            line,
            position: 0,
            ..tokens
        })
    }

    /// Up to the end of the last token.
    pub fn covered_bytes(&self) -> usize {
        self.position as usize + self.raw().len()
    }

    fn of_utf8(input: impl Read + Send + 'a) -> Self {
        let mut reader = quick_xml::Reader::from_reader(Tape {
            input: BufReader::new(Box::new(input)),
            taken: Vec::new(),
        });
        let config = reader.config_mut();
        (config.expand_empty_elements, config.allow_dangling_amp) = (true, true);
        Self {
            reader,
            buffer: Vec::new(),
            depth: 0,
            has_doctype: false,
            line: 0,
            position: 0,
        }
    }

    /// The last token as it is written, in UTF-8.
    pub fn raw(&self) -> &[u8] {
        &self.reader.get_ref().taken
    }

    /// `None` at the end of a document that is whole.
    pub fn next(&mut self) -> io::Result<Option<Token<'_>>> {
        self.line += count_line_ends(self.raw());
        self.position += self.raw().len() as u64;
        self.reader.get_mut().taken.clear();
        self.buffer.clear();
        let (line, has_doctype) = (self.line, self.has_doctype);
        let event = match self.reader.read_event_into(&mut self.buffer) {
            Ok(event) => event,
            Err(Error::Io(error)) => return Err(refusal(error)),
            Err(error) => return Err(ill_formed(line, error)),
        };
        Ok(Some(match event {
            Event::Start(_) if self.depth == MAX_DEPTH => {
                return Err(refusal(format_args!(
                    "the XML is nested more than {MAX_DEPTH} deep"
                )));
            }
            Event::Start(start) | Event::Empty(start) => {
                self.depth += 1;
                Token::Open(element(&start, line, has_doctype)?)
            }
            Event::End(_) => {
                self.depth -= 1;
                Token::Close
            }
            Event::Text(text) => Token::Text(text.into_inner()),
            Event::CData(text) => Token::Text(text.into_inner()),
            Event::GeneralRef(name) => {
                Token::Text(resolved(&format!("&{};", &*name), has_doctype)?.into())
            }
            Event::Comment(text) => Token::Aside(text.into_inner()),
            Event::PI(text) => Token::Aside(text.into_inner()),
            Event::Decl(_) => Token::Aside("".into()),
            Event::DocType(text) => {
                self.has_doctype = true;
                Token::Aside(text.into_inner())
            }
            Event::Eof if self.depth == 0 => return Ok(None),
            Event::Eof => return Err(refusal("the XML is cut off: an element has no closing tag")),
        }))
    }
}

pub(super) fn decoded<'a>(
    input: impl Read + Send + 'a,
    encoding: &'static Encoding,
) -> impl Read + Send + 'a {
    (DecodeReaderBytesBuilder::new().encoding(Some(encoding))).build(input)
}

/// `game` for `<game id="7">`.
pub(super) fn name_in(tag: &[u8]) -> &[u8] {
    let mut parts = tag[1..].split(|byte| b"/>".contains(byte) || byte.is_ascii_whitespace());
    parts.next().unwrap_or_default()
}

fn element(start: &BytesStart<'_>, line: u64, has_doctype: bool) -> io::Result<Element> {
    let mut attributes = Vec::new();
    for attribute in start.attributes() {
        let attribute = attribute.map_err(|error| ill_formed(line, error))?;
        if attribute.key.as_namespace_binding().is_none() {
            let name = attribute.key.local_name().into_inner().to_owned();
            attributes.push((name, resolved(&attribute.value, has_doctype)?));
        }
    }
    Ok(Element::new(
        start.local_name().into_inner().to_owned(),
        attributes,
    ))
}

/// With `&amp;` and `&#10;` as their characters. An entity could stand for any number of puzzles.
fn resolved(text: &str, has_doctype: bool) -> io::Result<String> {
    match unescape(text) {
        Err(EscapeError::UnrecognizedEntity(..)) if has_doctype => Err(refusal(
            "the XML uses entities, which are not expanded; if you trust the file, pipe it in with \
             `xmllint --noent FILE | sudokulint check`",
        )),
        outcome => Ok(outcome.unwrap_or(text.into()).into_owned()),
    }
}

fn ill_formed(line: u64, error: impl Display) -> io::Error {
    // The parser quotes names, which may be of any length.
    let error = error.to_string();
    refusal(format_args!(
        "the XML is cut off or not well-formed at line {} ({error:.200})",
        line + 1
    ))
}

pub(super) fn too_long() -> io::Error {
    refusal("a record, tag or text of the XML is longer than the limit of 1 MiB")
}

/// Keeps what the parser takes, and ends a token that would fill the memory.
struct Tape<'a> {
    input: BufReader<Box<dyn Read + Send + 'a>>,
    taken: Vec<u8>,
}

impl BufRead for Tape<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let room = (MAX_RECORD_BYTES + 1).saturating_sub(self.taken.len());
        let bytes = self.input.fill_buf()?;
        (room > 0)
            .then(|| &bytes[..bytes.len().min(room)])
            .ok_or_else(too_long)
    }

    fn consume(&mut self, count: usize) {
        self.taken.extend_from_slice(&self.input.buffer()[..count]);
        self.input.consume(count);
    }
}

impl Read for Tape<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}
