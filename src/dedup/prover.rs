//! Proves matches among the suspects, one level after another.
//!
//! At each level, entries are dealt into buckets by a hash of their key, and each bucket is grouped
//! by the key itself. A record matches the first of its group. It goes on to the next level only
//! if it still lacks a match, or if a later record could match it there.
//!
//! ```text
//! Exact        | member | cells              | solution |
//! Isomorphic   | member | minlex of cells    | solution |
//! Solution     | member | minlex of solution |
//! ```

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Match;
use super::buckets::{Bucket, Dealer};
use super::groups::{Groups, Member};
use super::journal::{Chunk, Journal};
use super::keys::Layout;
use super::matches::{Found, Ranges, Sorter};
use super::resources::Crew;
use super::sieve::Suspects;
use super::store::Store;
use crate::canon::Canonicaliser;
use crate::error::Result;
use crate::simd::Backend;

const MEMBER: usize = size_of::<Member>();
/// The bytes of the journal that are read at once.
const SPAN: usize = 64 << 10;
/// The size that buckets aim for: their groups then fit the second-level cache.
const BUCKET_BYTES: u64 = 256 << 10;
/// Smaller pages would cost more in system calls than dealing twice does.
const MIN_PAGE: usize = 8 << 10;

pub(super) struct Prover<'a> {
    pub journal: &'a Journal,
    pub suspects: &'a Suspects,
    pub within: bool,
    pub backend: Backend,
    pub crew: &'a Crew<'a>,
}

/// One level of matching, for one shape.
struct Stage {
    level: Match,
    layout: Layout,
    store: Store,
    /// A bound on the number of entries.
    entries: u64,
}

impl Stage {
    fn width(&self) -> usize {
        let solution_only = self.level == Match::Solution;
        MEMBER
            + if solution_only {
                self.layout.grid()
            } else {
                self.layout.grids()
            }
    }

    /// The member, key and rest of each entry.
    #[inline(always)]
    fn entries<'a>(&self, page: &'a [u8]) -> impl Iterator<Item = (Member, &'a [u8], &'a [u8])> {
        let key = self.layout.grid();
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
    fn dealer(&self, entries: u64, depth: u64, crew: &Crew) -> EntryDealer {
        let (width, memory) = (self.width(), crew.memory_each() / 4);
        let wanted = (entries * width as u64 / BUCKET_BYTES).max(4 * crew.workers as u64);
        let buckets = wanted.min((memory / width.max(MIN_PAGE)).clamp(4, 256) as u64);
        let dealer = Dealer::new(&self.store, buckets as usize, width, memory);
        EntryDealer {
            dealer,
            seed: depth + 1,
        }
    }
}

struct EntryDealer {
    dealer: Dealer,
    seed: u64,
}

impl EntryDealer {
    #[inline(always)]
    fn push(&mut self, member: Member, key: &[u8], rest: &[u8]) -> Result<()> {
        let bucket = self.dealer.bucket_of(xxh3_64_with_seed(key, self.seed));
        self.dealer
            .push(bucket, [bytemuck::bytes_of(&member), key, rest])
    }
}

