//! Matching Latin squares and large Sudoku.

use serde_json::{Value, json};

use crate::samples::Folder;
use crate::support::run;

const SYMBOLS: &[u8] = b"123456789ABCDEFG";
const KLEIN: &str = "1234214334124321";

fn generated(options: &str) -> Vec<String> {
    let line = format!("generate --seed 3 --count 6 {options}");
    let outcome = run(&line.split(' ').collect::<Vec<_>>());
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    outcome.stdout.lines().map(String::from).collect()
}

/// Moves each clue, given as its row, column and symbol from 0.
fn moved(grid: &str, to: impl Fn([usize; 3]) -> [usize; 3]) -> String {
    let (order, mut result) = (grid.len().isqrt(), vec![b'.'; grid.len()]);
    for (index, mark) in grid.bytes().enumerate() {
        if let Some(symbol) = SYMBOLS.iter().position(|&symbol| symbol == mark) {
            let [row, column, symbol] = to([index / order, index % order, symbol]);
            result[row * order + column] = SYMBOLS[symbol];
        }
    }
    String::from_utf8(result).unwrap()
}

/// Follows a report's transformation, as the schema describes it.
fn transformed(grid: &str, steps: &Value) -> String {
    let list = |name: &str| -> Vec<usize> { serde_json::from_value(steps[name].clone()).unwrap() };
    let place = |name: &str, from: usize| list(name).iter().position(|&it| it == from + 1).unwrap();
    moved(grid, |[row, column, symbol]| {
        let axis = |at: usize| match steps["conjugate"][at].as_str() {
            Some("row") => row,
            Some("column") => column,
            Some(_) => symbol,
            None if steps["transposed"] == true => [column, row, symbol][at],
            None => [row, column, symbol][at],
        };
        [
            place("rows", axis(0)),
            place("columns", axis(1)),
            list("symbols")[axis(2)] - 1,
        ]
    })
}

/// Six grids, and then a disguise of each, with its axes in the given order.
fn disguised(options: &str, axes: [[usize; 3]; 6]) -> (Vec<String>, Folder) {
    let mut grids = generated(options);
    for (at, axes) in axes.into_iter().enumerate() {
        let order = grids[at].len().isqrt();
        grids.push(moved(&grids[at], |entry| {
            let [row, column, symbol] = axes.map(|axis| entry[axis]);
            [order - 1 - row, column ^ 1, (symbol + 3) % order]
        }));
    }
    let [first, second] = [&grids[..6], &grids[6..]].map(|half| half.join("\n") + "\n");
    (grids, Folder::with(&[("a", &first), ("b", &second)]))
}

const CONJUGATES: [[usize; 3]; 6] = [
    [0, 1, 2],
    [1, 0, 2],
    [0, 2, 1],
    [2, 1, 0],
    [1, 2, 0],
    [2, 0, 1],
];

/// The codes of the matches, each of which its transformation must prove.
fn proved_codes(grids: &[String], folder: &Folder, arguments: &str) -> Vec<String> {
    let report = folder
        .run(&format!("check --format json {arguments}"))
        .json();
    let code = |finding: &Value| {
        let [own, other] =
            [finding, &finding["other"]].map(|it| it["record"].as_u64().unwrap() as usize - 1);
        assert_eq!(
            transformed(&grids[other], &finding["transformation"]),
            grids[6 + own]
        );
        finding["code"].as_str().unwrap().to_owned()
    };
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(code)
        .collect()
}

#[test]
fn each_match_of_latin_squares_shows_its_transformation() {
    for options in [
        "--size 10 --mode grid",
        "--size 12 --mode partial --clues 60",
    ] {
        let (grids, folder) = disguised(&format!("--kind latin {options}"), CONJUGATES);
        let codes = |arguments| proved_codes(&grids, &folder, &format!("--kind latin {arguments}"));
        assert_eq!(codes("--duplicates a b"), ["isomorph"]);
        assert_eq!(
            codes("--match isotopic --against a b"),
            ["overlap-isomorph"]
        );
        let within = codes("--match main-class --duplicates a b");
        assert_eq!(
            within,
            [&["isomorph"][..], &["same-main-class"; 5]].concat()
        );
        let overlaps = codes("--match main-class --against a b --memory 1M");
        assert_eq!(overlaps[1..], ["overlap-main-class"; 5]);
    }
}

