//! Watches a file for changes of its length while it is read.
//!
//! The bytes that a mapped file loses read as zeros, so findings and errors about them would be
//! wrong, and none is let through. The bytes that a file gains may go unread, which earns a warning.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use crate::input::batch::{Batch, BatchSpec};
use crate::input::piece::{Extent, Opened, Piece, Pieces};
use crate::input::schema::Leftovers;
use crate::input::source::{Content, Feed, Map};

pub(super) struct Unchanged {
    map: Option<Arc<Map>>,
    /// A regular file, with its length when it was opened.
    file: Option<(PathBuf, u64)>,
}

impl Unchanged {
    pub fn new(path: PathBuf, content: &Content<'_>) -> Self {
        let map = match &content.feed {
            Feed::Mapped { map, .. } => Some(Arc::clone(map)),
            _ => None,
        };
        Self {
            map,
            file: content.size.map(|size| (path, size)),
        }
    }

    /// What came of reading the file, unless that may have come of its shrinking.
    pub fn verify<T>(&self, outcome: io::Result<T>) -> io::Result<T> {
        verify(&self.map).and(outcome)
    }

    pub fn wrap(self, opened: Opened<'_>) -> Opened<'_> {
        Opened {
            description: opened.description,
            pieces: Box::new((opened.pieces, self)),
        }
    }

    /// True at most once.
    fn has_grown(&mut self) -> bool {
        (self.file.take())
            .is_some_and(|(path, size)| path.metadata().is_ok_and(|now| now.len() > size))
    }
}

fn verify(map: &Option<Arc<Map>>) -> io::Result<()> {
    map.as_deref().map_or(Ok(()), Map::verify)
}

impl<'a> Pieces<'a> for (Box<dyn Pieces<'a> + 'a>, Unchanged) {
    fn next(&mut self, size: usize, spec: BatchSpec) -> io::Result<Option<Box<dyn Piece + 'a>>> {
        let (pieces, file) = self;
        match pieces.next(size, spec) {
            Ok(Some(piece)) => Ok(Some(Box::new(Verified(piece, file.map.clone())))),
            Ok(None) if file.has_grown() => Ok(Some(Box::new(Growth))),
            end => verify(&file.map).and(end),
        }
    }
}

struct Verified<'a>(Box<dyn Piece + 'a>, Option<Arc<Map>>);

impl Piece for Verified<'_> {
    fn read(&self, spec: BatchSpec, visit: &mut dyn FnMut(&Batch<'_>)) -> io::Result<Extent> {
        let extent = self.0.read(spec, visit);
        verify(&self.1).and(extent)
    }
}

struct Growth;

impl Piece for Growth {
    fn read(&self, _: BatchSpec, _: &mut dyn FnMut(&Batch<'_>)) -> io::Result<Extent> {
        Ok(Extent {
            leftovers: Leftovers::of_growth(),
            ..Extent::default()
        })
    }
}
