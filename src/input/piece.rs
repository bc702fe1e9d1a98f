//! Pieces: the units of work that an input is cut into.

use std::io;

use serde::{Deserialize, Serialize};

use super::batch::{Batch, BatchSpec};
use super::description::Description;
use super::schema::Leftovers;

/// An input that is ready to be read.
pub(crate) struct Opened<'a> {
    pub description: Description,
    pub pieces: Box<dyn Pieces<'a> + 'a>,
}

/// Cuts an input into pieces, in order. This part is serial, so it does as little as it can.
pub(crate) trait Pieces<'a>: Send {
    /// The next piece, of about `size` bytes. `None` means that the input was read whole.
    fn next(&mut self, size: usize, spec: BatchSpec) -> io::Result<Option<Box<dyn Piece + 'a>>>;
}

/// Consecutive records that any thread can read.
pub(crate) trait Piece: Send {
    fn read(&self, spec: BatchSpec, visit: &mut dyn FnMut(&Batch<'_>)) -> io::Result<Extent>;
}

/// What a piece covered, besides its records.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Extent {
    pub bytes: u64,
    pub lines: u64,
    pub leftovers: Leftovers,
    /// More bytes of the last record before, which is too long to be held whole.
    pub overflow: Vec<u8>,
    /// Set once a second file has ended: how many solutions or answers it had.
    pub partner_count: Option<u64>,
    /// With that count, all the leftovers of the second file's pieces.
    pub partner_leftovers: Leftovers,
}

impl Extent {
    pub(super) fn cover(&mut self, bytes: usize, lines: u64) {
        self.bytes += bytes as u64;
        self.lines += lines;
        self.leftovers.lines += lines;
    }
}
