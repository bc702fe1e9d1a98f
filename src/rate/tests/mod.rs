//! Whole paths, on generated puzzles.

mod techniques;

use std::ops::ControlFlow;

use super::board::Fact;
use super::scale::Technique;
use super::*;
use crate::canon::samples::random_transformation;
use crate::generate::{GenerateMode, Generator};
use crate::grid::Grid;
use crate::solve::{DEFAULT_BUDGET, Solved};
use crate::support::random::Random;

fn rater() -> Rater {
    Rater::new(Shape::CLASSIC, Backend::default(), DEFAULT_BUDGET).unwrap()
}

/// Each puzzle of the fixture, with what `rate --full` prints.
fn known() -> Vec<(Grid, &'static str)> {
    let lines = include_str!("../../../tests/fixtures/rated.txt")
        .lines()
        .skip(1);
    lines
        .map(|line| (line[..81].parse().unwrap(), &line[82..]))
        .collect()
}

/// Minimal puzzles, of which half need chains, and the known ones.
fn puzzles(count: u64) -> Vec<Grid> {
    let generator = Generator::new(Shape::CLASSIC, 5).mode(GenerateMode::Minimal);
    let records = generator
        .records(count, |_| ControlFlow::Continue(()))
        .unwrap();
    let random = records.iter().map(|record| record.puzzle().clone());
    random
        .chain(known().into_iter().map(|(grid, _)| grid))
        .collect()
}

fn cells(grids: &[Grid]) -> Vec<u8> {
    grids
        .iter()
        .flat_map(|grid| grid.cells().to_vec())
        .collect()
}

fn holds_in(puzzle: &Grid) -> impl Fn(Fact) -> bool + use<> {
    let Ok(Solved::Solution(solution)) = puzzle.solve() else {
        panic!("no solution");
    };
    move |fact| {
        let value = usize::from(solution.cells()[fact.candidate().cell()]);
        (value == fact.candidate().digit() + 1) == fact.is_on()
    }
}

#[test]
fn known_puzzles_get_their_ratings() {
    for (puzzle, expected) in known() {
        let Ok(Rated::Difficulty(found)) = puzzle.rate() else {
            panic!("{puzzle} is not rated");
        };
        assert_eq!(
            format!("{found} {}", found.technique()),
            expected,
            "{puzzle}"
        );
    }
}

#[test]
fn steps_are_true_fill_the_grid_and_give_the_rating_of_the_fast_path() {
    let (puzzles, mut rater) = (puzzles(600), rater());
    for (puzzle, fast) in puzzles.iter().zip(rater.rate(&cells(&puzzles))) {
        let (holds, mut filled, mut highest) =
            (holds_in(puzzle), puzzle.cells().to_vec(), Rating(0));
        let slow = rater.explain(puzzle.cells(), |step| {
            assert!(
                step.facts.iter().all(|&fact| holds(fact)),
                "{puzzle}: {step:?}"
            );
            // What follows from a true assumption is true.
            for branch in step.proof.iter().filter(|branch| holds(branch[0].0)) {
                assert!(
                    branch.iter().all(|&(fact, _)| holds(fact)),
                    "{puzzle}: {step:?}"
                );
            }
            for fact in step.facts.iter().filter(|fact| fact.is_on()) {
                assert_eq!(
                    std::mem::replace(&mut filled[fact.candidate().cell()], 1),
                    0
                );
            }
            highest = highest.max(step.rating);
        });
        assert_eq!((slow, fast.unwrap().rating), (fast, highest), "{puzzle}");
        assert!(!filled.contains(&0), "{puzzle}");
    }
}

