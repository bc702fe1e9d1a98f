//! `solve` and `canon`.

use crate::samples::{PUZZLE, SOLUTION, fill};
use crate::support::{pipe, run};

#[test]
fn solve_prints_one_line_for_each_record() {
    let input = fill(&format!(
        "{{P}}\n{{C}}\n1{}\n12345678901234\n{}\n",
        &PUZZLE[1..],
        ".".repeat(81)
    ));
    let outcome = pipe(&["solve"], &input);
    assert_eq!(
        (
            outcome.status,
            &outcome.stdout.lines().collect::<Vec<_>>()[..4]
        ),
        (
            1,
            &[SOLUTION, "row-conflict", "no-solution", "bad-length"][..]
        )
    );
    assert_eq!(
        pipe(&["solve", "--count", "7"], &input).stdout,
        "1\n0\n0\nbad-length\n7\n"
    );
    assert_eq!(
        pipe(&["solve", "--count", "999"], "................\n").stdout,
        "288\n"
    );
    assert_eq!(
        pipe(&["solve"], "AB.DCD.BBA.CDC.A\n").stdout,
        "ABCDCDABBADCDCBA\n"
    );
}

#[test]
fn canon_is_the_same_for_isomorphs_in_any_symbols() {
    let outcome = run(&["canon", "tests/cases/isomorphs.txt"]);
    let forms: Vec<_> = outcome.stdout.lines().collect();
    assert!(outcome.status == 0 && forms[0] == forms[1] && forms[0] != forms[2]);
    assert_eq!(
        pipe(&["canon"], "D...............\nAA..............\n").stdout,
        "...............1\nrow-conflict\n"
    );
    run(&["canon", "--kind", "row-latin", "tests/cases/16x16-hex.txt"])
        .assert_error("no canonical form");
}

#[test]
fn solve_owns_up_to_skipped_lines_and_missing_records() {
    let titled = pipe(&["solve"], fill("Set 1.3\n{P}\n"));
    assert!(titled.status == 0 && titled.stderr.contains("skipped 1 title line"));
    let cut_off = pipe(&["canon"], fill("2\n{P}\n"));
    assert!(cut_off.status == 1 && cut_off.stderr.contains("-: record-count"));
    let whole = pipe(&["solve"], fill("1\n{P}\n"));
    assert_eq!((whole.status, &*whole.stderr), (0, ""));
}
