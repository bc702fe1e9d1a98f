//! What the techniques find, and what they share while they look.

use smallvec::SmallVec;

use super::bits::{Cells, each_cell};
use super::board::{Board, Candidate, Constraint, Fact};
use super::chains::Scratch;
use super::scale::{Rating, Technique};
use crate::simd::Backend;

/// Adds the deductions of one technique, or of a few that are searched together.
pub(super) type Finder = fn(&Board, &mut Search);

/// The constraints whose having so few members a deduction rests on.
pub(super) type Base = SmallVec<[Constraint; 8]>;

pub(super) type Facts = SmallVec<[Fact; 8]>;

/// An assumption and what follows from it, in order. An inner technique is named with its result.
pub(super) type Branch = Vec<(Fact, Option<Technique>)>;

#[derive(Clone, Debug)]
pub(super) struct Deduction {
    pub technique: Technique,
    pub rating: Rating,
    /// The size of a chain's proof, and 0 for a pattern.
    pub nodes: u32,
    pub facts: Facts,
    pub base: Base,
    /// It was found along with the step before, and so holds on the position before that.
    pub is_further: bool,
    /// Only chains have one, and only if the search explains.
    pub proof: Vec<Branch>,
}

impl Deduction {
    pub fn pattern(
        technique: Technique,
        base: impl IntoIterator<Item = Constraint>,
        facts: impl IntoIterator<Item = Fact>,
    ) -> Self {
        Self {
            technique,
            rating: technique.rating(),
            nodes: 0,
            is_further: false,
            facts: facts.into_iter().collect(),
            base: base.into_iter().collect(),
            proof: Vec::new(),
        }
    }

    pub fn chain(technique: Technique, nodes: u32, facts: impl IntoIterator<Item = Fact>) -> Self {
        Self {
            rating: technique.rating_with(nodes),
            nodes,
            ..Self::pattern(technique, [], facts)
        }
    }

    pub fn harder_by(mut self, tenths: usize) -> Self {
        self.rating = self.rating.plus(tenths);
        self
    }
}

/// That a digit leaves those of these cells that have it.
pub(super) fn removals(board: &Board, cells: Cells, digit: usize) -> impl Iterator<Item = Fact> {
    each_cell(cells & board.places(digit)).map(move |cell| Candidate::new(cell, digit).off())
}

pub(super) struct Search {
    pub deductions: Vec<Deduction>,
    /// Whether chains come with their proofs.
    pub explains: bool,
    /// What is left of the budget. At 0, what a search finds is incomplete.
    pub steps_left: u64,
    pub backend: Backend,
    pub scratch: Scratch,
    /// Deductions up to this rating are all as good, since they leave the puzzle's as it is.
    free: Rating,
    lowest: Rating,
    /// For each fact, the rating and the nodes of its best chain.
    best: Vec<(Rating, u32)>,
}

const NO_CHAIN: (Rating, u32) = (Rating::MAX, u32::MAX);

impl Search {
    pub fn new(backend: Backend) -> Self {
        Self {
            deductions: Vec::new(),
            explains: false,
            steps_left: 0,
            backend,
            scratch: Scratch::default(),
            free: Rating::MAX,
            lowest: Rating::MAX,
            best: vec![NO_CHAIN; Fact::COUNT],
        }
    }

    /// Leaves the deductions that raise the rating from `free` the least, with the best first.
    /// Says whether there are any.
    pub fn run(&mut self, finder: Finder, board: &Board, free: Rating) -> bool {
        self.deductions.clear();
        (self.free, self.lowest) = (free, Rating::MAX);
        finder(board, self);
        for deduction in &self.deductions {
            self.best[deduction.facts[0].index()] = NO_CHAIN;
        }
        let bound = self.bound();
        (self.deductions).retain(|deduction| deduction.rating <= bound);
        (self.deductions).sort_by_key(|found| (found.rating, found.nodes, found.technique));
        !self.deductions.is_empty()
    }

    /// Takes a step from the budget, and says whether any is left.
    pub fn spend(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    fn bound(&self) -> Rating {
        self.free.max(self.lowest)
    }

    /// Whether something was found that leaves the puzzle's rating as it is.
    pub fn has_free(&self) -> bool {
        !self.deductions.is_empty() && self.lowest <= self.free
    }

    /// Whether a chain of this size could be of use.
    pub fn allows(&self, technique: Technique, nodes: u32) -> bool {
        technique.rating_with(nodes) <= self.bound()
    }

    /// The same for a chain to this fact, which may have a better one already.
    pub fn wants(&self, technique: Technique, nodes: u32, fact: Fact) -> bool {
        let rating = technique.rating_with(nodes);
        rating <= self.bound() && (rating, nodes) < self.best[fact.index()]
    }

    /// A deduction without facts is dropped.
    pub fn add(&mut self, deduction: Deduction) {
        if let Some(fact) = deduction.facts.first() {
            let best = &mut self.best[fact.index()];
            *best = (deduction.rating, deduction.nodes).min(*best);
            self.lowest = self.lowest.min(deduction.rating);
            self.deductions.push(deduction);
        }
    }
}
