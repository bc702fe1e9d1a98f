//! Variants: the forms of their rules, and every command under them.

use serde_json::{Value, json};

use crate::samples::{Folder, check};
use crate::support::{pipe, run};

/// A 4×4 killer that has one solution and needs all of its rules, as a map with its sums.
const MAP: &str = "AABBCDDECFFEGGHH";
const SUMS: [u8; 8] = [3, 7, 5, 5, 5, 5, 7, 3];
const SOLVED: &str = "1234341221434321";
const BLANK: &str = "................";

/// A jigsaw that has one solution, and a conflict in the usual boxes.
const JIGSAW: &str = "..........34..42";
const REGIONS: &str = "ABBBAABCADCCDDDC";

/// The findings as `code@line`, and then the codes of the warnings.
fn outcome(arguments: &[&str], text: &str) -> Vec<String> {
    let outcome = check(arguments, text);
    assert_ne!(outcome.status, 2, "{text}: {}", outcome.stderr);
    let warnings = outcome.json()["warnings"].as_array().unwrap().clone();
    let warnings = warnings
        .iter()
        .map(|warning| warning["code"].as_str().unwrap().to_owned());
    outcome.findings().into_iter().chain(warnings).collect()
}

fn assert_outcome(arguments: &[&str], text: &str, expected: &[&str]) {
    assert_eq!(outcome(arguments, text), expected, "{text}");
}

fn cells_of(map: &str, label: u8) -> impl Iterator<Item = usize> + Clone {
    (0..map.len()).filter(move |&cell| map.as_bytes()[cell] == label)
}

fn lists(map: &str, cell: impl Fn(usize) -> Value) -> Vec<Value> {
    let labels = (b'A'..=b'Z').filter(|label| map.as_bytes().contains(label));
    labels
        .map(|label| cells_of(map, label).map(&cell).collect())
        .collect()
}

fn cages(sums: [u8; 8], cell: impl Fn(usize) -> Value) -> Value {
    let cages = lists(MAP, cell).into_iter().zip(sums);
    cages
        .map(|(cells, sum)| json!({"sum": sum, "cells": cells}))
        .collect()
}

const CELLS: [fn(usize) -> Value; 7] = [
    |cell| json!(cell),
    |cell| json!(cell + 1),
    |cell| json!([cell / 4, cell % 4]),
    |cell| json!([cell / 4 + 1, cell % 4 + 1]),
    |cell| json!(format!("r{}c{}", cell / 4 + 1, cell % 4 + 1)),
    |cell| json!(format!("R{}C{}", cell / 4, cell % 4)),
    |cell| json!({"col": cell % 4, "row": cell / 4}),
];

/// One record in each form that has fields, with the line that it is on.
fn in_each_form(record: &Value) -> Vec<(String, usize)> {
    let fields = record.as_object().unwrap();
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let table = |gap: &str, quote: &dyn Fn(String) -> String| {
        let row = Vec::from_iter(fields.values().map(|value| quote(text(value))));
        format!(
            "{}\n{}\n",
            Vec::from_iter(fields.keys().cloned()).join(gap),
            row.join(gap)
        )
    };
    let elements = String::from_iter(
        fields
            .iter()
            .map(|(key, value)| format!("<{key}>{}</{key}>", text(value))),
    );
    let mut forms = vec![
        (format!("{record}\n"), 1),
        (json!({"puzzles": [record]}).to_string(), 1),
        (serde_json::to_string_pretty(&json!([record])).unwrap(), 2),
        (
            table(",", &|text| format!("\"{}\"", text.replace('"', "\"\""))),
            2,
        ),
    ];
    forms.extend((fields.len() > 1).then(|| (table("\t", &|text| text.replace('"', "'")), 2)));
    forms.extend(
        fields
            .contains_key("puzzle")
            .then(|| (format!("<games>\n<game>{elements}</game></games>"), 2)),
    );
    forms
}

fn assert_in_each_form(arguments: &[&str], record: Value, codes: &[&str]) {
    for (text, line) in in_each_form(&record) {
        let expected = Vec::from_iter(codes.iter().map(|code| format!("{code}@{line}")));
        assert_eq!(outcome(arguments, &text), expected, "{text}");
    }
}

