//! Shares a format among threads although its records can only be found by reading all before them.
//!
//! A *scout* is a copy of the reader, sent ahead to a place where a record seems to start. Its
//! records count only if the reader then arrives at that very place, in the state that the scout
//! set out with:
//!
//! ```text
//! |-- scout 1 -->|-- scout 2 --->|               2 starts where 1 has ended, and counts
//!                             |-- scout 3 -->|   3 does not, and is dropped
//!                                |- reader ->|-- scout 4 -->|
//! ```
//!
//! So a wrong guess costs time, and changes no result.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{Receiver, Sender, channel};

use crate::input::batch::{Batch, BatchSpec};
use crate::input::decoded::Decoded;
use crate::input::piece::{Extent, Piece, Pieces};
use crate::input::source::{Chunk, Feed};

/// The text for one scout. With the most, its records still fit the second-level cache.
const MIN_BYTES: usize = 128;
const MAX_BYTES: usize = 256 << 10;

/// How much further it may look, to finish its last record.
const OVERLAP: usize = 32 << 10;

/// How far ahead of the reader a scout may start, which bounds the memory.
const MAX_LEAD: usize = 6 << 20;

/// A reader that takes its text in order. A clone goes on from the same state.
pub(in crate::input) trait InOrder: Clone + Send + 'static {
    /// Reads up to the first record that starts at `limit` or later, or less. The piece is void
    /// only at the end of the input.
    fn read(&mut self, feed: &mut Feed<'_>, limit: usize, spec: BatchSpec) -> io::Result<Decoded>;
    /// The same in text that more follows. It stops where it would need that.
    fn scout(&mut self, text: &[u8], limit: usize, spec: BatchSpec) -> io::Result<Decoded>;
    /// A place at `from` or later where a record seems to start, as one does at the text's start.
    fn guess(&self, text: &[u8], from: usize, spec: BatchSpec) -> Option<usize>;
    /// Whether it would read any text as this earlier copy of itself does.
    fn is_like(&self, earlier: &Self) -> bool;
    /// Goes on from where a scout has ended, which has read this piece.
    fn follow(&mut self, scout: Self, _piece: &Decoded) {
        *self = scout;
    }
}

/// A scout's records, and its state after them. None if it has failed.
type Report<R> = Option<(Decoded, R)>;

/// A scout, as the work of a thread. It has no records itself.
struct Errand<'a, R> {
    reader: R,
    text: Chunk<'a>,
    limit: usize,
    home: Sender<Report<R>>,
}

impl<R: InOrder> Piece for Errand<'_, R> {
    fn read(&self, spec: BatchSpec, _: &mut dyn FnMut(&Batch<'_>)) -> io::Result<Extent> {
        let mut reader = self.reader.clone();
        let piece = reader.scout(self.text.load(), self.limit, spec);
        // A scout that has been passed is no longer awaited.
        let _ = self.home.send(piece.ok().map(|piece| (piece, reader)));
        Ok(Extent::default())
    }
}

/// A scout that has been sent.
struct Scout<R> {
    /// Counted from the start of the feed.
    start: usize,
    end: usize,
    assumed: R,
    channel: Receiver<Report<R>>,
    report: Option<Report<R>>,
}

impl<R> Scout<R> {
    fn is_back(&mut self) -> bool {
        self.report = self.report.take().or_else(|| self.channel.try_recv().ok());
        self.report.is_some()
    }

    /// The wait is short: a piece is read as soon as it has been handed out.
    fn wait(self) -> Report<R> {
        self.report.or_else(|| self.channel.recv().ok())?
    }
}

pub(in crate::input) struct Scouts<'a, R> {
    feed: Feed<'a>,
    reader: R,
    position: usize,
    sent: VecDeque<Scout<R>>,
    /// It waits for the records before it to be handed on.
    failure: Option<io::Error>,
}

impl<'a, R: InOrder> Scouts<'a, R> {
    pub fn new(feed: Feed<'a>, reader: R) -> Self {
        Self {
            feed,
            reader,
            position: 0,
            sent: VecDeque::new(),
            failure: None,
        }
    }

    /// Sends one more, to where the last should end.
    fn send(&mut self, size: usize, spec: BatchSpec) -> Option<Errand<'a, R>> {
        let start = self
            .sent
            .back()
            .map_or(self.position, |last| last.end.max(self.position));
        let lead =
            Some(start - self.position).filter(|&lead| lead < MAX_LEAD && size >= MIN_BYTES)?;
        let range = lead..lead + size + OVERLAP.min(4 * size);
        let window = self.feed.window(range.end).ok()?;
        let text = window
            .bytes
            .get(range.clone())
            .filter(|_| !window.is_last)?;
        let limit = self.reader.guess(text, size, spec)?;
        let (home, channel) = channel();
        self.sent.push_back(Scout {
            start,
            end: start + limit,
            assumed: self.reader.clone(),
            channel,
            report: None,
        });
        Some(Errand {
            reader: self.reader.clone(),
            text: self.feed.peek(range),
            limit,
            home,
        })
    }

    /// The records of the scout that has started here, if they count.
    fn follow(&mut self) -> Option<Decoded> {
        let scout = self
            .sent
            .pop_front_if(|scout| scout.start == self.position)?;
        let is_confirmed = self.reader.is_like(&scout.assumed);
        let (piece, reader) = is_confirmed
            .then(|| scout.wait())?
            .filter(|(piece, _)| !piece.is_void())?;
        self.reader.follow(reader, &piece);
        self.feed.skip(piece.extent.bytes as usize);
        Some(piece)
    }
}

impl<'a, R: InOrder> Pieces<'a> for Scouts<'a, R> {
    fn next(&mut self, size: usize, spec: BatchSpec) -> io::Result<Option<Box<dyn Piece + 'a>>> {
        self.failure.take().map_or(Ok(()), Err)?;
        let size = size.clamp(1, MAX_BYTES);
        self.sent.retain(|scout| scout.start >= self.position);
        // Only a thread that would have to wait sends another, so there are as many as keep all busy.
        let would_wait = |scout: &mut Scout<R>| scout.start == self.position && !scout.is_back();
        if self.sent.front_mut().is_none_or(would_wait)
            && let Some(errand) = self.send(size, spec)
        {
            return Ok(Some(Box::new(errand)));
        }
        let mut piece = match self.follow() {
            Some(piece) => piece,
            None => {
                let way = (self.sent.front()).map_or(size, |scout| scout.start - self.position);
                self.reader.read(&mut self.feed, way.min(size), spec)?
            }
        };
        self.position += piece.extent.bytes as usize;
        self.failure = piece.failure.take();
        match piece.is_void() {
            true => self.failure.take().map_or(Ok(None), Err),
            false => Ok(Some(Box::new(piece))),
        }
    }
}
