//! One table gives one result, whichever format holds it.

use std::io::Write;

use serde_json::{Value, json};

use crate::samples::{CONFLICT, Folder, OTHER, PUZZLE, SOLUTION};

/// Each column's name and values.
type Table = Vec<(String, Vec<Option<String>>)>;

fn column(name: &str, values: impl IntoIterator<Item = Option<&'static str>>) -> Table {
    vec![(
        name.into(),
        values
            .into_iter()
            .map(|value| value.map(String::from))
            .collect(),
    )]
}

/// One column a cell: `puzzle0` to `puzzle80`.
fn cell_columns(stem: &str, grids: &[&str]) -> Table {
    let cells = |cell: usize| {
        grids
            .iter()
            .map(|grid| Some(grid[cell..=cell].replace('.', "0")))
            .collect()
    };
    (0..81)
        .map(|cell| (format!("{stem}{cell}"), cells(cell)))
        .collect()
}

fn rows(table: &Table, row: impl Fn(&str, Option<&str>) -> Option<String>) -> Vec<String> {
    let fields = |index: usize| {
        table
            .iter()
            .filter_map(|(name, values)| row(name, values[index].as_deref()))
            .collect::<Vec<_>>()
    };
    (0..table[0].1.len())
        .map(|index| fields(index).join(","))
        .collect()
}

