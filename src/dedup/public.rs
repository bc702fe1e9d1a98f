//! The canonical form of one [`Grid`].

use crate::grid::Grid;
use crate::rules::{Conflict, any_conflict};
use crate::settings::Match;
use crate::simd::Backend;
use crate::solve::DEFAULT_BUDGET;
use crate::support::error::{Error, Result};

impl Grid {
    /// The canonical form. Two Sudoku are isomorphic, and two Latin squares isotopic, exactly when
    /// their forms are equal.
    ///
    /// For Sudoku of orders 4, 6 and 9 it is the minlex form: the smallest grid, reading a blank as
    /// 0, that this one turns into by relabelling symbols, reordering bands, stacks and the lines
    /// within them, and transposing if the boxes are square.
    ///
    /// ```
    /// use sudokulint::Grid;
    ///
    /// let grid: Grid = "3...........2..3".parse()?;
    /// let turned: Grid = "1..4........4...".parse()?;
    /// assert_eq!(grid.canonical()?, turned.canonical()?);
    /// # Ok::<(), sudokulint::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the grid has a conflict, is neither a Sudoku up to order 25 nor a Latin square up to
    /// order 32, or takes more than the default budget of steps.
    pub fn canonical(&self) -> Result<Self> {
        let (shape, cells) = (self.shape(), self.cells());
        let mut equivalence =
            Match::Isomorphic.equivalence(shape, Backend::SCALAR, DEFAULT_BUDGET)?;
        if let Some(Conflict {
            cells: [_, index], ..
        }) = any_conflict(shape, cells)
        {
            return Err(Error::invalid(format!(
                "a grid with a conflict has no canonical form: {} at {} is a repeat",
                cells[index],
                shape.cell(index)
            )));
        }
        let mut form = vec![0; cells.len()];
        if !equivalence.form(cells, &mut form) {
            return Err(Error::invalid(format!(
                "the canonical form was not found within {DEFAULT_BUDGET} steps"
            )));
        }
        Self::new(shape, form)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conflicts_and_large_grids_are_errors() {
        let error = |text: &str| {
            text.parse::<Grid>()
                .unwrap()
                .canonical()
                .unwrap_err()
                .to_string()
        };
        assert!(error("1..1............").contains("1 at r1c4"));
        assert!(error("2...........2...").contains("2 at r4c1"));
        assert!(error("3....3..........").contains("3 at r2c2"));
        assert!(error(&".".repeat(30 * 30)).contains("Sudoku up to order 25"));
    }
}
