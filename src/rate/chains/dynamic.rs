//! Dynamic and nested chains. An assumption is wrong if it leads to a contradiction, and a fact
//! holds if it follows from each of some assumptions, one of which must be right.

use smallvec::SmallVec;

use super::fixed;
use super::trail::{Means, Trail};
use crate::rate::board::{Board, CANDIDATES, Candidate, Constraint, Fact};
use crate::rate::scale::Technique::{self, *};
use crate::rate::search::{Deduction, Finder, Search};
use crate::rate::{locked, subsets};

/// The inner techniques, in the order tried. Each level of nesting has one more.
const INNER: [Finder; 8] = [
    |board, search| {
        locked::find::<true>(board, search);
        locked::find::<false>(board, search);
    },
    subsets::hidden::<2>,
    subsets::naked::<2>,
    subsets::fish::<2>,
    fixed::mixed,
    fixed::multiple,
    find::<0>,
    find::<2>,
];

/// Each level's technique, and how many of the inner ones it has.
const LEVELS: [(Technique, usize); 6] = [
    (Dynamic, 0),
    (DynamicPlus, 4),
    (NestedStatic, 5),
    (NestedMultiple, 6),
    (NestedDynamic, 7),
    (NestedTwice, 8),
];

pub(in crate::rate) fn find<const LEVEL: usize>(board: &Board, search: &mut Search) {
    let (technique, inner) = LEVELS[LEVEL];
    with_trails(board, technique, &INNER[..inner], search);
}

/// Contradictions within one digit.
pub(in crate::rate) fn nishio(board: &Board, search: &mut Search) {
    with_trails(board, Nishio, &[], search);
}

fn with_trails(board: &Board, technique: Technique, finders: &[Finder], search: &mut Search) {
    let mut trails = std::mem::take(&mut search.scratch.trails);
    let mut inner =
        (search.scratch.inner.take()).unwrap_or_else(|| Box::new(Search::new(search.backend)));
    let means = Means {
        ignores_cells: technique == Nishio,
        finders,
        search: &mut inner,
    };
    find_with(board, technique, means, &mut trails, search);
    (search.scratch.trails, search.scratch.inner) = (trails, Some(inner));
}

/// Trail 0 assumes that the current candidate is false. The others each assume that one is true.
fn find_with(
    board: &Board,
    technique: Technique,
    mut means: Means,
    trails: &mut Vec<Trail>,
    search: &mut Search,
) {
    let mut trail_of = [0u16; CANDIDATES];
    let mut prover = Prover {
        board,
        technique,
        search,
    };
    for (index, candidate) in (1..).zip(board.undecided()) {
        if trails.len() <= index {
            trails.resize_with(index + 1, Trail::new);
        }
        trail_of[candidate.index()] = index as u16;
        for (index, assumption) in [(index, candidate.on()), (0, candidate.off())] {
            means.search.steps_left = prover.search.steps_left;
            trails[index].follow(board, assumption, &mut means);
            prover.search.steps_left = means.search.steps_left;
            if !prover.search.spend() {
                return;
            }
            prover.refute(&trails[index], assumption);
        }
        if technique != Nishio && board.count(candidate.constraints()[0]) > 2 {
            prover.converge(&[&trails[index], &trails[0]], None);
        }
    }
    if technique != Nishio {
        for constraint in Constraint::all().filter(|&constraint| board.count(constraint) > 1) {
            let trail = |member: Candidate| &trails[usize::from(trail_of[member.index()])];
            let branches: SmallVec<[&Trail; 9]> = board.members(constraint).map(trail).collect();
            prover.converge(&branches, Some(constraint));
        }
    }
}

struct Prover<'a> {
    board: &'a Board,
    technique: Technique,
    search: &'a mut Search,
}

impl Prover<'_> {
    fn refute(&mut self, trail: &Trail, assumption: Fact) {
        if let Some(fact) = trail.contradiction {
            self.add(
                assumption.opposite(),
                &[trail],
                &[fact, fact.opposite()],
                None,
            );
        }
    }

    /// Adds the facts that all the trails have. They are for the members of a constraint, or else
    /// for both sides of one candidate.
    fn converge(&mut self, trails: &[&Trail], constraint: Option<Constraint>) {
        let common = (trails.iter().map(|trail| trail.facts)).reduce(|all, one| all & one);
        for fact in common.into_iter().flatten().map(|index| Fact(index as u16)) {
            self.add(fact, trails, &[fact], constraint);
        }
    }

    /// Adds a result whose proof leads to each of the `ends` in each trail.
    fn add(
        &mut self,
        result: Fact,
        trails: &[&Trail],
        ends: &[Fact],
        constraint: Option<Constraint>,
    ) {
        let (board, technique, search) = (self.board, self.technique, &mut *self.search);
        let floor = |trail: &Trail| ends.iter().map(|&end| trail.floor(end)).max().unwrap_or(0);
        let mut nodes: u32 = trails.iter().map(|trail| floor(trail)).sum();
        for trail in trails {
            if !search.wants(technique, nodes, result) {
                return;
            }
            nodes += trail.size(board, ends) - floor(trail);
        }
        if !search.wants(technique, nodes, result) {
            return;
        }
        let mut deduction = Deduction::chain(technique, nodes, [result]);
        deduction.base.extend(constraint);
        for trail in trails {
            for &end in ends {
                trail.add_base(board, end, &mut deduction.base);
                deduction
                    .proof
                    .extend(search.explains.then(|| trail.branch(board, end)));
            }
        }
        search.add(deduction);
    }
}
