//! The variant kernels against the definitions of the rules.

use super::{Grids, Rules, Verdicts};
use crate::finding::{Code, Codes};
use crate::grid::{Alphabet, Kind, Rule, RuleSet, Shape};
use crate::simd::Backend;
use crate::solve::{Naive, regions_of};
use crate::support::random::Random;

const OWN: Codes = Codes::of(&[Code::UnitConflict, Code::PairConflict]);

fn expected(naive: &Naive, grid: &[u8]) -> Codes {
    let filled = Vec::from_iter((0..grid.len()).filter(|&cell| grid[cell] != 0));
    let pairs = filled
        .iter()
        .flat_map(|&a| filled.iter().filter(move |&&b| b < a).map(move |&b| (a, b)));
    pairs.fold(Codes::NONE, |codes, (a, b)| {
        codes
            | Codes::when(
                grid[a] == grid[b] && naive.share_unit(a, b),
                Code::UnitConflict,
            )
            | Codes::when(
                naive.clash_as_neighbours(grid[a].abs_diff(grid[b]), a, b),
                Code::PairConflict,
            )
    })
}

fn assert_agreement(naive: &Naive, random: &mut Random) {
    let (shape, rules, order) = (naive.shape, naive.rule_set(), naive.shape.order());
    let coding = Alphabet::from_options(order, None, None)
        .unwrap()
        .coding()
        .clone();
    // A few clues that are often equal or next to each other, at both ends of the symbols.
    let grids = Vec::from_iter((0..300).map(|_| {
        let (mut grid, lowest) = (vec![0; order * order], 1 + random.below(order - 1));
        (0..2 + random.below(order))
            .for_each(|_| grid[random.below(order * order)] = (lowest + random.below(2)) as u8);
        grid
    }));
    let texts = Vec::from_iter(
        grids
            .iter()
            .map(|grid| Vec::from_iter(grid.iter().map(|&value| coding.mark(value)))),
    );
    let (texts, blank) = (
        Vec::from_iter(texts.iter().map(Vec::as_slice)),
        vec![b'.'; order * order],
    );
    let mut seen = Vec::new();
    for backend in Backend::available() {
        let check = |rules: &RuleSet, puzzles: &[&[u8]], solutions: &[&[u8]]| {
            let (grids, mut verdicts) = (
                Grids {
                    puzzles,
                    solutions,
                    run: Default::default(),
                    upcoming: &[],
                },
                Verdicts::default(),
            );
            Rules::new(rules, &coding, backend).check(grids, &mut verdicts);
            verdicts.codes
        };
        let (as_puzzles, plain) = (
            check(&rules, &texts, &[]),
            check(&RuleSet::new(shape), &texts, &[]),
        );
        let as_solutions = check(&rules, &vec![&blank[..]; texts.len()], &texts);
        for (index, grid) in grids.iter().enumerate() {
            let codes = plain[index] & !Codes::when(naive.regions.is_some(), Code::BoxConflict)
                | expected(naive, grid);
            assert_eq!(as_puzzles[index], codes, "{naive:?} {grid:?} {backend}");
            assert_eq!(
                as_solutions[index].has(Code::SolutionConflict),
                !codes.is_empty()
            );
            seen.push(codes.meets(OWN));
        }
    }
    assert!(seen.contains(&true) && seen.contains(&false), "{naive:?}");
}

#[test]
fn every_back_end_finds_the_conflicts_that_the_definitions_give() {
    let random = &mut Random::new(1, 0);
    for (kind, order) in [4, 6, 9, 12, 16, 20]
        .map(|order| (Kind::Sudoku, order))
        .into_iter()
        .chain([(Kind::Latin, 9), (Kind::Latin, 7)])
    {
        let shape = Shape::new(kind, order).unwrap();
        let fitting = Vec::from_iter(
            Rule::ALL
                .iter()
                .copied()
                .filter(|&rule| RuleSet::new(shape).with_rule(rule).is_ok()),
        );
        for named in fitting.chunks(1).chain([&fitting[..]]) {
            assert_agreement(&Naive::new(shape, named), random);
        }
        let regions = Some(regions_of(shape, &vec![0; order * order], random));
        assert_agreement(
            &Naive {
                regions,
                ..Naive::new(shape, &[Rule::AntiKing])
            },
            random,
        );
    }
}
