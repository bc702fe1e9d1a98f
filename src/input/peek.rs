//! A look at the first records of an input, for choosing among several.

use std::io;

use super::batch::BatchSpec;
use super::description::Description;
use super::piece::Opened;
use super::schema::{Leftover, Outcome, judge};

const RECORDS: usize = 32;
const PIECE_BYTES: usize = 1 << 14;

pub(super) struct Peek {
    /// With the leftovers among these records.
    pub description: Description,
    /// The cell values of each. `None` where a record is malformed.
    pub grids: Vec<Option<Vec<u8>>>,
    /// Whether a malformed one looks like what damage has left of a grid.
    pub has_remains: bool,
    /// Whether there are no other records.
    pub is_whole: bool,
}

impl Peek {
    pub fn of(mut opened: Opened<'_>) -> io::Result<Self> {
        let spec = BatchSpec {
            capacity: RECORDS,
            raw: true,
        };
        let (mut grids, mut has_remains, mut is_whole) = (Vec::new(), false, false);
        while grids.len() < RECORDS {
            let Some(piece) = opened.pieces.next(PIECE_BYTES, spec)? else {
                is_whole = true;
                break;
            };
            let extent = piece.read(spec, &mut |batch| {
                for index in 0..batch.len().min(RECORDS - grids.len()) {
                    let (record, notation) = (batch.record(index), batch.notation);
                    let title = Leftover::Title {
                        text: record.raw.trim_ascii(),
                        is_usual_number: true,
                    };
                    has_remains |= record.puzzle.is_err()
                        && matches!(judge(title, notation), Outcome::Record | Outcome::Grids);
                    grids.push(record.puzzle.ok().map(|grid| notation.coding.decode(grid)));
                }
            })?;
            opened.description.leftovers.merge(extent.leftovers);
        }
        Ok(Self {
            description: opened.description,
            grids,
            has_remains,
            is_whole,
        })
    }
}
