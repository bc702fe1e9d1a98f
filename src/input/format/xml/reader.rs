//! Reads a document a piece at a time, each from the place where the last has paused.

use std::io;
use std::mem::take;
use std::sync::Arc;

use bumpalo::Bump;

use super::filler::{Filler, Roles};
use super::tokens::name_in;
use super::walk::{Place, Walk};
use crate::input::batch::BatchSpec;
use crate::input::cut::InOrder;
use crate::input::decoded::Decoded;
use crate::input::limits::MAX_RECORD_BYTES;
use crate::input::schema::Plan;
use crate::input::source::Feed;
use crate::input::text::count_line_ends;

/// A piece goes on to the end of a record, which may then be followed by one more token.
const MARGIN: usize = 3 * MAX_RECORD_BYTES;

#[derive(Clone)]
pub(super) struct XmlReader {
    roles: Arc<Roles>,
    place: Place,
    /// The line ends so far, for the message about a fault.
    line: u64,
    /// How the last record has started: `<game`.
    opening: Vec<u8>,
}

impl XmlReader {
    pub fn new(place: Place, plan: Plan, has_captions: bool) -> Self {
        let fields = plan.labels.iter().cloned().zip(0..).collect();
        Self {
            roles: Arc::new(Roles {
                plan,
                fields,
                late: Default::default(),
                has_captions,
            }),
            place,
            line: 0,
            opening: Vec::new(),
        }
    }

    /// The records before a fault still count. The text's end is taken for the document's.
    fn read_text(&mut self, text: &[u8], limit: usize, spec: BatchSpec) -> io::Result<Decoded> {
        let mut walk = Walk::resume(text, take(&mut self.place), self.line)?;
        let mut filler = Filler {
            roles: &self.roles,
            piece: Decoded::new(&self.roles.plan.notation),
            first_line: self.line,
            spec,
        };
        let mut arena = Bump::new();
        while !(walk.can_pause() && (limit..text.len()).contains(&walk.tokens.covered_bytes())) {
            arena.reset();
            match walk.next() {
                Ok(Some(item)) => filler.add(item, &walk, &arena),
                end => {
                    filler.piece.failure = end.err();
                    break;
                }
            }
        }
        let (mut piece, line) = (
            filler.piece,
            walk.tokens.line + count_line_ends(walk.tokens.raw()),
        );
        piece
            .extent
            .cover(walk.tokens.covered_bytes(), line - self.line);
        if !walk.raw.is_empty() {
            self.opening = [b"<", name_in(&walk.raw)].concat();
        }
        (self.place, self.line) = (walk.pause(), line);
        Ok(piece)
    }
}

impl InOrder for XmlReader {
    fn read(&mut self, feed: &mut Feed<'_>, limit: usize, spec: BatchSpec) -> io::Result<Decoded> {
        if self.place.is_end() {
            return Ok(Decoded::new(&self.roles.plan.notation));
        }
        let window = feed.window(limit + MARGIN)?;
        let (length, is_broken) = (window.bytes.len(), window.is_broken);
        let mut piece = self.read_text(window.bytes, limit, spec)?;
        if is_broken && piece.extent.bytes as usize == length {
            piece.failure = Some(feed.failure());
        }
        feed.skip(piece.extent.bytes as usize);
        Ok(piece)
    }

    fn scout(&mut self, text: &[u8], limit: usize, spec: BatchSpec) -> io::Result<Decoded> {
        let mut piece = self.read_text(text, limit, spec)?;
        match piece.failure.take() {
            None if !self.place.is_end() => Ok(piece),
            _ => Err(io::ErrorKind::UnexpectedEof.into()),
        }
    }

    /// The end of the tag before the next that opens as a record's does.
    fn guess(&self, text: &[u8], from: usize, _: BatchSpec) -> Option<usize> {
        let opening =
            Some(&self.opening).filter(|opening| !opening.is_empty() && self.place.is_plain())?;
        let start = from + memchr::memmem::find(&text[from..], opening)?;
        Some(text[..start].trim_ascii_end().len()).filter(|&end| end > 0)
    }

    fn is_like(&self, earlier: &Self) -> bool {
        self.place.is_like(&earlier.place)
    }

    fn follow(&mut self, scout: Self, piece: &Decoded) {
        let line = self.line + piece.extent.lines;
        *self = Self { line, ..scout };
    }
}
