//! Gives each record of a batch its codes.

use super::screen::Screen;
use super::{Checks, NO_CLUES, Proof};
use crate::dedup::{Keys, Match};
use crate::finding::{Code, Codes};
use crate::grid::Alphabet;
use crate::input::{Batch, Notation};
use crate::rules::Verdicts;
use crate::solve::{Count, Solver, Spare};
use crate::support::error::Result;

/// Judges the records of one input. It owns scratch space, so each thread needs its own.
pub(crate) struct Judge {
    pub(super) checks: Checks,
    /// The input's symbols, with `.` for a blank.
    pub(super) alphabet: Alphabet,
    pub(super) solver: Option<Solver>,
    screen: Screen,
    counts: Vec<Count>,
    solutions: Vec<u8>,
}

impl Judge {
    /// Fails if a check cannot be made at this shape.
    pub fn new(checks: &Checks, notation: &Notation) -> Result<Self> {
        let shape = notation.shape;
        if let Some(level) = checks.matching {
            level.accept(shape)?;
        }
        Ok(Self {
            checks: checks.clone(),
            alphabet: notation.alphabet.dotted(),
            solver: checks
                .needs_solver()
                .then(|| Solver::new(shape, notation.backend, checks.budget))
                .transpose()?,
            screen: Screen::new(notation),
            counts: Vec::new(),
            solutions: Vec::new(),
        })
    }

    /// Appends a verdict for each record, and a key for each that can be matched.
    pub fn judge(&mut self, batch: &Batch<'_>, verdicts: &mut Verdicts, keys: Option<&mut Keys>) {
        let start = verdicts.codes.len();
        self.screen.check(batch, verdicts);
        let (codes, clues) = (&mut verdicts.codes[start..], &verdicts.clues[start..]);
        let cell_count = batch.notation.shape.cell_count();

        if self.checks.complete || self.checks.clues.is_some() {
            let wanted = self.checks.clues.clone().unwrap_or(0..=cell_count);
            for (codes, &clues) in codes
                .iter_mut()
                .zip(clues)
                .filter(|(_, clues)| **clues != NO_CLUES)
            {
                *codes |= Codes::when(
                    self.checks.complete && usize::from(clues) < cell_count,
                    Code::Incomplete,
                ) | Codes::when(!wanted.contains(&clues.into()), Code::ClueCount);
            }
        }
        if self.solver.is_some() || keys.is_some() {
            // A given solution that has passed its own check proves that there is one.
            let trusts_solutions = self.checks.proof == Some(Proof::Solvable)
                && keys.is_none()
                && !batch.solutions.is_empty();
            self.screen.select(batch, codes, |codes| {
                !trusts_solutions || codes.meets(Codes::SOLUTION)
            });
            self.solve(codes, cell_count);
        }
        if let Some(keys) = keys {
            keys.reserve(self.screen.chosen.len());
            let has_solutions = self.checks.matching == Some(Match::Solution);
            for (rank, (&index, cells)) in self
                .screen
                .chosen
                .iter()
                .zip(self.screen.cells.chunks_exact(cell_count))
                .enumerate()
            {
                let is_unique = has_solutions && self.counts[rank] == Count::Solutions(1);
                let solution =
                    is_unique.then(|| &self.solutions[rank * cell_count..][..cell_count]);
                keys.push((start + index) as u32, batch.lines[index], cells, solution);
            }
        }
        if !self.checks.ignored.is_empty() {
            codes
                .iter_mut()
                .for_each(|codes| *codes = *codes & !self.checks.ignored);
        }
    }

    fn solve(&mut self, codes: &mut [Codes], cell_count: usize) {
        let Some(solver) = &mut self.solver else {
            return;
        };
        let (proof, matches_solutions) = (
            self.checks.proof,
            self.checks.matching == Some(Match::Solution),
        );
        let limit = if proof >= Some(Proof::UniqueSolution) || matches_solutions {
            2
        } else {
            1
        };
        let solutions =
            (proof == Some(Proof::Minimal) || matches_solutions).then_some(&mut self.solutions);
        self.counts.clear();
        solver.count_batch(&self.screen.cells, limit, &mut self.counts, solutions);

        for (rank, (&index, &count)) in self.screen.chosen.iter().zip(&self.counts).enumerate() {
            let grid = rank * cell_count..(rank + 1) * cell_count;
            codes[index] |= match count {
                Count::Undecided => Code::Undecided.into(),
                Count::Solutions(0) => Codes::when(proof.is_some(), Code::NoSolution),
                Count::Solutions(1) if proof == Some(Proof::Minimal) => {
                    match solver.spare_clue(&self.screen.cells[grid.clone()], &self.solutions[grid])
                    {
                        Spare::Clue(_) => Code::NotMinimal.into(),
                        Spare::Undecided => Code::Undecided.into(),
                        Spare::None => Codes::NONE,
                    }
                }
                Count::Solutions(1) => Codes::NONE,
                Count::Solutions(_) => Codes::when(
                    proof >= Some(Proof::UniqueSolution),
                    Code::MultipleSolutions,
                ),
            };
        }
    }
}
