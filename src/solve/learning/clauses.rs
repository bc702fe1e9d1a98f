//! Learnt clauses, each watched at its first two literals.

use std::ops::Range;

use super::trail::{Conflict, Literal, Reason, Trail};

/// Clauses that tie together no more depths than this are kept for good.
const LASTING_SPAN: u32 = 2;

#[derive(Clone, Copy)]
struct Clause {
    start: usize,
    length: u32,
    /// The number of different depths among its literals when it was learnt.
    span: u32,
    /// It has explained a contradiction since the last thinning.
    used: bool,
}

impl Clause {
    fn range(self) -> Range<usize> {
        self.start..self.start + self.length as usize
    }
}

#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    /// Another of its literals. While that holds, the clause need not be read.
    witness: Literal,
}

pub(super) struct Clauses {
    clauses: Vec<Clause>,
    literals: Vec<Literal>,
    /// For each literal, the clauses to look at when it turns false.
    watches: Vec<Vec<Watch>>,
}

impl Clauses {
    pub fn new(choice_count: usize) -> Self {
        Self {
            clauses: Vec::new(),
            literals: Vec::new(),
            watches: vec![Vec::new(); 2 * choice_count],
        }
    }

    pub fn literals(&self, clause: u32) -> &[Literal] {
        &self.literals[self.clauses[clause as usize].range()]
    }

    pub fn mark_used(&mut self, clause: u32) {
        self.clauses[clause as usize].used = true;
    }

    /// Adds a clause of two literals or more. One with a span of 0 is never forgotten.
    pub fn add(&mut self, literals: &[Literal], span: u32) -> u32 {
        let clause = self.clauses.len() as u32;
        self.clauses.push(Clause {
            start: self.literals.len(),
            length: literals.len() as u32,
            span,
            used: false,
        });
        self.literals.extend_from_slice(literals);
        for (watched, witness) in [(literals[0], literals[1]), (literals[1], literals[0])] {
            self.watches[watched.index()].push(Watch { clause, witness });
        }
        clause
    }

    /// Forgets the less useful half of the clauses and renumbers the rest, so no guess may be in
    /// force.
    pub fn thin(&mut self) {
        let mut clauses = std::mem::take(&mut self.clauses);
        let literals = std::mem::take(&mut self.literals);
        for clause in &clauses {
            for watched in &literals[clause.range()][..2] {
                self.watches[watched.index()].clear();
            }
        }
        clauses.sort_by_key(|clause| (clause.span > LASTING_SPAN, !clause.used, clause.span));
        let lasting = clauses.partition_point(|clause| clause.span <= LASTING_SPAN);
        for clause in &clauses[..lasting.midpoint(clauses.len())] {
            self.add(&literals[clause.range()], clause.span);
        }
    }

    /// Visits the clauses that watch a literal which has turned false, and adds to `work` for each.
    #[inline]
    pub fn propagate(
        &mut self,
        lost: Literal,
        trail: &mut Trail,
        work: &mut u64,
    ) -> Result<(), Conflict> {
        if self.watches[lost.index()].is_empty() {
            return Ok(());
        }
        let mut watches = std::mem::take(&mut self.watches[lost.index()]);
        let mut outcome = Ok(());
        *work += watches.len() as u64 / 4;
        watches.retain_mut(|watch| {
            if outcome.is_err() || trail.holds(watch.witness) {
                return true;
            }
            let literals = &mut self.literals[self.clauses[watch.clause as usize].range()];
            *work += 1 + literals.len() as u64 / 64;
            if literals[0] == lost {
                literals.swap(0, 1);
            }
            let other = literals[0];
            watch.witness = other;
            if trail.holds(other) {
                return true;
            }
            if let Some(spare) = (2..literals.len()).find(|&at| !trail.holds(!literals[at])) {
                literals.swap(1, spare);
                self.watches[literals[1].index()].push(*watch);
                return false;
            }
            if trail.holds(!other) {
                outcome = Err((Reason::Clause(watch.clause), other));
            } else {
                trail.push(other, Reason::Clause(watch.clause));
            }
            true
        });
        self.watches[lost.index()] = watches;
        outcome
    }
}