#[test]
fn cages_are_read_however_they_are_written() {
    let forms = |sums: [u8; 8]| {
        let pairs = Vec::from_iter(
            lists(MAP, CELLS[2])
                .into_iter()
                .zip(sums)
                .map(|(cells, sum)| json!([sum, cells])),
        );
        let rows = Vec::from_iter(MAP.as_bytes().chunks(4));
        let by_label = serde_json::Map::from_iter(
            ('A'..)
                .zip(sums)
                .map(|(label, sum)| (label.into(), sum.into())),
        );
        let others = [
            json!({"cages": pairs}),
            json!({"cages": lists(MAP, CELLS[0]), "sums": sums}),
            json!({"cages": MAP, "sums": sums.map(|sum| sum.to_string()).join(",")}),
            json!({"cages": rows, "sums": sums}),
            json!({"cage_map": MAP, "cage_sums": by_label}),
        ];
        CELLS
            .iter()
            .map(move |cell| json!({"cages": cages(sums, cell)}))
            .chain(others)
    };
    let with = |mut record: Value, key: &str, grid: &str| {
        record[key] = grid.into();
        record
    };
    for record in forms(SUMS) {
        assert_in_each_form(&["--solvable"], record.clone(), &[]);
        assert_in_each_form(
            &[],
            with(with(record, "puzzle", BLANK), "solution", SOLVED),
            &[],
        );
    }
    for record in forms([4, 7, 5, 5, 5, 5, 7, 3]) {
        assert_in_each_form(&["--solvable"], record.clone(), &["no-solution"]);
        assert_in_each_form(
            &[],
            with(record.clone(), "solution", SOLVED),
            &["solution-conflict"],
        );
        assert_in_each_form(&[], with(record, "puzzle", SOLVED), &["cage-sum"]);
    }
}

#[test]
fn regions_are_read_however_they_are_written() {
    let rows = Vec::from_iter(REGIONS.as_bytes().chunks(4));
    let words = Vec::from_iter(rows.iter().map(|row| str::from_utf8(row).unwrap()));
    let maps = [
        json!(REGIONS),
        json!(REGIONS.as_bytes()),
        json!(rows),
        json!(words),
        json!(words.join(" ")),
    ];
    for map in &maps {
        assert_in_each_form(
            &["--unique-solution"],
            json!({"puzzle": JIGSAW, "regions": map}),
            &[],
        );
    }
    for cell in CELLS {
        assert_in_each_form(
            &["--unique-solution"],
            json!({"puzzle": JIGSAW, "regions": lists(REGIONS, cell)}),
            &[],
        );
    }
    assert_in_each_form(
        &["--unique-solution"],
        json!({"puzzle": JIGSAW, "areas": REGIONS}),
        &[],
    );
    assert_in_each_form(
        &[],
        json!({"puzzle": ".11.............", "regions": REGIONS}),
        &["row-conflict", "unit-conflict"],
    );
    assert_outcome(
        &["--unique-solution"],
        &format!("{JIGSAW}|{REGIONS}\n{SOLVED}|\n{SOLVED}|\n"),
        &[],
    );
    assert_outcome(&["--unique-solution", "--regions", REGIONS], JIGSAW, &[]);
    assert_outcome(
        &["--regions", "AABBAABBCCDDCCDD"],
        &format!("{JIGSAW}|{REGIONS}\n{JIGSAW}|\n"),
        &["unit-conflict@2"],
    );
    assert_outcome(&[], JIGSAW, &["box-conflict@1"]);
}

#[test]
fn a_jigsaw_may_have_an_order_without_boxes() {
    let (puzzle, regions) = (format!("1{}", ".".repeat(24)), "AAABBAABBBCCCCCDDDEEDDEEE");
    let file = format!(
        "puzzle,regions\n{puzzle},{regions}\n{puzzle},\n{JIGSAW},{REGIONS}\n{puzzle},{regions}\n"
    );
    assert_outcome(&[], &file, &["bad-rules@3", "bad-length@4"]);
    assert_outcome(&["--size", "mixed", "--solvable"], &file, &["bad-rules@3"]);
    assert_outcome(&["--regions", regions, "--solvable"], &puzzle, &[]);
}

