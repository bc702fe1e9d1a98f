//! JSON banks: records within levels, ids and other records.

use serde_json::json;

use crate::samples::{CONFLICT, Folder, PUZZLE, SOLUTION, assert_reads, check, fill};

const GOOD: &str = r#"{"puzzle": "{P}", "solution": "{S}"}"#;

/// Fills in `{R}` too, and reads `'` as a quote.
fn bank(template: &str) -> String {
    template.replace('\'', "\"").replace("{R}", GOOD)
}

#[track_caller]
fn assert_clean(template: &str, records: u64, has_solutions: bool) {
    let outcome = check(&["--strict"], &bank(template));
    assert_eq!(
        outcome.status, 0,
        "{template}: {}{}",
        outcome.stdout, outcome.stderr
    );
    assert_eq!(outcome.json()["totals"]["records"], records, "{template}");
    let wrong = check(
        &[],
        &bank(template).replace(
            "{S}",
            &SOLUTION
                .replace('1', "x")
                .replace('2', "1")
                .replace('x', "2"),
        ),
    );
    assert_eq!(
        wrong.status == 1,
        has_solutions,
        "{template}: {}",
        wrong.stdout
    );
}

fn groups(column: &str, template: &str) -> Vec<String> {
    let report = check(&["--group-by", column], &bank(template)).json();
    let groups = report["groups"].as_array().unwrap().iter();
    groups
        .map(|group| {
            format!(
                "{}={}",
                group["value"].as_str().unwrap(),
                group["totals"]["records"]
            )
        })
        .collect()
}

#[test]
fn records_are_found_under_any_keys() {
    for (template, records) in [
        ("{'easy': [{R}, {R}], 'medium': [], 'hard': [{R}]}", 3),
        (
            "{'meta': {'version': 2}, 'k7': {R}, 'answer': {R}, 'n': 2}",
            2,
        ),
        ("{'easy': {'ab': {R}, 'cd': {R}}, 'hard': {'ef': {R}}}", 3),
        ("{'easy': {'1': {R}}, 'hard': {'2': {R}}}", 2),
        (
            "[{'name': 'A', 'games': [{R}, {R}]}, {'name': 'B', 'games': []}, {'games': [{R}]}]",
            3,
        ),
        (
            "[{'date': '2030-01-01', 'easy': {R}, 'hard': {R}}, {'date': '2030-01-02', 'easy': {R}}]",
            3,
        ),
        ("[[{R}, {R}], [{R}]]", 3),
        (
            "{'level': 1, 'puzzles': [{R}, {R}]}\n{'level': 2, 'puzzles': [{R}]}\n",
            3,
        ),
        ("{'a': ['{P}', '{S}'], 'b': ['{P}', '{S}']}", 2),
    ] {
        assert_clean(template, records, true);
    }
    assert_clean("{'today': '{P}', 'archive': ['{O}', '{P}']}", 3, false);
    assert_clean("[['{P}', '{O}'], ['{O}', '{P}', '{O}']]", 5, false);
}

#[test]
fn solutions_beside_their_puzzles_are_paired() {
    for (template, records) in [
        (
            "{'puzzles': ['{P}', '{P}'], 'solutions': ['{S}', '{S}']}",
            2,
        ),
        (
            "{'solution': {'0': '{S}', '1': '{S}'}, 'id': {'0': 1, '1': 2}, 'puzzle': {'1': '{P}', '0': '{P}'}}",
            2,
        ),
        (
            "{'Rätsel': {'0': '{P}', '1': '{P}'}, 'Lösung': {'0': '{S}', '1': '{S}'}}",
            2,
        ),
        (
            "{'puzzles': {'easy': ['{P}'], 'hard': ['{P}']}, 'solutions': {'easy': ['{S}'], 'hard': ['{S}']}}",
            2,
        ),
        (
            "[{'puzzle1': '{P}', 'solution1': '{S}', 'puzzle2': '{P}', 'solution2': '{S}'}]",
            2,
        ),
        (
            "[{'solution': '{S}', 'easy': '{P}', 'hard': '{P}'}, {'solution': '{S}', 'easy': '{P}'}]",
            3,
        ),
        ("{'{P}': '{S}'}", 1),
    ] {
        assert_clean(template, records, true);
    }
    let by_key = "{'puzzle': {'a': '{P}', 'b': '{O}'}, 'solution': {'b': '{S}', 'a': '{S}'}}";
    assert_reads(&bank(by_key), 2, &["solution-mismatch@1"]);
    assert_eq!(
        check(
            &[],
            &bank("{'puzzles': ['{P}', '{O}'], 'solutions': ['{S}']}")
        )
        .status,
        1
    );

    let surplus = bank("{'puzzles': ['{P}'], 'solutions': ['{S}', '{S}']}");
    check(&[], &surplus).assert_error("have no puzzle");
    assert_eq!(check(&["--solution-column", "none"], &surplus).status, 0);
    let by_id = "{'puzzles': [{'id': 1, 'grid': '{P}'}], 'solutions': [{'id': 1, 'grid': '{S}'}]}";
    check(&[], &bank(by_id)).assert_error("cannot be paired");
}

