use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::grid::{Alphabet, Kind, RuleSet};
use crate::simd::MAX_LANES;
use crate::support::random::Random;

/// Compares every pair of cells, and shares no arithmetic with the kernels.
fn naive_conflicts(shape: Shape, cells: &[u8]) -> Codes {
    let order = shape.order();
    let filled: Vec<usize> = (0..cells.len())
        .filter(|&index| cells[index] != 0)
        .collect();
    let mut codes = Codes::NONE;
    for (rank, &a) in filled.iter().enumerate() {
        for &b in filled[..rank].iter().filter(|&&b| cells[a] == cells[b]) {
            let ((row_a, column_a), (row_b, column_b)) =
                ((a / order, a % order), (b / order, b % order));
            let same_box = shape.box_size().is_some_and(|(rows, columns)| {
                row_a / rows == row_b / rows && column_a / columns == column_b / columns
            });
            codes |= Codes::when(
                row_a == row_b && shape.kind() != Kind::ColumnLatin,
                Code::RowConflict,
            ) | Codes::when(
                column_a == column_b && shape.kind() != Kind::RowLatin,
                Code::ColumnConflict,
            ) | Codes::when(same_box, Code::BoxConflict);
        }
    }
    codes
}

fn naive_verdicts(shape: Shape, puzzles: &[Vec<u8>], solutions: &[Vec<u8>]) -> Verdicts {
    let mut verdicts = Verdicts::default();
    for (index, puzzle) in puzzles.iter().enumerate() {
        let mut codes = naive_conflicts(shape, puzzle);
        if let Some(solution) = solutions.get(index) {
            let changed = puzzle
                .iter()
                .zip(solution)
                .any(|(&clue, &answer)| clue != 0 && clue != answer);
            codes |= Codes::when(solution.contains(&0), Code::SolutionIncomplete)
                | Codes::when(
                    !naive_conflicts(shape, solution).is_empty(),
                    Code::SolutionConflict,
                )
                | Codes::when(changed, Code::SolutionMismatch);
        }
        verdicts.codes.push(codes);
        verdicts
            .clues
            .push(puzzle.iter().filter(|&&value| value != 0).count() as u16);
    }
    verdicts
}

fn slices(grids: &[Vec<u8>]) -> Vec<&[u8]> {
    grids.iter().map(Vec::as_slice).collect()
}

fn run(rules: &Rules, puzzles: &[&[u8]], solutions: &[&[u8]]) -> Verdicts {
    let mut verdicts = Verdicts::default();
    rules.check(
        Grids {
            puzzles,
            solutions,
            run: Default::default(),
            upcoming: &[],
        },
        &mut verdicts,
    );
    verdicts
}

fn shapes(order: usize) -> Vec<Shape> {
    let boxes = (1..=order)
        .filter(|rows| order.is_multiple_of(*rows))
        .map(|rows| Shape::sudoku(rows, order / rows));
    let others =
        [Kind::Latin, Kind::RowLatin, Kind::ColumnLatin].map(|kind| Shape::new(kind, order));
    boxes.chain(others).map(Result::unwrap).collect()
}

fn codings(order: usize) -> Vec<Coding> {
    let mut codings = vec![Coding::identity(order)];
    if order <= 26 {
        let letters = &"ABCDEFGHIJKLMNOPQRSTUVWXYZ"[..order];
        for (symbols, blank) in [(None, None), (None, Some("x")), (Some(letters), Some("_"))] {
            codings.push(
                Alphabet::from_options(order, symbols, blank)
                    .unwrap()
                    .coding()
                    .clone(),
            );
        }
    }
    codings
}

/// Writes each value as any of its bytes.
fn encode(coding: &Coding, grids: &[Vec<u8>], random: &mut Random) -> Vec<Vec<u8>> {
    let mut marks = vec![Vec::new(); 256];
    coding
        .pairs()
        .for_each(|(byte, value)| marks[usize::from(value)].push(byte));
    let mut mark =
        |&value: &u8| marks[usize::from(value)][random.below(marks[usize::from(value)].len())];
    grids
        .iter()
        .map(|grid| grid.iter().map(&mut mark).collect())
        .collect()
}

