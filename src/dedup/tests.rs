//! The matcher against a plain model, at every level, memory limit and thread count.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;
use crate::canon::samples::{
    blanked, group_table, minlex_shapes, random_conjugate, random_grid, random_transformation,
};
use crate::grid::{Kind, Shape};
use crate::solve::DEFAULT_BUDGET;
use crate::support::error::Error;
use crate::support::random::Random;

#[derive(Clone)]
struct Record {
    shape: Shape,
    cells: Vec<u8>,
    solution: Option<Vec<u8>>,
}

/// A match as the id, whether it is an overlap, the level and the other's id.
type Summary = (u64, bool, Match, u64);

/// Ids have gaps, as they do where records are malformed.
fn id_of(index: usize) -> u64 {
    3 * index as u64 + 1
}

fn equivalence(level: Match, shape: Shape) -> Box<dyn Equivalence> {
    (level.equivalence(shape, Backend::default(), DEFAULT_BUDGET)).unwrap()
}

fn form(level: Match, shape: Shape, cells: &[u8]) -> Vec<u8> {
    let mut form = cells.to_vec();
    assert!(equivalence(level, shape).form(cells, &mut form));
    form
}

fn unsolved(shape: Shape, cells: Vec<u8>) -> Record {
    Record {
        shape,
        cells,
        solution: None,
    }
}

fn keys(chunk: &[Record], level: Match) -> Keys {
    let shape = chunk[0].shape;
    let records = (0..).step_by(3).zip(chunk).map(|(index, record)| Keyed {
        index,
        line: index,
        solution: record.solution.as_deref(),
    });
    let puzzles = Vec::from_iter(chunk.iter().flat_map(|record| record.cells.clone()));
    let mut keys = Keys::new(level, shape, false);
    keys.extend(records, &puzzles, &mut *equivalence(level, shape));
    keys
}

fn matcher(
    records: &[Record],
    references: usize,
    level: Match,
    within: bool,
    memory: usize,
) -> Matcher {
    let mut matcher = Matcher::with_memory(within, Memory::new(memory), Backend::default());
    let mut start = 0;
    for (part, reference) in [
        (&records[..references], true),
        (&records[references..], false),
    ] {
        for chunk in part
            .chunk_by(|a, b| a.shape == b.shape)
            .flat_map(|run| run.chunks(97))
        {
            let keys = keys(chunk, level);
            let base = Origin {
                id: id_of(start),
                line: id_of(start) + 7,
            };
            matcher.add(keys, base, reference).unwrap();
            start += chunk.len();
        }
    }
    matcher
}

/// Runs the matcher to its end, and checks the lines and grids that it gives back.
fn run(matcher: Matcher, records: &[Record], threads: usize) -> Vec<Summary> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap();
    let mut matches = pool
        .install(|| matcher.finish(DEFAULT_BUDGET, &|| false))
        .unwrap();
    let mut summaries = Vec::new();
    while let Some(found) = matches.next().transpose().unwrap() {
        assert_eq!(found.other.line, found.other.id + 7);
        let pair = [found.id, found.other.id].map(|id| &records[id as usize / 3]);
        let evidence = matches.evidence(&found).unwrap();
        assert_eq!(evidence.shape, pair[0].shape);
        assert_eq!(evidence.cells, pair.map(|record| record.cells.clone()));
        let solutions = || pair.map(|record| record.solution.clone().unwrap());
        assert_eq!(
            evidence.solutions,
            found.level.is_by_solution().then(solutions)
        );
        summaries.push((found.id, found.overlap, found.level, found.other.id));
    }
    summaries
}

fn model(records: &[Record], references: usize, level: Match, within: bool) -> Vec<Summary> {
    let (mut firsts, mut summaries) = (HashMap::new(), Vec::new());
    for (index, record) in records.iter().enumerate() {
        let key = |level: Match| match level.is_by_solution() {
            true => Some(form(level, record.shape, record.solution.as_ref()?)),
            false => Some(form(level, record.shape, &record.cells)),
        };
        let levels = level.stages().iter().copied();
        let keys: Vec<_> = levels
            .filter_map(|level| Some((level, record.shape, key(level)?)))
            .collect();
        for overlap in [false, true] {
            let closest = keys
                .iter()
                .find_map(|key| Some((key.0, *firsts.get(&(overlap, key.clone()))?)));
            if let Some((level, other)) =
                closest.filter(|_| index >= references && (within || overlap))
            {
                summaries.push((id_of(index), overlap, level, other));
            }
        }
        for key in keys {
            firsts
                .entry((index < references, key))
                .or_insert(id_of(index));
        }
    }
    summaries
}

