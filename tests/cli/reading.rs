//! How odd and damaged inputs are read. `engine::tests` has the ordinary forms.

use crate::samples::{CONFLICT, PUZZLE, SOLUTION, assert_reads, check, fill, rows};
use crate::support::pipe;

#[test]
fn titles_stand_only_at_the_top() {
    assert_reads(&format!("{}{{P}}\n", "A title\n".repeat(10)), 1, &[]);
    assert_reads(
        &format!("{}{{P}}\n", "A title\n".repeat(11)),
        2,
        &["bad-length@11"],
    );
    assert_reads("{P}\nThe end\n", 2, &["bad-length@2"]);
    assert_reads(&format!("{}\n{{P}}\n", &PUZZLE[..13]), 2, &["bad-length@1"]);
    assert_reads("```text\n{P}\n\u{FEFF}{O}\n```\n\x1A", 2, &[]);
}

#[test]
fn a_stray_mark_is_not_the_files_blank() {
    assert_reads(
        &format!("{{S}}\nx{}\n{{S}}\n", &SOLUTION[1..]),
        3,
        &["bad-symbol@2"],
    );
    assert_reads(&format!("{}\n{{S}}\n", PUZZLE.replace('.', "x")), 2, &[]);
    assert_reads(&format!("{{P}}\né{}\n", &PUZZLE[1..]), 2, &["bad-symbol@2"]);
}

#[test]
fn one_extra_zero_does_not_turn_zeros_into_blanks() {
    let outcome = check(
        &["--kind", "latin"],
        &format!(
            "{}0023412340234013401240123\n",
            "0123412340234013401240123\n".repeat(5)
        ),
    );
    assert_eq!(outcome.findings(), ["row-conflict@6", "column-conflict@6"]);
}

#[test]
fn a_broken_row_costs_only_itself() {
    assert_reads(
        "name,puzzle\n\"open,{P}\nb,{C}\nc,{P}\n\"d\",{P}\n",
        4,
        &["bad-record@2", "row-conflict@3"],
    );
    assert_reads(
        "puzzle,name\n{P},\"open\n{C},b\n{P},close\"\n",
        3,
        &["bad-record@2", "row-conflict@3"],
    );
    assert_reads(
        "puzzle,solution\n{P},{S}\n{P},{S},{C},{S}\n{P}\n{P},{S}\n",
        4,
        &["bad-record@3", "solution-malformed@4"],
    );
    assert_reads(
        "id,puzzle\n1\n2,{P}\n#3,{C}\n# 4,{C}\nid,puzzle\n",
        3,
        &["bad-record@2", "row-conflict@4"],
    );
    assert_reads(
        "puzzle,solution\n#N/A,{S}\n{P},{S}\n,\n,\n,\n",
        2,
        &["bad-length@2"],
    );
    assert_reads(
        &format!("{{P}};{}639\n", "639.".repeat(26)),
        1,
        &["solution-malformed@1"],
    );
    let cells = PUZZLE.replace("", ",").replace('.', "0");
    assert_reads(
        &format!(
            "My puzzles{}\n{}\n",
            ",".repeat(80),
            cells.trim_matches(',')
        ),
        1,
        &[],
    );
    assert_reads(
        "{P},6.39E+80\n{P},6.39E+80\n",
        2,
        &["solution-malformed@1", "solution-malformed@2"],
    );
    assert_reads("puzzle,solution\n9.25E+78,{S}\n", 1, &["bad-length@2"]);
}

#[test]
fn a_broken_grid_shifts_no_later_one() {
    let ruled = |grid: &str| {
        rows(grid, |row| {
            format!("{}|{}|{}", &row[..3], &row[3..6], &row[6..])
        })
        .chunks(3)
        .map(<[_]>::concat)
        .collect::<Vec<_>>()
    };
    let (good, bad) = (ruled(PUZZLE), ruled(CONFLICT));
    let short = [&good[0], &good[1][12..], &good[2]];
    assert_reads(
        &[short.join("---+---+---\n"), bad.join("---+---+---\n")].join("\n"),
        2,
        &["bad-length@1", "row-conflict@12"],
    );
    assert_reads(
        &[short.join("\n"), bad.join("\n")].join("\n"),
        2,
        &["bad-length@1", "row-conflict@12"],
    );
    let plain = rows(PUZZLE, str::to_owned);
    assert_reads(
        &format!("{}{}\n{}", plain.concat(), plain[0], plain.concat()),
        2,
        &["bad-length@1"],
    );
    assert_reads(
        &format!("{}{}", plain.concat(), plain[..5].concat()),
        2,
        &["bad-length@10"],
    );
    assert_reads(
        &format!("Grid 1\n{}Grid 2\n", plain.concat()),
        2,
        &["bad-length@11"],
    );
    assert_reads(&format!("#Aauthor\n[Puzzle]\n{}", plain.concat()), 1, &[]);
}

#[test]
fn a_broken_json_record_costs_only_itself() {
    assert_reads(
        "[\n {\"puzzle\": \"{P}\",\n {\"puzzle\": \"{C}\"},\n {\"puzzle\": null}\n]",
        3,
        &["bad-record@2", "row-conflict@3", "bad-record@4"],
    );
    assert_reads(
        "{\"puzzle\": \"{P}\", \"rating\": NaN}\n{\"puzzle\": \"{P}\", \"puzzle\": \"{C}\"}\n",
        2,
        &["bad-record@2"],
    );
    let deep = format!(
        "{{\"puzzle\": \"{{P}}\", \"x\": {}{}}}",
        "[".repeat(100_000),
        "]".repeat(100_000)
    );
    assert_reads(
        &format!("{{\"puzzle\": \"{{P}}\"}}\n{deep}\n{{\"puzzle\": \"{{C}}\"}}\n"),
        3,
        &["bad-record@2", "row-conflict@3"],
    );
    assert_reads(
        &format!("[{deep}, {{\"puzzle\": \"{{C}}\"}}]"),
        2,
        &["bad-record@1", "row-conflict@1"],
    );
}