#[test]
fn a_damaged_member_is_a_finding() {
    for (template, finding) in [
        ("{'1': '{P}',\n'2': 'oops',\n'3': '{O}'}", "bad-length@2"),
        (
            "{'ab': '{P}',\n'cd': '..925..4',\n'ef': '{O}'}",
            "bad-length@2",
        ),
        (
            "{'ab': {'board': '{P}'},\n'cd': {'board': 'oops'},\n'ef': {'board': '{O}'}}",
            "bad-length@2",
        ),
        (
            "{'ab': {R},\n'cd': {'puzzle': '{P}' 'x'},\n'ef': {R}}",
            "bad-record@2",
        ),
        (
            "{'train': ['{P}', '{O}'],\n'test': ['oops']}",
            "bad-length@2",
        ),
        (
            "[{'id': 1, 'puzzles': [\n'oops']}, {'id': 2, 'puzzles': ['{P}', '{O}']}]",
            "bad-length@2",
        ),
        (
            "{'ab': {'puzzles': ['{P}', '{O}']}, 'cd': {'puzzles': [\n'oops']}}",
            "bad-length@2",
        ),
        (
            "[{'easy': '{P}', 'hard': '{O}'}, {\n'easy': null}]",
            "bad-record@2",
        ),
    ] {
        assert_reads(&bank(template), 3, &[finding]);
    }
}

#[test]
fn a_cut_off_bank_is_an_error() {
    let text = fill(&bank(
        "{'easy': {'a': {R}, 'b': {R}}, 'hard': [{R}], 'n': 3}",
    ));
    for end in (1..text.len()).rev().step_by(7) {
        assert_eq!(check(&[], &text[..end]).status, 2, "{}", &text[..end]);
    }
}

#[test]
fn keys_and_the_fields_around_a_record_are_columns() {
    assert_eq!(
        groups("@key", "{'data': {'easy': [{R}, {R}], 'hard': {'7': {R}}}}"),
        ["easy=2", "hard.7=1"]
    );
    let packs = "[{'puzzles': ['{P}', '{O}'], 'level': 'a'}, {'level': 'b', 'puzzles': ['{P}']}]";
    assert_eq!(groups("level", packs), ["a=2", "b=1"]);
}

#[test]
fn a_named_column_is_the_only_one_read() {
    let days = bank("[{'easy': '{P}', 'hard': '{C}'}, {'easy': '{O}', 'hard': '{C}'}]");
    assert_eq!(check(&["--column", "easy"], &days).status, 0);
    assert_eq!(check(&[], &days).json()["totals"]["records"], 4);
}

#[test]
fn kept_records_have_their_keys_and_solutions() {
    let folder = Folder::with(&[(
        "bank.json",
        &bank(
            "{'easy': ['{P}'], 'easySolutions': ['{S}'], 'hard': ['{C}'], 'hardSolutions': ['{S}']}",
        ),
    )]);
    assert_eq!(folder.run("check bank.json --keep good.jsonl").status, 1);
    let kept: serde_json::Value = serde_json::from_str(&folder.read("good.jsonl")).unwrap();
    assert_eq!(
        kept,
        json!({"@key": "easy", "puzzle": PUZZLE, "solution": SOLUTION})
    );
}

