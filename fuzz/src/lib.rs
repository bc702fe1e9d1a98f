//! What the targets for the readers have in common.

use sudokulint::{Backend, Checker, Finding, Totals, Warning};

fn outcome(
    checker: &Checker,
    bytes: &[u8],
) -> Result<(Totals, Vec<Finding>, Vec<Warning>), String> {
    let report = checker
        .check_bytes(bytes)
        .map_err(|error| error.to_string())?;
    Ok((
        report.totals(),
        report.findings().take(100).map(Result::unwrap).collect(),
        report.warnings().to_vec(),
    ))
}

/// No panic, and one result whatever the back end and the size of the pieces. Those of one byte
/// have neither templates nor scouts, so the fast path is held against the general one.
pub fn assert_one_result(checker: Checker, bytes: &[u8]) {
    let checker = checker.threads(1).max_findings(100);
    let expected = outcome(&checker, bytes);
    let scalar = checker.backend("scalar".parse::<Backend>().unwrap());
    for size in [1, bytes.len() % 509 + 2] {
        assert_eq!(outcome(&scalar.clone().piece_size(size), bytes), expected);
    }
}
