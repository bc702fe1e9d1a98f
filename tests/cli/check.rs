//! `check`: its options, its totals and its messages.

use serde_json::json;

use crate::samples::{Folder, SOLUTION, check, fill};
use crate::support::{pipe, root, run};

#[test]
fn the_report_adds_up() {
    let report = check(&[], "{P}\n{C}\n12345678901234\n{S}\n").json();
    assert_eq!(
        report["totals"],
        json!({"records": 4, "valid": 2, "invalid": 1, "malformed": 1, "undecided": 0})
    );
    assert_eq!(report["clues"], json!({"32": 1, "33": 1, "81": 1}));
    assert_eq!(report["findings"][0]["cells"], json!(["r1c1", "r1c4"]));
    assert_eq!(
        report["findings"][0]["message"],
        "2 twice in row 1, at r1c1 and r1c4"
    );
}

#[test]
fn counts_are_whole_when_the_list_is_cut() {
    let report = check(&["--max-findings", "2"], &"{C}\n".repeat(30_000)).json();
    assert_eq!(
        (
            &report["counts"]["row-conflict"],
            &report["findings_omitted"]
        ),
        (&json!(30_000), &json!(29_998))
    );
    let listed = check(&["--max-findings", "all"], &"{C}\n".repeat(30_000)).findings();
    assert!(
        listed
            == (1..=30_000)
                .map(|line| format!("row-conflict@{line}"))
                .collect::<Vec<_>>()
    );
}

#[test]
fn fail_fast_ends_the_totals_at_the_first_failure() {
    let outcome = check(
        &["--fail-fast"],
        &format!("{}{{C}}\n{{P}}\n{{C}}\n", "{P}\n".repeat(20_000)),
    );
    assert_eq!(
        (outcome.status, outcome.findings()),
        (1, vec!["row-conflict@20001".into()])
    );
    assert_eq!(
        (
            &outcome.json()["totals"]["records"],
            &outcome.json()["stopped_early"]
        ),
        (&json!(20_001), &json!(true))
    );
    assert_eq!(
        check(&["--fail-fast", "--duplicates"], "{P}\n{O}\n{P}\n{C}\n").findings(),
        ["duplicate@3"]
    );
}

#[test]
fn a_folder_is_walked_in_order_and_owns_up_to_what_it_skips() {
    let folder = Folder::with(&[
        ("d/b.txt", "{C}\n"),
        ("d/a/z.CSV", "puzzle\n{P}\n"),
        ("d/notes.md", "{C}\n"),
    ]);
    let report = folder.run("check --format json d").json();
    assert_eq!(
        [&report["files"][0]["path"], &report["files"][1]["path"]],
        ["d/a/z.CSV", "d/b.txt"]
    );
    assert_eq!(
        report["notes"],
        json!(["skipped 1 of the files in d: notes.md"])
    );
    assert_eq!(
        folder.run("check --format json --glob *.md d").json()["files"][0]["path"],
        "d/notes.md"
    );
    folder
        .run("check --glob *.sdk d")
        .assert_error("no data files");
}

#[test]
fn record_counts_are_compared() {
    let folder = Folder::with(&[
        ("p.txt", "{P}\n{P}\n"),
        ("one.txt", "{S}\n"),
        ("three.txt", "{S}\n{S}\n{S}\n"),
    ]);
    let counts = |arguments| folder.run(arguments).json()["counts"].clone();
    assert_eq!(
        counts("check --format json --solutions three.txt p.txt"),
        json!({"record-count": 1})
    );
    assert_eq!(
        counts("check --format json --solutions one.txt p.txt"),
        json!({"record-count": 1, "solution-malformed": 1})
    );
    assert_eq!(
        counts("check --format json --expect-records 3 p.txt one.txt"),
        json!({})
    );
    assert_eq!(
        counts("check --format json --expect-records 2 p.txt one.txt"),
        json!({"record-count": 1})
    );
}

