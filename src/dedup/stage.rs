//! The entries that stand for suspects at one level: a member, a key and the rest.
//!
//! ```text
//! Exact           | member | cells              | solution |
//! Isomorphic      | member | form of cells      | solution |
//! MainClass       | member | form of cells      |
//! Solution        | member | form of solution   |
//! ExactSolution   | member | solution           |
//! ```

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Match;
use super::buckets::{Dealer, most_buckets};
use super::groups::Member;
use super::keys::Packing;
use super::resources::Workers;
use super::store::Store;
use super::undecided::Undecided;
use crate::support::error::Result;

const MEMBER: usize = size_of::<Member>();
/// The size that buckets aim for: their groups then fit the second-level cache.
const BUCKET_BYTES: u64 = 256 << 10;

/// One level of matching, for one shape.
pub(super) struct Stage {
    pub level: Match,
    pub packing: Packing,
    pub store: Store,
    /// A bound on the number of entries.
    pub entries: u64,
    /// Filled by the stage before.
    pub undecided: Undecided,
}

impl Stage {
    pub fn width(&self) -> usize {
        let solution_only = self.level.is_by_solution();
        MEMBER
            + if solution_only {
                self.packing.grid()
            } else {
                self.packing.grids()
            }
    }

    /// The member, key and rest of each entry.
    #[inline(always)]
    pub fn entries<'a>(
        &self,
        page: &'a [u8],
    ) -> impl Iterator<Item = (Member, &'a [u8], &'a [u8])> {
        let key = self.packing.grid();
        page.chunks_exact(self.width()).map(move |entry| {
            let (member, grids) = entry.split_at(MEMBER);
            (
                bytemuck::pod_read_unaligned(member),
                &grids[..key],
                &grids[key..],
            )
        })
    }

    /// A dealer for these many entries. Each depth of splitting hashes anew.
    pub fn dealer(&self, entries: u64, depth: u64, workers: &Workers) -> EntryDealer {
        let (width, memory) = (self.width(), workers.memory_each() / 4);
        let wanted = (entries * width as u64 / BUCKET_BYTES).max(4 * workers.count as u64);
        let buckets = wanted.min(most_buckets(memory, width));
        let dealer = Dealer::new(&self.store, buckets as usize, width, memory);
        EntryDealer {
            dealer,
            seed: depth + 1,
        }
    }
}

pub(super) struct EntryDealer {
    pub dealer: Dealer,
    seed: u64,
}

impl EntryDealer {
    #[inline(always)]
    pub fn push(&mut self, member: Member, key: &[u8], rest: &[u8]) -> Result<()> {
        let bucket = self.dealer.bucket_of(xxh3_64_with_seed(key, self.seed));
        self.dealer
            .push(bucket, [bytemuck::bytes_of(&member), key, rest])
    }
}
