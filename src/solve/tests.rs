//! Every engine against a naive solver, known counts, and each other.

use super::*;
use crate::grid::RuleSet;
use crate::grid::{Grid, Kind};
use crate::support::random::Random;

fn solver(shape: Shape) -> Solver {
    Solver::new(shape, Backend::default(), DEFAULT_BUDGET).unwrap()
}

fn shape(kind: Kind, order: usize) -> Shape {
    Shape::new(kind, order).unwrap()
}

fn small_shapes() -> [Shape; 9] {
    [
        Shape::CLASSIC,
        shape(Kind::Sudoku, 4),
        shape(Kind::Sudoku, 6),
        Shape::sudoku(4, 2).unwrap(),
        Shape::sudoku(1, 5).unwrap(),
        shape(Kind::Latin, 1),
        shape(Kind::Latin, 7),
        shape(Kind::RowLatin, 4),
        shape(Kind::ColumnLatin, 5),
    ]
}

/// Tries every symbol in the blank that has the fewest. It shares no code with the engines.
struct Naive {
    order: u8,
    peers: Vec<Vec<usize>>,
}

impl Naive {
    fn new(shape: Shape) -> Self {
        let peers_of = |cell| {
            let units = shape.units().iter();
            let cells = units.flat_map(|&unit| shape.unit_cells(unit, shape.unit_of(unit, cell)));
            cells.filter(|&other| other != cell).collect()
        };
        Self {
            order: shape.order() as u8,
            peers: (0..shape.cell_count()).map(peers_of).collect(),
        }
    }

    fn fits(&self, cells: &[u8], cell: usize, value: u8) -> bool {
        self.peers[cell].iter().all(|&peer| cells[peer] != value)
    }

    fn is_legal(&self, cells: &[u8]) -> bool {
        (0..cells.len()).all(|cell| cells[cell] == 0 || self.fits(cells, cell, cells[cell]))
    }

    fn count(&self, puzzle: &[u8], limit: u64) -> u64 {
        u64::from(self.is_legal(puzzle)) * self.count_legal(&mut puzzle.to_vec(), limit)
    }

    fn count_legal(&self, cells: &mut [u8], limit: u64) -> u64 {
        let choices = |cell: usize| {
            let seen = (self.peers[cell].iter()).fold(0, |seen, &peer| seen | 1u32 << cells[peer]);
            (1..=self.order).filter(move |value| seen & 1 << value == 0)
        };
        let blanks = (0..cells.len()).filter(|&cell| cells[cell] == 0);
        let Some(cell) = blanks.min_by_key(|&cell| choices(cell).count()) else {
            return 1;
        };
        let mut found = 0;
        for value in choices(cell).collect::<Vec<_>>() {
            if found < limit {
                cells[cell] = value;
                found += self.count_legal(cells, limit - found);
            }
        }
        cells[cell] = 0;
        found
    }

    fn assert_solves(&self, puzzle: &[u8], solution: &[u8]) {
        assert!(!solution.contains(&0) && self.is_legal(solution));
        assert!((puzzle.iter().zip(solution)).all(|(&clue, &value)| clue == 0 || clue == value));
    }

    fn assert_different_solutions(&self, puzzle: &[u8], mut solutions: Vec<Vec<u8>>, count: u64) {
        assert_eq!(solutions.len() as u64, count, "{puzzle:?}");
        solutions.sort();
        assert!(solutions.windows(2).all(|pair| pair[0] != pair[1]));
        for solution in &solutions {
            self.assert_solves(puzzle, solution);
        }
    }
}

fn shuffled(count: usize, random: &mut Random) -> Vec<usize> {
    let mut items: Vec<_> = (0..count).collect();
    random.shuffle(&mut items);
    items
}

/// A solution of a random first row, or column for the kind that has no rows.
fn full_grid(shape: Shape, random: &mut Random) -> Vec<u8> {
    let mut cells = vec![0; shape.cell_count()];
    let line = shape.unit_cells(shape.units()[0], random.below(shape.order()));
    for (cell, symbol) in line.zip(shuffled(shape.order(), random)) {
        cells[cell] = symbol as u8 + 1;
    }
    solver(shape).solutions(&cells, 1).remove(0)
}

