//! Reads a record out of one JSON value.

use std::borrow::Cow;
use std::sync::Arc;

use bumpalo::Bump;

use super::json_syntax::{Fault, Key, Scanner, content};
use crate::input::batch::Record;
use crate::input::notation::{Parsed, Style};
use crate::input::{Defect, Notation};

/// One step down into a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Name(Vec<u8>),
    Index(usize),
}

impl Step {
    pub fn of(key: Key<'_>) -> Self {
        match key {
            Key::Name(name) => Self::Name(content(name).into_owned()),
            Key::Index(index) => Self::Index(index),
        }
    }

    #[inline]
    fn matches(&self, key: Key<'_>) -> bool {
        match (self, key) {
            (Self::Name(wanted), Key::Name(name)) => {
                name[1..name.len() - 1] == wanted[..]
                    || (name.contains(&b'\\') && *content(name) == wanted[..])
            }
            (Self::Index(wanted), Key::Index(index)) => *wanted == index,
            _ => false,
        }
    }
}

const PUZZLE: usize = 0;
const SOLUTION: usize = 1;
const GROUP: usize = 2;

/// The values found at a [`Selector`]'s paths.
pub(crate) type Found<'a> = [Option<&'a [u8]>; 3];

/// Where records have their fields.
pub(crate) struct Selector {
    pub notation: Arc<Notation>,
    /// The puzzle's, the solution's and the group's. An empty path is the record itself.
    pub paths: [Option<Vec<Step>>; 3],
    /// The puzzle's and the solution's.
    pub styles: [Style; 2],
}

impl Selector {
    /// Moves past one value, and returns the fields in it.
    #[inline]
    pub fn scan<'a>(&self, scanner: &mut Scanner<'a>) -> Result<Found<'a>, Fault> {
        let mut found = [None; 3];
        self.descend(
            scanner,
            self.paths.each_ref().map(Option::as_deref),
            &mut found,
        )?;
        Ok(found)
    }

    fn descend<'a>(
        &self,
        scanner: &mut Scanner<'a>,
        paths: [Option<&[Step]>; 3],
        found: &mut Found<'a>,
    ) -> Result<(), Fault> {
        let value = match paths.iter().flatten().all(|path| path.is_empty()) {
            true => scanner.value()?,
            false => scanner.value_with(|scanner, key| {
                let inner = paths.map(|path| {
                    path?
                        .split_first()
                        .filter(|(step, _)| step.matches(key))
                        .map(|(_, rest)| rest)
                });
                self.descend(scanner, inner, found)
            })?,
        };
        for (slot, path) in found.iter_mut().zip(paths) {
            if path.is_some_and(<[_]>::is_empty) && slot.replace(value).is_some() {
                return Err(Fault::RepeatedField);
            }
        }
        Ok(())
    }

    pub fn record<'a>(
        &self,
        line: u32,
        raw: &'a [u8],
        found: Result<Found<'a>, Defect>,
        arena: &'a Bump,
    ) -> Record<'a> {
        let grid = |field: usize| {
            found.and_then(|found| self.grid(found[field], self.styles[field], arena))
        };
        let group = || {
            found
                .ok()
                .and_then(|found| found[GROUP])
                .filter(|value| *value != b"null")
        };
        Record {
            line,
            raw,
            puzzle: grid(PUZZLE),
            solution: self.paths[SOLUTION].as_ref().map(|_| grid(SOLUTION)),
            group: self.paths[GROUP]
                .as_ref()
                .map(|_| text_in(group().unwrap_or_default(), arena)),
        }
    }

    pub fn malformed(&self, defect: Defect) -> Record<'static> {
        Record {
            solution: self.paths[SOLUTION].as_ref().map(|_| Err(defect)),
            group: self.paths[GROUP].as_ref().map(|_| &[][..]),
            ..Record::new(0, &[], Err(defect))
        }
    }

    fn grid<'a>(&self, value: Option<&'a [u8]>, style: Style, arena: &'a Bump) -> Parsed<'a> {
        match value.ok_or(Defect::Missing)? {
            [b'"', inner @ .., b'"'] if self.notation.is_plain(inner) => Ok(inner),
            b"null" => Err(Defect::Missing),
            [b'{' | b't' | b'f', ..] => Err(Defect::Syntax(
                "the grid's field is neither a string nor an array",
            )),
            list @ [b'[', ..] => self.notation.parse(list, Style::Separated, arena),
            other => self.notation.parse(text_in(other, arena), style, arena),
        }
    }
}

fn text_in<'a>(value: &'a [u8], arena: &'a Bump) -> &'a [u8] {
    match content(value) {
        Cow::Borrowed(text) => text,
        Cow::Owned(text) => arena.alloc_slice_copy(&text),
    }
}
