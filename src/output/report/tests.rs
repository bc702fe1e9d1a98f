//! `SNAPSHOTS=overwrite cargo test --lib report` rewrites the snapshots.

use crate::support::error::Error;
use snapbox::Data;
use std::path::Path;

use super::examples::{self, HOSTILE};
use super::*;
use crate::finding::{Code, Entry, WarningCode};
use crate::grid::Shape;
use crate::output::Scores;
use crate::support::escape::printable;

fn styled(report: &Report, format: Format, style: Style) -> String {
    let mut out = Vec::new();
    write(report, format, style, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn plain(report: &Report, format: Format) -> String {
    styled(report, format, Style::default())
}

#[track_caller]
fn assert_snapshot(name: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("src/output/report/snapshots")
        .join(name);
    let text = text
        .replace(env!("CARGO_PKG_VERSION"), "VERSION")
        .replace(include_str!("html/page.css"), "STYLES\n");
    snapbox::assert_data_eq!(
        text,
        Data::read_from(&path, Some(snapbox::data::DataFormat::Text)).raw()
    );
}

#[test]
fn every_format_matches_its_snapshots() {
    for &format in Format::ALL {
        assert_snapshot(
            &format!("clean.{format}"),
            &plain(&examples::clean(), format),
        );
        assert_snapshot(
            &format!("faulty.{format}"),
            &plain(&examples::faulty(), format),
        );
    }
    for format in [Format::Text, Format::Json, Format::Markdown, Format::Html] {
        assert_snapshot(
            &format!("rated.{format}"),
            &plain(&examples::rated(), format),
        );
    }
}

#[test]
fn grids_are_marked_with_colour_and_without() {
    let style = Style {
        draw_grids: true,
        quiet: true,
        ..Style::default()
    };
    let drawn = styled(&examples::faulty(), Format::Text, style);
    assert_snapshot("drawn.text", &drawn);

    for quiet in [true, false] {
        let [uncoloured, coloured] = [false, true].map(|color| {
            styled(
                &examples::faulty(),
                Format::Text,
                Style {
                    color,
                    quiet,
                    ..style
                },
            )
        });
        assert!(coloured.contains("\x1b[1;31m[1]\x1b[0m"));
        let sequences = ["0", "1", "2", "1;31", "1;32", "1;33"].map(|ink| format!("\x1b[{ink}m"));
        let stripped = sequences
            .iter()
            .fold(coloured, |text, ink| text.replace(ink, ""));
        assert_eq!(stripped, uncoloured);
    }
}

#[test]
fn variants_are_drawn_with_their_regions_cages_and_extra_units() {
    let record = r#"{"puzzle": "14.............1", "regions": "ABBBAABCADCCDDDC", "variant": "X",
        "cages": [{"sum": 3, "cells": [0, 1]}, {"sum": 10, "cells": [8, 12, 13, 14]}]}"#;
    let report = crate::Checker::new()
        .check_bytes(record.as_bytes())
        .unwrap();
    let style = Style {
        draw_grids: true,
        quiet: true,
        ..Style::default()
    };
    assert_snapshot("variant.text", &styled(&report, Format::Text, style));
    let page = plain(&report, Format::Html);
    let figure = page.find("<figure").unwrap()..page.find("</figure>").unwrap();
    assert_snapshot("variant.html", &page[figure]);
}

#[test]
fn quiet_text_is_empty_for_a_pass_alone() {
    let quiet = Style {
        quiet: true,
        ..Style::default()
    };
    let mut report = examples::clean();
    assert_eq!(styled(&report, Format::Text, quiet), "");
    examples::add(&mut report, 0, Entry::new(Code::BadLength, "80 cells"));
    assert_eq!(
        styled(&report, Format::Text, quiet),
        "clean.txt:1202: bad-length: 80 cells\n"
    );
}

#[test]
fn no_format_makes_a_failure_look_like_a_pass() {
    let mut reports = [(); 3].map(|()| examples::clean());
    examples::add(&mut reports[0], 0, Entry::new(Code::BadLength, "80 cells"));
    reports[1].errors.push(Error::Interrupted);
    reports[2].stopped_early = true;
    reports[2].files.last_mut().unwrap().is_cut_short = true;
    let signs = [
        (
            Format::Text,
            ["not listed", "error: interrupted", "stopped early"],
        ),
        (Format::Json, ["\"passed\": false"; 3]),
        (
            Format::Csv,
            [",omitted,", ",error,,interrupted", ",stopped-early,"],
        ),
        (Format::Junit, ["<failure ", "<error ", "<error "]),
        (Format::Github, ["::error "; 3]),
        (
            Format::Markdown,
            ["**Failed", "** interrupted", "**Could not finish"],
        ),
        (
            Format::Html,
            ["<h1>Failed", ">interrupted<", "<h1>Could not finish"],
        ),
    ];
    assert_eq!(signs.map(|(format, _)| format), Format::ALL);
    for (format, signs) in signs {
        for quiet in [false, true] {
            let style = Style {
                quiet,
                max_findings: Some(0),
                ..Style::default()
            };
            for (report, sign) in reports.iter().zip(signs) {
                let text = styled(report, format, style);
                assert!(text.contains(sign) && !text.contains("Passed"), "{text}");
                assert!(!styled(&examples::clean(), format, style).contains(sign));
            }
        }
    }
}

/// A pass with many warnings of one code, and a last one of another.
fn warned(count: u64) -> Report {
    let warning = |line| {
        let code = match line < count {
            true => WarningCode::UncheckedGrids,
            false => WarningCode::ChangedFile,
        };
        examples::warning("clean.txt", Some(line), code, "beware")
    };
    let warnings = (1..=count).map(warning).collect();
    Report {
        warnings,
        ..examples::clean()
    }
}

#[test]
fn a_pass_with_warnings_says_so_and_fails_nothing() {
    let report = warned(2);
    for format in [Format::Text, Format::Github, Format::Markdown, Format::Html] {
        let text = plain(&report, format);
        assert!(text.contains("Passed"), "{text}");
        assert!(
            text.contains("no findings in 1,200 records; 2 warnings"),
            "{text}"
        );
    }
    assert!(!plain(&report, Format::Github).contains("::error"));
    let xml = plain(&report, Format::Junit);
    assert!(
        xml.contains(r#"tests="1" failures="0" errors="0""#),
        "{xml}"
    );
}

#[test]
fn warnings_change_neither_quiet_text_nor_csv() {
    let quiet = Style {
        quiet: true,
        ..Style::default()
    };
    for mut report in [warned(2), examples::faulty()] {
        let written = |report: &Report| {
            [
                styled(report, Format::Text, quiet),
                plain(report, Format::Csv),
            ]
        };
        let with_warnings = written(&report);
        report.warnings.clear();
        assert_eq!(with_warnings, written(&report));
    }
}

#[test]
fn json_lists_thousands_of_warnings_and_the_others_count_them() {
    let report = warned(5000);
    assert_eq!(plain(&report, Format::Json).matches("beware").count(), 5000);
    for (format, listed) in [
        (Format::Text, 40),
        (Format::Junit, 40),
        (Format::Github, 100),
        (Format::Markdown, 100),
        (Format::Html, 1000),
    ] {
        let text = plain(&report, format);
        assert_eq!(text.matches("beware").count() as u64, listed, "{format}");
        let [rest, alike] = [5000 - listed, 4999 - listed].map(words::number);
        let rest = format!("{rest} more warnings ({alike} unchecked-grids, 1 changed-file)");
        assert!(text.contains(&rest), "{text}");
    }
}

#[test]
fn scores_show_their_warnings() {
    let mut figures = Scores::default();
    assert_eq!(scores::to_json(&figures)["warnings"], serde_json::json!([]));
    figures.overall.tally = examples::faulty().files[0].tally.clone();
    figures.groups = Some(vec![("easy\x1b".into(), Default::default())]);
    figures.warnings = examples::faulty().warnings;
    let report: serde_json::Value =
        serde_json::from_str(&plain(&examples::faulty(), Format::Json)).unwrap();
    assert_eq!(scores::to_json(&figures)["warnings"], report["warnings"]);
    let mut text = Vec::new();
    scores::write_text(&figures, &mut text).unwrap();
    assert_snapshot("scores.text", str::from_utf8(&text).unwrap());
}

#[test]
fn csv_quotes_formulas_and_whatever_a_spreadsheet_splits_at() {
    for (message, field) in [
        ("it's plain", "it's plain"),
        ("-", "-"),
        ("-1", r#""'-1""#),
        (" @a", r#""' @a""#),
        ("a;b", r#""a;b""#),
        ("a,b", r#""a,b""#),
        ("a\"b", r#""a""b""#),
        ("a\rb", r"a\x0Db"),
    ] {
        // Enough rows to fill the writer's buffer.
        let mut report = examples::clean();
        for _ in 0..3000 {
            examples::add(&mut report, 0, Entry::new(Code::BadLength, message));
        }
        let ending = format!(",bad-length,,{field},,,\n");
        assert_eq!(plain(&report, Format::Csv).matches(&ending).count(), 3000);
    }
}

#[test]
fn no_format_lets_control_characters_through() {
    for &format in Format::ALL {
        let style = Style {
            draw_grids: true,
            ..Style::default()
        };
        for line in styled(&examples::faulty(), format, style).lines() {
            assert_eq!(printable(line), line, "{format}");
            assert!(!line.starts_with("::x"), "{format}");
        }
    }
}

#[test]
fn parsers_read_hostile_text_back() {
    let report = examples::faulty();
    let json: serde_json::Value = serde_json::from_str(&plain(&report, Format::Json)).unwrap();
    assert_eq!(json["findings"][4]["message"], HOSTILE);
    assert_eq!(json["groups"][1]["value"], HOSTILE);
    assert_eq!(json["warnings"][1]["message"], HOSTILE);

    let table = plain(&report, Format::Csv);
    let rows = ::csv::Reader::from_reader(table.as_bytes()).into_records();
    let rows: Vec<_> = rows.map(Result::unwrap).collect();
    let guarded = format!("'{}", printable(HOSTILE));
    assert_eq!([&rows[4][0], &rows[4][5]], [&guarded; 2]);

    let xml = plain(&report, Format::Junit);
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let named = |name| {
        xml.descendants()
            .filter(move |node| node.has_tag_name(name))
    };
    assert_eq!(
        named("failure").nth(4).unwrap().attribute("message"),
        Some(&*printable(HOSTILE))
    );
    for (element, figure) in [
        ("testcase", "tests"),
        ("failure", "failures"),
        ("error", "errors"),
    ] {
        let count = named(element).count().to_string();
        assert_eq!(xml.root_element().attribute(figure), Some(&*count));
    }
}

#[test]
fn thousands_of_files_make_a_short_text_that_shows_the_faulty_one() {
    let files = (0..5000).map(|index| {
        examples::file(
            &format!("{index}.sdk"),
            Some(Shape::CLASSIC),
            1,
            &[&format!("title {index}")],
        )
    });
    let mut report = examples::of_files(files.collect());
    examples::add(&mut report, 4321, Entry::new(Code::BadLength, "80 cells"));
    let text = report.to_string();
    assert!(text.lines().count() < 150, "{text}");
    assert!(text.contains("failed  4321.sdk\n"), "{text}");
    assert!(
        text.contains("4,960  4,960        0          0  passed  (4,960 other files)"),
        "{text}"
    );
}

#[test]
fn markdown_fits_in_a_job_summary_and_says_what_is_left_out() {
    let mut report = examples::clean();
    for _ in 0..5000 {
        examples::add(&mut report, 0, Entry::new(Code::BadLength, "<".repeat(100)));
    }
    let text = plain(&report, Format::Markdown);
    let rest = 5000 - text.matches("| clean.txt:").count() as u64;
    assert!((900_000..1 << 20).contains(&text.len()));
    assert!(text.contains(&format!("\n{} findings not listed", words::number(rest))));

    report.files[0].notes.push("x".repeat(2 << 20));
    let text = plain(&report, Format::Markdown);
    assert!(text.len() < 1 << 20 && text.contains("**Failed") && text.contains("does not fit"));
}

#[test]
fn a_failed_write_is_an_error() {
    for &format in Format::ALL {
        assert!(
            examples::clean().write(format, &mut [0; 10][..]).is_err(),
            "{format}"
        );
    }
}

#[test]
fn the_extension_names_the_format() {
    assert_eq!(
        Format::of_path(Path::new("out/a.b.XML")).unwrap(),
        Format::Junit
    );
    for name in ["report", "report.pdf", "json"] {
        assert!(
            Format::of_path(Path::new(name))
                .unwrap_err()
                .to_string()
                .contains(name)
        );
    }
}

#[test]
fn the_schema_names_every_code() {
    let schema = include_str!("../../../docs/report.schema.json");
    let schema: serde_json::Value = serde_json::from_str(schema).unwrap();
    let names: Vec<_> = Code::ALL.iter().map(|code| code.name()).collect();
    assert_eq!(schema["$defs"]["code"]["enum"], serde_json::json!(names));
    let names: Vec<_> = WarningCode::ALL.iter().map(|code| code.name()).collect();
    assert_eq!(
        schema["$defs"]["warning-code"]["enum"],
        serde_json::json!(names)
    );
}

#[test]
fn threads_write_a_long_list_as_one_thread_does() {
    let text: String = (0..3000)
        .map(|line| ["1..134..2.4.....\n", "1...34..2.4....1\n", "1...\n"][line % 7 % 3])
        .collect();
    let checker = crate::Checker::new().size(4).max_findings(u64::MAX);
    let mut report = checker.check_bytes(text.repeat(2).as_bytes()).unwrap();
    let records: Vec<_> = report
        .findings()
        .map(|finding| finding.unwrap().record())
        .collect();
    assert!(records.len() as u64 == report.tally.finding_count() && records.is_sorted());
    for &format in Format::ALL {
        let [one, three] = [1, 3].map(|threads| {
            let (style, mut text) = (
                Style::plain(format, Some(super::FEW_FINDINGS + 7)),
                Vec::new(),
            );
            report.run.threads = threads;
            super::write(&report, format, style, &mut text).unwrap();
            let text = String::from_utf8(text).unwrap();
            Vec::from_iter(
                text.lines()
                    .filter(|line| !line.contains("thread"))
                    .map(str::to_owned),
            )
        });
        assert!(
            one == three && one.len() as u64 > super::FEW_FINDINGS,
            "{format}"
        );
    }
}
