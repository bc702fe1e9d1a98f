//! All that follows from one assumption, and why.
//!
//! Facts are found breadth first, and each keeps its first reason. The scale counts the nodes of
//! that proof, though a shorter one may exist.

use std::ops::Range;

use smallvec::SmallVec;

use crate::rate::bits::Set;
use crate::rate::board::{Board, CANDIDATES, Candidate, Constraint, Fact};
use crate::rate::scale::{Rating, Technique};
use crate::rate::search::{Base, Branch, Deduction, Finder, Search};

/// Nodes of a trail. It has at most one for each candidate, and one that contradicts another.
type Nodes = Set<{ (CANDIDATES + 1).div_ceil(64) }>;
pub(super) type FactSet = Set<{ Fact::COUNT.div_ceil(64) }>;

#[derive(Clone, Copy)]
enum Reason {
    Assumed,
    /// A weak link from this node.
    Excluded(u16),
    /// The other members of this constraint are false.
    Last(Constraint),
    /// This one of the inner deductions.
    Inner(u16),
}

#[derive(Clone, Copy)]
struct Node {
    fact: Fact,
    reason: Reason,
    /// At most the size of its proof.
    floor: u32,
}

/// A deduction by an inner technique.
struct Inner {
    technique: Technique,
    nodes: u32,
    /// Where its base lies in `Trail::bases`.
    base: Range<usize>,
    /// The nodes that the trail had when it was found.
    known: usize,
}

pub(super) struct Trail {
    pub facts: FactSet,
    /// A fact that follows, as does its opposite.
    pub contradiction: Option<Fact>,
    nodes: Vec<Node>,
    /// The node of each fact that is known.
    node_of: [u16; Fact::COUNT],
    inner: Vec<Inner>,
    bases: Vec<Constraint>,
}

/// What a trail may use.
pub(super) struct Means<'a> {
    /// Whether it keeps to one digit.
    pub ignores_cells: bool,
    /// Tried in order when singles give no more.
    pub finders: &'a [Finder],
    pub search: &'a mut Search,
}

impl Trail {
    pub fn new() -> Self {
        Self {
            facts: Set::EMPTY,
            contradiction: None,
            nodes: Vec::new(),
            node_of: [0; Fact::COUNT],
            inner: Vec::new(),
            bases: Vec::new(),
        }
    }

