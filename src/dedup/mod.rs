//! Matching within and across corpora, in bounded memory.
//!
//! ```text
//!  keys ─┬─ hashes ─▶ sieve ─▶ suspects
//!        │                        │
//!        └─ cells ──▶ journal ────┴─▶ exact ─▶ isomorphic ─▶ solution      (prover)
//!                                       └──────────┴────────────┴─▶ matches, by id
//! ```
//!
//! Every record is hashed so that records which match share a hash. The sieve picks the few whose
//! hash is shared. Only those are read back and grouped by their cells, then by their canonical
//! form, then by their main class, their solution or its form. An [`Equivalence`] gives the hashes
//! and the forms. All that grows with the input lies in [`store`] pages, which go to temporary
//! files once the memory for them is spent.

mod buckets;
mod equivalence;
mod groups;
mod journal;
mod keys;
mod matches;
mod promoter;
mod prover;
mod public;
mod resources;
mod sieve;
mod sorted;
mod stage;
mod store;
#[cfg(test)]
mod tests;
mod undecided;
mod worker;

use crate::settings::Match;
use crate::simd::Backend;
use crate::support::error::Result;

pub(crate) use equivalence::Equivalence;
use journal::Journal;
pub(crate) use keys::{Keyed, Keys};
pub(crate) use matches::{Evidence, Found, Matches};
use prover::Prover;
use resources::{Memory, Workers};
use sieve::Sieve;
pub(crate) use sorted::SortedHashes;

/// With less, pages would be so small that their index outgrew what they saved.
const MIN_MEMORY: usize = 1 << 20;

/// Where a record came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    /// Rises in input order over all files, reference records first.
    pub id: u64,
    pub line: u64,
}

/// Takes the keys of a whole run, then finds the matches among them.
pub(crate) struct Matcher {
    within: bool,
    backend: Backend,
    memory: Memory,
    journal: Journal,
    sieve: Sieve,
}

impl Matcher {
    /// With `within`, checked records are matched with each other, not only with references.
    pub fn new(within: bool, memory: usize, backend: Backend) -> Self {
        Self::with_memory(within, Memory::new(memory.max(MIN_MEMORY)), backend)
    }

    fn with_memory(within: bool, memory: Memory, backend: Backend) -> Self {
        Self {
            within,
            backend,
            journal: Journal::new(&memory),
            sieve: Sieve::new(&memory),
            memory,
        }
    }

    /// Takes the next chunk in input order. Its indices and lines count from `base`.
    pub fn add(&mut self, keys: Keys, base: Origin, reference: bool) -> Result<()> {
        let first = self.journal.len();
        self.sieve
            .add((first..).zip(keys.puzzle_hashes), reference)?;
        // Inverted, so that a full grid is no suspect for being its own solution.
        let solutions = keys.solved.into_iter().zip(keys.solution_hashes);
        self.sieve
            .add(solutions.map(|(at, hash)| (first + at, !hash)), reference)?;
        self.journal
            .add(keys.packing, &keys.records, base, reference)
    }

    /// Finds the matches on the current rayon pool, polling `stop`. The budget is for each form.
    pub fn finish(self, budget: u64, stop: &(dyn Fn() -> bool + Sync)) -> Result<Matches> {
        let workers = Workers::new(&self.memory, stop);
        let suspects = self
            .sieve
            .finish(self.journal.len(), self.within, &workers)?;
        let prover = Prover {
            journal: &self.journal,
            suspects: &suspects,
            within: self.within,
            backend: self.backend,
            budget,
            workers: &workers,
        };
        Ok(Matches::new(prover.prove()?, self.journal, &self.memory))
    }
}