#[test]
fn json_within_a_string_is_read() {
    let quoted = |template: &str| json!(bank(template)).to_string();
    assert_clean(&format!("{{'id': 1, 'game': {}}}", quoted("{R}")), 1, true);
    assert_clean(&format!("[{0}, {0}]", quoted("{R}")), 2, true);
    assert_clean(
        &format!("{{'body': {}}}", quoted("{'easy': [{R}], 'hard': [{R}]}")),
        2,
        true,
    );
}

fn board(cell: impl Fn(usize) -> serde_json::Value) -> String {
    json!((0..81).map(cell).collect::<Vec<_>>()).to_string()
}

#[test]
fn cell_objects_give_clues_places_and_solutions() {
    let digit = |grid: &str, index: usize| grid[index..=index].parse::<u8>().ok();
    let flagged = |puzzle: &'static str| {
        board(
            move |index| json!({"value": digit(puzzle, index).or(digit(SOLUTION, index)), "isGiven": digit(puzzle, index).is_some()}),
        )
    };
    assert_reads(&flagged(PUZZLE), 1, &[]);
    assert_eq!(
        check(&["--unique-solution", "--clues", "81"], &flagged(PUZZLE)).status,
        1
    );
    assert!(
        check(&[], &flagged(CONFLICT))
            .findings()
            .contains(&"row-conflict@1".to_owned())
    );

    let shuffled = |grid: &'static str| {
        board(
            move |index| json!({"row": index * 7 % 81 / 9, "col": index * 7 % 9, "val": digit(grid, index * 7 % 81)}),
        )
    };
    assert_reads(&shuffled(PUZZLE), 1, &[]);
    assert_reads(&shuffled(CONFLICT), 1, &["row-conflict@1"]);

    let begun = board(|index| json!({"value": digit(CONFLICT, index), "fixed": index > 0}));
    assert!(
        check(&[], &begun)
            .stdout
            .contains("entries holds grids that were not checked")
    );
    let caged = board(|index| json!({"value": digit(PUZZLE, index), "cage": index / 2}));
    assert!(check(&[], &caged).stdout.contains("unchecked-rules"));
}

#[test]
fn escapes_within_arrays_are_characters() {
    let cells: Vec<_> = PUZZLE
        .chars()
        .map(|mark| format!("\"{mark}\"").replace('.', "\\u00b7"))
        .collect();
    assert_eq!(
        check(
            &["--blank", "·"],
            &format!("{{\"puzzle\": [{}]}}", cells.join(","))
        )
        .status,
        0
    );
}

#[test]
fn small_grids_in_strings_are_records() {
    let text = r#"["[[1, *, *], [*, 3, *], [*, *, 2]]", "[[1, 1, *], [*, *, *], [*, *, 2]]"]"#;
    for options in [
        &["--kind", "latin"][..],
        &["--kind", "latin", "--size", "3"],
    ] {
        let outcome = check(options, text);
        assert_eq!(
            (&outcome.json()["totals"]["records"], outcome.findings()),
            (&json!(2), vec!["row-conflict@1".to_owned()])
        );
    }
}

#[test]
fn escaped_cells_are_read_in_a_bank() {
    let cells: Vec<_> = CONFLICT.chars().map(String::from).collect();
    let board = json!(cells).to_string().replace('.', r"\u002e");
    assert_reads(&format!(r#"{{"easy": [{board}]}}"#), 1, &["row-conflict@1"]);
}

#[test]
fn pairs_are_solved_as_they_are_checked() {
    for template in [
        "[['{P}', '{S}'], ['{P}', '{S}']]",
        "{'a1': ['{P}', '{S}'], 'a2': ['{P}', '{S}']}",
    ] {
        let outcome = Folder::with(&[("in", &bank(template))]).run("solve in");
        assert_eq!(outcome.stdout, fill("{S}\n{S}\n"), "{}", outcome.stderr);
    }
}
