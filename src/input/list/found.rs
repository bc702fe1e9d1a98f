//! A file of a folder or an archive.

use std::io::{self, Read};

use serde_json::Value;

use crate::input::limits::{SAMPLE_BYTES, refusal};
use crate::input::open::open;
use crate::input::options::ReadOptions;
use crate::input::origin::Input;
use crate::input::peek::Peek;
use crate::input::source::{Content, without_wrapper};

pub(super) struct Found<'a> {
    pub input: Input<'a>,
    /// Its path within the folder or archive, with `/`.
    pub relative: String,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    Read,
    /// Its form serves other data too, as XML serves a JUnit report.
    ReadIfGrids,
    /// It is one part of many, which may be empty.
    ReadIfRecords,
    /// It has become the solutions of another file.
    Paired,
    /// Named in a note, and with a warning if its start looks like puzzle data.
    Unread,
    /// Named in a note and in a warning.
    Doubtful,
    /// Named in a note.
    Aside,
}

impl<'a> Found<'a> {
    pub fn new(input: Input<'a>, relative: String, fate: Fate) -> Self {
        Self {
            input,
            relative,
            fate,
        }
    }

    pub fn is_read(&self) -> bool {
        matches!(
            self.fate,
            Fate::Read | Fate::ReadIfGrids | Fate::ReadIfRecords
        )
    }

    /// Empty, or with a `/` at its end.
    pub fn folder(&self) -> &str {
        &self.relative[..self.relative.rfind('/').map_or(0, |slash| slash + 1)]
    }

    pub fn name(&self) -> &str {
        &self.relative[self.folder().len()..]
    }

    pub fn unwrapped_name(&self) -> &str {
        without_wrapper(self.name())
    }

    /// Hidden folders, such as `.cache`, hold copies.
    pub fn is_hidden(&self) -> bool {
        (self.relative.split(['/', '\\'])).any(|part| part.starts_with('.'))
    }

    fn again(&self) -> io::Result<Input<'a>> {
        self.input.again().ok_or_else(|| refusal("not a file"))
    }

    pub fn content(&self) -> io::Result<Content<'a>> {
        self.again()?.origin.into_content()
    }

    pub fn peek(&self, options: &ReadOptions) -> io::Result<Peek> {
        Peek::of(open(self.again()?, options)?.opened)
    }

    pub fn start(&self) -> Vec<u8> {
        Content::start(self.content())
    }

    /// `None` unless it is a JSON document of the size of metadata.
    pub fn json(&self) -> Option<Value> {
        let start = Read::take(self.content().ok()?.feed, SAMPLE_BYTES as u64);
        serde_json::from_reader(io::BufReader::new(start)).ok()
    }
}
