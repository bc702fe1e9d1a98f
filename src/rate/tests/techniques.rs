//! Each technique on a board that has little else.
//!
//! A board starts with every candidate. `r1c1:12` leaves a cell those digits, `5r1:12` leaves a
//! digit those places in a row, column or box, and `r1c1=5` places a digit. In a result, `r12c3≠45`
//! stands for each of those rows, columns and digits.

use std::collections::BTreeSet;

use crate::rate::board::{Board, Candidate, Constraint, NINE};
use crate::rate::path::ORDER;
use crate::rate::scale::Rating;
use crate::rate::scale::Technique::{self, *};
use crate::rate::search::Search;
use crate::simd::Backend;

#[rustfmt::skip]
const CASES: &[(Technique, u8, &str, &str)] = &[
    (LastCell, 10, "5r1:9", ""),
    (LastCell, 10, "r1c1=1 r1c2=2 r1c3=3 r1c4=4 r1c5=5 r1c6=6 r1c7=7 r1c8=8", "r1c9=9"),
    (BoxSingle, 12, "5b1:5", "r2c2=5"),
    (LineSingle, 15, "5c1:3", "r3c1=5"),
    (DirectPointing, 17, "5b1:12 5b2:15", "r2c5=5"),
    (DirectClaiming, 19, "5r1:12 5r2:15", "r2c5=5"),
    (DirectPair, 20, "1r1:15 2r1:15 3r1:19", "r1c9=3"),
    (NakedSingle, 23, "r5c5:7", "r5c5=7"),
    (DirectTriple, 25, "1r1:14 2r1:47 3r1:17 4r1:149", "r1c9=4"),
    (Pointing, 26, "5b1:14", "r456789c1≠5"),
    (Claiming, 28, "5r1:12", "r23c123≠5"),
    (NakedPair, 30, "r1c1:12 r1c5:12", "r1c2346789≠12"),
    (XWing, 32, "5r1:15 5r4:15", "r2356789c15≠5"),
    (HiddenPair, 34, "1r1:15 2r1:15", "r1c15≠3456789"),
    (NakedTriple, 36, "r1c1:12 r4c1:23 r7c1:13", "r235689c1≠123"),
    (Swordfish, 38, "5c1:14 5c4:47 5c7:17", "r147c235689≠5"),
    (HiddenTriple, 40, "1b1:15 2b1:59 3b1:19", "r1c1≠456789 r2c2≠456789 r3c3≠456789"),
    (XyWing, 42, "r1c1:12 r1c5:13 r5c1:23", "r5c5≠3"),
    (XyzWing, 44, "r1c1:123 r1c5:13 r2c2:23", "r1c23≠3"),
    (Rectangle1, 45, "r1c1:12 r1c4:12 r2c1:12", "r2c4≠12"),
    (Rectangle1, 45, "r1c1:12 r1c4:12 r4c1:12", ""),
    (Rectangle2, 45, "r1c1:12 r2c1:12 r1c4:123 r2c4:123", "r3456789c4≠3 r123c56≠3"),
    (Rectangle3, 46, "r1c1:12 r2c1:12 r1c4:123 r2c4:124 r9c4:34", "r345678c4≠34"),
    (Rectangle3, 45, "r1c1:12 r2c1:12 r1c4:123 r2c4:124 1c4:129 2c4:129", "r9c4≠3456789"),
    (Rectangle4, 45, "r1c1:12 r2c1:12 1c4:12", "r12c4≠2"),
    (Loop1, 46, "r1c1:12 r2c1:12 r2c4:12 r3c4:12 r3c7:12", "r1c7≠12"),
    (Loop2, 46, "r1c1:12 r2c1:12 r2c4:12 r3c4:12 r3c7:123 r1c7:123", "r2456789c7≠3 r123c89≠3"),
    (Loop3, 47, "r1c1:12 r2c1:12 r2c4:12 r3c4:12 r3c7:123 r1c7:124 r9c7:34", "r245678c7≠34"),
    (Loop4, 46, "r1c1:12 r2c1:12 r2c4:12 r3c4:12 1c7:13", "r13c7≠2"),
    (NakedQuad, 50, "r1c1:12 r1c2:23 r1c4:34 r1c7:14", "r1c35689≠1234"),
    (Jellyfish, 52, "5r1:12 5r2:24 5r4:47 5r7:17", "r35689c1247≠5"),
    (HiddenQuad, 54, "1r1:12 2r1:24 3r1:47 4r1:17", "r1c1247≠56789"),
    (AlignedPair, 62, "r1c2:234 r1c4:12 r1c5:13 r1c6:14", "r1c13789≠1 r23c456≠1"),
    (XCycle, 65, "5r1:14 5r4:47 5r7:17", "r235689c147≠5"),
    (YCycle, 66, "r1c1:12 r1c5:23 r5c5:34 r5c1:14", "r1c2346789≠2 r2346789c5≠3 r5c2346789≠4 r2346789c1≠1"),
    (XChain, 66, "5r1:15 5r4:16", "r23c6≠5 r56c5≠5"),
    (Cycle, 70, "r1c1:12 1c5:15 2r5:15", "r1c2346789≠1 r2346789c1≠2"),
    (Chain, 71, "r1c1:12 r5c5:12 1r9:15", "r1c5≠2 r5c1≠2"),
    (AlignedTriple, 75, "r1c2:23 r1c3:45 r1c4:12 r1c5:134 r1c6:135", "r1c1789≠123 r23c456≠1"),
    (Nishio, 76, "5r1:15 5r4:156", "r56c5≠5"),
    (Multiple, 83, "r5c5:123 r5c1:14 r1c5:24 r4c4:35 r4c1:45", "r1c1≠4"),
    (Dynamic, 88, "r5c5:123 r5c1:14 r1c5:24 r4c4:35 r4c1:45", "r1c1≠4"),
];

