//! `rate`, and the options of `check`, `score` and `generate` about difficulty and symmetry.

use serde_json::json;

use crate::samples::{Folder, check, fill};
use crate::support::{pipe, run};

const RATED: &str = "tests/fixtures/rated.txt";

/// Each puzzle of the fixture, with what `rate --full` prints.
fn known() -> Vec<(&'static str, &'static str)> {
    let lines = include_str!("../fixtures/rated.txt").lines().skip(1);
    lines.map(|line| (&line[..81], &line[82..])).collect()
}

fn puzzle_of(technique: &str) -> &'static str {
    known()
        .iter()
        .find(|(_, full)| full.ends_with(technique))
        .unwrap()
        .0
}

fn blanks(count: usize) -> String {
    ".".repeat(count)
}

#[test]
fn rate_prints_a_line_for_each_record_on_any_number_of_threads() {
    let full = Vec::from_iter(known().iter().map(|(_, full)| *full));
    for threads in ["1", "3"] {
        let outcome = run(&["rate", "--full", "--threads", threads, RATED]);
        assert_eq!(
            (outcome.status, Vec::from_iter(outcome.stdout.lines())),
            (0, full.clone())
        );
    }
    let (wing, unsolvable) = (
        puzzle_of("XY-wing"),
        include_str!("../cases/legal-but-unsolvable.txt"),
    );
    let input = fill(&format!(
        "{wing}\n{wing}\n{{C}}\n{}\n{unsolvable}{}\n{{S}}\n",
        blanks(81),
        blanks(80)
    ));
    let outcome = pipe(&["rate"], &input);
    let lines = "4.2\n4.2\nrow-conflict\nmultiple-solutions\nno-solution\nbad-length\n0.0\n";
    assert_eq!((outcome.status, outcome.stdout.as_str()), (1, lines));

    let steps = pipe(&["rate", "--steps"], &input).stdout;
    let heads = steps.lines().filter(|line| !line.starts_with("  "));
    assert!(heads.eq(pipe(&["rate", "--full"], &input).stdout.lines()));
    assert!(
        steps
            .lines()
            .filter(|line| line.starts_with("  4.2 XY-wing (r"))
            .count()
            >= 2
    );
}

#[test]
fn steps_are_told_in_the_puzzles_own_symbols() {
    let nishio = puzzle_of("Nishio");
    let step = "  7.7 Nishio: r9c5≠7. If r9c5=7, then r1c5≠7, r3c5≠7, r3c7=7, r1c9≠7, r1c3=7. \
                If r9c5=7, then r6c5≠7, r6c3=7, r1c3≠7. That is a contradiction.\n";
    assert!(pipe(&["rate", "--steps"], nishio).stdout.contains(step));
    let chains = pipe(&["rate", "--steps"], puzzle_of("X-chain")).stdout;
    assert!(chains.contains(".\n  + 6.6 X-chain: r2c5≠8."), "{chains}");
    let steps = pipe(
        &["rate", "--steps", "--symbols", "123456G89"],
        nishio.replace('7', "G"),
    );
    assert!(
        steps
            .stdout
            .contains(&step.replace("=7", "=G").replace("≠7", "≠G"))
    );
}

#[test]
fn other_shapes_are_an_error_and_a_spent_budget_is_undecided() {
    for arguments in [
        &["rate"][..],
        &["check", "--rate"],
        &["check", "--group-by", "@rating"],
    ] {
        let outcome = pipe(arguments, "1...34..2.4....1\n");
        assert_eq!(outcome.status, 2);
        assert!((outcome.stdout + &outcome.stderr).contains("only 9×9 Sudoku is rated"));
    }
    let hard = puzzle_of("dynamic forcing chains");
    assert_eq!(
        pipe(&["rate", "--budget", "300"], hard).stdout,
        "undecided\n"
    );
    assert_eq!(
        check(&["--rate", "--budget", "300"], hard).findings(),
        ["undecided@1"]
    );
    // A group is no check.
    let grouped = check(&["--group-by", "@rating", "--budget", "300"], hard);
    assert_eq!(
        (grouped.status, &grouped.json()["groups"][0]["value"]),
        (0, &json!("(undecided)"))
    );
}

