//! XML.

use serde_json::json;

use super::{saved_game, summary};
use crate::samples::{CONFLICT, Folder, PUZZLE, assert_reads, check, fill, rows};

fn warnings(template: &str) -> usize {
    summary(&Folder::with(&[("in", template)]), "check in").2
}

#[test]
fn both_versions_of_opensudoku() {
    assert_reads(
        "<?xml version=\"1.0\"?>\n<opensudoku>\n<name>A &amp; B & C&nbsp;</name>\n\
         <game data=\"{P}\"/>\n<game data='{C}'></game>\n<game/>\n</opensudoku>",
        3,
        &["row-conflict@5", "bad-record@6"],
    );
    let game = |puzzle| {
        format!(
            "<game state=\"0\" data=\"{}\"/>",
            saved_game(puzzle).replace('\n', "&#10;")
        )
    };
    let export = format!(
        "<opensudoku\n version=\"2\"><folder name=\"Easy\">{}</folder>\n<folder name=\"Hard\">{}</folder></opensudoku>",
        game(PUZZLE),
        game(CONFLICT)
    );
    assert_reads(&export, 2, &["row-conflict@3"]);
    assert_eq!(warnings(&export), 0);
    let report = check(&["--group-by", "@key"], &export).stdout;
    assert!(
        report.contains("\"Easy\"") && report.contains("\"Hard\""),
        "{report}"
    );
}

#[test]
fn a_solution_is_paired_wherever_it_stands_in_the_record() {
    for record in [
        "<p solution='{S}' grid='{C}'/>",
        "<p solution='{S}'><![CDATA[{C}]]></p>",
        "<p id='1'><solution>{S}</solution><x:puzzle xmlns:x='u'>\n{C}\n</x:puzzle></p>",
        "<p><start data='{C}'/><end data='{S}'/></p>",
        "<p><grid type='solution'>{S}</grid><grid type='puzzle'>{C}</grid></p>",
        "<p><puzzle><a><b>{C}</b></a></puzzle><solution><a><b>{S}</b></a></solution></p>",
        "<row><field name='puzzle'>{C}</field><field name='solution'>{S}</field></row>",
        "<dict><key>solution</key><string>{S}</string><key>puzzle</key><string>{C}</string></dict>",
    ] {
        for (start, count, end) in [
            ("", 1, ""),
            ("<dict>", 1, "</dict>"),
            ("<dict><a>", 5, "</a></dict>"),
        ] {
            let report = check(&[], &[start, &record.repeat(count), end].concat()).json();
            assert_eq!(
                (&report["counts"], &report["warnings"]),
                (
                    &json!({"row-conflict": count, "solution-mismatch": count}),
                    &json!([])
                ),
                "{start}{record}"
            );
        }
    }
}

#[test]
fn rows_and_cells_are_joined_only_in_their_order() {
    let cells = |grid: &str, cell: fn(usize, char) -> String| {
        String::from_iter(
            grid.chars()
                .enumerate()
                .map(|(index, mark)| cell(index, mark)),
        )
    };
    let plain = |_, mark: char| format!("<cell>{}</cell>", mark.to_string().replace('.', ""));
    for grid in [
        rows(CONFLICT, |row| format!("<row>{row}</row>")).concat(),
        rows(CONFLICT, |row| format!("{row}<br/>")).concat(),
        rows(CONFLICT, |row| format!("<row>{}</row>", cells(row, plain))).concat(),
        cells(CONFLICT, |index, mark| {
            format!(
                "<cell col='{}' row='{}' value='{mark}'/>",
                index % 9,
                index / 9
            )
        }),
    ] {
        assert_reads(
            &format!("<all><sudoku>{grid}</sudoku></all>"),
            1,
            &["row-conflict@1"],
        );
    }
    for grid in [
        cells(PUZZLE, |index, mark| {
            format!("<cell box='{}'>{mark}</cell>", index / 9)
        }),
        cells(PUZZLE, |index, mark| {
            format!("<cell index='{}'>{mark}</cell>", index * 2 % 81)
        }),
    ] {
        check(&[], &format!("<sudoku>{grid}</sudoku>")).assert_error("whole grids");
    }
}

