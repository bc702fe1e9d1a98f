//! Settles buckets of entries. A record matches the first of its group, and goes on to the next
//! level only if it still lacks a match, or if a later record could match it there.

use super::buckets::Bucket;
use super::equivalence::Equivalence;
use super::groups::{Groups, Member};
use super::matches::{Found, RangeDealer, Ranges};
use super::promoter::Promoter;
use super::prover::Prover;
use super::resources::Workers;
use super::stage::Stage;
use super::store::Store;
use super::undecided::Undecided;
use crate::support::error::Result;

/// One thread's share of a stage. Of its memory, a quarter each goes to the groups, to splitting,
/// to the matches and to the next stage.
pub(super) struct Worker<'a> {
    stage: &'a Stage,
    workers: &'a Workers<'a>,
    equivalence: Box<dyn Equivalence>,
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
            equivalence: prover.equivalence(stage)?,
            groups: Groups::default(),
            memberships: Vec::new(),
            matches: RangeDealer::new(store, 0..prover.journal.len(), workers.memory_each() / 4),
            next: next.map(|next| Promoter::new(prover, next)).transpose()?,
        })
    }

    /// Returns the matches, and what the next stage starts from.
    pub fn run(
        mut self,
        buckets: impl Iterator<Item = Bucket>,
    ) -> Result<(Ranges, (Vec<Bucket>, Undecided))> {
        for bucket in buckets {
            self.settle(bucket, 0)?;
        }
        let passed_on = self.next.map(Promoter::finish).transpose()?;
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
            if !member.has_any(want) {
                continue;
            }
            let other = self.groups.earlier(group, overlap, member);
            if other.is_some() || self.is_undecided(key) {
                member.clear(want);
                self.matches.push(Found {
                    id: member.origin().id,
                    other: other.unwrap_or(member).origin(),
                    level: self.stage.level,
                    overlap,
                    is_undecided: other.is_none(),
                    positions: [member.position(), other.unwrap_or(member).position()],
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
            // One form may take seconds.
            self.workers.poll()?;
        }
        Ok(())
    }

    #[inline(always)]
    fn is_undecided(&mut self, key: &[u8]) -> bool {
        !self.stage.undecided.is_empty() && {
            let mut cells = Vec::new();
            self.stage.packing.unpack(key, &mut cells);
            (self.stage.undecided).may_hold(&cells, &mut *self.equivalence)
        }
    }
}