#[test]
fn groups_are_sorted_and_capped() {
    let report = check(
        &["--group-by", "level"],
        "puzzle,level\n{P},10\n{C},9\n{P},\"a \"\"b\"\"\"\n{P},9\n",
    )
    .json();
    let groups = report["groups"].as_array().unwrap().iter();
    let rows: Vec<_> = groups
        .map(|group| {
            json!([
                group["value"],
                group["totals"]["records"],
                group["totals"]["invalid"]
            ])
        })
        .collect();
    assert_eq!(
        rows,
        [
            json!(["9", 2, 1]),
            json!(["10", 1, 0]),
            json!(["a \"b\"", 1, 0])
        ]
    );

    let rows: String = (0..1005).map(|id| format!("{id},{{P}}\n")).collect();
    let report = check(&["--group-by", "1"], &rows).json();
    assert_eq!(
        (
            &report["groups"][1000]["value"],
            &report["groups"][1000]["totals"]["records"]
        ),
        (&json!("(other)"), &json!(5))
    );
    check(&["--group-by", "nope"], "puzzle,level\n{P},1\n").assert_error("puzzle, level");
}

#[test]
fn messages_name_the_likely_cause() {
    for (case, words) in [
        ("saved-as-numbers.csv", "leading zeros"),
        ("saved-as-numbers.csv", "\"9.25E+78\": a spreadsheet"),
        ("6x6-one-transposed.txt", "would pass with --box 3x2"),
        (
            "misprinted-block-grid.txt",
            "9 twice in column 8, at r1c8 and r7c8",
        ),
    ] {
        let output = run(&["check", &format!("tests/cases/{case}")]).stdout;
        assert!(output.contains(words), "{output}");
    }
    assert!(
        pipe(&["check"], fill("{P}\n") + &SOLUTION[..40])
            .stdout
            .contains("cut off")
    );
}

#[test]
fn the_solver_shows_its_evidence() {
    let report = run(&[
        "check",
        "--format",
        "json",
        "--unique-solution",
        "tests/cases/77-clues-two-solutions.txt",
    ])
    .json();
    let finding = &report["findings"][0];
    let solutions = [0, 1].map(|index| finding["solutions"][index].as_str().unwrap());
    let differing =
        (0..81).filter(|&cell| solutions[0].as_bytes()[cell] != solutions[1].as_bytes()[cell]);
    assert_eq!(
        finding["cells"],
        json!(
            differing
                .map(|cell| format!("r{}c{}", cell / 9 + 1, cell % 9 + 1))
                .collect::<Vec<_>>()
        )
    );
    assert_eq!(
        check(&["--complete"], &(solutions.join("\n") + "\n")).status,
        0
    );

    let report = check(
        &["--unique-solution", "--budget", "0"],
        &(".".repeat(81) + "\n"),
    )
    .json();
    assert_eq!(
        (&report["totals"]["undecided"], &report["passed"]),
        (&json!(1), &json!(false))
    );
}

#[test]
fn a_wrong_given_solution_is_not_trusted() {
    let unsolvable = format!("1{}", &crate::samples::PUZZLE[1..]);
    assert_eq!(
        check(&["--solvable"], &format!("{unsolvable},{{S}}\n")).findings(),
        ["solution-mismatch@1", "no-solution@1"]
    );
}

#[test]
fn a_listed_transformation_turns_one_record_into_the_other() {
    let lines = std::fs::read_to_string(root().join("tests/cases/isomorphs.txt")).unwrap();
    let finding = check(&["--duplicates"], &lines).json()["findings"][0].take();
    assert_eq!(
        finding["other"],
        json!({"path": "-", "line": 1, "record": 1})
    );
    let (steps, lines) = (
        &finding["transformation"],
        lines.lines().collect::<Vec<_>>(),
    );
    let entry = |list: &str, index: usize| steps[list][index].as_u64().unwrap() as usize;
    let cell = |index: usize| {
        let (row, column) = (
            entry("rows", index / 9) - 1,
            entry("columns", index % 9) - 1,
        );
        match lines[0].as_bytes()[if steps["transposed"] == true {
            column * 9 + row
        } else {
            row * 9 + column
        }] {
            b'.' => ".".to_owned(),
            digit => entry("symbols", usize::from(digit - b'1')).to_string(),
        }
    };
    assert_eq!((0..81).map(cell).collect::<String>(), lines[1]);
}