/// Runs of each shape, with copies, isomorphs and puzzles cut from one solution among them.
fn corpus(shapes: &[Shape], count: usize, random: &mut Random) -> Vec<Record> {
    let mut records: Vec<Record> = Vec::new();
    for index in 0..count {
        let shape = shapes[index / 50 % shapes.len()];
        let relatives: Vec<_> = records
            .iter()
            .filter(|record| record.shape == shape)
            .collect();
        let mut record = if relatives.is_empty() || random.below(3) == 0 {
            let cells = random_grid(shape, shape.cell_count(), random);
            Record {
                shape,
                solution: Some(cells.clone()),
                cells,
            }
        } else {
            relatives[random.below(relatives.len())].clone()
        };
        if let Some(solution) = record.solution.clone().filter(|_| random.below(3) == 0) {
            let clues = shape.cell_count() / 2 + random.below(shape.cell_count() / 2);
            record.cells = blanked(solution, clues, random);
        }
        if random.below(2) == 0 {
            let transformation = random_transformation(shape, random);
            record.cells = transformation.apply(&record.cells);
            record.solution = record
                .solution
                .map(|solution| transformation.apply(&solution));
        }
        if shape.kind() == Kind::Latin && random.below(4) == 0 {
            let cells = random_conjugate(&record.cells, random);
            record.solution = record.solution.filter(|_| cells == record.cells);
            record.cells = cells;
        }
        records.push(record);
    }
    // As in real input, isomorphs have isomorphic solutions, but any of them may be undecided.
    let mut solutions = HashMap::new();
    for record in &mut records {
        let key = (
            record.shape,
            form(Match::Isomorphic, record.shape, &record.cells),
        );
        let solution = solutions
            .entry(key)
            .or_insert(record.solution.take())
            .clone();
        record.solution = solution.filter(|_| random.below(5) != 0);
    }
    records
}

#[test]
fn matches_equal_the_model() {
    let latin = [5, 7].map(|order| Shape::new(Kind::Latin, order).unwrap());
    let mixed = [
        &minlex_shapes()[..],
        &[Shape::CLASSIC, Shape::sudoku(2, 4).unwrap()],
        &latin,
    ]
    .concat();
    for &level in Match::ALL {
        let shapes = if level == Match::MainClass {
            &latin[..]
        } else {
            &mixed
        };
        let records = corpus(shapes, 1200, &mut Random::new(1, 0));
        for (references, within) in [(0, true), (450, true), (450, false)] {
            let expected = model(&records, references, level, within);
            for each in level.stages() {
                assert!(
                    expected
                        .iter()
                        .any(|found| found.2 == *each && found.1 == (references > 0))
                );
            }
            for (memory, threads) in [(0, 1), (40 << 10, 2), (1 << 30, 1), (1 << 30, 3)] {
                let found = run(
                    matcher(&records, references, level, within, memory),
                    &records,
                    threads,
                );
                assert_eq!(
                    found, expected,
                    "{level}, {references} references, {memory} bytes"
                );
            }
        }
    }
}

#[test]
fn exact_matching_sees_every_cell_of_every_order() {
    for order in [1, 2, 5, 9, 15, 16, 255] {
        let shape = if order == 9 {
            Shape::CLASSIC
        } else {
            Shape::new(Kind::Latin, order).unwrap()
        };
        let count = shape.cell_count();
        let with_symbol_at = |index: usize| {
            let cells = (0..count)
                .map(|at| if at == index { order as u8 } else { 0 })
                .collect();
            unsolved(shape, cells)
        };
        let distinct = (0..count)
            .step_by(count / 256 + 1)
            .take(256)
            .map(with_symbol_at);
        let records: Vec<_> = distinct.clone().chain(distinct).collect();
        let expected = model(&records, 0, Match::Exact, true);
        assert_eq!(expected.len(), records.len() / 2);
        assert_eq!(
            run(matcher(&records, 0, Match::Exact, true, 4096), &records, 1),
            expected
        );
    }
}

