//! Rates the puzzles that the solver has found to have one solution.

use super::results::MALFORMED_GROUP;
use super::{Analyzer, Detail, Results};
use crate::finding::{Code, Codes};
use crate::rate::Difficulty;
use crate::settings::Computed;
use crate::solve::Count;

/// A difficulty with its steps, if those are asked for; or why there is none.
type Outcome = Result<(Difficulty, Vec<String>), Code>;

impl Analyzer {
    /// Fills the columns of ratings for the records from `start` on, and gives their codes.
    pub(super) fn add_difficulties(&mut self, start: usize, results: &mut Results) {
        let Some(mut outcomes) = self.rate_selected().map(Vec::into_iter) else {
            return;
        };
        let (request, codes) = (&self.request, &mut results.verdicts.codes[start..]);
        for (rank, codes) in self.selected.ranks(codes.len()).zip(codes) {
            let outcome = (rank.and_then(|_| outcomes.next())).unwrap_or(Err(Code::NoSolution));
            if request.groups == Some(Computed::Rating) {
                results.groups.extend(&[group(&outcome, *codes).as_bytes()]);
            }
            if request.difficulties.is_none() {
                let difficulty = outcome.ok().map(|(difficulty, _)| difficulty);
                (results.difficulties).extend(request.ratings.then_some(difficulty));
                continue;
            }
            let Ok((difficulty, steps)) = outcome else {
                *codes |= Codes::when(outcome == Err(Code::Undecided), Code::Undecided);
                results.difficulties.push(None);
                continue;
            };
            let passes = (request.rating).is_none_or(|wanted| wanted.has(difficulty.rating));
            *codes |= Codes::when(!passes, Code::Rating);
            results.difficulties.push(Some(difficulty));
            if request.difficulties == Some(Detail::Steps) {
                results.steps.push(steps);
            }
        }
    }

    /// An outcome for each selected puzzle, if ratings are needed at all.
    fn rate_selected(&mut self) -> Option<Vec<Outcome>> {
        let (rater, selected) = (self.rater.as_mut()?, &self.selected);
        let ranks = 0..selected.indices.len();
        if !self.in_force.is_standard() {
            return Some(vec![Err(Code::UnsupportedRule); ranks.len()]);
        }
        // A model's samples repeat their puzzle, which is rated once.
        let is_repeat = |rank| rank > 0 && selected.puzzle(rank) == selected.puzzle(rank - 1);
        let is_rated = |&rank: &usize| selected.count(rank) == 1 && !is_repeat(rank);
        let puzzles = Vec::from_iter(
            ranks
                .clone()
                .filter(is_rated)
                .map(|rank| selected.puzzle(rank)),
        );
        let rated = if self.request.difficulties == Some(Detail::Steps) {
            Vec::from_iter(
                puzzles
                    .iter()
                    .map(|puzzle| rater.steps(puzzle, &self.alphabet)),
            )
        } else {
            let difficulties = rater.rate(&puzzles.concat()).into_iter();
            Vec::from_iter(difficulties.map(|one| Some((one?, Vec::new()))))
        };

        let (mut rated, mut outcomes) = (rated.into_iter(), Vec::with_capacity(ranks.len()));
        for rank in ranks {
            outcomes.push(match selected.counts[rank] {
                _ if is_repeat(rank) => Outcome::clone(&outcomes[rank - 1]),
                Count::Solutions(0) => Err(Code::NoSolution),
                Count::Solutions(1) => rated.next().flatten().ok_or(Code::Undecided),
                Count::Solutions(_) => Err(Code::MultipleSolutions),
                Count::Undecided => Err(Code::Undecided),
            });
        }
        Some(outcomes)
    }
}

/// A record's value of `@rating`.
fn group(outcome: &Outcome, codes: Codes) -> String {
    match outcome {
        Ok((difficulty, _)) => difficulty.rating.to_string(),
        Err(_) if codes.meets(Codes::MALFORMED) => MALFORMED_GROUP.into(),
        Err(code) => {
            let conflict = (codes & Codes::UNUSABLE).iter().next();
            format!("({})", conflict.unwrap_or(*code))
        }
    }
}
