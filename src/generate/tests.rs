use std::collections::HashSet;

use super::*;
use crate::grid::Kind;
use crate::solve::{Count, Solver};

/// By the definition, and sharing nothing with the product's rule check.
pub(super) fn has_conflict(shape: Shape, cells: &[u8]) -> bool {
    shape.units().iter().any(|&unit| {
        let mut seen = HashSet::new();
        (cells.iter().enumerate())
            .any(|(cell, &value)| value != 0 && !seen.insert((shape.unit_of(unit, cell), value)))
    })
}

fn go_on(_done: u64) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn generator(kind: Kind, order: usize, mode: GenerateMode) -> Generator {
    Generator::new(Shape::new(kind, order).unwrap(), 1).mode(mode)
}

fn classic(mode: GenerateMode) -> Generator {
    generator(Kind::Sudoku, 9, mode)
}

fn records(generator: &Generator, count: u64) -> Vec<Generated> {
    generator.records(count, go_on).unwrap()
}

fn text(generator: &Generator, count: u64) -> Vec<u8> {
    let mut text = Vec::new();
    generator.write(count, &mut text, go_on).unwrap();
    text
}

fn clues(record: &Generated) -> usize {
    record
        .puzzle()
        .cells()
        .iter()
        .filter(|&&cell| cell != 0)
        .count()
}

/// Asks by counting, which is not how the generator asks.
fn assert_as_promised(generator: &Generator, record: &Generated) {
    let (shape, mode) = (generator.shape, generator.mode);
    let (puzzle, solution) = (record.puzzle().cells(), record.solution().cells());
    assert!(!solution.contains(&0) && !has_conflict(shape, solution));
    assert!(
        puzzle
            .iter()
            .zip(solution)
            .all(|(&clue, &answer)| clue == 0 || clue == answer)
    );
    assert!(
        generator
            .clues
            .as_ref()
            .is_none_or(|range| range.contains(&clues(record)))
    );
    let mut solver = Solver::new(shape, Backend::default(), u64::MAX).unwrap();
    match mode {
        GenerateMode::Grid => assert_eq!(puzzle, solution),
        GenerateMode::Partial => assert!(puzzle.contains(&0)),
        _ => assert_eq!(solver.count(puzzle, 2), Count::Solutions(1), "{shape}"),
    }
    for cell in (0..puzzle.len()).filter(|&cell| mode == GenerateMode::Minimal && puzzle[cell] != 0)
    {
        let mut rest = puzzle.to_vec();
        rest[cell] = 0;
        assert_eq!(solver.count(&rest, 2), Count::Solutions(2), "{shape}");
    }
}

fn assert_all_as_promised(generator: &Generator, count: u64) -> Vec<Generated> {
    let records = records(generator, count);
    assert_eq!(records.len() as u64, count);
    records
        .iter()
        .for_each(|record| assert_as_promised(generator, record));
    records
}

#[test]
fn every_mode_keeps_its_promise_for_every_kind() {
    for &mode in GenerateMode::ALL {
        for &kind in Kind::ALL {
            for order in [1, 2, 4, 5, 6, 9] {
                if Shape::new(kind, order).is_ok() {
                    assert_all_as_promised(&generator(kind, order, mode), 10);
                }
            }
        }
    }
}

#[test]
fn large_puzzles_have_one_solution() {
    for (kind, order) in [
        (Kind::Sudoku, 16),
        (Kind::Sudoku, 25),
        (Kind::Sudoku, 64),
        (Kind::Latin, 31),
    ] {
        for record in assert_all_as_promised(&generator(kind, order, GenerateMode::Unique), 1) {
            assert!(clues(&record) < order * order * 2 / 3);
        }
    }
    assert_all_as_promised(&generator(Kind::Sudoku, 14, GenerateMode::Minimal), 1);
    assert_all_as_promised(&generator(Kind::RowLatin, 14, GenerateMode::Minimal), 1);
}

#[test]
fn minimal_puzzles_have_the_published_mean_of_clues() {
    let total: usize = records(&classic(GenerateMode::Minimal), 1000)
        .iter()
        .map(clues)
        .sum();
    assert!((24_250..24_550).contains(&total), "{total}");
}

#[test]
fn clue_ranges_are_kept_and_used_in_full() {
    for (mode, range, count) in [
        (GenerateMode::Partial, 0..=3, 60),
        (GenerateMode::Unique, 30..=33, 60),
        (GenerateMode::Unique, 21..=21, 2),
        (GenerateMode::Minimal, 29..=29, 2),
    ] {
        let records = assert_all_as_promised(&classic(mode).clues(range.clone()), count);
        let seen: HashSet<_> = records.iter().map(clues).collect();
        assert_eq!(seen, range.collect());
    }
}

