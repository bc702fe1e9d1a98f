//! One corpus with planted faults, written in every form, must give the same findings at the
//! right lines, whatever the threads, the size of the pieces and the reader.

mod damage;
mod folders;
mod forms;
mod npy;
mod stores;
mod templates;

use std::io::Read;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::finding::{Code, WarningCode};
use crate::grid::{Grid, Kind, Shape};
use crate::input::{Input, Origin};
use crate::simd::Backend;
use crate::support::random::Random;
use crate::{Checker, Report};
use forms::{FORMS, Form, Pair};

/// Hands out a few bytes at a time, as a slow pipe does.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = buffer.len().min(self.0.len() % 13 + 1);
        self.0.read(&mut buffer[..length])
    }
}

/// The report, without the settings and the figures of the run.
fn outline(report: &Report) -> Value {
    let mut text = Vec::new();
    report.write(crate::Format::Json, &mut text).unwrap();
    let mut json: Value = serde_json::from_slice(&text).unwrap();
    json["run"].take();
    json["settings"].take();
    json
}

fn check(checker: &Checker, origin: Origin<'_>) -> Report {
    let name = "corpus".into();
    checker.run(vec![Input { name, origin }]).unwrap()
}

fn codes(report: &Report) -> Vec<(Option<u64>, Code)> {
    report
        .findings()
        .map(Result::unwrap)
        .map(|finding| (finding.line(), finding.code()))
        .collect()
}

/// A pair in the default symbols, and the codes of its puzzle and of its solution.
fn planted(shape: Shape, random: &mut Random, is_faulty: bool) -> (Pair, Vec<Code>, Vec<Code>) {
    let (order, (rows, columns)) = (shape.order(), shape.box_size().unwrap());
    let mut labels: Vec<u8> = (1..=order as u8).collect();
    random.shuffle(&mut labels);
    let cell = |index: usize| {
        labels[(index / order % rows * columns + index / order / rows + index) % order]
    };
    let mut solution: Vec<u8> = (0..order * order).map(cell).collect();
    let mut puzzle: Vec<u8> = solution
        .iter()
        .map(|&value| value * u8::from(random.below(2) == 0))
        .collect();
    puzzle[0] = solution[0];
    let fault = if is_faulty {
        random.below(5)
    } else {
        usize::MAX
    };
    let (own, of_solution) = match fault {
        0 => {
            puzzle
                .iter_mut()
                .filter(|value| **value == solution[0])
                .for_each(|value| *value = 0);
            (puzzle[0], puzzle[order - 1]) = (solution[0], solution[0]);
            (vec![Code::RowConflict], vec![Code::SolutionMismatch])
        }
        1 => (vec![Code::BadLength], vec![]),
        2 => (vec![Code::BadSymbol], vec![]),
        3 => {
            solution
                .iter_mut()
                .for_each(|value| *value = *value % order as u8 + 1);
            (vec![], vec![Code::SolutionMismatch])
        }
        4 => {
            (puzzle[1], solution[1]) = (0, 0);
            (vec![], vec![Code::SolutionIncomplete])
        }
        _ => (vec![], vec![]),
    };
    let text = |cells| Grid::new(shape, cells).unwrap().to_string();
    let mut pair = Pair {
        order,
        puzzle: text(puzzle),
        solution: text(solution),
    };
    match fault {
        1 => pair.puzzle.truncate(order * order - 1),
        2 => pair.puzzle.replace_range(order + 1..order + 2, "z"),
        _ => {}
    }
    (pair, own, of_solution)
}