#[cfg(feature = "parquet")]
fn parquet(table: &Table) -> Vec<u8> {
    use arrow_array::{ArrayRef, RecordBatch, StringArray};

    let array =
        |values: &Vec<_>| std::sync::Arc::new(StringArray::from(values.clone())) as ArrayRef;
    let batch =
        RecordBatch::try_from_iter(table.iter().map(|(name, values)| (name, array(values))))
            .unwrap();
    let mut writer =
        parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

/// The reports of a command in which `table` stands for the table's file in each format.
fn reports(table: &Table, command: &str) -> Vec<Value> {
    let names: Vec<_> = table.iter().map(|(name, _)| &**name).collect();
    let csv = rows(table, |_, value| Some(value.unwrap_or_default().into()));
    let objects = rows(table, |name, value| Some(format!("{name:?}: {:?}", value?)));
    let files = [
        format!("{}\n{}\n", names.join(","), csv.join("\n")).into_bytes(),
        format!("{{{}}}\n", objects.join("}\n{")).into_bytes(),
        format!("[{{{}}}]", objects.join("},\n{")).into_bytes(),
        #[cfg(feature = "parquet")]
        parquet(table),
    ];
    let folder = Folder::with(&[("puzzles", "{P}\n{P}\n")]);
    let report = |bytes| {
        folder.write("table", bytes);
        folder.run(&format!("{command} --format json")).json()
    };
    files.map(report).into()
}

fn codes(report: &Value) -> Vec<&str> {
    let warnings = report["warnings"].as_array().unwrap().iter();
    warnings
        .map(|warning| warning["code"].as_str().unwrap())
        .collect()
}

#[test]
fn a_field_that_is_first_filled_after_the_sample() {
    for (name, value, expected) in [
        ("solution", SOLUTION, &["unchecked-grids"][..]),
        ("extra", OTHER, &["unchecked-grids"]),
        ("variant", "mystery", &["unchecked-rules"]),
        ("copy", PUZZLE, &[]),
        ("note", "checked twice", &[]),
    ] {
        let late = (0..1500).map(|row| Some(value).filter(|_| row == 1400));
        let table = [column("puzzle", [Some(PUZZLE); 1500]), column(name, late)].concat();
        for report in reports(&table, "check table") {
            // A table's header names the column, so there it is checked from the start.
            let is_checked = name == "solution" && report["passed"] == false;
            assert!(
                is_checked || codes(&report) == expected,
                "{name}: {}",
                report["inputs"]
            );
        }
    }
}

#[test]
fn one_cell_a_column_serves_every_purpose() {
    let table = [
        cell_columns("solution", &[SOLUTION; 2]),
        cell_columns("puzzle", &[PUZZLE, CONFLICT]),
    ]
    .concat();
    for report in reports(&table, "check table") {
        assert_eq!(
            report["counts"],
            json!({"row-conflict": 1, "solution-mismatch": 1})
        );
    }
    for report in reports(&table, "check puzzles --against table --match exact") {
        assert_eq!(report["counts"]["overlap-duplicate"], 2);
    }
    for report in reports(&table, "score puzzles --predictions table") {
        assert_eq!((&report["solved"], codes(&report)), (&json!(2), vec![]));
    }
}

#[test]
fn cell_columns_are_read_in_the_order_of_their_names() {
    let renamed = |name: fn(usize) -> String| {
        let columns = cell_columns("", &[PUZZLE; 2]).into_iter().enumerate();
        columns
            .map(|(cell, (_, values))| (name(cell), values))
            .collect::<Table>()
    };
    let mut sorted = cell_columns("c", &[PUZZLE; 2]);
    sorted.sort();
    let mut by_column = renamed(|cell| format!("r{}c{}", cell / 9 + 1, cell % 9 + 1));
    by_column.sort_by_key(|(name, _)| name[2..].to_owned());
    let lettered = renamed(|cell| format!("{}{}", char::from(b'A' + cell as u8 / 9), cell % 9 + 1));
    for table in [
        sorted,
        by_column,
        [lettered, cell_columns("sol_", &[SOLUTION; 2])].concat(),
    ] {
        for report in reports(&table, "check puzzles --against table --match exact") {
            assert_eq!(report["counts"]["overlap-duplicate"], 2, "{}", table[1].0);
        }
    }
}

#[test]
fn one_cell_a_column_at_order_25() {
    let cell = |index: usize| {
        column(
            &format!("c{index}"),
            [Some(if index < 2 { "25" } else { "0" })],
        )
    };
    for report in reports(&(0..625).flat_map(cell).collect(), "check table --size 25") {
        assert_eq!(report["counts"]["row-conflict"], 1);
    }
}

#[test]
fn a_second_column_of_solutions_or_answers() {
    let table = [
        column("completion", [Some(SOLUTION); 2]),
        column("llama", [Some(&*SOLUTION.replace('1', "2").leak()); 2]),
    ]
    .concat();
    for command in [
        "score puzzles --predictions table",
        "check puzzles --solutions table",
    ] {
        for report in reports(&table, command) {
            assert_eq!(codes(&report), ["unchecked-grids"], "{command}");
        }
    }
}

#[test]
fn cells_that_are_one_short_of_a_grid() {
    let mut table = [
        column("puzzle", [Some(PUZZLE); 2]),
        cell_columns("c", &[OTHER; 2]),
    ]
    .concat();
    table.pop();
    for report in reports(&table, "check table") {
        assert_eq!(codes(&report), ["unchecked-grids"]);
    }
}

#[test]
fn answers_in_other_symbols_than_their_puzzles() {
    // A model's classes count from 0, but letters are no answer to a puzzle in digits.
    for (first, gap, solved) in [(b'0', " ", 2), (b'A', "", 0)] {
        let cells = SOLUTION
            .bytes()
            .map(|digit| char::from(digit - b'1' + first).to_string());
        let table = column(
            "prediction",
            [Some(&*Vec::from_iter(cells).join(gap).leak()); 2],
        );
        for report in reports(&table, "score puzzles --predictions table") {
            assert_eq!(report["solved"], solved);
        }
    }
}

#[test]
fn skipped_files_warn_if_they_hold_grids_and_no_glob_chose() {
    let files = [
        ("set/a.txt", "{P}\n"),
        ("set/more.dat", "{C}\n{O}\n"),
        ("set/README.md", "Such as:\n{P}\n{S}\n"),
    ];
    let folder = Folder::with(&files);
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, _) in files {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(folder.read(name).as_bytes()).unwrap();
    }
    folder.write("set.zip", archive.finish().unwrap().into_inner());
    for path in ["set", "set.zip"] {
        let report = folder.run(&format!("check {path} --format json")).json();
        assert_eq!(codes(&report), ["unchecked-grids"], "{path}");
        let message = report["warnings"][0]["message"].as_str().unwrap();
        assert!(
            message.contains("1 file") && message.contains("more.dat"),
            "{message}"
        );
        assert_eq!(
            folder
                .run(&format!("check {path} --strict --glob *.txt"))
                .status,
            0
        );
    }
}
