//! What a text format is shown, and what it answers.

use std::sync::Arc;

use crate::input::cut::{InOrder, Scouts, Splitter};
use crate::input::description::Description;
use crate::input::limits::{MAX_TITLES, SAMPLE_RECORDS};
use crate::input::options::ReadOptions;
use crate::input::piece::Pieces;
use crate::input::reader::Reader;
use crate::input::schema::Sketcher;
use crate::input::source::Feed;
use crate::input::text::{is_filler, lines, trim};
use crate::settings::InputFormat;

const MAX_LINES: usize = SAMPLE_RECORDS + MAX_TITLES;

/// The start of a text input, after any byte-order mark.
pub(super) struct Sample<'a> {
    pub text: &'a [u8],
    /// The first lines that are neither blank nor comments.
    pub lines: Vec<&'a [u8]>,
    /// Whether the input has any, also beyond `text`.
    pub has_line_ends: bool,
    pub options: &'a ReadOptions,
    pub sketcher: Sketcher,
}

impl<'a> Sample<'a> {
    pub fn new(text: &'a [u8], has_line_ends: bool, options: &'a ReadOptions) -> Self {
        let lines = lines(text)
            .map(|line| line.content)
            .filter(|line| !is_filler(trim(line)));
        Self {
            text,
            lines: lines.take(MAX_LINES).collect(),
            has_line_ends,
            options,
            sketcher: Sketcher::new(options),
        }
    }

    pub fn has_all_lines(&self) -> bool {
        self.lines.len() < MAX_LINES
    }

    /// Whether `--input-format` has named the format, which must then read the input as it can.
    pub fn is_forced(&self) -> bool {
        self.options.format != InputFormat::Auto
    }
}

type Cutter = dyn for<'a> FnOnce(Feed<'a>) -> Box<dyn Pieces<'a> + 'a>;

/// How to read a text input.
pub(super) struct Reading {
    pub description: Description,
    /// The bytes before the first record.
    pub start: usize,
    /// Takes the rest.
    pub cutter: Box<Cutter>,
}

impl Reading {
    pub fn split(description: Description, start: usize, reader: impl Reader + 'static) -> Self {
        Self {
            description,
            start,
            cutter: Box::new(|feed| Box::new(Splitter::new(feed, Arc::new(reader)))),
        }
    }

    pub fn in_order(description: Description, reader: impl InOrder) -> Self {
        Self {
            description,
            start: 0,
            cutter: Box::new(|feed| Box::new(Scouts::new(feed, reader))),
        }
    }
}