#[test]
fn every_cell_is_as_likely_to_be_a_clue() {
    let records = records(&classic(GenerateMode::Partial).clues(27..=27), 9000);
    for cell in 0..81 {
        let kept = records
            .iter()
            .filter(|record| record.puzzle().cells()[cell] != 0)
            .count();
        assert!((2800..3200).contains(&kept), "{cell}: {kept}");
    }
}

#[test]
fn what_cannot_be_made_is_an_error() {
    for (generator, cause) in [
        (classic(GenerateMode::Unique).clues(0..=16), "at least 17"),
        (classic(GenerateMode::Partial).clues(82..=90), "at most 81"),
        (classic(GenerateMode::Grid).clues(30..=30), "at least 81"),
        (
            generator(Kind::RowLatin, 9, GenerateMode::Unique).clues(30..=40),
            "at least 72",
        ),
        (
            generator(Kind::Sudoku, 4, GenerateMode::Unique).clues(3..=3),
            "has 4 clues",
        ),
        (
            generator(Kind::Sudoku, 4, GenerateMode::Minimal).clues(7..=9),
            "has 6 clues",
        ),
        (
            generator(Kind::Latin, 65, GenerateMode::Unique),
            "largest order is 64",
        ),
        (
            generator(Kind::Latin, 1, GenerateMode::Grid).corrupt(0.5),
            "single cell",
        ),
        (classic(GenerateMode::Grid).corrupt(f64::NAN), "from 0 to 1"),
        (classic(GenerateMode::Grid).blank("#"), "read back"),
    ] {
        let error = generator
            .write(5, Vec::new(), go_on)
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn just_the_corrupted_records_have_conflicts() {
    for &kind in Kind::ALL {
        for range in [0..=1, 2..=16] {
            let clean = generator(kind, 4, GenerateMode::Partial).clues(range);
            let faulty = clean.clone().corrupt(0.25);
            let mut planted = 0;
            for (before, after) in records(&clean, 1000).iter().zip(records(&faulty, 1000)) {
                assert_eq!(
                    has_conflict(clean.shape, after.puzzle().cells()),
                    after.is_corrupted()
                );
                assert_eq!(after.solution(), before.solution());
                if after.is_corrupted() {
                    assert_eq!(clues(&after), clues(before).max(2));
                    planted += 1;
                } else {
                    assert_eq!(after, *before);
                }
            }
            assert!((200..300).contains(&planted), "{planted}");
            assert_eq!(faulty.write(1000, Vec::new(), go_on).unwrap(), planted);
        }
    }
}

/// A change here changes every user's corpora.
#[test]
fn a_seed_gives_the_same_bytes_everywhere() {
    let mut digests = Vec::new();
    for (generator, count) in [
        (classic(GenerateMode::Grid), 300),
        (classic(GenerateMode::Partial).corrupt(0.1), 300),
        (classic(GenerateMode::Unique).with_solutions(true), 50),
        (classic(GenerateMode::Minimal).clues(22..=23), 10),
        (generator(Kind::Sudoku, 6, GenerateMode::Minimal), 20),
        (generator(Kind::Sudoku, 16, GenerateMode::Unique), 3),
        (generator(Kind::Latin, 40, GenerateMode::Partial), 2),
        (generator(Kind::ColumnLatin, 5, GenerateMode::Unique), 20),
    ] {
        let expected = text(&generator.clone().threads(1), count);
        for (backend, threads) in Backend::available().into_iter().zip(2..) {
            let generator = Generator {
                backend,
                ..generator.clone()
            }
            .threads(threads);
            assert_eq!(text(&generator, count), expected, "{generator:?}");
        }
        assert!(expected.starts_with(&text(&generator, count / 2)));
        digests.push(format!(
            "{:08x}",
            xxhash_rust::xxh3::xxh3_64(&expected) as u32
        ));
    }
    assert_eq!(
        digests.join(" "),
        "eb38573f 968da25d 4a029e26 f946c6f8 3e7e5ea7 34a4f0a9 239db85c da5d2a13"
    );
}

#[test]
fn progress_can_end_a_run_that_finishes_nothing() {
    let mut calls = Vec::new();
    let outcome = classic(GenerateMode::Minimal)
        .clues(17..=17)
        .records(u64::MAX, |done| {
            calls.push(done);
            if calls.len() < 2 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
    assert!(matches!(outcome, Err(Error::Interrupted)));
    assert_eq!(calls, [0, 0]);
}
