//! Arrow, SQLite and XML.

#[cfg(feature = "sqlite")]
mod sqlite;

use crate::samples::Folder;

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
