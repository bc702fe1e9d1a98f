//! The columns that need the cells of every well-formed record, with a conflict or not.

use super::identity::Identity;
use super::{Analyzer, Results};
use crate::finding::{Code, Codes};
use crate::input::{Batch, Notation};
use crate::simd::{Scan, dispatch};

/// Turns the bytes of a batch's grids into cell values.
pub(super) struct Decoder {
    by_low_nibble: Option<[u8; 16]>,
}

impl Decoder {
    pub fn new(notation: &Notation) -> Self {
        let by_low_nibble = notation.coding.by_low_nibble();
        Self { by_low_nibble }
    }

    pub fn decode(&self, cells: &mut [u8], notation: &Notation) {
        match &self.by_low_nibble {
            Some(table) => dispatch!(notation.backend, |cpu| cpu.translate(cells, table)),
            None => (cells.iter_mut()).for_each(|byte| *byte = notation.coding.value(*byte)),
        }
    }
}

impl Analyzer {
    pub(super) fn add_cells(&self, batch: &Batch<'_>, start: usize, results: &mut Results) {
        let (codes, cell_count) = (&results.verdicts.codes[start..], self.selected.cell_count);
        let decoded = |grids: &[&[u8]]| {
            let mut cells = grids.concat();
            self.decoder.decode(&mut cells, batch.notation);
            cells
        };
        let cells = decoded(&batch.puzzles);
        let puzzles = (cells.chunks_exact(cell_count).zip(codes))
            .map(|(grid, codes)| (!codes.meets(Codes::MALFORMED)).then_some(grid));
        if self.request.hashes {
            let mut identity = Identity::new(&self.in_force);
            (results.hashes).extend(puzzles.clone().map(|grid| identity.hash(grid)));
        }
        if !self.request.cells {
            return;
        }
        let all = &mut results.cells;
        puzzles.for_each(|grid| all.puzzles.push(grid));
        let has_rules = !batch.own_rules().is_empty() && !self.in_force.is_standard();
        let has_bad_rules = |codes: &Codes| codes.has(Code::BadRules);
        (all.have_own_rules).extend(codes.iter().map(|codes| has_rules || has_bad_rules(codes)));
        for (index, grid) in decoded(&batch.solutions)
            .chunks_exact(cell_count)
            .enumerate()
        {
            let defect = (batch.solution_defects).binary_search_by_key(&index, |entry| entry.0);
            all.solutions.push(defect.is_err().then_some(grid));
        }
    }
}
