//! The links of a board, and where static chains lead, for all candidates at once.
//!
//! Level k has a set for each candidate: those that are false if it is true, by chains of up to k
//! strong links. Level 0 is its weak links. Each further one takes a pass over the edges:
//!
//! ```text
//! a true ─weak─▶ b false ─strong─▶ c true        level[k + 1][a] |= level[k][c]
//! ```
//!
//! Candidates are numbered from 0 as nodes, so that a set is mostly one or two vectors.

use smallvec::SmallVec;

use crate::rate::bits::Set;
use crate::rate::board::{Board, CANDIDATES, CONSTRAINTS, Candidate, Constraint};

/// The links that a chain may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Only those within one digit.
    X,
    /// Strong links only within cells.
    Y,
    Mixed,
}

/// A weak link to the node `off`, and a strong one from that to `on`.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub off: usize,
    pub on: usize,
    pub strong: Constraint,
}

pub(super) struct Links<const WORDS: usize> {
    pub candidates: Vec<Candidate>,
    nodes: [u16; CANDIDATES],
    /// Each node's strong links.
    partners: Vec<SmallVec<[(u16, Constraint); 4]>>,
    with_partners: Set<WORDS>,
    /// From a true node to one that it makes true.
    edges: Vec<(u16, u16)>,
    /// The levels, back to back.
    reach: Vec<Set<WORDS>>,
    levels: usize,
}

/// Calls a function that is generic over the words of a set, with enough for a board.
macro_rules! with_words {
    ($function:ident($board:expr $(, $argument:expr)*)) => {
        match $crate::rate::board::Constraint::cells().map(|cell| $board.count(cell)).sum::<usize>() {
            ..=256 => $function::<4>($board $(, $argument)*),
            _ => $function::<12>($board $(, $argument)*),
        }
    };
}
pub(super) use with_words;

impl<const WORDS: usize> Links<WORDS> {
    pub fn new(board: &Board, kind: Kind) -> Self {
        let mut candidates = Vec::with_capacity(64 * WORDS);
        board
            .undecided()
            .for_each(|candidate| candidates.push(candidate));
        let mut nodes = [0; CANDIDATES];
        let mut members = [Set::<WORDS>::EMPTY; CONSTRAINTS];
        let first = usize::from(kind == Kind::X);
        for (node, candidate) in candidates.iter().enumerate() {
            nodes[candidate.index()] = node as u16;
            for constraint in &candidate.constraints()[first..] {
                members[constraint.index()].insert(node);
            }
        }

        let mut links = Self {
            nodes,
            partners: vec![SmallVec::new(); candidates.len()],
            with_partners: Set::EMPTY,
            edges: Vec::new(),
            reach: Vec::with_capacity(8 * candidates.len()),
            levels: 1,
            candidates,
        };
        for (node, candidate) in links.candidates.iter().enumerate() {
            let mut weak = Set::EMPTY;
            (candidate.constraints().iter()).for_each(|shared| weak |= members[shared.index()]);
            weak.remove(node);
            links.reach.push(weak);
        }
        for constraint in Constraint::all().filter(|&constraint| board.count(constraint) == 2) {
            if kind == Kind::Mixed || (kind == Kind::X) == constraint.as_unit().is_some() {
                let mut pair = board
                    .members(constraint)
                    .map(|member| nodes[member.index()]);
                if let (Some(one), Some(other)) = (pair.next(), pair.next()) {
                    links.join(one, other, constraint);
                    links.join(other, one, constraint);
                }
            }
        }
        links
    }

    fn join(&mut self, off: u16, on: u16, constraint: Constraint) {
        let partners = &mut self.partners[usize::from(off)];
        if partners.iter().all(|&(partner, _)| partner != on) {
            partners.push((on, constraint));
            self.with_partners.insert(off.into());
        }
    }

    pub fn node(&self, candidate: Candidate) -> usize {
        self.nodes[candidate.index()].into()
    }

    pub fn partners(&self, node: usize) -> impl Iterator<Item = (usize, Constraint)> {
        (self.partners[node].iter()).map(|&(partner, constraint)| (partner.into(), constraint))
    }

    pub fn with_partners(&self) -> Set<WORDS> {
        self.with_partners
    }

    /// The ways on from a true node.
    pub fn hops(&self, from: usize) -> impl Iterator<Item = Hop> {
        (self.reach[from] & self.with_partners)
            .into_iter()
            .flat_map(|off| {
                self.partners(off)
                    .map(move |(on, strong)| Hop { off, on, strong })
            })
    }

    /// The most strong links that the chains have so far.
    pub fn depth(&self) -> usize {
        self.levels - 1
    }

    pub fn level(&self, depth: usize) -> &[Set<WORDS>] {
        &self.reach[depth * self.candidates.len()..][..self.candidates.len()]
    }

    /// Adds a level, and says whether it reaches anything new.
    pub fn grow(&mut self) -> bool {
        if self.levels == 1 {
            for off in self.with_partners {
                for &(on, _) in &self.partners[off] {
                    for from in self.reach[off] {
                        self.edges.push((from as u16, on));
                    }
                }
            }
        }
        let (size, start) = (self.candidates.len(), self.depth() * self.candidates.len());
        self.reach.extend_from_within(start..);
        self.levels += 1;
        let (last, next) = self.reach[start..].split_at_mut(size);
        for &(from, to) in &self.edges {
            next[usize::from(from)] |= last[usize::from(to)];
        }
        last != next
    }

    /// The fewest strong links by which `from` makes `to` false.
    pub fn distance(&self, from: usize, to: usize) -> Option<usize> {
        (0..self.levels).find(|&depth| self.level(depth)[from].has(to))
    }

    /// The hops of a chain of this distance.
    pub fn chain(&self, mut from: usize, to: usize, distance: usize) -> impl Iterator<Item = Hop> {
        (0..distance).rev().filter_map(move |depth| {
            let hop = self
                .hops(from)
                .find(|hop| self.level(depth)[hop.on].has(to))?;
            from = hop.on;
            Some(hop)
        })
    }
}
