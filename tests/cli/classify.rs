use serde_json::json;

use crate::support::{pipe, run, run_in};

#[test]
fn json_has_order_classes_and_sum() {
    let classify = |matrix| run(&["classify", "--format", "json", "--matrix", matrix]).json();
    let magic = [
        "distinct",
        "row-sum",
        "column-sum",
        "weak-magic",
        "magic",
        "normal-magic",
        "consecutive-magic",
    ];
    assert_eq!(
        classify("8 1 6; 3 5 7; 4 9 2"),
        json!({"order": 3, "classes": magic, "sum": 15})
    );
    assert_eq!(
        classify("-1/2 1; 0.2 0.3"),
        json!({"order": 2, "classes": ["distinct", "row-sum"], "sum": "1/2"})
    );
    assert_eq!(
        classify("1 1; 1 1"),
        json!({"order": 2, "classes": [], "sum": null})
    );
}

#[test]
fn a_huge_sum_keeps_every_digit() {
    let outcome = run(&["classify", "--format", "json", "--matrix", "1e40 1; 1e40 2"]);
    assert!(outcome.stdout.contains("null"));
    let outcome = run(&[
        "classify",
        "--format",
        "json",
        "--matrix",
        &format!("1e40 1; {} 2", "9".repeat(40)),
    ]);
    assert!(
        outcome
            .stdout
            .contains(&format!("\"sum\": 1{}1}}", "0".repeat(39)))
    );
}

#[test]
fn each_matrix_gets_a_line_even_after_one_that_is_not_square() {
    let outcome = pipe(&["classify"], "1 4\n2 3\n\n1 2 3\n\n1 2\n2 1\n\n1 1\n1 1\n");
    outcome.assert_error("standard input: line 4: the matrix is 1x3");
    assert_eq!(
        outcome.stdout,
        "order 2: distinct, row-sum; sum 5\norder 2: row-latin, column-latin, latin\norder 2: no class\n"
    );
}

#[test]
fn files_are_read_as_spreadsheets_save_them() {
    let folder = tempfile::tempdir().unwrap();
    let utf16 = "\u{feff}1\t4\r\n2\t3\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    for bytes in [
        utf16.collect(),
        b"\xef\xbb\xbf1,4\r\n2,3 # caf\xe9\r\n".to_vec(),
    ] {
        std::fs::write(folder.path().join("m.csv"), bytes).unwrap();
        for arguments in [
            &["classify", "m.csv"][..],
            &["classify", "--matrix", "m.csv"],
        ] {
            let outcome = run_in(folder.path(), arguments, b"");
            assert_eq!(
                (outcome.status, &*outcome.stdout),
                (0, "order 2: distinct, row-sum; sum 5\n")
            );
        }
    }
}

#[test]
fn bad_input_names_its_source_and_cause() {
    run(&["classify", "missing.txt"]).assert_error("missing.txt: ");
    run(&["classify"]).assert_error("standard input: the matrix is empty");
    pipe(&["classify", "-"], b"1\0\x02").assert_error("binary");
    run(&["classify", "--matrix", "1 2; 3 4/0"])
        .assert_error("--matrix: line 1, column 8: \"4/0\" divides by zero");
}
