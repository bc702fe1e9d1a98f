//! Naked subsets, hidden subsets and fish, which are one pattern.
//!
//! Take nine constraints that share nine options: a unit's cells and their digits, a unit's digits
//! and their places, or a digit's rows and their columns. If n of them have only n options among
//! them, the others lose those.

use std::array::from_fn;
use std::sync::LazyLock;

use super::bits::{count, ones};
use super::board::{Board, Candidate, Constraint, LINES, NINE, UNITS, cells_of};
use super::scale::Technique::{self, *};
use super::search::{Deduction, Search};
use super::sieve::with_subsets;

pub(super) type Family = [Constraint; 9];

struct Families {
    cells: [Family; UNITS.end],
    digits: [Family; UNITS.end],
    /// A digit's rows, and then its columns.
    lines: [Family; 18],
}

static FAMILIES: LazyLock<Families> = LazyLock::new(|| Families {
    cells: from_fn(|unit| cells_of(unit).map(Constraint::cell)),
    digits: from_fn(|unit| from_fn(|digit| Constraint::unit(unit, digit))),
    lines: from_fn(|index| {
        from_fn(|line| Constraint::unit(LINES.start + index / 9 * 9 + line, index % 9))
    }),
});

// A subset's complement is a subset of the opposite sort, and the easier of the two counts.

pub(super) fn naked<const SIZE: usize>(board: &Board, search: &mut Search) {
    let technique = [NakedPair, NakedTriple, NakedQuad][SIZE - 2];
    remove::<SIZE>(board, &FAMILIES.cells, 2 * SIZE, technique, search);
}

pub(super) fn hidden<const SIZE: usize>(board: &Board, search: &mut Search) {
    let technique = [HiddenPair, HiddenTriple, HiddenQuad][SIZE - 2];
    remove::<SIZE>(board, &FAMILIES.digits, 2 * SIZE + 1, technique, search);
}

pub(super) fn fish<const SIZE: usize>(board: &Board, search: &mut Search) {
    let technique = [XWing, Swordfish, Jellyfish][SIZE - 2];
    remove::<SIZE>(board, &FAMILIES.lines, 2 * SIZE, technique, search);
}

/// A hidden subset is direct if it leaves a hidden single in its unit. The single is placed, and
/// nothing is removed.
pub(super) fn direct<const SIZE: usize>(board: &Board, search: &mut Search) {
    let technique = [DirectPair, DirectTriple][SIZE - 2];
    // A triple among four open cells leaves a naked single, which is easier.
    for family in with_subsets::<SIZE>(board, &FAMILIES.digits, 2 * SIZE - 1, search.backend) {
        let options = from_fn(|index| board.options(family[index]));
        each_subset(&options, SIZE, |chosen, taken| {
            for other in ones(NINE & !chosen).filter(|&other| count(options[other] & !taken) == 1) {
                let base = ones(chosen).map(|digit| family[digit]);
                let last = family[other].members(options[other] & !taken);
                search.add(Deduction::pattern(technique, base, last.map(Candidate::on)));
            }
        });
    }
}

fn remove<const SIZE: usize>(
    board: &Board,
    families: &[Family],
    least_open: usize,
    technique: Technique,
    search: &mut Search,
) {
    for family in with_subsets::<SIZE>(board, families, least_open, search.backend) {
        let options = from_fn(|index| board.options(family[index]));
        each_subset(&options, SIZE, |chosen, taken| {
            let others = ones(NINE & !chosen);
            if others.clone().any(|other| options[other] & taken != 0) {
                let removed =
                    others.flat_map(|other| family[other].members(options[other] & taken));
                let base = ones(chosen).map(|index| family[index]);
                search.add(Deduction::pattern(
                    technique,
                    base,
                    removed.map(Candidate::off),
                ));
            }
        });
    }
}

/// Visits each choice of `size` sets that have just `size` members among them, with those members.
/// Sets of fewer than two take no part.
#[inline(always)]
pub(super) fn each_subset(sets: &[u16; 9], size: usize, mut visit: impl FnMut(u16, u16)) {
    let is_small = |set: &u16| u16::from((2..=size).contains(&count(*set)));
    let small = sets
        .iter()
        .rev()
        .fold(0, |all, set| 2 * all + is_small(set));
    extend(sets, size, small, (0, 0), &mut visit);
}

fn extend(
    sets: &[u16; 9],
    size: usize,
    mut rest: u16,
    (chosen, taken): (u16, u16),
    visit: &mut impl FnMut(u16, u16),
) {
    let missing = size - count(chosen);
    while count(rest) >= missing {
        let index = rest.trailing_zeros() as usize;
        rest &= rest - 1;
        let (chosen, taken) = (chosen | 1 << index, taken | sets[index]);
        match count(taken) {
            members if members > size => {}
            _ if missing > 1 => extend(sets, size, rest, (chosen, taken), visit),
            members if members == size => visit(chosen, taken),
            _ => {}
        }
    }
}
