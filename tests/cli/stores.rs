//! Arrow, SQLite and XML.

#[cfg(feature = "parquet")]
mod arrow;
#[cfg(feature = "sqlite")]
mod sqlite;
mod xml;

use crate::samples::Folder;
use crate::support::{pipe, root};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(root().join("tests/fixtures/stores").join(name)).unwrap()
}

/// A command's exit status, records and warnings.
#[track_caller]
fn summary(folder: &Folder, command: &str) -> (i32, u64, usize) {
    let outcome = folder.run(&format!("{command} --format json"));
    let report = outcome.json();
    assert_eq!(report["errors"], serde_json::json!([]), "{command}");
    let records = report["totals"]["records"].as_u64().unwrap();
    let warnings = report["warnings"].as_array().unwrap().len();
    (outcome.status, records, warnings)
}

/// As OpenSudoku saves a puzzle, after its player has written 1 in every blank.
fn saved_game(puzzle: &str) -> String {
    let cell = |mark| match mark {
        '.' => "1|2,3,|1|".to_owned(),
        given => format!("{given}|-|0|"),
    };
    format!(
        "version: 1\n{}",
        String::from_iter(puzzle.chars().map(cell))
    )
}

#[test]
fn stores_that_are_not_read_are_named() {
    for name in [
        "HDF5",
        "MATLAB",
        "pickle",
        "safetensors",
        "ORC",
        "Avro",
        "DuckDB",
    ] {
        pipe(&["check"], fixture(&format!("unread/{name}"))).assert_error(name);
    }
    crate::samples::assert_reads("ORCHARD set\n{P}\n", 1, &[]);
}
