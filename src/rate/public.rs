//! Rating one [`Grid`].

use super::{Difficulty, Rater};
use crate::grid::Grid;
use crate::simd::Backend;
use crate::solve::DEFAULT_BUDGET;
use crate::support::error::Result;

/// What [`Grid::rate`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rated {
    /// The puzzle has exactly one solution, and is this hard.
    Difficulty(Difficulty),
    /// It has none.
    NoSolution,
    /// It has several.
    MultipleSolutions,
    /// The default budget of steps ran out.
    Undecided,
}

impl Grid {
    /// Rates the puzzle on the scale of Sudoku Explainer 1.2.1. A grid with a conflict has no solution.
    ///
    /// ```
    /// use sudokulint::{Grid, Rated};
    ///
    /// let puzzle: Grid = "..5...3..6..5..9.8.3....7.......1...34..9..7..6....4...7.9.......8..5.2.....4..1.".parse()?;
    /// let Rated::Difficulty(difficulty) = puzzle.rate()? else { panic!("no proper puzzle") };
    /// assert_eq!((difficulty.rating(), difficulty.technique()), (4.2, "XY-wing"));
    /// # Ok::<(), sudokulint::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the grid is no 9×9 Sudoku.
    pub fn rate(&self) -> Result<Rated> {
        let mut rater = Rater::new(self.shape(), Backend::default(), DEFAULT_BUDGET)?;
        Ok(match self.count_solutions(2)? {
            Some(0) => Rated::NoSolution,
            Some(1) => rater.rate(self.cells())[0].map_or(Rated::Undecided, Rated::Difficulty),
            Some(_) => Rated::MultipleSolutions,
            None => Rated::Undecided,
        })
    }
}