fn numbers(text: &str) -> impl Iterator<Item = usize> + Clone {
    text.bytes().map(|digit| usize::from(digit - b'1'))
}

fn board(statements: &str) -> Board {
    let mut board = Board::with_digits(&[NINE; 81]);
    for statement in statements.split(' ') {
        let (name, kept) = statement.split_once([':', '=']).unwrap();
        let at = |index: usize| numbers(&name[index..=index]).sum::<usize>();
        let constraint = match "brc".find(&name[1..2]) {
            Some(sort) => Constraint::unit(9 * sort + at(2), at(0)),
            None => Constraint::cell(9 * at(1) + at(3)),
        };
        let kept = numbers(kept).map(|place| 1 << place).sum::<u16>();
        match statement.contains('=') {
            true => constraint
                .members(kept)
                .for_each(|member| board.place(member)),
            false => constraint
                .members(NINE & !kept)
                .for_each(|member| board.remove(member)),
        }
    }
    board
}

/// Row, column and digit, as in 125.
fn name(candidate: Candidate) -> usize {
    111 + candidate.cell() / 9 * 100 + candidate.cell() % 9 * 10 + candidate.digit()
}

fn facts(products: &str) -> BTreeSet<(usize, bool)> {
    let mut facts = BTreeSet::new();
    for product in products.split_whitespace() {
        let [_, rows, columns, digits] = Vec::from_iter(product.split(['r', 'c', '=', '≠']))[..]
        else {
            panic!("{product}");
        };
        for cell in
            numbers(rows).flat_map(|row| numbers(columns).map(move |column| 9 * row + column))
        {
            let candidates = numbers(digits).map(|digit| Candidate::new(cell, digit));
            facts.extend(candidates.map(|one| (name(one), product.contains('='))));
        }
    }
    facts
}

#[test]
fn each_technique_finds_just_what_its_pattern_proves() {
    let mut wrong = Vec::new();
    for &(technique, tenths, statements, expected) in CASES {
        let (_, finder) = ORDER
            .iter()
            .rfind(|(easiest, _)| *easiest <= technique)
            .unwrap();
        let (board, mut search) = (board(statements), Search::new(Backend::default()));
        search.steps_left = u64::MAX;
        search.run(*finder, &board, Rating(tenths));
        let own = (search.deductions.iter())
            .filter(|found| found.technique == technique && found.rating == Rating(tenths));
        let found = BTreeSet::from_iter(own.flat_map(|found| {
            found
                .facts
                .iter()
                .map(|fact| (name(fact.candidate()), fact.is_on()))
        }));
        if found != facts(expected) {
            wrong.push(format!("{technique} on {statements}: {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// A grave takes a whole board, and nested chains take a hard one. Whole puzzles test those.
#[test]
fn every_other_technique_has_a_case() {
    let tested = |technique| CASES.iter().any(|case| case.0 == technique);
    let untested = Technique::ALL
        .iter()
        .filter(|&&technique| !tested(technique));
    let by_puzzles = [
        Grave1,
        Grave2,
        Grave4,
        Grave3,
        DynamicPlus,
        NestedStatic,
        NestedMultiple,
        NestedDynamic,
        NestedTwice,
    ];
    assert!(untested.skip(1).eq(&by_puzzles));
}
