//! Grades answers by the rules, so that any correct solution counts.

use super::NO_CLUES;
use super::screen::Screen;
use crate::finding::{Code, Codes};
use crate::input::{Batch, Notation};
use crate::rules::Verdicts;
use crate::solve::{DEFAULT_BUDGET, Solver};

/// A wrong answer is compared with the closest of at most this many solutions.
const COMPARED_SOLUTIONS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grade {
    /// Empty for a solved puzzle. Holds the answer's faults, or why the record is malformed.
    pub codes: Codes,
    pub blanks: u16,
    pub right_blanks: u16,
}

/// Grades the records of one input, whose answers stand in place of solutions.
pub(crate) struct Grader {
    screen: Screen,
    /// None above the solver's largest order, where a wrong answer has no cell right.
    solver: Option<Solver>,
}

impl Grader {
    pub fn new(notation: &Notation) -> Self {
        Self {
            screen: Screen::new(notation),
            solver: Solver::new(notation.shape, notation.backend, DEFAULT_BUDGET).ok(),
        }
    }

    pub fn grade(&mut self, batch: &Batch<'_>, grades: &mut Vec<Grade>) {
        let (mut verdicts, size, start) = (
            Verdicts::default(),
            batch.notation.shape.cell_count(),
            grades.len(),
        );
        self.screen.check(batch, &mut verdicts);
        grades.extend(
            verdicts
                .codes
                .iter()
                .zip(&verdicts.clues)
                .map(|(&codes, &clues)| {
                    let (codes, blanks) = (
                        codes & !Codes::CONFLICTS,
                        if clues == NO_CLUES {
                            0
                        } else {
                            size as u16 - clues
                        },
                    );
                    Grade {
                        codes,
                        blanks,
                        right_blanks: if codes.is_empty() { blanks } else { 0 },
                    }
                }),
        );

        let Some(solver) = &mut self.solver else {
            return;
        };
        self.screen.select(batch, &verdicts.codes, |codes| {
            !codes.is_empty() && !codes.has(Code::SolutionMalformed)
        });
        for (&index, puzzle) in self
            .screen
            .chosen
            .iter()
            .zip(self.screen.cells.chunks_exact(size))
        {
            let answer = batch.notation.coding.decode(batch.solutions[index]);
            let right = |solution: &Vec<u8>| {
                (0..size)
                    .filter(|&cell| puzzle[cell] == 0 && answer[cell] == solution[cell])
                    .count()
            };
            grades[start + index].right_blanks = solver
                .solutions(puzzle, COMPARED_SOLUTIONS)
                .iter()
                .map(right)
                .max()
                .unwrap_or(0) as u16;
        }
    }
}
