//! Warnings: where each command shows them, `--strict`, and `--ignore`.

use serde_json::{Value, json};

use crate::samples::{Folder, SOLUTION, rows};

/// `joined` and `key` each lost a line end, which left a grid in a remark.
fn folder() -> Folder {
    Folder::with(&[
        ("clean", "{P}\n{P}\n"),
        ("other", "{O}\n"),
        ("joined", "{P}\n{P} #easy{O}\n"),
        ("key", "{S}\n{S} #easy{O}\n"),
    ])
}

/// The warnings of a JSON report, as `path code`.
fn warnings(report: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let name = |warning: &Value| text(&warning["path"]) + " " + &text(&warning["code"]);
    report["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .map(name)
        .collect()
}

#[test]
fn every_input_of_every_command_warns_and_strict_fails_on_that() {
    let folder = folder();
    for (command, path) in [
        ("check joined", "joined"),
        ("check joined --duplicates --ignore duplicate", "joined"),
        ("check clean --solutions key", "key"),
        (
            "check key --against joined --ignore unchecked-rules",
            "joined",
        ),
        ("score joined --predictions key", "joined"),
        ("solve joined", "joined"),
        ("solve --count 2 joined", "joined"),
        ("canon joined", "joined"),
    ] {
        let run = |options: &str| folder.run(&format!("{command}{options}"));
        let (plain, strict) = (run(""), run(" --strict"));
        let shown = plain.stdout + &plain.stderr;
        let is_warning =
            |line: &str| line.starts_with(path) && line.contains("warning: unchecked-grids");
        assert!(shown.lines().any(is_warning), "{command}: {shown}");
        assert_eq!(plain.status, 0, "{command}");
        strict.assert_error("--strict fails on the warning unchecked-grids");
        assert!(!strict.stdout.is_empty(), "{command}");

        let ignored = run(" --strict --ignore unchecked-grids");
        assert_eq!(ignored.status, 0, "{command}");
        assert!(
            !(ignored.stdout + &ignored.stderr).contains("warning:"),
            "{command}"
        );
    }
}

#[test]
fn output_for_scripts_has_no_warnings_in_it() {
    let folder = folder();
    for command in ["check --quiet", "check --format csv", "solve", "canon"] {
        let [warned, clean] =
            ["joined", "clean"].map(|path| folder.run(&format!("{command} {path}")));
        assert_eq!(warned.stdout, clean.stdout, "{command}");
        assert_eq!(
            warned.stderr.matches("warning: unchecked-grids").count(),
            1,
            "{command}"
        );
        assert_eq!(clean.stderr, "", "{command}");
    }
    assert_eq!(folder.run("check joined").stderr, "");
}

#[test]
fn strict_writes_the_report_and_no_records() {
    let folder = folder();
    let outcome = folder.run("check joined --strict --keep good --reject bad --report report.json");
    let report: Value = serde_json::from_str(&folder.read("report.json")).unwrap();
    assert_eq!((outcome.status, &report["passed"]), (2, &json!(false)));
    assert_eq!(warnings(&report), ["joined unchecked-grids"]);
    assert_eq!(
        folder.names(),
        ["clean", "joined", "key", "other", "report.json"]
    );

    assert_eq!(folder.run("check joined --keep good").status, 0);
    assert_eq!(folder.read("good").lines().count(), 2);
}

#[test]
fn the_report_lists_both_kinds_of_ignored_codes() {
    let report = folder()
        .run("check clean --ignore changed-file,isomorph --format json")
        .json();
    assert_eq!(report["ignored"], json!(["isomorph", "changed-file"]));
}

#[test]
fn only_check_ignores_findings() {
    for command in [
        "solve clean",
        "canon clean",
        "score clean --predictions key",
    ] {
        let outcome = folder().run(&format!("{command} --ignore row-conflict"));
        outcome.assert_error("row-conflict is a finding");
    }
}

#[test]
fn answers_among_marks_are_unread_and_not_just_wrong() {
    let numbered = rows(SOLUTION, |row| format!("1. {row}")).concat();
    let bold = SOLUTION.replace("", "** **");
    for answer in [
        "```\n{S}\n```",
        "`{S}`",
        "{S}</s>",
        "{S}.",
        &numbered,
        &bold,
    ] {
        let answers = json!({"response": answer}).to_string();
        let folder = Folder::with(&[("puzzles", "{P}\n"), ("answers", &answers)]);
        let scores = folder
            .run("score puzzles --predictions answers --format json")
            .json();
        assert_eq!(warnings(&scores), ["answers unread-answers"], "{answer}");
    }
}

#[test]
fn score_warns_of_what_it_could_not_read() {
    let (cut, thoughts) = (&SOLUTION[..80], "Let me think about that. ".repeat(30));
    let folder = Folder::with(&[
        (
            "puzzles",
            &format!("{{P}}\n{{P}}\n{cut}\n{{P}}\n{cut}\n{{P}}\n"),
        ),
        (
            "answers",
            &format!("{{S}}\n{thoughts}It is {{S}}\n{}", "{S}\n".repeat(4)),
        ),
        ("one", "{P}\n{P}\n{P}\n"),
        ("wrong", &format!("{{S}}\n{cut}\n\n")),
    ]);
    let scores = folder
        .run("score puzzles --predictions answers --format json")
        .json();
    assert_eq!(scores["solved"], 3);
    assert_eq!(
        warnings(&scores),
        ["puzzles unread-puzzles", "answers unread-answers"]
    );
    assert_eq!(scores["warnings"][0]["line"], 3);
    let messages = [0, 1].map(|index| scores["warnings"][index]["message"].as_str().unwrap());
    assert!(
        messages[0].ends_with(": 2, the first in record 3"),
        "{messages:?}"
    );
    assert!(
        messages[1].ends_with(": 1, the first in record 2"),
        "{messages:?}"
    );

    let just_wrong = folder.run("score one --predictions wrong --strict --format json");
    assert_eq!(
        (just_wrong.status, warnings(&just_wrong.json())),
        (0, vec![])
    );
}
