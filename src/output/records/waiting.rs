//! JSON tells its columns and their types only at its end, so its pieces wait in a spool until then.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::{iter, thread};

use bumpalo::Bump;

use super::destinations::Destinations;
use super::rows::Records;
use super::table::Table;
use crate::analysis::Results;
use crate::engine::Source;
use crate::support::error::Result;
use crate::support::spool::{self, Spool, next_frame};

const MEMORY: usize = 4 << 20;
/// A piece of this many bytes is worth starting a thread for.
const LARGE: usize = 256 << 10;

pub(super) struct OwnedPiece {
    pub source: Arc<Source>,
    pub results: Results,
    pub records_before: u64,
}

pub(super) struct Waiting {
    /// By set.
    pub tables: Vec<Option<Table>>,
    sources: Vec<Arc<Source>>,
    spool: Spool,
    threads: usize,
}

impl Waiting {
    pub fn new(tables: Vec<Option<Table>>, threads: usize) -> Self {
        Self {
            tables,
            sources: Vec::new(),
            spool: Spool::new(MEMORY),
            threads,
        }
    }

    /// Makes room for the piece in the tables, and keeps it.
    pub fn add(
        &mut self,
        piece: &OwnedPiece,
        routes: &[u8],
        destinations: &Destinations<'_>,
    ) -> Result<()> {
        let last = self.sources.last();
        if !last.is_some_and(|last| Arc::ptr_eq(last, &piece.source)) {
            self.sources.push(Arc::clone(&piece.source));
        }
        let place = (self.sources.len() - 1, piece.records_before);
        self.spool.push(&spool::encode(&place)?)?;
        let mut survey = || survey(&mut self.tables, piece, routes, destinations);
        if self.threads == 1 || piece.results.raw.len() < LARGE {
            return survey().and_then(|()| piece.results.store(&mut self.spool));
        }
        // Both must go in the pieces' order, and the workers would wait for them.
        thread::scope(|scope| {
            let surveyed = scope.spawn(survey);
            let stored = piece.results.store(&mut self.spool);
            surveyed
                .join()
                .unwrap_or_else(|panic| resume_unwind(panic))
                .and(stored)
        })
    }

    pub fn pieces(&self) -> impl Iterator<Item = Result<OwnedPiece>> + Send {
        let mut frames = self.spool.frames().peekable();
        iter::from_fn(move || {
            frames.peek()?;
            Some(self.load(&mut frames))
        })
    }

    fn load(&self, frames: &mut impl Iterator<Item = Result<Vec<u8>>>) -> Result<OwnedPiece> {
        let (source, records_before): (usize, _) = spool::decode(&next_frame(frames)?)?;
        Ok(OwnedPiece {
            source: Arc::clone(&self.sources[source]),
            results: Results::load(frames)?,
            records_before,
        })
    }
}

fn survey(
    tables: &mut [Option<Table>],
    piece: &OwnedPiece,
    routes: &[u8],
    destinations: &Destinations<'_>,
) -> Result<()> {
    let (plan, source, results) = (destinations.plan, &piece.source, &piece.results);
    let dealt = destinations.deal(routes);
    for (file, indices) in destinations.files.iter().zip(&dealt) {
        if let Some(table) = &mut tables[file.set]
            && !table.is_settled
        {
            let records = Records {
                plan,
                source,
                results,
                indices,
            };
            let arena = Bump::new();
            let surveyed = records
                .rows(table.form, &arena)
                .and_then(|rows| table.survey(rows));
            surveyed.map_err(|refusal| file.refused(refusal, source, piece.records_before))?;
        }
    }
    Ok(())
}
