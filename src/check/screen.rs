//! The first step of every job: the rule check, with the reader's defects worked in.

use super::NO_CLUES;
use crate::finding::{Code, Codes};
use crate::input::{Batch, Notation};
use crate::rules::{Grids, Rules, Verdicts};
use crate::simd::{Scan, dispatch};

pub(crate) struct Screen {
    rules: Rules,
    by_low_nibble: Option<[u8; 16]>,
    /// The indices of the records that `select` chose.
    pub chosen: Vec<usize>,
    /// Their cell values, back to back.
    pub cells: Vec<u8>,
}

impl Screen {
    pub fn new(notation: &Notation) -> Self {
        let rules = Rules::new(notation.shape, &notation.coding, notation.backend);
        Self {
            rules,
            by_low_nibble: notation.coding.by_low_nibble(),
            chosen: Vec::new(),
            cells: Vec::new(),
        }
    }

    /// Appends a verdict for each record.
    pub fn check(&self, batch: &Batch<'_>, verdicts: &mut Verdicts) {
        let start = verdicts.codes.len();
        self.rules.check(
            Grids {
                puzzles: &batch.puzzles,
                solutions: &batch.solutions,
                upcoming: batch.upcoming,
            },
            verdicts,
        );
        let (codes, clues) = (&mut verdicts.codes[start..], &mut verdicts.clues[start..]);
        for &(index, _) in &batch.solution_defects {
            codes[index] = (codes[index] & !Codes::SOLUTION) | Code::SolutionMalformed.into();
        }
        for (index, defect) in &batch.defects {
            (codes[*index], clues[*index]) = (defect.code().into(), NO_CLUES);
        }
    }

    /// Decodes the well-formed puzzles without a conflict that `is_wanted` takes.
    pub fn select(
        &mut self,
        batch: &Batch<'_>,
        codes: &[Codes],
        is_wanted: impl Fn(Codes) -> bool,
    ) {
        let is_chosen = |&index: &usize| {
            !codes[index].meets(Codes::MALFORMED | Codes::CONFLICTS) && is_wanted(codes[index])
        };
        self.chosen.clear();
        self.chosen.extend((0..codes.len()).filter(is_chosen));
        self.cells.clear();
        self.chosen
            .iter()
            .for_each(|&index| self.cells.extend_from_slice(batch.puzzles[index]));
        match &self.by_low_nibble {
            Some(table) => dispatch!(batch.notation.backend, |cpu| cpu
                .translate(&mut self.cells, table)),
            None => self
                .cells
                .iter_mut()
                .for_each(|byte| *byte = batch.notation.coding.value(*byte)),
        }
    }
}
