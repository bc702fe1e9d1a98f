//! The small inputs in `tests/cases`, each with one fault that users meet.

use std::collections::BTreeSet;

use crate::support::{root, run_in};

/// A row of `expected.tsv` has the arguments, the exit status, the records, and the findings as
/// `code@line`, as `code=count`, as `-`, or as `says:` and a word of the error.
#[test]
fn each_case_gives_its_expected_findings() {
    let folder = root().join("tests/cases");
    for row in std::fs::read_to_string(folder.join("expected.tsv"))
        .unwrap()
        .lines()
        .skip(1)
    {
        let [arguments, status, records, findings] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let arguments: Vec<_> = ["check", "--format", "json"]
            .into_iter()
            .chain(arguments.split(' '))
            .collect();
        let outcome = run_in(&folder, &arguments, b"");
        if let Some(word) = findings.strip_prefix("says:") {
            outcome.assert_error(word);
            continue;
        }
        let report = outcome.json();
        let found: BTreeSet<_> = match findings.contains('@') {
            true => outcome.findings().into_iter().collect(),
            false => report["counts"]
                .as_object()
                .unwrap()
                .iter()
                .map(|(code, count)| format!("{code}={count}"))
                .collect(),
        };
        let expected = findings
            .split(' ')
            .filter(|&word| word != "-")
            .map(String::from)
            .collect();
        assert_eq!(
            (
                outcome.status.to_string(),
                report["totals"]["records"].to_string(),
                found
            ),
            (status.into(), records.into(), expected),
            "{row}"
        );
    }
}
