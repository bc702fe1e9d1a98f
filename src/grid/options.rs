//! What the user says about the grids, before any file is seen.

use super::{Alphabet, CommonRules, Kind, RegionMap, Shape, parse_symbols, squarest_box_rows};
use crate::support::error::{Error, Result};

/// `--kind`, `--size`, `--box`, `--symbols`, `--blank` and the rules. What is left out is detected.
#[derive(Clone, Debug, Default)]
pub(crate) struct GridOptions {
    pub kind: Kind,
    pub size: Option<usize>,
    /// Each record has its own order. The box and the symbols are then for the order that they fit.
    pub is_mixed: bool,
    pub restores_zeros: bool,
    pub box_size: Option<(usize, usize)>,
    pub symbols: Option<String>,
    pub blank: Option<String>,
    /// Regions replace the boxes, so that a Sudoku may have any order.
    pub has_regions: bool,
    pub rules: CommonRules,
}

impl GridOptions {
    /// The shape, if the options settle the order. Options that disagree are an error.
    pub fn shape(&self) -> Result<Option<Shape>> {
        if self.box_size.is_some() && self.kind != Kind::Sudoku {
            return Err(Error::invalid(format!(
                "--box does not go with --kind {}",
                self.kind
            )));
        }
        let symbols = self.symbols.as_deref().map(parse_symbols).transpose()?;
        let claims = [
            ("--size", self.size),
            (
                "--box",
                self.box_size
                    .map(|(rows, columns)| rows.saturating_mul(columns)),
            ),
            ("--symbols", symbols.as_ref().map(Vec::len)),
            (
                "--regions",
                self.rules.regions.as_ref().map(RegionMap::order),
            ),
        ];
        Alphabet::new(symbols.unwrap_or_default(), self.blank.as_deref())?;
        let mut claims = claims
            .into_iter()
            .filter(|_| !self.is_mixed)
            .filter_map(|(option, order)| Some((option, order?)));
        let Some((option, order)) = claims.next() else {
            return Ok(None);
        };
        if let Some((other, other_order)) = claims.find(|claim| claim.1 != order) {
            return Err(Error::invalid(format!(
                "{option} means order {order}, but {other} means order {other_order}"
            )));
        }
        self.shape_of_order(order).map(Some)
    }

    /// The options for those records that have this order.
    pub fn at_order(&self, order: usize) -> Self {
        let fits = |other: usize| !self.is_mixed || other == order;
        let count = |symbols: &str| parse_symbols(symbols).map_or(0, |names| names.len());
        Self {
            size: Some(order),
            is_mixed: false,
            box_size: (self.box_size).filter(|(rows, columns)| fits(rows.saturating_mul(*columns))),
            symbols: self.symbols.clone().filter(|symbols| fits(count(symbols))),
            ..self.clone()
        }
    }

    pub fn shape_of_order(&self, order: usize) -> Result<Shape> {
        match self.box_size {
            Some((rows, columns)) => Shape::sudoku(rows, columns),
            None if self.has_regions && self.kind == Kind::Sudoku => {
                let rows = squarest_box_rows(order).unwrap_or(1);
                Shape::sudoku(rows, order / rows)
            }
            None => Shape::new(self.kind, order),
        }
    }
}
