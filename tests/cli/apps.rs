//! Text as apps, spreadsheets and benchmarks write it.

use crate::samples::{CONFLICT, Folder, PUZZLE, assert_reads, check, rows};

const SMALL: &str = "1...3.2..3....4.";
const SIX: &str = "1....6.5.1..2....1.6.2..3....2.1.3..";

#[test]
fn links_are_read_in_any_field_but_are_no_solutions() {
    let link = |grid: &str| format!("https://example.org/7/#{grid}");
    assert_reads(
        &format!("Saved links\n{}\n{} a hard one\n", link("{P}"), link("{C}")),
        2,
        &["row-conflict@3"],
    );
    assert_reads(
        &format!("{}\n{1}\n{1}\n", link("..925"), link("{P}")),
        3,
        &["bad-length@1"],
    );
    assert_reads(
        &format!("id,url\n1,{}\n", link("{C}")),
        1,
        &["row-conflict@2"],
    );
    assert_reads(&format!("url,cells\n{},{{P}}\n", link("{P}")), 1, &[]);
    assert_reads(&format!("{{P}} {}\n", link("{P}")), 1, &[]);
    assert_ne!(
        check(&["--strict"], "https://example.org/?a={P}&b={C}\n").status,
        0
    );
}

#[test]
fn a_game_id_gives_its_boxes() {
    // The two ones share a box that is wider than tall.
    assert_reads("2x3:1g1za\n", 1, &["box-conflict@1"]);
    assert_reads("3x2:1g1za\n", 1, &[]);
    assert_reads("3x2:1g1za\n3x2:1g1za\n2x3:1g2za\n", 3, &["bad-record@3"]);
    assert_reads(
        "https://example.org/solo.html#2x2%3A1a1m\n",
        1,
        &["row-conflict@1"],
    );
}

#[test]
fn placed_digits_of_a_library_line_are_checked() {
    let line = |grid: &str| format!(":0000:x:{}:::\n", grid.replacen('2', "+2", 1));
    assert_reads(
        &format!("# singles\n{}{}", line(PUZZLE), line(CONFLICT)),
        2,
        &["row-conflict@3"],
    );
}

#[test]
fn anything_may_stand_below_a_single_grid_but_a_second_one() {
    let grid = rows(PUZZLE, str::to_owned).concat();
    for footer in [
        "Made by Some Program\nVersion 1.0",
        "\n10498151123456789012345678901abc  grid.txt",
        "CRC 1a2b3c4d",
    ] {
        assert_eq!(
            check(&["--strict"], &format!("Daily\n{grid}{footer}\n")).status,
            0,
            "{footer}"
        );
    }
    assert_reads(&format!("Grid 1\n{grid}Grid 2\n"), 2, &["bad-length@11"]);
    assert_ne!(check(&["--strict"], &format!("{grid}\n639\n")).status, 0);
}

#[test]
fn a_first_line_that_equals_the_order_is_no_count() {
    let outcome = check(&[], "9\n{P}\n{O}\n");
    assert!(outcome.status == 0 && outcome.stdout.contains("taken for the order"));
    assert_eq!(
        check(&["--strict"], &format!("9\n{}", "{P}\n".repeat(9))).status,
        0
    );
    assert_eq!(check(&[], "8\n{P}\n{O}\n").status, 1);
}

#[test]
fn a_board_may_stand_under_a_title_row() {
    let board = rows(CONFLICT, |row| {
        row.chars()
            .map(String::from)
            .collect::<Vec<_>>()
            .join(",")
            .replace('.', "")
    })
    .concat();
    assert_reads(
        &format!("Week,12,,2026,,,,,\n,,,,,,,,\n{board}"),
        1,
        &["row-conflict@3"],
    );
}

#[test]
fn a_backslash_escapes_a_quote_only_where_that_cannot_end_the_field() {
    assert_reads(
        "path,puzzle\n\"C:\\\",{P}\n\"{\\\"a\\\",\\\"b\\\"}\",{C}\n",
        2,
        &["row-conflict@3"],
    );
}

#[test]
fn candidates_are_named() {
    let cell = |mark: char| {
        if mark == '.' {
            "137".to_owned()
        } else {
            mark.to_string()
        }
    };
    let row = |row: &str| row.chars().map(cell).collect::<Vec<_>>().join(" ");
    for text in [
        rows(PUZZLE, row).concat(),
        format!("id,puzzle\n1,{}\n", row(PUZZLE)),
    ] {
        check(&[], &text).assert_error("grids of candidates");
    }
}

#[test]
fn mixed_sizes_are_each_checked_at_their_own() {
    let block = |grid: &str| {
        let rows = grid.as_bytes().chunks(grid.len().isqrt());
        rows.map(|row| format!("{}\n", str::from_utf8(row).unwrap()))
            .collect::<String>()
    };
    let clash = SMALL.replacen('.', "1", 2).replacen("111", "1.1", 1);
    let grids = [PUZZLE, SMALL, SIX, &clash, PUZZLE, PUZZLE];
    for (text, line) in [
        (grids.join("\n"), 4),
        (format!("id,puzzle\n1,{}", grids.join("\n1,")), 5),
        (
            grids
                .map(|grid| format!("{{\"puzzle\": \"{grid}\"}}\n"))
                .concat(),
            4,
        ),
        (grids.map(block).join("\n"), 23),
        (
            grids
                .map(|grid| format!("{}\n{}", grid.len().isqrt(), block(grid)))
                .concat(),
            24,
        ),
    ] {
        let outcome = check(&["--size", "mixed", "--strict"], &text);
        assert_eq!(
            outcome.findings(),
            [format!("row-conflict@{line}")],
            "{text}"
        );
        assert_eq!(outcome.json()["totals"]["records"], 6);
        assert!(check(&[], &text).stdout.contains("--size mixed"), "{text}");
    }
    let stated = format!("size,puzzle\n9,{{P}}\n4x4,{SMALL}\n9,{SIX}\n");
    assert_eq!(
        check(&["--size", "mixed"], &stated).findings(),
        ["bad-length@4"]
    );
    let repeats = [SMALL, PUZZLE, SIX, SMALL, PUZZLE].join("\n");
    assert_eq!(
        check(&["--size", "mixed", "--duplicates"], &repeats).findings(),
        ["duplicate@4", "duplicate@5"]
    );
}

#[test]
fn lost_zeros_are_restored_only_when_asked() {
    let number = PUZZLE.replace('.', "0");
    let folder = Folder::with(&[(
        "a.csv",
        &format!("puzzle,solution\n{number},{{S}}\n{},{{S}}\n", &number[2..]),
    )]);
    let plain = folder.run("check a.csv");
    assert!(plain.status == 1 && plain.stdout.contains("--restore-zeros"));
    let restored = folder.run("check --restore-zeros a.csv");
    assert!(
        restored.status == 0
            && restored
                .stdout
                .contains("restored the leading zeros of 1 puzzle")
    );
}

#[test]
fn game_ids_of_several_orders_have_their_own_boxes() {
    // The two 1s share a box of 2×3 cells, but none of 3×2.
    let outcome = check(
        &["--size", "mixed"],
        "2x2:1o\n2x2:2o\n3x2:1g1za\n3x2:1l1v\n2x2:3o\n",
    );
    assert_eq!(outcome.findings(), ["box-conflict@4"]);
}
