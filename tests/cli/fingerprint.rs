//! `--fingerprint`. `python/tests/test_tables.py` holds it to the manual's code.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::samples::{PUZZLE, check};

#[track_caller]
fn fingerprint(options: &[&str], template: &str) -> String {
    check(&[options, &["--fingerprint"]].concat(), template).json()["fingerprint"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn it_names_the_puzzles_and_nothing_else() {
    let expected = fingerprint(&[], "{P}\n{O}\n");
    let letters = |grid: &str| {
        String::from_iter(grid.bytes().map(|mark| {
            if mark == b'.' {
                '_'
            } else {
                char::from(mark + 16)
            }
        }))
    };
    for (options, same) in [
        (
            &[][..],
            "id,puzzle,solution\n1,{O},\n2,{P},{S}\n".to_owned(),
        ),
        (
            &["--duplicates"],
            format!("[\"{{O}}\", \"{}\"]", PUZZLE.replace('.', "0")),
        ),
        (
            &["--symbols", "ABCDEFGHI", "--blank", "_"],
            [PUZZLE, crate::samples::OTHER].map(letters).join("\n"),
        ),
    ] {
        assert_eq!(fingerprint(options, &same), expected, "{same}");
    }
    let mut others = vec![expected];
    for other in [
        "{P}\n",
        "{P}\n{O}\n{O}\n",
        "{P}\n{O}\n{O}\n{O}\n",
        "{P}\n{O}\n12\n",
        "{C}\n{O}\n",
    ] {
        others.push(fingerprint(&[], other));
    }
    for options in [
        ["--kind", "latin"],
        ["--rules", "diagonal"],
        ["--rules", "anti-king"],
    ] {
        others.push(fingerprint(&options, "{P}\n{O}\n"));
    }
    assert_eq!(
        std::collections::HashSet::<&String>::from_iter(&others).len(),
        others.len()
    );
}

/// Users have cited fingerprints, so this is never to change.
#[test]
fn a_record_is_its_rules_and_its_cells() {
    let of = |rules: &str| {
        let record = [
            rules.as_bytes(),
            &[1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4],
        ]
        .concat();
        let mut hashes = [Sha256::digest(record), Sha256::digest("malformed\n")];
        hashes.sort();
        String::from_iter(
            Sha256::digest(hashes.concat())
                .iter()
                .map(|byte| format!("{byte:02x}")),
        )
    };
    let diagonals = "unit 0 5 10 15\nunit 3 6 9 12\n";
    for (options, rules) in [
        (&[][..], "sudoku 2x2\n".to_owned()),
        (&["--kind", "row-latin"], "row-latin\n".to_owned()),
        (
            &["--rules", "diagonal,anti-king"],
            format!("sudoku 2x2\nanti-king\n{diagonals}"),
        ),
        (
            &["--rules", "diagonal", "--regions", "AABBAABBCCDDCCDD"],
            format!("sudoku 2x2\n{diagonals}"),
        ),
        (
            &["--regions", "AAABCABBCCDBCDDD"],
            "latin\nunit 0 1 2 5\nunit 10 13 14 15\nunit 3 6 7 11\nunit 4 8 9 12\n".to_owned(),
        ),
    ] {
        assert_eq!(
            fingerprint(
                &[options, &["--size", "4"]].concat(),
                "1..............4\n1..............x\n"
            ),
            of(&rules),
            "{rules}"
        );
    }
    let killer = r#"{"puzzle": "1..............4", "cages": [{"sum": 7, "cells": [15, 14]}, {"sum": 3, "cells": [0, 1]}]}"#;
    assert_eq!(
        fingerprint(&[], &format!("{killer}\n{{\"puzzle\": \"1\"}}\n")),
        of("sudoku 2x2\ncage 3 0 1\ncage 7 14 15\n")
    );
}

#[test]
fn another_one_is_a_finding_of_the_whole_run() {
    let expected = fingerprint(&[], "{P}\n").to_uppercase();
    let options = ["--expect-fingerprint", &expected];
    assert_eq!(check(&options, "{P}\n").status, 0);
    let outcome = check(&options, "{O}\n");
    assert_eq!(
        (outcome.status, outcome.findings()),
        (1, vec!["fingerprint@null".into()])
    );
    assert_eq!(outcome.json()["totals"]["valid"], json!(1));
    check(&["--expect-fingerprint", &expected[1..]], "{P}\n").assert_error("64 hexadecimal digits");
    // Not all records were read.
    assert!(
        check(&["--fingerprint", "--fail-fast"], "{C}\n{P}\n")
            .json()
            .get("fingerprint")
            .is_none()
    );
}
