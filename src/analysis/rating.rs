//! Rates the puzzles that the solver has found to have one solution.

use super::results::MALFORMED_GROUP;
use super::{Analyzer, Detail, Results};
use crate::finding::{Code, Codes};
use crate::settings::Computed;
use crate::solve::Count;

impl Analyzer {
    /// Fills the columns of ratings for the records from `start` on, and gives their codes.
    pub(super) fn add_difficulties(&mut self, start: usize, results: &mut Results) {
        let (Some(rater), selected, request) = (&mut self.rater, &self.selected, &self.request)
        else {
            return;
        };
        // A model's samples repeat their puzzle, which is rated once.
        let is_unique = |rank: usize| selected.counts[rank] == Count::Solutions(1);
        let is_repeat =
            |rank: usize| rank > 0 && selected.puzzle(rank) == selected.puzzle(rank - 1);
        let mut puzzles = Vec::with_capacity(selected.cells.len());
        for rank in (0..selected.indices.len()).filter(|&rank| is_unique(rank) && !is_repeat(rank))
        {
            puzzles.extend_from_slice(selected.puzzle(rank));
        }
        let explains = request.difficulties == Some(Detail::Steps);
        let mut rated = match explains {
            true => puzzles
                .chunks(selected.cell_count)
                .map(|puzzle| rater.steps(puzzle, &self.alphabet))
                .collect(),
            false => Vec::from_iter(
                rater
                    .rate(&puzzles)
                    .into_iter()
                    .map(|one| Some((one?, Vec::new()))),
            ),
        }
        .into_iter();

        let (codes, mut last) = (&mut results.verdicts.codes[start..], None);
        for (rank, codes) in selected.ranks(codes.len()).zip(codes) {
            if rank.is_some_and(|rank| is_unique(rank) && !is_repeat(rank)) {
                last = rated.next().flatten();
            }
            let outcome = match (rank.map(|rank| selected.counts[rank]), &last) {
                (Some(Count::Solutions(1)), Some(rated)) => Ok(rated),
                (Some(Count::Solutions(1) | Count::Undecided), _) => Err(Code::Undecided),
                (Some(Count::Solutions(2..)), _) => Err(Code::MultipleSolutions),
                (Some(Count::Solutions(0)) | None, _) => Err(Code::NoSolution),
            };
            if request.groups == Some(Computed::Rating) {
                let group = match outcome {
                    Ok((difficulty, _)) => difficulty.rating.to_string(),
                    Err(_) if codes.meets(Codes::MALFORMED) => MALFORMED_GROUP.into(),
                    Err(code) => format!("({code})"),
                };
                results.groups.extend(&[group.as_bytes()]);
            }
            if request.difficulties.is_some() {
                let difficulty = outcome.ok().map(|&(difficulty, _)| difficulty);
                let is_outside = (request.rating.zip(difficulty))
                    .is_some_and(|(wanted, found)| !wanted.has(found.rating));
                *codes |= Codes::when(is_outside, Code::Rating)
                    | Codes::when(matches!(outcome, Err(Code::Undecided)), Code::Undecided);
                results.difficulties.push(difficulty);
                (results.steps).extend(
                    outcome
                        .ok()
                        .filter(|_| explains)
                        .map(|(_, steps)| steps.clone()),
                );
            }
        }
    }
}