    /// Goes on until nothing more follows, or until a contradiction.
    pub fn follow(&mut self, start: &Board, assumption: Fact, means: &mut Means) {
        (self.facts, self.contradiction) = (Set::EMPTY, None);
        self.nodes.clear();
        self.inner.clear();
        self.bases.clear();
        self.add(assumption, Reason::Assumed, 1);
        let mut board = start.clone();
        let first_kind = usize::from(means.ignores_cells);
        if assumption.is_on() {
            self.exclude(&board, 0, first_kind);
        }
        let mut next = 0;
        while self.contradiction.is_none() {
            let Some(&Node { fact, floor, .. }) = self.nodes.get(next) else {
                if !self.add_inner(start, &board, means) {
                    break;
                }
                continue;
            };
            next += 1;
            if fact.is_on() {
                continue;
            }
            let first_new = self.nodes.len();
            board.remove(fact.candidate());
            for &constraint in &fact.candidate().constraints()[first_kind..] {
                if let Some(last) = board.single(constraint) {
                    self.add(last.on(), Reason::Last(constraint), floor + 1);
                }
            }
            for node in first_new..self.nodes.len() {
                self.exclude(&board, node, first_kind);
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, fact: Fact, reason: Reason, floor: u32) {
        if !self.facts.has(fact.index()) && self.contradiction.is_none() {
            self.facts.insert(fact.index());
            self.node_of[fact.index()] = self.nodes.len() as u16;
            self.nodes.push(Node {
                fact,
                reason,
                floor,
            });
            self.contradiction = (self.facts.has(fact.opposite().index())).then_some(fact);
        }
    }

    /// Makes the rivals of a true node false.
    fn exclude(&mut self, board: &Board, node: usize, first_kind: usize) {
        let Node { fact, floor, .. } = self.nodes[node];
        for rival in board.rivals(fact.candidate(), first_kind) {
            self.add(rival.off(), Reason::Excluded(node as u16), floor + 1);
        }
    }

    /// Adds what the first inner technique to find anything removes. Says whether there was one.
    fn add_inner(&mut self, start: &Board, board: &Board, means: &mut Means) -> bool {
        let (search, known) = (&mut *means.search, self.nodes.len());
        let has_found = (means.finders.iter())
            .any(|&finder| search.spend() && search.run(finder, board, Rating::MAX));
        for deduction in search.deductions.iter().filter(|_| has_found) {
            match deduction.facts[..] {
                // The scale takes a placement as the removal of its cell's other digits.
                [fact] if fact.is_on() => {
                    let others = board.members(fact.candidate().constraints()[0]);
                    let others = others.filter(|&other| other != fact.candidate());
                    self.add_removals(start, deduction, others.map(Candidate::off), known);
                }
                _ => self.add_removals(start, deduction, deduction.facts.iter().copied(), known),
            }
        }
        has_found
    }

    fn add_removals(
        &mut self,
        start: &Board,
        deduction: &Deduction,
        facts: impl Iterator<Item = Fact> + Clone,
        known: usize,
    ) {
        let is_news = |fact: &Fact| !self.facts.has(fact.index()) && self.contradiction.is_none();
        let Some(first) = facts.clone().find(is_news) else {
            return;
        };
        let reason = Reason::Inner(self.inner.len() as u16);
        self.inner.push(Inner {
            technique: deduction.technique,
            nodes: deduction.nodes,
            base: self.bases.len()..self.bases.len() + deduction.base.len(),
            known,
        });
        self.bases.extend_from_slice(&deduction.base);
        let mut floor = 0;
        self.each_parent(start, first, reason, |parent| {
            floor = floor.max(self.nodes[parent].floor)
        });
        facts.for_each(|fact| self.add(fact, reason, floor + deduction.nodes + 1));
    }

    fn node(&self, fact: Fact) -> usize {
        self.node_of[fact.index()].into()
    }

    /// The constraints that must have lost members for a reason to hold.
    fn base<'a>(&'a self, reason: &'a Reason) -> &'a [Constraint] {
        match reason {
            Reason::Assumed | Reason::Excluded(_) => &[],
            Reason::Last(constraint) => std::slice::from_ref(constraint),
            Reason::Inner(index) => &self.bases[self.inner[usize::from(*index)].base.clone()],
        }
    }

    #[inline(always)]
    fn each_parent(&self, start: &Board, fact: Fact, reason: Reason, mut visit: impl FnMut(usize)) {
        let own = fact.candidate();
        match reason {
            Reason::Assumed => {}
            Reason::Excluded(parent) => visit(parent.into()),
            Reason::Last(constraint) => {
                let others = start.members(constraint).filter(|&other| other != own);
                others.for_each(|other| visit(self.node(other.off())));
            }
            Reason::Inner(index) => {
                let Inner {
                    technique, known, ..
                } = self.inner[usize::from(index)];
                // Locked candidates do not care which places within the lock are gone.
                let is_lock = matches!(technique, Technique::Pointing | Technique::Claiming);
                for member in self
                    .base(&reason)
                    .iter()
                    .flat_map(|&constraint| start.members(constraint))
                {
                    let was_gone =
                        self.facts.has(member.off().index()) && self.node(member.off()) < known;
                    if was_gone
                        && !(is_lock
                            && own.constraints().iter().any(|&shared| member.is_in(shared)))
                    {
                        visit(self.node(member.off()));
                    }
                }
            }
        }
    }

    /// At most the size of a fact's proof, and far quicker to tell.
    pub fn floor(&self, fact: Fact) -> u32 {
        self.nodes[self.node(fact)].floor
    }

    /// Visits each node that a fact rests on, and its own.
    fn walk(&self, start: &Board, fact: Fact, mut visit: impl FnMut(usize, Reason)) {
        let (mut seen, mut waiting) = (Nodes::EMPTY, SmallVec::<[usize; 64]>::new());
        waiting.push(self.node(fact));
        while let Some(node) = waiting.pop() {
            if !seen.has(node) {
                seen.insert(node);
                let Node { fact, reason, .. } = self.nodes[node];
                visit(node, reason);
                self.each_parent(start, fact, reason, |parent| waiting.push(parent));
            }
        }
    }

    /// The nodes in the proofs of these facts. Each proof counts by itself, but an inner chain that
    /// they share counts once.
    pub fn size(&self, start: &Board, facts: &[Fact]) -> u32 {
        let (mut size, mut counted) = (0, Nodes::EMPTY);
        for &fact in facts {
            self.walk(start, fact, |_, reason| {
                size += 1;
                if let Reason::Inner(index) = reason
                    && !counted.has(index.into())
                {
                    counted.insert(index.into());
                    size += self.inner[usize::from(index)].nodes;
                }
            });
        }
        size
    }

    /// Adds the constraints that a fact's proof rests on.
    pub fn add_base(&self, start: &Board, fact: Fact, base: &mut Base) {
        self.walk(start, fact, |_, reason| {
            base.extend_from_slice(self.base(&reason))
        });
    }

    pub fn branch(&self, start: &Board, fact: Fact) -> Branch {
        let mut used = Nodes::EMPTY;
        self.walk(start, fact, |node, _| used.insert(node));
        let step = |node: usize| match self.nodes[node] {
            Node {
                fact,
                reason: Reason::Inner(index),
                ..
            } => (fact, Some(self.inner[usize::from(index)].technique)),
            Node { fact, .. } => (fact, None),
        };
        used.into_iter().map(step).collect()
    }
}
