//! Solving one [`Grid`].

use super::{Count, DEFAULT_BUDGET, Solver};
use crate::grid::{Grid, RuleSet};
use crate::simd::Backend;
use crate::support::error::{Error, Result};

/// What [`Grid::solve`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solved {
    /// A solution. There may be others; [`Grid::count_solutions`] tells.
    Solution(Grid),
    /// There is none.
    NoSolution,
    /// The default budget of search steps ran out.
    Undecided,
}

impl Grid {
    /// Counts solutions, stopping at `limit`. `None` means that the default budget of search steps
    /// ran out. A grid with a conflict has no solutions.
    ///
    /// ```
    /// let empty: sudokulint::Grid = "................".parse()?;
    /// assert_eq!(empty.count_solutions(2)?, Some(2));
    /// assert_eq!(empty.count_solutions(1000)?, Some(288));
    /// # Ok::<(), sudokulint::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the order is above 64.
    pub fn count_solutions(&self, limit: u64) -> Result<Option<u64>> {
        RuleSet::new(self.shape()).count_solutions(self, limit)
    }

    /// Looks for one solution.
    ///
    /// ```
    /// use sudokulint::{Grid, Solved};
    ///
    /// let puzzle: Grid = "1...34..2.4....1".parse()?;
    /// assert_eq!(puzzle.solve()?, Solved::Solution("1234341221434321".parse()?));
    /// # Ok::<(), sudokulint::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the order is above 64.
    pub fn solve(&self) -> Result<Solved> {
        RuleSet::new(self.shape()).solve(self)
    }
}

impl RuleSet {
    /// As [`Grid::count_solutions`], under these rules.
    ///
    /// # Errors
    /// When the grid has another shape, or its order is above 64.
    pub fn count_solutions(&self, grid: &Grid, limit: u64) -> Result<Option<u64>> {
        Ok(match self.solver(grid)?.count(grid.cells(), limit) {
            Count::Solutions(found) => Some(found),
            Count::Undecided => None,
        })
    }

    /// As [`Grid::solve`], under these rules.
    ///
    /// # Errors
    /// When the grid has another shape, or its order is above 64.
    pub fn solve(&self, grid: &Grid) -> Result<Solved> {
        let (mut counts, mut cells) = (Vec::new(), Vec::new());
        (self.solver(grid)?).count_batch(grid.cells(), 1, &mut counts, Some(&mut cells));
        Ok(match counts[0] {
            Count::Solutions(0) => Solved::NoSolution,
            Count::Solutions(_) => Solved::Solution(Grid::new(grid.shape(), cells)?),
            Count::Undecided => Solved::Undecided,
        })
    }

    fn solver(&self, grid: &Grid) -> Result<Solver> {
        let (shape, other) = (self.shape(), grid.shape());
        if shape != other {
            return Err(Error::invalid(format!(
                "these are the rules of a {shape}, not of a {other}"
            )));
        }
        Ok(Solver::new(shape, Backend::default(), DEFAULT_BUDGET)?.under(self))
    }
}
