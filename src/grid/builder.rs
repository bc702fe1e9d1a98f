//! The public way to make a [`RuleSet`].

use super::{Flaw, PartKind, RegionMap, Rule, RuleSet, UNCAGED};
use crate::support::error::{Error, Result};

/// Cells are given by their indices in row order, from 0.
impl RuleSet {
    /// Adds a named rule.
    ///
    /// # Errors
    /// When the rule is not defined at this order.
    pub fn with_rule(mut self, rule: Rule) -> Result<Self> {
        self.add(rule)?;
        Ok(self)
    }

    /// Replaces the boxes by jigsaw regions, given as one label a cell: `1122132213343444`. For an
    /// order that has no boxes, start from a Latin square's shape.
    ///
    /// # Errors
    /// When a region has not as many cells as a row, or there are regions already.
    pub fn with_regions(mut self, map: &str) -> Result<Self> {
        self.add_regions(map.parse::<RegionMap>()?.labels())?;
        Ok(self)
    }

    /// Adds a cage: its cells differ, and add up to `sum` unless that is 0.
    ///
    /// # Errors
    /// When it is empty, leaves the grid, or overlaps another.
    pub fn with_cage(mut self, sum: u16, cells: &[usize]) -> Result<Self> {
        let (number, shape) = (self.parts_of(PartKind::Cage).count() + 1, self.shape());
        let mut labels = vec![UNCAGED; shape.cell_count()];
        Flaw::label_cells(
            &mut labels,
            ("cage", number),
            0,
            cells.iter().copied().map(Some),
            shape,
        )?;
        self.add_cages(&labels, |_, _| Some(sum))?;
        Ok(self)
    }

    /// Lets a cell hold only these symbols, which count from 1.
    ///
    /// # Errors
    /// When the grid has no such cell.
    pub fn with_marks(mut self, cell: usize, symbols: &[u8]) -> Result<Self> {
        if cell >= self.shape().cell_count() {
            return Err(Error::invalid(format!(
                "a {} has no cell {cell}",
                self.shape()
            )));
        }
        self.add_marks(|other, symbol| other != cell || symbols.contains(&symbol));
        Ok(self)
    }
}
