//! Arrays: one-hot, floats, pairs and strings.

use crate::samples::{CONFLICT, Folder, OTHER, PUZZLE, SOLUTION};
use crate::support::{Outcome, pipe, run};

/// `shape` is without its brackets.
pub fn npy(dtype: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape},), }}\n");
    [
        b"\x93NUMPY\x01\0",
        &[header.len() as u8, 0][..],
        header.as_bytes(),
        data,
    ]
    .concat()
}

pub fn numbers(grids: &[&str]) -> Vec<u8> {
    let value = |mark: char| mark.to_digit(36).unwrap_or(0) as u8;
    grids.concat().chars().map(value).collect()
}

fn floats(numbers: impl IntoIterator<Item = f32>) -> Vec<u8> {
    numbers.into_iter().flat_map(f32::to_le_bytes).collect()
}

/// `channels` has the cell value that each channel stands for.
fn one_hot(grids: &[&str], channels: &[u8], are_last: bool) -> Vec<u8> {
    let marks = |grid: &&str| {
        let (cells, count) = (numbers(&[grid]), channels.len());
        (0..cells.len() * count).map(move |index| match are_last {
            true => u8::from(cells[index / count] == channels[index % count]),
            false => u8::from(cells[index % cells.len()] == channels[index / cells.len()]),
        })
    };
    grids.iter().flat_map(marks).collect()
}

const DIGITS: [u8; 9] = [1, 2, 3, 4, 5, 6, 7, 8, 9];

fn check(options: &[&str], array: Vec<u8>) -> Outcome {
    pipe(&[&["check", "--format", "json"], options].concat(), array)
}

/// The findings, as `code@record`.
#[track_caller]
fn findings(options: &[&str], array: Vec<u8>) -> Vec<String> {
    let report = check(options, array).json();
    assert_eq!(report["errors"], serde_json::json!([]));
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .map(|it| format!("{}@{}", it["code"].as_str().unwrap(), it["record"]))
        .collect()
}

/// All records, as `--keep` and then `--reject` write them.
#[track_caller]
fn written(array: Vec<u8>) -> String {
    let folder = Folder::with(&[]);
    folder.write("in", array);
    let outcome = folder.run("check --keep kept --reject rejected in");
    assert!(outcome.status < 2, "{}", outcome.stderr);
    folder.read("kept") + &folder.read("rejected")
}

#[test]
fn one_hot_of_any_order_axis_and_blank_channel_gives_its_grids() {
    for (order, clues) in [
        (4, "6"),
        (6, "14"),
        (9, "30"),
        (9, "73"),
        (9, "81"),
        (16, "120"),
    ] {
        let arguments =
            format!("generate --mode partial --seed 1 --count 12 --size {order} --clues {clues}");
        let lines = run(&arguments.split(' ').collect::<Vec<_>>()).stdout;
        let grids: Vec<_> = lines.lines().collect();
        let cells = usize::from(order).pow(2);
        let expected = written(npy("|u1", &format!("12, {cells}"), &numbers(&grids)));
        let symbols: Vec<u8> = (1..=order).collect();
        let blanks: [(&[u8], &[u8]); 4] = [(&[], &[]), (&[0], &[]), (&[], &[0]), (&[99, 0], &[])];
        for (before, after) in blanks {
            let channels = [before, &symbols, after].concat();
            let count = channels.len();
            let mut shapes = vec![
                (format!("12, {cells}, {count}"), true),
                (format!("12, {count}, {cells}"), false),
                (format!("12, {order}, {order}, {count}"), true),
                (format!("12, {count}, {order}, {order}"), false),
            ];
            if before.len() < 2 {
                shapes.extend([true, false].map(|axis| (format!("12, {}", cells * count), axis)));
            }
            for (shape, are_last) in shapes {
                let array = npy("|u1", &shape, &one_hot(&grids, &channels, are_last));
                assert_eq!(written(array), expected, "{shape} {are_last} {channels:?}");
            }
        }
    }
}

