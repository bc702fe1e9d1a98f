//! The jobs that give one answer a record: a solution, a count or the minlex form.

use super::screen::Screen;
use crate::canon::Canonicaliser;
use crate::finding::{Code, Codes};
use crate::input::{Batch, Notation};
use crate::rules::Verdicts;
use crate::solve::{Count, Solver};
use crate::support::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    Solution { budget: u64 },
    Count { limit: u64, budget: u64 },
    Minlex,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer<'a> {
    /// Cell values.
    Grid(&'a [u8]),
    Count(u64),
    /// The first finding that stands in the way.
    None(Code),
}

enum Method {
    Solve(Solver),
    Count(Solver, u64),
    Minlex(Box<Canonicaliser>),
}

/// Answers for the records of one input. It owns scratch space, so each thread needs its own.
pub(crate) struct Answerer {
    screen: Screen,
    method: Method,
}

impl Answerer {
    /// Fails if the question cannot be answered at this shape.
    pub fn new(question: Question, notation: &Notation) -> Result<Self> {
        let (shape, backend) = (notation.shape, notation.backend);
        let method = match question {
            Question::Solution { budget } => Method::Solve(Solver::new(shape, backend, budget)?),
            Question::Count { limit, budget } => {
                Method::Count(Solver::new(shape, backend, budget)?, limit)
            }
            Question::Minlex => Method::Minlex(Box::new(Canonicaliser::new(shape, backend)?)),
        };
        Ok(Self {
            screen: Screen::new(notation),
            method,
        })
    }

    /// Gives exactly one answer for each record, in order.
    pub fn answer(&mut self, batch: &Batch<'_>, mut give: impl FnMut(Answer<'_>)) {
        let (mut verdicts, size) = (Verdicts::default(), batch.notation.shape.cell_count());
        self.screen.check(batch, &mut verdicts);
        self.screen.select(batch, &verdicts.codes, |_| true);
        let (puzzles, mut grids, mut counts) = (&self.screen.cells, Vec::new(), Vec::new());
        match &mut self.method {
            Method::Solve(solver) => solver.count_batch(puzzles, 1, &mut counts, Some(&mut grids)),
            Method::Count(solver, limit) => solver.count_batch(puzzles, *limit, &mut counts, None),
            Method::Minlex(canonicaliser) => {
                grids.resize(puzzles.len(), 0);
                puzzles
                    .chunks_exact(size)
                    .zip(grids.chunks_exact_mut(size))
                    .for_each(|(cells, form)| canonicaliser.minlex(cells, form));
            }
        }

        let is_counting = matches!(self.method, Method::Count(..));
        let mut rank = 0;
        for codes in verdicts.codes {
            let obstacle = (codes & (Codes::MALFORMED | Codes::CONFLICTS))
                .iter()
                .next();
            give(match (obstacle, counts.get(rank)) {
                (Some(_), _) if is_counting && codes.meets(Codes::CONFLICTS) => Answer::Count(0),
                (Some(code), _) => Answer::None(code),
                (None, Some(Count::Undecided)) => Answer::None(Code::Undecided),
                (None, Some(&Count::Solutions(count))) if is_counting => Answer::Count(count),
                (None, Some(Count::Solutions(0))) => Answer::None(Code::NoSolution),
                (None, _) => Answer::Grid(&grids[rank * size..][..size]),
            });
            rank += usize::from(obstacle.is_none());
        }
    }
}
