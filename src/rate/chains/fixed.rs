//! Static chains: one from a candidate to its own removal, or one from each member of a constraint
//! to the same end.

use smallvec::SmallVec;

use super::cycles;
use super::links::{Hop, Kind, Links, with_words};
use crate::rate::board::{Board, Candidate, Constraint, Fact};
use crate::rate::scale::Technique;
use crate::rate::search::{Branch, Deduction, Search};

/// Chains and cycles of every kind.
pub(in crate::rate) fn simple(board: &Board, search: &mut Search) {
    with_words!(simple_of(board, search));
}

/// Mixed chains alone, which remove all that the other kinds do.
pub(super) fn mixed(board: &Board, search: &mut Search) {
    fn find<const WORDS: usize>(board: &Board, search: &mut Search) {
        chains(
            &mut Links::<WORDS>::new(board, Kind::Mixed),
            Technique::Chain,
            search,
        );
    }
    with_words!(find(board, search));
}

pub(in crate::rate) fn multiple(board: &Board, search: &mut Search) {
    with_words!(multiple_of(board, search));
}

fn simple_of<const WORDS: usize>(board: &Board, search: &mut Search) {
    let mut mixed = Links::<WORDS>::new(board, Kind::Mixed);
    chains(&mut mixed, Technique::Chain, search);
    // Every other kind implies a mixed chain, so it matters only if it may be rated lower.
    if search.deductions.is_empty() || search.has_free() {
        return;
    }
    let mut within_digits = Links::<WORDS>::new(board, Kind::X);
    chains(&mut within_digits, Technique::XChain, search);
    cycles::find(board, &within_digits, Technique::XCycle, search);
    cycles::find(
        board,
        &Links::<WORDS>::new(board, Kind::Y),
        Technique::YCycle,
        search,
    );
    cycles::find(board, &mixed, Technique::Cycle, search);
}

/// The nodes of a chain from a true candidate to a false one.
fn nodes_of(distance: usize) -> u32 {
    2 * distance as u32 + 2
}

fn chains<const WORDS: usize>(links: &mut Links<WORDS>, technique: Technique, search: &mut Search) {
    while search.allows(technique, nodes_of(links.depth() + 1)) && links.grow() {
        let (depth, nodes) = (links.depth(), nodes_of(links.depth()));
        for (node, reach) in links.level(depth).iter().enumerate() {
            let fact = links.candidates[node].off();
            if reach.has(node) && search.wants(technique, nodes, fact) {
                let mut deduction = Deduction::chain(technique, nodes, [fact]);
                let hops = links.chain(node, node, depth);
                add_branch(
                    &mut deduction,
                    links,
                    node,
                    hops,
                    Some(fact),
                    search.explains,
                );
                search.add(deduction);
            }
        }
    }
}

fn multiple_of<const WORDS: usize>(board: &Board, search: &mut Search) {
    let mut links = Links::<WORDS>::new(board, Kind::Mixed);
    while links.grow() {}
    let links = &links;
    let reach = links.level(links.depth());
    for constraint in Constraint::all().filter(|&constraint| is_fork(board, constraint)) {
        let starts = board.members(constraint).map(|member| links.node(member));
        let common = (starts.clone().map(|start| reach[start])).reduce(|all, one| all & one);
        for off in common.into_iter().flatten() {
            let to_off = |start| Some((links.distance(start, off)?, off, None));
            converge(
                links,
                constraint,
                starts.clone(),
                links.candidates[off].off(),
                to_off,
                search,
            );
            // Whatever is true in every branch has a partner that is false in every branch.
            for (on, _) in links.partners(off) {
                let to_on = |start| {
                    let ends = links.partners(on).filter_map(|(off, strong)| {
                        Some((
                            links.distance(start, off)?,
                            off,
                            Some(Hop { off, on, strong }),
                        ))
                    });
                    ends.min_by_key(|&(distance, ..)| distance)
                };
                converge(
                    links,
                    constraint,
                    starts.clone(),
                    links.candidates[on].on(),
                    to_on,
                    search,
                );
            }
        }
    }
}

/// Whether multiple chains start from a constraint. Sudoku Explainer passes over a unit if the
/// digit's first place there is a cell of two digits. To treat isomorphs alike, we pass over it if
/// at least half of its places are.
fn is_fork(board: &Board, constraint: Constraint) -> bool {
    let is_bivalue = |member: &Candidate| board.count(member.constraints()[0]) == 2;
    let members = board.count(constraint);
    members > 2 && 2 * board.members(constraint).filter(is_bivalue).count() < members
}

/// Adds the chains from all `starts` to a fact. `route` gives a start's distance to the last false
/// node, that node, and the hop from there if the fact is a true one.
fn converge<const WORDS: usize>(
    links: &Links<WORDS>,
    constraint: Constraint,
    starts: impl Iterator<Item = usize> + Clone,
    fact: Fact,
    route: impl Fn(usize) -> Option<(usize, usize, Option<Hop>)>,
    search: &mut Search,
) {
    let mut routes = SmallVec::<[_; 9]>::new();
    let mut nodes = 0;
    for start in starts {
        let Some((distance, off, last)) = route(start) else {
            return;
        };
        nodes += nodes_of(distance) + u32::from(last.is_some());
        if !search.wants(Technique::Multiple, nodes, fact) {
            return;
        }
        routes.push((start, distance, off, last));
    }
    let mut deduction = Deduction::chain(Technique::Multiple, nodes, [fact]);
    deduction.base.push(constraint);
    for (start, distance, off, last) in routes {
        let hops = links.chain(start, off, distance).chain(last);
        let end = last.is_none().then_some(fact);
        add_branch(&mut deduction, links, start, hops, end, search.explains);
    }
    search.add(deduction);
}

/// Adds the chain from a true node, over these hops, and by a last weak link to `end`.
pub(super) fn add_branch<const WORDS: usize>(
    deduction: &mut Deduction,
    links: &Links<WORDS>,
    start: usize,
    hops: impl Iterator<Item = Hop>,
    end: Option<Fact>,
    explains: bool,
) {
    let mut branch = Branch::new();
    let mut tell = |fact| branch.extend(explains.then_some((fact, None)));
    tell(links.candidates[start].on());
    for hop in hops {
        deduction.base.push(hop.strong);
        tell(links.candidates[hop.off].off());
        tell(links.candidates[hop.on].on());
    }
    end.into_iter().for_each(tell);
    deduction.proof.extend(explains.then_some(branch));
}