#[test]
fn large_sudoku_match_as_isomorphs_only() {
    let axes = [0, 1, 0, 1, 0, 1].map(|at| CONJUGATES[at]);
    let (grids, folder) = disguised("--size 16 --mode partial --clues 120", axes);
    assert_eq!(
        proved_codes(&grids, &folder, "--duplicates a b"),
        ["isomorph"; 6]
    );
    folder
        .run("check --duplicates --match main-class a")
        .assert_error("--kind latin");

    // With a clue in each box, these are isotopic; only one has both in one band.
    let with_clue = |at: usize| format!("1{}2{}\n", ".".repeat(at - 1), ".".repeat(255 - at));
    folder.write("c", with_clue(16 + 4) + &with_clue(64 + 4));
    assert_eq!(folder.run("check --duplicates c").status, 0);
    assert_eq!(folder.run("check --duplicates --kind latin c").status, 1);
}

#[test]
fn canon_export_and_split_agree_on_main_classes() {
    let (_, folder) = disguised("--kind latin --size 10 --mode grid", CONJUGATES);
    let run = |line: &str| folder.run(&format!("{line} --kind latin --match main-class"));
    let forms = run("canon a").stdout;
    assert_eq!(run("canon b").stdout, forms);
    assert_ne!(
        folder.run("canon b --kind latin").stdout,
        folder.run("canon a --kind latin").stdout
    );
    assert_eq!(run("export b --add canonical --output b.csv").status, 0);
    let table = folder.read("b.csv");
    assert!(
        table
            .lines()
            .skip(1)
            .map(|row| row.rsplit(',').next().unwrap())
            .eq(forms.lines())
    );

    assert_eq!(
        run("split a b --seed 1 --parts x=0.5,y=0.5 --output {part}.txt").status,
        0
    );
    assert_eq!(run("check x.txt --against y.txt").status, 0);
    let report = run("check x.txt y.txt --duplicates --format json").json();
    assert_eq!(report["matching"]["distinct"], 6);
    assert_eq!(report["matching"]["level"], "main-class");
}

#[test]
fn a_spent_budget_is_undecided_in_every_job() {
    let folder = Folder::with(&[("a", &format!("{KLEIN}\n")), ("b", "2143123434124321\n")]);
    let run = |line: &str| folder.run(&format!("{line} --kind latin --budget 1"));
    assert_eq!(run("canon a").stdout, "undecided\n");
    for line in [
        "check b --against a",
        "check b --against a --duplicates",
        "split b --parts x=1 --output {part}.txt",
    ] {
        let outcome = run(&format!("{line} --format json"));
        assert_eq!(
            (outcome.status, outcome.findings()),
            (1, vec!["undecided@1".into()])
        );
        assert_eq!(outcome.json()["totals"]["undecided"], json!(1));
    }
    assert_eq!(folder.read("x.txt"), "");
    assert!(
        run("check a b --duplicates")
            .stdout
            .contains("at most 2 of 2 compared")
    );
}

#[test]
fn orders_past_the_limits_are_refused() {
    for (options, order) in [("--kind latin --size 33", 33), ("--size 26", 26)] {
        let folder = Folder::with(&[("a", &(".".repeat(order * order) + "\n"))]);
        let outcome = folder.run(&format!("check a --duplicates {options}"));
        outcome.assert_error("Sudoku up to order 25, and Latin squares up to order 32");
    }
}

#[test]
fn variants_against_classic_puzzles_have_nothing_to_compare() {
    let variant = format!("puzzle,rules\n1{},diagonal\n", ".".repeat(80));
    let folder = Folder::with(&[
        ("a.csv", &variant),
        ("b", &format!("1{}\n", ".".repeat(80))),
    ]);
    folder
        .run("check a.csv --against b")
        .assert_error("one side has only variants");
}