#[test]
fn bad_rules_name_their_cause_and_cost_one_record() {
    let cage = |cells: Value| json!([{"sum": 3, "cells": [0, 1]}, {"sum": 3, "cells": cells}]);
    for (key, value, cause) in [
        ("cages", cage(json!([1, 2])), "r1c2 is in two cages"),
        ("cages", cage(json!([15, 16])), "cage 2 leaves the grid"),
        ("cages", cage(json!([-1, 4])), "cage 2 leaves the grid"),
        ("cages", cage(json!([])), "cage 2 has no cells"),
        ("cages", cage(json!(["a1"])), "is no index"),
        (
            "cages",
            json!([{"cells": [0, 1]}]),
            "the sum of cage 1 is missing",
        ),
        (
            "cages",
            json!([{"sum": 2.5, "cells": [0, 1]}]),
            "no whole number",
        ),
        ("cages", json!("[{\"sum\": 3, \"cells\": [0"), "brackets"),
        ("cages", json!(MAP), "0 sums for 8 cages"),
        ("regions", json!(&REGIONS[1..]), "15 labels, expected 16"),
        (
            "regions",
            json!("AAAACABBCCDBCDDD"),
            "the region of r1c1 has 5 cells, expected 4",
        ),
        ("regions", json!([[0, 1, 2, 3]]), "r2c1 is in no region"),
        ("variant", json!("windoku"), "is for order 9"),
    ] {
        let good = json!({"puzzle": BLANK, "cages": cages(SUMS, CELLS[0]), "regions": "AABBAABBCCDDCCDD", "variant": "killer"});
        let mut bad = good.clone();
        bad[key] = value;
        let report = check(&["--solvable"], &format!("{good}\n{bad}\n{good}\n"));
        assert_eq!(report.findings(), ["bad-rules@2"], "{bad}");
        assert!(report.stdout.contains(cause), "{cause}: {}", report.stdout);
    }
}

#[test]
fn cells_count_from_what_the_file_shows() {
    let record =
        |cells: Value, grid: &str| json!({"solution": grid, "cages": [{"sum": 5, "cells": cells}]});
    let middle = json!([[2, 2], [2, 3]]);
    assert_outcome(
        &[],
        &record(middle.clone(), "").to_string(),
        &["bad-rules@1"],
    );
    // Only from 1 do these cells add up.
    assert_outcome(
        &["--size", "4"],
        &record(middle.clone(), SOLVED).to_string(),
        &[],
    );
    let from_zero = record(json!([[0, 1], [0, 2]]), SOLVED);
    assert_outcome(
        &[],
        &format!("{from_zero}\n{}\n", record(middle, SOLVED)),
        &["solution-conflict@2"],
    );
}

#[test]
fn sums_are_of_the_symbols_as_they_are_written() {
    let record = json!({"puzzle": "0123230110323210", "cages": [{"sum": 0, "cells": [0]}, {"sum": 4, "cells": [1, 2]}]});
    let report = check(&["--symbols", "0123"], &record.to_string());
    assert!(
        report
            .stdout
            .contains("the sum 3 in the cage of r1c2, expected 4"),
        "{}",
        report.stdout
    );
}

#[test]
fn names_of_rules_apply_to_their_record() {
    // One clash on the diagonal, which is a king's move too.
    let puzzle = ".....1....1.....";
    for (value, codes) in [
        (json!("diagonal"), &["unit-conflict"][..]),
        (json!("Sudoku-X"), &["unit-conflict"]),
        (
            json!("Anti King + diagonal"),
            &["unit-conflict", "pair-conflict"],
        ),
        (json!(["antiKing"]), &["pair-conflict"]),
        (json!("anti_knight 4x4"), &[]),
        (json!("classic"), &[]),
        (json!(""), &[]),
        (json!("Thermo Sudoku"), &["unsupported-rule"]),
        (json!("killer"), &["unsupported-rule"]),
        (
            json!("consecutive, diagonal"),
            &["unit-conflict", "unsupported-rule"],
        ),
    ] {
        assert_in_each_form(&[], json!({"puzzle": puzzle, "variant": value}), codes);
    }
    assert_in_each_form(
        &[],
        json!({"puzzle": puzzle, "is_diagonal": true, "antiking": false}),
        &["unit-conflict"],
    );
    assert_in_each_form(
        &["--unique-solution"],
        json!({"puzzle": puzzle, "thermos": [[0, 1]]}),
        &["unsupported-rule"],
    );
    assert_outcome(
        &[],
        &json!({"variant": "diagonal", "puzzles": [puzzle]}).to_string(),
        &["unit-conflict@1"],
    );
    assert_outcome(
        &[],
        &format!("{puzzle}||diagonal\n{puzzle}||\n"),
        &["unit-conflict@1"],
    );
    assert_outcome(
        &["--rules-column", "3"],
        &format!("{puzzle}||X\n{puzzle}||Q\n"),
        &["unit-conflict@1", "unsupported-rule@2"],
    );
}

