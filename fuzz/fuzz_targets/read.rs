//! Detection and every parser, on any bytes: no panic, and one result whatever the back end and
//! the size of the pieces. `tests/cases` and `tests/fixtures` make a good corpus to start from.
#![no_main]

use sudokulint::{Backend, Checker, Finding, InputFormat, Kind, Totals, Warning};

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

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks the options, so that any real file is an input as it is.
    let mut checker = Checker::new().threads(1).max_findings(100);
    checker = match bytes.len() % 16 {
        0 => checker.kind(Kind::Latin),
        1 => checker.input_format(InputFormat::Csv),
        2 => checker.input_format(InputFormat::Grid),
        3 => checker.input_format(InputFormat::Json),
        4 => checker.size(4).column("2"),
        5 => checker.symbols("2..10").blank("1"),
        _ => checker,
    };
    let expected = outcome(&checker, bytes);
    let scalar = checker.backend("scalar".parse::<Backend>().unwrap());
    assert_eq!(
        outcome(&scalar.piece_size(bytes.len() % 251 + 1), bytes),
        expected
    );
});
