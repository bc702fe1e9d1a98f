//! Goes through a document, and yields its records and all that lies outside them.

use std::io;

use super::element::Element;
use super::tokens::{Token, Tokens, too_long};
use crate::input::limits::MAX_RECORD_BYTES;

/// Which elements are records.
#[derive(Clone, Default)]
pub(super) struct Pattern {
    pub stem: String,
    /// The least, with the root at 1. The same tag may enclose the records.
    pub depth: usize,
    /// Whether they are named for solutions, or within an element that is.
    pub is_for_solutions: bool,
}

pub(super) enum Item {
    /// `line` counts from 0.
    Record {
        element: Element,
        line: u64,
    },
    /// What an element outside the records holds besides them.
    Other(Element),
    Aside(String),
    /// A token that completes nothing.
    Nothing,
}

/// All that a walk needs to go on from between two records.
#[derive(Clone, Default)]
pub(super) struct Place {
    pattern: Pattern,
    /// The document, and the elements that are open within it.
    open: Vec<Element>,
    /// The opening tags of those that are outside a record, as they are written.
    tags: Vec<Vec<u8>>,
    /// The bytes of the input that they may be holding.
    held: usize,
    has_doctype: bool,
}

impl Place {
    pub fn start(pattern: Pattern) -> Self {
        Self {
            pattern,
            open: vec![Element::default()],
            ..Self::default()
        }
    }

    /// Whether the document has ended.
    pub fn is_end(&self) -> bool {
        self.open.is_empty()
    }

    /// Whether it is within the root, and its tags say all about it.
    pub fn is_plain(&self) -> bool {
        !self.tags.is_empty() && self.open.iter().all(Element::is_empty)
    }

    /// Whether a walk goes on from it as from that plain one.
    pub fn is_like(&self, plain: &Self) -> bool {
        self.is_plain() && (&self.tags, self.has_doctype) == (&plain.tags, plain.has_doctype)
    }
}

pub(super) struct Walk<'a> {
    pub tokens: Tokens<'a>,
    place: Place,
    /// The depth and the line of the record that is open.
    record: Option<(usize, u64)>,
    /// The last record as it is written.
    pub raw: Vec<u8>,
    /// The innermost open element that still has to give up what it holds.
    to_empty: Option<usize>,
}

impl<'a> Walk<'a> {
    pub fn new(tokens: Tokens<'a>, place: Place) -> Self {
        Self {
            tokens,
            place,
            record: None,
            raw: Vec::new(),
            to_empty: None,
        }
    }

    /// `text` is in UTF-8, and starts on this line.
    pub fn resume(text: &'a [u8], place: Place, line: u64) -> io::Result<Self> {
        let tokens = Tokens::resume(text, &place.tags, place.has_doctype, line)?;
        Ok(Self::new(tokens, place))
    }

    /// Whether it has a [`Place`]. After `<a/>` the parser still owes the end of that element.
    pub fn can_pause(&self) -> bool {
        !self.is_in_record() && self.to_empty.is_none() && !self.tokens.raw().ends_with(b"/>")
    }

    pub fn pause(self) -> Place {
        Place {
            has_doctype: self.tokens.has_doctype,
            ..self.place
        }
    }

    /// What encloses the last record, below the root: `Easy` within `<folder name="Easy">`.
    pub fn key(&self) -> String {
        let keys: Vec<_> = self.place.open.iter().skip(2).map(Element::key).collect();
        keys.join(".")
    }

    fn is_in_record(&self) -> bool {
        self.record.is_some()
    }

    pub fn next(&mut self) -> io::Result<Option<Item>> {
        if let Some(depth) = self.to_empty {
            self.to_empty = depth.checked_sub(1);
            return Ok(Some(Item::Other(self.place.open[depth].take_content())));
        } else if self.place.open.is_empty() {
            return Ok(None);
        }
        let (depth, was_in_record) = (self.place.open.len() - 1, self.is_in_record());
        let item = match self.tokens.next()? {
            None => return Ok(self.place.open.pop().map(Item::Other)),
            Some(Token::Aside(text)) => Item::Aside(text.into()),
            Some(Token::Text(text)) => {
                self.place.open[depth].push_text(&text);
                Item::Nothing
            }
            Some(Token::Open(element)) => {
                self.place.open.push(element);
                if !was_in_record && self.is_at_record() {
                    self.record = Some((depth + 1, self.tokens.line));
                    self.raw.clear();
                }
                Item::Nothing
            }
            Some(Token::Close) => self.close(depth),
        };
        if was_in_record || self.is_in_record() {
            self.raw.extend_from_slice(self.tokens.raw());
            return (self.raw.len() <= MAX_RECORD_BYTES)
                .then_some(Some(item))
                .ok_or_else(too_long);
        }
        let Place {
            open, tags, held, ..
        } = &mut self.place;
        // `<a/>` is gone before a walk can pause.
        tags.resize_with(open.len() - 1, || self.tokens.raw().to_vec());
        *held = if open.iter().all(Element::is_empty) {
            0
        } else {
            *held + self.tokens.raw().len()
        };
        if self.place.held > MAX_RECORD_BYTES {
            (self.place.held, self.to_empty) = (0, Some(self.place.open.len() - 1));
        }
        Ok(Some(item))
    }

    fn is_at_record(&self) -> bool {
        let (depth, pattern) = (self.place.open.len() - 1, &self.place.pattern);
        depth >= pattern.depth
            && self.place.open[depth].stem() == pattern.stem
            && self.place.open.iter().any(Element::is_for_solutions) == pattern.is_for_solutions
    }

    fn close(&mut self, depth: usize) -> Item {
        let element = self.place.open.remove(depth);
        match self.record.take_if(|(own, _)| *own == depth) {
            Some((_, line)) => Item::Record { element, line },
            // Rows are each too short to show that they are a grid.
            None if self.is_in_record() || element.is_part() => {
                self.place.open[depth - 1].push(element);
                Item::Nothing
            }
            None => Item::Other(element),
        }
    }
}
