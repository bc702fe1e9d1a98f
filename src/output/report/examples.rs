//! Reports made by hand, so that the snapshots change with the formats alone.

use crate::finding::{
    Code, Codes, Drawing, Entry, Place, Rearrangement, Role, Warning, WarningCode,
};
use crate::grid::{Kind, Shape};
use crate::output::{FileReport, FindingList, Group, MatchFigures, Report, RunFigures, Tally};
use crate::rate::Rating;
use crate::settings::Ignored;
use crate::support::error::Error;

/// Means something to a spreadsheet, a terminal, a workflow, XML, HTML and Markdown.
pub const HOSTILE: &str =
    "=1+1,\"<b>&amp;]]>|`*_[a](http://b)%0A\\\n::x\x1b[2J\u{9b}\u{202e}\u{ffff}é";

pub fn file(path: &str, shape: Option<Shape>, valid: u64, notes: &[&str]) -> FileReport {
    let mut tally = Tally::default();
    tally.add_records(Codes::NONE, valid);
    let notes = notes.iter().map(|&note| note.into()).collect();
    FileReport {
        has_regions: false,
        is_cut_short: false,
        path: path.into(),
        format: "lines",
        shape,
        tally,
        notes,
    }
}

pub fn of_files(files: Vec<FileReport>) -> Report {
    let mut tally = Tally::default();
    files.iter().for_each(|file| tally.merge(&file.tally));
    Report {
        is_rated: false,
        checks: vec!["rules"],
        tally,
        clues: [].into(),
        files,
        groups: None,
        matching: None,
        fingerprint: None,
        parts: None,
        corpora: Vec::new(),
        settings: Default::default(),
        findings: FindingList::default(),
        stopped_early: false,
        ignored: Ignored::default(),
        notes: Vec::new(),
        warnings: Vec::new(),
        errors: Vec::new(),
        run: RunFigures {
            backend: "scalar".parse().unwrap(),
            threads: 2,
            bytes: 98_400,
            seconds: 0.0025,
        },
    }
}

pub fn clean() -> Report {
    let mut report = of_files(vec![file(
        "clean.txt",
        Some(Shape::CLASSIC),
        1200,
        &["blank is 0"],
    )]);
    report.clues = [(23, 300), (24, 899), (26, 1)].into();
    report
}

pub fn warning(path: &str, line: Option<u64>, code: WarningCode, message: &str) -> Warning {
    Warning {
        path: path.into(),
        line,
        code,
        message: message.into(),
    }
}

/// Adds a record with one finding to a file.
pub fn add(report: &mut Report, file: usize, mut entry: Entry) {
    let file = &mut report.files[file];
    file.tally.add_records(entry.code().into(), 1);
    report.tally.add_records(entry.code().into(), 1);
    let record = file.tally.totals.records;
    entry.place = Place {
        path: file.path.clone(),
        line: (file.format != "npy").then_some(record + 1),
        record: Some(record),
    };
    report.findings.push(&entry).unwrap();
}

fn small(role: Role, line: &str, marked: &[usize]) -> Drawing {
    Drawing {
        figures: None,
        role,
        order: 4,
        box_size: Some((2, 2)),
        line: line.into(),
        marked: marked.into(),
    }
}