#[test]
fn a_field_that_only_has_such_a_name_changes_no_verdict() {
    for (key, value) in [
        ("variant", "B"),
        ("rules", "Fill it in a minute, with no diagonal hints"),
        ("regions", "EU"),
        ("sums", "10 10"),
        ("diagonal", "1441"),
        ("type", "diagonal"),
        ("category", "Sudoku X"),
        ("evenCells", "0 1"),
        ("dots", "r1c1r1c2"),
    ] {
        assert_outcome(
            &[],
            &json!({"puzzle": SOLVED, key: value}).to_string(),
            &["unchecked-rules"],
        );
    }
    assert_outcome(
        &[],
        &json!({"puzzle": SOLVED, "num_cages": 0, "symmetry": "diagonal"}).to_string(),
        &[],
    );
    assert_outcome(
        &["--rules", "diagonal"],
        &json!({"puzzle": BLANK, "type": "diagonal"}).to_string(),
        &[],
    );
    assert_outcome(
        &[],
        &json!({"type": "Killer", "cages": cages(SUMS, CELLS[0])}).to_string(),
        &[],
    );
}

#[test]
fn rules_that_first_come_after_the_sample_apply() {
    let plain = format!(
        "{}\n",
        json!({"puzzle": SOLVED, "variant": "classic", "cages": []})
    )
    .repeat(1200);
    for (key, value, expected) in [
        ("variant", json!("diagonal"), "unit-conflict@1201"),
        ("variant", json!("mystery"), "unchecked-rules"),
        (
            "cages",
            json!([{"sum": 4, "cells": [0, 1]}]),
            "cage-sum@1201",
        ),
        ("regions", json!("ABBBAAABCCCCDDDD"), "unit-conflict@1201"),
        ("antiking", json!(true), "pair-conflict@1201"),
        ("arrows", json!([[0, 1]]), "unsupported-rule@1201"),
        ("extraUnits", json!([[0, 6]]), "unit-conflict@1201"),
    ] {
        let mut late = json!({"puzzle": SOLVED, "variant": "classic", "cages": []});
        late[key] = value;
        assert_outcome(&[], &format!("{plain}{late}\n{plain}"), &[expected]);
    }
    let rows = format!("{SOLVED},classic\n").repeat(1200);
    assert_outcome(
        &[],
        &format!("puzzle,rules\n{rows}{SOLVED},diagonal\n{rows}"),
        &["unit-conflict@1202"],
    );
}

