//! What every engine is asked, and what it answers.

use std::ops::ControlFlow;

/// The guesses that each solution found adds to a search's patience.
const GUESSES_PER_SOLUTION: u64 = 64;

/// A puzzle, perhaps with one cell that must differ from a value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Problem<'a> {
    pub cells: &'a [u8],
    /// A cell, taken as blank even if it has a clue, and the value that it may not have.
    pub without: Option<(usize, u8)>,
}

impl<'a> Problem<'a> {
    pub fn plain(cells: &'a [u8]) -> Self {
        let without = None;
        Self { cells, without }
    }

    pub fn without(cells: &'a [u8], cell: usize, value: u8) -> Self {
        let without = Some((cell, value));
        Self { cells, without }
    }

    /// The clue in a cell, or 0, and the set of symbols struck from it.
    pub fn at(self, cell: usize) -> (u8, u64) {
        match self.without {
            Some((at, value)) if at == cell => (0, 1 << (value - 1)),
            _ => (self.cells[cell], 0),
        }
    }
}

/// When a search ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    /// At least 1.
    pub solutions: u64,
    pub steps: u64,
    /// How many of the first solutions to write out.
    pub keep: u64,
}

/// How far one engine got with one problem.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Attempt {
    pub found: u64,
    pub steps: u64,
    /// It ran out of steps, so `found` may be short.
    pub gave_up: bool,
}

impl Attempt {
    /// Takes steps, or gives up if the total would pass `allowance`.
    #[inline(always)]
    pub fn spend(&mut self, steps: u64, allowance: u64) -> bool {
        self.gave_up = steps > allowance - self.steps;
        self.steps = allowance.min(self.steps.saturating_add(steps));
        !self.gave_up
    }

    /// The same for a guess of an engine that hands the problem on after `patience` steps. Each
    /// solution that it finds adds to those.
    #[inline(always)]
    pub fn guess(&mut self, steps: u64, patience: u64, budget: u64) -> bool {
        let earned = self.found.saturating_mul(GUESSES_PER_SOLUTION * steps);
        self.spend(
            steps,
            earned.saturating_add(patience).min(budget).max(self.steps),
        )
    }
}

/// `Break` ends a search early, at one of its limits.
pub(super) type Flow = ControlFlow<()>;

/// An attempt under way, for the engines that take one problem at a time.
pub(super) struct Tally<'a> {
    pub limits: Limits,
    pub attempt: &'a mut Attempt,
    /// Gets the number and the cells of each solution to be kept.
    pub keep: &'a mut dyn FnMut(u64, &[u8]),
}

impl Tally<'_> {
    pub fn spend(&mut self, steps: u64) -> Flow {
        go_on_if(self.attempt.spend(steps, self.limits.steps))
    }

    #[inline(always)]
    pub fn guess(&mut self, steps: u64, patience: u64) -> Flow {
        go_on_if(self.attempt.guess(steps, patience, self.limits.steps))
    }

    /// Counts a solution. `cells` is called only if it is to be kept.
    pub fn add(&mut self, cells: impl FnOnce() -> Vec<u8>) -> Flow {
        if self.attempt.found < self.limits.keep {
            (self.keep)(self.attempt.found, &cells());
        }
        self.attempt.found += 1;
        go_on_if(self.attempt.found < self.limits.solutions)
    }
}

fn go_on_if(condition: bool) -> Flow {
    if condition {
        Flow::Continue(())
    } else {
        Flow::Break(())
    }
}
