//! Inputs that invite a wrong reading, under which a fault would pass.

use crate::samples::{CONFLICT, PUZZLE, assert_reads, check, rows};

fn cells(grid: &str, separator: &str) -> String {
    grid.replace('.', "0")
        .replace("", separator)
        .trim_matches([',', ' '])
        .into()
}

#[test]
fn solutions_do_not_pass_for_puzzles_that_are_in_another_form() {
    let prompts = "prompt,solution\nSolve this: {C},{S}\n";
    check(&[], prompts).assert_error("within other text in prompt");
    let alone = check(&["--column", "solution"], prompts);
    assert!(
        alone.status == 0
            && alone
                .stdout
                .contains("prompt holds grids that were not checked")
    );

    let grid = rows(CONFLICT, |row| cells(row, " "))
        .concat()
        .replace('\n', "\\n");
    let chat = format!(
        r#"{{"messages": [{{"role": "user", "content": "You are given a puzzle. Fill in its blanks so that no row, column or box has a digit twice, and print only the grid that you get:\n{grid}Thanks"}}, {{"role": "assistant", "content": "{{S}}"}}]}}"#
    );
    check(&[], &format!("{chat}\n{chat}\n")).assert_error("within other text");

    let names: String = (0..81).map(|cell| format!("p{cell},")).collect();
    let table = |grid| format!("{names}solution\n{},{{S}}\n", cells(grid, ","));
    assert_reads(
        &table(CONFLICT),
        1,
        &["row-conflict@2", "solution-mismatch@2"],
    );
    check(&[], &table(&CONFLICT[1..]).replace("p0,", "")).assert_error("seems to hold solutions");
    assert_reads("id,solution\nsome words and 12 numbers,{S}\n", 1, &[]);
    assert_reads("prompt,puzzle,solution\nSolve this: {P},{P},{S}\n", 1, &[]);
}

#[test]
fn numbers_and_titles_between_grids_warn_only_if_they_are_odd() {
    let grid = rows(PUZZLE, |row| cells(row, " ")).concat();
    for (template, warnings) in [
        ("20240315\n\n{G}\n{G}", 0),
        ("2\n9\n{G}9\n{G}", 0),
        ("1 7.2 26\n{G}2 8.0 24\n{G}", 0),
        ("{G}0.486\n\n{G}0.512\n\n{G}", 0),
        ("9\n{G}5\n9\n{G}9\n{G}", 1),
        ("{G}Time: 1 ms {G1}\n{G}", 1),
        ("Grid 1\nGrid 2\n{G}Grid 3\n{G}", 1),
    ] {
        let report = check(
            &[],
            &template
                .replace("{G}", &grid)
                .replace("{G1}", &cells(PUZZLE, " ")),
        )
        .json();
        let found = report["warnings"].as_array().unwrap().len();
        assert_eq!(
            (&report["passed"], found),
            (&true.into(), warnings),
            "{template}"
        );
    }
}

#[test]
fn a_first_row_without_its_grid_is_no_header() {
    for (grid, finding) in [
        ("#VALUE!".into(), "bad-length@1"),
        (PUZZLE.replace('.', "o"), "bad-symbol@1"),
    ] {
        assert_reads(
            &format!("p0,{grid},easy\np1,{{P}},easy\np2,{{O}},hard\n"),
            3,
            &[finding],
        );
    }
}

#[test]
fn a_first_row_cut_after_its_id_is_a_record() {
    assert_reads(
        "0a7f 7.8.15\n1c02 {P} 7.1\n2b11 {O} 7.2\n",
        3,
        &["bad-length@1"],
    );
}

#[test]
fn a_lone_grid_with_one_zero_too_many_has_two_readings() {
    let square = "0123412340234013401240120\n";
    check(&["--kind", "latin"], square).assert_error("--symbols or --blank 0");
    assert_eq!(
        check(&["--kind", "latin", "--symbols", "0..4"], square).findings(),
        ["row-conflict@1", "column-conflict@1"]
    );
    assert_eq!(
        check(&["--kind", "latin", "--blank", "0"], square).status,
        0
    );
    assert_eq!(
        check(&["--kind", "latin"], "0123002000230000001200000\n").status,
        0
    );
}