fn thinned(mut cells: Vec<u8>, percent_kept: usize, random: &mut Random) -> Vec<u8> {
    for &cell in &shuffled(cells.len(), random)[cells.len() * percent_kept / 100..] {
        cells[cell] = 0;
    }
    cells
}

/// Puzzles with none, one and many solutions, some of them with a conflict.
fn mixed_puzzles(shape: Shape, count: u64) -> Vec<Vec<u8>> {
    let naive = Naive::new(shape);
    let puzzle = |index| {
        let random = &mut Random::new(1, index);
        let mut cells = thinned(full_grid(shape, random), 33 + random.below(60), random);
        for _ in 0..index % 3 * 4 {
            let (cell, value) = (
                random.below(cells.len()),
                random.below(shape.order()) as u8 + 1,
            );
            if naive.fits(&cells, cell, value) || random.below(20) == 0 {
                cells[cell] = value;
            }
        }
        cells
    };
    (0..count).map(puzzle).collect()
}

/// Runs clause learning alone, which in small grids has little left to it otherwise.
fn learnt_solutions(shape: Shape, problem: Problem, limit: u64) -> Vec<Vec<u8>> {
    let mut solutions = Vec::new();
    let mut tally = Tally {
        limits: solver(shape).limits(limit, limit),
        attempt: &mut Attempt::default(),
        keep: &mut |_, cells| solutions.push(cells.to_vec()),
    };
    learning::count(&RuleSet::new(shape), problem, &mut tally);
    assert!(!tally.attempt.gave_up);
    solutions
}

fn slow_puzzles() -> Vec<Vec<u8>> {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/cases/slow-to-decide.txt"
    );
    let cells = |line: &str| line.parse::<Grid>().unwrap().cells().to_vec();
    std::fs::read_to_string(path)
        .unwrap()
        .lines()
        .map(cells)
        .collect()
}

fn classic_isomorph(puzzle: &[u8], random: &mut Random) -> Vec<u8> {
    let mut lines = || -> Vec<usize> {
        let within = |band: usize| shuffled(3, random).into_iter().map(move |at| band * 3 + at);
        let mut bands: Vec<Vec<_>> = (0..3).map(within).map(Iterator::collect).collect();
        random.shuffle(&mut bands);
        bands.concat()
    };
    let (rows, columns, labels) = (lines(), lines(), shuffled(9, random));
    let (down, across) = [(9, 1), (1, 9)][random.below(2)];
    let cell = |at: usize| match puzzle[rows[at / 9] * down + columns[at % 9] * across] {
        0 => 0,
        value => labels[usize::from(value) - 1] as u8 + 1,
    };
    (0..81).map(cell).collect()
}

#[test]
fn every_engine_agrees_with_a_naive_solver() {
    const LIMIT: u64 = 100;
    for shape in small_shapes() {
        let (naive, puzzles) = (Naive::new(shape), mixed_puzzles(shape, 200));
        let expected: Vec<_> = puzzles.iter().map(|it| naive.count(it, LIMIT)).collect();
        assert!(shape.order() == 1 || [0, 1, 2].iter().all(|count| expected.contains(count)));
        for backend in Backend::available() {
            let mut solver = Solver::new(shape, backend, DEFAULT_BUDGET).unwrap();
            let (mut counts, mut firsts) = (Vec::new(), Vec::new());
            solver.count_batch(&puzzles.concat(), LIMIT, &mut counts, Some(&mut firsts));
            for (index, first) in firsts.chunks(shape.cell_count()).enumerate() {
                let (puzzle, count) = (&puzzles[index], expected[index]);
                assert_eq!(counts[index], Count::Solutions(count), "{shape}, {backend}");
                let solutions = solver.solutions(puzzle, LIMIT as usize);
                assert!(count == 0 || solutions[0] == first);
                naive.assert_different_solutions(puzzle, solutions, count);
            }
        }
        for (puzzle, &count) in puzzles.iter().zip(&expected) {
            let solutions = learnt_solutions(shape, Problem::plain(puzzle), LIMIT);
            naive.assert_different_solutions(puzzle, solutions, count);
        }
    }
}

