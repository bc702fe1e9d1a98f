//! The difficulty of a 9×9 Sudoku, on the scale of Sudoku Explainer 1.2.1.
//!
//! ```text
//! puzzles ─ lanes, up to 2.3 ─▶ the rest, one by one ─ path ─▶ difficulty
//!                                   board ─ each family of techniques ─▶ deductions
//! ```
//!
//! Puzzles must have exactly one solution. The rater is never told it.

mod aligned;
mod bits;
mod board;
mod chains;
mod frame;
mod grave;
mod lanes;
mod locked;
mod loops;
mod path;
mod public;
mod scale;
mod search;
mod sieve;
mod singles;
mod subsets;
#[cfg(test)]
mod tests;
mod wings;
mod wording;

use crate::canon::Minlexer;
use crate::grid::{Alphabet, RuleSet, Shape};
use crate::simd::Backend;
use crate::support::error::{Error, Result};

use board::{Board, CELLS};
use path::Path;
pub use public::Rated;
pub use scale::Difficulty;
pub(crate) use scale::{Rating, RatingRange};
use search::{Deduction, Search};
use wording::Wording;

/// Rates puzzles. It owns scratch space, so each thread needs its own.
pub(crate) struct Rater {
    budget: u64,
    /// The rater gives up on a puzzle once it is known to be harder.
    ceiling: Rating,
    steps_taken: u64,
    minlexer: Minlexer,
    search: Search,
}

impl Rater {
    pub fn new(shape: Shape, backend: Backend, budget: u64) -> Result<Self> {
        if shape != Shape::CLASSIC {
            return Err(Error::invalid(format!(
                "only 9×9 Sudoku is rated, not a {shape}"
            )));
        }
        Ok(Self {
            budget,
            ceiling: Rating::MAX,
            steps_taken: 0,
            minlexer: Minlexer::classic(backend),
            search: Search::new(backend),
        })
    }

    pub fn up_to(self, ceiling: Rating) -> Self {
        Self { ceiling, ..self }
    }

    /// The steps that all puzzles so far have taken.
    pub fn steps_taken(&self) -> u64 {
        self.steps_taken
    }

    /// Rates grids that lie back to back. One has no difficulty if the budget runs out, or above
    /// the ceiling.
    pub fn rate(&mut self, puzzles: &[u8]) -> Vec<Option<Difficulty>> {
        let puzzles = puzzles.as_chunks::<CELLS>().0;
        let mut easy = vec![Difficulty::NONE; puzzles.len()];
        let stalled = lanes::rate(self.search.backend, puzzles, &mut easy);
        let mut all: Vec<_> = easy.iter().copied().map(Some).collect();
        for (index, digits) in stalled {
            let path = Path::after_lanes(&puzzles[index], Board::with_digits(&digits), easy[index]);
            all[index] = path.solve(self, None);
            self.steps_taken += self.budget - self.search.steps_left;
        }
        all.iter_mut()
            .for_each(|one| *one = one.filter(|one| one.rating <= self.ceiling));
        all
    }

    /// The same for one puzzle, with each step in words.
    pub fn steps(
        &mut self,
        puzzle: &[u8],
        alphabet: &Alphabet,
    ) -> Option<(Difficulty, Vec<String>)> {
        let mut steps = Vec::new();
        let difficulty = self.explain(puzzle, |step| steps.push(Wording(alphabet).step(step)))?;
        Some((difficulty, steps))
    }

    fn explain(&mut self, puzzle: &[u8], mut take: impl FnMut(&Deduction)) -> Option<Difficulty> {
        Path::new(puzzle).solve(self, Some(&mut take))
    }
}

/// The scale has no techniques for a variant's rules.
pub(crate) fn refuse_variant(rules: &RuleSet) -> Result<()> {
    match rules.is_standard() {
        true => Ok(()),
        false => Err(Error::invalid(
            "variants are not rated; leave out --rules and --regions",
        )),
    }
}
