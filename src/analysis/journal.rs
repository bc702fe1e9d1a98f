//! Results that wait in a spool. They keep the columns that a check and its files use.

use bytemuck::{cast_slice as bytes, pod_collect_to_vec as values};

use super::Results;
use crate::rate::{Difficulty, Rating};
use crate::rules::Verdicts;
use crate::support::error::Result;
use crate::support::spool::{self, Spool, next_frame};

impl Results {
    pub fn store(&self, journal: &mut Spool) -> Result<()> {
        let ratings = Vec::from_iter(self.ratings().map(|rating| Some(rating?.0)));
        let grids = (&self.solutions, &self.keys, &self.cells);
        let numbers = (ratings, &self.counts, &self.digests, &self.draws);
        let rest = spool::encode(&(&self.findings, &self.groups, grids, numbers))?;
        [
            &rest,
            bytes(&self.verdicts.codes),
            bytes(&self.verdicts.clues),
            bytes(&self.lines),
            bytes(&self.hashes),
            bytes(&self.raw_ends),
            &self.raw,
        ]
        .into_iter()
        .try_for_each(|frame| journal.push(frame))
    }

    pub fn load(frames: &mut impl Iterator<Item = Result<Vec<u8>>>) -> Result<Self> {
        let mut next = || next_frame(frames);
        let (findings, groups, (solutions, keys, cells), numbers) = spool::decode(&next()?)?;
        let (ratings, counts, digests, draws): (Vec<Option<u8>>, _, _, _) = numbers;
        let difficulty = |tenths| Difficulty {
            rating: Rating(tenths),
            ..Difficulty::NONE
        };
        let (codes, clues) = (values(&next()?), values(&next()?));
        Ok(Self {
            verdicts: Verdicts { codes, clues }.into(),
            lines: values(&next()?),
            hashes: values(&next()?),
            raw_ends: values(&next()?),
            raw: next()?.into(),
            difficulties: ratings.iter().map(|one| one.map(difficulty)).collect(),
            findings,
            groups,
            solutions,
            keys,
            cells,
            counts,
            digests,
            draws,
            ..Self::default()
        })
    }
}