/// A puzzle and its solution, each with up to two cells overwritten.
fn damaged_pair(shape: Shape, random: &mut Random) -> (Vec<u8>, Vec<u8>) {
    let order = shape.order();
    let (rows, columns) = shape.box_size().unwrap_or((1, order));
    let mut labels: Vec<u8> = (1..=order as u8).collect();
    random.shuffle(&mut labels);
    let cell = |index: usize| {
        labels[(index / order % rows * columns + index / order / rows + index) % order]
    };
    let mut solution: Vec<u8> = (0..order * order).map(cell).collect();
    let density = random.below(5);
    let mut puzzle: Vec<u8> = solution
        .iter()
        .map(|&value| value * u8::from(random.below(4) < density))
        .collect();
    for grid in [&mut puzzle, &mut solution] {
        for _ in 0..random.below(3) {
            grid[random.below(order * order)] = random.below(order + 1) as u8;
        }
    }
    (puzzle, solution)
}

fn assert_agreement(order: usize, count: usize, seed: u64) {
    let random = &mut Random::new(seed, 0);
    let shapes = shapes(order);
    let shape = shapes[random.below(shapes.len())];
    let (puzzles, mut solutions): (Vec<_>, Vec<_>) =
        (0..count).map(|_| damaged_pair(shape, random)).unzip();
    if random.below(3) == 0 {
        solutions.clear();
    }
    let expected = naive_verdicts(shape, &puzzles, &solutions);
    for coding in codings(order) {
        let (puzzles, solutions) = (
            encode(&coding, &puzzles, random),
            encode(&coding, &solutions, random),
        );
        for backend in Backend::available() {
            let found = run(
                &Rules::new(&RuleSet::new(shape), &coding, backend),
                &slices(&puzzles),
                &slices(&solutions),
            );
            assert_eq!(found, expected, "{backend}, {shape}");
        }
    }
    for (puzzle, codes) in puzzles.iter().zip(expected.codes) {
        assert_eq!(
            Grid::new(shape, puzzle.clone()).unwrap().is_valid(),
            !codes.meets(Codes::CONFLICTS)
        );
        for &unit in shape.units() {
            let conflict = first_conflict(shape, unit, puzzle);
            assert_eq!(conflict.is_some(), codes.has(conflict_code(unit)));
            if let Some(Conflict {
                cells: [a, b],
                number,
                ..
            }) = conflict
            {
                assert!(a < b && puzzle[a] == puzzle[b] && puzzle[a] != 0);
                assert_eq!(
                    [shape.unit_of(unit, a), shape.unit_of(unit, b)],
                    [number; 2]
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Default::default() })]

    #[test]
    fn order_nine_agrees_with_the_naive_check(count in 0..200_usize, seed: u64) {
        assert_agreement(9, count, seed);
    }

    #[test]
    fn other_orders_agree_with_the_naive_check(order in 1..=18_usize, count in 0..100_usize, seed: u64) {
        assert_agreement(order, count, seed);
    }
}

#[test]
fn large_orders_agree_with_the_naive_check() {
    for order in [16, 25, 63, 64, 65] {
        assert_agreement(order, 6, 1);
    }
}

#[test]
fn every_symbol_of_order_255_clashes_with_itself_alone() {
    let shape = Shape::new(Kind::Sudoku, 255).unwrap();
    let rules = Rules::new(
        &RuleSet::new(shape),
        &Coding::identity(255),
        Backend::default(),
    );
    let mut grid = vec![0; 255 * 255];
    (0..255).for_each(|column| grid[254 * 255 + column] = column as u8 + 1);
    assert_eq!(
        run(&rules, &[&grid], &[]),
        Verdicts {
            codes: vec![Codes::NONE],
            clues: vec![255]
        }
    );
    for column in [0, 62, 63, 64, 127, 128, 191, 192, 254] {
        let mut clashing = grid.clone();
        clashing[column] = column as u8 + 1;
        assert_eq!(
            run(&rules, &[&clashing], &[]).codes,
            [Code::ColumnConflict.into()]
        );
    }
}

#[test]
fn every_pair_of_cells_with_every_digit_in_every_lane() {
    let mut grids = Vec::new();
    for (a, b) in (0..81).flat_map(|a| (0..a).map(move |b| (a, b))) {
        for digit in 1..=9 {
            let mut grid = vec![0; 81];
            (grid[a], grid[b]) = (digit, digit);
            grids.push(grid);
        }
    }
    let expected = naive_verdicts(Shape::CLASSIC, &grids, &[]);
    let coding = &codings(9)[1];
    let grids = encode(coding, &grids, &mut Random::new(1, 0));
    let mut grids = slices(&grids);
    let backends = Backend::available()
        .into_iter()
        .map(|backend| Rules::new(&RuleSet::new(Shape::CLASSIC), coding, backend));
    let (backends, mut expected): (Vec<_>, _) = (backends.collect(), expected);
    // Shifting the whole list moves each grid through every lane.
    for shift in 0..MAX_LANES {
        for rules in backends
            .iter()
            .filter(|rules| shift == 0 || rules.backend != Backend::SCALAR)
        {
            assert!(
                run(rules, &grids, &[]) == expected,
                "{} at shift {shift}",
                rules.backend
            );
        }
        grids.insert(0, grids[0]);
        expected.codes.insert(0, expected.codes[0]);
        expected.clues.insert(0, expected.clues[0]);
    }
}

#[test]
fn one_symbol_in_every_cell_breaks_every_rule() {
    for order in [4, 9, 16] {
        let shape = Shape::new(Kind::Sudoku, order).unwrap();
        let grids: Vec<_> = (1..=order as u8)
            .map(|value| vec![value; order * order])
            .collect();
        for backend in Backend::available() {
            let found = run(
                &Rules::new(&RuleSet::new(shape), &Coding::identity(order), backend),
                &slices(&grids),
                &[],
            );
            let all = Codes::of(&[Code::RowConflict, Code::ColumnConflict, Code::BoxConflict]);
            assert_eq!(found.codes, vec![all; order]);
            assert_eq!(found.clues, vec![(order * order) as u16; order]);
        }
    }
}

/// Counts the full grids that the check accepts, cell by cell. A rejected partial grid is dropped,
/// since filling more cells removes no conflict.
fn count_accepted(shape: Shape, backend: Backend) -> usize {
    let rules = Rules::new(
        &RuleSet::new(shape),
        &Coding::identity(shape.order()),
        backend,
    );
    let size = shape.cell_count();
    let mut accepted = vec![0; size];
    for index in 0..size {
        let mut next = Vec::new();
        for grids in accepted.chunks(size * 256) {
            let mut candidates = Vec::new();
            for (grid, value) in grids
                .chunks(size)
                .flat_map(|grid| (1..=shape.order()).map(move |value| (grid, value)))
            {
                candidates.extend_from_slice(grid);
                let start = candidates.len() - size;
                candidates[start + index] = value as u8;
            }
            let candidates: Vec<_> = candidates.chunks(size).collect();
            for (grid, codes) in candidates.iter().zip(run(&rules, &candidates, &[]).codes) {
                if codes.is_empty() {
                    next.extend_from_slice(grid);
                }
            }
        }
        accepted = next;
    }
    accepted.len() / size
}

#[test]
fn enumeration_gives_the_published_counts() {
    let latin = |order| Shape::new(Kind::Latin, order).unwrap();
    for backend in Backend::available() {
        assert_eq!(count_accepted(Shape::sudoku(2, 2).unwrap(), backend), 288);
        assert_eq!(
            [1, 2, 3, 4].map(|order| count_accepted(latin(order), backend)),
            [1, 2, 12, 576]
        );
    }
    assert_eq!(count_accepted(latin(5), Backend::default()), 161_280);
}

/// The vector loads are unchecked, and this test of the lengths is all that keeps them in bounds.
#[test]
fn grids_of_the_wrong_length_are_never_loaded() {
    let (whole, short) = (&[0; 81][..], &[0; 80][..]);
    for backend in Backend::available() {
        let rules = Rules::new(&RuleSet::new(Shape::CLASSIC), &Coding::identity(9), backend);
        for puzzles in [[whole, short], [short, short]] {
            assert!(std::panic::catch_unwind(|| run(&rules, &puzzles, &[])).is_err());
        }
    }
}
