//! Proves matches among the suspects, one level after another. At each level, entries are dealt
//! into buckets by a hash of their key, and each bucket is grouped by the key itself.

use super::buckets::Bucket;
use super::equivalence::Equivalence;
use super::groups::Member;
use super::journal::{Chunk, Journal};
use super::matches::Ranges;
use super::resources::Workers;
use super::sieve::Suspects;
use super::stage::Stage;
use super::undecided::Undecided;
use super::worker::Worker;
use crate::simd::Backend;
use crate::support::error::Result;

/// The bytes of the journal that are read at once.
const SPAN: usize = 64 << 10;

pub(super) struct Prover<'a> {
    pub journal: &'a Journal,
    pub suspects: &'a Suspects,
    pub within: bool,
    pub backend: Backend,
    pub budget: u64,
    pub workers: &'a Workers<'a>,
}

impl Prover<'_> {
    pub fn prove(&self) -> Result<Ranges> {
        let (mut matches, match_store) = (Ranges::default(), self.workers.memory.store());
        for packing in self.journal.packings() {
            let chunks = self
                .journal
                .chunks()
                .iter()
                .filter(|chunk| chunk.packing == packing);
            let count = |chunk: &Chunk| self.suspects.among(chunk.positions.clone()).count() as u64;
            let entries = chunks.clone().map(count).sum();
            let mut stages = (packing.level.stages().iter())
                .map(|&level| Stage {
                    level,
                    packing,
                    entries,
                    store: self.workers.memory.store(),
                    undecided: Undecided::default(),
                })
                .peekable();
            let Some(first) = stages.peek() else { continue };
            let mut buckets = self.gather(first, chunks)?;
            while let Some(stage) = stages.next() {
                let next = stages.peek();
                let results = self
                    .workers
                    .share(std::mem::take(&mut buckets).into_iter(), |jobs| {
                        Worker::new(self, &stage, next, &match_store)?.run(jobs)
                    })?;
                for (found, (passed_on, undecided)) in results {
                    matches.merge(found);
                    Bucket::merge(&mut buckets, passed_on);
                    if let Some(next) = stages.peek_mut() {
                        next.undecided.merge(undecided);
                    }
                }
            }
        }
        Ok(matches)
    }

    pub fn equivalence(&self, stage: &Stage) -> Result<Box<dyn Equivalence>> {
        (stage.level).equivalence(stage.packing.shape, self.backend, self.budget)
    }

    /// Deals the suspects of these chunks by their cells.
    fn gather<'a>(
        &self,
        stage: &Stage,
        chunks: impl Iterator<Item = &'a Chunk> + Send,
    ) -> Result<Vec<Bucket>> {
        let any_reference = self.journal.chunks().iter().any(|chunk| chunk.reference);
        let wants = u64::from(self.within) * Member::WANTS_WITHIN
            + u64::from(any_reference) * Member::WANTS_OVERLAP;
        let span = SPAN.div_ceil(stage.packing.record()) as u64;
        let dealt = self.workers.share(chunks, |chunks| {
            let (mut out, mut buffer) = (stage.dealer(stage.entries, 0, self.workers), Vec::new());
            for chunk in chunks {
                let flags = if chunk.reference {
                    Member::REFERENCE
                } else {
                    wants
                };
                let mut left = chunk.positions.clone();
                while let Some(start) = self.suspects.among(left.clone()).next() {
                    self.workers.poll()?;
                    let near = self.suspects.among(start..left.end.min(start + span));
                    left.start = near.last().unwrap_or(start) + 1;
                    let record = chunk.read(start..left.start, &mut buffer)?;
                    for position in self.suspects.among(start..left.start) {
                        let (origin, grids) = record(position);
                        let (cells, solution) = grids.split_at(stage.packing.grid());
                        let solved = solution.first().is_some_and(|&byte| byte != 0);
                        let flags = flags + u64::from(solved) * Member::SOLVED;
                        out.push(Member::new(position, origin, flags), cells, solution)?;
                    }
                }
            }
            out.dealer.finish()
        })?;
        let mut buckets = Vec::new();
        dealt
            .into_iter()
            .for_each(|more| Bucket::merge(&mut buckets, more));
        Ok(buckets)
    }
}