#[test]
fn a_grid_in_a_remark_earns_a_warning_wherever_it_is() {
    for late in ["{P} ED=1.2{C} ED=3.4\n", "\t{P} {C}\n"] {
        let outcome = check(&[], &("{P} ED=1.2\n".repeat(1100) + late));
        assert!(
            outcome
                .stdout
                .contains("1 remark that may hold puzzle data")
        );
    }
}

#[test]
fn a_grid_with_a_strange_blank_is_one_finding() {
    let good = rows(PUZZLE, str::to_owned).concat();
    for blank in ["·", "o"] {
        let strange = "1........\n".repeat(9).replace('.', blank);
        assert_reads(
            &format!("{good}\n{strange}\nSolution:\n{good}"),
            3,
            &["bad-symbol@11"],
        );
    }
    assert_reads(&format!("[code]\n{good}[/code]\n"), 1, &[]);
}

#[test]
fn labels_are_not_taken_for_cells() {
    let labelled = |header: &str, labels: &str, separator: &str| {
        let rows = rows(PUZZLE, |row| cells(row, separator));
        let rows = labels
            .chars()
            .zip(rows)
            .map(|(label, row)| format!("{label}{separator}{row}"));
        format!("{header}\n{}", rows.collect::<String>())
    };
    check(&[], &labelled(",0,1,2,3,4,5,6,7,8", "012345678", ",")).assert_error("labelled");
    check(&[], &labelled("  1 2 3 4 5 6 7 8 9", "ABCDEFGHI", " ")).assert_error("labelled");
    let reduced = "0 1 2 3\n1 2 3 0\n2 3 0 1\n3 0 1 2\n".repeat(2);
    assert_eq!(check(&["--kind", "latin"], &reduced).status, 0);
}

#[test]
fn a_cut_off_first_row_of_separated_cells_is_a_record() {
    for separator in [",", " "] {
        let (cut, whole) = (cells(&PUZZLE[..8], separator), cells(PUZZLE, separator));
        assert_reads(&format!("{cut}\n{whole}\n{whole}\n"), 3, &["bad-length@1"]);
    }
}

#[test]
fn ragged_rows_do_not_make_a_grid() {
    let ragged = "[[1, 2, 3], [4, 3, 4, 1, 2], [2, 1, 4, 3], [4, 3, 2, 1]]";
    for list in [
        ragged.to_owned(),
        ragged.replace('[', "(").replace(']', ")"),
    ] {
        let even = list
            .replace("3], [4, 3, 4", "3, 4], [3, 4")
            .replace("3), (4, 3, 4", "3, 4), (3, 4");
        assert_reads(&format!("puzzle\n\"{list}\"\n"), 1, &["bad-length@2"]);
        assert_reads(&format!("puzzle\n\"{even}\"\n"), 1, &[]);
    }
}

#[test]
fn one_json_value_is_read_as_it_would_be_among_many() {
    let chat = r#"{"messages": [{"role": "user", "content": "{O}"}, {"role": "assistant", "content": "{S}"}]}"#;
    assert_reads(chat, 1, &["solution-mismatch@1"]);
}

#[test]
fn a_garbled_record_is_no_title() {
    let (zeros, wide) = ("\0".repeat(81), "５３０".repeat(27));
    assert_reads(&format!("{zeros}\n{{P}}\n{{P}}\n"), 3, &["bad-symbol@1"]);
    assert_reads(&format!("{wide}\n{{P}}\n{{P}}\n"), 3, &["bad-symbol@1"]);
    assert_reads(
        &format!("{zeros}{zeros}\n{{P}},{{S}}\n{{P}},{{S}}\n"),
        3,
        &["bad-length@1"],
    );
    let good = rows(PUZZLE, str::to_owned).concat();
    assert_reads(&format!("{good}\n{zeros}\n\n{good}"), 3, &["bad-length@11"]);
    let spaced = cells(PUZZLE, " ");
    assert_reads(
        &format!("{}\n{spaced}\n{spaced}\n", spaced.replace('0', "O")),
        3,
        &["bad-symbol@1"],
    );
    assert_reads("第１問\n{P}\n", 1, &[]);
}

#[test]
fn cells_in_a_spreadsheets_scientific_format_are_numbers() {
    let row = |grid| cells(grid, ",").replace(',', ".00E+00,") + ".00E+00\n";
    assert_reads(&(row(PUZZLE) + &row(CONFLICT)), 2, &["row-conflict@2"]);
}