#[test]
fn isomorphs_back_ends_and_batches_give_equal_ratings() {
    let (puzzles, mut random) = (puzzles(300), Random::new(6, 0));
    let expected: Vec<_> = (puzzles.iter())
        .map(|puzzle| rater().rate(puzzle.cells())[0])
        .collect();
    for backend in Backend::available() {
        let turn = |puzzle: &Grid| {
            random_transformation(Shape::CLASSIC, &mut random).apply(puzzle.cells())
        };
        let isomorphs: Vec<u8> = puzzles.iter().flat_map(turn).collect();
        let mut rater = Rater::new(Shape::CLASSIC, backend, DEFAULT_BUDGET).unwrap();
        assert_eq!(rater.rate(&isomorphs), expected, "{backend}");
    }
}

/// Puzzles that need the deepest nesting are too rare to generate, so each level gets a board on
/// which easier ones would do as well.
#[test]
fn each_level_of_nesting_is_sound_and_uses_its_inner_technique() {
    use Technique::*;
    let (puzzle, _) = (known()
        .into_iter()
        .find(|(_, full)| full.ends_with("dynamic forcing chains")))
    .unwrap();
    let (holds, mut board) = (holds_in(&puzzle), Board::new(puzzle.cells()));
    board.place_singles();
    for (technique, inner) in [
        (DynamicPlus, Pointing),
        (NestedStatic, Chain),
        (NestedMultiple, Multiple),
        (NestedDynamic, Dynamic),
        (NestedTwice, Dynamic),
    ] {
        let (_, finder) = path::ORDER
            .iter()
            .find(|(own, _)| *own == technique)
            .unwrap();
        let mut search = Search::new(Backend::default());
        (search.steps_left, search.explains) = (DEFAULT_BUDGET, true);
        search.run(*finder, &board, Rating::MAX);
        for step in &search.deductions {
            assert!(
                step.technique == technique && holds(step.facts[0]),
                "{step:?}"
            );
        }
        let mut used = search
            .deductions
            .iter()
            .flat_map(|step| step.proof.concat());
        assert!(used.any(|(_, by)| by == Some(inner)), "{technique}");
    }
}

#[test]
fn a_budget_or_a_ceiling_leaves_a_rating_out_and_never_changes_it() {
    let puzzles = cells(&puzzles(100));
    let all = rater().rate(&puzzles);
    for budget in [0, 10, 100, 2000] {
        let mut rater = Rater::new(Shape::CLASSIC, Backend::default(), budget).unwrap();
        let some = rater.rate(&puzzles);
        let explained = puzzles
            .chunks(81)
            .map(|puzzle| rater.explain(puzzle, |_| ()));
        assert_eq!(Vec::from_iter(explained), some);
        assert!(
            some.iter()
                .zip(&all)
                .all(|(some, all)| some.is_none() || some == all)
        );
        assert!(some.contains(&None) && some.iter().any(Option::is_some));
    }
    for ceiling in [15, 23, 44, 71, 84].map(Rating) {
        let below = all
            .iter()
            .map(|one| one.filter(|one| one.rating <= ceiling));
        assert_eq!(rater().up_to(ceiling).rate(&puzzles), Vec::from_iter(below));
    }
}

#[test]
fn a_chain_is_rated_higher_past_each_length_of_the_scale() {
    let lengths = [4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512];
    for nodes in 2..=514 {
        let exceeded = lengths.iter().filter(|&&length| nodes - 2 > length).count();
        assert_eq!(
            Technique::Chain.rating_with(nodes),
            Rating(70).plus(exceeded)
        );
    }
}

#[test]
fn only_a_classic_puzzle_with_one_solution_is_rated() {
    let rate = |text: &str| text.parse::<Grid>().unwrap().rate();
    assert_eq!(rate(&".".repeat(81)).unwrap(), Rated::MultipleSolutions);
    assert_eq!(
        rate(&format!("11{}", ".".repeat(79))).unwrap(),
        Rated::NoSolution
    );
    let error = rate("1...34..2.4....1").unwrap_err().to_string();
    assert!(error.contains("only 9×9 Sudoku is rated"), "{error}");
    let Ok(Solved::Solution(full)) = known()[0].0.solve() else {
        panic!("no solution");
    };
    assert_eq!(full.rate().unwrap(), Rated::Difficulty(Difficulty::NONE));
}