fn assert_form(form: &Form, shape: Shape, count: usize, seed: u64) {
    let random = &mut Random::new(seed, 0);
    let (mut text, mut expected) = (form.start(shape.order()), Vec::new());
    for index in 0..count {
        // Detection needs most records to be sound.
        let is_faulty = index % 3 == 2 && random.below(2) == 0;
        let (pair, own, of_solution) = planted(shape, random, is_faulty);
        text += if index > 0 { form.between } else { "" };
        let line = text.matches('\n').count() as u64 + 1 + form.title_lines;
        let all = own
            .into_iter()
            .chain(of_solution.into_iter().filter(|_| form.has_solutions));
        expected.extend(all.map(|code| (Some(line), code)));
        text += &(form.record)(&pair, index);
    }
    text += form.end;
    let text = text.replace('\n', ["\n", "\r\n", "\r"][random.below(3)]);
    let bytes = forms::wrap(&text, random.below(8));

    let mut checker = Checker::new().threads(1);
    let report = check(&checker, Origin::Bytes(&bytes));
    let context = format!(
        "{} at {shape}: {:.900}\n{text:.900?}",
        form.name,
        report.to_string()
    );
    assert!(report.errors().is_empty(), "{context}");
    assert_eq!(
        (report.totals().records, codes(&report)),
        (count as u64, expected),
        "{context}"
    );
    assert_eq!(report.files[0].format, form.format, "{context}");

    let backends = Backend::available();
    for size in [1, 2 + random.below(600)] {
        checker.piece_size = Some(size);
        checker = checker
            .threads(1 + random.below(3))
            .backend(backends[random.below(backends.len())]);
        let origin = if size == 1 {
            Origin::Bytes(&bytes)
        } else {
            Origin::Reader(Box::new(Trickle(&bytes)))
        };
        assert_eq!(
            outline(&check(&checker, origin)),
            outline(&report),
            "pieces of {size}: {context}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, max_shrink_iters: 8, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_form_gives_the_planted_findings(order in prop::sample::select(vec![4, 6, 9, 9, 9, 12, 16]), count in 1..40_usize, seed: u64) {
        for form in FORMS {
            assert_form(form, Shape::new(Kind::Sudoku, order).unwrap(), count, seed);
        }
    }
}

#[test]
fn every_form_holds_beyond_the_sample() {
    FORMS
        .iter()
        .for_each(|form| assert_form(form, Shape::CLASSIC, 1100, 1));
}

#[test]
fn every_byte_in_every_cell_in_every_lane() {
    // Each damaged line has a sound one after it, and the odd period moves it through the lanes.
    let (mut text, mut expected) = (
        format!("{}\n", ".".repeat(81)).repeat(1000).into_bytes(),
        Vec::new(),
    );
    let mut line = 1000;
    for byte in (0..=u8::MAX).filter(|byte| !b"\r\n".contains(byte)) {
        for cell in 0..81 {
            let mut record = [b'.'; 82];
            (record[cell], record[81]) = (byte, b'\n');
            text.extend(record);
            line += 1;
            let is_trimmed = byte.is_ascii_whitespace() && (cell == 0 || cell == 80);
            match byte {
                b'.' | b'0'..=b'9' => {}
                b'#' if cell == 0 => {}
                _ => expected.push((
                    Some(line),
                    if is_trimmed {
                        Code::BadLength
                    } else {
                        Code::BadSymbol
                    },
                )),
            }
        }
    }
    for backend in Backend::available() {
        let report = check(
            &Checker::new().backend(backend).max_findings(u64::MAX),
            Origin::Bytes(&text),
        );
        assert!(codes(&report) == expected, "{backend}");
        assert_eq!(report.totals().records, line - 1);
    }
}

#[test]
fn matches_and_fail_fast_do_not_depend_on_the_pieces() {
    let (random, shape) = (&mut Random::new(3, 0), Shape::sudoku(2, 2).unwrap());
    let text: String = (0..600)
        .map(|index| planted(shape, random, index % 50 == 49).0.puzzle + "\n")
        .collect();
    for fail_fast in [false, true] {
        let mut checker = Checker::new()
            .duplicates(true)
            .proof(crate::Proof::Solvable)
            .fail_fast(fail_fast)
            .max_findings(40);
        let whole = check(&checker, Origin::Bytes(text.as_bytes()));
        assert_eq!(whole.stopped_early, fail_fast);
        assert!(whole.count(Code::Isomorph) + whole.count(Code::Duplicate) > 0 || fail_fast);
        for size in [1, 100, 1000] {
            checker.piece_size = Some(size);
            assert_eq!(
                outline(&check(
                    &checker.clone().threads(3).memory(1),
                    Origin::Bytes(text.as_bytes())
                )),
                outline(&whole)
            );
        }
    }
}

#[test]
fn a_mapped_file_gives_the_same_report_as_its_bytes() {
    let random = &mut Random::new(5, 0);
    let text: String = (0..3000)
        .map(|index| planted(Shape::CLASSIC, random, index % 9 == 8).0.puzzle + "\n")
        .collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &text).unwrap();
    let mut checker = Checker::new();
    let expected = outline(&check(&checker, Origin::Bytes(text.as_bytes())));
    for (map_files, size) in [
        (true, None),
        (true, Some(1)),
        (true, Some(5000)),
        (false, Some(70_000)),
    ] {
        (checker.settings.no_mmap, checker.piece_size) = (!map_files, size);
        assert_eq!(
            outline(&check(&checker, Origin::Path(file.path().into()))),
            expected
        );
    }
}

#[test]
fn warnings_do_not_depend_on_the_pieces_and_strict_makes_them_errors() {
    let line = "1...34..2.4....1";
    let text = format!("{line}\n{line} #joined.2..1..44..1..2.\n").repeat(50);
    let mut checker = Checker::new();
    let whole = checker.check_bytes(text.as_bytes()).unwrap();
    assert!(whole.passed());
    assert_eq!(whole.warnings()[0].code(), WarningCode::UncheckedGrids);
    checker.piece_size = Some(1);
    assert_eq!(
        checker.check_bytes(text.as_bytes()).unwrap().warnings(),
        whole.warnings()
    );

    let strict = checker.strict(true);
    let error = strict.check_bytes(text.as_bytes()).unwrap_err();
    assert!(error.to_string().contains("unchecked-grids"), "{error}");
    let lenient = strict.ignore_warning(WarningCode::UncheckedGrids);
    assert_eq!(lenient.check_bytes(text.as_bytes()).unwrap().warnings(), []);
}
