//! Inputs that invite a wrong reading, under which a fault would pass.

use crate::samples::{CONFLICT, Folder, PUZZLE, assert_reads, check, rows};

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

/// The records, the findings and the lines of the warnings, with `--kind latin`.
fn as_latin(text: &str) -> String {
    let outcome = check(&["--kind", "latin"], text);
    let report = outcome.json();
    let warnings = report["warnings"].as_array().unwrap().iter();
    let warnings = warnings.map(|warning| format!("warning@{}", warning["line"]));
    let all = [report["totals"]["records"].to_string()].into_iter();
    Vec::from_iter(all.chain(outcome.findings()).chain(warnings)).join(" ")
}

#[test]
fn a_catalogues_header_counts_its_squares() {
    for (order, square) in [
        (2, "12\n21\n\n"),
        (3, "1 2 3\n2 3 1\n3 1 2\n\n"),
        (3, "1 2 3\n2 3 1\n3 1 2\n"),
        (3, "abc\nbca\ncab\n\n"),
        (3, "123231312\n"),
        (4, "a b c d\nb a d c\nc d a b\nd c b a\n\n"),
        (4, "0123\r\n1032\r\n2301\r\n3210\r\n\r\n"),
        (4, "0123 1032 2301 3210\n"),
        (4, "1,2,3,4,2,1,4,3,3,4,1,2,4,3,2,1\n"),
        (4, "abcdbadccdabdcba # Klein\n"),
    ] {
        for (above, remark) in [("", ""), ("", " ## sample"), ("# from a book\n\n", "\n")] {
            for (count, expected) in [(2, "2"), (3, "2 record-count@null")] {
                let text = format!("{above}{order} {order} {count}{remark}\n{square}{square}");
                assert_eq!(as_latin(&text), expected, "{text}");
            }
        }
    }
    let faulty = "2 2 2\n12\n21\n\n12\n12\n";
    assert_eq!(as_latin(faulty), "2 column-conflict@5");
    // Without the header, these may be the rows of one square.
    let sparse = format!("4 4 16\n{}", "1....2..........\n".repeat(16));
    assert_eq!(as_latin(&sparse), "16");
    let empty = |text| check(&["--kind", "latin", "--allow-empty"], text).findings();
    assert_eq!(empty("7 7 3\n"), ["record-count@null"]);
    assert_eq!(empty("7 7 0\n"), [""; 0]);
}

#[test]
fn joined_catalogues_have_the_sum_of_their_counts() {
    for (order, square) in [
        (3, "1 2 3\n2 3 1\n3 1 2\n"),
        (3, "abc\nbca\ncab\n\n"),
        (4, "0123\r\n1032\r\n2301\r\n3210\r\n\r\n"),
        (4, "abcdbadccdabdcba\n"),
        (4, "1 2 3 4 2 1 4 3 3 4 1 2 4 3 2 1\n"),
    ] {
        for (start, remark) in [("", ""), ("\u{feff}", " ## part")] {
            let part = |count: usize, squares| {
                format!(
                    "{start}{order} {order} {count}{remark}\n{}",
                    square.repeat(squares)
                )
            };
            for first in [4, 3000] {
                let text = part(first, first) + &part(5, 5);
                assert_eq!(as_latin(&text), (first + 5).to_string(), "{square}{remark}");
                for last in [0, 4] {
                    let expected = format!("{} record-count@null", first + last);
                    assert_eq!(as_latin(&(part(first, first) + &part(5, last))), expected);
                }
            }
        }
    }
}

#[test]
fn order_36_may_count_from_zero_in_one_letter_case() {
    let marks = "0123456789abcdefghijklmnopqrstuvwxyz";
    let square: String = (0..36)
        .map(|row| format!("{}{}\n", &marks[row..], &marks[..row]))
        .collect();
    for square in [square.to_uppercase(), square] {
        let outcome = check(&["--kind", "latin", "--complete"], &square);
        assert_eq!(outcome.status, 0, "{}", outcome.stdout);
    }
}