#[test]
fn a_rating_outside_the_range_is_a_finding_that_names_its_technique() {
    let input = ["naked single", "XY-wing", "XYZ-wing"]
        .map(puzzle_of)
        .join("\n");
    for (range, findings) in [
        ("2.3..4.4", &[][..]),
        ("4.2", &["rating@1", "rating@3"]),
        ("..4.3", &["rating@3"]),
        ("2.31..", &["rating@1"]),
    ] {
        assert_eq!(
            check(&["--rating", range], &input).findings(),
            findings,
            "{range}"
        );
    }
    let report = check(&["--rating", "1..4.2"], &input).json();
    assert_eq!(
        report["findings"][0]["message"],
        "rated 4.4 (XYZ-wing), expected 1.0 to 4.2"
    );
    assert_eq!(report["ratings"], json!({"2.3": 1, "4.2": 1, "4.4": 1}));
    assert_eq!(
        report["checks"],
        json!(["rules", "solvable", "unique-solution", "rating"])
    );
    for range in ["hard", "5..4", "nan", ""] {
        check(&["--rating", range], &input).assert_error("expected a rating");
    }
    check(&["--rating", "2.1..2.2"], &input).assert_error("no puzzle is rated 2.1 to 2.2");
}

#[test]
fn histograms_are_by_group_and_survive_matching_and_end_with_fail_fast() {
    let [single, wing] = ["naked single", "XY-wing"].map(puzzle_of);
    let input = format!(
        "puzzle,level\n{single},a\n{wing},b\n{},b\n{wing},a\n",
        blanks(81)
    );
    for more in [&[][..], &["--duplicates"]] {
        let report = check(&[&["--rate", "--group-by", "level"], more].concat(), &input).json();
        assert_eq!(report["ratings"], json!({"2.3": 1, "4.2": 2}));
        assert_eq!(report["groups"][0]["ratings"], json!({"2.3": 1, "4.2": 1}));
        assert_eq!(report["groups"][1]["ratings"], json!({"4.2": 1}));
        assert_eq!(report["counts"]["multiple-solutions"], 1);
    }
    assert_eq!(
        check(&["--rate", "--fail-fast"], &input).json()["ratings"],
        json!({"2.3": 1, "4.2": 1})
    );
    assert_eq!(
        check(&["--unique-solution"], &input).json().get("ratings"),
        None
    );
}

#[test]
fn the_rating_as_a_group_changes_no_verdict_and_no_score() {
    let input = fill(&format!(
        "puzzle,answer\n{{P}},{{S}}\n{},{{S}}\n{{C}},{{S}}\n{},{{S}}\n1,{{S}}\n",
        blanks(81),
        puzzle_of("naked single")
    ));
    for job in [
        &["check", "--solution-column", "none"],
        &["score", "--prediction-column", "answer"],
    ] {
        let plain = pipe(&[&job[..], &["-", "--format", "json"]].concat(), &input).json();
        let report = pipe(
            &[
                &job[..],
                &["-", "--format", "json", "--group-by", "@rating"],
            ]
            .concat(),
            &input,
        )
        .json();
        let values = report["groups"]
            .as_array()
            .unwrap()
            .iter()
            .map(|group| &group["value"]);
        assert_eq!(
            Vec::from_iter(values),
            [
                "2.3",
                "4.2",
                "(malformed)",
                "(multiple-solutions)",
                "(row-conflict)"
            ]
        );
        for field in ["counts", "blank_accuracy"] {
            assert_eq!(report[field], plain[field]);
        }
    }
}

#[test]
fn each_symmetry_passes_just_its_patterns() {
    let patterns = [
        "1..............2", // a half turn, and both diagonals
        ".1.....23.....4.", // a quarter turn
        "1..2............", // left to right
        ".1...........2..", // top to bottom
        ".1..2...........", // the main diagonal
        "..1....2........", // the other one
        ".1............2.", // only a half turn
        ".1..............",
    ];
    for (kind, passing) in [
        ("rotational", &[1, 2, 7][..]),
        ("quarter", &[2]),
        ("mirror", &[3, 4]),
        ("diagonal", &[1, 5, 6]),
        ("any", &[1, 2, 3, 4, 5, 6, 7]),
    ] {
        let failing = (1..=8).filter(|line| !passing.contains(line));
        let expected = Vec::from_iter(failing.map(|line| format!("asymmetric@{line}")));
        assert_eq!(
            check(&["--symmetry", kind], &patterns.join("\n")).findings(),
            expected,
            "{kind}"
        );
    }
    let report = check(
        &["--symmetry", "rotational", "--kind", "latin", "--size", "3"],
        "12......3\n12\n",
    )
    .json();
    assert_eq!(report["counts"], json!({"bad-length": 1, "asymmetric": 1}));
    assert_eq!(
        report["findings"][0]["message"],
        "a half turn takes the clue at r1c2 to the blank r3c2"
    );
}

