//! What records are matched by: the keys that are written out or drawn from, and the matcher's.

use super::identity::Identity;
use super::{Analyzer, Results};
use crate::dedup::{Keyed, Keys};
use crate::finding::Code;
use crate::input::Batch;

impl Analyzer {
    /// A record whose form is not found within the budget has no key, and is undecided.
    pub(super) fn add_keys(&mut self, batch: &Batch<'_>, start: usize, results: &mut Results) {
        let (Some(level), Some(equivalence)) = (self.request.keys, &mut self.keyed_by) else {
            return;
        };
        let (selected, digest) = (&self.selected, self.in_force.digest());
        let mut form = vec![0; selected.cell_count];
        let mut drawer = (self.request.seed).map(|seed| (Identity::new(&self.in_force), seed));
        (results.digests).extend(std::iter::repeat_n(digest, batch.len()));
        for (rank, codes) in selected
            .ranks(batch.len())
            .zip(&mut results.verdicts.codes[start..])
        {
            let key = rank.and_then(|rank| {
                if digest.is_some() {
                    return Some(selected.puzzle(rank));
                }
                let grid =
                    (selected.matched_solution(rank, level)).unwrap_or(selected.puzzle(rank));
                if equivalence.form(grid, &mut form) {
                    return Some(&form[..]);
                }
                *codes |= Code::Undecided.into();
                None
            });
            match &mut drawer {
                Some((identity, seed)) => {
                    // Its solution may be that of a record in any part.
                    let key = key.filter(|_| !codes.has(Code::Undecided));
                    (results.draws).push(key.map(|key| identity.draw(key, *seed)))
                }
                None => results.keys.push(key),
            }
        }
    }

    pub(super) fn add_to_match(&mut self, batch: &Batch<'_>, start: usize, results: &mut Results) {
        let (Some(level), Some(equivalence)) = (self.request.matching, &mut self.matched_by) else {
            return;
        };
        let (selected, shape, digest) =
            (&self.selected, batch.notation.shape, self.in_force.digest());
        let all = &mut results.to_match;
        let is_alike =
            |keys: &Keys| keys.shape() == shape && keys.are_variants() == digest.is_some();
        let index = all.iter().position(is_alike).unwrap_or(all.len());
        all.extend((index == all.len()).then(|| Keys::new(level, shape, digest.is_some())));
        let records = selected
            .indices
            .iter()
            .enumerate()
            .map(|(rank, &index)| Keyed {
                index: (start + index) as u32,
                line: batch.lines[index],
                solution: selected.matched_solution(rank, level),
            });
        match digest {
            Some(digest) => all[index].extend_variants(records, &selected.cells, digest),
            None => all[index].extend(records, &selected.cells, &mut **equivalence),
        }
    }
}
