//! What the forms that hold only grids have in common.

use super::losses::{Losses, Refusal};
use super::rows::Records;
use crate::input::{Column, ColumnRole, Rows};
use crate::settings::Added;

/// The given one, or else the one that was found.
pub(super) fn solution_of<'a>(records: Records<'a>, index: usize) -> Option<&'a [u8]> {
    match records.source.description.has_solutions {
        true => records.results.cells.solutions.get(index),
        false => records.results.solutions.get(index),
    }
}

pub(super) fn refuse_rules(records: Records<'_>, index: usize) -> Result<(), Refusal> {
    match records.results.cells.have_own_rules[index] {
        true => Err(Refusal::of_record(
            index,
            "it has rules of its own; .csv, .jsonl and .parquet hold those",
        )),
        false => Ok(()),
    }
}

/// The columns whose values have no place.
pub(super) struct LeftOut<'r, 'a> {
    records: Records<'a>,
    rows: &'r Rows<'a>,
    has_value: Vec<bool>,
}

impl<'r, 'a> LeftOut<'r, 'a> {
    pub fn new(records: Records<'a>, rows: &'r Rows<'a>) -> Self {
        Self {
            records,
            rows,
            has_value: vec![false; rows.columns.len()],
        }
    }

    /// If the record stays as it is, its own columns are all there.
    pub fn add(&mut self, row: usize, stays: bool) {
        let first = if stays {
            self.records.tabular().columns.len()
        } else {
            0
        };
        for &(column, datum) in self.rows.row(row) {
            self.has_value[column as usize] |=
                column as usize >= first && !datum.bytes().is_empty();
        }
    }

    pub fn finish(self, losses: &mut Losses) {
        let has_place = |column: &Column| match column.role {
            ColumnRole::Puzzle | ColumnRole::Solution | ColumnRole::Cell => true,
            ColumnRole::Added(Added::Solution) => !self.records.source.description.has_solutions,
            _ => false,
        };
        let columns = self.rows.columns.iter().zip(self.has_value);
        let lost = columns.filter(|(column, has_value)| *has_value && !has_place(column));
        losses
            .left_out
            .extend(lost.map(|(column, _)| column.name.clone()));
    }
}
