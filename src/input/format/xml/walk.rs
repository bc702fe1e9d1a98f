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

pub(super) struct Walk<'a> {
    pub tokens: Tokens<'a>,
    pattern: Pattern,
    /// The document, and the elements that are open within it.
    open: Vec<Element>,
    /// The depth and the line of the record that is open.
    record: Option<(usize, u64)>,
    /// The last record as it is written.
    pub raw: Vec<u8>,
    /// The bytes of the input that the open elements outside a record may be holding.
    held: usize,
    /// The innermost of those that still has to give them up.
    to_empty: Option<usize>,
}

impl<'a> Walk<'a> {
    pub fn new(tokens: Tokens<'a>, pattern: Pattern) -> Self {
        Self {
            tokens,
            pattern,
            open: vec![Element::default()],
            record: None,
            raw: Vec::new(),
            held: 0,
            to_empty: None,
        }
    }

    /// What encloses the last record, below the root: `Easy` within `<folder name="Easy">`.
    pub fn key(&self) -> String {
        let keys: Vec<_> = self.open.iter().skip(2).map(Element::key).collect();
        keys.join(".")
    }

    pub fn is_in_record(&self) -> bool {
        self.record.is_some()
    }

    pub fn next(&mut self) -> io::Result<Option<Item>> {
        if let Some(depth) = self.to_empty {
            self.to_empty = depth.checked_sub(1);
            return Ok(Some(Item::Other(self.open[depth].take_content())));
        } else if self.open.is_empty() {
            return Ok(None);
        }
        let (depth, was_in_record) = (self.open.len() - 1, self.is_in_record());
        let item = match self.tokens.next()? {
            None => return Ok(self.open.pop().map(Item::Other)),
            Some(Token::Aside(text)) => Item::Aside(text.into()),
            Some(Token::Text(text)) => {
                self.open[depth].push_text(&text);
                Item::Nothing
            }
            Some(Token::Open(element)) => {
                self.open.push(element);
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
        self.held += self.tokens.raw().len();
        if self.held > MAX_RECORD_BYTES {
            (self.held, self.to_empty) = (0, Some(self.open.len() - 1));
        }
        Ok(Some(item))
    }

    fn is_at_record(&self) -> bool {
        let (depth, pattern) = (self.open.len() - 1, &self.pattern);
        depth >= pattern.depth
            && self.open[depth].stem() == pattern.stem
            && self.open.iter().any(Element::is_for_solutions) == pattern.is_for_solutions
    }

    fn close(&mut self, depth: usize) -> Item {
        let element = self.open.remove(depth);
        match self.record.take_if(|(own, _)| *own == depth) {
            Some((_, line)) => Item::Record { element, line },
            // Rows are each too short to show that they are a grid.
            None if self.is_in_record() || element.is_part() => {
                self.open[depth - 1].push(element);
                Item::Nothing
            }
            None => Item::Other(element),
        }
    }
}
