//! The small inputs in `tests/cases`, each with one fault that users meet.
//!
//! A row of an `expected.tsv` has the arguments, the exit status, the records, and either `says:`
//! with a part of the error, or all that the report has of these:
//!
//! ```text
//! row-conflict@3   a finding and its line     warns:unchecked-grids   a warning
//! row-conflict=2   or else their number       json:/solved=3          any other value, if wanted
//! ```

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Outcome, root, run_in};

#[test]
fn faults_in_records() {
    run_table("tests/cases");
}

#[test]
fn damage_that_invites_a_wrong_reading() {
    run_table("tests/cases/damage");
}

#[test]
fn what_models_write() {
    run_table("tests/cases/answers");
}

#[test]
fn variants() {
    run_table("tests/cases/variants");
}

#[test]
fn latin_squares() {
    run_table("tests/cases/latin");
}

fn run_table(folder: &str) {
    let folder = root().join(folder);
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let [arguments, status, records, findings] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let command = if arguments.starts_with("score ") {
            ""
        } else {
            "check "
        };
        let line = format!("{command}{arguments} --format json");
        let outcome = run_in(&folder, &line.split(' ').collect::<Vec<_>>(), b"");
        if let Some(words) = findings.strip_prefix("says:") {
            outcome.assert_error(words);
            continue;
        }
        let report = outcome.json();
        let count = &report.get("totals").unwrap_or(&report)["records"];
        let expected = findings
            .split(' ')
            .filter(|&word| word != "-")
            .map(String::from)
            .collect();
        assert_eq!(
            (
                outcome.status.to_string(),
                count.to_string(),
                found(&outcome, &report, findings)
            ),
            (status.into(), records.into(), expected),
            "{row}"
        );
    }
}

/// What the report has, in the words that `expected` uses.
fn found(outcome: &Outcome, report: &Value, expected: &str) -> BTreeSet<String> {
    let counts = report["counts"].as_object().unwrap().iter();
    let mut found: BTreeSet<_> = match expected.contains('@') {
        true => outcome.findings().into_iter().collect(),
        false => counts
            .map(|(code, count)| format!("{code}={count}"))
            .collect(),
    };
    let warnings = report["warnings"].as_array().unwrap().iter();
    found.extend(warnings.map(|warning| format!("warns:{}", warning["code"].as_str().unwrap())));
    let pointers = expected
        .split(' ')
        .filter_map(|word| word.strip_prefix("json:")?.split('=').next());
    found.extend(
        pointers.map(|pointer| format!("json:{pointer}={}", report.pointer(pointer).unwrap())),
    );
    found
}
