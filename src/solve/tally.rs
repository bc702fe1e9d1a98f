//! What every engine is asked, and where it puts what it finds.

use std::ops::ControlFlow;

/// A puzzle, perhaps with one candidate struck from a blank cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Problem<'a> {
    pub cells: &'a [u8],
    /// A cell and the value that it may not take.
    pub without: Option<(usize, u8)>,
}

/// Why a search ended before it had tried everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    /// As many solutions were found as were asked for.
    Limit,
    /// The steps ran out.
    Budget,
}

/// `Continue` when a search has tried everything below it.
pub(super) type Flow = ControlFlow<Stop>;

/// The solutions found and the steps left in one search.
#[derive(Debug, Default)]
pub(super) struct Tally {
    pub limit: u64,
    pub found: u64,
    pub steps_left: u64,
    /// How many of the first solutions to write out.
    pub keep: u64,
    /// Those solutions, back to back.
    pub kept: Vec<u8>,
}

impl Tally {
    /// Forgets the solutions, but not the steps spent.
    #[inline]
    pub fn restart(&mut self) {
        self.found = 0;
        self.kept.clear();
    }

    #[inline(always)]
    pub fn spend(&mut self, steps: u64) -> Flow {
        let Some(left) = self.steps_left.checked_sub(steps) else {
            return Flow::Break(Stop::Budget);
        };
        self.steps_left = left;
        Flow::Continue(())
    }

    /// Counts a solution. `append` is asked for its cells only if they are to be kept.
    #[inline(always)]
    pub fn add(&mut self, append: impl FnOnce(&mut Vec<u8>)) -> Flow {
        if self.found < self.keep {
            append(&mut self.kept);
        }
        self.found += 1;
        if self.found < self.limit {
            Flow::Continue(())
        } else {
            Flow::Break(Stop::Limit)
        }
    }
}
