//! Cycles: a static chain that leads from a true candidate back to it.
//!
//! Either all its true nodes hold, or all its false ones are true instead. So a digit leaves the
//! cells outside it that see that digit in a node of each sort.

use smallvec::SmallVec;

use super::fixed::add_branch;
use super::links::{Hop, Links};
use crate::rate::bits::{Cells, Set};
use crate::rate::board::{Board, peers};
use crate::rate::scale::Technique;
use crate::rate::search::{Deduction, Search, removals};

/// A true node of the breadth-first search, and how it was reached.
struct Visit {
    node: usize,
    hops: u32,
    from: Option<(usize, Hop)>,
}

/// As the scale has it, a node keeps the first path to it, so not every cycle is seen.
pub(super) fn find<const WORDS: usize>(
    board: &Board,
    links: &Links<WORDS>,
    technique: Technique,
    search: &mut Search,
) {
    let mut visits = Vec::new();
    for start in links.with_partners() {
        let mut seen = Set::<WORDS>::EMPTY;
        seen.insert(start);
        visits.clear();
        visits.push(Visit {
            node: start,
            hops: 0,
            from: None,
        });
        let mut next = 0;
        while let Some(&Visit { node, hops, .. }) = visits.get(next)
            && search.allows(technique, 2 * (hops + 1))
        {
            for hop in links.hops(node) {
                if !seen.has(hop.on) {
                    seen.insert(hop.on);
                    visits.push(Visit {
                        node: hop.on,
                        hops: hops + 1,
                        from: Some((next, hop)),
                    });
                } else if hop.on == start && hops > 0 {
                    let back = std::iter::successors(Some((next, hop)), |&(at, _)| visits[at].from);
                    let cycle: SmallVec<[Hop; 12]> = back.map(|(_, hop)| hop).collect();
                    if cycle[1..].iter().all(|earlier| earlier.off != hop.off) {
                        deduce(board, links, &cycle, technique, search);
                    }
                }
            }
            next += 1;
        }
    }
}

/// The hops are in reverse.
fn deduce<const WORDS: usize>(
    board: &Board,
    links: &Links<WORDS>,
    cycle: &[Hop],
    technique: Technique,
    search: &mut Search,
) {
    let (mut cells, mut seen): (Cells, [[Cells; 2]; 9]) = Default::default();
    for hop in cycle {
        for (sort, node) in [hop.off, hop.on].into_iter().enumerate() {
            let candidate = links.candidates[node];
            cells |= 1 << candidate.cell();
            seen[candidate.digit()][sort] |= peers(candidate.cell());
        }
    }
    let facts = (seen.iter().map(|[off, on]| off & on & !cells).enumerate())
        .filter(|&(_, cells)| cells != 0)
        .flat_map(|(digit, cells)| removals(board, cells, digit));
    let mut deduction = Deduction::chain(technique, 2 * cycle.len() as u32, facts);
    if !deduction.facts.is_empty() {
        let hops = cycle.iter().rev().copied();
        add_branch(
            &mut deduction,
            links,
            cycle[0].on,
            hops,
            None,
            search.explains,
        );
        search.add(deduction);
    }
}