impl Prover<'_> {
    pub fn prove(&self) -> Result<Ranges> {
        let (mut matches, match_store) = (Ranges::default(), self.crew.memory.store());
        for layout in self.journal.layouts() {
            let chunks = self
                .journal
                .chunks()
                .iter()
                .filter(|chunk| chunk.layout == layout);
            let count = |chunk: &Chunk| self.suspects.among(chunk.positions.clone()).count() as u64;
            let entries = chunks.clone().map(count).sum();
            let mut stages = (Match::ALL
                .iter()
                .take_while(|&&level| level <= layout.level))
            .map(|&level| Stage {
                level,
                layout,
                entries,
                store: self.crew.memory.store(),
            })
            .peekable();
            let Some(first) = stages.peek() else { continue };
            let mut buckets = self.gather(first, chunks)?;
            while let Some(stage) = stages.next() {
                let next = stages.peek();
                let results = self
                    .crew
                    .share(std::mem::take(&mut buckets).into_iter(), |jobs| {
                        Worker::new(self, &stage, next, &match_store)?.run(jobs)
                    })?;
                for (found, passed_on) in results {
                    matches.merge(found);
                    Bucket::merge(&mut buckets, passed_on);
                }
            }
        }
        Ok(matches)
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
        let span = SPAN.div_ceil(stage.layout.record()) as u64;
        let dealt = self.crew.share(chunks, |chunks| {
            let (mut out, mut buffer) = (stage.dealer(stage.entries, 0, self.crew), Vec::new());
            for chunk in chunks {
                let flags = if chunk.reference {
                    Member::REFERENCE
                } else {
                    wants
                };
                let mut left = chunk.positions.clone();
                while let Some(start) = self.suspects.among(left.clone()).next() {
                    self.crew.poll()?;
                    left.start = left.end.min(start + span);
                    let record = chunk.read(start..left.start, &mut buffer)?;
                    for position in self.suspects.among(start..left.start) {
                        let (origin, grids) = record(position);
                        let (cells, solution) = grids.split_at(stage.layout.grid());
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

/// One thread's share of a stage. Of its memory, a quarter each goes to the groups, to splitting,
/// to the matches and to the next stage.
struct Worker<'a> {
    stage: &'a Stage,
    crew: &'a Crew<'a>,
    groups: Groups,
    matches: Sorter,
    next: Option<Promoter>,
}

impl<'a> Worker<'a> {
    fn new(
        prover: &Prover<'a>,
        stage: &'a Stage,
        next: Option<&Stage>,
        store: &Store,
    ) -> Result<Self> {
        let crew = prover.crew;
        Ok(Self {
            stage,
            crew,
            groups: Groups::default(),
            matches: Sorter::new(store, 0..prover.journal.len(), crew.memory_each() / 4),
            next: next
                .map(|next| Promoter::new(next, prover.backend, crew))
                .transpose()?,
        })
    }

    /// Returns the matches, and the next stage's buckets.
    fn run(mut self, buckets: impl Iterator<Item = Bucket>) -> Result<(Ranges, Vec<Bucket>)> {
        for bucket in buckets {
            self.settle(bucket, 0)?;
        }
        let passed_on = self.next.map(|next| next.out.dealer.finish()).transpose()?;
        Ok((self.matches.finish()?, passed_on.unwrap_or_default()))
    }

    /// Copies of one key make one group, so only a bucket with too many different keys is split.
    fn settle(&mut self, bucket: Bucket, depth: u64) -> Result<()> {
        let (stage, crew, key) = (self.stage, self.crew, self.stage.layout.grid());
        let entries = bucket.bytes() / stage.width() as u64;
        let most_groups = (crew.memory_each() / 4 / Groups::bytes_each(key)).clamp(4, 1 << 30);
        self.groups
            .reset(entries.min(most_groups as u64) as usize, key);
        let fits = bucket.all_pages(|page| {
            crew.poll()?;
            Ok(stage
                .entries(page)
                .all(|(member, key, _)| self.groups.insert(key, member)))
        })?;
        if fits {
            self.next.iter_mut().for_each(Promoter::forget);
            return bucket.each_page(|page| {
                crew.poll()?;
                stage
                    .entries(page)
                    .try_for_each(|(member, key, rest)| self.judge(member, key, rest))
            });
        }
        let mut parts = stage.dealer(entries, depth + 1, crew);
        bucket.each_page(|page| {
            crew.poll()?;
            stage
                .entries(page)
                .try_for_each(|(member, key, rest)| parts.push(member, key, rest))
        })?;
        drop(bucket);
        parts
            .dealer
            .finish()?
            .into_iter()
            .try_for_each(|part| self.settle(part, depth + 1))
    }

    #[inline(always)]
    fn judge(&mut self, mut member: Member, key: &[u8], rest: &[u8]) -> Result<()> {
        let group = self
            .groups
            .find(key)
            .expect("the first pass inserted every key");
        for (overlap, want) in [(false, Member::WANTS_WITHIN), (true, Member::WANTS_OVERLAP)] {
            if member.has_any(want)
                && let Some(other) = self.groups.earlier(group, overlap, member)
            {
                member.clear(want);
                self.matches.push(Found {
                    id: member.origin().id,
                    other: other.origin(),
                    level: self.stage.level,
                    overlap,
                    positions: [member.position(), other.position()],
                })?;
            }
        }
        let Some(next) = &mut self.next else {
            return Ok(());
        };
        // The first of a group stands for the rest, unless it lacks the solution that they have.
        let stood_for = self
            .groups
            .earlier(group, member.has_any(Member::REFERENCE), member)
            .is_some_and(|first| first.has_any(Member::SOLVED) || !member.has_any(Member::SOLVED));
        if !stood_for || member.has_any(Member::WANTS_WITHIN | Member::WANTS_OVERLAP) {
            next.promote(group, member, key, rest)?;
        }
        Ok(())
    }
}

/// Gives entries their key for the next stage.
struct Promoter {
    level: Match,
    layout: Layout,
    canonicaliser: Canonicaliser,
    out: EntryDealer,
    cells: Vec<u8>,
    form: Vec<u8>,
    /// Recent groups and their next key, which all their members share.
    recent: [(Option<usize>, Vec<u8>); 256],
}

impl Promoter {
    fn new(stage: &Stage, backend: Backend, crew: &Crew) -> Result<Self> {
        Ok(Self {
            level: stage.level,
            layout: stage.layout,
            canonicaliser: Canonicaliser::new(stage.layout.shape, backend)?,
            out: stage.dealer(stage.entries, 0, crew),
            cells: Vec::new(),
            form: vec![0; stage.layout.shape.cell_count()],
            recent: std::array::from_fn(|_| (None, Vec::new())),
        })
    }

    /// To be called when the groups are numbered anew.
    fn forget(&mut self) {
        self.recent.iter_mut().for_each(|(group, _)| *group = None);
    }

    fn promote(&mut self, group: usize, member: Member, key: &[u8], solution: &[u8]) -> Result<()> {
        let (grid, rest) = match self.level {
            Match::Solution if !member.has_any(Member::SOLVED) => return Ok(()),
            Match::Solution => (solution, &[][..]),
            _ => (key, solution),
        };
        let (known, next_key) = &mut self.recent[group % 256];
        if known.replace(group) != Some(group) {
            self.layout.unpack(grid, &mut self.cells);
            self.canonicaliser.minlex(&self.cells, &mut self.form);
            next_key.clear();
            self.layout.pack(&self.form, next_key);
        }
        self.out.push(member, next_key, rest)
    }
}