#[test]
fn a_malformed_reference_fails_the_run_unless_ignored() {
    let folder = Folder::with(&[
        ("train.csv", "puzzle,n\n{C},1\n{P},2\n123,3\n"),
        ("test.txt", "{O}\n{P}\n{P}\n"),
    ]);
    folder
        .run("check --against train.csv test.txt")
        .assert_error("train.csv: line 4: bad-length");
    let outcome = folder
        .run("check --format json --ignore bad-length --duplicates --against train.csv test.txt");
    assert_eq!(
        outcome.findings(),
        ["overlap-duplicate@2", "duplicate@3", "overlap-duplicate@3"]
    );
    assert_eq!(
        (
            &outcome.json()["totals"]["records"],
            &outcome.json()["findings"][0]["other"]["line"]
        ),
        (&json!(3), &json!(3))
    );
}

#[test]
fn options_that_cannot_work_are_errors() {
    run(&[
        "check",
        "--duplicates",
        "--kind",
        "row-latin",
        "tests/cases/16x16-hex.txt",
    ])
    .assert_error("--match exact");
    run(&["check", "--size", "9", "--box", "2x3", "data"]).assert_error("--box means order 6");
    run(&["check", "--backend", "mmx", "data"]).assert_error("scalar");
    run(&["check", "-", "-"]).assert_error("only once");
}

#[test]
fn options_for_the_inputs_hide_no_overlap_with_a_reference() {
    let plus_one = |cell: char| (cell.to_digit(10).unwrap_or(0) + 1).to_string();
    let shifted: Vec<_> = crate::samples::PUZZLE.chars().map(plus_one).collect();
    let folder = Folder::with(&[
        ("ids.csv", "id,puzzle\n1,{P}\n"),
        ("pairs.csv", "puzzle,solution\n{P},{S}\n"),
        ("rated.csv", "puzzle,rating\n{P},3\n"),
        ("plus.txt", &(shifted.join(" ") + "\n")),
    ]);
    folder
        .run("check ids.csv --column 2 --against pairs.csv")
        .assert_error("--column 2 holds solutions here");
    for arguments in [
        "ids.csv --column 2 --against rated.csv",
        "ids.csv --column puzzle --against pairs.csv",
        "plus.txt --symbols 2..10 --blank 1 --against pairs.csv",
        "plus.txt --symbols 2..10 --blank 1 --against plus.txt",
    ] {
        let outcome = folder.run(&format!("check --format json {arguments}"));
        assert_eq!(
            outcome.json()["counts"],
            json!({"overlap-duplicate": 1}),
            "{arguments}"
        );
    }
}

#[test]
fn a_reference_owns_up_to_the_records_that_it_lacks() {
    let folder = Folder::with(&[("train", "3\n{P}\n{C}\n"), ("test", "{O}\n")]);
    folder
        .run("check --against train test")
        .assert_error("its count line says 3");
    let ignored = folder.run("check --ignore record-count --against train test");
    assert!(ignored.status == 0 && ignored.stdout.contains("(not with 1 that"));
}

#[test]
fn an_empty_folder_passes_only_on_request() {
    let folder = Folder::with(&[]);
    folder.run("check .").assert_error("no data files");
    assert_eq!(folder.run("check --allow-empty .").status, 0);
}

#[test]
fn colour_and_drawn_grids_come_only_on_a_terminal_or_on_request() {
    let text = |color| run(&["check", color, "tests/cases/row-only.txt"]).stdout;
    let (plain, coloured) = (text("--color=auto"), text("--color=always"));
    assert!(!plain.contains('\x1B') && coloured.contains('\x1B'));
    assert!(coloured.lines().count() > plain.lines().count() + 9);
}

