//! `bench`.

use serde_json::json;

use crate::support::run;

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
