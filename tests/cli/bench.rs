//! `bench`.

use serde_json::json;

use crate::samples::PUZZLE;
use crate::support::{pipe, run};

#[test]
fn bench_rates_every_job() {
    let figures = run(&[
        "bench",
        "--format",
        "json",
        "--threads",
        "1",
        "data/pairs.csv",
    ])
    .json();
    let collection = &figures["collections"][0];
    assert_eq!(
        (&figures["threads"], &collection["records"]),
        (&json!(1), &json!(200))
    );
    let rates = &collection["records_per_second"];
    assert!(
        [
            &rates["read"],
            &rates["rules"]["scalar"],
            &rates["unique-solution"],
            &rates["canon"]
        ]
        .iter()
        .all(|rate| rate.as_f64().unwrap() > 0.0)
    );
}

#[test]
fn a_job_that_cannot_be_done_has_no_rate() {
    let large = run(&[
        "generate",
        "--count=1",
        "--seed=1",
        "--mode=grid",
        "--size=81",
    ])
    .stdout;
    let mixed = format!("{PUZZLE}\n{PUZZLE}\n{large}");
    for (arguments, input, is_solved) in [
        (["--rules=diagonal", "-"], PUZZLE, true),
        (["--threads=1", "data/variants/killer.csv"], "", true),
        (["--kind=row-latin", "-"], PUZZLE, true),
        (["--size=mixed", "-"], &mixed, false),
    ] {
        let arguments = [["bench", "--format=json"], arguments].concat();
        let figures = pipe(&arguments, input).json();
        let rates = &figures["collections"][0]["records_per_second"];
        let has_rate = |job| rates[job].is_number();
        let found = ["read", "unique-solution", "canon"].map(has_rate);
        assert_eq!(found, [true, is_solved, false], "{arguments:?}");
    }
}
