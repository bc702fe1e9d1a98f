//! How good an answer is.

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::finding::{Code, Codes};
use crate::input::Batch;
use crate::solve::{Count, Solver};

/// A wrong answer is compared with the closest of at most this many solutions.
const COMPARED_SOLUTIONS: usize = 256;

/// How an answer compares with its puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grade {
    /// Empty if it is solved.
    pub codes: Codes,
    pub blanks: u16,
    pub right_blanks: u16,
    /// The answer is malformed, and holds a grid within other text.
    pub hides_grid: bool,
    /// Otherwise it stands in for an answer that the puzzle lacks.
    pub is_answered: bool,
    /// It answers the same puzzle as the one before, in a list or under the same id.
    pub is_sample: bool,
}

impl Grade {
    /// As far as the rule check tells, which leaves a wrong answer without a right blank.
    pub fn new(codes: Codes, clues: u16, cell_count: usize) -> Self {
        // A conflict among the clues shows as a fault of any answer.
        let codes = codes & (Codes::MALFORMED | Codes::SOLUTION | Code::UnsupportedRule.into());
        let blanks = (cell_count as u16).saturating_sub(clues);
        Self {
            codes,
            blanks,
            right_blanks: if codes.is_empty() { blanks } else { 0 },
            hides_grid: false,
            is_answered: true,
            is_sample: false,
        }
    }

    pub fn is_solved(&self) -> bool {
        self.codes.is_empty()
    }

    /// The first reason why it is not solved.
    pub fn code(&self) -> Option<Code> {
        self.codes.iter().next()
    }

    /// Whether a record with these codes has a wrong answer, some of whose cells may be right.
    pub fn needs_solutions(codes: Codes) -> bool {
        codes.meets(Codes::SOLUTION)
            && !codes.meets(Codes::UNUSABLE | Code::SolutionMalformed.into())
    }
}

/// For each puzzle and its answer, the blanks that agree with the closest solution. The grids lie
/// back to back.
pub(crate) fn right_blanks(solver: &mut Solver, puzzles: &[u8], answers: &[u8]) -> Vec<u16> {
    // Most puzzles have one solution, and the solver is far quicker on many at once.
    let (mut counts, mut firsts) = (Vec::new(), Vec::new());
    solver.count_batch(puzzles, 2, &mut counts, Some(&mut firsts));
    let length = puzzles.len() / counts.len().max(1);
    let grade = |(index, count): (usize, Count)| {
        let [puzzle, answer, first] =
            [puzzles, answers, &firsts].map(|grids| &grids[index * length..][..length]);
        let right = |solution: &[u8]| {
            let cells = puzzle.iter().zip(answer).zip(solution);
            cells
                .filter(|((clue, given), wanted)| (**clue == 0) & (given == wanted))
                .count() as u16
        };
        match count {
            Count::Solutions(0) => 0,
            Count::Solutions(1) => right(first),
            _ => {
                let solutions = solver.solutions(puzzle, COMPARED_SOLUTIONS);
                solutions
                    .iter()
                    .map(|solution| right(solution))
                    .max()
                    .unwrap_or(0)
            }
        }
    };
    counts.into_iter().enumerate().map(grade).collect()
}

/// Each record's id, if the input has any.
#[derive(Default)]
pub(crate) struct IdColumn {
    texts: Vec<u8>,
    /// The end of each text, and a hash of the id with the record's puzzle and its group.
    entries: Vec<(usize, u128)>,
}

impl IdColumn {
    pub(super) fn extend(&mut self, batch: &Batch<'_>) {
        for (index, id) in batch.ids.iter().enumerate() {
            let group = batch.groups.get(index).map_or(0, |group| xxh3_64(group));
            let seed = xxh3_64(id) ^ group.rotate_left(32);
            self.texts.extend_from_slice(id);
            (self.entries).push((
                self.texts.len(),
                xxh3_128_with_seed(batch.puzzles[index], seed),
            ));
        }
    }

    /// The id, and what the answers to one puzzle share. An empty id is none.
    pub fn get(&self, index: usize) -> Option<(&[u8], u128)> {
        let &(end, hash) = self.entries.get(index)?;
        let start = index
            .checked_sub(1)
            .map_or(0, |before| self.entries[before].0);
        (start < end).then(|| (&self.texts[start..end], hash))
    }
}