#[test]
fn nothing_outside_the_records_is_dropped_in_silence() {
    let games = "<game data='{P}'/>".repeat(1100);
    for other in [
        "<gam data='{C}'/>",
        "<game data='{P}' solution='{S}'/>",
        "<game data='{P}'><game data='{C}'/></game>",
        "<game data='{P}' variant='mystery'/>",
        "<solutions><game data='{S}'/></solutions>",
        "<!-- <game data='{C}'/> -->",
        "{C}",
        &format!(
            "<more>{}</more>",
            rows(CONFLICT, |row| format!("<row>{row}</row>")).concat()
        ),
    ] {
        assert_eq!(
            warnings(&format!("<all>{games}{other}</all>")),
            1,
            "{other}"
        );
    }
    assert_eq!(warnings(&format!("<all>{games}</all>{{C}}")), 1);
}

#[test]
fn an_apps_captions_are_no_records() {
    assert_reads(
        "<resources><string-array name='levels'><item>Easy</item></string-array>\n\
         <string-array name='easy'><item>{P}</item><item>{O}</item>\n<item>{P}1</item></string-array></resources>",
        3,
        &["bad-length@3"],
    );
}

#[test]
fn a_damaged_resource_is_no_caption() {
    for (damaged, finding) in [
        ("", "bad-record@1"),
        ("100000000008006403009724", "bad-length@1"),
    ] {
        let items = format!("<item>{damaged}</item>\n<item>{{P}}</item><item>{{O}}</item>");
        let text =
            format!("<resources><string-array name='easy'>{items}</string-array></resources>");
        assert_reads(
            &text.replace("{P}", &crate::samples::PUZZLE.replace('.', "0")),
            3,
            &[finding],
        );
    }
    let row = "<resources><item>639251748</item><item>{P}</item><item>{O}</item></resources>";
    assert_eq!(check(&["--strict"], row).status, 2);
}

#[test]
fn resources_that_are_named_for_solutions_are_no_puzzles() {
    let text = "<resources><string name='puzzle_1'>{P}</string><string name='puzzle_2'>{O}</string>\
                <string name='solution_1'>{S}</string><string name='solution_2'>{S}</string></resources>";
    let report = check(&[], text).json();
    assert_eq!(report["totals"]["records"], 2);
    assert_eq!(report["warnings"][0]["code"], "unchecked-grids");
}

#[test]
fn kept_records_are_a_document_in_utf_8() {
    let folder = Folder::with(&[]);
    let games = fill("' data='{P}'/><x:game data='{C}'/></x:all>");
    let start =
        b"<?xml version='1.0' encoding='ISO-8859-1'?><x:all xmlns:x='u'><x:game by='Ren\xE9";
    folder.write("in", [start, games.as_bytes()].concat());
    assert_eq!(folder.run("check in --keep kept").status, 1);
    assert_eq!(
        folder.read("kept"),
        fill("<x:all xmlns:x='u'>\n<x:game by='René' data='{P}'/>\n</x:all>\n")
    );
}

#[test]
fn no_entity_is_expanded() {
    let folder = Folder::with(&[("more", "<game data='{C}'/>")]);
    for (entity, usage) in [("SYSTEM 'more'", "&e;"), ("'{C}'", "<game data='&e;'/>")] {
        let text =
            format!("<!DOCTYPE all [<!ENTITY e {entity}>]><all><game data='{{P}}'/>{usage}</all>");
        folder.write("in", fill(&text));
        folder.run("check in").assert_error("not expanded");
    }
}

#[test]
fn no_part_of_a_document_passes() {
    let text = fill("<?xml version='1.0'?><all><game data='{P}'/><game data='{O}'/></all>");
    for length in (5..text.len())
        .step_by(13)
        .chain([text.len() - 6, text.len() - 1])
    {
        assert_eq!(check(&[], &text[..length]).status, 2, "{length}");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let after_a_game = |rest: String| check(&[], &format!("<all><game data='{{P}}'/>{rest}"));
    after_a_game("<a>".repeat(100)).assert_error("64 deep");
    after_a_game("text ".repeat(300_000)).assert_error("1 MiB");
    after_a_game(format!("<game>{}", "<a/>".repeat(300_000))).assert_error("1 MiB");
}

#[test]
fn other_markup_is_named() {
    let folder = Folder::with(&[("in", "{C}\n")]);
    folder.run("check in --report report.xml --report report.html");
    folder.run("check report.xml").assert_error("JUnit");
    folder.run("check report.html").assert_error("HTML");
    let drawing = "<svg><path m='1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1'/></svg>";
    check(&[], drawing).assert_error("no grids");
}