#[test]
fn many_isomorphs_and_copies_of_one_puzzle_fit_little_memory() {
    let (shape, random) = (Shape::CLASSIC, &mut Random::new(2, 0));
    let puzzle = random_grid(shape, 25, random);
    let disguised = |index| {
        let isomorph = random_transformation(shape, random).apply(&puzzle);
        let cells = if index % 2 == 0 {
            puzzle.clone()
        } else {
            isomorph
        };
        unsolved(shape, cells)
    };
    let records: Vec<_> = (0..10_000).map(disguised).collect();
    let found = run(
        matcher(&records, 0, Match::Isomorphic, true, 32 << 10),
        &records,
        2,
    );
    let level = |index: usize| Match::ALL[index % 2];
    let expected: Vec<_> = (1..10_000)
        .map(|at| (id_of(at), false, level(at), id_of(0)))
        .collect();
    assert_eq!(found, expected);
}

#[test]
fn equal_hashes_prove_nothing() {
    let mut matcher = Matcher::new(true, 1 << 20, Backend::default());
    let grid = |index| random_grid(Shape::CLASSIC, 25, &mut Random::new(3, index));
    let records = Vec::from_iter((0..100).map(|index| unsolved(Shape::CLASSIC, grid(index))));
    let mut keys = keys(&records, Match::Isomorphic);
    keys.puzzle_hashes.fill(0);
    matcher.add(keys, Origin { id: 0, line: 0 }, false).unwrap();
    assert_eq!(
        matcher.finish(DEFAULT_BUDGET, &|| false).unwrap().count(),
        0
    );
}

#[test]
fn no_records_give_no_matches() {
    assert_eq!(run(matcher(&[], 0, Match::Solution, true, 0), &[], 2), []);
}

#[test]
fn a_stop_at_any_stage_interrupts() {
    let records = corpus(&minlex_shapes(), 200, &mut Random::new(4, 0));
    let polls_until = |limit| {
        let polls = AtomicUsize::new(0);
        let stop = || polls.fetch_add(1, Ordering::Relaxed) >= limit;
        let result =
            matcher(&records, 0, Match::Solution, true, 1 << 20).finish(DEFAULT_BUDGET, &stop);
        result.map(|_| polls.into_inner())
    };
    let polls = polls_until(usize::MAX).unwrap();
    for limit in [0, polls / 2, polls * 9 / 10, polls - 1] {
        assert!(matches!(polls_until(limit), Err(Error::Interrupted)));
    }
}

/// Some budget is enough for only some isotopes of a square, and the others must not hide them.
#[test]
fn no_budget_lets_a_match_pass() {
    let (shape, random) = (Shape::new(Kind::Latin, 8).unwrap(), &mut Random::new(5, 0));
    let squares = [random_grid(shape, 64, random), group_table(&[2, 4])];
    let isotope = |at: usize| random_transformation(shape, random).apply(&squares[at % 2]);
    let records = Vec::from_iter((0..24).map(isotope).map(|cells| unsolved(shape, cells)));
    let mut are_some_easier = false;
    for budget in (0..400).step_by(8) {
        let mut equivalence = Match::Isomorphic
            .equivalence(shape, Backend::SCALAR, budget)
            .unwrap();
        let decided = records
            .iter()
            .filter(|it| equivalence.form(&it.cells, &mut [0; 64]))
            .count();
        are_some_easier |= (13..24).contains(&decided);
        for level in [Match::Isomorphic, Match::MainClass] {
            let matches = matcher(&records, 2, level, false, 1 << 20).finish(budget, &|| false);
            let found = Vec::from_iter(matches.unwrap().map(Result::unwrap));
            assert!(
                found.iter().map(|found| found.id).eq((2..24).map(id_of)),
                "{budget}"
            );
            assert!(found.iter().step_by(2).all(|found| !found.is_undecided));
            assert!(budget > 0 || found[1].is_undecided);
        }
    }
    assert!(are_some_easier);
}
