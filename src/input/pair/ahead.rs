//! An input whose records are decoded before they are asked for, and held until then.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::thread;

use crate::input::batch::BatchSpec;
use crate::input::decoded::Decoded;
use crate::input::limits::MAX_RECORD_BYTES;
use crate::input::notation::Notation;
use crate::input::piece::{Piece, Pieces};
use crate::input::record::Record;

/// The bytes in a piece that one thread decodes and uses, so that they stay in its cache.
pub(super) const PIECE: usize = 1 << 17;

pub(super) struct Ahead<'a> {
    pub held: VecDeque<Decoded>,
    pub notation: Arc<Notation>,
    /// None after the last piece.
    rest: Option<Box<dyn Pieces<'a> + 'a>>,
    threads: usize,
}

impl<'a> Ahead<'a> {
    pub fn new(pieces: Box<dyn Pieces<'a> + 'a>, notation: &Arc<Notation>, threads: usize) -> Self {
        Self {
            held: VecDeque::new(),
            notation: Arc::clone(notation),
            rest: Some(pieces),
            threads,
        }
    }

    /// Decodes a piece on each thread. Returns whether there was any.
    pub fn read_more(&mut self, raw: bool) -> io::Result<bool> {
        let spec = BatchSpec { capacity: 256, raw };
        let size = if self.threads > 1 {
            MAX_RECORD_BYTES
        } else {
            PIECE
        };
        let mut pieces = Vec::new();
        while pieces.len() < self.threads
            && let Some(rest) = &mut self.rest
        {
            match rest.next(size, spec)? {
                Some(piece) => pieces.push(piece),
                None => self.rest = None,
            }
        }
        let Some(last) = pieces.pop() else {
            return Ok(false);
        };
        let decode = |piece: Box<dyn Piece + 'a>| Decoded::of_piece(&*piece, &self.notation, spec);
        // The pool's other threads may be waiting for this very call, so it has its own.
        let decoded: io::Result<Vec<_>> = thread::scope(|scope| {
            let spawn = |piece| thread::Builder::new().spawn_scoped(scope, move || decode(piece));
            let others = pieces
                .into_iter()
                .map(spawn)
                .collect::<io::Result<Vec<_>>>()?;
            let last = decode(last);
            let others = others
                .into_iter()
                .map(|thread| thread.join().expect("decoding does not panic"));
            others.chain([last]).collect()
        });
        self.held.extend(decoded?);
        Ok(true)
    }

    /// Reads on until so many records are held, or all.
    pub fn hold(&mut self, records: usize) -> io::Result<()> {
        let (mut count, mut pieces) = (0, 0);
        loop {
            count += self.held.range(pieces..).map(Decoded::len).sum::<usize>();
            pieces = self.held.len();
            if count >= records || !self.read_more(false)? {
                return Ok(());
            }
        }
    }

    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        (self.held.iter()).flat_map(|piece| (0..piece.len()).map(|index| piece.record(index)))
    }
}

impl<'a> Pieces<'a> for Ahead<'a> {
    fn next(&mut self, size: usize, spec: BatchSpec) -> io::Result<Option<Box<dyn Piece + 'a>>> {
        match (self.held.pop_front(), &mut self.rest) {
            (Some(piece), _) => Ok(Some(Box::new(piece))),
            (None, Some(rest)) => rest.next(size, spec),
            (None, None) => Ok(None),
        }
    }
}
