//! Keys that are equal exactly when their records match, for a join or a shuffle elsewhere.

use super::Grids;
use crate::canon::Canonicaliser;
use crate::check::Checks;
use crate::check::screen::Screen;
use crate::dedup::Match;
use crate::finding::{Code, Codes};
use crate::grid::Alphabet;
use crate::input::{Batch, Notation};
use crate::rules::Verdicts;
use crate::solve::{Count, Solver};
use crate::support::error::Result;

/// Makes the keys of one input. It owns scratch space, so each thread needs its own.
pub(super) struct KeyMaker {
    screen: Screen,
    alphabet: Alphabet,
    canonicaliser: Option<Canonicaliser>,
    solver: Option<Solver>,
    /// What a record earns when the solver gives up.
    undecided: Codes,
}

impl KeyMaker {
    pub fn new(level: Match, checks: &Checks, notation: &Notation) -> Result<Self> {
        let (shape, backend) = (notation.shape, notation.backend);
        let canonicaliser = (level != Match::Exact).then(|| Canonicaliser::new(shape, backend));
        let solver = (level == Match::Solution).then(|| Solver::new(shape, backend, checks.budget));
        Ok(Self {
            screen: Screen::new(notation),
            alphabet: Self::alphabet(notation)?,
            canonicaliser: canonicaliser.transpose()?,
            solver: solver.transpose()?,
            undecided: Codes::from(Code::Undecided) & !checks.ignored,
        })
    }

    /// Keys are compared across inputs, so they never take on an input's symbols.
    pub fn alphabet(notation: &Notation) -> Result<Alphabet> {
        Alphabet::from_options(notation.shape.order(), None, None)
    }

    /// Appends a key for each record, or none where it is malformed or has a conflict.
    pub fn make(&mut self, batch: &Batch<'_>, codes: &mut [Codes], keys: &mut Grids) {
        // The judge's codes lack the ignored ones, and an ignored conflict still has no key.
        let (mut verdicts, size) = (Verdicts::default(), batch.notation.shape.cell_count());
        self.screen.check(batch, &mut verdicts);
        self.screen.select(batch, &verdicts.codes, |_| true);
        let (mut counts, mut solutions, mut form) = (Vec::new(), Vec::new(), vec![0; size]);
        if let Some(solver) = &mut self.solver {
            solver.count_batch(&self.screen.cells, 2, &mut counts, Some(&mut solutions));
        }

        let mut chosen = self.screen.chosen.iter().enumerate().peekable();
        for (index, codes) in codes.iter_mut().enumerate() {
            let Some((rank, _)) = chosen.next_if(|&(_, &chosen)| chosen == index) else {
                keys.push(None, None);
                continue;
            };
            if counts.get(rank) == Some(&Count::Undecided) {
                *codes |= self.undecided;
            }
            let grids = match counts.get(rank) {
                Some(Count::Solutions(1)) => &solutions,
                _ => &self.screen.cells,
            };
            let cells = &grids[rank * size..][..size];
            match &mut self.canonicaliser {
                Some(canonicaliser) => canonicaliser.minlex(cells, &mut form),
                None => form.copy_from_slice(cells),
            }
            keys.push(Some(&form), Some(&self.alphabet));
        }
    }
}
