//! What `construct` and `generate` print, read back by `check`.

use serde_json::Value;

use crate::support::{pipe, run};

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// Returns the totals of the report, and what the writing command said on standard error.
fn check_output(writer: &str, check_options: &str) -> (Value, String) {
    let written = run(&words(writer));
    assert_eq!(written.status, 0, "{writer}: {}", written.stderr);
    let check = format!("check --format json {check_options}");
    let checked = pipe(&words(&check), written.stdout);
    assert!(checked.status < 2, "{writer}: {}", checked.stderr);
    (checked.json()["totals"].take(), written.stderr)
}

fn assert_all_valid(writer: &str, check_options: &str, count: u64) {
    let (totals, _) = check_output(writer, check_options);
    assert_eq!(totals["records"], count, "{writer}");
    assert_eq!(totals["valid"], count, "{writer}");
}

#[test]
fn every_constructed_grid_passes() {
    let boxes = (1..=8).flat_map(|rows| (1..=8).map(move |columns| (rows, columns)));
    for (rows, columns) in boxes.chain([(15, 15)]) {
        for format in ["grid", "line"] {
            let size = format!("--box {rows}x{columns}");
            let construct = format!("construct {size} --seed 1 --format {format}");
            assert_all_valid(&construct, &format!("{size} --complete"), 1);
        }
    }
}

#[test]
fn generated_records_pass_the_check_of_their_mode() {
    for (mode, check) in [
        ("grid", "--complete"),
        ("partial", "--solvable"),
        ("unique --with-solutions", "--unique-solution"),
        ("minimal", "--minimal"),
    ] {
        for kind in ["sudoku", "latin", "row-latin", "column-latin"] {
            for size in [4, 6, 9, 12] {
                let generate = format!(
                    "generate --count 5 --seed 1 --kind {kind} --size {size} --mode {mode}"
                );
                assert_all_valid(&generate, &format!("--kind {kind} {check}"), 5);
            }
        }
    }
    let spaced = "generate --count 2 --seed 1 --size 36 --with-solutions";
    assert_all_valid(spaced, "--unique-solution", 2);
}

#[test]
fn check_finds_just_the_planted_conflicts() {
    let generate = "generate --count 5000 --seed 1 --mode partial --corrupt 0.1";
    let (totals, said) = check_output(generate, "");
    assert_eq!(said, format!("conflicts planted: {}\n", totals["invalid"]));
    assert_ne!(totals["invalid"], 0);
}