#[test]
fn json_is_never_read_in_part() {
    check(&[], "[{\"puzzle\": \"{P}\"}, {\"puzzle\": \"{P}\"}").assert_error("cut off");
    let splits = "{\"train\": [\"{P}\", \"{O}\"], \"test\": [\"{C}\", \"{P}\"]}";
    assert_reads(splits, 4, &["row-conflict@1"]);
    let columns = "{\"puzzle\": {\"0\": \"{P}\", \"1\": \"{O}\", \"2\": \"{C}\"}}";
    assert_reads(columns, 3, &["row-conflict@1"]);
}

#[test]
fn an_overlong_record_is_one_finding() {
    let long = "1".repeat(5 << 20);
    assert_reads(
        &format!("{long}\r\n{{C}}\n"),
        2,
        &["bad-length@1", "row-conflict@2"],
    );
    assert_reads(
        &format!("puzzle,note\n{{P}},a\n{{P}},{long}\n{{C}},b\n"),
        3,
        &["bad-record@3", "row-conflict@4"],
    );
    assert_reads(
        &format!("[\"{{P}}\",\n\"{long}\",\n\"{{C}}\"]"),
        3,
        &["bad-record@2", "row-conflict@3"],
    );
    assert_eq!(
        check(&[], &"{P}".repeat(70_000)).json()["totals"]["valid"],
        70_000
    );
}

#[test]
fn forms_that_are_not_read_are_named() {
    let noise: Vec<u8> = (0..5000_u32)
        .map(|index| (index.wrapping_mul(2_654_435_761) >> 13) as u8)
        .collect();
    pipe(&["check"], noise).assert_error("binary");
    pipe(&["check"], b"\xFD7zXZ\0rest").assert_error("xz -dc");
    pipe(&["check"], fill("<!DOCTYPE html>\n<pre>{P}</pre>\n")).assert_error("HTML");
}

#[test]
fn a_damaged_first_record_is_no_title_or_header() {
    assert_reads("null\n\"{P}\"\n\"{P}\"\n", 3, &["bad-record@1"]);
    assert_reads("puzzle\n\"\"\n{P}\n", 2, &["bad-length@2"]);
    assert_reads("NA,NA\n{P},{S}\n", 2, &["bad-length@1"]);
    assert_reads(
        "1,1,0,0,0,0,0,0,0,0,0,0,0,0,0\n1,2,3,4,3,4,1,2,2,1,4,3,4,3,2,1\n",
        2,
        &["bad-length@1"],
    );
    assert_eq!(
        check(
            &["--allow-empty"],
            &rows(PUZZLE, str::to_owned)[..4].concat()
        )
        .status,
        1
    );
    assert_eq!(
        check(&["--kind", "latin"], "1 1 1 2 2 2 3 3 3\n").findings(),
        ["row-conflict@1"]
    );
}

#[test]
fn a_damaged_grid_is_no_title() {
    let good = rows(PUZZLE, str::to_owned).concat();
    let sparse = "1________\n".repeat(9);
    assert_reads(
        &format!("{good}\n{good}\n{good}\n{sparse}"),
        4,
        &["bad-symbol@31"],
    );
    assert_reads(&format!("{good}\n{good}\n6392517"), 3, &["bad-length@21"]);
    // Below a single grid, it may be a checksum.
    assert!(
        check(&[], &format!("{good}\n6392517"))
            .stdout
            .contains("unchecked-grids")
    );
    assert_reads(
        &format!("{good}\n1134\n3412\n2143\n4321\n\n{good}"),
        3,
        &["bad-length@11"],
    );
    assert_reads(
        &format!("{good}\n{{C}} rated hard by the author of this\n\n{good}"),
        3,
        &["bad-length@11"],
    );
}

#[test]
fn a_table_loses_neither_rows_nor_solutions() {
    assert_reads(
        "puzzle,solution\n{P},\n{P},\n",
        2,
        &["solution-malformed@2", "solution-malformed@3"],
    );
    assert_reads(
        "puzzle,note\n{P},\"a\n{C},5\"\n",
        2,
        &["bad-record@2", "row-conflict@3"],
    );
    assert_reads(
        &format!(
            "puzzle,solution\n{{P}},{{S}}\n#{},{{S}}\n#{{C}},{{S}}\n",
            &PUZZLE[1..]
        ),
        2,
        &["bad-symbol@3"],
    );
}

#[test]
fn what_other_programs_write_is_read() {
    assert_reads("puzzle,solution\n1,{P},{S}\n2,{P},{S}\n", 2, &[]);
    assert_reads(",0\n0,{P}\n1,{C}\n", 2, &["row-conflict@3"]);
    assert_reads(
        "{P}\nNumber of Givens: 32\nDifficulty: Easy\n1 puzzle generated in 0.01 seconds.\n",
        1,
        &[],
    );
    let savetxt = |grid: &str| {
        grid.replace('.', "0")
            .chars()
            .map(|digit| format!("{digit}.000000000000000000e+00"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_reads(
        &format!("{}\n{}\n", savetxt(PUZZLE), savetxt(CONFLICT)),
        2,
        &["row-conflict@2"],
    );
}
