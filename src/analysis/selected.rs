//! The puzzles of a batch that need more than the rule check.

use crate::settings::Match;
use crate::solve::Count;

/// Grids lie back to back.
#[derive(Default)]
pub(super) struct Selected {
    pub cell_count: usize,
    /// Their places in the batch, rising.
    pub indices: Vec<usize>,
    pub cells: Vec<u8>,
    /// Empty unless they were solved.
    pub counts: Vec<Count>,
    /// Empty unless a column needs them.
    pub solutions: Vec<u8>,
}

impl Selected {
    pub fn puzzle(&self, rank: usize) -> &[u8] {
        &self.cells[rank * self.cell_count..][..self.cell_count]
    }

    pub fn solution(&self, rank: usize) -> &[u8] {
        &self.solutions[rank * self.cell_count..][..self.cell_count]
    }

    pub fn count(&self, rank: usize) -> u64 {
        match self.counts[rank] {
            Count::Solutions(count) => count,
            Count::Undecided => 0,
        }
    }

    /// The solution that a puzzle is matched by, if it is.
    pub fn matched_solution(&self, rank: usize, level: Match) -> Option<&[u8]> {
        (level.is_by_solution() && self.count(rank) == 1).then(|| self.solution(rank))
    }

    /// For each record of the batch, its rank among the selected ones.
    pub fn ranks(&self, records: usize) -> impl Iterator<Item = Option<usize>> {
        let mut selected = self.indices.iter().enumerate().peekable();
        (0..records).map(move |index| Some(selected.next_if(|next| *next.1 == index)?.0))
    }
}