/// No naive solver would finish these.
#[test]
fn every_engine_agrees_with_clause_learning_at_order_16() {
    let (shape, random) = (shape(Kind::Sudoku, 16), &mut Random::new(16, 0));
    let (full, naive, mut puzzles) = (full_grid(shape, random), Naive::new(shape), Vec::new());
    for index in 0..60 {
        let mut puzzle = thinned(full.clone(), 42 + index % 20, random);
        // A wrong clue, which may or may not be in conflict with another.
        if index % 3 == 0 {
            let cell = random.below(puzzle.len());
            let fits = |&value: &u8| {
                value != full[cell] && (index % 2 == 0 || naive.fits(&puzzle, cell, value))
            };
            puzzle[cell] = (1..=16).find(fits).unwrap_or(0);
        }
        puzzles.push(puzzle);
    }
    let count = |puzzle: &Vec<u8>| learnt_solutions(shape, Problem::plain(puzzle), 3).len() as u64;
    let expected: Vec<_> = puzzles.iter().map(count).map(Count::Solutions).collect();
    assert!(
        [0, 1, 3]
            .iter()
            .all(|&count| expected.contains(&Count::Solutions(count)))
    );
    for backend in Backend::available() {
        let (mut counts, mut solutions) = (Vec::new(), Vec::new());
        let mut solver = Solver::new(shape, backend, DEFAULT_BUDGET).unwrap();
        solver.count_batch(&puzzles.concat(), 3, &mut counts, Some(&mut solutions));
        assert_eq!(counts, expected, "{backend}");
        for ((puzzle, solution), count) in puzzles.iter().zip(solutions.chunks(256)).zip(counts) {
            if count != Count::Solutions(0) {
                naive.assert_solves(puzzle, solution);
            }
        }
    }
}

#[test]
fn empty_grids_have_their_known_counts() {
    for (shape, count) in [
        (shape(Kind::Sudoku, 4), 288),
        (shape(Kind::Latin, 2), 2),
        (shape(Kind::Latin, 4), 576),
        (shape(Kind::Latin, 5), 161_280),
        (shape(Kind::RowLatin, 4), 24 * 24 * 24 * 24),
        (shape(Kind::ColumnLatin, 64), u64::MAX),
    ] {
        let empty = vec![0; shape.cell_count()];
        assert_eq!(
            solver(shape).count(&empty, u64::MAX),
            Count::Solutions(count)
        );
        assert_eq!(solver(shape).count(&empty, 0), Count::Solutions(0));
    }
}

#[test]
fn clause_learning_keeps_its_count_through_restarts_and_thinning() {
    let (shape, mut cells) = (shape(Kind::Latin, 6), [0; 36]);
    for at in 0..6 {
        (cells[at], cells[at * 6]) = (at as u8 + 1, at as u8 + 1);
    }
    let reduced = learnt_solutions(shape, Problem::plain(&cells), u64::MAX);
    Naive::new(shape).assert_different_solutions(&cells, reduced, 9_408);
}

#[test]
fn isomorphs_of_slow_puzzles_get_the_verdict_of_clause_learning() {
    let (naive, random) = (Naive::new(Shape::CLASSIC), &mut Random::new(2, 0));
    let mut solver = solver(Shape::CLASSIC);
    for puzzle in slow_puzzles() {
        let count = learnt_solutions(Shape::CLASSIC, Problem::plain(&puzzle), 2).len() as u64;
        for _ in 0..5 {
            let isomorph = classic_isomorph(&puzzle, random);
            assert_eq!(solver.count(&isomorph, 2), Count::Solutions(count));
            naive.assert_different_solutions(&isomorph, solver.solutions(&isomorph, 2), count);
        }
    }
}