#[test]
fn a_faulty_cell_of_a_one_hot_array_is_a_finding_of_its_record() {
    for (shape, are_last) in [("4, 81, 9", true), ("4, 9, 81", false)] {
        let mut marks = one_hot(&[PUZZLE, SOLUTION, CONFLICT, OTHER], &DIGITS, are_last);
        marks[729] = 1;
        marks[4 * 729 - 1] = 2;
        let expected = ["bad-symbol@2", "row-conflict@3", "bad-symbol@4"];
        let wide = floats(marks.iter().map(|&mark| f32::from(mark)));
        for array in [npy("|u1", shape, &marks), npy("<f4", shape, &wide)] {
            assert_eq!(findings(&[], array.clone()), expected);
            let report = check(&[], array).stdout;
            assert!(
                report.contains("r1c1 of the one-hot puzzle has 2 marks"),
                "{report}"
            );
            assert!(report.contains("channel of r9c9"), "{report}");
        }
    }
}

#[test]
fn one_one_hot_board_is_one_record() {
    for shape in ["9, 9, 9", "81, 9", "729"] {
        let array = npy("|i1", shape, &one_hot(&[PUZZLE], &DIGITS, true));
        assert_eq!(written(array), format!("{PUZZLE}\n"));
    }
}

#[test]
fn a_conflict_never_passes_for_the_other_channel_axis() {
    let grid = format!("1{}1{}", ".".repeat(9), ".".repeat(70));
    let apart = format!("{}1{}1{}", ".".repeat(27), ".".repeat(9), ".".repeat(43));
    for grid in [grid, apart] {
        let array = npy("|u1", "1, 9, 9, 9", &one_hot(&[&grid], &DIGITS, true));
        assert_ne!(check(&[], array).status, 0);
    }
    // With the channels first, these are two fives in one box. With them last, there is no conflict.
    let grid = format!("..1.5{}2{}", ".".repeat(7), ".".repeat(68));
    let marks = one_hot(&[&grid.replace('2', "5")], &DIGITS, false);
    assert_eq!(
        findings(&[], npy("|u1", "1, 9, 81", &marks)),
        ["box-conflict@1"]
    );
}

#[test]
fn a_one_hot_grid_full_of_conflicts_keeps_its_axis() {
    let digit = |cell: u32| char::from_digit(cell * cell * 7 % 83 % 9 + 1, 10).unwrap();
    let grid: String = (0..81).map(digit).collect();
    for are_last in [true, false] {
        let array = npy("|u1", "1, 9, 9, 9", &one_hot(&[&grid], &DIGITS, are_last));
        assert_eq!(written(array), format!("{grid}\n"));
    }
}

#[test]
fn value_plus_one_is_read_without_options() {
    let stored = |grids: &[&str]| Vec::from_iter(numbers(grids).iter().map(|cell| cell + 1));
    let array = npy("|u1", "3, 81", &stored(&[PUZZLE, CONFLICT, OTHER]));
    assert_eq!(findings(&[], array), ["row-conflict@2"]);
    let array = npy(
        "|u1",
        "2, 2, 81",
        &stored(&[PUZZLE, SOLUTION, OTHER, SOLUTION]),
    );
    assert_eq!(findings(&[], array), ["solution-mismatch@2"]);
}