#[test]
fn a_first_row_is_no_header() {
    let square = "\n1 2 3\n2 3 1\n3 1 2\n";
    for (first, expected) in [
        ("1 2 3\n2 3 1\n3 1 2\n", "2"),
        ("3 2 1\n2 1 3\n1 3 2\n", "2"),
        ("3 3 2\n2 1 3\n1 2 .\n", "2 row-conflict@1"),
        ("3 3 1\n2 1 3\n1 2 .\n", "2 row-conflict@1"),
        ("3 3 7\n2 1 3\n1 2 .\n", "2 bad-symbol@1"),
        ("3 3 2\n2 1 3\n", "2 bad-length@1"),
    ] {
        assert_eq!(as_latin(&format!("{first}{square}")), expected, "{first}");
    }
    let square = "1 2 3 4\n2 1 4 3\n3 4 1 2\n4 3 2 1\n";
    let cut = square.replacen(" 4", "", 1);
    assert_eq!(as_latin(&format!("{cut}\n{square}")), "2 bad-length@1");
    assert_eq!(as_latin(&format!("4 4 1\n{square}\n4 4 2\n{square}")), "2");
    // As many squares as headers, but two are under one: the second part is cut off.
    let joined = format!("4 4 2\n{square}\n{square}\n4 4 5\n");
    assert_eq!(as_latin(&joined), "2 record-count@null");
}

#[test]
fn a_header_that_does_not_fit_is_told() {
    let square = "1234\n2143\n3412\n4321\n";
    for header in ["5 5 1", "5 5 1 ## sample", "4 5 1", "2 2 1"] {
        let text = format!("{header}\n{square}");
        assert_eq!(as_latin(&text), "1 warning@1", "{header}");
    }
    let line = square.replace('\n', "");
    assert_eq!(as_latin(&format!("5 5 1 ##\n{line}\n")), "1 warning@1");
    for rectangles in [
        "5 2 2\n12345\n23451\n\n12345\n34512\n",
        "2 5 7\n1234523451\n",
        "4 3 2\n1 2 3 4\n2 1 4 3\n3 4 1 2\n\n1 2 3 4\n2 1 4 3\n4 3 2 1\n",
        "3 2 1 ## one\n1 2 3\n2 3 1\n",
    ] {
        check(&["--kind", "latin"], rectangles).assert_error("Latin rectangles");
    }
    assert_reads("9 9 30\n{P}\n", 1, &[]);
}

#[test]
fn a_count_line_among_the_solutions_is_checked() {
    for (solutions, expected) in [
        ("2\n{S}\n{S}\n", &[][..]),
        ("3\n{S}\n{S}\n", &["record-count@null"]),
        ("1\n{S}\n{S}\n", &["record-count@null"]),
    ] {
        let folder = Folder::with(&[("puzzles", "2\n{P}\n{P}\n"), ("solutions", solutions)]);
        let outcome = folder.run("check puzzles --solutions solutions --format json");
        assert_eq!(outcome.findings(), expected, "{solutions}");
    }
}

#[test]
fn nan_is_a_blank_in_a_field_of_its_own() {
    let floats = |grid: &str, blank: &str| {
        let cell = |mark| {
            if mark == '.' {
                blank.into()
            } else {
                format!("{mark}.0")
            }
        };
        Vec::<String>::from_iter(grid.chars().map(cell))
    };
    let names = Vec::from_iter((0..81).map(|cell| format!("c{cell}"))).join(",");
    for blank in ["nan", "NaN", "None"] {
        let [good, bad] = [PUZZLE, CONFLICT].map(|grid| floats(grid, blank).join(","));
        assert_reads(&format!("{good}\n{bad}\n"), 2, &["row-conflict@2"]);
        assert_reads(&format!("{names}\n{good}\n{bad}\n"), 2, &["row-conflict@3"]);
    }
    let object = |grid| {
        let members = (floats(grid, "NaN").into_iter().zip(0..))
            .map(|(value, cell)| format!("\"c{cell}\": {value}"));
        format!("{{{}}}\n", Vec::from_iter(members).join(", "))
    };
    assert_reads(
        &(object(PUZZLE) + &object(CONFLICT)),
        2,
        &["row-conflict@2"],
    );
}