#[test]
fn generated_puzzles_pass_the_checks_that_they_were_made_for() {
    let folder = Folder::with(&[]);
    let mut cases = Vec::from(
        [
            "--rating 1.0",
            "--rating 4.2..4.4 --clues 28..30",
            "--rating 7.5.. --symmetry any",
        ]
        .map(|both| (both.to_owned(), "", "")),
    );
    for kind in ["rotational", "quarter", "mirror", "diagonal", "any"] {
        cases.extend([
            (
                format!("--symmetry {kind} --clues 29"),
                "",
                " --unique-solution",
            ),
            (
                format!("--symmetry {kind} --clues 8..9 --kind latin --size 5"),
                " --mode partial",
                "",
            ),
            (
                format!("--symmetry {kind} --clues 36 --size 6"),
                " --mode grid",
                "",
            ),
            (
                format!("--symmetry {kind} --size 16"),
                "",
                " --unique-solution",
            ),
        ]);
    }
    cases.push((
        "--symmetry rotational --rating 2.6..".into(),
        " --mode minimal",
        " --minimal",
    ));
    // No mirror gives such a puzzle here, so another axis must be tried.
    cases.push((
        "--symmetry any --kind row-latin --size 4".into(),
        " --mode minimal",
        " --minimal",
    ));
    for (both, making, checking) in cases {
        let made = folder.run(&format!(
            "generate --count 6 --seed 1 --output made.txt {both}{making}"
        ));
        assert_eq!(made.status, 0, "{both}: {}", made.stderr);
        let checked = folder.run(&format!(
            "check made.txt --expect-records 6 {both}{checking}"
        ));
        assert_eq!(checked.status, 0, "{both}: {}", checked.stdout);
    }
}

#[test]
fn a_planted_conflict_keeps_the_symmetry() {
    let made = Folder::with(&[]).run("generate --count 50 --seed 1 --symmetry quarter --corrupt 1");
    let report = check(&["--symmetry", "quarter"], &made.stdout).json();
    assert_eq!(
        (
            &report["totals"]["invalid"],
            report["counts"].get("asymmetric")
        ),
        (&json!(50), None)
    );
}

#[test]
fn a_seed_gives_the_same_rated_puzzles_everywhere() {
    for threads in ["1", "3"] {
        let arguments = format!(
            "generate --count 2 --seed 9 --rating 6.5..7 --symmetry mirror --threads {threads}"
        );
        assert_eq!(
            Folder::with(&[]).run(&arguments).stdout,
            "7...51.....68.39..9......3564.5..8....1.6....59.4..2..3......72..57.24..4...95...\n\
             94..6.2.7..1.....9...28....75.8...4.......9.141.6...3....35......7.....313..2.4.6\n"
        );
    }
}

#[test]
fn what_generate_cannot_reach_is_an_error() {
    for (options, cause) in [
        ("--rating 1.9", "no puzzle is rated"),
        ("--rating 6.3..6.4", "no puzzle is rated"),
        (
            "--rating 4.2 --mode partial",
            "--rating needs puzzles with one solution",
        ),
        ("--rating 4.2 --size 6", "only 9×9 Sudoku is rated"),
        (
            "--rating 9.. --clues 80",
            "the nearest puzzle found is rated 1.0",
        ),
        ("--symmetry quarter --clues 30", "the nearest has 29"),
        (
            "--symmetry rotational --size 4 --clues 7 --mode partial",
            "no pattern of a 4x4",
        ),
    ] {
        Folder::with(&[])
            .run(&format!("generate --count 1 --seed 1 {options}"))
            .assert_error(cause);
    }
}
