//! Row-Latin and column-Latin squares. Their lines are independent, so counting needs no search.

use super::MAX_ORDER;
use super::problem::{Problem, Tally};
use crate::grid::{Shape, Unit};
use crate::support::bits::ones;

pub(super) fn count(shape: Shape, unit: Unit, problem: Problem, tally: &mut Tally) {
    let mut total: u64 = 1;
    let all_lines = 0..shape.order();
    let lines = all_lines.map(|line| Line::new(shape, shape.unit_cells(unit, line), problem));
    let Some(lines) = lines.collect::<Option<Vec<_>>>() else {
        return;
    };
    for line in &lines {
        line.fill(problem, |_, choices| {
            total = total.saturating_mul(choices.count_ones().into());
            choices & choices.wrapping_neg()
        });
    }
    tally.attempt.found = total.min(tally.limits.solutions);
    for nth in 0..tally.attempt.found.min(tally.limits.keep) {
        // The choices at the blanks are the digits of `nth` in a mixed radix.
        let (mut cells, mut rest) = (problem.cells.to_vec(), nth);
        for line in &lines {
            line.fill(problem, |cell, choices| {
                let radix = u64::from(choices.count_ones());
                let symbol = ones(choices).nth((rest % radix) as usize).unwrap_or(0);
                rest /= radix;
                cells[cell] = symbol as u8 + 1;
                1 << symbol
            });
        }
        (tally.keep)(nth, &cells);
    }
}

struct Line {
    /// One with a symbol struck from it comes first, so that no choice limits the later ones more
    /// than another.
    blanks: Vec<usize>,
    missing: u64,
}

impl Line {
    /// `None` when the clues conflict.
    fn new(shape: Shape, cells: impl Iterator<Item = usize>, problem: Problem) -> Option<Self> {
        let (mut blanks, mut missing) = (Vec::new(), u64::MAX >> (MAX_ORDER - shape.order()));
        for cell in cells {
            match problem.at(cell) {
                (0, 0) => blanks.push(cell),
                (0, _) => blanks.insert(0, cell),
                (value, _) if missing & 1 << (value - 1) == 0 => return None,
                (value, _) => missing ^= 1 << (value - 1),
            }
        }
        Some(Self { blanks, missing })
    }

    /// Has `choose` pick one of the symbols left for each blank in turn.
    fn fill(&self, problem: Problem, mut choose: impl FnMut(usize, u64) -> u64) {
        let mut missing = self.missing;
        for &cell in &self.blanks {
            missing ^= choose(cell, missing & !problem.at(cell).1);
        }
    }
}