#[test]
fn what_is_not_read_is_named() {
    let cells = numbers(&[PUZZLE, OTHER]);
    let candidates: Vec<_> = (cells.iter())
        .flat_map(|&cell| DIGITS.map(|digit| u8::from(cell == digit || (cell == 0 && digit > 6))))
        .collect();
    let softmax = floats(
        one_hot(&[SOLUTION; 2], &DIGITS, true)
            .iter()
            .map(|&it| 0.01 + 0.91 * f32::from(it)),
    );
    let mask: Vec<_> = cells.iter().map(|&cell| cell.min(1)).collect();
    let indices: Vec<_> = (0..100).collect();
    for (array, name) in [
        (npy("|u1", "2, 81, 9", &candidates), "candidate grids"),
        (npy("|u1", "2, 729", &candidates), "candidate grids"),
        (npy("|b1", "2, 9, 9, 9", &candidates), "candidate grids"),
        (npy("<f4", "2, 81, 9", &softmax), "probabilities"),
        (npy("<f4", "2, 729", &softmax), "probabilities"),
        (npy("|u1", "2, 81", &mask), "mask"),
        (npy("|b1", "2, 9, 9", &mask), "mask"),
        (npy("|u1", "100", &indices), "not those of a grid"),
        (npy("|u1", "81", &indices[..81]), "not those of a grid"),
        (npy("|u1", "100", &[0; 100]), "not those of a grid"),
        (npy("|u1", "2, 80", &cells[..160]), "expected (N, n*n)"),
        (npy("|u1", "2, 3, 81", &cells.repeat(3)), "swapaxes"),
        (npy("|u1", "2, 80", &[0; 160]), "expected (N, n*n)"),
        (npy("|u1", "1, 81, 2", &cells), "moveaxis"),
        (npy("|u1", "1000", &[1; 1000]), "expected (N, n*n)"),
        (
            npy("<f4", "1000", &floats([0.5; 1000])),
            "expected (N, n*n)",
        ),
        (npy("|S4", "2", b"easyhard"), "no grids"),
        (npy("<c8", "81", &[0; 648]), "no grids"),
    ] {
        pipe(&["check"], array).assert_error(name);
    }
}

#[test]
fn a_stray_fraction_is_a_finding_and_nan_is_a_blank() {
    let blank_as_nan = |&cell: &u8| if cell == 0 { f32::NAN } else { cell.into() };
    let mut cells: Vec<_> = numbers(&[PUZZLE, OTHER]).iter().map(blank_as_nan).collect();
    cells[81] = 2.5;
    let array = npy("<f4", "2, 81", &floats(cells));
    assert_eq!(findings(&[], array.clone()), ["bad-symbol@2"]);
    assert!(written(array).starts_with(&format!("{PUZZLE}\n2.5 8 7 . . 1 ")));
}

#[test]
fn the_roles_within_a_pair_are_those_of_two_columns() {
    for grids in [
        [PUZZLE, SOLUTION, OTHER, SOLUTION],
        [SOLUTION, PUZZLE, SOLUTION, OTHER],
    ] {
        let text = grids.concat();
        for array in [
            npy("|u1", "2, 2, 81", &numbers(&grids)),
            npy("|u1", "2, 2, 9, 9", &numbers(&grids)),
            npy("|u1", "2, 162", &numbers(&grids)),
            npy("|b1", "2, 2, 81, 9", &one_hot(&grids, &DIGITS, true)),
            npy("|S81", "2, 2", text.as_bytes()),
            npy("|S9", "2, 2, 9", text.as_bytes()),
            npy("|S1", "2, 2, 81", text.as_bytes()),
            npy("|u1", "2, 2, 81", text.as_bytes()),
        ] {
            assert_eq!(findings(&[], array.clone()), ["solution-mismatch@2"]);
            assert!(findings(&["--solution-column", "none"], array.clone()).is_empty());
            let rows = written(array).replace(['"', '\n'], "");
            assert_eq!(
                rows,
                format!("{},{}{},{}", grids[0], grids[1], grids[2], grids[3])
            );
        }
    }
}

#[test]
fn a_short_string_is_a_finding_and_other_columns_are_judged() {
    let padded = |texts: &[&str]| -> Vec<u8> {
        let padded = texts.iter().map(|text| format!("{text:\0<81}"));
        padded
            .collect::<String>()
            .chars()
            .flat_map(|mark| u32::from(mark).to_le_bytes())
            .collect()
    };
    let accented = PUZZLE.replacen('.', "é", 1);
    let array = npy("<U81", "3", &padded(&[PUZZLE, &PUZZLE[1..], &accented]));
    assert_eq!(findings(&[], array), ["bad-length@2", "bad-symbol@3"]);
    let array = npy("<U81", "1, 4", &padded(&["easy", PUZZLE, SOLUTION, OTHER]));
    assert_eq!(
        check(&[], array).json()["warnings"][0]["code"],
        "unchecked-grids"
    );
}
