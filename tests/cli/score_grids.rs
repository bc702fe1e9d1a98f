//! `score` on bare grids.

use serde_json::json;

use crate::samples::Folder;

/// The figure depends on which of the many solutions come first.
#[test]
fn score_compares_an_open_puzzle_with_the_same_solutions_in_each_release() {
    let symbol =
        |cell: usize| char::from(b"123456789ABCDEFG"[(cell / 16 * 4 + cell / 64 + cell) % 16]);
    let puzzle: String = (0..128).flat_map(|pair| [symbol(2 * pair), '.']).collect();
    let answer: String = (0..255).map(symbol).collect();
    let table = format!("puzzle,answer\n{puzzle},{answer}1\n");
    let score = Folder::with(&[("p.csv", &table)])
        .run("score p.csv --prediction-column answer --format json")
        .json();
    assert_eq!(score["blank_accuracy"], json!(31.0 / 128.0));
}

#[test]
fn score_counts_any_correct_solution_and_keeps_its_place() {
    let puzzles = "puzzle,solution,level\n".to_owned()
        + &"1234....2143....,1234341221434321,a\n".repeat(4)
        + "1234....2143....,1234341221434321,b\n";
    let answers =
        "I cannot solve this\n\n1234342121434312\n1234 3412 2143 4321\n123434122143432.\n\n";
    let folder = Folder::with(&[
        ("p.csv", &puzzles),
        ("a.txt", answers),
        ("short.txt", "1234341221434321\n"),
    ]);
    let score = folder
        .run("score p.csv --predictions a.txt --group-by level --format json")
        .json();
    assert_eq!(
        [
            &score["records"],
            &score["solved"],
            &score["blank_accuracy"]
        ],
        [&json!(5), &json!(2), &json!(23.0 / 40.0)]
    );
    assert_eq!(
        score["counts"],
        json!({"solution-malformed": 2, "solution-incomplete": 1})
    );
    assert_eq!(
        (&score["groups"][1]["value"], &score["groups"][1]["solved"]),
        (&json!("b"), &json!(0))
    );

    assert_eq!(
        ["0.4", "41%"].map(|share| folder
            .run(&format!(
                "score p.csv --predictions a.txt --min-solved {share}"
            ))
            .status),
        [0, 1]
    );
    assert_eq!(
        folder
            .run("score p.csv --prediction-column solution --format json")
            .json()["solved"],
        5
    );
    folder
        .run("score p.csv --predictions short.txt")
        .assert_error("p.csv has 5 puzzles, but 1 answers");
}

#[test]
fn a_first_answer_that_looks_like_another_format_is_one_wrong_answer() {
    for garbled in ["<think>x</think>", "[1,2", "{\"a", "# Answer"] {
        let folder = Folder::with(&[("p", "{P}\n{P}\n"), ("a", &format!("{garbled}\n{{S}}\n"))]);
        let score = folder.run("score p --predictions a --format json").json();
        assert_eq!([&score["records"], &score["solved"]], [2, 1], "{garbled}");
    }
}

#[test]
fn score_does_not_grade_the_answer_key() {
    let folder = Folder::with(&[
        ("p", "{P}\n"),
        ("a", "puzzle,solution,result\n{P},{S},{O}\n"),
    ]);
    folder
        .run("score p --predictions a")
        .assert_error("both solution and result");
    let solved = ["result", "solution"].map(|column| {
        folder
            .run(&format!(
                "score p --predictions a --prediction-column {column} --format json"
            ))
            .json()["solved"]
            .clone()
    });
    assert_eq!(solved, [0, 1]);
    folder
        .run("score p --predictions a --prediction-column none_such")
        .assert_error("--prediction-column none_such");
}