/// Has a little of everything that a report can hold.
pub fn faulty() -> Report {
    let four = Shape::sudoku(2, 2).unwrap();
    let mut report = of_files(vec![
        file("a.txt", Some(four), 1000, &["blank is 0"]),
        file("b.txt", Some(four), 5, &["blank is 0"]),
        file("latin.npy", Shape::new(Kind::Latin, 2).ok(), 1, &[]),
        file(HOSTILE, Some(four), 0, &[HOSTILE, "1. Title"]),
        file("empty.txt", None, 0, &[]),
    ]);
    report.files[2].format = "npy";

    let mut conflict =
        Entry::new(Code::RowConflict, "1 is at r1c1 and r1c4").with_cells(four, &[0, 3]);
    conflict.drawings = vec![small(Role::Puzzle, "1..1.3.......2..", &[0, 3])];
    let mut ambiguous =
        Entry::new(Code::MultipleSolutions, "two solutions differ").with_cells(four, &[0, 1, 8, 9]);
    ambiguous.drawings = ["1234341221434321", "2134341212434321"]
        .map(|line| small(Role::Solution, line, &[0, 1, 8, 9]))
        .into();
    let mut twin = Entry::new(Code::Isomorph, "isomorphic to a.txt:2");
    twin.other = Some(Box::new(Place {
        path: "a.txt".into(),
        line: Some(2),
        record: Some(1),
    }));
    twin.transformation = Some(Box::new(Rearrangement {
        conjugate: None,
        transposed: true,
        rows: vec![2, 1, 3, 4],
        columns: vec![1, 2, 3, 4],
        symbols: vec![4, 2, 3, 1],
    }));
    twin.drawings = vec![
        small(Role::Puzzle, "<...4...........", &[]),
        small(Role::Twin, "1<..............", &[]),
    ];
    let mut latin = Entry::new(Code::ColumnConflict, "10 is at r1c1 and r2c1");
    latin.drawings = vec![Drawing {
        order: 2,
        box_size: None,
        ..small(Role::Puzzle, "10 9 10 .", &[0, 2])
    }];
    let hostile = Entry::new(Code::BadSymbol, HOSTILE);
    for (file, entry) in [
        (0, conflict),
        (0, ambiguous),
        (0, twin),
        (2, latin),
        (3, hostile),
    ] {
        add(&mut report, file, entry);
    }
    let mut count = Entry::new(Code::RecordCount, "1 record, but the count line says 2");
    count.place.path = HOSTILE.into();
    report.findings.push(&count).unwrap();
    for tally in [&mut report.files[3].tally, &mut report.tally] {
        tally.add_file_finding(Code::RecordCount);
        tally.add_records(Code::Undecided.into(), 2);
    }

    let groups = [("", 1), (HOSTILE, 0)].map(|(value, file)| Group {
        value: value.into(),
        tally: report.files[file].tally.clone(),
    });
    Report {
        checks: vec![
            "rules",
            "solvable",
            "unique-solution",
            "duplicates",
            "against",
        ],
        clues: [(2, 2), (3, 1), (4, 700), (5, 300), (12, 9)].into(),
        groups: Some(groups.into()),
        matching: Some(MatchFigures {
            level: "isomorphic",
            compared: 1010,
            distinct: Some(1009),
            overlapping: Some(0),
        }),
        ignored: Ignored {
            findings: Code::NotMinimal.into(),
            warnings: Vec::new(),
        },
        notes: vec![format!("skipped {HOSTILE}")],
        warnings: vec![
            warning(
                "b.txt",
                Some(7),
                WarningCode::UncheckedGrids,
                "a comment holds a grid",
            ),
            warning(HOSTILE, None, WarningCode::UncheckedRules, HOSTILE),
        ],
        errors: vec![
            Error::Input {
                path: "empty.txt".into(),
                message: "no records".into(),
            },
            Error::write(HOSTILE, std::io::Error::other("disk full")),
        ],
        ..report
    }
}

/// A bank whose labels mean little.
pub fn rated() -> Report {
    let mut report = clean();
    let group = |value: &str, ratings: &[(u8, u64)]| {
        let mut tally = Tally::default();
        for &(tenths, records) in ratings {
            tally.add_records(Codes::NONE, records);
            tally.add_rating(Rating(tenths), records);
        }
        Group {
            value: value.into(),
            tally,
        }
    };
    let groups = [
        group("hard", &[(15, 190), (42, 10), (72, 400)]),
        group(HOSTILE, &[(12, 500), (23, 100)]),
    ];
    report.tally = Tally::default();
    groups
        .iter()
        .for_each(|group| report.tally.merge(&group.tally));
    report.files[0].tally = report.tally.clone();
    (report.groups, report.is_rated) = (Some(groups.into()), true);
    report
}
