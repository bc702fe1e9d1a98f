//! Lets nothing through that was read from a mapped file after it shrank.
//!
//! The lost bytes read as zeros, so findings and errors about them would be wrong.

use std::io;
use std::sync::Arc;

use super::source::Map;
use super::{Batch, BatchSpec, Extent, Opened, Piece, Pieces};

pub(super) fn verified(map: Arc<Map>, opened: io::Result<Opened<'_>>) -> io::Result<Opened<'_>> {
    let Opened {
        description,
        pieces,
    } = map.verify().and(opened)?;
    Ok(Opened {
        description,
        pieces: Box::new(Verified(pieces, map)),
    })
}

struct Verified<T>(T, Arc<Map>);

impl<'a> Pieces<'a> for Verified<Box<dyn Pieces<'a> + 'a>> {
    fn next(&mut self, size: usize, spec: BatchSpec) -> io::Result<Option<Box<dyn Piece + 'a>>> {
        match self.0.next(size, spec) {
            Ok(Some(piece)) => Ok(Some(Box::new(Verified(piece, Arc::clone(&self.1))))),
            end => self.1.verify().and(end),
        }
    }
}

impl Piece for Verified<Box<dyn Piece + '_>> {
    fn read(&self, spec: BatchSpec, visit: &mut dyn FnMut(&Batch<'_>)) -> io::Result<Extent> {
        let extent = self.0.read(spec, visit);
        self.1.verify().and(extent)
    }
}