#[test]
fn answers_near_the_budget_depend_on_neither_batch_nor_back_end() {
    let puzzles = slow_puzzles().concat();
    for budget in [0, 20, 3_100] {
        let answers = |backend, batch: usize| {
            let mut solver = Solver::new(Shape::CLASSIC, backend, budget).unwrap();
            let (mut counts, mut firsts) = (Vec::new(), Vec::new());
            for puzzles in puzzles.chunks(81 * batch) {
                let mut cells = Vec::new();
                solver.count_batch(puzzles, 2, &mut counts, Some(&mut cells));
                firsts.extend(cells);
            }
            (counts, firsts)
        };
        let expected = answers(Backend::SCALAR, 1);
        assert!(expected.0.contains(&Count::Undecided));
        assert!(expected.0.contains(&Count::Solutions(1)));
        for backend in Backend::available() {
            assert_eq!(answers(backend, 3), expected);
            assert_eq!(answers(backend, 100), expected);
        }
    }
}

#[test]
fn a_clue_can_go_just_when_the_solution_stays_unique() {
    for (shape, seed) in small_shapes().into_iter().zip(0..) {
        let (naive, mut solver) = (Naive::new(shape), solver(shape));
        let random = &mut Random::new(3, seed);
        let solution = full_grid(shape, random);
        let can_go = |puzzle: &[u8], cell: usize| {
            let mut rest = puzzle.to_vec();
            rest[cell] = 0;
            puzzle[cell] != 0 && naive.count(&rest, 2) == 1
        };
        let mut puzzle = solution.clone();
        for cell in shuffled(puzzle.len(), random) {
            let first = (0..puzzle.len()).find(|&cell| can_go(&puzzle, cell));
            let spare = solver.spare_clue(&puzzle, &solution);
            assert_eq!(spare, first.map_or(Spare::None, Spare::Clue), "{shape}");

            let (needed, value) = (!can_go(&puzzle, cell), solution[cell]);
            let others = learnt_solutions(shape, Problem::without(&puzzle, cell, value), 1);
            assert_eq!(others.len(), usize::from(needed));
            puzzle[cell] = 0;
            assert_eq!(
                solver.has_solution_without(&puzzle, cell, value),
                Some(needed)
            );
            puzzle[cell] = if needed { value } else { 0 };
        }
        assert_eq!(solver.spare_clue(&puzzle, &solution), Spare::None);
    }
}

#[test]
fn large_grids_are_decided_within_the_default_budget() {
    for (shape, percent_kept) in [
        (shape(Kind::Sudoku, 16), 40),
        (shape(Kind::Sudoku, 25), 45),
        (shape(Kind::Sudoku, 32), 52),
        (shape(Kind::Sudoku, 36), 10),
        (shape(Kind::Latin, 30), 55),
        (shape(Kind::Latin, 64), 0),
    ] {
        let random = &mut Random::new(4, 0);
        let puzzle = thinned(full_grid(shape, random), percent_kept, random);
        let solutions = solver(shape).solutions(&puzzle, 2);
        Naive::new(shape).assert_different_solutions(&puzzle, solutions, 2);
    }
}

#[test]
fn a_spent_budget_is_never_a_verdict() {
    let shape = shape(Kind::Sudoku, 25);
    let empty = vec![0; shape.cell_count()];
    for budget in [0, 100, 9_000] {
        let mut solver = Solver::new(shape, Backend::default(), budget).unwrap();
        assert_eq!(solver.count(&empty, 2), Count::Undecided);
        assert_eq!(solver.has_solution_without(&empty, 0, 1), None);
    }
    let hard = &slow_puzzles()[4];
    let solution = solver(Shape::CLASSIC).solutions(hard, 1).remove(0);
    let mut starved = Solver::new(Shape::CLASSIC, Backend::default(), 1).unwrap();
    assert_eq!(starved.spare_clue(hard, &solution), Spare::Undecided);
}

#[test]
fn orders_above_64_are_refused() {
    let refused = Solver::new(shape(Kind::Latin, 65), Backend::default(), 1).err();
    assert!(refused.unwrap().to_string().contains("largest order"));
}