#[test]
fn no_two_groups_have_one_name() {
    let rows: String = (0..1001).map(|group| format!("{{P}},{group}\n")).collect();
    let outcome = check(
        &["--group-by", "g"],
        &format!("puzzle,g\n{{P}},(other)\n{rows}"),
    );
    let groups = outcome.json()["groups"].take();
    assert_eq!(
        (
            groups.as_array().unwrap().len(),
            &groups[1000]["totals"]["records"]
        ),
        (1001, &json!(2))
    );
}

#[test]
fn only_a_right_solution_spares_the_search() {
    let cases = std::fs::read_to_string(root().join("tests/cases/legal-but-unsolvable.txt"));
    let unsolvable = cases.unwrap().trim().to_owned();
    let findings = |text: String| check(&["--solvable"], &text).findings();
    assert_eq!(
        findings(format!("{{P}}\n{unsolvable}\n")),
        ["no-solution@2"]
    );
    assert_eq!(
        findings(format!("{{P}},{{S}}\n{unsolvable},{{S}}\n")),
        ["solution-mismatch@2", "no-solution@2"]
    );
}

#[test]
fn each_record_is_matched_by_its_own_solution() {
    let outcome = check(&["--duplicates", "--match", "solution"], "{O}\n{P}\n{S}\n");
    assert_eq!(outcome.findings(), ["shared-solution@3"]);
    assert_eq!(outcome.json()["findings"][0]["other"]["line"], 2);
}

#[test]
fn what_is_ignored_does_not_change_what_was_compared() {
    let folder = Folder::with(&[
        ("test", "{C}\n{C}\n{P}\n{P}\n{O}\n{P}1\n"),
        ("train", "{O}\n"),
    ]);
    let everything =
        "row-conflict,column-conflict,box-conflict,bad-length,duplicate,overlap-duplicate";
    for (ignored, status) in [("incomplete", 1), (everything, 0)] {
        let outcome = folder.run(&format!(
            "check test --duplicates --against train --ignore {ignored} --format json"
        ));
        let matching = &outcome.json()["matching"];
        let figures = ["compared", "distinct", "overlapping"].map(|name| &matching[name]);
        assert_eq!(figures, [3, 2, 1], "{ignored}");
        assert_eq!(outcome.status, status);
    }
}

#[test]
fn against_with_nothing_to_compare_is_no_pass() {
    let folder = Folder::with(&[
        ("good", "{P}\n"),
        ("other", "{O}\n"),
        ("conflicts", "{C}\n"),
        ("small", "1...34..2.4....1\n"),
    ]);
    for (arguments, cause) in [
        ("good --against conflicts", "its collections have no record"),
        ("conflicts --against good", "the inputs have no record"),
        ("good --against small", "no shape is on both sides"),
    ] {
        let command =
            format!("check {arguments} --ignore row-conflict,column-conflict,box-conflict");
        folder.run(&command).assert_error(cause);
        assert_eq!(folder.run(&format!("{command} --allow-empty")).status, 0);
    }
    let partly = "check good small --against conflicts --against other";
    assert_eq!(folder.run(partly).status, 0);
    // The records after the first may be fine.
    let stopped = "check conflicts good --against other --fail-fast";
    assert_eq!(folder.run(stopped).status, 1);
}

#[test]
fn color_takes_only_its_own_words() {
    let folder = Folder::with(&[("bad", "{C}\n"), ("never", "{C}\n")]);
    for (arguments, is_coloured) in [
        ("--color bad", true),
        ("bad --color", true),
        ("--color always bad", true),
        ("--color never bad", false),
        ("--color=never bad", false),
        ("--color -- never", true),
    ] {
        let outcome = folder.run(&format!("check {arguments}"));
        let seen = (outcome.status, outcome.stdout.contains('\x1b'));
        assert_eq!(seen, (1, is_coloured), "{arguments}: {}", outcome.stderr);
    }
}