#[test]
fn a_field_that_first_comes_after_the_sample_means_the_same_in_json_and_xml() {
    let sums = "3 7 5 5 5 5 3 7";
    for (fields, expected) in [
        (&[("variant", "diagonal")][..], &["unit-conflict@1201"][..]),
        (&[("antiking", "true")], &["pair-conflict@1201"]),
        (&[("nonconsecutive", "1")], &["pair-conflict@1201"]),
        (&[("antiking", "false")], &[]),
        (&[("regions", "ABBBAAABCCCCDDDD")], &["unit-conflict@1201"]),
        (&[("cages", MAP), ("sums", sums)], &["cage-sum@1201"]),
        (&[("palindromes", "r1c1")], &["unsupported-rule@1201"]),
        (&[("sums", sums)], &["unchecked-rules"]),
        (&[("type", "killer")], &["unchecked-rules"]),
        (&[("diagonal", "1441")], &["unchecked-rules"]),
        (&[("percent", "37.5")], &[]),
    ] {
        for (record, field) in [
            (r#"{"puzzle": "GRID"REST}"#, r#", "KEY": "VALUE""#),
            ("<game puzzle='GRID'REST/>", " KEY='VALUE'"),
            ("<game><puzzle>GRID</puzzle>REST</game>", "<KEY>VALUE</KEY>"),
        ] {
            let line = |rest: &str| record.replace("GRID", SOLVED).replace("REST", rest) + "\n";
            let written = |&(key, value)| field.replace("KEY", key).replace("VALUE", value);
            let (plain, late) = (
                line("").repeat(1200),
                String::from_iter(fields.iter().map(written)),
            );
            let mut text = format!("{plain}{}{plain}", line(&late));
            if record.starts_with('<') {
                text = format!("<games>{text}</games>");
            }
            assert_eq!(outcome(&[], &text), expected, "{late}");
        }
    }
}

#[test]
fn a_rule_counts_within_an_object_that_the_sample_did_not_have() {
    let line = |meta| format!("{}\n", json!({"puzzle": SOLVED, "meta": meta}));
    let [off, on] = [false, true].map(|is_on| line(json!({"game": {"antiking": is_on}})));
    for first in [
        format!("{}\n", json!({"puzzle": SOLVED})),
        line(json!(null)),
    ] {
        let text = [
            first.repeat(1200),
            off.repeat(99),
            on.clone(),
            off.repeat(9),
        ]
        .concat();
        assert_eq!(outcome(&[], &text), ["pair-conflict@1300"], "{first}");
    }
}

#[test]
fn any_known_variant_earns_a_warning_where_it_is_not_applied() {
    for (attribute, expected) in [
        ("nonconsecutive='true'", &["unchecked-rules"][..]),
        ("hyper='true'", &["unchecked-rules"]),
        ("palindromes='r1c1'", &["unchecked-rules"]),
        ("type='hard renban'", &["unchecked-rules"]),
        ("type='4 x 4 squares'", &[]),
        ("percent='37'", &[]),
    ] {
        let games = format!("<game puzzle='{SOLVED}'/>").repeat(2);
        assert_outcome(&[], &format!("<all {attribute}>{games}</all>"), expected);
    }
}

#[test]
fn the_blank_puzzle_of_a_killer_has_no_position() {
    let killers = format!("cages,sums\n{MAP},3 7 5 5 5 5 7 3\n");
    check(&["--group-by", "3"], &killers).assert_error("no such column");
}

#[test]
fn game_ids_bring_their_rules() {
    let killer = "2x2k:p,a_______aaa_aac_,5a6_6_6_4d8a5c";
    let jigsaw = "5jxk:y,fb_c__caaa___a_aab_,_aaa_a_____a_c_a__a_a_a__a__,7_6a6b5a3_8_6a5b7_7a9c6b";
    let unique = ["--unique-solution", "--size", "mixed"];
    assert_outcome(
        &unique,
        &format!("{killer}\n{jigsaw}\n2x3x:4c5e2f1_6f3e1c3\n"),
        &[],
    );
    assert_in_each_form(&unique[..1], json!({"puzzle": jigsaw}), &[]);
    let damaged = [
        killer.replace("8a5", "9a5"),
        killer.replace("aac_", "aa_"),
        killer.replace("5a6", "b6"),
        "2x2k:p".into(),
    ];
    assert_outcome(
        &unique,
        &damaged.join("\n"),
        &["no-solution@1", "bad-rules@2", "bad-rules@3", "bad-rules@4"],
    );
}

#[test]
fn f_puzzles_bring_their_rules() {
    let puzzle = |clues: &str, cells: &[(usize, &str, Value)], more: Value| {
        let clue = |mark: char| {
            mark.to_digit(10)
                .map_or(json!({}), |value| json!({"value": value, "given": true}))
        };
        let mut grid = Vec::from_iter(clues.chars().map(clue));
        cells
            .iter()
            .for_each(|(cell, key, value)| grid[*cell][key] = value.clone());
        let mut puzzle = json!({"size": 4, "title": "t", "grid": Vec::from_iter(grid.chunks(4))});
        puzzle
            .as_object_mut()
            .unwrap()
            .extend(more.as_object().unwrap().clone());
        puzzle.to_string()
    };
    let count = |text: String| pipe(&["solve", "--count", "1000", "-"], text).stdout;
    let cage = |value: Value| json!({"killercage": [{"cells": ["R1C1", "R1C2"], "value": value}]});
    for (more, expected) in [
        (json!({}), "288"),
        (
            json!({"diagonal+": true, "diagonal-": true, "antiknight": false}),
            "48",
        ),
        (json!({"diagonal-": true}), "48"),
        (json!({"disjointgroups": true}), "168"),
        (
            json!({"extraregion": [{"cells": ["R1C1", "R2C2", "R3C3", "R4C4"]}]}),
            "48",
        ),
        (cage(json!("3")), "48"),
        (cage(json!("")), "288"),
        (
            json!({"arrow": [{"lines": [["R1C1", "R1C2"]], "cells": ["R1C1"]}]}),
            "unsupported-rule",
        ),
        (
            json!({"line": [{"lines": [["R1C1", "R1C2"]]}]}),
            "unsupported-rule",
        ),
        (json!({"negative": ["ratio"]}), "unsupported-rule"),
    ] {
        assert_eq!(
            count(puzzle(BLANK, &[], more.clone())).trim(),
            expected,
            "{more}"
        );
    }
    assert_eq!(
        count(puzzle(
            BLANK,
            &[(0, "givenPencilMarks", json!([1, 2]))],
            json!({})
        )),
        "144\n"
    );
    // A solver's digit is no clue.
    assert_eq!(
        count(puzzle(BLANK, &[(5, "value", json!(4))], cage(json!("3")))),
        "48\n"
    );
    let moved =
        [(1, 1), (7, 3), (8, 0), (14, 2)].map(|(cell, region)| (cell, "region", json!(region)));
    assert_eq!(count(puzzle(JIGSAW, &moved, json!({}))), "1\n");
    let dots = json!({"nonconsecutive": true, "difference": [{"cells": ["R1C1", "R1C2"]}]});
    assert_outcome(
        &[],
        &puzzle("12..............", &[], dots),
        &["unsupported-rule@1"],
    );
}

#[test]
fn pencil_marks_limit_their_cells() {
    let marks = |first: &str| format!("{first}{}", "1234".repeat(16 - first.len() / 4));
    let lines = ["12..", "1....2..", "1...1...", "....", "2..."]
        .map(marks)
        .join("\n")
        + "\n1234\n";
    let answers = pipe(&["solve", "--count", "1000", "-"], &lines).stdout;
    assert_eq!(answers, "144\n24\n0\nbad-rules\nbad-rules\nbad-length\n");
    assert_in_each_form(
        &[],
        json!({"puzzle": marks(".23."), "solution": SOLVED}),
        &["solution-conflict"],
    );
    assert_in_each_form(
        &[],
        json!({"puzzle": marks("1.3."), "solution": SOLVED}),
        &[],
    );
}

#[test]
fn rules_that_are_named_and_not_applied_earn_a_warning() {
    let (clues, warning) = (format!("1{}", ".".repeat(80)), &["unchecked-rules"]);
    let boxes = boxes_of_order_9();
    for flag in [" diagonal", ",Diagonal", "||X", &format!("|{boxes}|X")] {
        let text = format!("{clues}{flag}\n").repeat(3);
        assert_outcome(&[], &text, warning);
        assert_outcome(&["--rules", "diagonal"], &text, &[]);
    }
    assert_outcome(&[], &format!("{clues},H\n{clues},X\n"), &[]);
    assert_outcome(&[], &format!("{clues}||H\n{clues}||E\n"), &[]);

    let lines = format!("{clues}\n").repeat(1200);
    assert_outcome(&[], &format!("{lines}{clues}|{boxes}\n"), warning);
    let rows = lines.replace('\n', ",classic\n");
    assert_outcome(
        &[],
        &format!("puzzle,type\n{rows}{clues},diagonal\n"),
        warning,
    );
}

fn boxes_of_order_9() -> String {
    String::from_iter((0..81).map(|cell| char::from(b'1' + cell / 27 * 3 + cell % 9 / 3)))
}

#[test]
fn many_open_puzzles_beside_unused_flags_suggest_the_option() {
    let puzzles = run(&[
        "generate", "--rules", "diagonal", "--mode", "minimal", "--count", "8", "--seed", "1",
    ])
    .stdout;
    let suggests = |after: &str| {
        let report = check(
            &["--unique-solution"],
            &puzzles.replace('\n', &format!("{after}\n")),
        );
        report.stdout.contains("give --rules")
    };
    let boxes = boxes_of_order_9();
    assert!(suggests("||X") && suggests(&format!("|{boxes}|X")));
    assert!(!suggests("") && !suggests(",hard") && !suggests(" 2.5"));
}

#[test]
fn variants_match_by_their_cells_and_rules() {
    let records = [
        json!({"puzzle": BLANK, "cages": cages(SUMS, CELLS[0])}),
        json!({"puzzle": BLANK, "cages": cages([4, 7, 5, 5, 5, 5, 7, 3], CELLS[0])}),
        json!({"puzzle": BLANK}),
        json!({"puzzle": BLANK, "cages": "ZZBBCDDECFFEGGHH", "sums": SUMS}),
        json!({"puzzle": "1...............", "variant": "diagonal"}),
        json!({"puzzle": ".2..............", "variant": "diagonal"}),
        json!({"puzzle": "1..............."}),
        json!({"puzzle": ".2..............", "regions": "AABBAABBCCDDCCDD"}),
    ];
    let text = String::from_iter(records.map(|record| format!("{record}\n")));
    assert_outcome(
        &["--duplicates", "--match", "exact"],
        &text,
        &["duplicate@4"],
    );
    assert_outcome(&["--duplicates"], &text, &["duplicate@4", "isomorph@8"]);
    assert!(
        pipe(&["canon", "-"], &text)
            .stdout
            .starts_with("unsupported-rule\n")
    );
}

#[test]
fn variants_are_not_rated() {
    let file = "tests/cases/variants/diagonal-good.csv";
    assert_eq!(run(&["rate", file]).stdout, "unsupported-rule\n");
    run(&[
        "generate", "--count", "1", "--rules", "diagonal", "--rating", "2..3",
    ])
    .assert_error("not rated");
}

#[test]
fn score_holds_answers_to_the_rules() {
    let record = |answer: &str, variant: &str| json!({"cages": cages(SUMS, CELLS[0]), "reply": answer, "variant": variant});
    let lines = [
        record(SOLVED, ""),
        record("1234341223414123", ""),
        record(SOLVED, "thermo"),
    ]
    .map(|record| format!("{record}\n"));
    let report = pipe(
        &[
            "score",
            "--prediction-column",
            "reply",
            "--format",
            "json",
            "-",
        ],
        lines.concat(),
    )
    .json();
    assert_eq!(
        (&report["solved"], &report["counts"]),
        (
            &json!(1),
            &json!({"solution-conflict": 1, "unsupported-rule": 1})
        )
    );
}

#[test]
fn what_is_generated_passes_under_its_rules_and_stays_as_it_is() {
    let folder = Folder::with(&[]);
    for (rules, first) in [
        (
            "--rules diagonal",
            ".......2..42..7...6...2...8......9.2......6..31..............9.4....35...8......6",
        ),
        (
            "--rules windoku,anti-king --symmetry rotational",
            "....46...12................5.....4....1...3....3.....5................52...79....",
        ),
        (
            "--rules non-consecutive --size 6",
            "...........3.................4.6....",
        ),
        (
            "--rules diagonal --kind latin --size 5",
            ".......52......2.3.....1.",
        ),
        (
            "--regions AAABBAABBBCCCCCDDDEEDDEEE",
            ".......524.....3.4.5.....",
        ),
        ("--regions AAABCABBCCDBCDDD", ".....21.1....3.."),
    ] {
        let generate = |more: &str| {
            folder
                .run(&format!(
                    "generate --count 6 --seed 3 --with-solutions {rules} {more}"
                ))
                .stdout
        };
        let text = generate("--mode minimal");
        assert_eq!(
            text.lines().nth(1).unwrap().split(',').next().unwrap(),
            first
        );
        assert_eq!(text, generate("--mode minimal --threads 1"));
        let options = Vec::from_iter(rules.split(' ').chain(["--minimal"]));
        assert_outcome(&options, &text, &[]);
        assert_eq!(
            check(&options, &generate("--corrupt 1")).json()["totals"]["invalid"],
            6
        );
    }
    run(&[
        "generate",
        "--count",
        "1",
        "--size",
        "4",
        "--rules",
        "anti-king",
    ])
    .assert_error("obeys these rules");
}
