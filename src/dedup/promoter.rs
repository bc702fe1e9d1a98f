//! Gives entries their key for the next stage.

use super::Match;
use super::buckets::Bucket;
use super::equivalence::Equivalence;
use super::groups::Member;
use super::keys::Packing;
use super::prover::Prover;
use super::stage::{EntryDealer, Stage};
use super::undecided::Undecided;
use crate::support::error::Result;

pub(super) struct Promoter {
    level: Match,
    packing: Packing,
    equivalence: Box<dyn Equivalence>,
    out: EntryDealer,
    undecided: Undecided,
    cells: Vec<u8>,
    form: Vec<u8>,
    /// Recent groups and their next key, which all their members share.
    recent: [(Option<usize>, Vec<u8>); 256],
}

impl Promoter {
    pub fn new(prover: &Prover<'_>, stage: &Stage) -> Result<Self> {
        Ok(Self {
            level: stage.level,
            packing: stage.packing,
            equivalence: prover.equivalence(stage)?,
            out: stage.dealer(stage.entries, 0, prover.workers),
            undecided: Undecided::default(),
            cells: Vec::new(),
            form: vec![0; stage.packing.shape.cell_count()],
            recent: std::array::from_fn(|_| (None, Vec::new())),
        })
    }

    /// To be called when the groups are numbered anew.
    pub fn forget(&mut self) {
        self.recent.iter_mut().for_each(|(group, _)| *group = None);
    }

    pub fn promote(
        &mut self,
        group: usize,
        member: Member,
        key: &[u8],
        solution: &[u8],
    ) -> Result<()> {
        let (grid, rest) = match self.level {
            level if !level.is_by_solution() => (key, solution),
            _ if !member.has_any(Member::SOLVED) => return Ok(()),
            Match::ExactSolution => return self.out.push(member, solution, &[]),
            _ => (solution, &[][..]),
        };
        let (known, next_key) = &mut self.recent[group % 256];
        if known.replace(group) != Some(group) {
            self.packing.unpack(grid, &mut self.cells);
            if !self.equivalence.form(&self.cells, &mut self.form) {
                // The grid is one of its class too, so it can give no false match.
                self.form.copy_from_slice(&self.cells);
                self.undecided.insert(&self.cells, &mut *self.equivalence);
            }
            next_key.clear();
            self.packing.pack(&self.form, next_key);
        }
        self.out.push(member, next_key, rest)
    }

    pub fn finish(self) -> Result<(Vec<Bucket>, Undecided)> {
        Ok((self.out.dealer.finish()?, self.undecided))
    }
}
