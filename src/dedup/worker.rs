//! Settles buckets of entries. A record matches the first of its group, and goes on to the next
//! level only if it still lacks a match, or if a later record could match it there.

use super::Match;
use super::buckets::Bucket;
use super::groups::{Groups, Member};
use super::keys::Packing;
use super::matches::{Found, RangeDealer, Ranges};
use super::prover::Prover;
use super::resources::Workers;
use super::stage::{EntryDealer, Stage};
use super::store::Store;
use crate::canon::Canonicaliser;
use crate::simd::Backend;
use crate::support::error::Result;

/// One thread's share of a stage. Of its memory, a quarter each goes to the groups, to splitting,
/// to the matches and to the next stage.
pub(super) struct Worker<'a> {
    stage: &'a Stage,
    workers: &'a Workers<'a>,
    groups: Groups,
    /// The group of each of the bucket's leading entries, which saves looking it up twice.
    memberships: Vec<u32>,
    matches: RangeDealer,
    next: Option<Promoter>,
}

impl<'a> Worker<'a> {
    pub fn new(
        prover: &Prover<'a>,
        stage: &'a Stage,
        next: Option<&Stage>,
        store: &Store,
    ) -> Result<Self> {
        let workers = prover.workers;
        Ok(Self {
            stage,
            workers,
            groups: Groups::default(),
            memberships: Vec::new(),
            matches: RangeDealer::new(store, 0..prover.journal.len(), workers.memory_each() / 4),
            next: next
                .map(|next| Promoter::new(next, prover.backend, workers))
                .transpose()?,
        })
    }

    /// Returns the matches, and the next stage's buckets.
    pub fn run(mut self, buckets: impl Iterator<Item = Bucket>) -> Result<(Ranges, Vec<Bucket>)> {
        for bucket in buckets {
            self.settle(bucket, 0)?;
        }
        let passed_on = self.next.map(|next| next.out.dealer.finish()).transpose()?;
        Ok((self.matches.finish()?, passed_on.unwrap_or_default()))
    }

    /// Copies of one key make one group, so only a bucket with too many different keys is split.
    fn settle(&mut self, bucket: Bucket, depth: u64) -> Result<()> {
        let (stage, workers) = (self.stage, self.workers);
        let entries = bucket.bytes() / stage.width() as u64;
        if self.group(&bucket, entries)? {
            return self.judge_all(&bucket);
        }
        let mut parts = stage.dealer(entries, depth + 1, workers);
        bucket.each_page(|page| {
            for (member, key, rest) in stage.entries(page) {
                parts.push(member, key, rest)?;
            }
            workers.poll()
        })?;
        for part in parts.dealer.finish()? {
            self.settle(part, depth + 1)?;
        }
        Ok(())
    }

    /// Groups the entries, and says whether they fitted.
    fn group(&mut self, bucket: &Bucket, entries: u64) -> Result<bool> {
        let key = self.stage.packing.grid();
        let bytes_each = Groups::bytes_each(key) + size_of::<u32>();
        let most = (self.workers.memory_each() / 4 / bytes_each).clamp(4, 1 << 30);
        let capacity = entries.min(most as u64) as usize;
        self.groups.reset(capacity, key);
        self.memberships.clear();
        self.memberships.reserve_exact(capacity);
        bucket.all_pages(|page| {
            self.workers.poll()?;
            for (member, key, _) in self.stage.entries(page) {
                match self.groups.insert(key, member) {
                    Some(group) if self.memberships.len() < capacity => {
                        self.memberships.push(group as u32)
                    }
                    Some(_) => {}
                    None => return Ok(false),
                }
            }
            Ok(true)
        })
    }

    fn judge_all(&mut self, bucket: &Bucket) -> Result<()> {
        self.next.iter_mut().for_each(Promoter::forget);
        let mut index = 0;
        bucket.each_page(|page| {
            for (member, key, rest) in self.stage.entries(page) {
                let group = match self.memberships.get(index) {
                    Some(&group) => group as usize,
                    None => self.groups.find(key).expect("every key has been grouped"),
                };
                self.judge(group, member, key, rest)?;
                index += 1;
            }
            self.workers.poll()
        })
    }

    #[inline(always)]
    fn judge(&mut self, group: usize, mut member: Member, key: &[u8], rest: &[u8]) -> Result<()> {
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
    packing: Packing,
    /// Unless the keys are the grids themselves.
    canonicaliser: Option<Canonicaliser>,
    out: EntryDealer,
    cells: Vec<u8>,
    form: Vec<u8>,
    /// Recent groups and their next key, which all their members share.
    recent: [(Option<usize>, Vec<u8>); 256],
}

impl Promoter {
    fn new(stage: &Stage, backend: Backend, workers: &Workers) -> Result<Self> {
        Ok(Self {
            level: stage.level,
            packing: stage.packing,
            canonicaliser: (stage.level.is_by_minlex())
                .then(|| Canonicaliser::new(stage.packing.shape, backend))
                .transpose()?,
            out: stage.dealer(stage.entries, 0, workers),
            cells: Vec::new(),
            form: vec![0; stage.packing.shape.cell_count()],
            recent: std::array::from_fn(|_| (None, Vec::new())),
        })
    }

    /// To be called when the groups are numbered anew.
    fn forget(&mut self) {
        self.recent.iter_mut().for_each(|(group, _)| *group = None);
    }

    fn promote(&mut self, group: usize, member: Member, key: &[u8], solution: &[u8]) -> Result<()> {
        let (grid, rest) = match self.level.is_by_solution() {
            true if !member.has_any(Member::SOLVED) => return Ok(()),
            true => (solution, &[][..]),
            false => (key, solution),
        };
        let Some(canonicaliser) = &mut self.canonicaliser else {
            return self.out.push(member, grid, rest);
        };
        let (known, next_key) = &mut self.recent[group % 256];
        if known.replace(group) != Some(group) {
            self.packing.unpack(grid, &mut self.cells);
            canonicaliser.minlex(&self.cells, &mut self.form);
            next_key.clear();
            self.packing.pack(&self.form, next_key);
        }
        self.out.push(member, next_key, rest)
    }
}
